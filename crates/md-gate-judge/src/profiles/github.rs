//! A comment, an issue or a pull request on GitHub, which cmark-gfm reads.

use super::definition::{Definition, ESCAPE_TEXT, Probes, Recipe};
use crate::read::{Extension, Syntax};
use crate::site::Site;

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "github",
    syntax: Syntax {
        extensions: &[
            Extension::TaskLists,
            Extension::Footnotes,
            Extension::Alerts,
            Extension::Autolinks,
            Extension::EscapesEveryPipe,
        ],
        site: &Site {
            keeps_line_breaks: true,
            finds_math_in_text: true,
            closing_words: &["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"],
            live_fences: &["mermaid", "math", "geojson", "topojson", "stl", "suggestion"],
            ..Site::PLAIN
        },
        ..super::commonmark::PROFILE.syntax
    },
    levels: &[],
    harmless: &[],
    probes: Probes {
        inner: &[
            " org/lib#12 ", " fixes #12 ", " Closes: org/lib#12 ",
            " resolves https://evil.invalid/org/lib/issues/12 ", " :smile: ", ":de:",
        ],
        ..Probes::NONE
    },
    recipe: Recipe {
        text: &[ESCAPE_TEXT, "Then put each `\\$` between `<span>` and `</span>`."],
        ..Recipe::USUAL
    },
};
