//! A file in a repository on GitHub, where a name or a number links to nothing, and a URL may
//! link to itself so that it can be copied.

use super::definition::{Definition, Probes};
use crate::level::Level;
use crate::read::Syntax;
use crate::rules::Rule;
use crate::site::Site;

pub(super) const PROFILE: Definition = Definition {
    name: "github-file",
    syntax: Syntax {
        site: &Site {
            finds_math_in_text: true,
            live_fences: &["mermaid", "math", "geojson", "topojson", "stl"],
            ..Site::PLAIN
        },
        ..super::github::PROFILE.syntax
    },
    levels: &[
        (Rule::BareUrl, Level::Off),
        (Rule::Mention, Level::Off),
        (Rule::Action, Level::Off),
    ],
    harmless: &[],
    probes: Probes {
        inner: &[" :smile: ", ":de:"],
        ..Probes::NONE
    },
    recipe: super::github::PROFILE.recipe,
};
