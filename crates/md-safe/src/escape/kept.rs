//! The code spans and emphasis that a title keeps.
//!
//! Only the plain forms are kept, on which readers agree. The rest is escaped like any text.

use std::ops::Range;

use crate::site::Parser;

/// Three backticks could open a fence.
const WIDEST_SPAN: usize = 2;
const WIDEST_EMPHASIS: usize = 3;

/// Each whole code span of `value`, and each delimiter of its emphasis, in order. No spelling of a
/// pipe is right both in a cell and out of one, so a span with one needs `keeps_pipes`.
pub(crate) fn find(value: &str, parser: Parser, keeps_pipes: bool) -> Vec<Range<usize>> {
    let mut kept = Vec::new();
    let mut openers: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    while let Some(run) = next_run(value, end, &['`', '*', '_']) {
        end = run.end;
        let (before, mark, after) = (&value[..run.start], &value[run.clone()], &value[end..]);
        let (previous, next) = (before.chars().next_back(), after.chars().next());
        if mark.starts_with('`') {
            let Some(span) = code_span(value, run) else {
                continue;
            };
            end = span.end;
            // It would end an emphasis or an earlier link inside the span, and set the rest free.
            if parser == Parser::OldMarked {
                openers.clear();
                if value[span.clone()].contains("](") {
                    continue;
                }
            }
            let holds = keeps_pipes || !value[span.clone()].contains('|');
            kept.extend((holds && holds_at_edge(value, &span)).then_some(span));
        } else if faces(next, previous, "(") {
            // No mark is open twice, which bounds the nesting.
            openers.retain(|opener| value[opener.clone()] != *mark);
            openers.extend((mark.len() <= WIDEST_EMPHASIS).then_some(run));
        } else if faces(previous, next, ").,:;!?") {
            if let Some(at) = openers.iter().position(|open| value[open.clone()] == *mark) {
                kept.extend([openers[at].clone(), run]);
                openers.truncate(at);
            }
        }
    }
    crate::order::sort(&mut kept, |range| [range.start, 0]);
    kept
}

/// The next run of one of `marks`.
fn next_run(value: &str, from: usize, marks: &[char]) -> Option<Range<usize>> {
    let start = from + value[from..].find(marks)?;
    let mark = char::from(value.as_bytes()[start]);
    Some(start..value.len() - value[start..].trim_start_matches(mark).len())
}

/// A search fails at most once for each width, as no later run has it.
fn code_span(value: &str, opener: Range<usize>) -> Option<Range<usize>> {
    if opener.len() > WIDEST_SPAN {
        return None;
    }
    let mut run = next_run(value, opener.end, &['`'])?;
    while run.len() != opener.len() {
        run = next_run(value, run.end, &['`'])?;
    }
    Some(opener.start..run.end)
}

/// A span at an edge may touch another: two plain ones merge into one, but wider ones would come apart.
fn holds_at_edge(value: &str, span: &Range<usize>) -> bool {
    let code = &value[span.start + 1..span.end - 1];
    let at_edge = span.start == 0 || span.end == value.len();
    !(at_edge && code.contains('`'))
}

/// Whether a delimiter can apply only to the text on its `inner` side.
fn faces(inner: Option<char>, outer: Option<char>, punctuation: &str) -> bool {
    inner.is_some_and(|inner| match outer {
        None | Some(' ') => !crate::chars::is_space(inner) && !"*_".contains(inner),
        Some(outer) => punctuation.contains(outer) && inner.is_alphanumeric(),
    })
}
