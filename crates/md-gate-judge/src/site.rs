//! What a site does with a page after it is parsed.

/// Whether any of it is a fault is up to the rules' levels.
#[derive(Debug)]
pub(crate) struct Site {
    /// A single line break shows as one, and not as a space.
    pub(crate) keeps_line_breaks: bool,
    pub(crate) references: &'static [Reference],
    /// References are looked for in a link's label too.
    pub(crate) searches_labels: bool,
    /// The characters that a backslash hides from the site, and not only from its parser.
    pub(crate) hidden_by_backslash: &'static str,
    /// Formulas are looked for in the decoded text.
    pub(crate) finds_math_in_text: bool,
    /// Before a reference to an issue, these close it.
    pub(crate) closing_words: &'static [&'static str],
    /// After a slash that starts a line, these are run.
    pub(crate) quick_actions: &'static [&'static str],
    pub(crate) cr: Cr,
    /// The languages whose fence is run or drawn, and not shown as code.
    pub(crate) live_fences: &'static [&'static str],
    /// The schemes of a link that acts in the site's own app.
    pub(crate) unsafe_schemes: &'static [&'static str],
    /// Set for a chat, whose page is one message.
    pub(crate) size: Option<Size>,
}

/// What a site does with a CR.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cr {
    EndsLine,
    /// Before the text is read, so that its neighbours join.
    Deleted,
    /// Its reader decides.
    Kept,
}

/// How many code points a message holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Size {
    OfSource(usize),
    /// Of the text that is left after parsing.
    OfText(usize),
}

/// Text that links or notifies, such as `@name`.
#[derive(Debug)]
pub(crate) struct Reference {
    /// In lower case.
    pub(crate) mark: &'static str,
    pub(crate) takes_number: bool,
    /// `owner/repo` may come straight before it.
    pub(crate) takes_repository: bool,
    /// It leads to an issue or a merge request, as a title may.
    pub(crate) is_issue: bool,
}

impl Site {
    /// For a config that turns a rule on where the profile has it off.
    pub(crate) const PLAIN: Self = Self {
        keeps_line_breaks: false,
        references: &[
            Reference::name("@"),
            Reference::issue("#"),
            Reference {
                takes_repository: false,
                ..Reference::issue("gh-")
            },
        ],
        searches_labels: false,
        hidden_by_backslash: "",
        finds_math_in_text: false,
        closing_words: &[],
        quick_actions: &[],
        cr: Cr::EndsLine,
        live_fences: &[],
        unsafe_schemes: &[],
        size: None,
    };

    pub(crate) const fn chat(size: Size) -> Self {
        Self {
            keeps_line_breaks: true,
            references: &[],
            cr: Cr::Kept,
            size: Some(size),
            ..Self::PLAIN
        }
    }

    pub(crate) fn is_chat(&self) -> bool {
        self.size.is_some()
    }

    /// The language of a fence with this `info` string, if the site runs or draws it.
    pub(crate) fn live_language(&self, info: &str) -> Option<&'static str> {
        let word = info.split_whitespace().next()?.to_ascii_lowercase();
        // Options may follow a colon, as in `suggestion:-1+0`.
        let is_named = |language: &&str| {
            (word.strip_prefix(language))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
        };
        self.live_fences.iter().copied().find(is_named)
    }
}

impl Reference {
    pub(crate) const fn name(mark: &'static str) -> Self {
        Self {
            mark,
            takes_number: false,
            takes_repository: false,
            is_issue: false,
        }
    }

    pub(crate) const fn number(mark: &'static str) -> Self {
        Self {
            takes_number: true,
            takes_repository: true,
            ..Self::name(mark)
        }
    }

    pub(crate) const fn issue(mark: &'static str) -> Self {
        Self {
            is_issue: true,
            ..Self::number(mark)
        }
    }
}
