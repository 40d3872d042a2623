//! `bare-url`, `mention` and `math`: what a forge finds in the text after it is parsed.

use super::facts::resolve_escapes;
use super::{Breach, Value};
use crate::chars::excerpt;
use crate::read::Reading;
use crate::rule::Rule;
use crate::tree::{Kind, NodeRef, Tree};

type Document<'a> = (&'a Reading, &'a Tree);
type Finder = for<'a> fn(Document<'a>) -> Vec<String>;

/// Each rule, what a value needs to be its cause, and what the page does.
const CHECKS: [(Rule, &[&str], Finder, &str); 3] = [
    (
        Rule::BareUrl,
        &["://", "www.", "@"],
        addresses,
        "becomes a link",
    ),
    (
        Rule::Mention,
        &["@", "#", "GH-", "gh-"],
        mentions,
        "notifies or links",
    ),
    (Rule::Math, &["$"], formulas, "is typeset as math"),
];

pub(super) fn breach(
    clean: Document<'_>,
    hostile: Document<'_>,
    values: &[Value<'_>],
) -> Option<Breach> {
    let could_cause = |byte: &u8| b":.@#-$".contains(byte);
    if !values
        .iter()
        .any(|value| value.text.as_bytes().iter().any(could_cause))
    {
        return None;
    }
    CHECKS.iter().find_map(|(rule, causes, find, effect)| {
        let is_cause = |value: &Value<'_>| causes.iter().any(|cause| value.text.contains(cause));
        let after = values.iter().any(is_cause).then(|| find(hostile))?;
        let before = (!after.is_empty()).then(|| find(clean))?;
        let new = after.iter().find(|each| !before.contains(each))?;
        (after.len() > before.len()).then(|| (*rule, format!("{} {effect}", excerpt(new))))
    })
}

/// The text outside code, links and images.
fn plain_text(tree: &Tree) -> impl Iterator<Item = NodeRef<'_>> {
    let is_exempt = |kind: Kind| kind.is_code() || matches!(kind, Kind::Link | Kind::Image);
    tree.of_kind(Kind::Text)
        .filter(move |leaf| !leaf.is_within(is_exempt))
}

fn addresses((_, tree): Document<'_>) -> Vec<String> {
    let mut found = Vec::new();
    for leaf in plain_text(tree)
        .filter(|leaf| memchr::memchr3(b':', b'.', b'@', leaf.literal().as_bytes()).is_some())
    {
        let words = leaf.literal().split_whitespace();
        found.extend(
            words
                .filter(|word| has_url(word) || has_email(word))
                .map(str::to_owned),
        );
    }
    found
}

fn has_url(word: &str) -> bool {
    if !word.contains([':', '.']) {
        return false;
    }
    let is_host = |rest: &str| rest.starts_with(char::is_alphanumeric);
    let with_scheme = word.match_indices("://").any(|(at, _)| {
        let scheme = word[..at].rsplit(|c: char| !c.is_ascii_alphabetic()).next();
        let known = |name: &&str| scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(name));
        ["http", "https", "ftp"].iter().any(known) && is_host(&word[at + 3..])
    });
    with_scheme
        || word.match_indices("www.").any(|(at, _)| {
            (at == 0 || word[..at].ends_with(['*', '_', '~', '('])) && is_host(&word[at + 4..])
        })
}

fn has_email(word: &str) -> bool {
    word.match_indices('@').any(|(at, _)| {
        let in_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
        let host = word[at + 1..]
            .split(|c| !in_host(c))
            .next()
            .unwrap_or_default();
        word[..at].ends_with(|c| in_host(c) || c == '+') && host.trim_matches('.').contains('.')
    })
}

fn mentions((_, tree): Document<'_>) -> Vec<String> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut found = Vec::new();
    for text in plain_text(tree).map(NodeRef::literal) {
        for at in memchr::memchr3_iter(b'@', b'#', b'-', text.as_bytes()) {
            let name = text[at + 1..]
                .split(|c| !in_word(c))
                .next()
                .unwrap_or_default();
            let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
            let start = match &text[at..=at] {
                "@" => Some(at),
                "#" if is_number && !text[..at].ends_with('&') => Some(at),
                "-" if is_number => (at.checked_sub(2)).filter(|start| {
                    text.get(*start..at)
                        .is_some_and(|gh| gh.eq_ignore_ascii_case("gh"))
                }),
                _ => None,
            };
            if let Some(start) =
                start.filter(|start| !name.is_empty() && !text[..*start].ends_with(in_word))
            {
                found.push(text[start..=at + name.len()].to_owned());
            }
        }
    }
    found
}

/// A formula has to be in the text, and in the source with both dollars unescaped.
fn formulas((reading, tree): Document<'_>) -> Vec<String> {
    if !tree.has_positions {
        return Vec::new();
    }
    let mut blocks: Vec<(NodeRef<'_>, String)> = Vec::new();
    for leaf in tree
        .of_kind(Kind::Text)
        .filter(|leaf| leaf.literal().contains('$'))
    {
        let block = leaf.lineage().find(|node| !node.kind().is_inline());
        match (
            block.filter(|_| !leaf.is_within(Kind::is_code)),
            blocks.last_mut(),
        ) {
            (Some(block), Some((last, text))) if last.index() == block.index() => {
                text.push_str(leaf.literal())
            }
            (Some(block), _) if !block.is_html() => blocks.push((block, leaf.literal().to_owned())),
            _ => {}
        }
    }
    let typeset = blocks.iter().filter_map(|(block, text)| {
        formula(&resolve_escapes(reading.source_of(*block)).1)?;
        formula(text).map(str::to_owned)
    });
    typeset.collect()
}

fn formula(text: &str) -> Option<&str> {
    let dollars: Vec<usize> = text.match_indices('$').map(|(at, _)| at).collect();
    dollars.windows(2).find_map(|pair| {
        let inside = &text[pair[0] + 1..pair[1]];
        let is_price = text[pair[1] + 1..].starts_with(|c: char| c.is_ascii_digit());
        (!inside.is_empty() && inside.trim() == inside && !is_price)
            .then(|| &text[pair[0]..=pair[1]])
    })
}
