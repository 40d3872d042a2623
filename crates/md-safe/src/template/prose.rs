//! Values in text: Markdown's or HTML's.

use std::fmt;

use md_safe_places::{BlockKind, Chars, HOLE, Hole, Markup, Place, Role, Run, Side, flanks};

use super::page::Kind;
use super::writer::Writer;
use super::{adjust, idle};
use crate::chars::{self, JOINER, JOINER_ENTITY};
use crate::escape::{Around, Context, Prose, suspect};
use crate::target::{Parser, Pattern, Site};

/// How much of the template on either side is shown to the escaper. It takes the rest as unknown.
const REACH: usize = 12;

/// What the markers of blocks are made of.
const BLOCK_MARKS: Chars = Chars::of(b"#-+=*_~:|.) \t0123456789");

/// Whether `value` is only words, between spaces. Most are, and no neighbour can change those.
pub(super) fn is_plain(writer: &Writer<'_>, index: usize, value: &str) -> bool {
    let (text, hole) = (writer.page.text.as_bytes(), writer.hole(index));
    let is_space = |at: usize| matches!(text.get(at), Some(b' ' | b'\n'));
    is_space(hole.at.wrapping_sub(1))
        && is_space(hole.at + 1)
        && value.starts_with(char::is_alphanumeric)
        && value.ends_with(char::is_alphanumeric)
        && writer.page.kind(index) == Kind::Text
        && !(writer.site.closing.as_ref()).is_some_and(|it| it.reads_source)
        && suspect::next(value, 0..value.len(), hole.block.loose != Chars::NONE).is_none()
}

pub(super) fn write(writer: &mut Writer<'_>, index: usize, value: &str) -> fmt::Result {
    let (text, hole) = (&writer.page.text, writer.hole(index));
    let (lead, trail) = (
        &text[hole.line.start..hole.at],
        &text[hole.at + 1..hole.line.end],
    );
    let core = chars::trim(value);
    if core.is_empty() {
        match hole.place {
            Place::Prose
                if hole
                    .prose
                    .label
                    .as_ref()
                    .is_some_and(|it| chars::trim(&text[it.clone()]).len() == 1) =>
            {
                writer.out.push('…')
            }
            Place::Prose => writer.out.push(JOINER),
            _ => {}
        }
        return Ok(());
    }
    let is_paired = |run: Option<Run>| run.is_some_and(|it| it.role != Role::Shows);
    let [left, right] = hole.prose.runs;
    let may_start_block = lead.is_empty()
        || hole.block.kind != BlockKind::Cell
            && !is_paired(left)
            && !lead.ends_with("# ")
            && lead.bytes().all(|it| BLOCK_MARKS.has(it))
        || matches!(lead, "[ ] " | "[x] ");
    let ends_line = trail.bytes().all(|it| it == b' ' || it == b'\t');

    // Spaces at its edges stay, unless they could indent, break a line or undo a delimiter.
    let start = core.as_ptr() as usize - value.as_ptr() as usize;
    let leading = edge(
        &value[..start],
        !may_start_block && !left.is_some_and(|it| it.role != Role::Closes),
    );
    let is_closer = trail.starts_with('#') || right.is_some_and(|it| it.role != Role::Opens);
    let trailing = edge(&value[start + core.len()..], !ends_line && !is_closer);

    let lead = match leading {
        _ if may_start_block => "",
        "" if lead.ends_with(']')
            || left.is_some_and(|it| core.starts_with(char::from(it.mark))) =>
        {
            ""
        }
        "" => last_bytes(lead),
        _ => " ",
    };
    // The escaper guards these only where it does not know what follows.
    let is_guarded = right.is_some_and(|it| core.ends_with(char::from(it.mark)))
        || core.ends_with('<') && writer.site.has(Pattern::Script)
        || core.ends_with('\\') && (ends_line || trail.starts_with('|'))
        || ends_line
            && hole.block.kind == BlockKind::Heading
            && core.ends_with('#')
            && (writer.site.parser == Parser::OldMarked
                || core
                    .trim_end_matches('#')
                    .chars()
                    .next_back()
                    .map_or(true, chars::is_space))
        || core.ends_with('!') && trail.starts_with('[');
    let trail = match trailing {
        _ if is_guarded && core.ends_with('<') => "",
        "" if is_guarded || hole.at + 1 == text.len() => "",
        "" if !ends_line => first_bytes(trail),
        _ => " ",
    };

    let before = writer.out.len();
    writer.out.push_str(leading);
    if leading.is_empty() {
        writer
            .out
            .push_str(guard(&text[hole.line.start..hole.at], core, trail, hole));
    }
    lines(writer, index, [lead, core, trail], may_start_block)?;
    writer.out.push_str(trailing);
    // The template's dot would start an address, which takes in the escapes after it.
    let tail = writer.out.as_bytes().rchunks(3).next().unwrap_or_default();
    if trail.starts_with('.') && tail.eq_ignore_ascii_case(b"www") {
        writer.out.push_str(JOINER_ENTITY);
    }
    if left.is_some() || right.is_some() {
        keep_flanks(writer, hole, before);
    }
    Ok(())
}

/// What is written of the white space at one edge of a value.
fn edge(space: &str, may_stay: bool) -> &str {
    match space.bytes().all(|it| it == b' ') {
        _ if !may_stay => "",
        true => space,
        false => " ",
    }
}

fn last_bytes(lead: &str) -> &str {
    let known = lead
        .bytes()
        .rev()
        .take(REACH)
        .take_while(|&it| it != HOLE)
        .count();
    let start = (lead.len() - known..lead.len()).find(|&at| lead.is_char_boundary(at));
    &lead[start.unwrap_or(lead.len())..]
}

fn first_bytes(trail: &str) -> &str {
    let known = trail
        .bytes()
        .take(REACH)
        .take_while(|&it| it != HOLE)
        .count();
    &trail[..(0..=known)
        .rfind(|&at| trail.is_char_boundary(at))
        .unwrap_or(0)]
}

/// A joiner, if `value` would finish what the template starts and the escaper does not look for.
fn guard(lead: &str, value: &str, trail: &str, hole: &Hole) -> &'static str {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '#';
    let finishes = match (lead.as_bytes(), value.as_bytes()[0]) {
        ([.., b'['], b'^' | b'!') => hole.prose.label.is_none(),
        ([.., b':'] | [.., b':', b'/'], b'/') | ([.., b'`'], b'`') => true,
        _ => {
            last_bytes(lead).trim_end_matches(is_in_name).ends_with('&')
                && (value.chars().chain(trail.chars()).find(|&c| !is_in_name(c)))
                    .map_or(true, |c| c == ';')
        }
    };
    if finishes { JOINER_ENTITY } else { "" }
}

/// Writes `value` between what is known of its neighbours, with its lines if the place can hold them.
fn lines(
    writer: &mut Writer<'_>,
    index: usize,
    [lead, value, trail]: [&str; 3],
    starts_line: bool,
) -> fmt::Result {
    let (hole, kind) = (writer.hole(index), writer.page.kind(index));
    #[cfg(feature = "disarm")]
    if kind == Kind::Body
        && hole.place == Place::Prose
        && !hole.prose.is_bracketed
        && !is_loose(hole)
        && !trail.starts_with('`')
    {
        return super::body::write(writer, index);
    }
    let is_free = || {
        hole.place == Place::Prose
            && adjust::holds_blocks(hole)
            && !is_loose(hole)
            && !hole.block.loose.has('$')
            && kind != Kind::Title
    };
    let is_preformatted = hole.place == Place::Html(Markup::Preformatted);
    let shows_breaks = kind == Kind::Lines
        && writer.site.reads_tags
        && matches!(hole.place, Place::Prose | Place::Html(Markup::Text));
    let may_break = || chars::may_fold(value) && value.contains(chars::is_line_break);
    if !((is_preformatted || shows_breaks || is_free()) && may_break()) {
        return line(writer, index, [lead, value, trail], starts_line);
    }

    let mut rest = chars::lines(value).peekable();
    line(
        writer,
        index,
        [lead, chars::trim(rest.next().unwrap_or_default()), ""],
        starts_line,
    )?;
    let mut is_apart = false;
    while let Some(whole) = rest.next() {
        let text = chars::trim(whole);
        if is_preformatted {
            match hole.block.kind {
                BlockKind::Verbatim => writer.new_line(hole, whole.is_empty()),
                _ => writer.out.push_str("&#10;"),
            }
            writer
                .out
                .push_str(&whole[..whole.len() - whole.trim_start_matches([' ', '\t']).len()]);
        } else if !is_free() {
            writer.out.push_str(writer.site.line_break());
        } else if text.is_empty() {
            // Python-Markdown ends a tight list at a blank line.
            let is_in_item = (hole.block.prefix.as_deref()).is_some_and(|it| it.contains("  "));
            let stays_whole = writer.site.has_old_readers && is_in_item;
            if !stays_whole && !std::mem::replace(&mut is_apart, true) {
                writer.new_line(hole, true);
            }
            continue;
        } else {
            let is_break = !std::mem::take(&mut is_apart) && kind == Kind::Lines;
            writer.out.push_str(if is_break { "  " } else { "" });
            writer.new_line(hole, false);
        }
        line(
            writer,
            index,
            ["", text, if rest.peek().is_some() { "" } else { trail }],
            true,
        )?;
        // With the template's `. `, a number would start a list.
        if rest.peek().is_none()
            && trail.starts_with(['.', ')'])
            && text.bytes().all(|it| it.is_ascii_digit())
        {
            writer.out.push_str(JOINER_ENTITY);
        }
    }
    Ok(())
}

/// Whether the block has the start of a code span, a tag, a link or a definition that is none.
fn is_loose(hole: &Hole) -> bool {
    ['`', '<', '(', ':']
        .iter()
        .any(|&it| hole.block.loose.has(it))
}

fn line(
    writer: &mut Writer<'_>,
    index: usize,
    [lead, value, trail]: [&str; 3],
    starts_line: bool,
) -> fmt::Result {
    let hole = writer.hole(index);
    let is_title =
        matches!(writer.page.kind(index), Kind::Title | Kind::Body) && hole.place == Place::Prose;
    let context = context(hole, is_title, starts_line);
    let mut around = around(writer, index, value);
    around.known = [lead.len(), trail.len()];
    if is_title {
        around.kept = kept(hole, [lead, value, trail], writer.site);
    }
    writer.window.clear();
    writer.window.reserve(value.len() + 2 * REACH);
    writer.window.extend([lead, value, trail]);
    let site = writer.site_at(hole);
    let start = writer.out.len();
    let write = |writer: &mut Writer<'_>, around| {
        let value = &writer.window;
        Prose {
            value,
            context,
            site,
            around,
        }
        .write(&mut writer.out)
    };
    write(writer, around)?;

    // Few values have a mark, so its block is searched only once something was escaped.
    let may_idle = site.parser != Parser::OldMarked && !hole.prose.is_emphasized();
    if may_idle && writer.out.len() - start > value.len() {
        let mut marks = idle::MARKS
            .into_iter()
            .filter(|it| value.as_bytes().contains(it))
            .peekable();
        let idle = marks.peek().map(|_| idle::marks(writer, index));
        if let Some(idle) = idle.filter(|idle| marks.any(|it| idle.has(it))) {
            writer.out.truncate(start);
            around.idle = around.idle | idle;
            return write(writer, around);
        }
    }
    Ok(())
}

fn context(hole: &Hole, is_title: bool, starts_line: bool) -> Context {
    match hole.block.kind {
        _ if hole.place != Place::Prose => Context::Html,
        _ if hole.prose.label.is_some() && !starts_line => Context::Label,
        _ if is_title => Context::Inline,
        BlockKind::Paragraph if !hole.block.loose.has('|') => Context::Text,
        _ if starts_line => Context::Anywhere,
        BlockKind::Heading => Context::Heading,
        _ => Context::Cell,
    }
}

fn around(writer: &Writer<'_>, index: usize, value: &str) -> Around {
    let (hole, is_old) = (writer.hole(index), writer.site.parser == Parser::OldMarked);
    let (loose, mut around) = (hole.block.loose, Around::default());
    let Around { idle, live, .. } = &mut around;
    live.add_if(
        hole.prose.is_bracketed || loose.has('[') || writer.reading.has_definitions,
        b"[]",
    );
    live.add_if(loose.has('<'), b">\"'");
    live.add_if(loose.has('('), b"()\"'");
    // To marked, these count even between spaces.
    live.add_if(hole.prose.is_emphasized() && value.contains("** "), b"*");
    // An e-mail address would take in the underscore before it.
    live.add_if(
        hole.prose.emphasis.has('_') && !writer.site.has(Pattern::Mention),
        b"@",
    );
    if is_old {
        // It ends emphasis at the first mark, escaped or in a word.
        *live = *live | hole.prose.emphasis;
    }
    let is_in_row = hole.block.kind == BlockKind::Cell || loose.has('|');
    match hole.place {
        Place::Html(Markup::Attribute(quote)) => {
            idle.add_if(true, if quote == b'"' { b"'" } else { b"\"" })
        }
        Place::Html(Markup::Comment) => {
            live.add_if(value.contains("--") || value.ends_with('-'), b"-")
        }
        Place::Html(_) => idle.add_if(true, b"\"'"),
        _ => idle.add_if(!is_in_row && hole.prose.label.is_some(), b"|"),
    }
    if hole.place != Place::Prose {
        idle.add_if(value.split('&').skip(1).all(|it| it.starts_with(' ')), b"&");
    }

    around
}

/// The marks that a title keeps: those that cannot touch or pair with the template's.
fn kept(hole: &Hole, [lead, value, trail]: [&str; 3], site: &Site) -> Chars {
    let loose = hole.block.loose;
    let is_nested = hole.prose.is_emphasized() || hole.prose.is_bracketed;
    let is_exposed =
        is_nested && site.parser == Parser::OldMarked && value.contains(['*', '_', '~']);
    let touches = hole.prose.runs.iter().any(Option::is_some)
        && (value.starts_with(['*', '_']) || value.ends_with(['*', '_']))
        || value.starts_with(['*', '_']) && lead.ends_with(|c| !" ([|".contains(c))
        || value.ends_with(['*', '_']) && trail.starts_with(|c| !" .,:;)]|".contains(c));
    let mut kept = Chars::NONE;
    kept.add_if(
        !is_exposed && !loose.has('`') && !trail.starts_with('`'),
        b"`",
    );
    let is_in_row = hole.block.kind == BlockKind::Cell || loose.has('|');
    kept.add_if(!is_in_row && !site.has_old_readers, b"|");
    for mark in [b'*', b'_'] {
        kept.add_if(!is_exposed && !touches && !loose.has(mark), &[mark]);
    }
    kept
}

/// Puts a joiner, which counts as a letter, between a delimiter and an edge that would undo it.
fn keep_flanks(writer: &mut Writer<'_>, hole: &Hole, start: usize) {
    let is_sound = |run: Run, real: [bool; 2], read: [bool; 2]| match run.role {
        Role::Opens => real[0] && (run.is_alone || real == read),
        Role::Closes => real[1] && (run.is_alone || real == read),
        Role::Shows => run.is_alone || real == read || real == [false; 2],
    };
    let out = &mut writer.out;
    if let Some(run) = hole.prose.runs[1] {
        let after = writer.page.text[hole.at + 1..hole.block.range.end]
            .trim_start_matches(char::from(run.mark));
        let flanks = |before| flanks(before, run.mark, Side::of(after.chars().next()));
        if !is_sound(
            run,
            flanks(Side::of(out.chars().next_back())),
            flanks(Side::Letter),
        ) || out.ends_with(char::from(run.mark)) && !out[..out.len() - 1].ends_with('\\')
        {
            out.push(JOINER);
        }
    }
    if let Some(run) = hole.prose.runs[0] {
        let before = out[..start].trim_end_matches(char::from(run.mark));
        let flanks = |after| flanks(Side::of(before.chars().next_back()), run.mark, after);
        if !is_sound(
            run,
            flanks(Side::of(out[start..].chars().next())),
            flanks(Side::Letter),
        ) || out[start..].starts_with(char::from(run.mark))
        {
            out.insert(start, JOINER);
        }
    }
}
