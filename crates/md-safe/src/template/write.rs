//! Writes a page, with each value for its place.

use std::fmt;

use md_safe_places::{Place, Reading};

use super::error::Error;
use super::page::Page;
use super::writer::Writer;
use super::{adjust, chat, code, front_matter, prose, url};
use crate::chars;
use crate::escape::title;
use crate::target::Site;

/// The text, and the first place where a value had to be left out.
pub(super) fn page(page: &Page, site: &'static Site) -> (String, Option<Error>) {
    if let Some(dialect) = site.chat {
        let (tokens, danger) = chat::tokens(page, site, dialect, chat::body);
        let error = danger.map(|(at, danger)| Error::unsafe_place(&page.text, at, danger));
        return (crate::chat::write::message(&tokens, dialect), error);
    }
    if page.count() == 0 {
        return (page.text.clone(), None);
    }
    let read = |page: &Page| md_safe_places::read(&page.text, page.count(), site.is_mdx);
    let (mut adjusted, mut reading) = (None, read(page));
    let mut error = first_error(page, &reading);
    for step in adjust::STEPS {
        let current = adjusted.as_ref().unwrap_or(page);
        if let Some(next) = step(current, &reading, site).apply(current) {
            reading = read(&next);
            error = error.or_else(|| first_error(&next, &reading));
            adjusted = Some(next);
        }
    }
    let page = adjusted.as_ref().unwrap_or(page);
    let mut writer = Writer {
        page,
        reading: &reading,
        site,
        out: String::with_capacity(page.size() + page.size() / 8 + 16),
        copied: 0,
        window: String::new(),
        idle: None,
        url: None,
    };
    for (index, hole) in reading.holes.iter().enumerate() {
        // A code span or a scalar is written with all its values. A string takes any write.
        if hole.at >= writer.copied {
            value(&mut writer, index).unwrap_or_default();
        }
    }
    writer.replace(page.text.len(), page.text.len());
    (writer.out, error)
}

fn value(writer: &mut Writer<'_>, index: usize) -> fmt::Result {
    let hole = writer.hole(index);
    match &hole.place {
        // A span that starts in an MDX expression has lost its start with the value there.
        Place::Code(span) if span.start >= writer.copied => return code::span(writer, index, span),
        Place::Scalar(scalar) => return front_matter::scalar(writer, index, scalar),
        _ => writer.replace(hole.at, hole.at + 1),
    }
    let (start, value) = (
        writer.out.len(),
        writer.site.visible(writer.page.value(index)),
    );
    match &hole.place {
        Place::Fence(_) | Place::Indented => return code::lines(writer, hole, &value),
        Place::Info(info) => return code::info(writer, hole, *info, &value),
        Place::Remark => return front_matter::remark(writer, &value),
        Place::Url(range, kind) => url::write(writer, index, range, *kind)?,
        Place::Title(end) => title::write(
            &mut writer.out,
            chars::trim(&value),
            writer.site.parser,
            char::from(*end),
        )?,
        // Any other value has had quotes put around it.
        Place::Unquoted(_) if adjust::is_plain_word(&value) => writer.out.push_str(&value),
        Place::Prose if prose::is_plain(writer, index, &value) => writer.out.push_str(&value),
        Place::Prose | Place::Html(_) => prose::write(writer, index, &value)?,
        _ => writer.out.push(char::REPLACEMENT_CHARACTER),
    }
    // The template's own backslash, as in `C:\{}`, would escape what now follows it.
    let backslashes = writer.out.as_bytes()[..start]
        .iter()
        .rev()
        .take_while(|&&it| it == b'\\');
    if backslashes.count() % 2 == 1 && !matches!(hole.place, Place::Html(_)) {
        let next = writer.out[start..]
            .chars()
            .chain(writer.page.text[hole.at + 1..].chars())
            .next();
        if next.is_some_and(|c| c.is_ascii_punctuation() || c == '\n') {
            writer.out.insert(start, '\\');
        }
    }
    Ok(())
}

fn first_error(page: &Page, reading: &Reading) -> Option<Error> {
    reading.holes.iter().find_map(|hole| match hole.place {
        Place::Unsafe(danger) => Some(Error::unsafe_place(&page.text, hole.at, danger)),
        _ => None,
    })
}
