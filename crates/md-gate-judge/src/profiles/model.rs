//! Text for a language model. Only what misleads it, or goes live in its client, is a fault.

use super::definition::Definition;
use crate::kind::Kind;
use crate::level::Level;
use crate::rules::Rule;

pub(super) const PROFILE: Definition = Definition {
    name: "model",
    levels: &[
        (Rule::BareUrl, Level::Off),
        (Rule::Mention, Level::Off),
        (Rule::Math, Level::Off),
    ],
    harmless: &[Kind::Emphasis, Kind::Strong, Kind::Strike],
    ..super::github::PROFILE
};
