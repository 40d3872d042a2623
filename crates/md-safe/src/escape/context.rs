//! Where on a line a value lands.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    Text,
    Cell,
    Heading,
    /// Any of those three.
    Anywhere,
    /// The same, with the value's code spans, emphasis and issue numbers kept.
    Inline,
    Label,
    Html,
}
