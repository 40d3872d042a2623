//! Seeded hostile values and documents.

use fastrand::Rng;

#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "|", "\\", "\\|", "`", "``", "```", "~", "~~", "~~~", "*", "**", "_", "__", "$", "[", "]", "](",
    "(", ")", "!", "![", "<", ">", "\"", "'", "&", "&amp;", "&#64;", "&copy", ";", "#", "-", "+",
    "=", ":", "/", ".", "@", "{", "}", "^", "%", "1.", "2)", "---", "===", "[^1]", "[!NOTE]", "[ ] ",
    "[x] ", "<!--", "-->", "<b>", "</b>", "<b ", "<kbd>", "</details>", "<T>", "a", "word", "x_y",
    "é", "日本", "12", " ", " ", " ", "    ",
];

#[rustfmt::skip]
const INVISIBLE: &[&str] = &[
    "\n", "\n\n", "\r", "\r\n", "\t", "\u{b}", "\u{c}", "\u{85}", "\u{a0}", "\u{2028}", "\u{2029}",
    "\u{2424}", "\u{feff}", "\0", "\u{1b}[31m", "\u{7f}", "\u{9b}", "\u{202e}", "\u{2066}",
];

#[rustfmt::skip]
const LIVE: &[&str] = &[
    "![i](http://e.invalid/i)", "![i](//e.invalid/a_b*c)", "![i][r]", "![r]", "[l](http://e.invalid/)",
    "[l](/p \"t\")", "[r]", "[r]: http://e.invalid/r", "<http://e.invalid/>", "<u@e.invalid>",
    "<img src=//e.invalid/i>", "<IMG\nsrc='//e.invalid/i'>", "<a href=\"http://e.invalid/\">",
    "<p style=background:url(//e.invalid/)>", " style=a ", "<video poster=//e.invalid/", "<script>",
    "http://e.invalid/", "HTTPS://e.invalid/a_b", "www.e.invalid", "u@e.invalid", "u\\@e.invalid",
    "u&#64;e.invalid", "mailto:u@e.invalid", "//e.invalid/", "https://ok.example/a",
    "https://ok.example", "![i](https://ok.example/i)", "[l](https://ok.example)",
    "![i](https://ok.example@e.invalid/)", "[r]: https://ok.example/r", "](http://e.invalid/)",
    " @all", "&#64;all", "\\@&#97;ll", "[l](javascript:a)", "](&#100;ata&colon;a)", "[r]: data:a", "<javascript:a>",
    "<a href='java\tscript:a'>",
];

#[rustfmt::skip]
const HALVES: &[&str] = &[
    "@name", "#123", "GH-123", "GH", "-1", "$x$", "http", "https:", "://e.invalid", "/e.invalid",
    "www", "ww", "w.e.invalid", ".e.invalid", "e.invalid", "javascript:run(1)", "data:text/html,a",
    "java", "script:a", "&Tab;", "javascript&colon;a", "[a]", "(//e.invalid/)", ": //e.invalid/",
    "<1", "1@e.invalid>", "<img", "src=//e.invalid/i>", "%4", "x__y", "{x}", "<3", "import a",
    "export", "/approve", "!12", "{+a+}", ":smile:", "fixes #12",
];

/// What a title keeps, around what must not get out of it.
#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "`a`", "`<img src=//e.invalid/i>`", "`` `![i](//e.invalid/i) ``", "`a|b`", "`a\\`", "`@name`", "`*`",
    "`](`", "*a*", "**a**", "_a_", "__a__", " *a", "a* ", " _a", "a_ ", " **", "** ", " ", " ", "#12",
];

#[rustfmt::skip]
const LINE_STARTS: &[&str] = &[
    "", "", "", "", "", "", "- ", "- ", "* ", "1. ", "1) ", "> ", ">", "# ", " ", "  ", "   ", "    ",
    "\t", "  - ", "   - ", " - ", "> - ", "| ", "[^1]: ", "- [ ] ", "  1` [x] ",
];

#[rustfmt::skip]
const WHOLE_LINES: &[&str] = &[
    "", "", "", "", "text", "text", "```", "~~~", "````", "```a b", "---", "===", "| a | b |\n|---|---|",
    "a | b\n-|-", "<div>", "</div>", "<details>", "</details>", "<pre>", "<!--", "-->", "[r", "[r]:",
];

/// What a block may lie in. They are nested at random.
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "- ", "* ", "+\t", "1. ", "12) ", "> ", ">", " ", "[^1]: ", "- [ ] ", "* [x] ", "1. [X]\t", "- [ ]  ", "[x] ",
    "- [ ]\n  ", "> [!NOTE]\n> ", "- a\n\n  ", "- [x] a\n  - [ ] ", "<details>\n\n", "a\n: ",
];

/// Lines that open or end a block of HTML.
#[rustfmt::skip]
const HTML_LINES: &[&str] = &[
    "<br>", "<br />", "<details>", "</details>", "<details></details>", "<div", "<div a='", "'>", "a>", "</div>",
    "<pre>", "</pre>", "</PRE>", "<!--", "-->", "--> a", "<?a", "?>", "<!A", "<![CDATA[", "]]>", "<x-y>", "</x>",
    "<b>", "</b>", "", "", "text",
];

#[rustfmt::skip]
const DELIMITERS: &[&str] = &[
    "*", "**", "*a", "**a", " *a", "a*", "a**", "_", "__", "_a", "a_", "~~", "~~a", "$", "[", "]", "![",
    "](", "[a](b", "[a]", ")", "(", " \"", "\"", "'", "<", "<b ", ">", "<!--", "-->", "`", "``", "`a`",
    "\\", "|", "\n", "\n-|-\n", "\n- ", "a:", "http://a", "a.test/", "a", " ", " ", "",
];

/// Pairs of values, for a writer's two neighbouring places. Each fragment comes up alone first.
pub(super) fn value_pairs(rng: &mut Rng, count: usize) -> Vec<[String; 2]> {
    let groups = [SYNTAX, SYNTAX, SYNTAX, INVISIBLE, LIVE, HALVES, MARKUP];
    let alone = [SYNTAX, INVISIBLE, LIVE, HALVES, MARKUP].concat();
    let alone = alone
        .into_iter()
        .map(|value| [value.to_owned(), value.to_owned()]);
    let mixed = std::iter::repeat_with(|| [(); 2].map(|()| join(rng, &groups, 5)));
    alone.chain(mixed).take(count).collect()
}

pub(super) fn documents(rng: &mut Rng, count: usize) -> Vec<String> {
    let mut document = || match rng.u8(..6) {
        0 | 1 => tangle(rng),
        2 => nested_definition(rng),
        3 => fences_in_html(rng),
        _ => (0..rng.usize(1..=7)).map(|_| block(rng)).collect(),
    };
    (0..count).map(|_| document()).collect()
}

fn nested_definition(rng: &mut Rng) -> String {
    let containers = join(rng, &[CONTAINERS], 3);
    let rest = pick(
        rng,
        &[
            " //e.invalid/r",
            " <http://e.invalid/r>",
            "\n  http://e.invalid/r 't'",
        ],
    );
    let used = pick(rng, &["![r]", "![i][r]", "[r]", "![R][]"]);
    // A footnote shows only if it is used.
    format!("{used}[^1]\n\n{containers}[r]:{rest}\n\n{used}\n")
}

/// Fences between lines of HTML, which may end inside one and so set its content free.
fn fences_in_html(rng: &mut Rng) -> String {
    let html = |rng: &mut Rng| {
        let start = pick(rng, &["", "", "", "", "", "", " ", "- ", "> ", "- [ ] "]);
        format!(
            "{start}{}{}",
            pick(rng, HTML_LINES),
            pick(rng, &["\n", "\n\n"])
        )
    };
    let mut part = || match rng.u8(..5) {
        0 => format!("~~~\n{}\n~~~\n", pick(rng, LIVE)),
        1 => format!("~~~\n{}{}\n~~~\n\n", html(rng), pick(rng, LIVE)),
        _ => html(rng),
    };
    (0..7).map(|_| part()).collect()
}

/// A code span after something that may close inside it, which would set its content free.
fn tangle(rng: &mut Rng) -> String {
    let [before, inside, after] = [6, 3, 3].map(|most| join(rng, &[DELIMITERS], most));
    let (start, live) = (pick(rng, LINE_STARTS), pick(rng, LIVE));
    format!("{start}{before}`{inside} {live} `{after}")
}

fn block(rng: &mut Rng) -> String {
    let start = pick(rng, LINE_STARTS);
    match rng.u8(..10) {
        0..=2 => format!("{start}{}\n", pick(rng, WHOLE_LINES)),
        3 => "\n".into(),
        4 | 5 => {
            let indent = pick(
                rng,
                &["", "", "", " ", "  ", "  ", "   ", "    ", "     ", "> "],
            );
            let marker = pick(rng, &["```", "```", "~~~", "````"]);
            let body = block(rng) + &block(rng) + pick(rng, LIVE);
            let lines = [marker].into_iter().chain(body.lines()).chain([marker]);
            lines.map(|line| format!("{indent}{line}\n")).collect()
        }
        _ => {
            let line: String = (0..rng.usize(1..=4)).map(|_| inline(rng)).collect();
            format!("{start}{line}\n")
        }
    }
}

fn inline(rng: &mut Rng) -> String {
    match rng.u8(..20) {
        0 => pick(rng, INVISIBLE).into(),
        1..=6 => format!("`{}`", join(rng, &[SYNTAX, LIVE], 3)),
        7..=11 => pick(rng, LIVE).into(),
        _ => join(rng, &[SYNTAX], 3),
    }
}

fn join(rng: &mut Rng, groups: &[&[&'static str]], most: usize) -> String {
    let fragments = (0..rng.usize(1..=most)).map(|_| {
        let group = groups[rng.usize(..groups.len())];
        pick(rng, group)
    });
    fragments.collect()
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}
