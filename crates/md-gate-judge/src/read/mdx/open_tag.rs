//! A tag that is still open where its text ends, as in `a <b`. The compiler refuses it, and the
//! `markdown` crate takes it for text.

use markdown::mdast::Node;

use crate::tree::Refusal;

pub(super) fn find(root: &Node, source: &str) -> Option<Refusal> {
    let end_of = |node: &Node| node.position().map(|it| it.end.offset);
    // Each with the end of the text that it lies in.
    let mut waiting = vec![(root, source.len())];
    while let Some((node, outer_end)) = waiting.pop() {
        let children = node.children().map_or(&[][..], Vec::as_slice);
        let end = match node {
            Node::Paragraph(_) => end_of(node),
            Node::Heading(_) | Node::TableCell(_) => children.last().and_then(end_of),
            _ => None,
        };
        let end = end.unwrap_or(outer_end);
        waiting.extend(children.iter().rev().map(|child| (child, end)));
        let (Node::Text(_), Some(position)) = (node, node.position()) else {
            continue;
        };
        let start = position.start.offset;
        let marks = source[start..position.end.offset].match_indices('<');
        let starts_tag = |at: &usize| {
            let backslashes = at - source[..*at].trim_end_matches('\\').len();
            let is_spaced = at + 1 < end && source[at + 1..].starts_with([' ', '\t', '\n']);
            backslashes.is_multiple_of(2) && !is_spaced
        };
        if let Some(offset) = marks.map(|(at, _)| start + at).find(starts_tag) {
            let reason = "the text ends inside a tag".to_owned();
            return Some(Refusal { offset, reason });
        }
    }
    None
}
