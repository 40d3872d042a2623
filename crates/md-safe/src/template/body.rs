//! A value that is Markdown on purpose. It is contained and disarmed until neither changes it.

mod contain;
mod mends;
mod tags;
mod text;

use std::fmt;

use md_safe_places::{BlockKind, Chars, Hole, opens_block};

use super::adjust;
use super::writer::Writer;
use crate::chars::{self, JOINER, NEWLINE_SYMBOL};
use crate::controls::strip_controls;
use crate::disarm::{Limit, Options, disarm};
use crate::escape::{Context, Fence, Prose};
use crate::target::{Parser, Pattern, Site};
use contain::{Ending, Setting};

/// A mend can change how the text around it is read, and so call for another.
const ROUNDS: usize = 10;

pub(super) fn write(writer: &mut Writer<'_>, index: usize) -> fmt::Result {
    let (hole, text) = (writer.hole(index), &writer.page.text);
    let body = writer.page.value(index);
    if !adjust::holds_blocks(hole) || text[hole.block.range.clone()].trim().len() > 1 {
        return in_a_line(writer, hole, chars::trim(body));
    }
    let is_nested = hole.block.prefix.is_some();
    let setting = Setting {
        site: writer.site,
        is_nested,
        escaped: Chars::NONE,
    };
    let source = normalized(body, is_nested);
    let fenced = || {
        (
            Fence::new(&source, "", writer.site).to_string(),
            Ending::Closed,
        )
    };
    let (safe, ending) = made_safe(&source, setting).unwrap_or_else(fenced);
    // After a marker of the same kind, dashes or stars would be a rule.
    if hole.block.opens_item
        && safe
            .lines()
            .next()
            .is_some_and(|it| it.bytes().all(|it| b"-* ".contains(&it)))
    {
        writer.out.push(JOINER);
        writer.new_line(hole, true);
        writer.new_line(hole, false);
    }
    for (number, line) in safe.trim_end_matches('\n').split('\n').enumerate() {
        if number > 0 {
            writer.new_line(hole, line.is_empty());
        }
        writer.out.push_str(line);
    }

    let mut below = text[hole.line.end..]
        .lines()
        .skip(1)
        .map(|it| it.trim_start_matches('>'));
    let margin = hole
        .block
        .prefix
        .as_deref()
        .unwrap_or_default()
        .trim_start_matches('>')
        .len();
    let is_indented =
        |line: &str| line.starts_with('\t') || line.len() - line.trim_start().len() > margin + 1;
    match ending {
        Ending::TakesLines if below.next().is_some_and(|it| !it.trim().is_empty()) => {
            writer.new_line(hole, true)
        }
        Ending::TakesIndented
            if below
                .find(|it| !it.trim().is_empty())
                .is_some_and(is_indented) =>
        {
            writer.new_line(hole, true);
            writer.new_line(hole, false);
            writer.out.push(JOINER);
        }
        _ if hole.at + 1 == text.len() && body.ends_with('\n') => writer.out.push('\n'),
        _ => {}
    }
    Ok(())
}

/// Writes a body where there is no room for blocks, as in a cell.
fn in_a_line(writer: &mut Writer<'_>, hole: &Hole, body: &str) -> fmt::Result {
    let (site, loose) = (writer.site, hole.block.loose);
    let is_in_row = hole.block.kind == BlockKind::Cell || loose.has('|');
    let mut escaped = Chars::of(b"`[]<\\");
    for mark in *b"*_~$" {
        escaped.add_if(hole.prose.is_emphasized() || loose.has(mark), &[mark]);
    }
    // Each line is read alone, and a formula could run from one to the next.
    escaped.add_if(body.contains(chars::is_line_break), b"$");
    let setting = Setting {
        site,
        is_nested: true,
        escaped,
    };
    if hole.at == hole.line.start
        && (opens_block(body)
            // It would make the line above the head of a table.
            || body.contains('-') && body.bytes().all(|it| b"-:| \t".contains(&it))
            || ["/", "import", "export"]
                .iter()
                .any(|it| body.starts_with(it)))
    {
        writer.out.push(JOINER);
    }
    let lines = chars::lines(body)
        .map(chars::trim)
        .filter(|it| !it.is_empty());
    for (number, line) in lines.enumerate() {
        if number > 0 {
            writer.out.push_str(if hole.block.kind == BlockKind::Cell {
                site.line_break()
            } else {
                " "
            });
        }
        // After a word, the line starts no block.
        let mut source = format!("a {line}");
        if is_in_row {
            source =
                Vec::from_iter(source.split('|').map(|it| it.trim_end_matches('\\'))).join("|");
        }
        let pipe = match site.parser {
            _ if !is_in_row => "|",
            Parser::OldMarked => "&#124;",
            Parser::CommonMark { .. } => "\\|",
        };
        match made_safe(&source, setting)
            .as_ref()
            .and_then(|(safe, _)| safe.strip_prefix("a "))
        {
            Some(safe) if !safe.contains('\n') => writer.out.push_str(&safe.replace('|', pipe)),
            _ => Prose::alone(line, Context::Anywhere, site).write(&mut writer.out)?,
        }
    }
    // These would join what follows: as an image, a link, or the end of a heading.
    let next = writer.page.text[hole.at + 1..].chars().next();
    if matches!(
        (writer.out.chars().next_back(), next),
        (Some('!'), Some('[')) | (Some('\\'), Some('|')) | (Some('#'), _)
    ) {
        writer.out.push(JOINER);
    }
    Ok(())
}

/// `body` with one kind of line ending, and no blank line or stray indentation before it.
fn normalized(body: &str, is_nested: bool) -> String {
    let mut text = String::with_capacity(body.len());
    for line in
        chars::lines(body.trim_end_matches(chars::is_space)).skip_while(|it| chars::is_blank(it))
    {
        let is_first = text.is_empty()
            && !line.starts_with("    ")
            && !line.trim_start_matches(' ').starts_with('\t');
        let line = if is_first {
            line.trim_start_matches(' ')
        } else {
            line
        };
        // A container's prefix would move the tab stops.
        let rest = line.trim_start_matches(|c: char| {
            is_nested && (c.is_ascii_digit() || " \t>-+*.)".contains(c))
        });
        let start = text.len();
        for c in line[..line.len() - rest.len()].chars() {
            match c {
                '\t' => text.push_str(&"    "[(text.len() - start) % 4..]),
                _ => text.push(c),
            }
        }
        text.extend([rest, "\n"]);
    }
    text.pop();
    text
}

/// `None` if the body is too intricate, or a mend keeps calling for another.
fn made_safe(source: &str, setting: Setting) -> Option<(String, Ending)> {
    let options = options(setting.site);
    let mut text = strip_controls(source).into_owned();
    if setting.site.parser == Parser::OldMarked {
        text = text.replace(NEWLINE_SYMBOL, " ");
    }
    options.check_source(&text).ok()?;
    for _ in 0..ROUNDS {
        let (mends, ending) = contain::find(&text, setting);
        // That is one parser's view. `disarm` sees to what the others could make live.
        let mended = mends
            .apply(&text)
            .or_else(|| Some(disarm(&text, &options).ok()?.into_text()))?;
        if mended == text {
            return Some((text, ending));
        }
        text = mended;
    }
    None
}

fn options(site: &Site) -> Options {
    let mut options = Options::new().quiet_mentions(site.has(Pattern::Mention));
    options.is_for_commonmark = site.parser != Parser::OldMarked;
    options.limit(Limit::InputSize, usize::MAX)
}
