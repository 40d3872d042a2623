//! An MDX page with GitHub's extensions, as documentation sites build it.

use super::definition::{Definition, ESCAPE_TEXT, Probes, Recipe};
use crate::level::Level;
use crate::read::{Extension, MDX, Syntax};
use crate::rules::Rule;
use crate::site::Site;

pub(super) const PROFILE: Definition = Definition {
    name: "mdx",
    syntax: Syntax {
        readers: &[MDX],
        extensions: &[
            Extension::TaskLists,
            Extension::Footnotes,
            Extension::Autolinks,
        ],
        line_break: None,
        site: &Site {
            live_fences: &["mermaid", "math", "mdx-code-block"],
            ..Site::PLAIN
        },
    },
    levels: &[
        (Rule::BareUrl, Level::Off),
        (Rule::Mention, Level::Off),
        (Rule::Math, Level::Off),
        (Rule::Emoji, Level::Off),
    ],
    harmless: &[],
    probes: Probes {
        inner: &["{x}", "{", "}", "\\{x}", "<3", "<T />", " <= "],
        line_starts: &["import ", "export ", "import 'x'//"],
        ..Probes::NONE
    },
    recipe: Recipe {
        text: &[
            ESCAPE_TEXT,
            "For MDX, also put a backslash before any other `{`, and write the first letter of a leading `import` or `export` as a numeric entity.",
        ],
        ..Recipe::USUAL
    },
};
