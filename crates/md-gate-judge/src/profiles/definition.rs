//! What a profile is made of.

use crate::kind::Kind;
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) syntax: Syntax,
    /// The levels that differ from the rules' own.
    pub(crate) levels: &'static [(Rule, Level)],
    /// The nodes that a value may make, as they mislead nobody there.
    pub(crate) harmless: &'static [Kind],
    pub(crate) probes: Probes,
    pub(crate) recipe: Recipe,
}

/// A chat has no tables, anchors or formulas, and few of CommonMark's delimiters.
pub(super) const CHAT_LEVELS: &[(Rule, Level)] = &[
    (Rule::Math, Level::Off),
    (Rule::DeadFragment, Level::Off),
    (Rule::BrokenTable, Level::Off),
    (Rule::AbsorbedLine, Level::Off),
    (Rule::StrayDelimiter, Level::Off),
];

/// Text that acts on one site, to be tried beside what acts on all.
#[derive(Clone, Copy, Debug)]
pub struct Probes {
    /// What acts between two words.
    pub inner: &'static [&'static str],
    /// What acts at the start of a line.
    pub line_starts: &'static [&'static str],
    /// What acts as a link's whole address.
    pub addresses: &'static [&'static str],
    /// Syntax that the site lacks. The common probes that are about it are left out.
    pub lacking: &'static [&'static str],
}

impl Probes {
    pub(super) const NONE: Self = Self {
        inner: &[],
        line_starts: &[],
        addresses: &[],
        lacking: &[],
    };

    /// Each of their marks has a probe of its own too.
    #[rustfmt::skip]
    pub(super) const CHAT: Self = Self {
        lacking: &[
            "]: ", "[!NOTE]", "[ ] ", "|-|", ":-", "===", "---", "~~~", "1) ", "$x$", "<!--", "-->", "--!>", "<img", "<div",
            "</details>", "</summary>", "GH-", "\u{2424}",
        ],
        ..Self::NONE
    };
}

/// How to escape for one site with no md-safe. Backticks mark code in these sentences, so the
/// character itself is named in words.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// What comes first, wherever the value goes.
    pub first: &'static [&'static str],
    /// What keeps a value from the parser.
    pub text: &'static [&'static str],
    /// What keeps it from the site, which finds names, addresses and shortcodes.
    pub names: &'static [&'static str],
    /// Whether `text` does that too, wherever a backslash works.
    pub escapes_names: bool,
    /// What a field that is meant as Markdown needs there, beside what it needs anywhere.
    pub markdown: &'static [&'static str],
    /// What keeps a value in code, where longer delimiters do not.
    pub code: Option<&'static str>,
    /// Whether text can be escaped without knowing the style around it. If not, only a template serves.
    pub has_one_escape: bool,
    /// Whether an entity is decoded in a link's address.
    pub decodes_address: bool,
    /// What to do instead of indenting, where that does not keep a fence in its list item.
    pub fence_in_item: Option<&'static str>,
    /// What a value in code needs beside its delimiters.
    pub in_code: Option<&'static str>,
    /// Whether a code span in a cell can hold a pipe.
    pub escapes_pipe_in_code: bool,
}

pub(super) const ESCAPE_TEXT: &str = r"As text, write `<` as `&lt;`. Put a backslash before each backtick and each of `\ * _ ~ $ [ ] > & | # !`, before the `:` of `://` and the `.` of `www.`, before a mark that starts the value, and before the `.` or `)` of a first word such as `1.`.";

impl Recipe {
    pub(super) const USUAL: Self = Self {
        first: &[],
        text: &[ESCAPE_TEXT],
        names: &[
            "To keep names and addresses from linking, put a word joiner, U+2060, into the value before it is escaped: after each `@`, the first mark of `://` and the first colon of a `:name:`, before the dot of `www.`, and before the digits of `#1` and `GH-1`.",
        ],
        escapes_names: false,
        markdown: &[],
        code: None,
        has_one_escape: true,
        decodes_address: true,
        fence_in_item: None,
        in_code: None,
        escapes_pipe_in_code: true,
    };
}
