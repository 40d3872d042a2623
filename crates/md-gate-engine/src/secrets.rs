//! Secrets that a run is given, and how they are kept out of what it prints and stores.
//!
//! The formatter gets the real values, so no verdict depends on any of this. It may cut, escape
//! or capitalise them, so they are found by runs of their letters and digits alone.

mod spot;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fmt;
use std::ops::Range;

use spot::Name;

use crate::error::Error;
use crate::input::Json;

/// So many letters and digits in a row give a secret away. Fewer would be found in other words.
const RUN: usize = 8;
const SHORTEST: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets {
    /// The words of each, in lower case.
    known: Vec<Vec<String>>,
    /// The index of a secret by each of its runs, or by the whole if it is shorter than one.
    runs: HashMap<Vec<char>, usize>,
}

impl Secrets {
    pub fn of_environment(variables: impl Iterator<Item = (OsString, OsString)>) -> Self {
        let mut secrets = Self::default();
        for (name, value) in variables {
            secrets.note_setting(&name.to_string_lossy(), &value.to_string_lossy());
        }
        secrets
    }

    pub fn of_samples<'j>(samples: impl IntoIterator<Item = &'j Json>) -> Self {
        let mut secrets = Self::default();
        (samples.into_iter()).for_each(|sample| secrets.note_json(Name::Other, sample));
        secrets
    }

    pub fn extend(&mut self, other: &Self) {
        (other.known.iter()).for_each(|words| self.add(Name::Password, &words.join(" ")));
    }

    /// A variable, a header or an option.
    pub fn note_setting(&mut self, name: &str, value: &str) {
        self.add(Name::of_setting(name), value);
        self.note_text(value);
    }

    /// The value of a variable that a server is given.
    pub fn note_passed(&mut self, value: &OsString) {
        self.add(Name::Token, &value.to_string_lossy());
    }

    pub fn note_command(&mut self, words: &[String]) {
        for (word, next) in words.iter().zip(words.iter().skip(1)) {
            self.note_setting(if word.starts_with('-') { word } else { "" }, next);
        }
    }

    /// Adds those that are known by their form or by the text beside them.
    pub fn note_text(&mut self, text: &str) {
        (spot::in_text(text).into_iter()).for_each(|(name, value)| self.add(name, value));
    }

    /// `text` with an `x` for each letter and digit of a secret, or a `0` if that is hexadecimal.
    /// So a witness keeps its form, and still replays.
    pub fn masked(&self, text: &str) -> String {
        if self.known.is_empty() {
            return text.to_owned();
        }
        let mut shown: Vec<char> = text.chars().collect();
        let words = words(&shown);
        let (places, letters): (Vec<usize>, Vec<char>) = words.iter().flatten().copied().unzip();
        let bounds = words.iter().scan(0, |end, word| {
            *end += word.len();
            Some(*end - word.len()..*end)
        });
        let bounds = Vec::from_iter(bounds);
        let runs = (RUN..=letters.len()).map(|end| end - RUN..end);
        let short = (0..bounds.len()).flat_map(|first| {
            let start = bounds[first].start;
            let longer = bounds[first..].iter().map(move |last| start..last.end);
            longer.take_while(|it| it.len() < RUN)
        });
        let look_up = |at: Range<usize>| Some((*self.runs.get(&letters[at.clone()])?, at));
        let mut found = Vec::from_iter(runs.chain(short).filter_map(look_up));
        // A report cuts a long line anywhere, and may leave less than a run.
        for (cut, _) in shown.iter().enumerate().filter(|(_, c)| **c == '…') {
            let at = places.partition_point(|place| *place < cut);
            found.extend(self.beside_cut(&letters, at));
        }
        // A probe in place of one word of a secret cuts the others off from its runs.
        for index in BTreeSet::from_iter(found.iter().map(|(index, _)| *index)) {
            let is_its_word = |at: &&Range<usize>| {
                let word = || letters[(*at).clone()].iter().copied();
                at.len() >= SHORTEST && self.known[index].iter().any(|it| it.chars().eq(word()))
            };
            found.extend(
                bounds
                    .iter()
                    .filter(is_its_word)
                    .map(|at| (index, at.clone())),
            );
        }
        for (index, at) in found {
            let mut own = self.known[index].iter().flat_map(|word| word.chars());
            let mask = if own.all(|c| c.is_ascii_hexdigit()) {
                '0'
            } else {
                'x'
            };
            places[at].iter().for_each(|place| shown[*place] = mask);
        }
        String::from_iter(shown)
    }

    /// For a `text` that holds no probe, and so may be searched for secrets that are not known.
    pub fn masked_message(&self, text: &str) -> String {
        let mut own = Self::default();
        own.note_text(text);
        own.masked(&self.masked(text))
    }

    pub fn masked_error(&self, error: &Error) -> Error {
        Error::new(self.masked_message(&error.to_string()))
    }

    /// The stores find a field by its name, so a word such as `password` in it stays.
    pub fn masked_name(&self, name: &str) -> String {
        let masked = self.masked(name);
        let changes = name.chars().zip(masked.chars()).filter(|(a, b)| a != b);
        match changes.count() >= 2 * RUN {
            true => masked,
            false => name.to_owned(),
        }
    }

    /// The start of a secret that ends at `at` in `letters`, and the end of one that starts there.
    fn beside_cut(&self, letters: &[char], at: usize) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        for (index, words) in self.known.iter().enumerate() {
            let secret = Vec::from_iter(words.iter().flat_map(|word| word.chars()));
            for length in SHORTEST - 1..RUN.min(secret.len()) {
                if letters[..at].ends_with(&secret[..length]) {
                    found.push((index, at - length..at));
                }
                if letters[at..].starts_with(&secret[secret.len() - length..]) {
                    found.push((index, at..at + length));
                }
            }
        }
        found
    }

    fn note_json(&mut self, name: Name, value: &Json) {
        match value {
            Json::String(text) => {
                self.add(name, text);
                self.note_text(text);
            }
            Json::Array(items) => items.iter().for_each(|item| self.note_json(name, item)),
            Json::Object(members) => {
                // As in `{"name": "Authorization", "value": "…"}`.
                let label = members.iter().find_map(|(key, value)| match value {
                    Json::String(label) if key == "name" || key == "key" => Some(label),
                    _ => None,
                });
                let of_value = name.max(label.map_or(Name::Other, |it| Name::of_setting(it)));
                for (key, value) in members {
                    self.note_text(key);
                    self.note_json(
                        if key == "value" {
                            of_value
                        } else {
                            Name::of_key(key)
                        },
                        value,
                    );
                }
            }
            Json::Null | Json::Bool(_) | Json::Number(_) => {}
        }
    }

    fn add(&mut self, name: Name, value: &str) {
        if name == Name::Other {
            return;
        }
        let words = words(&Vec::from_iter(value.chars()));
        let letters = Vec::from_iter(words.iter().flatten().map(|(_, letter)| *letter));
        // `"token": "text"` is more likely a parser's than an account's.
        let is_plain_word = name == Name::Token && letters.iter().all(|c| c.is_alphabetic());
        if letters.len() < if is_plain_word { RUN } else { SHORTEST } {
            return;
        }
        let (index, before) = (self.known.len(), self.runs.len());
        for run in letters.windows(letters.len().min(RUN)) {
            self.runs.entry(run.to_vec()).or_insert(index);
        }
        let spelled = |word: &Vec<(usize, char)>| word.iter().map(|(_, letter)| letter).collect();
        (self.known)
            .extend((self.runs.len() > before).then(|| words.iter().map(spelled).collect()));
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}

/// The letters and digits of each word in lower case, with their places. An escape such as `%2F`
/// or `&#95;` is punctuation.
fn words(text: &[char]) -> Vec<Vec<(usize, char)>> {
    let (mut words, mut word, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(c) = text.get(at) {
        if c.is_alphanumeric() {
            word.push((at, c.to_lowercase().next().unwrap_or(*c)));
        } else if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        at += match &text[at..] {
            ['%', a, b, ..] if a.is_ascii_digit() && b.is_ascii_hexdigit() => 3,
            ['&', rest @ ..] => {
                let is_in_name = |c: &&char| c.is_ascii_alphanumeric() || **c == '#';
                let length = rest.iter().take(6).take_while(is_in_name).count();
                if rest.get(length) == Some(&';') {
                    length + 1
                } else {
                    1
                }
            }
            _ => 1,
        };
    }
    words.extend((!word.is_empty()).then_some(word));
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_masked_however_it_was_cut_or_escaped() {
        let sample = json!({
            "password": "p@ss_w0rd!",
            "tokens": ["apple-banana-cherry-date", "text"],
            "headers": [{"name": "X-Api-Key", "value": "0123456789abcdef"}],
            "key": "PROJECT-1234",
        });
        let secrets = Secrets::of_samples([&Json::from(&sample)]);
        for (text, masked) in [
            (r"a p@ss\_w0rd\! b", r"a x@xx\_xxxx\! b"),
            ("P%40SS&#95;W0RD", "x%40xx&#95;xxxx"),
            ("apple-ban…", "xxxxx-xxx…"),
            ("…ydate, appl…", "…xxxxx, xxxx…"),
            ("apple-<b>-cherry-date", "xxxxx-<b>-xxxxxx-xxxx"),
            ("id 0123456789", "id 0000000000"),
            (
                "an apple, text, PROJECT-1234",
                "an apple, text, PROJECT-1234",
            ),
        ] {
            assert_eq!(secrets.masked(text), masked);
        }
    }

    #[test]
    fn a_message_is_searched_by_form() {
        for (text, masked) in [
            (
                "at pg://ann:root@db/ as rooted",
                "at pg://ann:xxxx@db/ as rooted",
            ),
            (
                "/a?page=12345&sig=k9k9k9#top",
                "/a?page=12345&sig=xxxxxx#top",
            ),
            (
                "{'client_secret': 'open sesame'}",
                "{'client_secret': 'xxxx xxxxxx'}",
            ),
            ("Bearer made.up.1", "Bearer xxxx.xx.x"),
            ("glpat-madeupmadeupmadeup", "xxxxx-xxxxxxxxxxxxxxxxxx"),
            ("/hooks/qZ3vK8mWx1RtY7pLn4Bc", "/hooks/xxxxxxxxxxxxxxxxxxxx"),
        ] {
            assert_eq!(Secrets::default().masked_message(text), masked);
        }
        for text in [
            "unexpected token: identifier",
            "https://git.example:8080/@ann/9fceb02d0ae598e95dc970b74767f19372d61af8",
            "AbstractUtf8StreamReaderFactory, PWD=/home/somebody, max_tokens=4096",
        ] {
            assert_eq!(Secrets::default().masked_message(text), text);
        }
    }
}
