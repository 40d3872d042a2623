//! Values in a URL. The template's own part of it says how much of it a value may choose.

use std::fmt;
use std::ops::Range;

use md_safe_places::{BlockKind, Chars, HOLE, UrlKind};

use super::writer::Writer;
use crate::chars;
use crate::escape::{UrlPart, unsafe_colon};
use crate::target::Parser;

/// Writes the value at `index`, in the URL `range`.
pub(super) fn write(
    writer: &mut Writer<'_>,
    index: usize,
    range: &Range<usize>,
    kind: UrlKind,
) -> fmt::Result {
    /// No scheme or host is longer, and the bound keeps the time linear.
    const REACH: usize = 512;
    let (page, hole) = (writer.page, writer.hole(index));
    let start = match writer.url {
        Some((url, start)) if url == range.start => start,
        _ => writer.out.len().saturating_sub(hole.at - range.start),
    };
    writer.url = Some((range.start, start));
    let written = writer.out.get(start..).unwrap_or_default();
    let lead = (0..=written.len().min(REACH))
        .rev()
        .find_map(|end| written.get(..end))
        .unwrap_or_default();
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
    let mut guard = "";
    let after_scheme = lead
        .bytes()
        .position(|it| b":/?#".contains(&it))
        .map(|at| lead[at..].trim_start_matches(':'));
    match after_scheme {
        // A bare `www.` has no scheme.
        None if lead.starts_with('.') && kind == UrlKind::Bare => {
            guard = in_host(lead, next, &mut part)
        }
        None if url.is_empty() && range.len() == 1 => guard = "#",
        None => {
            let head = [lead, url].concat();
            part.breaks_scheme = unsafe_colon(&head).is_some();
            // The template's own colon would end a scheme that the value names.
            let own = &trail[..trail
                .find([':', '/', '?', '#', HOLE.into()])
                .map_or(0, |at| at + 1)];
            let is_open = !head.contains([':', '/', '?', '#'])
                || part.breaks_scheme && !head.contains(['/', '?', '#']);
            if is_open && own.ends_with(':') && unsafe_colon(&[&head, own].concat()).is_some() {
                (part.breaks_scheme, part.url) = (true, "");
                guard = "./";
            }
        }
        // Another slash would start a host.
        Some("/") if url.starts_with('/') || url.is_empty() && next == Some(b'/') => guard = ".",
        Some(rest) => match rest.strip_prefix("//") {
            Some(host) if !host.bytes().any(|it| b"/?#".contains(&it)) => {
                guard = in_host(host, next, &mut part)
            }
            _ => part
                .encoded
                .add_if(written.ends_with('=') && rest.contains('?'), b"&#"),
        },
    }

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

/// Keeps a value in the host that `host` starts. Returns what to write before it.
fn in_host(host: &str, next: Option<u8>, part: &mut UrlPart<'_>) -> &'static str {
    let goes_on = next.is_some_and(|it| it.is_ascii_alphanumeric() || b".-@".contains(&it));
    part.encoded.add_if(goes_on, b"/?#:");
    part.encoded.add_if(
        goes_on || !host.is_empty() && !part.url.starts_with(['/', '?', '#']),
        b"@",
    );
    let is_whole = host.ends_with(char::is_alphanumeric) && !goes_on;
    let is_port = part
        .url
        .strip_prefix(':')
        .is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()));
    match is_whole && !is_port && part.url.starts_with(|c| !"/?#".contains(c)) {
        true => "/",
        false => "",
    }
}

/// Whether the parentheses of `url` pair up, one at a time.
fn is_balanced(url: &str) -> bool {
    let mut expected = b"()".iter().cycle();
    let mut parentheses = url.bytes().filter(|it| b"()".contains(it));
    parentheses.all(|it| expected.next() == Some(&it)) && expected.next() == Some(&b'(')
}
