//! The short string literals of a formatter's source. A branch on a string names one of them.

use std::collections::HashSet;
use std::sync::Arc;

const LONGEST: usize = 40;
const MOST: usize = 1000;
/// What a line that compares a string has in it, in most languages.
const SIGNS: [&str; 20] = [
    "==", "!=", "=>", "\":", "':", "\" |", "| \"", "case ", "when ", " in ", "matches!", "const ",
    "eq ", "eq_", "equals", "with(", "contains", "includes", "strip_", "prefix",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Literal {
    pub(crate) text: String,
    /// Its line looks like a comparison.
    pub(crate) is_compared: bool,
}

/// Each once, the compared ones first, and otherwise in the order of `sources`.
pub(crate) fn literals<'s>(sources: impl Iterator<Item = &'s str>) -> Arc<[Literal]> {
    let mut all = Vec::new();
    for line in sources.flat_map(str::lines) {
        let mut texts = Vec::new();
        add_quoted(line, &mut texts);
        if !texts.is_empty() {
            let lower = line.to_ascii_lowercase();
            let is_compared = SIGNS.iter().any(|sign| lower.contains(sign));
            // What follows a key is data, such as a sample in a test, unless it is in a pattern.
            let is_data = |text: &str| {
                let before = &line[..text.as_ptr().addr() - line.as_ptr().addr() - 1];
                before.trim_end_matches([' ', '[']).ends_with(':') && !lower.contains("case ")
            };
            let each = texts.into_iter();
            all.extend(each.map(|text| (text, is_compared && !is_data(text))));
        }
    }
    all.sort_by_key(|(_, is_compared)| !is_compared);
    let mut seen = HashSet::new();
    let distinct = all.into_iter().filter(|(text, _)| seen.insert(*text));
    let each = distinct.take(MOST).map(|(text, is_compared)| Literal {
        text: text.to_owned(),
        is_compared,
    });
    each.collect()
}

/// No language is parsed, so an apostrophe opens a literal only if what follows looks like one.
fn add_quoted<'s>(mut rest: &'s str, found: &mut Vec<&'s str>) {
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let (quote, after) = rest[start..].split_at(1);
        rest = after;
        let Some((inside, after)) = after.split_once(quote) else {
            continue;
        };
        // A template in a string has its quotes escaped.
        let text = inside.strip_suffix('\\').unwrap_or(inside);
        if is_word_like(text) {
            found.push(text);
            rest = after;
        } else if quote == "\"" && text == inside {
            add_quoted(inside, found);
            rest = after;
        }
    }
}

fn is_word_like(text: &str) -> bool {
    text.len() <= LONGEST
        && !text.starts_with([' ', ')', ']'])
        && text.contains(char::is_alphanumeric)
        && (text.chars()).all(|c| c.is_alphanumeric() || "_-./:+![]() ".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_found_in_any_language_and_the_compared_come_first() {
        let source = r#"
            print("title", "a {} b") # it's "late"
            fn f<'a>(kind: &'a str) -> bool { kind == "team" }
            case `bot`: return x["k"] + 'feat: '
            "{% if s == \"high\" or s == 'low' %}"
        "#;
        let found = literals([source].into_iter());
        let texts: Vec<&str> = found.iter().map(|it| &*it.text).collect();
        let expected = ["team", "bot", "k", "feat: ", "high", "low", "title", "late"];
        assert_eq!(texts, expected);
    }

    #[test]
    fn the_values_of_a_sample_are_not_compared() {
        let source = r#"check(it => it.kind == "team", { "kind": "plain", labels: ["bug"] })"#;
        let found = literals([source].into_iter());
        let compared = found.iter().filter(|it| it.is_compared).map(|it| &*it.text);
        assert_eq!(Vec::from_iter(compared), ["team", "kind"]);
    }
}
