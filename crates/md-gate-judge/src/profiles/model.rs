//! Text for a language model. Only what misleads it, or goes live in its client, is a fault.

use super::definition::{Definition, Probes, Recipe};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;
use crate::site::Site;

pub(super) const PROFILE: Definition = Definition {
    name: "model",
    syntax: Syntax {
        site: &Site {
            keeps_line_breaks: true,
            ..Site::PLAIN
        },
        ..super::github::PROFILE.syntax
    },
    levels: &[
        (Rule::BareUrl, Level::Off),
        (Rule::Mention, Level::Off),
        (Rule::Math, Level::Off),
        (Rule::Emoji, Level::Off),
        (Rule::HiddenText, Level::Warning),
    ],
    harmless: &[Kind::Emphasis, Kind::Strong, Kind::Strike],
    probes: Probes {
        inner: &["\u{e0068}\u{e0069}"],
        ..Probes::NONE
    },
    recipe: Recipe::USUAL,
};
