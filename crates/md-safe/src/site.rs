//! What acts on a site, as data.

use std::borrow::Cow;

use md_safe_places::Chars;

use crate::chars;
use crate::chat::dialect::Dialect;

/// What acts on a target.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) parser: Parser,
    /// What a word joiner has to keep inert.
    pub(crate) joined: &'static [Pattern],
    /// What a backslash keeps inert.
    pub(crate) escaped: &'static [Pattern],
    /// What is kept inert by a `<span>` around one of its characters.
    pub(crate) wrapped: &'static [Pattern],
    pub(crate) closing: Option<Closing>,
    /// Whether `<https://…>` is a link.
    pub(crate) closes_urls: bool,
    /// Whether Unicode's tag characters are read, though they do not show.
    pub(crate) reads_hidden_text: bool,
    /// The languages whose fence is run or drawn.
    pub(crate) live_fences: &'static [&'static str],
    /// Whether a tag such as `<code>` is read as one.
    pub(crate) reads_tags: bool,
    /// Whether a page is MDX, which has expressions and no indented code.
    pub(crate) is_mdx: bool,
    /// The marks that a backslash escapes, if that is not all of them.
    pub(crate) backslashed: Option<Chars>,
    /// Whether Python-Markdown or kramdown may read the page, which are older than CommonMark.
    pub(crate) has_old_readers: bool,
    /// The site's own syntax, if it reads no CommonMark.
    pub(crate) chat: Option<&'static Dialect>,
}

/// How a pull request's text closes an issue.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Closing {
    pub(crate) words: &'static [&'static str],
    /// The `KEY` of `KEY-123`, unless it may be any word in capitals.
    pub(crate) key: Option<&'static str>,
    /// Whether the source is searched, and so code too.
    pub(crate) reads_source: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parser {
    /// It follows the specification. `marks` are the characters that style the text between them.
    CommonMark { marks: &'static str },
    /// marked 0.3 and its forks, which find the end of a construct without minding backslashes.
    OldMarked,
}

/// What acts on some sites only. Most are found in decoded text, where no escape hides them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// `https://host` and `www.host`.
    WebUrl,
    /// Those, and `key:value`, `//host` and `name.tld/path`.
    AnyUrl,
    /// A `key:` that ends the value, which the next one would finish.
    OpenScheme,
    /// `@name`, and so an e-mail address.
    Mention,
    /// `#123` and `GH-123`.
    IssueNumber,
    /// `:smile:`.
    Shortcode,
    /// A `$` that could end a formula.
    Formula,
    /// `scheme://`, whatever the scheme.
    AnyScheme,
    /// `!1`.
    MergeRequest,
    /// `%1`, `&1`, `$1` and `~label`.
    GitlabReference,
    /// `{+ a +}` and `[- a -]`.
    InlineDiff,
    /// Any bracket, as even a plain pair may be a task or a reference.
    Bracket,
    /// A `/` that starts the value.
    QuickAction,
    /// `{`, a `<` that touches what follows it, and a leading `import` or `export`.
    Script,
    /// A `^` that starts the value, as kramdown drops a line of it.
    EndOfBlock,
    /// A `!!!` that starts the value, which opens a box in Python-Markdown.
    Admonition,
}

impl Site {
    /// Any CommonMark reader.
    pub(crate) const PLAIN: Self = Self {
        parser: Parser::CommonMark { marks: "*_~" },
        joined: &[],
        escaped: &[],
        wrapped: &[],
        closing: None,
        closes_urls: true,
        reads_hidden_text: false,
        live_fences: &[],
        reads_tags: true,
        is_mdx: false,
        backslashed: None,
        has_old_readers: false,
        chat: None,
    };

    /// The name that `info` starts with, unless the site would run or draw a fence of that name.
    pub(crate) fn language<'a>(&self, info: &'a str) -> &'a str {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_+.#-".contains(c);
        let name = chars::trim(info).split(|c| !is_in_name(c)).next();
        let is_live =
            |name: &str| (self.live_fences.iter()).any(|it| it.eq_ignore_ascii_case(name));
        name.filter(|name| !is_live(name)).unwrap_or_default()
    }

    /// Whether `pattern` acts here.
    pub(crate) fn has(&self, pattern: Pattern) -> bool {
        self.joined.contains(&pattern) || self.escaped.contains(&pattern)
    }

    /// A break in a cell, or a space where its tag would show.
    pub(crate) fn line_break(&self) -> &'static str {
        match (self.reads_tags, self.is_mdx) {
            (false, _) => " ",
            (_, true) => "<br />",
            _ => "<br>",
        }
    }

    /// Whether a URL may link to itself.
    pub(crate) fn leaves_urls(&self) -> bool {
        !self.has(Pattern::WebUrl) && !self.has(Pattern::AnyUrl)
    }

    /// `value` without what only a model would read, if this is for one.
    pub(crate) fn visible<'v>(&self, value: &'v str) -> Cow<'v, str> {
        match self.reads_hidden_text {
            true => chars::without_tags(value),
            false => Cow::Borrowed(value),
        }
    }
}
