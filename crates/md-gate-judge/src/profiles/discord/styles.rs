//! Pairs the runs of `*`, `_`, `~` and `|`. A style may reach over lines and blocks.

use std::ops::Range;

use super::lines::Line;
use crate::kind::Kind;
use crate::read::Message;

pub(super) struct Run {
    pub(super) mark: u8,
    /// The marks that are not paired yet.
    pub(super) source: Range<usize>,
    pub(super) can_open: bool,
    /// Where the last character before it ends, but for one line break and the marks of blocks.
    pub(super) content_end: usize,
    /// The sort of line that it starts, if it starts one that has no other block than a quote.
    pub(super) starts: Option<Line>,
}

pub(super) fn pair(message: &mut Message<'_>, runs: Vec<Run>) {
    // For each run, the length of the longest later one with its mark.
    let mut longest = [0; 128];
    let mut later = Vec::from_iter(runs.iter().rev().map(|run| {
        let known = &mut longest[usize::from(run.mark)];
        std::mem::replace(known, run.source.len().max(*known))
    }));
    let mut open: Vec<Run> = Vec::new();
    for mut run in runs {
        let may_nest = later.pop() >= Some(run.source.len()) && run.can_open;
        let least = if b"~|".contains(&run.mark) { 2 } else { 1 };
        let mut last: Option<(Kind, usize)> = None;
        while run.source.len() >= least
            && let Some(depth) = open.iter().rposition(|it| it.mark == run.mark)
        {
            // Bars that could close a spoiler open none.
            run.can_open &= run.mark != b'|';
            let opener = &mut open[depth].source;
            let (opening, closing) = (opener.len(), run.source.len());
            let fits = closing <= opening && (closing % 2 == 0 || opening % 2 == 1);
            let is_odd = run.mark == b'*' && opening % 2 == 1 && closing % 2 == 1;
            let width = if is_odd {
                1
            } else {
                opening.min(closing).min(2)
            };
            let kind = match (run.mark, width) {
                (b'~', _) => Kind::Strike,
                (b'|', _) => Kind::Spoiler,
                (_, 1) => Kind::Emphasis,
                (b'*', _) => Kind::Strong,
                _ => Kind::Underline,
            };
            let nests = last.is_none() && least == 1 && may_nest && !fits;
            if nests || opener.end == run.content_end || last == Some((kind, opener.end)) {
                break;
            }
            opener.end -= width;
            run.source.start += width;
            message.delimited(kind, opener.end..run.source.start, width);
            last = Some((kind, opener.end));
            let (is_left, inside) = (
                opener.len() >= least,
                opener.end + width..run.source.start - width,
            );
            if let Some(line) = open[depth].starts.take() {
                line.read_in_style(message, inside, width);
            }
            open.truncate(depth + usize::from(is_left));
        }
        if run.can_open && run.source.len() >= least {
            open.push(run);
        }
        if open.len() > 100 && message.is_late() {
            return;
        }
    }
}
