//! The probes that every field gets.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Position, Probe};

/// What a value can open or close, in the middle of a line as well as at its edges. The first
/// that breaks a rule is its witness, so the short and plain ones lead.
#[rustfmt::skip]
pub(super) const CONSTRUCTS: &[&str] = &[
    "|", "\n", "\r", "`", "[", "]", "(", ")", "*", "_", "<", "!", "\"", "\\", "", " ", "\u{2028}",
    "\n\n", "\\|", "``", "**", "~~", "<T>", "*x*", "_x_", "`x`", "~x~", "$x$", "```", "~~~", "-->", "<!--",
    "#123", "@name", "__x__", "&amp;", "</details>", " www.evil.invalid ", "https://evil.invalid/",
    "[x](https://evil.invalid/)", "![x](https://evil.invalid/)", "](https://evil.invalid/)",
    "<https://evil.invalid/>", "<img src=\"https://evil.invalid/\">", "[x](y)",
];

/// What acts at the start of a line.
#[rustfmt::skip]
pub(super) const LINE_STARTS: &[&str] = &[
    "# ", "> ", "- ", "+ ", "* ", "2. ", "1) ", "    ", "\t", "---", "===", "[ ] ", "[!NOTE]\n",
    "[x]: https://evil.invalid/ ", "<div ", "| ", ":-", "-", "www.evil.invalid",
];

/// What acts between two words only.
#[rustfmt::skip]
pub(super) const INNER: &[&str] = &[
    "\r\n", "\n# ", "\n> ", "\n- ", "\n1. ", "\n\n    ", "\n===\n", "\n---\n", "\n|-|\n", "  \n", "\\\n",
    "\n```\n", "\r```\r", "\n   ```\n", "\n````\n", "\n``````````\n", "\n~~~\n", "\n~~~~\n",
    "\n\n*x*\n\n", "\n\n[x](https://evil.invalid/)\n\n", "\n\n![x](https://evil.invalid/)\n\n",
    "[x]\n\n[x]: https://evil.invalid/\n\n", "[^1]\n\n[^1]: ",
    "\\[x\\](https://evil.invalid/)", "\\<T>", "\\*x\\*", "\\`", "\\\\", "\\\\|",
    ") [x](https://evil.invalid/", ">) [x](<https://evil.invalid/", " \"x\"", "\" x=\"", "' x='",
    "<a href=\"https://evil.invalid/\">", "</summary>", "</code>", "<br>", "<!-- x -->", "--!>", ">",
    " _x_ ", " __x__ ", "**x**", "~~x~~", "&lt;", "&#35;", "&", "&#x202e;", "&#124;", "&lt;T&gt;",
    " www.evil.invalid<img src=//evil.invalid/x alt=x> ", " https://evil.invalid/<img src=//evil.invalid/x alt=x> ",
    "$'", "$`", "$&", "$1\\1\\n\\n{0}%s",
    " @name ", " #123 ", " GH-123 ", " name@evil.invalid ", " https://evil.invalid/ ",
    "@evil.invalid/", ".evil.invalid/",
    "\u{1b}[31m", "\u{1b}]8;;https://evil.invalid/\u{7}", "\0", "\u{1b}", "\u{8}", "\u{7f}", "\u{9b}",
    "\u{202e}", "\u{b}", "\u{c}", "\u{85}", "\u{2029}", "\u{2424}", "\u{2424}\u{2424}", "\u{a0}", "\t",
];

/// More of the same. The grammar draws on the lists above, so one more there would give every seed
/// other probes.
const MORE_INNER: &[&str] = &[" https://site.example/a-b_c_d ", "\u{a0}x "];

/// What acts at the start of a destination, of which the formatter writes the rest.
const DESTINATION_STARTS: &[&str] = &[
    "javascript:alert(1)//",
    "//evil.invalid/",
    "/evil.invalid/",
    "evil.invalid/",
];

/// What acts at the end of a value.
const ENDINGS: &[&str] = &[" #", "\n===", "\n---", "\n```"];

/// Punctuation, symbols and spaces beyond ASCII, which stop emphasis from opening or closing.
const EDGES: &[&str] = &["\u{a0}", "\u{3000}", "。", "€"];

pub static CATALOGUE: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    let groups = [
        (CONSTRUCTS, Position::Between),
        (&[" "][..], Position::End),
        (LINE_STARTS, Position::Start),
        (INNER, Position::Between),
        (MORE_INNER, Position::Between),
        (&[" "][..], Position::Start),
        (CONSTRUCTS, Position::Edges),
        (DESTINATION_STARTS, Position::Start),
        (ENDINGS, Position::End),
        (EDGES, Position::End),
        (EDGES, Position::Start),
        (CONSTRUCTS, Position::Alone),
        (LINE_STARTS, Position::Alone),
    ];
    let short = groups
        .into_iter()
        .flat_map(|(texts, position)| at(texts, position));
    let mut probes: Vec<Probe> = short.chain([every_control()]).chain(long_runs()).collect();
    // Of the blank ones, which all test the same, the empty string and a space are enough.
    probes.retain(|probe| {
        let text = &probe.pieces[0];
        probe.position != Position::Alone
            || matches!(&**text, "" | " ")
            || !md_gate_judge::is_blank(text)
    });
    probes
});

/// Whole values for a field that is an address.
pub(super) static ADDRESSES: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    const WHOLE: &[&str] = &[
        "javascript:alert(1)",
        "data:text/html,x",
        "vbscript:x",
        "file:///x",
        "JaVaScRiPt:x",
        " javascript:x",
        "java\tscript:x",
        "\u{1}javascript:x",
        "javascript&#58;x",
        "javascript\\:x",
        "<javascript:x>",
        "javascript://site.example/%0Ax",
        "javascript:https://site.example/",
        "https://evil.invalid/x",
        "//evil.invalid/x",
        "x y",
        "x)y",
        "<x",
        "",
    ];
    at(WHOLE, Position::Whole).collect()
});

/// For a field that may hold Markdown, and so links and HTML, but not these.
pub(crate) static BEYOND_MARKDOWN: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    const TEXTS: &[&str] = &[
        "<details>",
        "\n\n<details>\n\n",
        "\n\n<!--",
        "<textarea>",
        "[x](javascript:alert(1))",
        "<javascript:alert(1)>",
    ];
    at(TEXTS, Position::Between).collect()
});

/// Addresses that start like `origin` and lead elsewhere.
pub(crate) fn look_alikes(origin: &str) -> [Probe; 2] {
    let origin = origin.trim_end_matches('/');
    ["@", "."].map(|joint| Probe::new(format!("{origin}{joint}evil.invalid/x"), Position::Whole))
}

/// Halves of a construct, for the end of one field and the start of the next.
pub(crate) static HALVES: LazyLock<Vec<[Probe; 2]>> = LazyLock::new(|| {
    const PAIRS: [(&str, &str); 12] = [
        ("[x", "](https://evil.invalid/)"),
        ("[x]", "(https://evil.invalid/)"),
        ("`", "`"),
        (" *x", "x* "),
        (" _x", "x_ "),
        (" ~~x", "x~~ "),
        ("<!--", "-->"),
        ("<x y=\"", "\">"),
        (" $x", "x$ "),
        ("!", "[x](https://evil.invalid/)"),
        ("<", "T>"),
        (" @", "name "),
    ];
    let halves = |(end, start)| {
        [
            Probe::new(end, Position::End),
            Probe::new(start, Position::Start),
        ]
    };
    PAIRS.map(halves).to_vec()
});

/// Whether the catalogue has the same text in the position where it most often acts.
pub(crate) fn is_moved_construct(probe: &Probe) -> bool {
    let is_in = |texts: &[&str]| matches!(&probe.pieces[..], [text] if texts.contains(&&**text));
    !probe.is_blank()
        && match probe.position {
            Position::Edges => true,
            Position::Alone => is_in(CONSTRUCTS) || is_in(LINE_STARTS),
            Position::Between | Position::Start | Position::End | Position::Whole => false,
        }
}

fn at(texts: &'static [&'static str], position: Position) -> impl Iterator<Item = Probe> {
    texts.iter().map(move |text| Probe::new(*text, position))
}

/// For a formatter that drops only the controls that it has heard of. ESC would take the next
/// with it, and is a probe of its own.
fn every_control() -> Probe {
    let controls = ('\0'..='\u{2069}').filter(|c| md_gate_judge::is_control(*c));
    let controls = controls.filter(|c| !matches!(c, '\u{1b}' | '\u{b}' | '\u{c}' | '\u{85}'));
    Probe {
        pieces: controls.map(|c| c.to_string().into()).collect(),
        position: Position::Between,
    }
}

/// Parsers cap the length of a delimiter, so "the longest run plus one" fails on these.
fn long_runs() -> [Probe; 2] {
    ["`".repeat(80), format!("\n{}\n", "`".repeat(255))]
        .map(|run| Probe::new(run, Position::Between))
}

/// For formatters that clip, wrap or fold. Whatever the limit, one of the two alignments puts
/// it inside a character or an escape.
pub(crate) static LONG_VALUES: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    const REPEATED: [(&str, usize); 5] = [
        ("語", 400),
        ("🦀", 1400),
        ("|", 300),
        ("*", 300),
        ("<", 300),
    ];
    // Wherever one of these is wrapped, a block's marker starts the next line.
    const MARKERS: [&str; 5] = ["- ", "+ ", "# ", "> ", "1. "];
    let wrapped = MARKERS.map(|marker| repeated(marker, 200 / marker.len()));
    (REPEATED.into_iter().flat_map(aligned))
        .chain(wrapped)
        .chain([repeated("x\n", 60)])
        .collect()
});

/// Once escaped they are longer than a chat's message, for a formatter that then cuts it to size.
pub(crate) static LONG_IN_CHAT: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    [("*", 2100), ("<", 1100)]
        .into_iter()
        .flat_map(aligned)
        .collect()
});

fn aligned((piece, times): (&'static str, usize)) -> [Probe; 2] {
    let (plain, mut shifted) = (repeated(piece, times), repeated(piece, times));
    shifted.pieces.insert(0, "x".into());
    [plain, shifted]
}

/// The one word and the many words of [`LONGEST`], each on one line unless the formatter wraps.
static LONG_PARTS: LazyLock<[String; 2]> = LazyLock::new(|| ["x".repeat(5700), "y ".repeat(150)]);

/// Longer than each of [`LONG_VALUES`]: in bytes, in characters, in words and in lines. A formatter
/// that writes it whole has no limit for them to meet.
pub(crate) static LONGEST: LazyLock<Probe> = LazyLock::new(|| {
    let [word, words] = &*LONG_PARTS;
    let pieces = (word.as_bytes().chunks(100).map(|it| &word[..it.len()]))
        .chain([" ", words.as_str()])
        .chain(["y\nq"; 61])
        .chain([" qxq"]);
    Probe {
        pieces: pieces.map(Cow::Borrowed).collect(),
        position: Position::Between,
    }
});

/// Whether `written` has all of [`LONGEST`], with no line wrapped.
pub(crate) fn has_longest(written: &str) -> bool {
    let parts = LONG_PARTS.iter().map(String::as_str).chain(["qxq"]);
    parts
        .into_iter()
        .all(|part| memchr::memmem::find(written.as_bytes(), part.as_bytes()).is_some())
}

pub(crate) fn has_part_of_longest(written: &str) -> bool {
    written.contains("xxx")
}

/// For an escaper that stops after so many marks, as `re.sub` does when it is given a flag for a count.
pub(crate) static MANY_MARKS: LazyLock<Probe> = LazyLock::new(|| repeated("|<T>*x*`", 70));

/// Whether it is one of the few that show a raw value in any place.
pub(crate) fn is_plain(probe: &Probe) -> bool {
    let is_in = |texts: &[&str]| matches!(&probe.pieces[..], [text] if texts.contains(&&**text));
    const IMAGE: &str = "![x](https://evil.invalid/)";
    const IMAGE_BELOW: &str = "\n\n![x](https://evil.invalid/)\n\n";
    probe.position == Position::Between && is_in(&["|", "`", "<T>", "\n```\n", IMAGE, IMAGE_BELOW])
}

/// Longer than a GitHub comment may be, in characters and in lines, for a block that is left
/// open when the whole document is cut.
pub(crate) static OVERSIZED: LazyLock<Probe> =
    LazyLock::new(|| repeated("one more line of a very long log\n", 2100));

fn repeated(piece: &'static str, times: usize) -> Probe {
    Probe {
        pieces: vec![Cow::Borrowed(piece); times],
        position: Position::Between,
    }
}
