//! `empty-value`.

use super::definition::{Definition, Observation};
use super::shared::delimiters::delimiters_shown;
use crate::chars::{count, excerpt, is_blank};
use crate::context::{Context, Placement};
use crate::entity::without_escapes;
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;
use crate::tree::NodeRef;

pub(super) const RULE: Definition = Definition {
    name: "empty-value",
    level: Level::Warning,
    summary: "an empty value leaves its syntax behind",
    explanation: "An empty or absent value leaves the syntax around it behind: `****`, two backticks, a link with no label or no address, or a label with nothing after its colon. In a chat, it may leave a message that shows nothing, or that the site refuses.",
    expected: "an empty value takes its label and delimiters with it",
    remedy: Remedy::LEAVE_OUT,
    on_value: Some(check),
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

fn check(scene: &Scene<'_>) -> Option<Observation> {
    if !scene.is_vacant() || scene.any_value(|value| !is_blank(value)) {
        return None;
    }
    let (clean, blank) = (scene.clean, scene.hostile);
    let shown = || {
        Some(format!(
            "{} shows with nothing in it",
            excerpt(delimiters_shown(clean, blank).next()?)
        ))
    };
    let headings = |view: View<'_>| view.tree.of_kind(Kind::Heading).count();
    let heading = || {
        (headings(blank) > headings(clean)).then(|| "what is left underlines a heading".to_owned())
    };
    let nothing = || {
        let is_empty =
            blank.reading.syntax().site.is_chat() && is_blank(&blank.tree.root().page_text());
        is_empty.then(|| "the message shows no text".to_owned())
    };
    let observed = (left_behind(clean, blank).or_else(shown).or_else(heading)).or_else(nothing)?;
    let is_code: fn(&Placement) -> bool = |at| at.context == Context::CodeSpan;
    Some(Observation {
        suspects: observed.contains('`').then_some(is_code),
        ..Observation::new(observed)
    })
}

/// What `after`, which lacks a value that `before` has, still has of the syntax around it.
pub(crate) fn left_behind(before: View<'_>, after: View<'_>) -> Option<String> {
    let touching = ["****", "____", "~~~~", "``"].into_iter().find(|pair| {
        // A fence is made of such pairs too, and has to be told apart by its line.
        let times = |view: View<'_>| {
            let lines = view
                .reading
                .source()
                .lines()
                .filter(|line| line.contains(pair) && !line.contains("```"));
            lines
                .filter(|line| without_escapes(line, 'x').contains(pair))
                .count()
        };
        count(after.reading.source(), pair) > 0 && times(after) > times(before)
    });
    if let Some(pair) = touching {
        return Some(format!("{} is left with nothing in it", excerpt(pair)));
    }
    if hollow_links(after) > hollow_links(before) {
        return Some("a link is left with no label or no address".to_owned());
    }
    let mut labels = page_lines(after);
    labels.retain(|line| line.ends_with(':'));
    let lines = if labels.is_empty() {
        Vec::new()
    } else {
        page_lines(before)
    };
    let had_value = |label: &str| {
        let mut rests = lines
            .iter()
            .filter_map(|line| line.strip_prefix(label))
            .peekable();
        rests.peek().is_some() && rests.all(|rest| !rest.is_empty())
    };
    let label = labels.iter().find(|label| had_value(label))?;
    Some(format!("{} has nothing after it", excerpt(label)))
}

fn hollow_links(view: View<'_>) -> usize {
    let is_hollow = |link: &NodeRef<'_>| {
        let has_label = link.descendants().any(|node| {
            node.kind() == Kind::Image
                || (node.kind() == Kind::Text && !node.literal().trim().is_empty())
        });
        (link.child(Kind::Destination)).is_some_and(|to| !has_label || to.literal().is_empty())
    };
    view.tree.of_kind(Kind::Link).filter(is_hollow).count()
}

fn page_lines(view: View<'_>) -> Vec<String> {
    if !view.tree.text.contains(':') {
        return Vec::new();
    }
    let page = view.tree.root().page_text();
    page.lines().map(|line| line.trim().to_owned()).collect()
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("- **{}** text", "", "a"),
    ("- **Label**: {}", " ", "a"),
    ("[{}](https://docs.example/)", "", "a"),
    ("Changes\n- {}", "", "a"),
];
