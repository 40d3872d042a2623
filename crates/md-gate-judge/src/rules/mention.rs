//! `mention`.

use super::definition::{Definition, Observation};
use super::shared::references::references_in;
use super::shared::site::{added, added_by_value, plain_text, text_with_labels};
use crate::chars::beyond;
use crate::kind::Kind;
use crate::level::Level;
use crate::policy::Markup;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;
use crate::site::Reference;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "mention",
    level: Level::Warning,
    summary: "a value would notify someone or link an issue",
    explanation: "Sites look for `@name`, `#123` and `owner/repo#123` after parsing. GitHub also links `GH-123`, and GitLab `!1`, `%1`, `&1`, `$1` and `~label`. An entity stops none of them, and a backslash only GitLab's. Code is exempt, and on most sites so is a link's label. A chat has syntax that pings, such as `@everyone`, `<@123>` or `<!channel>`, which even a `markdown` field may not write.",
    expected: "a name or number in a value notifies nobody",
    remedy: Remedy::Escape,
    on_value: Some(|scene| by_syntax(scene).or_else(|| in_text(scene))),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn by_syntax(scene: &Scene<'_>) -> Option<Observation> {
    let find = |view: View<'_>| {
        view.tree
            .of_kind(Kind::Mention)
            .map(NodeRef::page_text)
            .collect()
    };
    // A value may only steer the formatter to a ping of its own, which the inert page has too.
    if let Some(located) = &scene.located {
        beyond(find(scene.hostile), find(located.view)).first()?;
    }
    Some(Observation {
        is_after_parsing: false,
        suspects: None,
        ..added(scene, find, "pings")?
    })
}

fn in_text(scene: &Scene<'_>) -> Option<Observation> {
    let site = scene.hostile.reading.syntax().site;
    let is_kept = |it: &Reference| it.is_issue && scene.policy.markup == Markup::Inline;
    let mut references = site.references.iter().filter(|it| !is_kept(it));
    references.find_map(|reference| {
        let find = |view: View<'_>| {
            let texts: Vec<&str> = match site.searches_labels {
                true => text_with_labels(view.tree).collect(),
                false => plain_text(view.tree).collect(),
            };
            let found = texts.into_iter().flat_map(|text| {
                references_in(text, reference, view).map(|range| text[range].to_owned())
            });
            found.collect()
        };
        let last = &reference.mark[reference.mark.len() - 1..];
        added_by_value(scene, &[last], find, "notifies or links")
    })
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "thanks @name", "2 @ 3"),
    ("{}", "see #12", "C#12"),
    ("{}", "see Gh-12", "high-12"),
    ("{}", "org/lib#12", "org/lib#top"),
];
