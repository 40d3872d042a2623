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
}

impl Kind {
    pub(super) fn is_image(self) -> bool {
        matches!(self, Self::Image | Self::Tag)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Found {
    pub(super) link: bool,
    pub(super) image: bool,
}

impl Found {
    pub(super) fn add(&mut self, kind: Kind) {
        if kind.is_image() {
            self.image = true;
        } else {
            self.link = true;
        }
    }
}
