//! The mrkdwn text of a section in a Slack message. It is modelled from the documentation alone.

mod mrkdwn;

use super::definition::{Definition, Probes, Recipe};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::{Extension, Message, Reader, Syntax};
use crate::rules::Rule;
use crate::site::{Site, Size};

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "slack",
    syntax: Syntax {
        readers: &[Reader::own("slack", |text, _, limits| Message::read("slack", text, limits, mrkdwn::parse))],
        extensions: &[Extension::Autolinks],
        line_break: None,
        site: &Site::chat(Size::OfSource(3000)),
    },
    levels: &[(Rule::Mention, Level::Error)],
    // `mention` reports it.
    harmless: &[Kind::Mention],
    probes: Probes {
        inner: &["<!channel>", " @here ", " *x* ", " ~x~ ", " `x` ", " :smile: "],
        addresses: &["!channel"],
        ..Probes::CHAT
    },
    recipe: Recipe {
        text: &[
            "Write `&` as `&amp;`, `<` as `&lt;` and `>` as `&gt;`.",
            "Slack has no escape for its style marks, so write each backtick as `ˋ`, U+02CB, and `* _ ~` in their full-width forms, such as `＊`.",
        ],
        names: &["To keep names and addresses from linking, put a word joiner, U+2060, into the value before it is escaped: after each `@`, on both sides of each `:`, and before each `/` and the dot of `www.`."],
        code: Some("write `&` as `&amp;`, `<` as `&lt;` and `>` as `&gt;`, and each backtick as `ˋ`, U+02CB"),
        ..Recipe::USUAL
    },
};
