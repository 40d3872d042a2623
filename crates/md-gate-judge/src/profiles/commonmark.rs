//! A page that links, notifies and typesets nothing by itself.

use super::definition::{Definition, Probes, Recipe};
use crate::level::Level;
use crate::read::{COMRAK, PULLDOWN, Syntax};
use crate::rules::Rule;
use crate::site::Site;

pub(super) const PROFILE: Definition = Definition {
    name: "commonmark",
    syntax: Syntax {
        readers: &[COMRAK, PULLDOWN],
        extensions: &[],
        line_break: None,
        site: &Site::PLAIN,
    },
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
