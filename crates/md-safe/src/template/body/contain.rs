//! Finds what in a body could reach the rest of the page, or act on the site.

use std::ops::Range;

use md_safe_places::Chars;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::mends::Mends;
use super::tags::Tags;
use super::text;
use crate::disarm;
use crate::escape::{Destination, Escaped, Fence, Style, title};
use crate::target::{self, Pattern, Site};

#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) site: &'static Site,
    /// Whether the body is in a container of the template's.
    pub(super) is_nested: bool,
    /// The marks that could pair with the template's, if they are left over in text.
    pub(super) escaped: Chars,
}

/// What the body's last block would take in.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Closed,
    /// Any line before a blank one.
    TakesLines,
    TakesIndented,
}

pub(super) fn find(source: &str, setting: Setting) -> (Mends, Ending) {
    let (site, mut mends, mut ending) = (setting.site, Mends::default(), Ending::Closed);
    let events = Parser::new_ext(
        source,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
    .into_offset_iter();
    // A definition is the whole page's, so each link takes its own address instead.
    for (_, definition) in events.reference_definitions().iter() {
        mends.replace(definition.span.clone(), "");
    }
    let (mut tags, mut open) = (Tags::default(), Vec::new());
    let mut words = text::ClosingWords::new(source, site, setting.escaped == Chars::NONE);
    let (mut events, mut url_end) = (events.peekable(), 0);
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(tag) => {
                if open.is_empty() {
                    ending = match tag {
                        Tag::HtmlBlock | Tag::Table(_) | Tag::BlockQuote(_) => Ending::TakesLines,
                        Tag::List(_) => Ending::TakesIndented,
                        _ => Ending::Closed,
                    };
                }
                match &tag {
                    Tag::HtmlBlock => tags.read(source, range.clone(), site, &mut mends),
                    Tag::CodeBlock(kind) => {
                        let mut code = String::new();
                        while let Some((Event::Text(line), part)) =
                            events.next_if(|(it, _)| matches!(it, Event::Text(_)))
                        {
                            code.push_str(&line);
                            words.part(part, false, &mut mends);
                        }
                        // Whether indentation is code would depend on what comes before it, or on the reader.
                        let is_in_doubt = site.is_mdx
                            || open.is_empty() && (setting.is_nested || range.start <= 4);
                        match kind {
                            CodeBlockKind::Fenced(info) => {
                                fence(source, range.clone(), [info, &code], site, &mut mends)
                            }
                            _ if is_in_doubt => as_fence(
                                source,
                                range.clone(),
                                &code,
                                open.is_empty(),
                                site,
                                &mut mends,
                            ),
                            CodeBlockKind::Indented => {}
                        }
                    }
                    // On GitLab, that line opens a quote which only another closes.
                    Tag::BlockQuote(_)
                        if site.has(Pattern::QuickAction)
                            && source[range.clone()].starts_with(">>>") =>
                    {
                        mends.escape(source, range.start)
                    }
                    Tag::Item => text::after_task_box(source, range.clone(), &mut mends),
                    // It becomes a link, which fetches nothing.
                    Tag::Image { .. } => mends.escape(source, range.start),
                    Tag::Link {
                        link_type,
                        dest_url,
                        title,
                        ..
                    } => link(
                        source,
                        range.clone(),
                        *link_type,
                        [dest_url, title],
                        site,
                        &mut mends,
                    ),
                    _ => {}
                }
                if matches!(tag, Tag::Paragraph | Tag::HtmlBlock) {
                    text::line_starts(source, range, site, &mut mends);
                }
                if tag != Tag::HtmlBlock {
                    tags.enter();
                }
                open.push(tag);
            }
            Event::End(_) => match open.pop() {
                // An element may go on in a later block of HTML.
                Some(Tag::HtmlBlock) => {}
                _ => tags.leave(source, &mut mends),
            },
            Event::InlineHtml(_) => tags.read(source, range, site, &mut mends),
            Event::Text(_) => {
                let is_linked = open.iter().any(|it| matches!(it, Tag::Link { .. }));
                text::mend(
                    source,
                    range.clone(),
                    is_linked,
                    site,
                    setting.escaped,
                    &mut mends,
                );
                if !is_linked && range.end > url_end {
                    url_end =
                        text::end_urls(source, range.start.max(url_end)..range.end, &mut mends);
                }
                words.part(range, true, &mut mends);
            }
            // MDX lets an indented line start a block, which would end the span.
            Event::Code(content) if site.is_mdx && source[range.clone()].contains('\n') => {
                let span = Escaped::new(&content, Style::Code, site);
                mends.replace(range, format!(" {span} "));
            }
            Event::Code(_) => words.part(range, false, &mut mends),
            Event::Html(_) => words.part(range, true, &mut mends),
            _ => {}
        }
    }
    tags.leave(source, &mut mends);
    (mends, ending)
}

/// What keeps a new line in the containers that `at` is in, if only markers precede it on its line.
fn prefix_at(source: &str, at: usize) -> String {
    let start = source[..at].rfind('\n').map_or(0, |it| it + 1);
    source[start..at].replace(|c| c != '>' && c != '\t', " ")
}

/// Closes a fence that is open, and takes away a language that the site would run.
fn fence(
    source: &str,
    range: Range<usize>,
    [info, code]: [&str; 2],
    site: &'static Site,
    mends: &mut Mends,
) {
    let block = source[range.clone()].trim_end_matches('\n');
    let delimiter = &block[..block.len() - block.trim_start_matches(&block[..1]).len()];
    let first_end = range.start + block.find('\n').unwrap_or(block.len());
    let name = site.language(info);
    let is_live = name.is_empty() && info.starts_with(|c: char| c.is_ascii_alphabetic());
    // To old marked, a line with more than a name opens no fence.
    if is_live || name != info && site.parser == target::Parser::OldMarked {
        mends.replace(range.start + delimiter.len()..first_end, name);
    }
    let prefix = prefix_at(source, range.start);
    // MDX lets a line close the fence however far it is indented.
    if site.is_mdx
        && code
            .lines()
            .any(|it| it.trim_start().starts_with(delimiter))
    {
        let fence = Fence::new(code, name, site).to_string();
        let end = range.start + block.len();
        return mends.replace(
            range.start..end,
            fence.trim_end().replace('\n', &format!("\n{prefix}")),
        );
    }
    // The parser gives every line as code but the two with delimiters.
    let (end, lines) = (
        range.start + block.len(),
        source[range.clone()].lines().count(),
    );
    if code.lines().count() + 2 > lines {
        mends.replace(end..end, format!("\n{prefix}{delimiter}"));
    }
}

/// Writes indented code as a fence.
fn as_fence(
    source: &str,
    range: Range<usize>,
    code: &str,
    is_outermost: bool,
    site: &'static Site,
    mends: &mut Mends,
) {
    let before = &source[..range.start];
    let indent = match before.strip_suffix("    ") {
        Some(_) if !is_outermost => 4,
        _ => before.len() - before.trim_end_matches([' ', '\t']).len(),
    };
    let (start, end) = (
        range.start - indent,
        source[..range.end].trim_end().len().max(range.start),
    );
    let fence = Fence::new(code, "", site).to_string();
    mends.replace(
        start..end,
        fence
            .trim_end()
            .replace('\n', &format!("\n{}", prefix_at(source, start))),
    );
}

/// Gives a link by reference its address, and makes text of one that the site cannot have.
fn link(
    source: &str,
    range: Range<usize>,
    kind: LinkType,
    [url, title]: [&str; 2],
    site: &'static Site,
    mends: &mut Mends,
) {
    let whole = &source[range.clone()];
    let is_unsafe = disarm::Options::new().distrusts(url);
    let label_end = match kind {
        LinkType::Reference => whole
            .rmatch_indices('[')
            .map(|(at, _)| at)
            .find(|&at| !whole[..at].ends_with('\\')),
        LinkType::Collapsed | LinkType::Shortcut => Some(whole.trim_end_matches("[]").len()),
        LinkType::Autolink | LinkType::Email
            if is_unsafe || !site.closes_urls || site.has(Pattern::AnyUrl) =>
        {
            mends.escape(source, range.start);
            return mends.escape(source, range.end - 1);
        }
        LinkType::Inline if is_unsafe => {
            let openers = whole.match_indices("](");
            return openers.for_each(|(at, _)| mends.escape(source, range.start + at + 1));
        }
        _ => None,
    };
    let Some(label_end) = label_end else { return };
    let mut tail = format!("({}", Destination::new(url, site));
    if !title.is_empty() {
        tail.push_str(" \"");
        title::write(&mut tail, title, site.parser, '"').unwrap_or_default();
        tail.push('"');
    }
    let is_cut = kind == LinkType::Collapsed && source[range.end..].starts_with("[]");
    mends.replace(
        range.start + label_end..range.end + 2 * usize::from(is_cut),
        tail + ")",
    );
}
