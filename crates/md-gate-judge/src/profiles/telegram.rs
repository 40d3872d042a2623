//! A message that a bot sends on Telegram, in each of the three parse modes.

mod address;
mod html;
mod legacy;
mod markdown;

use super::definition::{Definition, Probes, Recipe};
use crate::level::Level;
use crate::read::{Message, Reader, Syntax};
use crate::rules::Rule;
use crate::site::{Reference, Site, Size};

/// MarkdownV2.
#[rustfmt::skip]
pub(super) const MARKDOWN: Definition = Definition {
    name: "telegram",
    syntax: Syntax {
        readers: &[Reader::own("telegram", |text, _, limits| Message::read("telegram", text, limits, markdown::parse))],
        extensions: &[],
        line_break: None,
        site: &Site {
            references: &[Reference::name("@")],
            unsafe_schemes: &["tg"],
            ..Site::chat(Size::OfText(4096))
        },
    },
    levels: &[(Rule::Emoji, Level::Off)],
    harmless: &[],
    probes: Probes {
        // The catalogue has the other reserved marks alone.
        inner: &[".", "-", "+=", "{}", "#"],
        addresses: &["tg://user?id=1"],
        ..Probes::CHAT
    },
    recipe: Recipe {
        text: &[r"Put a backslash before each backtick and each of `\ _ * [ ] ( ) ~ > # + - = | { } . !`."],
        names: &["To keep names and addresses from linking, put a word joiner, U+2060, into the value before it is escaped: after each `@` and the first mark of `://`, and before the dot of `www.`."],
        code: Some(r"put a backslash before each backtick and each of `\`"),
        decodes_address: false,
        ..Recipe::USUAL
    },
};

#[rustfmt::skip]
pub(super) const LEGACY: Definition = Definition {
    name: "telegram-legacy",
    syntax: Syntax {
        readers: &[Reader::own("telegram-legacy", |text, _, limits| Message::read("telegram-legacy", text, limits, legacy::parse))],
        ..MARKDOWN.syntax
    },
    probes: Probes { inner: &[], ..MARKDOWN.probes },
    recipe: Recipe {
        text: &[
            "Outside bold, italics and links, put a backslash before each backtick and each of `_ * [`, and U+2060 after a backslash that ends the value.",
            "Inside them no escape works, so write the mark that would end them in its full-width form, such as `＊`.",
        ],
        code: Some("write each backtick as `ˋ`, U+02CB, since no escape works there"),
        has_one_escape: false,
        ..MARKDOWN.recipe
    },
    ..MARKDOWN
};

#[rustfmt::skip]
pub(super) const HTML: Definition = Definition {
    name: "telegram-html",
    syntax: Syntax {
        readers: &[Reader::own("telegram-html", |text, _, limits| Message::read("telegram-html", text, limits, html::parse))],
        ..MARKDOWN.syntax
    },
    probes: Probes { inner: &["<b>x</b>", "<tg-spoiler>x</tg-spoiler>"], ..MARKDOWN.probes },
    recipe: Recipe {
        text: &["Write `&` as `&amp;`, `<` as `&lt;` and `>` as `&gt;`."],
        code: Some("write `&` as `&amp;`, `<` as `&lt;` and `>` as `&gt;`"),
        decodes_address: true,
        ..MARKDOWN.recipe
    },
    ..MARKDOWN
};
