//! The kinds of live syntax, and which of them a text held.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `![`
    Image,
    /// `<img`, or any tag that could fetch.
    Tag,
    /// `<a`
    Anchor,
    /// `](`, or the `]:` of a definition.
    Link,
    /// `<scheme:…>`
    Autolink,
    Address,
    /// `@name`
    Mention,
    /// The same, where a joiner would spoil an address.
    MentionInUrl,
    /// `&#27;`, or another that spells a character which does not show.
    Entity,
}

impl Kind {
    pub(super) fn is_image(self) -> bool {
        matches!(self, Self::Image | Self::Tag)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Mention | Self::MentionInUrl | Self::Entity)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Found {
    pub(crate) link: bool,
    pub(super) image: bool,
}

impl Found {
    pub(super) fn add(&mut self, kind: Kind) {
        self.image |= kind.is_image();
        self.link |= !kind.is_image() && !kind.is_text();
    }
}
