//! Values in a URL. The template's own part of it says how much of it a value may choose.

use std::fmt;
use std::ops::Range;

use md_safe_places::{BlockKind, Chars, HOLE, UrlKind};

use super::writer::Writer;
use crate::chars;
use crate::escape::UrlPart;
use crate::target::Parser;

/// Writes the value at `index`, in the URL `range`.
pub(super) fn write(
    writer: &mut Writer<'_>,
    index: usize,
    range: &Range<usize>,
    kind: UrlKind,
) -> fmt::Result {
    let (page, hole) = (writer.page, writer.hole(index));
    let start = match writer.url {
        Some((url, start)) if url == range.start => start,
        _ => writer.out.len().saturating_sub(hole.at - range.start),
    };
    writer.url = Some((range.start, start));
    let written = writer.out.get(start..).unwrap_or_default();
    let (url, trail) = (
        chars::trim(page.value(index)),
        &page.text[hole.at + 1..range.end],
    );
    let next = trail.as_bytes().first().copied();

    let is_markdown =
        !matches!(hole.block.kind, BlockKind::Html | BlockKind::Verbatim) && !hole.block.has_tags;
    // In an attribute, an entity needs no semicolon.
    let is_closed = is_markdown
        && !next.is_some_and(|it| it.is_ascii_alphanumeric() || b"#;_".contains(&it) || it == HOLE);
    let mut part = UrlPart {
        url,
        is_closed,
        ..UrlPart::default()
    };
    let guard = part.confine(written, trail, kind == UrlKind::Bare);
    let guard = if url.is_empty() && range.len() == 1 {
        "#"
    } else {
        guard
    };
    if kind == UrlKind::Bare {
        // A reader that makes no link of it sees text.
        part.encoded = part.encoded | Chars::of(b"*$';");
        let is_in_word = |(at, _)| {
            url[..at].ends_with(char::is_alphanumeric)
                && url[at + 1..].starts_with(char::is_alphanumeric)
        };
        part.encoded
            .add_if(!url.match_indices('_').all(is_in_word), b"_");
        part.encoded.add_if(
            hole.block.loose.has('~')
                || hole.prose.is_emphasized()
                || !url.starts_with('~') && !url.contains("/~")
                || url.matches('~').count() > 1,
            b"~",
        );
        part.encoded.add_if(url.ends_with('!'), b"!");
        part.encoded.add_if(url.contains("&#"), b"&");
    } else if is_markdown && writer.site.parser != Parser::OldMarked {
        part.kept.add_if(is_balanced(url), b"()");
        part.kept.add_if(true, b"'");
    }
    writer.out.push_str(guard);
    part.write(&mut writer.out, writer.site)
}

/// Whether the parentheses of `url` pair up, one at a time.
fn is_balanced(url: &str) -> bool {
    let mut expected = b"()".iter().cycle();
    let mut parentheses = url.bytes().filter(|it| b"()".contains(it));
    parentheses.all(|it| expected.next() == Some(&it)) && expected.next() == Some(&b'(')
}
