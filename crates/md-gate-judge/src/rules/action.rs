//! `action`.

use super::definition::{Definition, Observation};
use super::shared::references::references_in;
use super::shared::site::{added, added_by_value, plain_text};
use crate::chars::boundary_after;
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "action",
    level: Level::Warning,
    summary: "a value would run a command or close an issue",
    explanation: "GitLab runs a line such as `/approve` in a paragraph outside any list or quote, with the poster's rights, even inside `<details>` or from a `markdown` field. On GitHub, `fixes #12` in a pull request closes that issue when it is merged; so does the word before `owner/repo#12` or an issue's URL. An `inline` field may keep its numbers, even after such a word.",
    expected: "a value changes nothing on the site",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

const ESCAPE_SLASH: Remedy = Remedy::advice(
    "First write each line break of the value as LF. Outside code, put a backslash before a `/` that starts a line of the value.",
);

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
fn quick_actions(View { reading, .. }: View<'_>) -> Vec<String> {
    let (source, names) = (reading.source(), reading.syntax().site.quick_actions);
    let is_action = |line: &str| {
        let name = (line.strip_prefix('/')).and_then(|rest| rest.trim_end().split(' ').next());
        name.is_some_and(|name| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    };
    let mut found = Vec::new();
    if !source.lines().any(is_action) {
        return found;
    }
    let mut paragraphs = reading.outer_paragraphs();
    paragraphs.retain(|(_, text)| text.lines().any(|line| line.starts_with('/')));
    for (range, _) in paragraphs {
        let mut at = range.start;
        while let Some(rest) = source.get(at..range.end).filter(|it| !it.is_empty()) {
            let starts_line = at == 0 || source[..at].ends_with('\n');
            let line = starts_line.then(|| rest.lines().next()).flatten();
            let action = line.filter(|line| is_action(line));
            found.extend(action.map(str::to_owned));
            let passed = action.map(str::len).or_else(|| spared(rest, starts_line));
            at = boundary_after(source, at + passed.unwrap_or(1));
        }
    }
    found
}

/// The length of what the site passes over at the start of `text`, which it finds with no parser:
/// from one backtick to another, or from a tag on a line of its own to an end tag on one.
fn spared(text: &str, starts_line: bool) -> Option<usize> {
    if text.starts_with('`') {
        return Some(memchr::memchr(b'`', text.as_bytes().get(2..)?)? + 3);
    }
    let is_tag = |line: &str, start| {
        let name = line.strip_prefix(start).and_then(|it| it.strip_suffix('>'));
        name.is_some_and(|name| !name.is_empty() && !name.contains('>'))
    };
    let mut lines = starts_line.then(|| text.split('\n'))?;
    lines.next().filter(|line| is_tag(line, "<"))?;
    let last = 2 + lines.skip(1).position(|line| is_tag(line, "</"))?;
    Some(
        text.split_inclusive('\n')
            .take(last + 1)
            .map(str::len)
            .sum(),
    )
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
