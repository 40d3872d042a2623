//! Values that keep their lines: fences and quotes.

use std::fmt::{self, Display, Write};

use super::context::Context;
use super::escaped::Escaped;
use crate::chars::{self, JOINER};
use crate::chat::build::Builder;
use crate::chat::token::Style;
use crate::target::{Site, Target};

/// cmark-gfm stores a fence's length in a byte, so a longer one can be closed early.
pub(crate) const WIDEST_FENCE: usize = 255;

/// A fenced code block, with its delimiters and a final newline. A blank body writes nothing.
///
/// Write it at the start of a line, outside any list or quote.
///
/// ```
/// assert_eq!(md_safe::escape::fence("```\nx").to_string(), "````\n```\nx\n````\n");
/// ```
pub fn fence(body: &str) -> Fence<'_> {
    fence_with_language(body, "")
}

/// A [`fence`] that names its language.
///
/// The language is cut at its first character outside `A-Z a-z 0-9 _ + . # -`. Some sites draw a
/// `mermaid` or `math` fence instead of showing it, so choose the language yourself where you can.
///
/// ```
/// let fence = md_safe::escape::fence_with_language("1 + 1", "c++\n# x");
/// assert_eq!(fence.to_string(), "```c++\n1 + 1\n```\n");
/// ```
pub fn fence_with_language<'a>(body: &'a str, language: &'a str) -> Fence<'a> {
    // No fence is live there, so a diagram keeps its language.
    Fence::new(body, language, Target::Commonmark.site())
}

/// Text as a block quote, with its lines and paragraphs kept. A blank body writes nothing.
///
/// Write it at the start of a line. It ends with a blank line, so what follows stays outside.
///
/// ```
/// assert_eq!(md_safe::escape::quote("# a\n\nb").to_string(), "> \\# a\n>\n> b\n\n");
/// ```
pub fn quote(body: &str) -> Quote<'_> {
    Quote::new(body, Site::ANY)
}

/// What [`fence`] and [`fence_with_language`] return.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fence<'a> {
    pub(crate) body: &'a str,
    pub(crate) language: &'a str,
    site: &'static Site,
}

/// What [`quote`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Quote<'a> {
    pub(crate) body: &'a str,
    site: &'static Site,
}

impl<'a> Fence<'a> {
    pub(crate) fn new(body: &'a str, language: &'a str, site: &'static Site) -> Self {
        let language = site.language(language);
        Self {
            body,
            language,
            site,
        }
    }
}

impl<'a> Quote<'a> {
    pub(crate) fn new(body: &'a str, site: &'static Site) -> Self {
        let body = chars::trim(body);
        Self { body, site }
    }
}

impl Display for Fence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if chars::is_blank(self.body) {
            return Ok(());
        }
        if let Some(text) = Builder::written(self.site, |it| it.fence(self.body, self.language)) {
            return writeln!(f, "{text}");
        }
        let (mark, width) = delimiter(self.body);
        let write_delimiter =
            |f: &mut fmt::Formatter<'_>| (0..width).try_for_each(|_| f.write_char(mark));

        write_delimiter(f)?;
        writeln!(f, "{}", self.language)?;
        let body = self.body.strip_suffix("\r\n");
        let body = body.or_else(|| self.body.strip_suffix(chars::is_line_break));
        for line in chars::lines(body.unwrap_or(self.body)) {
            write_code_line(f, &self.site.visible(line), mark)?;
            f.write_char('\n')?;
        }
        write_delimiter(f)?;
        f.write_char('\n')
    }
}

/// Writes a line of a fence, with a joiner in any run of `mark` that no delimiter can outdo.
pub(crate) fn write_code_line(out: &mut impl Write, line: &str, mark: char) -> fmt::Result {
    let (mut run, mut written) = (0, 0);
    for (at, byte) in line.bytes().enumerate() {
        run = if char::from(byte) == mark { run + 1 } else { 0 };
        if run == WIDEST_FENCE {
            chars::write_replacing(out, &line[written..at], chars::stand_in)?;
            out.write_char(JOINER)?;
            (run, written) = (1, at);
        }
    }
    chars::write_replacing(out, &line[written..], chars::stand_in)
}

/// A delimiter longer than any run in `body`. If there is none, the runs have to be broken.
fn delimiter(body: &str) -> (char, usize) {
    [b'`', b'~']
        .into_iter()
        .map(|mark| (mark, chars::runs(body, mark).fold(2, usize::max) + 1))
        .find(|&(_, width)| width <= WIDEST_FENCE)
        .map_or(('`', WIDEST_FENCE), |(mark, width)| (mark.into(), width))
}

impl Display for Quote<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.body.is_empty() {
            return Ok(());
        }
        if let Some(text) = Builder::written(self.site, |it| it.styled(Style::Quote, "", self.body))
        {
            return write!(f, "{text}\n\n");
        }
        let mut after_text = false;
        for line in chars::lines(self.body) {
            let line = Escaped::prose(line, Context::Text, self.site);
            if !line.is_empty() {
                writeln!(f, "> {line}")?;
            } else if after_text {
                f.write_str(">\n")?;
            }
            after_text = !line.is_empty();
        }
        f.write_char('\n')
    }
}
