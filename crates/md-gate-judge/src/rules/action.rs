//! `action`.

use super::definition::{Definition, Observation};
use super::shared::references::references_in;
use super::shared::site::{added, added_by_value, plain_text};
use crate::kind::Kind;
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "action",
    level: Level::Warning,
    summary: "a value would run a command or close an issue",
    explanation: "GitLab runs a line such as `/approve` in a top-level paragraph, with the poster's rights, even from a `markdown` field. On GitHub, `fixes #12` in a pull request closes that issue when it is merged; so does the word before `owner/repo#12` or an issue's URL. An `inline` field may keep its numbers, even after such a word.",
    expected: "a value changes nothing on the site",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const ESCAPE_SLASH: Remedy =
    Remedy::advice("Outside code, put a backslash before a `/` that starts a line of the value.");

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let site = scene.hostile.reading.syntax().site;
    let run = (!site.quick_actions.is_empty())
        .then(|| added(scene, quick_actions, "is run as a quick action"));
    let find = |view: View<'_>| closings(view, scene.policy.markup);
    let closed = || added_by_value(scene, &["#", "-", "/"], find, "closes the issue");
    let remedy = scene.if_markdown(ESCAPE_SLASH);
    (run.flatten().map(|it| Observation { remedy, ..it }))
        .or_else(|| (!site.closing_words.is_empty()).then(closed)?)
}

/// The site reads these from the source, so an escape stops one.
fn quick_actions(View { reading, tree }: View<'_>) -> Vec<String> {
    let names = reading.syntax().site.quick_actions;
    let is_action = |line: &&str| {
        let name = line
            .strip_prefix('/')
            .and_then(|rest| rest.split([' ', '\t']).next());
        name.is_some_and(|name| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    };
    let mut found = Vec::new();
    for paragraph in tree
        .root()
        .children()
        .filter(|it| it.kind() == Kind::Paragraph)
    {
        let mut at = paragraph.source_range().start;
        for line in reading.source_of(paragraph).split('\n') {
            let starts_line = at == 0 || reading.source()[..at].ends_with('\n');
            let mut code = paragraph.descendants().filter(|it| it.kind() == Kind::Code);
            if starts_line && is_action(&line) && !code.any(|it| it.source_range().contains(&at)) {
                found.push(line.to_owned());
            }
            at += line.len() + 1;
        }
    }
    found
}

fn closings(view: View<'_>, markup: Markup) -> Vec<String> {
    let site = view.reading.syntax().site;
    let is_issue_url = |url: &&String| {
        (url.split_once("/issues/"))
            .is_some_and(|(_, it)| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut found = Vec::new();
    for text in plain_text(view.tree) {
        let references = site
            .references
            .iter()
            .filter(|it| it.is_issue && markup != Markup::Inline);
        let numbers = references.flat_map(|reference| references_in(text, reference, view));
        let urls = view.tree.bare_links.iter().filter(is_issue_url);
        let urls = urls.filter_map(|url| text.find(url).map(|at| at..at + url.len()));
        for issue in numbers.chain(urls) {
            let head =
                text[..issue.start].trim_end_matches(|c: char| c.is_whitespace() || c == ':');
            let start = head.trim_end_matches(char::is_alphanumeric).len();
            if (site.closing_words.iter()).any(|word| word.eq_ignore_ascii_case(&head[start..])) {
                found.push(text[start..issue.end].to_owned());
            }
        }
    }
    found
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "this fixes #12", "this fixes it"),
    ("{}", "CLOSES: org/lib#12", "closes org/lib"),
    ("{}", "resolved https://a.example/org/lib/issues/1", "resolved it"),
    ("Fixes {}", "#12", "12"),
];
