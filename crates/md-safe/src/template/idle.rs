//! The marks of emphasis and math that have nothing to pair with in their block.

use md_safe_places::{Chars, Place};

use super::page::Kind;
use super::writer::Writer;
use crate::site::{Parser, Pattern};

pub(super) const MARKS: [u8; 4] = *b"*_~$";

/// The marks that can stay as they are in the block of the value at `index`.
///
/// Text may be put before a page that starts with a paragraph, so there only a mark that cannot
/// close stays. Then no two pages make emphasis between them.
pub(super) fn marks(writer: &mut Writer<'_>, index: usize) -> Chars {
    let (page, holes, block) = (
        writer.page,
        &writer.reading.holes,
        &writer.hole(index).block,
    );
    if let Some((_, idle)) = writer.idle.filter(|(start, _)| *start == block.range.start) {
        return idle;
    }
    let first = holes.partition_point(|hole| hole.at < block.range.start);
    let indices = (first..holes.len()).take_while(|&it| holes[it].at < block.range.end);
    let mut idle = Chars::NONE;
    // Where formulas are not found after parsing, their end is sought in code spans too.
    let has_formulas = !writer.site.wrapped.contains(&Pattern::Formula)
        && matches!(writer.site.parser, Parser::CommonMark { marks } if marks.contains('$'));
    for mark in MARKS.map(char::from) {
        let pairs_in_code = mark == '$' && has_formulas;
        if block.loose.has(mark) || pairs_in_code && page.text[block.range.clone()].contains(mark) {
            continue;
        }
        let (mut runs, mut may_close) = (0, false);
        for index in indices
            .clone()
            .filter(|&it| pairs_in_code || !matches!(holes[it].place, Place::Code(_)))
        {
            let (value, hole) = (page.value(index), &holes[index]);
            for (at, _) in value
                .match_indices(mark)
                .filter(|(at, _)| !value[..*at].ends_with(mark))
            {
                let before = if at == 0 {
                    &page.text[hole.line.start..hole.at]
                } else {
                    &value[..at]
                };
                let is_own = matches!(page.kind(index), Kind::Title | Kind::Body)
                    || hole.prose.runs.iter().any(Option::is_some);
                runs += 1 + usize::from(is_own);
                // As in `src/_private.py`. Older readers do not ask what follows.
                let only_opens = !writer.site.has_old_readers
                    && (value[at..].trim_start_matches(mark))
                        .starts_with(|c: char| c.is_ascii_alphanumeric())
                    && (mark == '_' || mark == '*' && before.ends_with(['/', '(']));
                may_close |= is_own || !only_opens && before.ends_with(|c| c != ' ');
            }
        }
        idle.add_if(
            !may_close || runs == 1 && !block.is_continued,
            &[mark as u8],
        );
    }
    writer.idle = Some((block.range.start, idle));
    idle
}
