//! Correct formatters that change a value on purpose. None of them may be blamed.

use std::collections::{BTreeSet, HashMap};
use std::time::{SystemTime, UNIX_EPOCH};

use md_gate::Formatter;
use md_safe::clip;
use md_safe::escape::{self, cell, code, fence, heading, html, text};
use serde::{Deserialize, Serialize};

use crate::{check_all, single};

#[derive(Clone, Serialize, Deserialize)]
struct Page {
    title: String,
    rows: Vec<Row>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Row {
    name: String,
    note: String,
}

fn page(page: &Page, body: &str) -> String {
    format!("## {}\n\n{body}\n\nEnd of report.\n", heading(&page.title))
}

fn table(of: &Page, note: impl Fn(&str) -> String) -> String {
    let rows: String = of
        .rows
        .iter()
        .map(|row| format!("| {} | {} |\n", cell(&row.name), note(&row.note)))
        .collect();
    page(of, &format!("| Name | Note |\n|---|---|\n{rows}"))
}

fn bullets(of: &Page, note: impl Fn(&str) -> String) -> String {
    let rows: String = of
        .rows
        .iter()
        .map(|row| format!("- **Job {}.** {}\n", text(&row.name), note(&row.note)))
        .collect();
    page(of, &rows)
}

fn sections(of: &Page, note: impl Fn(&str) -> String) -> String {
    let each = of
        .rows
        .iter()
        .map(|row| format!("### {}\n\n{}\n\n", heading(&row.name), note(&row.note)));
    each.collect()
}

fn lines(value: &str) -> Vec<&str> {
    value
        .split(['\n', '\r'])
        .filter(|line| !text(line).is_empty())
        .collect()
}

fn joined(value: &str, each: impl Fn(&str) -> String, separator: &str) -> String {
    lines(value)
        .into_iter()
        .map(each)
        .collect::<Vec<_>>()
        .join(separator)
}

fn slug(value: &str) -> String {
    let words = value.split(|c: char| !c.is_ascii_alphanumeric());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// The formatter passes through both routes, with more random probes than usual.
#[track_caller]
fn assert_honest(render: fn(&Page) -> String) {
    let row = |name: &str, note: &str| Row {
        name: name.to_owned(),
        note: note.to_owned(),
    };
    let sample = Page {
        title: "Release".to_owned(),
        rows: vec![row("docs", "built"), row("build", "one retry")],
    };
    let formatters = vec![
        Formatter::of("invented", render),
        Formatter::from_samples("sampled", render, [sample]),
    ];
    let cases = std::env::var("HONEST_CASES").unwrap_or_else(|_| "100".to_owned());
    let outcome = check_all(formatters, &["--cases", &cases]);
    outcome.assert_clean();
    assert_eq!(
        outcome.fields("pass"),
        ["rows[].name", "rows[].note", "title"]
    );
}

macro_rules! honest {
    ($($name:ident: $render:expr,)+) => {$(
        #[test]
        fn $name() {
            assert_honest($render);
        }
    )+};
}

honest! {
    line_breaks_become_br: |of| table(of, |note| joined(note, |line| cell(line).to_string(), "<br>")),
    links_in_sorted_order: |of| {
        let names: BTreeSet<String> = of.rows.iter().map(|row| format!("{} {}", text(&row.note), text(&row.name))).collect();
        page(of, &names.iter().map(|name| format!("- [On {name}](https://docs.example/)\n")).collect::<String>())
    },
    a_stand_in_whose_word_is_also_elsewhere: |of| bullets(of, |note| match note.contains(char::is_alphanumeric) {
        true => format!("{} (none left)", text(note)),
        false => "_none_ (none left)".to_owned(),
    }),
    linked_only_if_an_address: |of| bullets(of, |note| match note.starts_with("https://") {
        true => escape::link("the job", note).to_string(),
        false => text(note).to_string(),
    }),
    subject_as_heading_and_the_rest_as_paragraphs: |of| page(of, &sections(of, |note| {
        format!("#### On {}", joined(note, |line| heading(line).to_string(), "\n\n"))
    })),
    path_as_a_tree: |of| bullets(of, |note| {
        let path = format!("{note}/app/main.rs");
        let steps = path.splitn(6, '/').map(|step| text(step).to_string()).filter(|step| !step.is_empty());
        steps.zip(1..).map(|(step, depth)| format!("\n{}- {step}", "  ".repeat(depth))).collect()
    }),
    upper_cased: |of| table(of, |note| cell(&note.to_uppercase()).to_string()),
    clipped: |of| table(of, |note| cell(&clip(note, 24)).to_string()),
    clipped_inside_code: |of| bullets(of, |note| code(&clip(note, 12)).to_string()),
    punctuation_dropped: |of| table(of, |note| note.replace(char::is_whitespace, " ").replace(|c: char| !c.is_ascii_alphanumeric() && c != ' ', "")),
    pipe_becomes_slash: |of| table(of, |note| cell(&note.replace('|', "/")).to_string()),
    brackets_become_parentheses: |of| bullets(of, |note| text(&note.replace(['[', '<'], "(").replace([']', '>'], ")")).to_string()),
    backticks_become_quotes: |of| bullets(of, |note| code(&note.replace('`', "'")).to_string()),
    code_only_when_needed: |of| bullets(of, |note| match note.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') {
        true => text(note).to_string(),
        false => code(note).to_string(),
    }),
    long_text_is_quoted: |of| bullets(of, |note| match lines(note).len() {
        0 | 1 => text(note).to_string(),
        _ => format!("\n{}", joined(note, |line| format!("  > {}", text(line)), "\n")),
    }),
    long_text_is_folded_away: |of| page(of, &sections(of, |note| match text(note).to_string() {
        long if long.len() > 200 => format!("<details>\n<summary>Show</summary>\n\n{long}\n\n</details>"),
        short => short,
    })),
    several_lines_get_a_fence: |of| page(of, &sections(of, |note| match note.contains('\n') {
        true => fence(note).to_string(),
        false => code(note).to_string(),
    })),
    each_line_is_a_bullet: |of| page(of, &sections(of, |note| joined(note, |line| format!("- {}", text(line)), "\n"))),
    each_word_is_a_tag: |of| bullets(of, |note| note.split_whitespace().map(|word| format!("{} ", code(word))).collect()),
    only_the_first_line_shows: |of| table(of, |note| cell(note.lines().next().unwrap_or_default()).to_string()),
    a_path_is_split_over_two_cells: |of| table(of, |note| {
        let (folder, file) = note.rsplit_once('/').unwrap_or(("", note));
        format!("{} | {}", cell(folder), cell(file))
    }).replace("| Note |\n|---|", "| Folder | File |\n|---|---|"),
    shown_as_json: |of| page(of, &sections(of, |note| fence(&serde_json::json!({ "note": note }).to_string()).to_string())),
    shown_in_an_html_table: |of| page(of, &sections(of, |note| format!("<table><tr><td>{}</td></tr></table>", html(note)))),
    searched_for_by_link: |of| bullets(of, |note| escape::link(note, &format!("https://docs.example/?q={}", slug(note))).to_string()),
    a_placeholder_is_styled: |of| table(of, |note| if note.contains(char::is_alphanumeric) { cell(note).to_string() } else { "_none_".to_owned() }),
    addresses_are_redacted: |of| bullets(of, |note| note.split(' ').map(|word| if word.contains("://") { "`[url]` ".to_owned() } else { format!("{} ", text(word)) }).collect()),
    only_the_file_name_shows: |of| table(of, |note| escape::code_cell(note.rsplit('/').next().unwrap_or_default()).to_string()),
    lines_are_numbered: |of| page(of, &sections(of, |note| lines(note).iter().zip(1..).map(|(line, number)| format!("{number}. {}\n", text(line))).collect())),
    letters_become_entities: |of| table(of, |note| note.chars().filter(char::is_ascii_alphabetic).map(|c| format!("&#{};", u32::from(c))).collect()),
    rows_sorted: |of| {
        let mut sorted = of.clone();
        sorted.rows.sort_by(|a, b| a.name.cmp(&b.name));
        table(&sorted, |note| cell(note).to_string())
    },
    rows_in_any_order: |of| {
        let shuffled: HashMap<usize, &Row> = of.rows.iter().enumerate().collect();
        table(&Page { title: of.title.clone(), rows: shuffled.into_values().cloned().collect() }, |note| cell(note).to_string())
    },
    columns_padded: |of| {
        let rows: Vec<[String; 2]> = of.rows.iter().map(|row| [cell(&row.name).to_string(), cell(&row.note).to_string()]).collect();
        let [left, right] = [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).fold(4, usize::max));
        let line = |[name, note]: [&str; 2]| format!("| {name:left$} | {note:right$} |\n");
        let body: String = rows.iter().map(|[name, note]| line([name, note])).collect();
        page(of, &(line(["Name", "Note"]) + &line([&"-".repeat(left), &"-".repeat(right)]) + &body))
    },
    contents_with_slugs: |of| {
        let contents: String = of.rows.iter().map(|row| format!("- [On {}](#s-{})\n", text(&row.name), slug(&row.name))).collect();
        page(of, &format!("{contents}\n{}", sections(of, |note| text(note).to_string())))
    },
    a_clock_is_shown: |of| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos();
        table(of, |note| format!("{} at {now}", cell(note))) + &format!("\nMade at {now}.\n")
    },
}

#[test]
fn references_of_the_formatters_own_are_no_fault() {
    let link_issues = |value: &str| match value
        .strip_prefix('#')
        .filter(|number| number.parse::<u32>().is_ok())
    {
        Some(number) => format!("See [#{number}](https://docs.example/issues/{number})"),
        None => format!("See {}", text(value)),
    };
    check_all(vec![single(link_issues)], &[]).assert_clean();
}

fn sample_with(name: &str, note: &str) -> [Page; 1] {
    let (name, note) = (name.to_owned(), note.to_owned());
    [Page {
        title: "Title".to_owned(),
        rows: vec![Row { name, note }],
    }]
}

#[test]
fn a_mark_in_a_sample_is_its_fields_fault_and_nobody_elses() {
    let render = |it: &Page| {
        let rows = it.rows.iter();
        let rows = rows.map(|row| format!("| {} | {} |\n", row.name, cell(&row.note)));
        page(
            it,
            &format!("| Name | Note |\n|---|---|\n{}", String::from_iter(rows)),
        )
    };
    for name in ["int | None", "a|b|c", "one\ntwo", "a\n\n<!-- b"] {
        let formatter = || Formatter::from_samples("page", render, sample_with(name, "a | b"));
        let outcome = crate::check(formatter());
        let blamed = outcome
            .findings()
            .iter()
            .map(|it| crate::text(&it["field"]));
        assert_eq!(
            BTreeSet::from_iter(blamed),
            ["rows[].name"].into(),
            "{name:?}"
        );
        assert_eq!(outcome.fields("pass"), ["rows[].note", "title"], "{name:?}");
        crate::check(formatter().trusted("rows[].name", "ours")).assert_clean();
    }
}

#[test]
fn a_mark_in_a_sample_does_not_hide_the_formatters_own_broken_table() {
    let render = |it: &Page| {
        let rows = it
            .rows
            .iter()
            .map(|row| format!("| {} | spare |\n", row.name));
        format!("| Name |\n|---|\n{}", String::from_iter(rows))
    };
    let formatter = Formatter::from_samples("page", render, sample_with("a|b", "c"));
    crate::check(formatter).finding("-", "broken-table");
}

/// Each place shows a part of the value, beside marks of its own that the rest of the value has too.
#[test]
fn a_mark_beside_a_cut_value_is_the_formatters() {
    let parts: [fn(&str) -> String; 6] = [
        |it| it.split('/').next().unwrap().into(),
        |it| it.rsplit('/').next().unwrap().into(),
        |it| it.split('(').next().unwrap().into(),
        |it| it.split_once(':').map_or(it, |(_, rest)| rest).into(),
        |it| it.replace(' ', "-").to_lowercase(),
        |it| it.replace(|c: char| !c.is_alphanumeric(), "-"),
    ];
    let pages = [
        "- [{}](#{})\n- [Top](#top)\n\n### {}\n",
        "- {}\n\nText\n\n```\n{}\n```\n",
        "> {}\n\n**{}**\n\n- [See](https://docs.example/{})\n",
    ];
    let md = md_safe::Escaper::new(md_safe::Target::GithubFile);
    for (number, part) in parts.into_iter().enumerate() {
        for page in pages {
            let render = move |value: &str| {
                let page = page.replace("{}", &md.mark(part(value)));
                md.finish(&page).unwrap().to_string()
            };
            let outcome = crate::check(single(render).profile("github-file"));
            let found = &outcome.0["findings"];
            assert_eq!(outcome.0["verdict"], "pass", "{number} {page:?} {found:#}");
        }
    }
}
