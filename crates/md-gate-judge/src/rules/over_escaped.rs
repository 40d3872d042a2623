//! `over-escaped`.

use super::definition::{Definition, Observation};
use crate::align::Spelling;
use crate::chars::count;
use crate::kind::Kind;
use crate::level::Level;
use crate::policy::Markup;
use crate::remedy::Remedy;
use crate::scene::{Located, Scene};

pub(super) const RULE: Definition = Definition {
    name: "over-escaped",
    level: Level::Warning,
    summary: "an escape shows on the page",
    explanation: "The page shows a backslash or an entity that the value did not have. The value was escaped twice, escaped inside code, where escapes do not act, or clipped after escaping.",
    expected: "the value shows as typed",
    remedy: Remedy::advice(
        "Escape the value once, and not at all inside code, where only the delimiters protect it.",
    ),
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let located = scene
        .located
        .as_ref()
        .filter(|_| scene.policy.markup != Markup::Markdown)?;
    let shows = |what: &str| {
        Observation::new(format!(
            "the page shows {what} that the value does not have"
        ))
    };
    if shows_cut_escape(located) {
        return Some(shows("half an escape").mended_by(Remedy::CUT_FIRST));
    }
    match &located.change.respelled {
        Some([meant, shown]) if stray_backslashes(shown) > stray_backslashes(meant) => {
            Some(shows("a backslash"))
        }
        Some([meant, shown]) if count(shown, ";") > count(meant, ";") => Some(shows("an entity")),
        _ => None,
    }
}

fn shows_cut_escape(Located { inert, view, .. }: &Located<'_>) -> bool {
    let shown = view
        .tree
        .of_kind(Kind::Text)
        .flat_map(|text| text.literal().chars());
    shown
        .filter_map(|c| inert.meaning(c))
        .any(|meaning| meaning.spelling == Spelling::Cut)
}

/// `\n`, `\"` and `\\` are how JSON and `Debug` show a string on purpose, so they do not count.
fn stray_backslashes(page: &str) -> usize {
    let (mut strays, mut chars) = (0, page.chars());
    while chars.any(|c| c == '\\') {
        let is_quoting = |c: char| c.is_ascii_alphanumeric() || matches!(c, '\\' | '"' | '\'');
        strays += usize::from(!chars.next().is_some_and(is_quoting));
    }
    strays
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("`{escaped}`", "a*b", "a-b"),
    ("`{entities}`", "a<b", "a-b"),
];
