//! Where the Markdown will be shown, as data.

use std::borrow::Cow;

use md_safe_places::Chars;

use crate::chars;

/// Where the Markdown will be shown. Each has the gate's profile of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A GitHub comment, issue or release. URLs, mentions and issue numbers get a word joiner.
    Github,
    /// A file that GitHub shows, such as a changelog.
    GithubFile,
    /// Any CommonMark reader, with tables and strikethrough.
    Commonmark,
    /// Text that a language model reads, such as a tool's result. It reads the source, so
    /// `__init__` and `*.rs` stay as they are, though a renderer may take them for emphasis.
    Model,
    /// A Mattermost post. URLs and mentions get a word joiner.
    Mattermost,
    /// A GitLab comment, issue or merge request. A backslash stops its references and quick actions.
    Gitlab,
    /// An MDX page, with or without GitHub's extensions.
    Mdx,
    /// A site that is unknown. It holds on all the others, and in prose and cells on Python-Markdown
    /// and kramdown, so it writes every joiner and more entities.
    Any,
}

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

impl Target {
    #[rustfmt::skip]
    pub(crate) const fn site(self) -> &'static Site {
        use Pattern::*;
        // Python-Markdown knows few others. Liquid reads a brace first, and kramdown a row's backticks.
        const PORTABLE: Chars = Chars::of(b"*[]()#>+-.!");
        match self {
            Self::Github => &Site {
                parser: Parser::CommonMark { marks: "*_~$" },
                joined: &[WebUrl, Mention, IssueNumber, Shortcode],
                wrapped: &[Formula],
                closing: Some(Closing {
                    words: &["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"],
                    key: Some("gh"),
                    reads_source: false,
                }),
                live_fences: &["mermaid", "math", "geojson", "topojson", "stl", "suggestion"],
                ..Site::PLAIN
            },
            Self::GithubFile => &Site {
                parser: Parser::CommonMark { marks: "*_~$" },
                wrapped: &[Formula, Shortcode],
                live_fences: &["mermaid", "math", "geojson", "topojson", "stl"],
                ..Site::PLAIN
            },
            Self::Commonmark => &Site::PLAIN,
            Self::Model => &Site {
                parser: Parser::CommonMark { marks: "" },
                reads_hidden_text: true,
                ..Site::PLAIN
            },
            Self::Mattermost => &Site {
                parser: Parser::OldMarked,
                joined: &[AnyUrl, OpenScheme, Mention, Shortcode],
                reads_tags: false,
                live_fences: &["latex", "tex"],
                ..Site::PLAIN
            },
            Self::Gitlab => &Site {
                parser: Parser::CommonMark { marks: "*_~$" },
                joined: &[InlineDiff],
                escaped: &[
                    WebUrl, AnyScheme, Mention, IssueNumber, MergeRequest, GitlabReference, Shortcode, Bracket,
                    QuickAction,
                ],
                closing: Some(Closing::GITLAB),
                live_fences: &["mermaid", "plantuml", "math", "suggestion", "glql"],
                ..Site::PLAIN
            },
            Self::Mdx => &Site {
                escaped: &[Script],
                closes_urls: false,
                is_mdx: true,
                live_fences: &["mermaid", "math", "mdx-code-block"],
                ..Site::PLAIN
            },
            Self::Any => &Site {
                parser: Parser::OldMarked,
                joined: &[AnyUrl, Mention, IssueNumber, Shortcode],
                escaped: &[QuickAction, Script, EndOfBlock, Admonition],
                closing: Some(Closing::GITLAB),
                live_fences: &[
                    "mermaid", "math", "geojson", "topojson", "stl", "suggestion", "latex", "tex", "plantuml", "glql",
                    "mdx-code-block",
                ],
                backslashed: Some(PORTABLE),
                has_old_readers: true,
                reads_hidden_text: true,
                ..Site::PLAIN
            },
        }
    }
}

impl Closing {
    /// GitLab's default pattern, which takes in GitHub's.
    #[rustfmt::skip]
    const GITLAB: Self = Self {
        words: &[
            "close", "closes", "closed", "closing", "fix", "fixes", "fixed", "fixing", "resolve", "resolves",
            "resolved", "resolving", "implement", "implements", "implemented", "implementing",
        ],
        key: None,
        reads_source: true,
    };
}

impl Site {
    const PLAIN: Self = Self {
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
    };

    /// For output with no target.
    pub(crate) const ANY: &'static Self = Target::Any.site();

    /// For text between `**`, which a star in it could keep from closing.
    pub(crate) fn in_bold(&'static self) -> &'static Self {
        const STARRED_MODEL: &Site = &Site {
            parser: Parser::CommonMark { marks: "*" },
            reads_hidden_text: true,
            ..Site::PLAIN
        };
        match self == Target::Model.site() {
            true => STARRED_MODEL,
            false => self,
        }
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
