//! What the benchmark runs on: a correct formatter in three layouts, the plain loop's probes,
//! and a chat reply.

use md_safe::escape::{cell, code, code_cell, fence, heading, label, quote, text};
use serde::Deserialize;

pub(crate) const FIELDS: usize = 12;

/// Twelve strings, one of them optional and one in a list, with a flag and a number.
#[derive(Deserialize)]
pub(crate) struct Record {
    title: String,
    author: String,
    assignee: Option<String>,
    labels: Vec<String>,
    branch: String,
    project: String,
    job: String,
    stage: String,
    command: String,
    summary: String,
    comment: String,
    log: String,
    is_draft: bool,
    number: u32,
}

pub(crate) fn marker(field: usize) -> String {
    format!("zwbb{}", char::from(b"bcdfghjklmnp"[field]))
}

impl Record {
    /// `value` in one field, and a marker in each of the others.
    pub(crate) fn with(field: usize, value: &str) -> Self {
        let string = |index| {
            if index == field {
                value.to_owned()
            } else {
                marker(index)
            }
        };
        Self {
            title: string(0),
            author: string(1),
            assignee: Some(string(2)),
            labels: vec![string(3), "other".to_owned()],
            branch: string(4),
            project: string(5),
            job: string(6),
            stage: string(7),
            command: string(8),
            summary: string(9),
            comment: string(10),
            log: string(11),
            is_draft: true,
            number: 2,
        }
    }
}

/// `padding` adds sections of fixed text.
pub(crate) fn render(record: &Record, formatter: usize, padding: usize) -> String {
    let assignee = record
        .assignee
        .as_ref()
        .map(|name| format!("- **Assignee** {}\n", text(name)));
    let labels: String = record
        .labels
        .iter()
        .map(|each| format!(" {}", code(each)))
        .collect();
    let mut blocks = [
        format!(
            "- **Author** {}\n{}- **Labels**{labels}\n- **Branch** {}\n- **Draft** {}\n- **Project** [Open {}](https://docs.example/projects/{formatter})\n",
            text(&record.author),
            assignee.unwrap_or_default(),
            code(&record.branch),
            if record.is_draft { "yes" } else { "no" },
            label(&record.project),
        ),
        format!(
            "| Job | Stage | Command | Tries |\n|---|---|---|--:|\n| {} | {} | {} | {} |\n",
            cell(&record.job),
            cell(&record.stage),
            code_cell(&record.command),
            record.number,
        ),
        format!(
            "### Summary\n\n{}\n\n{}\n\n### Log\n\n{}\n",
            text(&record.summary),
            quote(&record.comment),
            fence(&record.log)
        ),
    ];
    blocks.rotate_left(formatter % 3);
    let help = "### Help\n\n- Ask for the **next page** with `page`.\n- Narrow the search with a label or an author.\n\n".repeat(padding);
    format!(
        "## {}\n\n{}\n{help}The list is sorted by the time of the last change. Ask for the next page to see more, or name a label or an author to see fewer. Times are in UTC, and sizes are in bytes before compression.\n",
        heading(&record.title),
        blocks.join("\n"),
    )
}

/// Sixty constructs in four positions.
pub(crate) fn probes(field: usize) -> impl Iterator<Item = String> {
    #[rustfmt::skip]
    const CONSTRUCTS: [&str; 60] = [
        "|", "\\|", "\\", "\n", "\r", "\r\n", "\n\n", "\u{2028}", "`", "``", "`x`", "\n```\n", "\n~~~\n", "[", "]", "](",
        "[x](https://evil.invalid/)", "![x](https://evil.invalid/)", "<https://evil.invalid/>", "https://evil.invalid/",
        "www.evil.invalid", "u@evil.invalid", "[x]: y", "(", ")", "\"", "'", "!", "<T>", "<a href=\"x\">", "<img src=\"x\">",
        "</details>", "<!--", "-->", "*", "*x*", "**x**", "_x_", "__x__", "~x~", " ", "$x$", "&amp;", "&#35;", "# ", "> ", "- ",
        "2. ", "    ", " #", "\n===\n", "\n---\n", "[^1]", "[!NOTE]", "[ ] ", "@name", "#123", "\0", "\u{1b}[31m", "\u{202e}",
    ];
    let head = marker(field);
    CONSTRUCTS.into_iter().flat_map(move |it| {
        [
            format!("{head}{it}zxbbb"),
            format!("{it}{head}"),
            format!("{head}{it}"),
            it.to_owned(),
        ]
    })
}

/// About 10 KB of a model's reply, with links, images, code and tables.
pub(crate) fn reply() -> String {
    "## Findings\n\nThe build fails in **two** places; see [the log](https://ci.example/log) and https://docs.example/setup for more.\n\n\
     - Run `cargo test` again\n- Compare with ![the graph](https://img.example/graph.png)\n\n\
     | Job | Result |\n|---|---|\n| lint | passed |\n| unit | *failed* |\n\n\
     ```rust\nfn main() {\n    println!(\"[done](now)\");\n}\n```\n\n> The cache was cold, so the first job took longer than the others did.\n\n"
        .repeat(24)
}
