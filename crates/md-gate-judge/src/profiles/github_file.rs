//! A file in a repository on GitHub, where a name or a number links to nothing, and a URL may
//! link to itself so that it can be copied.

use super::definition::Definition;
use crate::level::Level;
use crate::rules::Rule;

pub(super) const PROFILE: Definition = Definition {
    name: "github-file",
    levels: &[(Rule::BareUrl, Level::Off), (Rule::Mention, Level::Off)],
    ..super::github::PROFILE
};
