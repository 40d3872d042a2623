//! Where a value comes from, and how likely an outsider is to write syntax there.

use super::Case;
use super::evidence::has_word;
use super::ruling::Ruling;
use crate::flow::Content;
use crate::{Freedom, Origin};

#[rustfmt::skip]
const FREE_TEXT_WORDS: [&str; 27] = [
    "bio", "body", "caption", "changelog", "comment", "content", "desc", "description", "detail",
    "details", "doc", "docs", "excerpt", "explanation", "headline", "message", "msg", "note", "notes",
    "query", "readme", "reason", "snippet", "subject", "summary", "text", "title",
];
#[rustfmt::skip]
const TOKEN_WORDS: [&str; 21] = [
    "checksum", "date", "digest", "hash", "host", "href", "id", "ids", "link", "login", "num", "oid", "rev",
    "sha", "slug", "uri", "url", "urls", "username", "uuid", "version",
];

const PEOPLE: [&str; 5] = ["author", "authors", "contributor", "person", "user"];

pub(super) fn origin(case: &Case<'_>, ruling: &Ruling) -> Option<Origin> {
    let (name, own_name) = match &ruling.hole.source {
        Content::Field(field) => (
            format!("{}::{}", case.index[field.owner].name, field.name),
            &field.name,
        ),
        Content::ForeignField(name) => (format!("_::{name}"), name),
        Content::Parameter { name, .. } => (name.to_string(), name),
        _ => return None,
    };
    // The last word says what it is: `comment_url` is no comment.
    let last_word = own_name.rsplit(['_', '.']).next().unwrap_or_default();
    let owner = name.split("::").next().unwrap_or_default();
    let is_persons = PEOPLE
        .iter()
        .any(|word| owner.to_lowercase().ends_with(word));
    let freedom = match last_word {
        word if has_word(word, &FREE_TEXT_WORDS) => Freedom::FreeText,
        // Unlike a login.
        "name" | "names" if last_word == &**own_name && is_persons => Freedom::FreeText,
        word if has_word(word, &TOKEN_WORDS) => Freedom::Token,
        _ => Freedom::Name,
    };
    Some(Origin { name, freedom })
}
