//! `text-lost`.

use super::definition::{Definition, Observation};
use super::shared::converted::{has_in_order, text_around_body};
use super::shared::rows::surplus_cells;
use crate::chars::excerpt;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "text-lost",
    level: Level::Error,
    summary: "text that was written is missing from the page",
    explanation: "The Markdown parser dropped some text, and the page otherwise looks right. `a|b` in the last cell of a row loses `b`, and a heading loses a trailing `#`. Text that the formatter clips or drops itself is not a finding.",
    expected: "all the text in the source is on the page",
    remedy: Remedy::Escape,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let located = scene.located.as_ref()?;
    let mut lost = located.change.lost.clone();
    let page = || scene.hostile.tree.root().page_text().to_lowercase();
    if text_around_body(scene).is_some_and(|own| has_in_order(&page(), &own)) {
        lost.retain(|glyph| glyph.stand_in.is_some());
    }
    let lost: String = lost.iter().map(|glyph| glyph.c).collect();
    let observed = match lost.is_empty() {
        true => made_pipe(scene.clean, located.view)?,
        false => format!("{} is in the source but not on the page", excerpt(&lost)),
    };
    Some(Observation::new(observed))
}

/// The formatter turned a character into a pipe, as one does that decodes after escaping.
fn made_pipe(clean: View<'_>, inert: View<'_>) -> Option<String> {
    let wide_rows = |view: View<'_>| {
        let rows = view.tree.of_kind(Kind::Row).filter(|row| !row.is_html());
        rows.filter_map(|row| surplus_cells(view.reading, row))
            .count()
    };
    (inert.tree.has_positions && wide_rows(inert) > 0 && wide_rows(clean) == 0)
        .then(|| "the row has too many cells, and the last is dropped".to_owned())
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("| H | I |\n|---|---|\n| first | {} |\n\nEnd.", "a|b", "a/b"),
    ("| H |\n|---|\n| {decoded} |", "a&#124;b", "a&b"),
    ("## {}", "a #", "a#"),
];
