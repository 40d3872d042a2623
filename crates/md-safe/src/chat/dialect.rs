//! What a chat site has to say of its syntax.

use std::ops::Range;

use md_safe_places::HOLE;

use super::token::{Kind, Style};

#[derive(Debug)]
pub(crate) struct Dialect {
    pub(crate) name: &'static str,
    /// Reads the start of what is left of a template.
    pub(crate) lex: fn(&Cursor<'_>) -> Lexeme,
    /// Writes a character of a value that is ASCII punctuation.
    pub(crate) spell: fn(&mut String, &Spot<'_>),
    /// What to put between two tokens that would be read otherwise if they touched.
    pub(crate) part: fn(&Seam<'_>) -> Option<char>,
    /// Each style that the site has, with [`HOLE`] for a URL, a language or a heading's marks.
    pub(crate) delimiters: &'static [(Style, &'static str, &'static str)],
    /// What keeps a new line in a quote, if that has no closer.
    pub(crate) quote_line: &'static str,
    /// The delimiter of a code span that holds a backtick, if that needs another.
    pub(crate) wide_code: Option<&'static str>,
    /// Whether a link may lead to `mailto:`.
    pub(crate) links_mail: bool,
    /// What would undo a link if its label held it, and so gets a space before its first slash.
    pub(crate) not_in_labels: &'static [&'static str],
    pub(crate) nests_styles: bool,
    pub(crate) styles_cross_lines: bool,
    /// Whether a template's delimiter that has no partner is escaped.
    pub(crate) escapes_unpaired: bool,
    /// Whether a value may stand in a reference.
    pub(crate) is_id: fn(&str) -> bool,
    /// How many characters a message holds.
    pub(crate) size: Size,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "disarm"), allow(dead_code))]
pub(crate) enum Size {
    Source(usize),
    Shown {
        chars: usize,
        source_bytes: usize,
        /// Past this many, the site drops them, and so would link what was code.
        styles: usize,
    },
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Dialect {}

impl Dialect {
    /// The opener and the closer of `style`, with a hole for an argument if there is one.
    pub(crate) fn delimiters(&self, style: Style, has_argument: bool) -> Option<[&'static str; 2]> {
        let all = self.delimiters.iter().filter(|it| it.0 == style);
        let takes_one = |it: &[&str; 2]| it.iter().any(|it| it.as_bytes().contains(&HOLE));
        (all.map(|it| [it.1, it.2])).min_by_key(|it| takes_one(it) != has_argument)
    }

    /// `text`, which is one line, for `place`. A URL is percent-encoded already.
    pub(crate) fn spelled(&self, text: &str, place: Place) -> String {
        let mut out = String::new();
        for (at, c) in text.char_indices() {
            match c.is_ascii_punctuation() {
                true => (self.spell)(&mut out, &Spot::new(text, at, 0..text.len(), place)),
                false => out.push(c),
            }
        }
        out
    }
}

/// A place in a template.
pub(crate) struct Cursor<'a> {
    pub(crate) before: &'a str,
    /// Not empty, and with no hole first. It may stop short of the template's end.
    pub(crate) rest: &'a str,
    /// The innermost inline style that is open, and its opener.
    pub(crate) within: Option<(Style, &'a str)>,
    /// Whether the line shows nothing yet.
    pub(crate) starts_line: bool,
    /// The last style that takes this line.
    pub(crate) block: Option<Style>,
    pub(crate) is_in_url: bool,
}

/// The first `len` bytes of what is left of a template.
pub(crate) struct Lexeme {
    pub(crate) role: Role,
    pub(crate) len: usize,
    /// Where it holds a URL.
    pub(crate) url: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Spelled,
    /// Text that could be taken for syntax, or get the message refused.
    Stray,
    Opens(Style),
    Closes(Style),
    /// It closes its style if that is open, and opens it if not.
    Toggles(Style),
    /// It opens and closes, and holds no text.
    Whole(Style),
    /// It closes a link that has no address, and so leads to its label.
    ClosesLabel,
    /// It is text, and shows that the bracket before it opened no link.
    EndsBrackets,
    /// It has a hole in the name of a tag or an attribute.
    Unsafe,
}

impl Role {
    pub(crate) fn of(self, len: usize) -> Lexeme {
        let (role, url) = (self, None);
        Lexeme { role, len, url }
    }

    pub(crate) fn with_url(self, len: usize, url: Range<usize>) -> Lexeme {
        let (role, url) = (self, Some(url));
        Lexeme { role, len, url }
    }
}

impl Cursor<'_> {
    pub(crate) fn style(&self) -> Option<Style> {
        self.within.map(|it| it.0)
    }

    /// The first character, as text.
    pub(crate) fn plain(&self) -> Lexeme {
        Role::Plain.of(self.rest.chars().next().map_or(1, char::len_utf8))
    }

    /// The closer of the innermost style, if that comes next and is spelled as its opener is.
    pub(crate) fn closer(&self) -> Option<Lexeme> {
        let (style, opener) = self.within?;
        let closer = if style == Style::Fence { "```" } else { opener };
        (self.rest.starts_with(closer)).then(|| Role::Closes(style).of(closer.len()))
    }

    /// Three backticks, with the language and the line break after them if those are there.
    pub(crate) fn fence(&self) -> Lexeme {
        let body = (self.rest[3..]).trim_start_matches(|c: char| !c.is_whitespace() && c != '`');
        let is_language = |body: &&str| !body.starts_with("```");
        let lines = body.strip_prefix('\n').or(body.strip_prefix("\r\n"));
        let has_word = self.rest.len() - body.len() > 3;
        let len = match lines.filter(|it| !has_word || is_language(it)) {
            Some(lines) => self.rest.len() - lines.len(),
            None => 3,
        };
        Role::Opens(Style::Fence).of(len)
    }
}

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Text,
    /// Text that may also stand between an attribute's quotes.
    Quotable,
    Label,
    Code,
    Fence,
    /// A URL that shows, and stays live.
    Address,
    /// A mark of the template's own that is no syntax.
    Own,
    /// A URL, or the end of one, which may be a link's or may show.
    Destination,
    /// A link's URL.
    Url,
    /// A link's title, or another attribute.
    Attribute,
}

/// A character of a value.
pub(crate) struct Spot<'a> {
    /// All that the message shows before it.
    pub(crate) before: &'a str,
    pub(crate) c: char,
    pub(crate) after: &'a str,
    /// How many bytes of the value come before it.
    pub(crate) offset: usize,
    pub(crate) value_len: usize,
    pub(crate) place: Place,
    /// The innermost opener and closer around it.
    pub(crate) within: Option<[&'a str; 2]>,
    pub(crate) is_untrusted: bool,
    /// Whether it comes after more styles than the site keeps, so that code may be read as text.
    pub(crate) is_exposed: bool,
}

impl<'a> Spot<'a> {
    pub(crate) fn new(shown: &'a str, at: usize, value: Range<usize>, place: Place) -> Self {
        Self {
            before: &shown[..at],
            c: shown.as_bytes()[at].into(),
            after: &shown[at + 1..],
            offset: at - value.start,
            value_len: value.len(),
            place,
            within: None,
            is_untrusted: false,
            is_exposed: false,
        }
    }

    pub(crate) fn is_last(&self) -> bool {
        self.offset + 1 == self.value_len
    }

    /// Whether the site looks for mentions and addresses here.
    pub(crate) fn is_prose(&self) -> bool {
        matches!(self.place, Place::Text | Place::Quotable | Place::Label)
            || self.is_exposed && matches!(self.place, Place::Code | Place::Fence)
    }

    /// Whether it is the third backtick of a run, which could close a fence.
    pub(crate) fn closes_fence(&self) -> bool {
        self.place == Place::Fence && self.c == '`' && self.before.ends_with("``")
    }
}

/// Where two tokens touch, as they are written.
pub(crate) struct Seam<'a> {
    /// The message so far.
    pub(crate) left: &'a str,
    pub(crate) right: &'a str,
    pub(crate) kinds: [Kind; 2],
}

impl Seam<'_> {
    /// Whether `mark` is on both sides.
    pub(crate) fn doubles(&self, mark: char) -> bool {
        self.left.ends_with(mark) && self.right.starts_with(mark)
    }

    /// Whether the token on the left, and the one on the right, is a delimiter.
    pub(crate) fn delimiters(&self) -> [bool; 2] {
        (self.kinds).map(|it| matches!(it, Kind::Open(_) | Kind::Close(_)))
    }

    /// Whether the right finishes one of `names` after an `@`, or could.
    pub(crate) fn finishes_mention(&self, names: &[&str]) -> bool {
        let is_start = |name: &&str| self.right.starts_with(name) || name.starts_with(self.right);
        self.left.ends_with('@') && names.iter().any(is_start)
    }
}
