//! What the start of a line makes of it: a quote, a list item, a heading or small print.

use std::ops::Range;

use crate::kind::Kind;
use crate::read::Message;

const BLANKS: [char; 2] = [' ', '\t'];
const DEEPEST_LIST: usize = 10;

/// The blocks that are open, as indexes of spans. Each runs to the end until it is closed.
#[derive(Default)]
pub(super) struct Blocks {
    quote: Option<usize>,
    /// After `>>>`, the quote has no end.
    quotes_rest: bool,
    lists: Vec<List>,
    heading: Option<usize>,
}

struct List {
    indent: usize,
    is_numbered: bool,
    span: usize,
    item: usize,
}

/// A line that is in no list, and no heading.
#[derive(Clone, Copy)]
pub(super) struct Line {
    is_quoted: bool,
}

impl Line {
    /// The mark of a block also acts `inside` a style that starts the line, as in `**1. Step**`.
    pub(super) fn read_in_style(
        self,
        message: &mut Message<'_>,
        inside: Range<usize>,
        width: usize,
    ) {
        let source = message.source;
        let line = source[inside.clone()].lines().next().unwrap_or_default();
        let quoted = |mark| after_mark(line, mark).filter(|it| !self.is_quoted && !it.is_empty());
        let line_end = source[inside.start..]
            .find('\n')
            .map_or(source.len(), |it| inside.start + it + 1);
        let (kinds, text, end): (&[Kind], _, _) =
            match (quoted(">>>"), quoted(">"), item(line), heading(line)) {
                (Some(text), ..) => (&[Kind::Quote], text, source.len()),
                (_, Some(text), ..) => (&[Kind::Quote], text, line_end),
                // A `*` there is a run of its own.
                (.., Some((_, text)), _) if !line.starts_with('*') => {
                    (&[Kind::List, Kind::Item], text, line_end)
                }
                (.., Some((kind, text))) => (&[kind], text, line_end),
                _ => return,
            };
        message.hide(inside.start..inside.start + line.len() - text.len());
        for kind in kinds {
            message.span(*kind, inside.start - width..end);
        }
    }
}

impl Blocks {
    pub(super) fn is_in_heading(&self) -> bool {
        self.heading.is_some()
    }

    /// Whether the line is in a block that the next has to have a mark or an indent to be in.
    pub(super) fn ends_with_line(&self) -> bool {
        self.is_in_heading()
            || (self.quote.is_some() && !self.quotes_rest)
            || !self.lists.is_empty()
    }

    /// Reads the marks of the line at `start`, and gives where its text starts.
    pub(super) fn start_line(
        &mut self,
        message: &mut Message<'_>,
        start: usize,
    ) -> (usize, Option<Line>) {
        let source = message.source;
        let whole = source[start..].lines().next().unwrap_or_default();
        let open = |message: &mut Message<'_>, kind| {
            message.span(kind, start..source.len());
            message.spans.len() - 1
        };
        let close = |message: &mut Message<'_>, span: usize| message.spans[span].source.end = start;
        let close_lists = |message: &mut Message<'_>, lists: &mut Vec<List>, depth: usize| {
            let spans = lists.drain(depth..).flat_map(|it| [it.span, it.item]);
            spans.for_each(|it| close(message, it));
        };
        let above = self.heading.take();
        above.into_iter().for_each(|it| close(message, it));
        let quote = self.quote;

        let mut line = whole;
        if !self.quotes_rest {
            let rest = after_mark(whole, ">>>");
            let quoted = rest
                .or(after_mark(whole, ">"))
                .or((whole == ">").then_some(""));
            if rest.is_some() || quoted.is_some() != self.quote.is_some() {
                close_lists(message, &mut self.lists, 0);
                self.quote.into_iter().for_each(|it| close(message, it));
                self.quote = quoted.map(|_| open(message, Kind::Quote));
            }
            (line, self.quotes_rest) = (quoted.unwrap_or(whole), rest.is_some());
        }

        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        let is_blank = text.trim_start_matches(BLANKS).is_empty();
        let depth = self
            .lists
            .partition_point(|it| indent >= it.indent + 2 && !text.is_empty());
        let outer = depth.checked_sub(1).map(|it| self.lists[it].indent);
        let item =
            item(text).filter(|_| depth < DEEPEST_LIST && outer.is_none_or(|it| indent <= it + 4));
        let list = self.lists.get(depth);
        let is_next = (list.zip(item))
            .is_some_and(|(list, item)| indent >= list.indent && list.is_numbered == item.0);
        close_lists(message, &mut self.lists, depth + usize::from(is_next));
        if let Some((is_numbered, text)) = item {
            if is_next {
                close(message, self.lists[depth].item);
                self.lists[depth].item = open(message, Kind::Item);
            } else {
                self.lists.push(List {
                    indent: outer.map_or(indent, |it| it + 2),
                    is_numbered,
                    span: open(message, Kind::List),
                    item: open(message, Kind::Item),
                });
            }
            line = text;
        } else if is_blank
            && quote == self.quote
            && above.is_some_and(|it| message.spans[it].kind == Kind::Heading)
        {
            // A heading takes the blank lines after it.
            (self.heading, line) = (above, "");
        } else if let Some(outer) = outer {
            line = &line[indent.min(outer + 4)..];
        } else if let Some((kind, text)) = heading(line) {
            (self.heading, line) = (Some(open(message, kind)), text);
        }
        let end = start + whole.len() - line.len();
        if end > start {
            message.hide(start..end);
        }
        let is_plain = self.lists.is_empty() && self.heading.is_none();
        (
            end,
            is_plain.then_some(Line {
                is_quoted: self.quote.is_some(),
            }),
        )
    }
}

fn after_mark<'l>(line: &'l str, mark: &str) -> Option<&'l str> {
    line.strip_prefix(mark)?.strip_prefix(BLANKS)
}

fn text_after<'l>(line: &'l str, mark: &str) -> Option<&'l str> {
    Some(after_mark(line, mark)?.trim_start_matches(BLANKS)).filter(|it| !it.is_empty())
}

fn heading(line: &str) -> Option<(Kind, &str)> {
    let text = ["#", "##", "###"]
        .into_iter()
        .find_map(|mark| text_after(line, mark));
    (text.map(|it| (Kind::Heading, it))).or_else(|| Some((Kind::Subtext, text_after(line, "-#")?)))
}

/// Whether the item that `line` starts is numbered, and its text.
fn item(line: &str) -> Option<(bool, &str)> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    match rest.len() < line.len() {
        true => Some((true, text_after(rest, ".")?)),
        false => Some((false, text_after(line, "-").or(text_after(line, "*"))?)),
    }
}
