//! What a formatter has declared about a field.

use crate::clean::Clean;
use crate::kind::Kind;
use crate::origin::Origin;

/// What a formatter has declared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy<'a> {
    /// The only origins that a value may give a link or an image. Empty for no such list.
    pub origins: &'a [Origin],
    /// The syntax that the value may use.
    pub markup: Markup,
    /// The rest of the value that a probe lies in. Its `markup` may take that in too.
    pub rest: [&'a str; 2],
}

/// The syntax that a value may use on purpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markup {
    /// None: it is text.
    #[default]
    Text,
    /// Code spans, emphasis and issue numbers.
    Inline,
    /// Any, as long as it stays in its container and leaves the rest of the page alone.
    Markdown,
}

impl Policy<'_> {
    /// The marks of the code spans and emphasis that the `rest` of the value makes on the clean page.
    /// A probe may undo those, and a formatter may escape them.
    pub(crate) fn own_marks(self, clean: &Clean) -> String {
        if self.markup == Markup::Text || self.rest == [""; 2] {
            return String::new();
        }
        let value = self
            .rest
            .join(clean.markers().first().map_or("", String::as_str))
            .to_lowercase();
        let nodes = clean.reading().reference_tree().nodes();
        let spans = nodes.filter(|it| Markup::Inline.may_make(it.kind()));
        let sources = spans.map(|it| clean.reading().source_of(it).to_lowercase());
        let marks = sources
            .filter(|it| value.contains(it))
            .filter_map(|it| it.chars().next());
        marks.filter(|it| "`*_".contains(*it)).collect()
    }
}

impl Markup {
    /// The containers that a body opens with the last line of its `start`, the outermost first.
    /// The rest of the body is free to leave them.
    pub(crate) fn opened_by(self, start: &str) -> Vec<Kind> {
        let line = start.rsplit('\n').next().filter(|_| self == Self::Markdown);
        let marks = line.into_iter().flat_map(str::split_whitespace);
        let kinds =
            marks.map_while(
                |mark| match mark.trim_start_matches(|c: char| c.is_ascii_digit()) {
                    "." | ")" if mark.len() > 1 => Some(&[Kind::List, Kind::Item][..]),
                    "-" | "*" | "+" if mark.len() == 1 => Some(&[Kind::List, Kind::Item]),
                    ">" if mark.len() == 1 => Some(&[Kind::Quote]),
                    _ if mark.bytes().all(|it| it == b'#') => Some(&[Kind::Heading]),
                    _ => None,
                },
            );
        kinds.flatten().copied().collect()
    }

    pub(crate) fn may_make(self, kind: Kind) -> bool {
        match self {
            Self::Text => false,
            Self::Inline => matches!(kind, Kind::Code | Kind::Emphasis | Kind::Strong),
            Self::Markdown => true,
        }
    }
}
