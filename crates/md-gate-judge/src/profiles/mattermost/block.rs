//! Cuts a post into blocks.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use super::line::{Line, range_of};
use crate::kind::Kind;

/// Deeper than this, the client shows the rest as text.
const DEEPEST: usize = 100;

/// The address and the title of each label, which is in lower case.
pub(super) type Definitions<'a> = HashMap<String, [&'a str; 2]>;

/// Text is read only when every definition is known, so the tree is first written as steps.
pub(super) enum Step<'a> {
    Open(Kind, Range<usize>),
    Rank(u16),
    /// Opens a fence: its info string, and whether it is closed.
    Fence(&'a str, bool, Range<usize>),
    Code(String, Range<usize>),
    Text(Vec<Line<'a>>),
    Close,
}

/// Stops early at `deadline`.
pub(super) fn steps(post: &str, deadline: Instant) -> (Vec<Step<'_>>, Definitions<'_>) {
    let mut at = 0;
    let lines = post.split('\n').map(|text| {
        let line = Line { text, at };
        at += text.len() + 1;
        line
    });
    let mut blocks = Blocks {
        steps: Vec::new(),
        definitions: HashMap::new(),
        deadline,
    };
    blocks.add_all(&Vec::from_iter(lines), Within::default());
    (blocks.steps, blocks.definitions)
}

#[derive(Clone, Copy, Default)]
struct Within {
    depth: usize,
    /// An item holds no table and no definition.
    is_item: bool,
}

struct Blocks<'a> {
    steps: Vec<Step<'a>>,
    definitions: Definitions<'a>,
    deadline: Instant,
}

/// Each method that may add a block takes the lines that are left, and says how many it used.
impl<'a> Blocks<'a> {
    fn add_all(&mut self, mut lines: &[Line<'a>], within: Within) {
        if within.depth >= DEEPEST {
            return self.wrap(Kind::Paragraph, lines);
        }
        while let Some(first) = lines.first().filter(|_| Instant::now() <= self.deadline) {
            let used = (first.text.is_empty().then_some(1))
                .or_else(|| self.indented_code(lines))
                .or_else(|| self.fence(lines))
                .or_else(|| first.heading().map(|it| self.heading(it, &lines[..1])))
                .or_else(|| self.table(lines, false, within))
                .or_else(|| Some(self.heading((lines.get(1)?.underline()?, *first), &lines[..2])))
                .or_else(|| self.rule(lines))
                .or_else(|| self.quote(lines, within))
                .or_else(|| self.list(lines, within))
                .or_else(|| self.html(lines))
                .or_else(|| self.definition(*first, within))
                .or_else(|| self.table(lines, true, within))
                .unwrap_or_else(|| self.paragraph(lines, within));
            lines = &lines[used..];
        }
    }

    fn wrap(&mut self, kind: Kind, lines: &[Line<'a>]) {
        let open = Step::Open(kind, range_of(lines));
        (self.steps).extend([open, Step::Text(lines.to_vec()), Step::Close]);
    }

    fn code(&mut self, open: Step<'a>, lines: &[Line<'a>]) {
        let code = lines.iter().flat_map(|line| [line.text, "\n"]).collect();
        (self.steps).extend([open, Step::Code(code, range_of(lines)), Step::Close]);
    }

    fn indented_code(&mut self, lines: &[Line<'a>]) -> Option<usize> {
        (lines[0].indent() >= 4).then_some(())?;
        let used = run(lines, |line| {
            line.indent() >= 4 || line.content().is_empty()
        });
        let code = lines[..used].iter().map(|it| it.skip(it.indent().min(4)));
        let open = Step::Open(Kind::IndentedCode, range_of(&lines[..used]));
        self.code(open, &Vec::from_iter(code));
        Some(used)
    }

    fn fence(&mut self, lines: &[Line<'a>]) -> Option<usize> {
        let (info, closer) = fence_end(lines)?;
        let used = closer.map_or(lines.len(), |closer| closer + 1);
        let open = Step::Fence(info, closer.is_some(), range_of(&lines[..used]));
        self.code(open, &lines[1..used - 1]);
        Some(used)
    }

    fn heading(&mut self, (level, title): (u16, Line<'a>), lines: &[Line<'a>]) -> usize {
        self.steps.extend([
            Step::Open(Kind::Heading, range_of(lines)),
            Step::Rank(level),
            Step::Text(vec![title]),
            Step::Close,
        ]);
        lines.len()
    }

    fn rule(&mut self, lines: &[Line<'a>]) -> Option<usize> {
        let open = (lines[0].is_rule()).then(|| Step::Open(Kind::Rule, range_of(&lines[..1])))?;
        self.steps.extend([open, Step::Close]);
        Some(1)
    }

    /// A row keeps all of its cells, and a line that is no row ends the table.
    fn table(
        &mut self,
        lines: &[Line<'a>],
        has_leading_pipe: bool,
        within: Within,
    ) -> Option<usize> {
        let is_row = |line: Line<'_>| match has_leading_pipe {
            true => line.content().starts_with('|'),
            false => line.text.contains('|'),
        };
        let [header, delimiter, rest @ ..] = lines else {
            return None;
        };
        if within.is_item
            || rest.is_empty()
            || !is_row(*header)
            || !delimiter.is_delimiter_row(has_leading_pipe)
        {
            return None;
        }
        let used = 2 + run(rest, is_row);
        (self.steps).push(Step::Open(Kind::Table, range_of(&lines[..used])));
        for row in std::iter::once(header).chain(&lines[2..used]) {
            self.steps.push(Step::Open(Kind::Row, range_of(&[*row])));
            for cell in row.cells(has_leading_pipe) {
                let open = Step::Open(Kind::Cell, range_of(&[cell]));
                (self.steps).extend([open, Step::Text(vec![cell.trimmed()]), Step::Close]);
            }
            self.steps.push(Step::Close);
        }
        self.steps.push(Step::Close);
        Some(used)
    }

    /// Quotes with only empty lines between them are one.
    fn quote(&mut self, lines: &[Line<'a>], within: Within) -> Option<usize> {
        let mut used = 0;
        while lines.get(used).is_some_and(|line| line.starts_quote()) {
            used += run(&lines[used..], |it| {
                !it.text.is_empty() && it.definition().is_none()
            });
            used += run(&lines[used..], |line| line.text.is_empty());
        }
        let mut inner: Vec<Line<'a>> = lines[..used].iter().map(|it| it.unquoted()).collect();
        let last = *inner.last()?;
        // It takes the break after its last line too.
        inner.extend((used < lines.len()).then(|| last.skip(last.text.len())));
        let depth = within.depth + 1;
        (self.steps).push(Step::Open(Kind::Quote, range_of(&lines[..used])));
        self.add_all(&inner, Within { depth, ..within });
        self.steps.push(Step::Close);
        Some(used)
    }

    fn list(&mut self, lines: &[Line<'a>], within: Within) -> Option<usize> {
        starts_list(lines).then_some(())?;
        let (open, mut used) = (self.steps.len(), 0);
        self.steps.push(Step::Open(Kind::List, 0..0));
        let mut goes_on = true;
        while let Some(text) = lines.get(used).filter(|_| goes_on).and_then(|it| it.item()) {
            let length;
            (length, goes_on) = item_end(&lines[used..], lines[0].indent());
            self.item(&lines[used..used + length], text, within);
            used += length;
        }
        self.steps[open] = Step::Open(Kind::List, range_of(&lines[..used]));
        self.steps.push(Step::Close);
        Some(used)
    }

    fn item(&mut self, lines: &[Line<'a>], mut text: Line<'a>, within: Within) {
        let width = text.at - lines[0].at;
        self.steps.push(Step::Open(Kind::Item, range_of(lines)));
        if ["[ ] ", "[x] ", "[X] ", "[|] "]
            .iter()
            .any(|it| text.text.starts_with(it))
        {
            let open = Step::Open(Kind::TaskBox, text.at..text.at + 3);
            self.steps.extend([open, Step::Close]);
            text = text.skip(4).trimmed();
        }
        let later = lines[1..].iter().map(|it| it.skip(it.indent().min(width)));
        let inner: Vec<Line<'a>> = std::iter::once(text).chain(later).collect();
        let (depth, is_item) = (within.depth + 1, true);
        self.add_all(&inner, Within { depth, is_item });
        self.steps.push(Step::Close);
    }

    /// HTML shows as text, but its block is one paragraph, whatever it holds.
    fn html(&mut self, lines: &[Line<'a>]) -> Option<usize> {
        let ends_with = |index: usize, end: &str| lines[index].text.trim_end().ends_with(end);
        let ends_block = |index: &usize| lines.get(index + 1).is_none_or(|it| it.text.is_empty());
        let last = if lines[0].content().starts_with("<!--") {
            (0..lines.len()).find(|index| ends_with(*index, "-->"))
        } else {
            let end_tag = format!("</{}>", lines[0].block_tag()?);
            let lone_tag = || {
                let last = lines.iter().position(|line| line.text.contains('>'))?;
                let is_alone = lines[last].text.matches('>').count() == 1 && ends_with(last, ">");
                Some(last).filter(|last| is_alone && ends_block(last))
            };
            let mut ends = (0..lines.len()).filter(ends_block);
            ends.find(|index| ends_with(*index, &end_tag))
                .or_else(lone_tag)
        }?;
        self.wrap(Kind::Paragraph, &lines[..=last]);
        Some(last + 1)
    }

    /// The last definition of a label wins.
    fn definition(&mut self, line: Line<'a>, within: Within) -> Option<usize> {
        let [label, address, title] = line.definition().filter(|_| within.depth == 0)?;
        (self.definitions).insert(label.to_lowercase(), [address, title]);
        Some(1)
    }

    /// A line of only spaces does not end one.
    fn paragraph(&mut self, lines: &[Line<'a>], within: Within) -> usize {
        let ends_at = |index: &usize| {
            let (line, rest) = (lines[*index], &lines[*index..]);
            let is_other_block = match within.is_item {
                true => line.indent() >= 4 || line.heading().is_some(),
                false => {
                    line.content().starts_with('#') && line.content().len() > 1
                        || line.indent() == 0 && line.block_tag().is_some()
                        || line.definition().is_some()
                }
            };
            line.text.is_empty()
                || is_other_block
                || fence_end(rest).is_some()
                || starts_list(rest)
                || line.is_rule()
                || line.starts_quote()
                || rest.get(1).is_some_and(|next| next.underline().is_some())
        };
        let used = (1..lines.len()).find(ends_at).unwrap_or(lines.len());
        self.wrap(Kind::Paragraph, &lines[..used]);
        used
    }
}

/// How many lines from the first on pass `test`.
fn run(lines: &[Line<'_>], test: impl Fn(Line<'_>) -> bool) -> usize {
    lines.iter().take_while(|line| test(**line)).count()
}

/// The info string, and the closing line if there is one. A fence that is left open is one only
/// if the text ends in a line break.
fn fence_end<'a>(lines: &[Line<'a>]) -> Option<(&'a str, Option<usize>)> {
    let (marker, info) = lines[0].fence()?;
    let closer = (1..lines.len()).find(|index| lines[*index].closes_fence(marker));
    (closer.is_some() || lines[1..].last()?.text.is_empty()).then_some((info, closer))
}

fn starts_list(lines: &[Line<'_>]) -> bool {
    let text = lines[0].item();
    text.is_some_and(|text| {
        !text.text.is_empty() || lines[0].text.ends_with("  ") || lines.len() > 1
    })
}

/// How many lines the first item has, and whether its list goes on after it.
fn item_end(lines: &[Line<'_>], list_indent: usize) -> (usize, bool) {
    let is_item_at = |line: Line<'_>, indent| line.indent() == indent && line.item().is_some();
    for (index, line) in lines.iter().enumerate().skip(1) {
        let is_unindented = !line.text.is_empty() && line.indent() == 0;
        let is_after_blank = lines[index - 1].text.is_empty();
        if line.definition().is_some()
            || is_after_blank && line.text.is_empty()
            || line.is_rule() && [0, list_indent].contains(&line.indent())
            || is_after_blank && is_unindented && !is_item_at(*line, list_indent)
        {
            return (index, false);
        }
        if is_item_at(*line, lines[0].indent()) {
            return (index, true);
        }
        // Only an item's second line has to be indented.
        if index == 1 && is_unindented && lines[0].item().is_some_and(|it| !it.text.is_empty()) {
            return (index, false);
        }
    }
    (lines.len(), false)
}
