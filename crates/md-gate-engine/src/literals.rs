//! The short strings, the numbers and the patterns of a formatter's source, one of which a branch
//! is likely to name.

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

/// What a formatter's source compares numbers with, and matches strings against.
#[derive(Default)]
pub(crate) struct Constants {
    /// Each with whether it may be a length or a count.
    pub(crate) numbers: Vec<(f64, bool)>,
    pub(crate) patterns: Vec<String>,
}

impl Constants {
    pub(crate) fn of<'s>(sources: impl Iterator<Item = &'s str>) -> Self {
        const MOST_NUMBERS: usize = 60;
        const MOST_PATTERNS: usize = 20;
        const COMPARING: [&str; 13] = [
            "==", "!=", " < ", " > ", "<=", ">=", "=>", "..", "case ", "-eq ", "-gt ", "-lt ",
            "-ge ",
        ];
        const CUTTING: [&str; 4] = ["const ", "take(", "chunks(", "truncate("];
        const COUNTING: [&str; 5] = ["len", "count", "size", "${#", "max"];
        const MATCHING: [&str; 7] = ["regex", "re.", "match", "=~", "grep", ".test(", "pattern"];
        let mut all = Self::default();
        for line in sources.flat_map(str::lines).filter(|it| it.len() < 400) {
            let lower = line.to_ascii_lowercase();
            let has = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
            let is_constant = (line.trim_start().split_once('=')).is_some_and(|(name, _)| {
                name.starts_with(char::is_uppercase) && name == name.to_uppercase()
            });
            let is_cut = is_constant || has(&CUTTING);
            if (is_cut || has(&COMPARING)) && !lower.contains("assert") {
                for number in numbers(line) {
                    all.add_number(number, is_cut || has(&COUNTING));
                }
            }
            if has(&MATCHING) {
                all.patterns.extend(patterns(line));
            }
        }
        all.numbers.truncate(MOST_NUMBERS);
        all.patterns.truncate(MOST_PATTERNS);
        all
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.patterns.is_empty()
    }

    fn add_number(&mut self, number: f64, is_length: bool) {
        match self.numbers.iter_mut().find(|(known, _)| *known == number) {
            Some((_, known)) => *known |= is_length,
            None => self.numbers.push((number, is_length)),
        }
    }
}

/// Those outside double quotes, but for 0 and 1, which every input gets.
fn numbers(line: &str) -> impl Iterator<Item = f64> {
    let code = line.split('"').step_by(2).flat_map(|it| it.split(".."));
    let words = code.flat_map(|it| it.split(|c: char| !(c.is_alphanumeric() || "_.-".contains(c))));
    let digits = words.filter(|it| {
        it.trim_start_matches('-')
            .starts_with(|c: char| c.is_ascii_digit())
    });
    let parsed = digits.filter_map(|it| {
        it.split(['u', 'i', 'f'])
            .next()?
            .replace('_', "")
            .parse()
            .ok()
    });
    parsed.filter(|it: &f64| ![0.0, 1.0].contains(it))
}

/// What stands between two quotes or two slashes, and has a pattern's marks.
fn patterns(line: &str) -> impl Iterator<Item = String> {
    const MARKS: [&str; 9] = ["\\d", "\\w", "\\s", "\\b", "]+", "]*", "]{", ".*", ".+"];
    let inside = ['"', '\'', '/'].into_iter().flat_map(move |quote| {
        let pieces = Vec::from_iter(line.split(quote));
        let closed = (1..pieces.len().saturating_sub(1)).step_by(2);
        closed.map(
            move |index| match quote != '"' || pieces[index - 1].ends_with(['r', '#']) {
                true => pieces[index].to_owned(),
                false => pieces[index].replace("\\\\", "\\"),
            },
        )
    });
    inside.filter(|it| it.starts_with('^') || MARKS.iter().any(|mark| it.contains(mark)))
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
    fn numbers_and_patterns_are_found_where_they_are_tested() {
        let source = r#"
            let width = 12; if (500..600).contains(&code) && name != "7" {
            if rows.len() > 1_000usize {
            static ID: Regex = Regex::new(r"^v\d+");
            if (/CVE-\d{4}/.test(note)) re.search("a\\w", note)
        "#;
        let Constants { numbers, patterns } = Constants::of([source].into_iter());
        assert_eq!(
            numbers[1..],
            [(500.0, false), (600.0, false), (1000.0, true)]
        );
        assert_eq!(patterns, [r"^v\d+", r"a\w", r"CVE-\d{4}"]);
    }

    #[test]
    fn the_values_of_a_sample_are_not_compared() {
        let source = r#"check(it => it.kind == "team", { "kind": "plain", labels: ["bug"] })"#;
        let found = literals([source].into_iter());
        let compared = found.iter().filter(|it| it.is_compared).map(|it| &*it.text);
        assert_eq!(Vec::from_iter(compared), ["team", "kind"]);
    }
}
