//! Reads the text of a paragraph, a heading or a cell.

use std::ops::Range;

use crate::emphasis::{self, Delimiter};
use crate::html::Html;
use crate::link::{Target, url_place};
use crate::reading::{
    Block, Chars, Danger, HOLE, Hole, Place, Reading, UrlKind, assign, find, span, starts_with,
    within,
};
use crate::tag::tag;

const SPECIAL: Chars = Chars::of(b"\\`<[]*_~$|:.{\0");

/// What lasts from one block to the next.
#[derive(Default)]
pub(crate) struct Carried {
    pub(crate) html: Html,
    pub(crate) is_mdx: bool,
    /// MDX's expressions, which may hold blank lines.
    pub(crate) scripts: Vec<Range<usize>>,
}

impl Carried {
    /// Notes the expression that opens at `at`, unless it is a part of the last.
    pub(crate) fn open_script(&mut self, page: &[u8], at: usize) {
        if self.is_mdx && self.scripts.last().map_or(true, |last| last.end <= at) {
            let mut depth = 0;
            let len = page[at..].iter().position(|&byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            });
            self.scripts
                .push(at..len.map_or(page.len(), |len| at + len));
        }
    }
}

struct Inline<'a> {
    /// The page, up to the end of the block.
    page: &'a [u8],
    holes: &'a mut [Hole],
    block: &'a mut Block,
    pairs: &'a mut Vec<[Range<usize>; 2]>,
    delimiters: Vec<Delimiter>,
    brackets: Vec<usize>,
    /// No bracket before this can start a link, as links do not nest.
    last_link: usize,
    /// A bit for each width of backticks that has no partner.
    unclosed: u64,
}

/// Places the holes of `block`, which are those of `reading` in `holes`.
pub(crate) fn read(
    page: &str,
    block: &mut Block,
    holes: Range<usize>,
    reading: &mut Reading,
    carried: &mut Carried,
) {
    let (range, whole) = (block.range.clone(), page.as_bytes());
    let (bytes, holes) = (&whole[..range.end], &mut reading.holes[holes]);
    let mut at = range.start;
    while let Some((label_end, target)) =
        (bytes.get(at)).and_then(|_| Target::of_definition(bytes, at))
    {
        reading.has_definitions = true;
        for hole in within(holes, at..label_end) {
            hole.prose.is_bracketed = true;
        }
        target.place(bytes, holes);
        at = target.end
            + span(&bytes[target.end..], |it| {
                it.is_ascii_whitespace() || it == b'>'
            });
    }

    let mut inline = Inline {
        page: bytes,
        holes,
        block,
        pairs: &mut reading.pairs,
        delimiters: Vec::new(),
        brackets: Vec::new(),
        last_link: 0,
        unclosed: 0,
    };
    let mut word_end = 0;
    loop {
        at += span(&bytes[at..], |byte| !SPECIAL.has(byte));
        let Some(&byte) = bytes.get(at) else { break };
        let rest = &bytes[at..];
        at += match byte {
            b'\\' => 1 + usize::from(rest.get(1).is_some_and(u8::is_ascii_punctuation)),
            b'`' => inline.code(at),
            b'<' => inline.angle(at, carried, whole),
            b']' => inline.close_bracket(at),
            b'*' | b'_' | b'~' => {
                let len = span(rest, |it| it == byte);
                inline
                    .delimiters
                    .push(Delimiter::new(page, &range, at..at + len));
                len
            }
            _ => {
                match byte {
                    b'[' => inline.brackets.push(at),
                    b'{' => carried.open_script(whole, at),
                    b'$' | b'|' => inline.block.loose.add_if(true, &[byte]),
                    HOLE => {
                        if let Some(danger) = carried.html.danger() {
                            assign(inline.holes, at..at + 1, &Place::Unsafe(danger));
                        }
                    }
                    _ if at >= word_end => word_end = inline.bare_url(at),
                    _ => {}
                }
                1
            }
        };
    }
    inline.block.loose.add_if(!inline.brackets.is_empty(), b"[");
    inline.pair_from(0);
}

impl Inline<'_> {
    fn pair_from(&mut self, start: usize) {
        let first = self.delimiters.partition_point(|it| it.start() < start);
        if first < self.delimiters.len() {
            let loose = emphasis::pair(
                self.page,
                &mut self.delimiters[first..],
                self.holes,
                self.pairs,
            );
            self.block.loose = self.block.loose | loose;
            self.delimiters.truncate(first);
        }
    }

    fn code(&mut self, at: usize) -> usize {
        let run = |at: usize| span(&self.page[at..], |byte| byte == b'`');
        let width = run(at);
        let (mut end, bit) = (at + width, 1 << width.min(63));
        while self.unclosed & bit == 0 && end < self.page.len() {
            end += span(&self.page[end..], |byte| byte != b'`');
            let closer = run(end);
            end += closer;
            if closer == width {
                assign(self.holes, at..end, &Place::Code(at..end));
                return end - at;
            }
        }
        self.unclosed |= bit;
        self.block.loose.add_if(true, b"`");
        width
    }

    fn angle(&mut self, at: usize, carried: &mut Carried, whole: &[u8]) -> usize {
        let rest = &self.page[at..];
        let markup = match rest {
            [_, b'!', b'-', b'-', ..] => find(&rest[2..], "-->").map(|end| end + 5),
            [_, b'?', ..] => find(rest, "?>").map(|end| end + 2),
            [_, b'!', next, ..] if next.is_ascii_alphabetic() => find(rest, ">").map(|end| end + 1),
            _ => tag(rest).map(|tag| tag.len),
        };
        if let Some(len) = markup {
            carried.html.feed(self.page, at..at + len, self.holes);
            for offset in (at..at + len).filter(|&it| whole[it] == b'{' && whole[it - 1] == b'=') {
                carried.open_script(whole, offset);
            }
            self.block.has_tags = true;
            return len;
        }
        let len = 1 + span(&rest[1..], |it| {
            !it.is_ascii_whitespace() && !b"<>".contains(&it)
        });
        let scheme = span(&rest[1..], |it| {
            it.is_ascii_alphanumeric() || b"+.-".contains(&it)
        });
        let is_closed = rest.get(len) == Some(&b'>');
        if is_closed && scheme >= 2 && rest[1 + scheme] == b':' {
            let url = at + 1..at + len;
            assign(
                self.holes,
                url.clone(),
                &url_place(self.page, url, UrlKind::Bare),
            );
            return len + 1;
        }
        let holes = within(self.holes, at..at + len);
        self.block.loose.add_if(len > 1 && holes.is_empty(), b"<");
        holes
            .iter_mut()
            .for_each(|hole| hole.prose.angle = Some(at));
        1
    }

    fn close_bracket(&mut self, at: usize) -> usize {
        let Some(open) = self.brackets.pop() else {
            self.block.loose.add_if(true, b"[");
            return 1;
        };
        let is_image = self.page[..open].ends_with(b"!");
        let target =
            Target::of_link(self.page, at + 1).filter(|_| is_image || open >= self.last_link);
        for hole in within(self.holes, open..at) {
            hole.prose.is_bracketed = true;
            if target.is_some() {
                hole.prose.label.get_or_insert(open + 1..at);
            }
        }
        let Some(target) = target else {
            // A value could finish the link or the definition that this falls short of.
            let next = self.page.get(at + 1..at + 2).unwrap_or_default();
            self.block.loose.add_if(next == b"(" || next == b":", next);
            return 1;
        };
        target.place(self.page, self.holes);
        self.pair_from(open);
        if !is_image {
            self.last_link = at;
        }
        target.end - at
    }

    /// If the `:` or `.` at `at` makes a URL, places the holes in the rest of it and returns its end.
    fn bare_url(&mut self, at: usize) -> usize {
        let is_url = match self.page[at] {
            b':' => self.page[at..].starts_with(b"://"),
            _ => at >= 3 && starts_with(&self.page[at - 3..], "www"),
        };
        if !is_url || !self.brackets.is_empty() {
            return 0;
        }
        let end = at
            + span(&self.page[at..], |it| {
                !it.is_ascii_whitespace() && it != b'<'
            });
        assign(self.holes, at..end, &Place::Url(at..end, UrlKind::Bare));
        end
    }
}

/// Marks the holes of MDX's JavaScript.
pub(crate) fn place_scripts(scripts: Vec<Range<usize>>, holes: &mut [Hole]) {
    for script in scripts {
        assign(holes, script, &Place::Unsafe(Danger::Mdx));
    }
}
