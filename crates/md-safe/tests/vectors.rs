//! What the Python and JavaScript packages are held to, and the lists that they share.
//! `UPDATE_SNAPSHOTS=1` writes the files again.
#![cfg(test)]

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use md_safe::{DynTable, Escaper, Target, clip, strip_controls};
use serde_json::{Value, json};

const TARGETS: [(&str, Target); 7] = [
    ("github", Target::Github),
    ("github-file", Target::GithubFile),
    ("gitlab", Target::Gitlab),
    ("mdx", Target::Mdx),
    ("commonmark", Target::Commonmark),
    ("mattermost", Target::Mattermost),
    ("model", Target::Model),
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "word", "X", "12", "é", "語", "😀", "Ⓐ", "भा", "e\u{301}", "🇩🇪", "👩\u{200d}🔬", " ", " ", " ", "\n", "\r\n", "\t",
    "\u{a0}", "\u{85}", "\u{2028}", "\u{feff}", "\u{2424}", "\u{1b}", "\u{1c}", "\u{7f}", "\u{202e}", "\u{ffff}",
    "\u{e0068}", "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}", "http", "https://", "HTTP://a.example/",
    "https://a.example/(b)", "ftp://a", "ps:", "//", "ww", "www.", "www1", "a.example/", "mailto:", "tel:",
    "javascript:", "12:30", "u@a.example", "GH-", "gh", "h-1", "#1", "!1", "%1", "%7C", ":smile:", "&amp;", "&#1", "**",
    "__", "~~", "``", "```", "*a*", "_a_", "**a b**", "(*a*)", "`a`", "`` ` ``", "a_b", "[a]", "[x]", "[ ]", "[^a]", "](",
    "\\|", "1.", "2)", "<b>", "<1@", "{+", "[-", "import", "export ", "mermaid", "c++", "CVE-2023-32681",
];

/// Each piece and each mark alone, then runs of them.
fn values(count: usize) -> Vec<String> {
    let marks = ('!'..='~')
        .filter(char::is_ascii_punctuation)
        .map(String::from);
    let mut singles: Vec<String> = PIECES
        .iter()
        .map(ToString::to_string)
        .chain(marks)
        .collect();
    let mut rng = Rng::with_seed(0);
    let piece = |rng: &mut Rng| singles[rng.usize(..singles.len())].clone();
    let runs = (0..count).map(|_| (0..rng.u8(2..7)).map(|_| piece(&mut rng)).collect());
    let runs: Vec<String> = runs.collect();
    let every_span = Vec::from_iter((1..65).map(|width| "`".repeat(width))).join("|");
    singles.extend([
        String::new(),
        every_span,
        "`".repeat(600) + &"~".repeat(300),
    ]);
    [singles, runs].concat()
}

/// A closing word, a gap and a reference, each of them or a near miss.
fn closings(count: usize) -> Vec<String> {
    let parts = [
        "||pre|a (|_|**|`|é",
        "close|Closes|closed|closing|FIX|fixes|fixed|fixing|resolve|resolves|resolved|resolving|implement|Implements|implemented|implementing|fixe|cloſe",
        " | | |: |:|\n|\u{feff}|** |_ *|` ||, | issue | issues |  issue",
        "#1|#1|a/b.c#1|#|#a|gh-1|GH-|AB_2-1|A-1|Ab-1|HTTPS://a.example/|http:a|é#1|#١|",
        "|`|_|** fix #2",
    ];
    let parts = parts.map(|it| Vec::from_iter(it.split('|')));
    let mut rng = Rng::with_seed(0);
    let mut value = || String::from_iter(parts.iter().map(|it| it[rng.usize(..it.len())]));
    (0..count).map(|_| value()).collect()
}

/// The calls of a vector, in the order of its results.
const METHODS: &str = "text cell heading inline label html code code_cell quote destination link_title front_matter fence link table";

fn results(target: Target, value: &str, other: &str) -> [String; 15] {
    let md = Escaper::new(target);
    let table = DynTable::new([value]).target(target).row([other, value]);
    [
        md.text(value).to_string(),
        md.cell(value).to_string(),
        md.heading(value).to_string(),
        md.inline(value).to_string(),
        md.label(value).to_string(),
        md.html(value).to_string(),
        md.code(value).to_string(),
        md.code_cell(value).to_string(),
        md.quote(value).to_string(),
        md.destination(value).to_string(),
        md.link_title(value).to_string(),
        md.front_matter(value).to_string(),
        md.fence_with_language(value, other).to_string(),
        md.link(value, other).to_string(),
        table.to_string(),
    ]
}

#[track_caller]
fn assert_current(path: &str, text: &str) {
    let file = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../packages")).join(path);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    let is_current = std::fs::read_to_string(file).unwrap() == text;
    assert!(is_current, "packages/{path} is out of date");
}

/// `MD_SAFE_VECTORS` sets how many runs there are, for a longer trial.
#[test]
fn the_vectors_are_current() {
    let count = std::env::var("MD_SAFE_VECTORS").map_or(1200, |it| it.parse().unwrap());
    let values = values(count);
    let closings = closings(count / 6);
    let cases = (values.iter().zip(TARGETS.iter().cycle())).chain(
        closings
            .iter()
            .zip([&TARGETS[0], &TARGETS[2]].into_iter().cycle()),
    );
    let vectors = cases.enumerate().map(|(index, (value, &(name, target)))| {
        let (other, length) = (&values[index * 31 % values.len()], index % 11);
        json!({
            "target": name,
            "value": value,
            "other": other,
            "results": results(target, value, other),
            "length": length,
            "clip": clip(value, length),
            "strip_controls": strip_controls(value),
        })
    });
    let header = json!({ "methods": Vec::from_iter(METHODS.split(' ')) });
    let lines = std::iter::once(header).chain(vectors);
    assert_current("vectors.jsonl", &lines.map(ascii_line).collect::<String>());
}

/// No editor or review then shows a control character, or takes one for a line's end.
fn ascii_line(value: Value) -> String {
    let spelled = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7f) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    value
        .to_string()
        .encode_utf16()
        .map(spelled)
        .collect::<String>()
        + "\n"
}

#[test]
fn the_lists_of_emoji_are_current() {
    const NOTE: &str = "The names of GitHub's emoji, from its gemoji project (MIT licence). Written by vectors.rs.";
    let names: BTreeSet<&str> = emojis::iter().flat_map(|it| it.shortcodes()).collect();
    let names = Vec::from_iter(names);
    let lines = Vec::from_iter(names.chunks(6).map(|line| line.join(" "))).join("\n");
    assert_current(
        "python/md-safe/md_safe/_shortcodes.py",
        &format!(
            "# {NOTE}\nfrom typing import Final\n\n_NAMES: Final = \"\"\"\n{lines}\n\"\"\"\nSHORTCODES: Final = frozenset(_NAMES.split())\n"
        ),
    );
    assert_current(
        "javascript/md-safe/src/shortcodes.js",
        &format!(
            "// {NOTE}\nconst NAMES = `\n{lines}\n`;\nexport const SHORTCODES = new Set(NAMES.trim().split(/\\s/));\n"
        ),
    );
}

/// Python's own tests for a letter leave out the vowel signs of many scripts.
#[test]
fn the_list_of_letters_is_current() {
    const PATH: &str = "python/md-safe/md_safe/_letters.py";
    let letters = Vec::from_iter(
        ('\0'..=char::MAX)
            .filter(|c| c.is_alphabetic())
            .map(u32::from),
    );
    let runs = letters.chunk_by(|a, b| a + 1 == *b);
    let runs =
        Vec::from_iter(runs.map(|run| format!(r"\U{:08x}-\U{:08x}", run[0], run[run.len() - 1])));
    let lines = runs
        .chunks(4)
        .map(|line| format!("    r\"{}\"\n", line.concat()));
    let note = format!(
        "# Alphabetic in Unicode {}, as a character class. Written by vectors.rs.\n",
        char::UNICODE_VERSION.0
    );
    // Another compiler may know another Unicode.
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some()
        || include_str!("../../../packages/python/md-safe/md_safe/_letters.py").starts_with(&note)
    {
        let lines: String = lines.collect();
        assert_current(
            PATH,
            &format!("{note}from typing import Final\n\nLETTERS: Final = (\n{lines})\n"),
        );
    }
}
