//! Reads a page line by line, for its containers and blocks.

use std::ops::Range;
use std::rc::Rc;

use crate::front_matter::{self, FrontMatter};
use crate::inline::{self, Carried};
use crate::line::{self, is_blank, is_space};
use crate::reading::{
    Block, BlockKind, Danger, Fence, HOLE, Hole, Place, Prose, Reading, assign, find, span,
};

const CODE_INDENT: usize = 4;

/// Reads `page`, which has about `holes` holes. MDX has expressions, and no indented code.
pub fn read(page: &str, holes: usize, is_mdx: bool) -> Reading {
    let mut reader = Reader {
        page,
        ..Reader::default()
    };
    reader.reading.holes.reserve(holes);
    reader.carried.is_mdx = is_mdx;
    let (front, mut matter) = (front_matter::range(page), FrontMatter::default());
    let (bytes, mut start) = (page.as_bytes(), front.as_ref().map_or(0, |it| it.start));
    while start < page.len() {
        let end = start + span(&bytes[start..], |byte| byte != b'\n' && byte != b'\r');
        match &front {
            Some(front) if start <= front.end => {
                reader.open(Leaf::Indented, BlockKind::Verbatim, start..end);
                matter.read_line(bytes, start..end, &mut reader.reading.holes);
                reader.leaf = Leaf::None;
                reader.settle();
            }
            _ => reader.line(start..end),
        }
        start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
    }
    if let Leaf::Fence { opener, .. } = &reader.leaf {
        let body = opener.end + span(&bytes[opener.end..], |byte| byte != b'\n')..page.len();
        reader.close();
        assign(
            &mut reader.reading.holes,
            body,
            &Place::Unsafe(Danger::OpenFence),
        );
    }
    reader.close();
    inline::place_scripts(reader.carried.scripts, &mut reader.reading.holes);
    reader.reading
}

#[derive(Default)]
struct Reader<'a> {
    page: &'a str,
    reading: Reading,
    carried: Carried,
    containers: Vec<Container>,
    leaf: Leaf,
    /// The open block, whose holes are those from `settled` on.
    block: Block,
    settled: usize,
    /// The last line of an open paragraph.
    last_line: Range<usize>,
    /// Room to spell a prefix, and the last one, which the next block is likely to share.
    prefix: String,
    last_prefix: Option<Rc<str>>,
    has_lines: bool,
    has_margin: bool,
}

#[derive(Clone, Copy)]
enum Container {
    Quote,
    /// An item or a footnote, with the width of its marker and indentation.
    Item(usize),
}

#[derive(Default, PartialEq, Eq)]
enum Leaf {
    #[default]
    None,
    Paragraph,
    Table,
    Indented,
    /// Up to this text, or if it is empty to a blank line.
    Html(&'static str),
    Fence {
        opener: Range<usize>,
        indent: usize,
    },
}

/// The rest of a line, from its first character that is not a space.
struct Cursor<'a> {
    rest: &'a [u8],
    column: usize,
    /// The column where the innermost container's content starts.
    margin: usize,
}

impl Cursor<'_> {
    fn indent(&self) -> usize {
        self.column.saturating_sub(self.margin)
    }

    /// Passes a marker of `width` and the spaces after it, and returns the column between them.
    fn pass(&mut self, width: usize) -> usize {
        let (after, spaces) = (self.column + width, span(&self.rest[width..], is_space));
        let widen =
            |column: usize, byte: &u8| column + if *byte == b'\t' { 4 - column % 4 } else { 1 };
        self.column = self.rest[width..width + spaces].iter().fold(after, widen);
        self.rest = &self.rest[width + spaces..];
        after
    }

    fn enters(&mut self, container: Container) -> bool {
        match container {
            Container::Quote if self.indent() < CODE_INDENT && self.rest.starts_with(b">") => {
                self.margin = (self.pass(1) + 1).min(self.column);
            }
            Container::Item(width) if self.rest.is_empty() || self.indent() >= width => {
                self.margin += width
            }
            _ => return false,
        }
        true
    }
}

impl Reader<'_> {
    fn line(&mut self, line: Range<usize>) {
        let rest = &self.page.as_bytes()[line.clone()];
        let mut cursor = Cursor {
            rest,
            column: 0,
            margin: 0,
        };
        cursor.pass(0);
        self.has_margin |= cursor.column == 0 && !rest.is_empty();
        let depth = (self.containers.iter())
            .take_while(|&&it| cursor.enters(it))
            .count();
        let is_inside = depth == self.containers.len();
        let content = line.end - cursor.rest.len()..line.end;
        match self.leaf {
            Leaf::Fence { .. } if is_inside => self.fence_line(content, cursor.indent()),
            Leaf::Html(end) if is_inside && !(end.is_empty() && content.is_empty()) => {
                self.extend(content.clone());
                self.html_line(content, end);
            }
            _ => self.new_line(cursor, depth, line.end),
        }
        self.has_lines = true;
    }

    /// Reads a line that no fence or HTML takes in, past its first `depth` containers.
    fn new_line(&mut self, mut cursor: Cursor<'_>, mut depth: usize, end: usize) {
        let follows_text = self.leaf == Leaf::Paragraph && depth == self.containers.len();
        let mut opens_item = false;
        while let Some(container) = self.container(&mut cursor, depth) {
            self.close();
            self.containers.truncate(depth);
            self.containers.push(container);
            depth += 1;
            opens_item = matches!(container, Container::Item(_));
        }
        let (rest, content) = (cursor.rest, end - cursor.rest.len()..end);
        let (is_text, is_inside) = (self.leaf == Leaf::Paragraph, depth == self.containers.len());
        let is_indented = cursor.indent() >= CODE_INDENT && !self.carried.is_mdx;
        if is_text && is_inside && !is_indented {
            if line::is_underline(rest) {
                self.block.kind = BlockKind::Heading;
                return self.close();
            } else if line::is_delimiter_row(rest) {
                return self.make_header();
            }
        }
        let html_end = line::html_end(rest, is_text);
        let (heading, fence) = (line::heading_marker(rest), line::fence_width(rest));
        let is_empty = rest.is_empty() || !is_indented && line::is_rule(rest);
        let is_plain = html_end.is_none() && heading.or(fence).is_none() && !rest.starts_with(b"|");
        if is_text && !is_empty && (is_indented || is_plain) {
            return self.extend(content);
        }
        let is_row = rest.starts_with(b"|") || self.leaf == Leaf::Table && is_inside;
        self.close();
        self.containers.truncate(depth);
        (self.block.opens_item, self.block.interrupts) = (opens_item, opens_item && follows_text);
        if is_empty {
            self.block = Block::default();
        } else if is_indented {
            self.open(Leaf::Indented, BlockKind::Verbatim, content.clone());
            self.place_open(content, &Place::Indented);
        } else if let Some(width) = fence {
            let (opener, indent) = (content.start..content.start + width, cursor.indent());
            let info = Place::Info(opener.end);
            self.open(
                Leaf::Fence { opener, indent },
                BlockKind::Verbatim,
                content.clone(),
            );
            self.place_open(content, &info);
        } else if let Some(end) = html_end {
            let kind = if end.is_empty() {
                BlockKind::Html
            } else {
                BlockKind::Verbatim
            };
            self.open(Leaf::Html(end), kind, content.clone());
            self.html_line(content, end);
        } else if heading.is_some() {
            self.open(Leaf::Paragraph, BlockKind::Heading, content);
            self.close();
        } else if is_row {
            self.row(content);
        } else {
            self.block.is_continued = !self.has_lines && !opens_item;
            self.open(Leaf::Paragraph, BlockKind::Paragraph, content);
        }
    }

    /// Passes the marker of a new container, if one is next.
    fn container(&self, cursor: &mut Cursor<'_>, depth: usize) -> Option<Container> {
        let (rest, outer) = (cursor.rest, cursor.margin);
        let is_in_text = self.leaf == Leaf::Paragraph && depth == self.containers.len();
        if rest.is_empty() {
            return None;
        }
        if cursor.indent() >= CODE_INDENT {
            // The page may be a piece of a list, or be dedented later.
            let is_nested = !self.has_margin && self.leaf != Leaf::Paragraph
                || self.carried.is_mdx && line::list_marker(rest).is_some();
            cursor.margin = if is_nested {
                cursor.column
            } else {
                return None;
            };
        } else if cursor.enters(Container::Quote) {
            return Some(Container::Quote);
        } else if let Some(width) = line::footnote_marker(rest) {
            cursor.pass(width);
            cursor.margin = cursor.column;
            return Some(Container::Item(CODE_INDENT));
        } else {
            let width = line::list_marker(rest).filter(|_| !line::is_rule(rest))?;
            let is_empty = is_blank(&rest[width..]);
            let is_first = width == 1 || rest[..width - 1] == *b"1";
            if is_in_text && (is_empty || !is_first) {
                return None;
            }
            let after = cursor.pass(width);
            let is_padded = !is_empty && cursor.column - after <= CODE_INDENT;
            cursor.margin = if is_padded { cursor.column } else { after + 1 };
        }
        Some(Container::Item(cursor.margin - outer))
    }

    fn open(&mut self, leaf: Leaf, kind: BlockKind, line: Range<usize>) {
        (self.leaf, self.block.kind, self.block.range) = (leaf, kind, line.clone());
        self.extend(line);
    }

    /// Adds a line to the open block.
    fn extend(&mut self, line: Range<usize>) {
        self.block.range.end = line.end;
        self.add_holes(line.clone(), &line);
        self.last_line = line;
    }

    fn add_holes(&mut self, range: Range<usize>, line: &Range<usize>) {
        let bytes = self.page.as_bytes();
        for at in range.filter(|&at| bytes[at] == HOLE) {
            let (line, place) = (line.clone(), Place::Prose);
            let (prose, block) = (Prose::default(), Block::default());
            self.reading.holes.push(Hole {
                at,
                line,
                place,
                prose,
                block,
            });
        }
    }

    fn place_open(&mut self, range: Range<usize>, place: &Place) {
        assign(&mut self.reading.holes[self.settled..], range, place);
    }

    fn fence_line(&mut self, line: Range<usize>, indent: usize) {
        let Leaf::Fence { opener, .. } = &self.leaf else {
            return;
        };
        let text = self.page[line.clone()].trim_end_matches([' ', '\t']);
        let before = text.trim_end_matches(char::from(self.page.as_bytes()[opener.start]));
        let closer = line.start + before.len()..line.start + text.len();
        // After a value, the template counts on it to end its line.
        let starts_line = before.is_empty() || before.as_bytes() == [HOLE];
        let closes = closer.len() >= opener.len()
            && starts_line
            && (indent < CODE_INDENT || self.carried.is_mdx);
        self.extend(line);
        if closes {
            self.close_fence(closer);
        }
    }

    fn close_fence(&mut self, closer: Range<usize>) {
        if let Leaf::Fence { opener, indent } = std::mem::take(&mut self.leaf) {
            let info = span(&self.page.as_bytes()[opener.end..closer.start], |it| {
                it != b'\n' && it != b'\r'
            });
            let body = opener.end + info..closer.start;
            if self.settled < self.reading.holes.len() {
                self.place_open(
                    body.clone(),
                    &Place::Fence(Rc::new(Fence {
                        opener,
                        body,
                        closer,
                    })),
                );
            }
            let depth = self.containers.len();
            self.containers
                .extend((indent > 0).then_some(Container::Item(indent)));
            self.settle();
            self.containers.truncate(depth);
        }
    }

    fn html_line(&mut self, line: Range<usize>, end: &str) {
        if !end.is_empty() && find(&self.page.as_bytes()[line], end).is_some() {
            self.close();
        }
    }

    /// Makes a row of the last line of the open paragraph.
    fn make_header(&mut self) {
        let header = self.last_line.clone();
        let holes = &mut self.reading.holes;
        holes.truncate(holes.partition_point(|hole| hole.at < header.start));
        self.block.range.end = header.start;
        self.close();
        self.row(header);
    }

    fn row(&mut self, line: Range<usize>) {
        let bytes = self.page.as_bytes();
        let (mut start, mut is_bare) = (line.start, true);
        for at in line.start..=line.end {
            if at == line.end || bytes[at] == b'|' && (at == line.start || bytes[at - 1] != b'\\') {
                if start < at {
                    (self.block.kind, self.block.range) = (BlockKind::Cell, start..at);
                    // Most cells hold a value and no syntax.
                    if !is_bare || self.carried.html.danger().is_some() {
                        self.read_inline();
                    }
                    self.settle();
                }
                (start, is_bare) = (at + 1, true);
            } else if bytes[at] == HOLE {
                self.add_holes(at..at + 1, &line);
            } else {
                is_bare &= bytes[at] == b' ';
            }
        }
        (self.leaf, self.block) = (Leaf::Table, Block::default());
    }

    fn read_inline(&mut self) {
        let (holes, range) = (
            self.settled..self.reading.holes.len(),
            self.block.range.clone(),
        );
        let text = &self.page[range.clone()];
        if self.carried.is_mdx && (text.starts_with("import ") || text.starts_with("export ")) {
            self.carried.scripts.push(range);
        } else if !holes.is_empty() || text.bytes().any(|byte| b"<{[".contains(&byte)) {
            inline::read(
                self.page,
                &mut self.block,
                holes,
                &mut self.reading,
                &mut self.carried,
            );
        }
    }

    fn close(&mut self) {
        let (bytes, range) = (self.page.as_bytes(), self.block.range.clone());
        match self.leaf {
            Leaf::Fence { .. } => self.close_fence(range.end..range.end),
            Leaf::Paragraph => self.read_inline(),
            Leaf::Html(_) => {
                let holes = &mut self.reading.holes[self.settled..];
                self.carried.html.feed(bytes, range.clone(), holes);
                for at in range.filter(|&at| bytes[at] == b'{') {
                    self.carried.open_script(bytes, at);
                }
            }
            Leaf::None | Leaf::Table => return self.leaf = Leaf::None,
            Leaf::Indented => {}
        }
        self.leaf = Leaf::None;
        self.settle();
    }

    /// Tells the open block's holes about it, and starts another.
    fn settle(&mut self) {
        let mut block = std::mem::take(&mut self.block);
        let holes = &mut self.reading.holes[self.settled..];
        if !holes.is_empty() && !self.containers.is_empty() && block.kind != BlockKind::Cell {
            let prefix = &mut self.prefix;
            prefix.clear();
            for container in &self.containers {
                match *container {
                    Container::Quote => prefix.push_str("> "),
                    Container::Item(width) => prefix.extend(std::iter::repeat(' ').take(width)),
                }
            }
            if self.last_prefix.as_deref() != Some(prefix) {
                self.last_prefix = Some(prefix.as_str().into());
            }
            block.prefix.clone_from(&self.last_prefix);
        }
        holes.iter_mut().for_each(|hole| hole.block = block.clone());
        self.settled = self.reading.holes.len();
    }
}
