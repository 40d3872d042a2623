//! The parts of a message.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Bold,
    Italic,
    Underline,
    Strike,
    Spoiler,
    Code,
    Fence,
    Link,
    /// A link that shows its address.
    Autolink,
    /// A mention, a date or a custom emoji, which an id names.
    Reference,
    Quote,
    Heading,
    Item,
}

impl Style {
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Code | Self::Fence)
    }

    /// Whether it takes whole lines.
    pub(crate) fn is_block(self) -> bool {
        matches!(self, Self::Quote | Self::Heading | Self::Item)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Text that needs no escape.
    Plain,
    /// An escape, an entity or a reference, which shows as its last character and is never cut.
    Spelled,
    /// Text to escape.
    Value,
    /// Text to escape, in a URL that stays live.
    Address,
    Open(Style),
    Close(Style),
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: Cow<'a, str>,
    /// Of an opener, its partner.
    pub(crate) closer: Cow<'a, str>,
    /// Of a link's opener, the URL if a value had a part in it, and whether that chose the host.
    pub(crate) url: Option<(String, bool)>,
    /// Whether the template spells it. Two such tokens are left to touch as they did.
    pub(crate) is_own: bool,
    /// Whether any name with a dot in it is kept from linking.
    pub(crate) is_untrusted: bool,
}

impl<'a> Token<'a> {
    pub(crate) fn new(kind: Kind, text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            kind,
            text: text.into(),
            closer: Cow::Borrowed(""),
            url: None,
            is_own: false,
            is_untrusted: false,
        }
    }

    /// The style that an opener opens.
    pub(crate) fn style(&self) -> Style {
        match self.kind {
            Kind::Open(style) => style,
            _ => Style::Reference,
        }
    }

    pub(crate) fn shown(&self) -> &str {
        match self.kind {
            Kind::Open(_) | Kind::Close(_) => "",
            Kind::Spelled => {
                &self.text[self.text.char_indices().next_back().map_or(0, |it| it.0)..]
            }
            _ => &self.text,
        }
    }
}

/// The text that `tokens` show.
pub(crate) fn shown(tokens: &[Token<'_>]) -> String {
    tokens.iter().map(Token::shown).collect()
}

/// The openers whose closers are still to come, outermost first.
#[derive(Clone, Default)]
pub(crate) struct Open<'t>(pub(crate) Vec<(Style, &'t Token<'t>)>);

impl<'t> Open<'t> {
    pub(crate) fn pass(&mut self, token: &'t Token<'t>) {
        match token.kind {
            Kind::Open(style) => self.0.push((style, token)),
            // A template's emphasis may outlast a line of a quote.
            Kind::Close(style) => {
                if let Some(at) = self.0.iter().rposition(|it| it.0 == style) {
                    self.0.remove(at);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn has(&self, test: impl Fn(Style) -> bool) -> bool {
        self.0.iter().any(|it| test(it.0))
    }
}
