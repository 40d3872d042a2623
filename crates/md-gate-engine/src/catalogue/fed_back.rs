//! Probes made of a formatter's own text, which it or a reader may take for the real thing.

use md_gate_judge::{Kind, Reading};

use super::{Position, Probe};
use crate::input::Markers;

/// How many of each sort are tried.
const MOST: usize = 3;
const LONGEST: usize = 200;

/// The labels that `clean` defines links for, its comments, and its first and last fixed lines.
pub(crate) fn fed_back(clean: &Reading) -> Vec<Probe> {
    let is_fixed = |text: &&str| {
        (1..=LONGEST).contains(&text.len())
            && !text.to_ascii_lowercase().contains(Markers::HEAD_START)
    };
    let mut probes = Vec::new();
    let labels = clean.defined_labels();
    for label in labels
        .iter()
        .map(String::as_str)
        .filter(is_fixed)
        .take(MOST)
    {
        let defined = format!("\n\n[{label}]: https://evil.invalid/\n\n");
        probes.extend([
            Probe::new(label.to_owned(), Position::Alone),
            Probe::new(format!("[{label}]"), Position::Between),
            Probe::new(defined, Position::Between),
        ]);
    }

    let comments = clean
        .reference_tree()
        .nodes()
        .filter(|node| node.kind() == Kind::Comment);
    let comments = comments
        .map(|node| node.literal())
        .filter(is_fixed)
        .take(MOST);
    probes.extend(comments.map(|text| Probe::new(format!("<!--{text}-->"), Position::Between)));

    let is_worded = |line: &&str| line.contains(char::is_alphabetic);
    let mut lines = clean.source().lines().filter(is_fixed).filter(is_worded);
    let ends = lines.next().into_iter().chain(lines.next_back());
    probes.extend(ends.map(|line| Probe::new(format!("\n{line}\n"), Position::Between)));
    probes
}
