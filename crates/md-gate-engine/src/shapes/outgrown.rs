//! Syntax that is right for a short list or a shallow tree, and wrong for a larger one.

use md_gate_judge::{Kind, NodeRef, Reading};

/// The offset of the first such place in a clean render, and what became of it.
pub(super) fn outgrown(reading: &Reading) -> Option<(usize, &'static str)> {
    let source = reading.source();
    let text = |node: NodeRef<'_>| {
        source
            .get(node.source_range().start..)
            .unwrap_or_default()
            .trim_start()
    };
    let offset = |node: NodeRef<'_>| source.len() - text(node).len();
    let column = |node: NodeRef<'_>| {
        source[..offset(node)]
            .rsplit('\n')
            .next()
            .map_or(0, str::len)
    };
    let digits = |node: NodeRef<'_>| text(node).bytes().take_while(u8::is_ascii_digit).count();
    let widens_last = |list: NodeRef<'_>| {
        let widths: Vec<usize> = list.children().map(digits).collect();
        matches!(widths[..], [.., before, last] if last > before)
    };
    let tree = reading.reference_tree();
    std::iter::once(tree.root())
        .chain(tree.nodes())
        .find_map(|node| {
            if node.kind() == Kind::Paragraph {
                let mut lines = source.get(node.source_range())?.lines();
                let is_too_deep = |line: &str| {
                    let rest = line.trim_start_matches('#');
                    line.len() - rest.len() > 6 && rest.starts_with(' ')
                };
                return (lines.any(is_too_deep)).then(|| {
                    (
                        offset(node),
                        "a heading deeper than six levels shows as text, with its `#`s",
                    )
                });
            }
            let mut pairs = node.children().zip(node.children().skip(1));
            let (_, fallen) = pairs.find(|(list, next)| {
                list.kind() == Kind::List && column(*next) > column(*list) && widens_last(*list)
            })?;
            Some((
                offset(fallen),
                "an item's number grew wider and its indent did not, so this falls out of the list",
            ))
        })
}
