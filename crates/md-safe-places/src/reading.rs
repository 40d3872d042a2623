//! What is known of a page and its holes. Every offset is into the page.

use std::fmt::{self, Display};
use std::ops::{BitOr, Range};
use std::rc::Rc;

/// Stands for a value.
pub const HOLE: u8 = 0;

/// A page, read.
#[derive(Debug, Default)]
pub struct Reading {
    /// Each hole, in order.
    pub holes: Vec<Hole>,
    /// The two delimiters of each emphasis in a block with a hole, inner ones first.
    pub pairs: Vec<[Range<usize>; 2]>,
    /// Whether the page defines a link, so that a plain pair of brackets may be one.
    pub has_definitions: bool,
}

/// Where one value stands.
#[derive(Clone, Debug)]
pub struct Hole {
    /// Its offset.
    pub at: usize,
    /// Its line, without the markers and indentation of its containers.
    pub line: Range<usize>,
    /// The innermost construct around it.
    pub place: Place,
    /// What is known of the inline syntax around it.
    pub prose: Prose,
    /// Its block.
    pub block: Block,
}

/// A block that holds no other, or a cell.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// What it is.
    pub kind: BlockKind,
    /// Its content.
    pub range: Range<usize>,
    /// What keeps a new line in its containers, if it has any.
    pub prefix: Option<Rc<str>>,
    /// Whether it is the first thing after a list item's marker.
    pub opens_item: bool,
    /// Whether that marker is on the line after a paragraph, where it needs content to be one.
    pub interrupts: bool,
    /// Whether it could go on from text that is put before the page.
    pub is_continued: bool,
    /// The marks of its own that a value's could pair with, or finish.
    pub loose: Chars,
    /// Whether it has inline HTML.
    pub has_tags: bool,
}

/// The kinds of [`Block`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlockKind {
    /// A paragraph.
    #[default]
    Paragraph,
    /// A heading, with `#` or underlined.
    Heading,
    /// A table's cell.
    Cell,
    /// HTML that a blank line ends.
    Html,
    /// Code, front matter, or HTML that runs to its closing tag.
    Verbatim,
}

/// The innermost construct around a hole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Text that is parsed as Markdown.
    Prose,
    /// This code span, with its delimiters.
    Code(Range<usize>),
    /// The body of a fence.
    Fence(Rc<Fence>),
    /// The info string that starts at this offset.
    Info(usize),
    /// Indented code.
    Indented,
    /// This URL.
    Url(Range<usize>, UrlKind),
    /// A link's title, which this character ends.
    Title(u8),
    /// HTML.
    Html(Markup),
    /// This value of an attribute, which has no quotes.
    Unquoted(Range<usize>),
    /// This scalar of front matter, with its quotes if it has any.
    Scalar(Range<usize>),
    /// A comment or a block of text in front matter.
    Remark,
    /// Where no spelling of a value is safe.
    Unsafe(Danger),
}

/// A fenced code block.
#[derive(Debug, PartialEq, Eq)]
pub struct Fence {
    /// The opening run.
    pub opener: Range<usize>,
    /// The lines between the two.
    pub body: Range<usize>,
    /// The closing run. It is empty if the fence ends with its container.
    pub closer: Range<usize>,
}

/// What holds a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlKind {
    /// A link, an image, a definition or an attribute.
    Destination,
    /// Text, where no entity is decoded and not every reader sees a link.
    Bare,
}

/// The parts of HTML that can hold text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// An element's content.
    Text,
    /// The content of `<pre>` or `<textarea>`.
    Preformatted,
    /// A comment.
    Comment,
    /// A value between these quotes.
    Attribute(u8),
}

/// The inline syntax around a hole.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    /// Whether it is between brackets.
    pub is_bracketed: bool,
    /// The text between them, if they are a link's or an image's.
    pub label: Option<Range<usize>>,
    /// The marks of the emphasis and strikethrough that it is in.
    pub emphasis: Chars,
    /// A `<` earlier in its word that starts no tag.
    pub angle: Option<usize>,
    /// The runs of `*`, `_` or `~` that touch it, before and after.
    pub runs: [Option<Run>; 2],
}

impl Prose {
    /// Whether it is in emphasis or strikethrough.
    #[inline]
    pub fn is_emphasized(&self) -> bool {
        self.emphasis != Chars::NONE
    }
}

/// A run of delimiters.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The character.
    pub mark: u8,
    /// What it does.
    pub role: Role,
    /// Whether it has no other run to pair with than its own partner, if it has one.
    pub is_alone: bool,
}

/// What a [`Run`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It opens emphasis.
    Opens,
    /// It closes emphasis.
    Closes,
    /// It shows as text.
    Shows,
}

/// Why a place cannot be made safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Danger {
    /// A script or a style sheet, in an element, an attribute or a URL.
    Script,
    /// The name of a tag or an attribute.
    Name,
    /// An expression, an import or an export.
    Mdx,
    /// A fence with no end.
    OpenFence,
    /// A key of front matter.
    Key,
}

impl Display for Danger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Script => "a script or a style; put it in text, or in a plain attribute",
            Self::Name => "the name of an HTML tag or attribute; write the name in the template",
            Self::Mdx => "MDX's JavaScript; put it in text, or in a quoted attribute",
            Self::OpenFence => "a fence that is never closed; close it in the same template",
            Self::Key => "a key of front matter; write the key in the template",
        })
    }
}

/// A set of ASCII characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chars([u64; 2]);

impl Chars {
    /// The empty set.
    pub const NONE: Self = Self([0; 2]);

    /// The set of these, which are all ASCII.
    #[inline]
    pub const fn of(chars: &[u8]) -> Self {
        let (mut bits, mut index) = ([0; 2], 0);
        while index < chars.len() {
            bits[chars[index] as usize / 64] |= 1 << (chars[index] % 64);
            index += 1;
        }
        Self(bits)
    }

    /// Whether `c` is one of them.
    #[inline]
    pub fn has(self, c: impl Into<u32>) -> bool {
        let c = c.into();
        c < 128 && self.0[c as usize / 64] >> (c % 64) & 1 == 1
    }

    /// Adds `chars` if `condition` holds.
    #[inline]
    pub fn add_if(&mut self, condition: bool, chars: &[u8]) {
        if condition {
            *self = *self | Self::of(chars);
        }
    }
}

impl BitOr for Chars {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

/// Those of `holes` that lie in `range`.
pub(crate) fn within(holes: &mut [Hole], range: Range<usize>) -> &mut [Hole] {
    let start = holes.partition_point(|hole| hole.at < range.start);
    let count = (holes[start..].iter()).take_while(|hole| hole.at < range.end);
    let end = start + count.count();
    &mut holes[start..end]
}

/// Gives `place` to each hole in `range`.
pub(crate) fn assign(holes: &mut [Hole], range: Range<usize>, place: &Place) {
    for hole in within(holes, range) {
        hole.place = place.clone();
    }
}

/// How many of the bytes of `text` pass `test`, from its start.
pub(crate) fn span(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| test(byte)).count()
}

/// Where `needle` first is in `text`, in any case.
pub(crate) fn find(text: &[u8], needle: &str) -> Option<usize> {
    (text.windows(needle.len())).position(|it| it.eq_ignore_ascii_case(needle.as_bytes()))
}

/// Whether `text` starts with `prefix`, in any case.
pub(crate) fn starts_with(text: &[u8], prefix: &str) -> bool {
    (text.get(..prefix.len())).is_some_and(|it| it.eq_ignore_ascii_case(prefix.as_bytes()))
}
