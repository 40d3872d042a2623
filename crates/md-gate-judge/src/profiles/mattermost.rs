//! A Mattermost post, as its web client shows it. The server fetches the first URL in one for a
//! preview.

mod block;
mod inline;
mod line;
mod link;
mod post;
mod url;
mod wrapper;

use super::definition::{Definition, Probes, Recipe};
use crate::level::Level;
use crate::read::{Extension, Syntax};
use crate::rules::Rule;
use crate::site::{Reference, Site};

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "mattermost",
    syntax: Syntax {
        readers: &[post::READER],
        extensions: &[Extension::TaskLists, Extension::Autolinks],
        line_break: Some('\u{2424}'),
        site: &Site {
            keeps_line_breaks: true,
            references: &[Reference::name("@")],
            searches_labels: true,
            live_fences: &["latex", "tex"],
            ..Site::PLAIN
        },
    },
    levels: &[(Rule::BareUrl, Level::Error)],
    harmless: &[],
    probes: Probes {
        inner: &[" tel:12 ", " www1.evil.invalid ", " @channel ", " :smile: ", "%"],
        ..Probes::NONE
    },
    recipe: Recipe {
        first: &["Write U+2424, which Mattermost takes for a line break, as a space."],
        text: &[r"For Mattermost, which shows most backslashes, write each backtick and each of `\ * _ ~ $ [ ] < > & | # ! ( + - = .` as a numeric entity, such as `&#60;`."],
        names: &["To keep names and addresses from linking, put a word joiner, U+2060, into the value before it is escaped: after each `@`, on both sides of each `:`, and before each `/` and the dot of `www.`."],
        fence_in_item: Some("Write the block after the list: on Mattermost a rule or a link definition ends an item, even inside a fence."),
        in_code: None,
        escapes_pipe_in_code: false,
        ..Recipe::USUAL
    },
};
