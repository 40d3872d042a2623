//! Checks that each writer keeps a page's shape and shows its values as text.

use md_safe::{Card, DynTable, Escaper, Inline, Table, Target, escape};

use super::Result;
use super::page::Page;
use super::promise::{Promise, is_control, shown};
use super::renderers::{Pages, Renderers};
use super::tally::Tally;

/// Harmless values, which take the place of `{a}` and `{b}` on the page to compare with.
const MARKERS: [&str; 2] = ["Qfirst", "Qsecond"];

const TARGETS: [Target; 8] = [
    Target::Any,
    Target::Github,
    Target::GithubFile,
    Target::Commonmark,
    Target::Model,
    Target::Mattermost,
    Target::Gitlab,
    Target::Mdx,
];

struct Writer {
    name: &'static str,
    /// Markdown with a place for each of two values.
    template: &'static str,
    /// What it gives is finished as a template, so it may be a mark.
    write: fn(Target, &str) -> String,
}

macro_rules! writers {
    ($($function:ident: $template:literal,)*) => {
        [$(Writer {
            name: stringify!($function),
            template: $template,
            write: |target, value| Escaper::new(target).$function(value).to_string(),
        }),*]
    };
}

const ESCAPERS: [Writer; 12] = writers![
    text: "{a}\n\nline\n{b}\n\n- {a}\n- [l](/p) {b} end\n\n> {a}{b}[l](/p)",
    text: "**{a}** and **{b}**: end\n\n{a}{b}\n\n`c`{a} {b}`c`",
    text: "{a}(/p) {b}(/p)\n\n{a}: /p\n\n{b}\n{a}",
    cell: "|{a}|h|\n|-|-|\n|{b}|{a}|\n| {a}{b} | end |",
    heading: "# {a}\n\n## {a}{b}\n\nend",
    label: "[{a}](/p) [{b}{a}](/p)\n\n- [{b}](/p)",
    html: "<details>\n<summary>{a}</summary>\n\nx <b>{b}{a}</b>\n\n</details>",
    destination: "[l]({a}) and [l](https://ok.example/{b})\n\n|h|i|\n|-|-|\n|[l]({b})|x|",
    code: "{a}\n\n- {b} and {a}\n\n# {b}",
    code_cell: "|{a}|h|\n|-|-|\n|{b}|{a}|",
    fence: "{a}\nmiddle\n\n{b}end",
    quote: "{a}middle\n\n{b}end",
];

const COMPOSITES: [Writer; 4] = [
    Writer {
        name: "link",
        template: "{a} and {b}",
        write: |target, value| {
            let url = format!("https://ok.example/{value}");
            Escaper::new(target).link(value, &url).to_string()
        },
    },
    Writer {
        name: "fence_with_language",
        template: "{a}\n{b}end",
        write: |target, value| {
            Escaper::new(target)
                .fence_with_language(value, value)
                .to_string()
        },
    },
    Writer {
        name: "Table",
        template: "{a}middle\n\n{b}end",
        write: |target, value| {
            let row = [Inline::from(value), escape::code(value).into()];
            let table = Table::new([value, "h"]).row(row);
            table.target(target).to_string()
        },
    },
    Writer {
        name: "Card",
        template: "{a}{b}end",
        write: |target, value| {
            let nested = Card::new(value).code("c", value).fence(value, "");
            let table = DynTable::new([value]).row([value, value]);
            let card = Card::new(value).field(value, value).section(value);
            let card = card.quote(value).dyn_table(&table).card(nested).note(value);
            card.target(target).to_string()
        },
    },
];

const TITLE: Writer = Writer {
    name: "inline",
    template: "{a}\n\n- {b} by [l](/p)\n\n# {a}\n\n|h|i|\n|-|-|\n|{b}|{a}{b}|\n\n{a}{b}[l](/p) {a}",
    write: |target, value| Escaper::new(target).inline(value).to_string(),
};
const LINK_TITLE: Writer = Writer {
    name: "link_title",
    template: "[l](/p \"{a}\") and [l](/p \"{b}{a}\")\n\n|h|i|\n|-|-|\n|[l](/p \"{b}\")|x|",
    write: |target, value| Escaper::new(target).link_title(value).to_string(),
};

const TEMPLATES: [Writer; 5] = writers![
    mark: "{a}\n\nline {b}\n\n- {a} and {b} end\n- [l](/p) {b}\n\n> {a}:{b}[l](/p){a}\n\n# {a}\n\n## {b} {a} end",
    mark: "x **{a}** and _{b}_, **l**: {a}\n\nx**{b}**y ({a}) \"{b}\", {a}.{b}/{a}!\n\nC:\\{a} &{b}; x",
    mark: "| {a} | h |\n|-|-|\n|`{b}`|{a}|\n| **{a}** [{b}](/p) | x `x{a}{b}` |",
    mark: "x [{a}](https://ok.example/{b} \"{a}\") [l]({a}) **`{b}`**\n\n[`{a}`](/p?q={b}) end",
    mark: "```\n{a}\nx {b}\n```\n\n<details>\n<summary>{a}</summary>\n\nx <b title=\"t{b}\">{b}</b>\n\n</details>",
];

/// Old marked has no fence in a list or a quote that holds every value.
const NESTED_FENCES: [Writer; 1] = writers![
    mark: "1. step\n\n   ```\n   {a}\n   ```\n2. end\n\n> ~~~\n> {b}{a}\n> ~~~",
];

const MARKED_TITLE: Writer = Writer {
    name: "title",
    template: "{a}\n\n- {b} by [l](/p)\n\n# {a}\n\n|h|i|\n|-|-|\n|{b}|x [{a}](/p)|\n\nx **{a}** ({b}) `c`",
    write: |target, value| Escaper::new(target).mark(Escaper::new(target).title(value)),
};

/// What `Target::Any` promises on documentation sites: prose and cells.
const ON_DOCUMENTATION: [Writer; 3] = writers![
    text: "{a}\n\nline\n{b}\n\n- {a}\n- [l](/p) {b} end\n\nx\n\n> {a}{b}[l](/p)\n\n**{a}** and *{b}*",
    cell: "|{a}|h|\n|-|-|\n|{b}|{a}|\n| {a}{b} | end |",
    mark: "x {a} and {b}\n\n{a} end\n\n| h | i |\n|-|-|\n| {b} | x {a}. |",
];

pub(super) fn check(renderers: &Renderers, values: &[[String; 2]]) -> Result<bool> {
    // A blank value drops its delimiters, so it has no page to compare with.
    let values = values
        .iter()
        .map(|pair| pair.each_ref().map(String::as_str));
    let values: Vec<_> = values
        .filter(|pair| !pair.map(shown).contains(&String::new()))
        .collect();
    let (mut passed, mdx) = (true, renderers.of_mdx());
    for target in TARGETS {
        let promise = Promise::of(target);
        let shared = ESCAPERS.iter().chain(&COMPOSITES).chain([&LINK_TITLE]);
        let mut writers: Vec<_> = shared.map(|writer| (writer, promise)).collect();
        let in_template = promise.for_template();
        writers.extend(TEMPLATES.iter().map(|writer| (writer, in_template)));
        writers.extend([
            (&TITLE, promise.for_title()),
            (&MARKED_TITLE, promise.for_title()),
        ]);
        if promise.unlike.contains(&"marked 0.3.6") {
            writers.push((&NESTED_FENCES[0], in_template));
        }
        let renderers = if target == Target::Mdx {
            &mdx
        } else {
            renderers
        };
        passed &= check_writers(renderers, target, &format!("{target:?}"), &writers, &values)?;
    }
    let writers = ON_DOCUMENTATION
        .each_ref()
        .map(|writer| (writer, Promise::STRICT.for_template()));
    let name = "Any, on Python-Markdown and kramdown,";
    Ok(passed
        & check_writers(
            &renderers.of_documentation(),
            Target::Any,
            name,
            &writers,
            &values,
        )?)
}

fn check_writers(
    renderers: &Renderers,
    target: Target,
    name: &str,
    writers: &[(&Writer, Promise)],
    values: &[[&str; 2]],
) -> Result<bool> {
    let documents = writers
        .iter()
        .map(|(writer, _)| documents(writer, target, values));
    let documents = documents.collect::<Result<Vec<_>>>()?;
    // Starting the renderers is slow, so they get all of a target's documents at once.
    renderers.render(&documents.concat())?;
    let mut passed = true;
    for ((writer, promise), documents) in writers.iter().zip(documents) {
        let tally = tally(&documents, &renderers.render(&documents)?, *promise, values);
        passed &= tally.report(&format!("{name} {}", writer.name));
    }
    Ok(passed)
}

/// The clean document, then one for each pair of values, then some with the values left raw.
fn documents(writer: &Writer, target: Target, values: &[[&str; 2]]) -> Result<Vec<String>> {
    let write = |pair: [&str; 2]| -> Result<String> {
        let pair = pair.map(|value| (writer.write)(target, value));
        let marked = fill(writer.template, ["{a}", "{b}"], pair);
        Ok(Escaper::new(target).finish(&marked)?.render()?)
    };
    let clean = write(MARKERS)?;
    let escaped = values.iter().copied().map(write);
    let raw = (values.iter().take(200)).map(|&pair| Ok(fill(&clean, MARKERS, pair)));
    [Ok(clean.clone())]
        .into_iter()
        .chain(escaped)
        .chain(raw)
        .collect()
}

fn tally(documents: &[String], pages: &[Pages], promise: Promise, values: &[[&str; 2]]) -> Tally {
    let (clean_pages, (escaped_pages, raw_pages)) = (&pages[0], pages[1..].split_at(values.len()));

    let judge = |pair: [&str; 2], renderer: &str, page: &Page| match clean_pages
        .iter()
        .find(|(name, _)| name == renderer)
    {
        Some((_, Some(clean))) => promise.fault(page, clean, &fill(&clean.text, MARKERS, pair)),
        _ => Some("the clean page is missing".into()),
    };
    let mut tally = Tally::default();
    for ((&pair, markdown), pages) in values.iter().zip(&documents[1..]).zip(escaped_pages) {
        if markdown.contains(is_control) {
            tally.fault(markdown, "a control character got through");
        }
        tally.case(markdown, &covered(pages, promise), |renderer, page| {
            judge(pair, renderer, page)
        });
    }
    for (&pair, pages) in values.iter().zip(raw_pages) {
        tally.control(&covered(pages, promise), |renderer, page| {
            judge(pair, renderer, page)
        });
    }
    tally
}

pub(super) fn covered(pages: &Pages, promise: Promise) -> Pages {
    let is_covered = |name: &str| !promise.unlike.contains(&name);
    pages
        .iter()
        .filter(|(name, _)| is_covered(name))
        .cloned()
        .collect()
}

/// Fills both places at once, so that a value is never searched for the other's name.
fn fill(template: &str, [first, second]: [&str; 2], values: [impl AsRef<str>; 2]) -> String {
    let parts = template
        .split(first)
        .map(|part| part.replace(second, values[1].as_ref()));
    parts.collect::<Vec<_>>().join(values[0].as_ref())
}
