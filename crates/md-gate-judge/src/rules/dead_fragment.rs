//! `dead-fragment`.

use std::cell::LazyCell;
use std::collections::HashSet;

use percent_encoding::percent_decode_str;

use super::definition::{Definition, Observation};
use crate::chars::excerpt;
use crate::context::Placement;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "dead-fragment",
    level: Level::Warning,
    summary: "a link leads to no heading",
    explanation: "A link to `#fragment` matches no heading and no `id`, although its label is a heading's text or other such links do match. The usual cause is a slug that keeps punctuation, which GitHub's anchors drop.",
    expected: "a link to a heading has that heading's anchor",
    remedy: Remedy::advice(
        "Make the slug as GitHub does: lower case, only letters, digits, `-` and `_`, a `-` for each space, and `-1` after a repeat. Or write an `<a id>` of your own.",
    ),
    on_value: Some(made_by_value),
    on_document: Some(dead_links),
    // A link and its heading are two showings, and match only while both are as written.
    stands_apart: true,
    value_fixtures: VALUE_FIXTURES,
    document_fixtures: DOCUMENT_FIXTURES,
    ..Definition::USUAL
};

fn made_by_value(scene: &Scene<'_>) -> Option<Observation> {
    let is_in_fragment = |at: &Placement| {
        at.destination
            .as_ref()
            .is_some_and(|to| to.starts_with('#'))
    };
    let is_address = scene.values.iter().all(|value| value.address.is_some());
    if is_address || !scene.marked.placements().any(is_in_fragment) {
        return None;
    }
    // Where the plain word leads nowhere, the value is not to blame.
    let known = Fragments::of(scene.clean);
    let Fragments { dead, anchors, .. } = Fragments::of(scene.hostile);
    // A value that takes an anchor off the page breaks another rule, and no slug would mend that.
    let link = (dead.first())
        .filter(|_| known.dead.is_empty() && known.has_live && anchors >= known.anchors)?;
    Some(Observation {
        suspects: Some(is_in_fragment),
        ..observation(*link)
    })
}

/// A render may be a part of a page, so a link has to be evidently meant for this document.
fn dead_links(view: View<'_>) -> Vec<Observation> {
    let Fragments { dead, has_live, .. } = Fragments::of(view);
    let text = |node: NodeRef<'_>| node.page_text().trim().to_owned();
    let headings =
        LazyCell::new(|| HashSet::<String>::from_iter(view.tree.of_kind(Kind::Heading).map(text)));
    let names_heading =
        |link: NodeRef<'_>| link.parent().is_some_and(|it| headings.contains(&text(it)));
    dead.into_iter()
        .filter(|link| has_live || names_heading(*link))
        .map(observation)
        .collect()
}

fn observation(destination: NodeRef<'_>) -> Observation {
    let observed = format!(
        "no heading has the anchor {}",
        excerpt(destination.literal())
    );
    Observation::at(destination.source_range().start, observed)
}

/// The destinations that start with `#`.
struct Fragments<'a> {
    dead: Vec<NodeRef<'a>>,
    has_live: bool,
    /// How many headings and ids a link could lead to.
    anchors: usize,
}

impl<'a> Fragments<'a> {
    fn of(view: View<'a>) -> Self {
        let links = view
            .tree
            .of_kind(Kind::Destination)
            .filter(|to| to.literal().starts_with('#'));
        // A browser takes these two to the top of the page.
        let links: Vec<NodeRef<'a>> = links
            .filter(|to| !matches!(to.literal(), "#" | "#top"))
            .collect();
        let ids = view
            .tree
            .of_kind(Kind::AttributeName)
            .filter(|name| matches!(name.literal(), "id" | "name"));
        let ids = ids
            .filter_map(NodeRef::next_sibling)
            .map(|id| id.literal().to_lowercase());
        let all: Vec<String> = match links.is_empty() {
            true => Vec::new(),
            false => view.heading_anchors().chain(ids).collect(),
        };
        let anchors: HashSet<&str> = all.iter().map(String::as_str).collect();
        let (live, dead): (Vec<_>, Vec<_>) = links.into_iter().partition(|to| {
            let anchor = percent_decode_str(&to.literal()[1..])
                .decode_utf8_lossy()
                .to_lowercase();
            anchors.contains(&*anchor)
                || anchor
                    .strip_prefix("user-content-")
                    .is_some_and(|it| anchors.contains(it))
        });
        Self {
            dead,
            has_live: !live.is_empty(),
            anchors: all.len(),
        }
    }
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("[{}](#{})\n\n## {}", "a:b", "a-b"),
];

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("[Set up](#setup)\n\n## Set up\n", 1, "[Set up](#set-up) and [more](#)\n\n## Set up\n"),
    ("## A\n\n[x](#a)\n[y](#b)\n", 4, "A part of a page, which links to [usage](#usage).\n"),
    ("## A\n## A\n[A](#a-2)\n", 3, "## A\n## A\n<a id=\"c\"></a>[A](#a-1) [C](#c)\n"),
];
