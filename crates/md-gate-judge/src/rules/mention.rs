//! `mention`.

use super::definition::{Definition, Observation};
use super::shared::site::{added_by_value, plain_text};
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "mention",
    level: Level::Warning,
    summary: "a value would notify someone or link an issue",
    explanation: "Forges and chat servers look for `@name`, `#123` and `GH-123` after parsing, so a backslash does not stop them. Code and link labels are exempt.",
    expected: "a name or number in a value notifies nobody",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    const EFFECT: &str = "notifies or links";
    if scene.policy.markup == Markup::Inline || !scene.hostile.reading.syntax().links_issue_numbers
    {
        let names = |view: View<'_>| {
            mentions(view)
                .into_iter()
                .filter(|it| it.starts_with('@'))
                .collect()
        };
        return added_by_value(scene, &["@"], names, EFFECT);
    }
    added_by_value(scene, &["@", "#", "GH-", "gh-"], mentions, EFFECT)
}

fn mentions(view: View<'_>) -> Vec<String> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut found = Vec::new();
    for text in plain_text(view.tree) {
        for at in memchr::memchr3_iter(b'@', b'#', b'-', text.as_bytes()) {
            let name = text[at + 1..]
                .split(|c| !in_word(c))
                .next()
                .unwrap_or_default();
            let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
            let start = match &text[at..=at] {
                "@" => Some(at),
                "#" if is_number && !text[..at].ends_with('&') => Some(at),
                "-" if is_number => (at.checked_sub(2)).filter(|start| {
                    text.get(*start..at)
                        .is_some_and(|gh| gh.eq_ignore_ascii_case("gh"))
                }),
                _ => None,
            };
            if let Some(start) =
                start.filter(|start| !name.is_empty() && !text[..*start].ends_with(in_word))
            {
                found.push(text[start..=at + name.len()].to_owned());
            }
        }
    }
    found
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "thanks @name", "2 @ 3"),
    ("{}", "fixes #12", "C#12"),
];
