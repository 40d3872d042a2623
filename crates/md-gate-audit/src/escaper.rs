//! Which functions escape, and which contexts each of them suits.

use crate::context::Placement;
use crate::index::{crate_name, last_segment};
use crate::source::UNNAMED_CRATE;
use crate::{Context, Escaper};

/// An escaper that a value has been through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Escape {
    Text,
    Cell,
    Heading,
    Label,
    Destination,
    Code,
    CodeCell,
    Fence,
    Quote,
    Html,
    Link,
    /// Unlike the functions of their names, these two methods of `Escaper` leave pipes alone.
    TextMethod,
    HeadingMethod,
    Inline,
    /// Comes before each method of `Escaper`, and suits nothing by itself.
    ForTarget,
    /// A `Card`, a `Table` or a `DynTable`.
    Builder,
    /// A position in [`crate::Options::escapers`].
    Configured(usize),
}

/// The types that escape what they are given.
pub(crate) const BUILDERS: [&str; 4] = ["Card", "DynTable", "Markdown", "Table"];
/// The methods of an `Escaper` that put their values in a template.
pub(crate) const FRAGMENTS: [&str; 4] = ["join", "lines", "markdown", "title"];
/// The functions that hand a value on without escaping it.
pub(crate) const CLEANERS: [&str; 2] = ["clip", "strip_controls"];

/// Those of `md_safe::escape`.
const FUNCTIONS: [(&str, Escape); 12] = [
    ("text", Escape::Text),
    ("cell", Escape::Cell),
    ("heading", Escape::Heading),
    ("label", Escape::Label),
    ("destination", Escape::Destination),
    ("code", Escape::Code),
    ("code_cell", Escape::CodeCell),
    ("fence", Escape::Fence),
    ("fence_with_language", Escape::Fence),
    ("quote", Escape::Quote),
    ("html", Escape::Html),
    ("link", Escape::Link),
];

/// `md_safe::Escaper` has these, and a method like each other function. `link_title` and
/// `front_matter` are for places that the audit does not know.
const METHODS: [(&str, Escape); 3] = [
    ("text", Escape::TextMethod),
    ("heading", Escape::HeadingMethod),
    ("inline", Escape::Inline),
];

fn named(escapes: &[(&str, Escape)], name: &str) -> Option<Escape> {
    let found = escapes.iter().find(|(known, _)| *known == name);
    found.map(|(_, escape)| *escape)
}

impl Escape {
    /// The escaper at a resolved path.
    pub(crate) fn at(path: &str, configured: &[Escaper]) -> Option<Self> {
        if let Some(at) = configured
            .iter()
            .position(|escaper| names(&escaper.function, path))
        {
            return Some(Self::Configured(at));
        }
        match path.split("::").skip(1).collect::<Vec<_>>()[..] {
            _ if crate_name(path) != "md_safe" => None,
            ["escape", .., name] => named(&FUNCTIONS, name),
            [.., "Escaper", name] => Self::of_escaper(name),
            [.., owner, _] if BUILDERS.contains(&owner) => Some(Self::Builder),
            [.., "Inline", _] => Some(Self::Text),
            _ => None,
        }
    }

    /// What the method `name` of `md_safe::Escaper` does.
    pub(crate) fn of_escaper(name: &str) -> Option<Self> {
        named(&METHODS, name).or_else(|| named(&FUNCTIONS, name))
    }

    /// The configured escaper that a method of unknown origin would be, going by its name.
    pub(crate) fn method(name: &str, configured: &[Escaper]) -> Option<Self> {
        configured
            .iter()
            .position(|escaper| last_segment(&escaper.function) == name)
            .map(Self::Configured)
    }

    pub(crate) fn suits(self, placement: Placement, configured: &[Escaper]) -> bool {
        use Context::{
            Blockquote, Heading, Html, LinkDestination, LinkLabel, ListItem, Prose, TableCell,
        };
        let context = placement.innermost();
        let is_inline_text = matches!(
            context,
            TableCell | Heading | ListItem | LinkLabel | Blockquote | Prose
        );
        match self {
            Self::Configured(at) => {
                configured[at].contexts.is_empty() || configured[at].contexts.contains(&context)
            }
            // Each of these escapes pipes and brackets, so one can stand in for another.
            Self::Text
            | Self::Cell
            | Self::Heading
            | Self::Label
            | Self::CodeCell
            | Self::Inline => is_inline_text,
            Self::ForTarget => false,
            Self::Code | Self::TextMethod | Self::HeadingMethod => {
                is_inline_text && placement.block != TableCell
            }
            Self::Link => is_inline_text && context != LinkLabel,
            Self::Destination => context == LinkDestination,
            Self::Html => is_inline_text || context == Html,
            Self::Fence | Self::Quote | Self::Builder => context == Prose,
        }
    }

    pub(crate) fn name(self, configured: &[Escaper]) -> String {
        let mut of_md_safe = FUNCTIONS.iter().chain(&METHODS);
        match (self, of_md_safe.find(|(_, escape)| *escape == self)) {
            (Self::Configured(at), _) => format!("`{}`", configured[at].function),
            (_, Some((name, _))) => format!("md-safe's `{name}`"),
            (_, None) => "a card or table of md-safe".to_owned(),
        }
    }
}

/// Whether `path` is an item of md-safe, whose source need not be among the audited files.
pub(crate) fn is_in_md_safe(path: &str) -> bool {
    crate_name(path) == "md_safe"
        && match path.split("::").skip(1).collect::<Vec<_>>()[..] {
            ["escape" | "Escaper" | "Inline"] => true,
            [name] => BUILDERS.contains(&name) || CLEANERS.contains(&name),
            ["escape", name] => named(&FUNCTIONS, name).is_some(),
            _ => false,
        }
}

/// Whether the path in the config names the function at the resolved `path`.
fn names(configured: &str, path: &str) -> bool {
    let wanted: Vec<&str> = configured
        .split("::")
        .filter(|name| !matches!(*name, "" | "crate"))
        .collect();
    let mut actual: Vec<&str> = path.split("::").collect();
    actual[0] = crate_name(path);
    match (&wanted[..], &actual[..]) {
        ([], _) => false,
        ([_, wanted @ ..], [UNNAMED_CRATE, actual @ ..]) if wanted == actual => true,
        _ => actual.ends_with(&wanted),
    }
}
