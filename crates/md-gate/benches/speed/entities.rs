//! A second workload: a formatter that is built from a `Fill`, and writes every mark as an entity.

use md_gate::Formatter;

pub(crate) const NAMES: [&str; 12] = [
    "title",
    "author",
    "state",
    "branch",
    "milestone",
    "summary",
    "job",
    "result",
    "other_job",
    "other_result",
    "last_job",
    "last_result",
];

pub(crate) fn formatter(number: usize) -> Formatter {
    Formatter::from_fn(format!("f{number}"), move |f| {
        page(number, &NAMES.map(|name| f.text(name)))
    })
}

/// One list of `fields` items, each a field.
pub(crate) fn wide(fields: usize) -> Formatter {
    let names: Vec<String> = (0..fields).map(|field| format!("field{field}")).collect();
    Formatter::from_fn("wide", move |f| {
        let item =
            |name: &String| format!("- **{name}** {}\n", md_safe::escape::text(&f.text(name)));
        names.iter().map(item).collect::<String>()
    })
}

pub(crate) fn page(number: usize, values: &[String; 12]) -> String {
    let [title, rest @ ..] = values.each_ref().map(|value| escaped(value));
    let (labelled, rest) = rest.split_at(4);
    let items = NAMES[1..].iter().zip(labelled);
    let items: String = items
        .map(|(name, value)| format!("- **{name}**: {value}\n"))
        .collect();
    let rows = rest[1..].chunks(2);
    let rows: String = rows
        .map(|row| format!("| {} | 12 s |\n", row.join(" | ")))
        .collect();
    format!(
        "## Report {number}: {title}\n\n{items}\n> {}\n\n| Job | Result | Time |\n|---|---|---|\n{rows}\n\
         The whole log is in [the pipeline](https://ci.example/p). Start it again when the fix is in.\n",
        rest[0]
    )
}

fn escaped(value: &str) -> String {
    let value = value.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    let mut text = String::with_capacity(value.len() + 8);
    for c in value.chars() {
        match c {
            _ if c.is_ascii_punctuation() => {
                text += &format!("&#{};", u32::from(c));
                text += if "@#:$".contains(c) { "&#8288;" } else { "" };
            }
            _ if c.is_whitespace() || c.is_control() => text.push(' '),
            _ if md_gate_judge::is_control(c) => text.push('?'),
            _ => text.push(c),
        }
    }
    if text.is_empty() {
        "none".to_owned()
    } else {
        text
    }
}
