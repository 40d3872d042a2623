//! The tool results of an issue tracker's MCP server, written so that they pass.

use std::collections::BTreeMap;

use md_gate::{Formatter, register};
use md_safe::{Card, Inline, Table, clip, escape};
use serde::Deserialize;

register!(Formatter::of("tracker/issue", issue_card));
register!(Formatter::of("tracker/issues", issue_list));
register!(Formatter::of("tracker/log", job_log));

#[derive(Deserialize)]
struct Issue {
    number: u32,
    title: String,
    url: String,
    state: State,
    confidential: bool,
    assignee: Option<String>,
    labels: Vec<String>,
    custom_fields: BTreeMap<String, String>,
    description: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Open,
    Closed { reason: String },
}

fn issue_card(issue: &Issue) -> String {
    let state = match &issue.state {
        State::Open => Inline::from("open"),
        State::Closed { reason } => Inline::from("closed").and(reason),
    };
    let labels = issue
        .labels
        .iter()
        .fold(Inline::default(), |all, label| all.and(escape::code(label)));
    let card = Card::new(&issue.title)
        .link("Issue", issue.number.to_string(), &issue.url)
        .field("State", state)
        .flag("Confidential", issue.confidential)
        .field("Assignee", &issue.assignee)
        .field("Labels", labels);
    let card = issue
        .custom_fields
        .iter()
        .fold(card, |card, (name, value)| card.field(name, value));
    card.section("Description")
        .quote(&issue.description)
        .to_string()
}

#[derive(Deserialize)]
struct Page {
    number: u32,
    pages: u32,
    issues: Vec<Summary>,
}

#[derive(Deserialize)]
struct Summary {
    title: String,
    url: String,
    branch: Option<String>,
}

fn issue_list(page: &Page) -> String {
    let rows = page.issues.iter().map(|issue| {
        let link = Inline::from(escape::link(&clip(&issue.title, 60), &issue.url));
        [link, issue.branch.as_deref().map(escape::code).into()]
    });
    Card::new("Issues")
        .table(&Table::new(["Issue", "Branch"]).rows(rows))
        .note(format!("Page {} of {}", page.number, page.pages))
        .to_string()
}

#[derive(Deserialize)]
struct Log {
    job: String,
    lines: Vec<String>,
}

fn job_log(log: &Log) -> String {
    format!(
        "## Log of {}\n\n{}\n",
        escape::heading(&log.job),
        escape::fence(&log.lines.join("\n"))
    )
}
