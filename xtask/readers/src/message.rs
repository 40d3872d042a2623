//! What the parser of a chat site makes of a message.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(default)]
pub(super) struct Message {
    /// Why the parser gave up. The rest is then empty.
    pub(super) refused: Option<String>,
    /// What shows. A mention, a widget or a shortcode on Discord is as it was written.
    pub(super) text: String,
    pub(super) spans: Vec<Span>,
}

/// Bytes of [`Message::text`] that are more than text.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
    /// `bold`, `italic`, `underline`, `strike`, `spoiler`, `code`, `fence`, `quote`, `link`,
    /// `mention` for what pings, or `widget` for a time, a custom emoji, a channel or a command.
    /// Discord also has `heading`, `subtext`, `list`, `item`, `bare-url` and `shortcode`.
    pub(super) kind: String,
    /// A link's address, or a fence's language.
    pub(super) detail: String,
}
