//! What a value needs of the template's own text. The page is read again after each step.

use md_safe_places::{BlockKind, Fence, HOLE, Hole, Markup, Place, Reading, opens_block};

use super::blank;
use super::edits::Edits;
use super::page::{Kind, Page};
use crate::chars::{self, JOINER, NEWLINE_SYMBOL};
use crate::escape::WIDEST_FENCE;
use crate::target::Site;

type Step = fn(&Page, &Reading, &Site) -> Edits;

/// A value that is gone or is a list's number changes how the rest reads, so those come first.
pub(super) const STEPS: [Step; 3] = [list_numbers, blank::remove, make_room];

/// Makes the value of `{}. step` the template's own, if it is a number.
fn list_numbers(page: &Page, reading: &Reading, _: &Site) -> Edits {
    let mut edits = Edits::default();
    for (index, hole) in reading.holes.iter().enumerate() {
        if hole.at == hole.line.start && hole.place == Place::Prose {
            let (rest, value) = (&page.text[hole.at + 1..], page.value(index));
            let number = value.trim_start_matches(' ');
            let is_number =
                (1..=9).contains(&number.len()) && number.bytes().all(|it| it.is_ascii_digit());
            if is_number && (rest.starts_with(". ") || rest.starts_with(") ")) {
                let is_indented = value.len() - number.len() > 3;
                edits.replace(
                    hole.at..hole.at + 1,
                    if is_indented { number } else { value },
                );
            }
        }
    }
    edits
}

fn make_room(page: &Page, reading: &Reading, site: &Site) -> Edits {
    let (mut edits, mut fence_end) = (Edits::default(), 0);
    for (index, hole) in reading.holes.iter().enumerate() {
        let value = || page.value(index);
        match &hole.place {
            Place::Fence(fence) if hole.at >= fence_end => {
                widen(page, index, fence, &mut edits);
                fence_end = fence.body.end;
            }
            Place::Unquoted(range) if !is_plain_word(value()) => {
                edits.replace(range.start..range.start, "\"");
                edits.replace(range.end..range.end, "\"");
            }
            Place::Prose | Place::Html(Markup::Text) if page.kind(index) == Kind::Body => {
                set_apart(&page.text, hole, value(), &mut edits);
            }
            _ => {}
        }
        if let Some(angle) = hole.prose.angle {
            settle_angle(&page.text, hole, angle, value(), site, &mut edits);
        }
    }
    edits
}

/// Whether `value` can be an attribute's with no quotes, be that a URL or not.
pub(super) fn is_plain_word(value: &str) -> bool {
    !value.is_empty()
        && value
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"-.%".contains(&it))
}

/// Makes a fence longer than any run in it, if a line could close it.
fn widen(page: &Page, index: usize, fence: &Fence, edits: &mut Edits) {
    let mark = page.text.as_bytes()[fence.opener.start];
    let own = &page.text.as_bytes()[fence.body.clone()];
    let mut values = (index..)
        .zip(own.iter().filter(|&&it| it == HOLE))
        .map(|(it, _)| page.value(it));
    if !own.contains(&mark) && !values.any(|it| it.as_bytes().contains(&mark)) {
        return;
    }
    let body = page.filled(fence.body.clone(), index);
    // Old marked takes any line that ends in the marker.
    let closer = &page.text[fence.opener.clone()];
    if body.contains(closer)
        && chars::lines(&body)
            .flat_map(|it| it.split(NEWLINE_SYMBOL))
            .any(|line| chars::trim(line).ends_with(closer))
    {
        let width = (chars::runs(&body, mark).fold(0, usize::max) + 1).min(WIDEST_FENCE);
        for run in [&fence.opener, &fence.closer]
            .into_iter()
            .filter(|it| !it.is_empty())
        {
            edits.replace(run.clone(), closer[..1].repeat(width));
        }
    }
}

/// `<{}>` is an autolink if the value is an address. Any other `<` must not become a tag.
fn settle_angle(
    text: &str,
    hole: &Hole,
    angle: usize,
    value: &str,
    site: &Site,
    edits: &mut Edits,
) {
    let (lead, trail) = (&text[angle + 1..hole.at], &text[hole.at + 1..hole.line.end]);
    let is_alone = lead.is_empty()
        && trail.starts_with('>')
        && !text[..angle].ends_with(char::is_alphanumeric);
    if is_alone && site.closes_urls && hole.prose.label.is_none() {
        let is_in_mailbox = |part: &str, marks: &str| {
            part.split('.')
                .all(|it| it.starts_with(|c: char| c.is_ascii_alphanumeric()) && !it.ends_with('-'))
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let mailbox = value
            .split_once('@')
            .filter(|_| value.len() < 64 && !value.contains("__"));
        if mailbox
            .is_some_and(|(name, host)| is_in_mailbox(name, ".+-_") && is_in_mailbox(host, ".-"))
        {
            return edits.replace(hole.at..hole.at + 1, value);
        }
        // With its scheme in the template, the rest is read as a URL.
        for scheme in ["https://", "http://"] {
            if let Some(rest) = value.strip_prefix(scheme) {
                return edits.replace_value(hole.at..hole.at + 1, scheme, rest);
            }
        }
    }
    let word = trail.split([' ', '\t', '<']).next().unwrap_or_default();
    let first = lead.chars().chain(value.chars()).next();
    if site.is_mdx
        || word.contains('>')
        || value.contains('>')
        || !first.is_some_and(|c| c.is_ascii_digit() || c == '=')
    {
        edits.replace(angle..angle + 1, "&lt;");
    }
}

/// Whether a body at `hole` can be blocks, and not only a part of a line.
pub(super) fn holds_blocks(hole: &Hole) -> bool {
    let is_nested = hole.prose.is_bracketed || hole.prose.is_emphasized() || hole.block.has_tags;
    hole.block.kind == BlockKind::Paragraph && !is_nested && !hole.block.loose.has('|')
}

/// Puts blank lines between a body and the other text of its block, unless it is a line of text.
fn set_apart(text: &str, hole: &Hole, body: &str, edits: &mut Edits) {
    let (body, block) = (chars::trim(body), &hole.block);
    let is_a_line = !body.contains(chars::is_line_break) && !opens_block(body);
    let is_last = text[hole.at + 1..block.range.end].trim().is_empty();
    if block.kind == BlockKind::Heading && is_last && !text[block.range.start..].starts_with('#') {
        // The template's `---` is a rule, and would underline the body's last line.
        let prefix = block.prefix.as_deref().unwrap_or_default();
        edits.replace(
            hole.at + 1..hole.line.end,
            format!("\n{}", prefix.trim_end()),
        );
    }
    let is_in_html = block.kind == BlockKind::Html && text[hole.line.clone()].trim_end().len() == 1;
    if !(is_in_html || holds_blocks(hole) && !is_a_line) {
        return;
    }
    let prefix = block.prefix.as_deref().unwrap_or_default();
    let gap = format!("\n{}\n{prefix}", prefix.trim_end());
    let is_gap = |c: char| c.is_ascii_whitespace();
    let above = match hole.at == hole.line.start {
        true => text[..hole.at].rfind('\n').unwrap_or(0),
        false => hole.at,
    };
    if hole.at > block.range.start {
        edits.replace(text[..above].trim_end_matches(is_gap).len()..hole.at, &gap);
    }
    let rest = text[hole.at + 1..hole.line.end].trim_start_matches(is_gap);
    if !rest.is_empty() {
        let guard = if opens_block(rest) {
            JOINER.to_string()
        } else {
            String::new()
        };
        edits.replace(hole.at + 1..hole.line.end - rest.len(), gap + &guard);
    } else if hole.line.end < block.range.end {
        edits.replace(
            hole.at + 1..hole.line.end,
            format!("\n{}", prefix.trim_end()),
        );
    }
}
