//! Puts a fault's remedy into words, for the value's place and the formatter's language.

mod md_safe;
mod recipe;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use md_gate_judge::{Context, Fault, Kind, Markup, Placement, Profile, Remedy};

use crate::language::Language;

const CONTAIN_MARKDOWN: &str = "Trim the value, and read it with a Markdown parser. Put a backslash before a rule on its first line, each `<` that starts HTML and each link that has an unsafe scheme, until it finds none. Then close a fence that is left open.";

/// What decides the words, beside the fault.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances {
    pub(crate) language: Language,
    pub(crate) profile: Profile,
    pub(crate) markup: Markup,
    pub(crate) is_address: bool,
}

/// A place that has an escaper of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Text,
    Quote,
    Cell,
    Heading,
    Label,
    Destination,
    LinkTitle,
    Code,
    CodeInCell,
    Fence,
    FenceLanguage,
    Html,
}

impl Place {
    pub(crate) fn of(placement: &Placement) -> Self {
        match placement.context {
            Context::LinkDestination if placement.holder == Kind::Title => Self::LinkTitle,
            Context::LinkDestination => Self::Destination,
            Context::TableCell => Self::Cell,
            Context::Heading => Self::Heading,
            Context::LinkLabel => Self::Label,
            Context::Fence if placement.holder == Kind::Info => Self::FenceLanguage,
            Context::Fence => Self::Fence,
            Context::CodeSpan if placement.in_cell => Self::CodeInCell,
            Context::CodeSpan => Self::Code,
            Context::Blockquote => Self::Quote,
            Context::Html => Self::Html,
            Context::ListItem | Context::Prose => Self::Text,
        }
    }

    /// How a sentence about it starts.
    fn lead(self) -> &'static str {
        match self {
            Self::Text => "In text",
            Self::Quote => "In the quote",
            Self::Cell => "In the cell",
            Self::Heading => "In the heading",
            Self::Label => "In the link's label",
            Self::Destination => "In the link's address",
            Self::LinkTitle => "In the link's title",
            Self::Code => "For the code span",
            Self::CodeInCell => "For the code span in the cell",
            Self::Fence => "For the code block",
            Self::FenceLanguage => "For the code block's language",
            Self::Html => "In HTML",
        }
    }
}

/// The sentences of the fix. Those that several faults of a field share are equal.
/// `characters` are all that get through with faults of this kind.
pub(crate) fn steps(
    fault: &Fault,
    characters: &BTreeSet<char>,
    circumstances: Circumstances,
) -> Vec<String> {
    let (Remedy::Escape, Some(placement)) = (fault.remedy, &fault.placement) else {
        return vec![in_words(fault.remedy, circumstances.language)];
    };
    let place = Place::of(placement);
    let keep_lines = (placement.container()).map(|it| Remedy::keep_lines_in(it).text().to_owned());
    let only_breaks = characters.contains(&'\n') && characters.iter().all(|c| c.is_whitespace());
    let own = |step: &str| vec![step.to_owned()];
    let (mut steps, has_lines) = match (place, circumstances.markup, circumstances.language) {
        (Place::Text | Place::Quote, Markup::Markdown, _) => (own(CONTAIN_MARKDOWN), true),
        (Place::Text | Place::Quote, ..) if only_breaks && keep_lines.is_some() => {
            (own("Trim each line of the value."), true)
        }
        (.., Language::Rust) => (own(&md_safe::step(place, circumstances)), false),
        (.., Language::Other) => (recipe::steps(place, fault.rule, circumstances), false),
    };
    steps.extend(keep_lines.filter(|_| has_lines || place == Place::Fence));
    steps
}

/// A remedy for a value in no known place.
pub(crate) fn in_words(remedy: Remedy, language: Language) -> String {
    match (remedy, remedy.helper(), language) {
        (Remedy::StripControls, _, Language::Rust) => {
            "Pass the finished output through `md_safe::strip_controls`.".to_owned()
        }
        (_, Some(helper), Language::Rust) => format!("{} See `md_safe::{helper}`.", remedy.text()),
        _ => remedy.text().to_owned(),
    }
}
