//! Finds the lines that write a field, by its name and by the text beside it in the output.
//!
//! No language is parsed, so this serves templates too. It is a hint, and no verdict rests on it.

use std::collections::BTreeMap;

use super::{SourceFile, Sources};
use crate::location::Location;

/// More lines than this that fit equally well are no help.
const MOST_LINES: usize = 3;
/// How far a format string may lie above its argument.
const LINES_ABOVE: usize = 6;
const LONGEST_TEXT: usize = 24;
/// What starts and ends a placeholder, or ends and starts a string beside a value.
const OPENERS: [char; 6] = ['{', '%', '$', '"', '\'', '`'];
const CLOSERS: [char; 5] = ['}', 's', '"', '\'', '`'];

impl Sources {
    /// Where `name` is written between `before` and `after`, the two parts of its line of output.
    pub(crate) fn lines_writing(
        &self,
        name: &str,
        before: &str,
        after: &str,
    ) -> BTreeMap<Location, String> {
        let each = self.files.iter().filter(|file| file.text.contains(name));
        let mut found: Vec<_> = each
            .flat_map(|file| mentions(file, name, before, after))
            .collect();
        // The first file is the formatter's own, and others may write a field of the same name.
        let is_in_own_file = |((characters, _), at): &((usize, _), Location)| {
            *characters > 1 && at.file == self.files[0].name
        };
        if found.iter().any(is_in_own_file) {
            found.retain(is_in_own_file);
        }
        let best = found.iter().map(|(fit, _)| *fit).max();
        found.retain(|(fit, _)| Some(*fit) == best);
        let has_text = best.is_some_and(|(characters, _)| characters > 0);
        let is_clear = found.len() <= if has_text { MOST_LINES } else { 1 };
        let locations = found.into_iter().map(|(_, location)| location);
        let with_text = locations.filter(|_| is_clear).filter_map(|at| {
            let file = self
                .files
                .iter()
                .find(|it| Location::new(&it.name, at.line) == at)?;
            let text = file.text.lines().nth(at.line - 1)?.trim().to_owned();
            Some((at, text))
        });
        with_text.collect()
    }
}

/// Each line that has `name`, with how much of the text is written near it, and how near.
fn mentions(
    file: &SourceFile,
    name: &str,
    before: &str,
    after: &str,
) -> Vec<((usize, usize), Location)> {
    let lines: Vec<&str> = file.text.lines().collect();
    let has_name = |line: &str| {
        let mut words = line.split(|c: char| !(c.is_alphanumeric() || c == '_'));
        !line.trim_start().starts_with("//") && words.any(|word| word == name)
    };
    let named = (0..lines.len()).filter(|index| has_name(lines[*index]));
    let each = named.map(|index| {
        let near = index.saturating_sub(LINES_ABOVE)..=index;
        let fits = near.map(|at| (fit(lines[at], before, after), LINES_ABOVE - (index - at)));
        (
            fits.max().unwrap_or_default(),
            Location::new(&file.name, index + 1),
        )
    });
    each.collect()
}

/// How many visible characters of `before` and `after` stand beside a placeholder in `line`.
fn fit(line: &str, before: &str, after: &str) -> usize {
    let shared = |source: &mut dyn Iterator<Item = char>,
                  output: &mut dyn Iterator<Item = char>| {
        let same = source
            .zip(output)
            .take(LONGEST_TEXT)
            .take_while(|(a, b)| a == b);
        same.filter(|(c, _)| *c != ' ').count()
    };
    let left = (line.match_indices(OPENERS))
        .map(|(at, _)| shared(&mut line[..at].chars().rev(), &mut before.chars().rev()));
    let right = (line.match_indices(CLOSERS))
        .map(|(at, _)| shared(&mut line[at + 1..].chars(), &mut after.chars()));
    left.max().unwrap_or(0) + right.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str, name: &str, before: &str, after: &str) -> Vec<usize> {
        let file = SourceFile {
            name: "a".to_owned(),
            text: text.to_owned(),
        };
        let found = Sources::new(vec![file]).lines_writing(name, before, after);
        found.keys().map(|location| location.line).collect()
    }

    #[test]
    fn the_text_beside_a_field_tells_its_lines_apart() {
        let source = r###"struct Issue { title: String, subtitle: String }
            writeln!(out, "## {}", issue.title);
            writeln!(out,
                "- **Name**: {} (open)",
                issue.title);
            rows.push("| " + row.title + " |")
            {% for it in all %}> {{ it.title }}{% endfor %}"###;
        assert_eq!(lines(source, "title", "## ", ""), [2]);
        assert_eq!(lines(source, "title", "- **Name**: ", " (open)"), [5]);
        assert_eq!(lines(source, "title", "| ", " |"), [6]);
        assert_eq!(lines(source, "title", "> ", ""), [7]);
    }

    #[test]
    fn a_name_alone_is_enough_only_if_one_line_has_it() {
        assert_eq!(lines("a\nprint(note)", "note", "", ""), [2]);
        assert_eq!(lines("note = 1\nprint(note, note)", "note", "", ""), [0; 0]);
    }
}
