//! Puts a fault's remedy into words, for the value's place and the formatter's language.

mod md_safe;
mod recipe;

use md_gate_judge::{Context, Fault, Kind, Markup, Placement, Profile, Remedy};

use crate::language::Language;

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
pub(crate) fn steps(fault: &Fault, circumstances: Circumstances) -> Vec<String> {
    let Circumstances {
        language, markup, ..
    } = circumstances;
    let (Remedy::Escape, Some(placement)) = (fault.remedy, &fault.placement) else {
        return vec![in_words(fault.remedy, language)];
    };
    let place = Place::of(placement);
    let keep_lines = (placement.container()).map(|it| Remedy::keep_lines_in(it).text().to_owned());
    if markup == Markup::Markdown && matches!(place, Place::Text | Place::Quote) {
        let has_left = keep_lines.is_some() && fault.characters.iter().all(|c| c.is_whitespace());
        let disarm = (!has_left).then(|| disarm(language).to_owned());
        return disarm.into_iter().chain(keep_lines).collect();
    }
    let mut steps = match language {
        Language::Rust => vec![md_safe::step(place, circumstances)],
        Language::Other => recipe::steps(place, fault.rule, circumstances),
    };
    if place == Place::Fence {
        steps.extend(keep_lines);
    }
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

fn disarm(language: Language) -> &'static str {
    match language {
        Language::Rust => {
            "Pass the value through `md_safe::disarm`, which closes what it leaves open and keeps its tags and links from acting."
        }
        Language::Other => {
            "Pass the value through `md-gate disarm`, which closes what it leaves open and keeps its tags and links from acting."
        }
    }
}
