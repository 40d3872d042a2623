//! What mends a fault.

use crate::kind::Kind;

/// What mends a fault, before the formatter's language is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remedy {
    /// The escaper for the value's context.
    Escape,
    /// One call on the finished output, for all fields.
    StripControls,
    /// A change of another kind.
    Advice {
        /// What to do, in any language.
        text: &'static str,
        /// The item of `md_safe` that does it.
        helper: Option<&'static str>,
    },
}

impl Remedy {
    /// For text that is shortened or folded when it is Markdown already.
    pub const CUT_FIRST: Self = Self::with_helper(
        "Cut or wrap the value before it is escaped, and never cut finished Markdown.",
        "clip",
    );

    /// For syntax with nothing in it.
    pub(crate) const LEAVE_OUT: Self = Self::advice(
        "When the value is blank, leave out its label and delimiters too, or write a placeholder.",
    );

    /// For a value that is meant as Markdown, on a page that is read as MDX.
    pub const KEEP_FROM_MDX: Self = Self::advice(
        "Outside code, write each `<` of the value as `&lt;` and each `{` as `&#123;`, in place of any backslash escape, and write the first letter of an `import` or `export` that starts a line as a numeric entity.",
    );

    /// For a value of several lines, which have to stay in a `container`.
    pub fn keep_lines_in(container: Kind) -> Self {
        Self::advice(match container {
            Kind::Cell => "Join the value's lines with `<br>`, as a row is one line.",
            Kind::Quote | Kind::Alert => {
                "Start each later line with `>` and a space, the empty ones too."
            }
            Kind::Footnote => "Indent each later line by four spaces.",
            _ => "Indent each later line as far as the text of its list item.",
        })
    }

    /// Advice for which `md_safe` has nothing.
    pub const fn advice(text: &'static str) -> Self {
        Self::Advice { text, helper: None }
    }

    /// Advice, and the item of `md_safe` that follows it.
    pub const fn with_helper(text: &'static str, helper: &'static str) -> Self {
        Self::Advice {
            text,
            helper: Some(helper),
        }
    }

    /// What to do, in words that suit every language and context.
    pub fn text(self) -> &'static str {
        match self {
            Self::Escape => "Escape the value for the place where it lands.",
            Self::StripControls => {
                "In the finished output, write U+FFFD for each control character but tab, LF and CR, and for U+202A to U+202E, U+2066 to U+2069 and U+E0000 to U+E007F."
            }
            Self::Advice { text, .. } => text,
        }
    }

    /// The item of `md_safe` that does it.
    pub fn helper(self) -> Option<&'static str> {
        match self {
            Self::Escape => Some("Escaper"),
            Self::StripControls => Some("strip_controls"),
            Self::Advice { helper, .. } => helper,
        }
    }
}
