//! A file in a repository on GitHub, where a name or a number links to nothing.

use super::definition::Definition;
use crate::level::Level;
use crate::rules::Rule;

pub(super) const PROFILE: Definition = Definition {
    name: "github-file",
    levels: &[(Rule::Mention, Level::Off)],
    ..super::github::PROFILE
};
