//! `empty-value`: what a blank or absent value leaves behind.

use super::containment::word_moved;
use super::facts::Facts;
use super::syntax::Change;
use super::{Breach, Fault};
use crate::chars::{count, excerpt};
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef};

/// Compares a render in which an optional value is absent with one in which it is present.
pub fn absent_debris(present: &Reading, absent: &Reading) -> Option<Fault> {
    let mut fault: Option<Fault> = None;
    for (before, after) in present.trees().iter().zip(absent.trees()) {
        let debris = left_behind(&Facts::new(present, before), &Facts::new(absent, after));
        if let Some(observed) = debris {
            let fault = fault.get_or_insert(Fault {
                rule: Rule::EmptyValue,
                observed,
                readers: Vec::new(),
                placement: None,
                by_twin: false,
            });
            fault.readers.push(after.reader().to_owned());
        }
    }
    fault
}

pub(super) fn left_by_blank(clean: &Facts<'_>, blank: &Facts<'_>) -> Option<Breach> {
    let change = Change::new(clean, None, blank, &[], &[]);
    let shown = || {
        Some(format!(
            "{} shows with nothing in it",
            excerpt(change.delimiter_shown()?)
        ))
    };
    let heading = || {
        (blank.number_of(Kind::Heading) > clean.number_of(Kind::Heading))
            .then(|| "what is left underlines a heading".to_owned())
    };
    // In a row with no leading pipe, an empty first cell makes the next pipe the leading one.
    let starts_bare = |row: NodeRef<'_>| {
        !row.is_html()
            && clean
                .source
                .get(row.source_range())
                .is_some_and(|line| !line.is_empty() && !line.starts_with('|'))
    };
    let shifted = || {
        clean
            .tree
            .of_kind(Kind::Row)
            .any(starts_bare)
            .then(|| word_moved(&change))
            .flatten()
    };
    let observed = left_behind(clean, blank)
        .or_else(shown)
        .or_else(heading)
        .or_else(shifted)?;
    Some((Rule::EmptyValue, observed))
}

fn left_behind(before: &Facts<'_>, after: &Facts<'_>) -> Option<String> {
    let touching = ["****", "____", "~~~~", "``"].into_iter().find(|pair| {
        // A fence is made of such pairs too, and has to be told apart by its line.
        let times = |facts: &Facts<'_>| {
            let lines = facts.unescaped.lines().filter(|line| !line.contains("```"));
            lines.filter(|line| line.contains(pair)).count()
        };
        count(&after.unescaped, pair) > count(&before.unescaped, pair)
            && times(after) > times(before)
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

fn hollow_links(facts: &Facts<'_>) -> usize {
    let is_hollow = |link: &NodeRef<'_>| {
        let has_label = link.descendants().any(|node| {
            node.kind() == Kind::Image
                || (node.kind() == Kind::Text && !node.literal().trim().is_empty())
        });
        (link.child(Kind::Destination)).is_some_and(|to| !has_label || to.literal().is_empty())
    };
    facts.tree.of_kind(Kind::Link).filter(is_hollow).count()
}

fn page_lines(facts: &Facts<'_>) -> Vec<String> {
    if !facts.page.contains(':') {
        return Vec::new();
    }
    let page = facts.tree.root().page_text();
    page.lines().map(|line| line.trim().to_owned()).collect()
}
