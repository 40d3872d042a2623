//! Values in code, where only the delimiters protect them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use md_safe_places::{BlockKind, Chars, HOLE, Hole, Place};

use super::writer::Writer;
use crate::chars::{self, JOINER, NEWLINE_SYMBOL};
use crate::escape::{WIDEST_FENCE, code, write_code_line};
use crate::target::Parser;

/// Writes the code span `range`, whose first value is at `index`, with other delimiters if it needs them.
pub(super) fn span(writer: &mut Writer<'_>, index: usize, range: &Range<usize>) -> fmt::Result {
    const MAY_ACT: Chars = Chars::of(b"`|[]>)*_~$");
    let (page, hole) = (writer.page, writer.hole(index));
    let site = writer.site_at(hole);
    writer.replace(range.start, range.end);
    let whole = &page.text[range.clone()];
    // kramdown opens no span with a backtick and a space.
    let is_bad_start = |c: char| c == ' ' && site.has_old_readers;
    let only = page.value(index).trim_start_matches(is_bad_start);
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !MAY_ACT.has(byte);
    if whole.len() == "`a`".len() && !chars::is_blank(only) && only.bytes().all(is_plain) {
        writer.out.extend(["`", only, "`"]);
        return Ok(());
    }
    let delimiter = &whole[..whole.len() - whole.trim_start_matches('`').len()];
    let inside = range.start + delimiter.len()..range.end - delimiter.len();
    let is_on_one_line = range.start >= hole.line.start && range.end <= hole.line.end;
    let is_in_cell = hole.block.kind == BlockKind::Cell;

    let (mut marks, mut indices) = (Chars::NONE, index..);
    let mut filled = std::mem::take(&mut writer.window);
    filled.clear();
    for piece in page.text[inside].split_inclusive([char::from(HOLE), '\n']) {
        // A later line starts with the markers of its containers.
        let starts_line = !is_on_one_line && filled.ends_with('\n');
        let piece = if starts_line {
            piece.trim_start_matches([' ', '\t', '>'])
        } else {
            piece
        };
        filled.push_str(piece.trim_end_matches(char::from(HOLE)));
        if let Some(index) = piece
            .ends_with(char::from(HOLE))
            .then(|| indices.next())
            .flatten()
        {
            let value = page.value(index);
            value
                .bytes()
                .filter(|&it| MAY_ACT.has(it))
                .for_each(|it| marks.add_if(true, &[it]));
            // A pipe is spelled as the template spells its own.
            match is_in_cell && marks.has('|') {
                true => filled.push_str(&site.visible(value).replace('|', "\\|")),
                false => filled.push_str(&site.visible(value)),
            }
        }
    }
    let content = filled.trim_matches(|c| c != ' ' && chars::is_space(c));
    let content = content.trim_start_matches(is_bad_start);
    let (loose, is_old) = (hole.block.loose, site.parser == Parser::OldMarked);
    let has_any = |wanted: &str| wanted.bytes().any(|it| marks.has(it));
    // These are found before code is: a definition's label, a tag, a link, and all that old marked nests.
    let is_exposed = hole.prose.is_bracketed
        && (marks.has('`') || is_old && has_any("[]") || marks.has(']') && content.contains("]:"))
        || is_old && marks.has(']') && content.contains("](")
        || is_old && hole.prose.is_emphasized() && has_any("*_~")
        || is_old && (loose.has('[') || loose.has('$')) && has_any("]$")
        || [b"``", b"<>", b"()"]
            .iter()
            .any(|[open, close]| loose.has(*open) && marks.has(*close));
    let closes = marks.has('`')
        && (content.starts_with('`')
            || content.ends_with('`')
            || is_old
            || chars::runs(content, b'`').any(|it| it == delimiter.len()));
    let out = &mut writer.out;
    if is_exposed || closes || is_in_cell && marks.has('|') {
        let plain = if is_in_cell {
            content.replace("\\|", "|")
        } else {
            content.into()
        };
        match (is_exposed, is_in_cell) {
            (true, _) => code::write_element(out, chars::trim(&plain), site)?,
            (_, true) => code::write_in_cell(out, chars::trim(&plain), site)?,
            _ => code::write_span(out, chars::trim(&plain), site)?,
        }
    } else {
        // Without a blank value, the template's own backtick may touch a delimiter.
        let padding = if content.starts_with('`') || content.ends_with('`') || content.is_empty() {
            " "
        } else {
            ""
        };
        out.extend([delimiter, padding]);
        chars::write_verbatim(out, content)?;
        out.extend([padding, delimiter]);
    }
    writer.window = filled;
    Ok(())
}

/// Writes a value in a fence or in indented code, with its later lines in the same containers.
pub(super) fn lines(writer: &mut Writer<'_>, hole: &Hole, value: &str) -> fmt::Result {
    let text = writer.page.text.as_bytes();
    let Place::Fence(fence) = &hole.place else {
        return indented(writer, hole, value);
    };
    let is_old = writer.site.parser == Parser::OldMarked;
    let is_glued = fence.closer.start == hole.at + 1 && !fence.closer.is_empty();
    if !is_old && !is_glued && value.len() < WIDEST_FENCE && !chars::may_fold(value) {
        writer.out.push_str(value);
        return Ok(());
    }
    let value = if is_old {
        value.replace(NEWLINE_SYMBOL, "\n").into()
    } else {
        Cow::from(value)
    };
    let (mut lines, mut last) = (chars::lines(&value).enumerate().peekable(), "");
    while let Some((number, line)) = lines.next() {
        let is_blank = line.is_empty() && lines.peek().is_some();
        // Old marked finds a container's end before its fences, at blank lines, rules and definitions.
        let may_end = is_old
            && hole.block.prefix.is_some()
            && (is_blank
                || !line.is_empty() && !line.trim_start().starts_with(char::is_alphabetic));
        if number > 0 {
            writer.new_line(hole, is_blank && !may_end);
        }
        writer.out.extend(may_end.then_some(JOINER));
        write_code_line(&mut writer.out, line, text[fence.opener.start].into())?;
        last = line;
    }
    if is_glued && !last.is_empty() {
        writer.new_line(hole, false);
    }
    Ok(())
}

fn indented(writer: &mut Writer<'_>, hole: &Hole, value: &str) -> fmt::Result {
    let line_start = writer.page.text[..hole.line.start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let own = writer.page.text[line_start..hole.line.start].chars();
    let indent: String = own
        .map(|c| if matches!(c, '>' | '\t') { c } else { ' ' })
        .collect();
    for (index, line) in chars::lines(chars::trim(value)).enumerate() {
        if index > 0 {
            writer.out.push('\n');
            writer.out.push_str(if line.is_empty() {
                indent.trim_end()
            } else {
                &indent
            });
        }
        chars::write_replacing(&mut writer.out, line, chars::stand_in)?;
    }
    Ok(())
}

/// Writes a value in the info string that starts at `start`.
pub(super) fn info(writer: &mut Writer<'_>, hole: &Hole, start: usize, value: &str) -> fmt::Result {
    let text = &writer.page.text;
    let (lead, trail) = (
        text[start..hole.at].trim_start(),
        &text[hole.at + 1..hole.line.end],
    );
    if lead.contains(' ') {
        // Sites read attributes here, and nothing decodes an escape.
        let plain = chars::trim(value).replace(['`', '"', '{', '}', '\\', '&', '<'], "\u{fffd}");
        return chars::write_verbatim(&mut writer.out, &plain);
    }
    let name = writer.site.language(value);
    let is_live = writer
        .site
        .language(&[lead, name, trail].concat())
        .is_empty();
    writer.out.push_str(if name.is_empty() || is_live {
        "text"
    } else {
        name
    });
    Ok(())
}
