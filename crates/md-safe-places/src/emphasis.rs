//! Pairs the runs of `*`, `_` and `~`.

use std::ops::Range;

use crate::reading::{Chars, HOLE, Hole, Role, Run, within};

/// What stands beside a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// White space, or the edge of the line.
    Space,
    /// Punctuation or a symbol.
    Mark,
    /// Anything else, and so a hole.
    Letter,
}

impl Side {
    /// The class of `c`.
    pub fn of(c: Option<char>) -> Self {
        match c {
            Some(c) if c.is_alphanumeric() || c == char::from(HOLE) => Self::Letter,
            // Combining marks, joiners and variation selectors.
            Some(
                '\u{300}'..='\u{36f}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2060}'
                | '\u{fe00}'..='\u{fe0f}',
            ) => Self::Letter,
            Some(c) if !c.is_whitespace() => Self::Mark,
            _ => Self::Space,
        }
    }
}

/// Whether a run of `mark` between these can open, and whether it can close.
pub fn flanks(before: Side, mark: u8, after: Side) -> [bool; 2] {
    let faces =
        |inner, outer| inner == Side::Letter || inner == Side::Mark && outer != Side::Letter;
    let (left, right) = (faces(after, before), faces(before, after));
    match mark {
        b'_' => [
            left && before != Side::Letter,
            right && after != Side::Letter,
        ],
        _ => [left, right],
    }
}

pub(crate) struct Delimiter {
    range: Range<usize>,
    /// The part that has no partner yet.
    left: Range<usize>,
    before: Side,
    can: [bool; 2],
    run: Run,
}

impl Delimiter {
    pub(crate) fn new(page: &str, block: &Range<usize>, range: Range<usize>) -> Self {
        let before = Side::of(page[block.start..range.start].chars().next_back());
        let after = Side::of(page[range.end..block.end].chars().next());
        let mark = page.as_bytes()[range.start];
        let can = flanks(before, mark, after).map(|can| can && (mark != b'~' || range.len() <= 2));
        let (role, is_alone, left) = (Role::Shows, false, range.clone());
        let run = Run {
            mark,
            role,
            is_alone,
        };
        Self {
            range,
            left,
            before,
            can,
            run,
        }
    }

    pub(crate) fn start(&self) -> usize {
        self.range.start
    }

    fn closes(&self, opener: &Self) -> bool {
        let lengths = [opener.range.len(), self.range.len()];
        let is_barred = match self.run.mark {
            b'~' => lengths[0] != lengths[1],
            _ => {
                (opener.can[1] || self.can[0])
                    && (lengths[0] + lengths[1]) % 3 == 0
                    && lengths[0] % 3 != 0
            }
        };
        self.can[1] && !is_barred
    }
}

/// Pairs `delimiters`, tells `holes` what they did, and returns the marks that a value's could
/// pair with.
pub(crate) fn pair(
    page: &[u8],
    delimiters: &mut [Delimiter],
    holes: &mut [Hole],
    pairs: &mut Vec<[Range<usize>; 2]>,
) -> Chars {
    // A template has no more open at once, and the bound keeps the time linear.
    const MOST_OPEN: usize = 16;
    let mut open: Vec<usize> = Vec::new();
    for index in 0..delimiters.len() {
        let (earlier, rest) = delimiters.split_at_mut(index);
        let this = &mut rest[0];
        while !this.left.is_empty() {
            let is_partner =
                |&it: &usize| earlier[it].run.mark == this.run.mark && this.closes(&earlier[it]);
            let Some(depth) = open.iter().rposition(is_partner) else {
                break;
            };
            let opener = &mut earlier[open[depth]];
            let width = opener.left.len().min(this.left.len());
            let is_alone = depth == 0 && [opener.range.len(), this.range.len()] == [width; 2];
            (opener.run.role, opener.run.is_alone) = (Role::Opens, is_alone);
            (this.run.role, this.run.is_alone) = (Role::Closes, is_alone);
            opener.left.end -= width;
            this.left.start += width;
            pairs.push([
                opener.left.end..opener.left.end + width,
                this.left.start - width..this.left.start,
            ]);
            for hole in within(holes, opener.left.end..this.left.start) {
                hole.prose.emphasis.add_if(true, &[this.run.mark]);
            }
            open.truncate(depth + usize::from(!opener.left.is_empty()));
        }
        if this.can[0] && !this.left.is_empty() {
            open.drain(..open.len() / MOST_OPEN);
            open.push(index);
        }
    }

    let (mut loose, mut seen, mut repeated) = (Chars::NONE, Chars::NONE, Chars::NONE);
    for Delimiter { run, .. } in &*delimiters {
        repeated.add_if(seen.has(run.mark), &[run.mark]);
        seen.add_if(true, &[run.mark]);
    }
    for it in delimiters {
        let touching = [it.range.end, it.range.start.wrapping_sub(1)];
        let touching = touching.map(|at| Some(at).filter(|&at| page.get(at) == Some(&HOLE)));
        let is_settled = match it.run.role {
            Role::Opens => it.run.is_alone && it.before == Side::Space,
            Role::Closes => it.run.is_alone,
            Role::Shows => it.can == [false; 2] && touching == [None; 2],
        };
        loose.add_if(!is_settled, &[it.run.mark]);
        it.run.is_alone |= !repeated.has(it.run.mark);
        for (side, at) in touching.into_iter().enumerate() {
            for hole in within(holes, at.map_or(0..0, |at| at..at + 1)) {
                hole.prose.runs[side] = Some(it.run);
            }
        }
    }
    loose
}
