//! Where the Markdown will be shown, as data.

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
}

/// What acts on a target.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) parser: Parser,
    /// What a word joiner has to keep inert. Where it is no kind of URL, a URL may link to itself.
    pub(crate) joined: &'static [Address],
    /// Whether a tag such as `<code>` is read as one.
    pub(crate) reads_tags: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parser {
    /// It follows the specification. `marks` are the characters that style the text between them.
    CommonMark { marks: &'static str },
    /// marked 0.3 and its forks, which find the end of a construct without minding backslashes.
    OldMarked,
}

/// What a site finds in text after it is decoded, so that no escape hides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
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
}

impl Target {
    pub(crate) const fn site(self) -> &'static Site {
        match self {
            Self::Github => &Site {
                parser: Parser::CommonMark { marks: "*_~$" },
                joined: &[Address::WebUrl, Address::Mention, Address::IssueNumber],
                reads_tags: true,
            },
            Self::GithubFile => &Site {
                parser: Parser::CommonMark { marks: "*_~$" },
                joined: &[],
                reads_tags: true,
            },
            Self::Commonmark => &Site {
                parser: Parser::CommonMark { marks: "*_~" },
                joined: &[],
                reads_tags: true,
            },
            Self::Model => &Site {
                parser: Parser::CommonMark { marks: "" },
                joined: &[],
                reads_tags: true,
            },
            Self::Mattermost => &Site {
                parser: Parser::OldMarked,
                joined: &[Address::AnyUrl, Address::OpenScheme, Address::Mention],
                reads_tags: false,
            },
        }
    }
}

impl Site {
    /// For output with no target, which has to hold on all of them.
    pub(crate) const ANY: &'static Self = &Self {
        parser: Parser::OldMarked,
        joined: &[Address::AnyUrl, Address::Mention, Address::IssueNumber],
        reads_tags: true,
    };

    pub(crate) fn leaves_urls(&self) -> bool {
        !self.joined.contains(&Address::WebUrl) && !self.joined.contains(&Address::AnyUrl)
    }
}
