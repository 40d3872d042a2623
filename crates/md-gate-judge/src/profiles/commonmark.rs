//! A page that links, notifies and typesets nothing by itself.

use super::definition::{Definition, Probes, Recipe};
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;

pub(super) const PROFILE: Definition = Definition {
    name: "commonmark",
    syntax: Syntax::PLAIN,
    levels: &[
        (Rule::BareUrl, Level::Off),
        (Rule::Mention, Level::Off),
        (Rule::Math, Level::Off),
        (Rule::Emoji, Level::Off),
    ],
    harmless: &[],
    probes: Probes::NONE,
    recipe: Recipe::USUAL,
};
