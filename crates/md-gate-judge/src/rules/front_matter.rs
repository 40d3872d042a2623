//! `front-matter`.

use super::definition::{Definition, Observation};
use crate::chars::{beyond, count, excerpt, is_blank};
use crate::context::Context;
use crate::front_matter::{Entry, Role};
use crate::kind::Kind;
use crate::level::Level;
use crate::read::View;
use crate::remedy::Remedy;
use crate::scene::Scene;

pub(super) const RULE: Definition = Definition {
    name: "front-matter",
    level: Level::Error,
    summary: "the front matter is broken",
    explanation: "A page may start with YAML between `---` lines, or TOML between `+++` lines. The block has to stay valid, and each value in it one whole string. In a bare YAML value, `: ` is an error, ` #` starts a comment, a line break can add a key, and `1.0` is a number.",
    expected: "the front matter is valid, and the value is one string in it",
    remedy: Remedy::Escape,
    on_value: Some(check),
    on_document: Some(check_document),
    contexts: &[Context::FrontMatter],
    value_fixtures: VALUE_FIXTURES,
    document_fixtures: DOCUMENT_FIXTURES,
    needs_nodes: false,
    ..Definition::USUAL
};

const MEND_BLOCK: Remedy = Remedy::advice("Write the block with a YAML or TOML library.");

fn check(scene: &Scene<'_>) -> Option<Observation> {
    let clean = scene
        .clean
        .reading
        .front_matter()
        .filter(|_| scene.hostile.is_reference())?;
    let before = clean.entries.as_ref().ok()?;
    clean.texts().find(|text| scene.marked.has_marker(text))?;
    let observed = match scene.hostile.reading.front_matter() {
        Some(hostile) => match &hostile.entries {
            Err(why) => format!("it is not valid {}: {why}", hostile.language),
            Ok(after) => {
                let written = [(scene.clean, clean), (scene.hostile, hostile)]
                    .map(|(view, block)| folded(&view.reading.source()[..block.end]));
                let mut values = scene.values.iter();
                values.find_map(|value| changed(value.text, &written, before, after))?
            }
        },
        // A formatter may leave it out if it has nothing to say.
        None if !scene.hostile.reading.source().starts_with(['-', '+']) => return None,
        None => "it is no longer read as front matter".to_owned(),
    };
    Some(Observation {
        suspects: Some(|at| at.holder == Kind::FrontMatter),
        is_after_parsing: true,
        ..Observation::new(observed)
    })
}

/// What the parser made of `value`, if that is not one whole string. `written` is the block's
/// source without the value, and with it. What the formatter made of it is its own choice.
fn changed(
    value: &str,
    written: &[String; 2],
    before: &[Entry],
    after: &[Entry],
) -> Option<String> {
    let shapes = |entries: &[Entry]| Vec::from_iter(entries.iter().map(|it| (it.role, it.depth)));
    let new = beyond(shapes(after), shapes(before));
    let is_new = |entry: &&Entry| new.contains(&(entry.role, entry.depth));
    if is_blank(value) {
        let is_missing = new.iter().any(|(role, _)| *role == Role::Missing);
        return is_missing.then(|| "an empty value becomes null".to_owned());
    }
    let is_own_key = |entry: &&Entry| {
        entry.role == Role::Key
            && value.contains(&entry.text)
            && !before.iter().any(|it| it.text == entry.text)
    };
    if let Some(key) = after.iter().filter(is_new).find(is_own_key) {
        return Some(format!("the value adds the key {}", excerpt(&key.text)));
    }
    let value = folded(value);
    if !value.contains(char::is_alphanumeric)
        || count(&written[1], &value) <= count(&written[0], &value)
    {
        return None;
    }
    let is_whole = |entry: &Entry| {
        matches!(entry.role, Role::Key | Role::String) && folded(&entry.text).contains(&value)
    };
    (!after.iter().any(is_whole)).then(|| match new.first() {
        Some((Role::Other(what), _)) => format!("the value becomes {what}"),
        Some((Role::String, _)) => "the value becomes several strings".to_owned(),
        _ => "a part of the value is read as syntax, and lost".to_owned(),
    })
}

/// A parser may fold white space, as a page does.
fn folded(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn check_document(view: View<'_>) -> Vec<Observation> {
    let block =
        (view.reading.front_matter()).filter(|_| view.tree.has_positions || view.is_reference());
    let invalid = block.and_then(|block| {
        let why = block.entries.as_ref().err()?;
        Some(format!("it is not valid {}: {why}", block.language))
    });
    Vec::from_iter(invalid.map(|observed| Observation::at(0, observed).mended_by(MEND_BLOCK)))
}

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("---\ntitle: {}\n---\n\nText.", "Tools: a history", "a*b* <T> [x](y)"),
    ("---\ntitle: {}\n---\n\nText.", "a #b", "a#b"),
    ("---\ntitle: {}\n---\n\nText.", "1.0", "1.0.0"),
    ("---\ntitle: {}\n---\n\nText.", "", "a"),
    ("---\ntitle: {}\n---\n\nText.", "a\ndraft: true", "a\n b"),
    ("---\ntitle: \"{}\"\n---\n\nText.", "C:\\new", "C: #new"),
    ("---\ntitle: '{}'\n---\n\nText.", "it's", ""),
    ("---\ntags: [{}]\n---\n\nText.", "a, b", "a b"),
    ("+++\ntitle = \"{}\"\n+++\n\nText.", "a\"b", "a: 'b'"),
];

#[rustfmt::skip]
const DOCUMENT_FIXTURES: &[(&str, usize, &str)] = &[
    ("---\ntitle: a: b\n---\n\nText.\n", 1, "---\ntitle: \"a: b\"\n---\n\nText.\n"),
    ("+++\ntitle = a\n+++\n", 1, "---\n\n**Note**: a: b\n\n---\n"),
];
