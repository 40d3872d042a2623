//! A message on Discord.

mod angled;
mod inline;
mod lines;
mod link;
mod styles;

use super::definition::{Definition, Probes, Recipe};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::{Extension, Message, Reader, Syntax};
use crate::rules::Rule;
use crate::site::{Site, Size};

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "discord",
    syntax: Syntax {
        readers: &[Reader::own("discord", |text, _, limits| Message::read("discord", text, limits, inline::parse))],
        extensions: &[Extension::Autolinks],
        line_break: None,
        site: &Site::chat(Size::OfSource(2000)),
    },
    levels: &[(Rule::Mention, Level::Error), (Rule::StrayDelimiter, Level::Error)],
    // `mention` reports it.
    harmless: &[Kind::Mention],
    probes: Probes {
        inner: &["@everyone", "@here", "<@1>", "||x||", "<t:1>", " :smile: ", "\n-# ", "\n>>> "],
        ..Probes::CHAT
    },
    recipe: Recipe {
        text: &[
            r"Put a backslash before each backtick and each of `\ * _ ~ | [ ] < > # - . : @`, and U+2060 after an underscore that ends the value.",
            "In a link's label, first put a space after the colon of `://`, since Discord drops a link whose label has an address.",
        ],
        escapes_names: true,
        code: Some("write each backtick as `ˋ`, U+02CB, since no escape works there"),
        decodes_address: false,
        ..Recipe::USUAL
    },
};
