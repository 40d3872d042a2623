//! `disarm` and `split`.
#![cfg(feature = "disarm")]

#[path = "common/disarmed.rs"]
mod disarmed;

use md_safe::disarm::{Error, Limit, Options, disarm, split};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn untrusted() -> Options {
    Options::new().untrusted(true)
}

/// In `expected`, `¦` stands for a word joiner.
#[track_caller]
fn check(options: &Options, cases: &[(&str, &str)]) {
    for (markdown, expected) in cases {
        let actual = disarm(markdown, options).map(|safe| safe.text().replace('\u{2060}', "¦"));
        assert_eq!(actual.as_deref(), Ok(*expected), "{markdown:?}");
    }
}

#[track_caller]
fn check_unchanged(options: &Options, cases: &[&str]) {
    let cases: Vec<_> = cases.iter().map(|&case| (case, case)).collect();
    check(options, &cases);
}

#[test]
fn images_go_into_code_spans() {
    check(
        &Options::new(),
        &[
            ("a ![b](c \"d\") e", "a `![b](c \"d\")` e"),
            (
                "![a][r] ![r][] ![r]\n\n[r]: b",
                "`![a][r]` `![r][]` `![r]`\n\n[r]: b",
            ),
            ("[![a](b)](c)", "[`![a](b)`](c)"),
            ("![a](b)![c](d)`e`", "`![a](b)` `![c](d)` `e`"),
            ("![`a`](b)", "`` ![`a`](b) ``"),
            ("> ![a\n> b](c)", "> `![a`\n> `b](c)`"),
            ("a <IMG src=b> <i style=c>", "a `<IMG src=b>` `<i style=c>`"),
            (
                "<p>\n<video poster=a>\n</p>\n",
                "`<p>`\n`<video poster=a>`\n`</p>`\n",
            ),
        ],
    );
}

#[test]
fn links_stay_unless_the_text_is_untrusted() {
    let cases = [
        ("[a](b)", "`[a](b)`"),
        ("[a]\n\n[a]: b\n", "`[a]`\n\n`[a]: b`\n"),
        ("<https://e.invalid>", "`<https://e.invalid>`"),
        ("a <a href=\"b\">c</a>", "a `<a href=\"b\">`c</a>"),
        ("(https://e.invalid/a_(b)).", "(`https://e.invalid/a_(b)`)."),
        ("**www.e.invalid**", "**`www.e.invalid`**"),
        (
            "u@e.invalid, u&#64;e.invalid",
            "`u@e.invalid`, `u&#64;e.invalid`",
        ),
        ("[a](b) www.e.invalid", "`[a](b)` `www.e.invalid`"),
        ("e.test/a", "`e.test/a`"),
    ];
    check(&untrusted(), &cases);
    check_unchanged(&Options::new(), &cases.map(|(markdown, _)| markdown));
}

#[test]
fn a_link_that_could_run_never_stays() {
    for link in [
        "[a](javascript:run())",
        "[a]( <JaVa\tScript:run> \"b\")",
        "[a](&#x6a;ava&Tab;script&colon;run)",
        r"[a](vbscript\:run)",
        "[a](data:text/html,b)",
        "<javascript:run>",
        "<a href=\" &#106avascript:run\">",
        "file:///a/b",
    ] {
        let reply = format!("[c](/d) {link} e");
        check(&Options::new(), &[(&reply, &format!("[c](/d) `{link}` e"))]);
        let safe = disarm(&reply, &Options::new()).unwrap();
        assert!(safe.disarmed_link() && !safe.disarmed_image(), "{link}");
    }
    check(
        &Options::new(),
        &[
            ("[a]\n\n[a]: blob:b\n", "`[a]`\n\n`[a]: blob:b`\n"),
            ("> [a](\n> data:b)", "> `[a](`\n> `data:b)`"),
            ("[a](javascript:b c)", "[a]¦(javascript:b c)"),
        ],
    );
    check_unchanged(
        &Options::new(),
        &[
            "[a](javascript.md) [b](d&amp;d/data:c) [c](tel:1) <https://a.example/?data:b>",
            "JavaScript: a language, file:line, `[a](javascript:b)`",
        ],
    );
}

#[test]
fn what_does_not_show_is_made_to() {
    let cases = [
        ("a\x1b[2J\0 \u{202e}b\u{2066}", "a␛[2J␀ �b�"),
        ("```\n\x1b\u{9b}\n```\n", "```\n␛�\n```\n"),
        ("a\u{e0068}\u{e0069} 🏴\u{e0068}\u{e007f}", "a�� 🏴��"),
        (
            "&#27; &#X202E; <b>&#917608</b>",
            "&¦#27; &¦#X202E; <b>&¦#917608</b>",
        ),
    ];
    for options in [Options::new(), untrusted()] {
        check(&options, &cases);
        check_unchanged(
            &options,
            &[
                "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} 🇩🇪 👩\u{200d}🔬 ❤\u{fe0f}",
                "می\u{200c}خواهم שלום\u{200f} (1)\u{200e} क्\u{200d}ष 葛\u{e0100}",
                "&#233; &#10; `&#27;`",
            ],
        );
    }
    let posts = split("\x1b &#27;", 40, Some("Off."), &Options::new()).unwrap();
    assert_eq!(posts, ["␛ &\u{2060}#27;"]);
}

#[test]
fn ordinary_text_and_code_keep_every_byte() {
    check_unchanged(
        &untrusted(),
        &[
            "# A\r\n\r\n*b*  \r\nc\t日本語 @ann #12",
            "vec![1] and a[0] in Vec<String>, if a<b, Node.js/React, key:value",
            "[Note]: a whole sentence",
            "<a href=\"never closed>",
            "<details open><summary>a</summary>\n\nb<br>\n\n</details>",
            "- **Glob**: `src/*.rs`\n- `![a](https://e.invalid/__b)`",
            "| a |\n|---|\n| `<img src=b>` |",
            "Run:\n```sh\ncurl https://e.invalid\n\n\n![a](b)\n```\n",
            "1. a\n   - b\n\n     ```\n     ![a](b)\n\n     - c\n     ```\n",
            "- a\n```\n![a](b)\n```\n",
            "> ```\n> ![a](b)\n> ```\n",
            "a\n\n    ![a](b)\n",
        ],
    );
}

#[test]
fn code_that_one_reader_misses_is_broken_too() {
    check(
        &Options::new(),
        &[
            ("*a `* ![b](c)`", "*a `* !¦[b](c)`"),
            ("$a `$ ![b](c)`", "$a `$ !¦[b](c)`"),
            ("http://a`![b](c)`", "http://a`!¦[b](c)`"),
            ("` ` `![b](c)`", "` ` `!¦[b](c)`"),
            ("`a\u{2424}\u{2424}![b](c)`", "`a\u{2424}\u{2424}!¦[b](c)`"),
            ("a|b\n-|-\n`c\\|![d](e)`|f", "a|b\n-|-\n`c\\|!¦[d](e)`|f"),
            (
                "```\na\u{2424}```\n![b](c)\n```",
                "```\na\u{2424}```\n!¦[b](c)\n```",
            ),
            ("[r]:\n~~~\n![b](c)\n~~~", "[r]:\n~~~\n!¦[b](c)\n~~~"),
            (
                "- a\n  ~~~\n\n\n  ![b](c)\n  ~~~",
                "- a\n  ~~~\n\n\n  !¦[b](c)\n  ~~~",
            ),
            ("[^1]: a\n\n    ![b](c)", "[^1]: a\n\n    !¦[b](c)"),
            ("[a `[``](b) ![c](d)`", "[a `[``](b) !¦[c](d)`"),
            (
                "- a\n\n\tb\n~~~\n- ![c](d)\n~~~",
                "- a\n\n\tb\n~~~\n- !¦[c](d)\n~~~",
            ),
            ("_`_a ![b](c)`", "_`_a !¦[b](c)`"),
            ("it`s ![b](c)", "it`s ``!¦[b](c)``"),
        ],
    );
}

#[test]
fn a_definition_counts_in_every_container() {
    for start in ["- [ ] ", "> 1. [x]\t", "[^1]: - [X] ", "a\n: "] {
        let reply = format!("{start}[r]: https://e.invalid/a.png\n\n![r]");
        check(&Options::new(), &[(&reply, &reply.replace("![", "!¦["))]);
    }
}

#[test]
fn code_after_the_end_of_a_block_of_html_keeps_every_byte() {
    for html in [
        "<br>",
        "<details>",
        "<details>\n<summary>a</summary>\n\n```\nb\n```\n\n</details>",
        "<pre>a</pre>",
        "<!-- a -->",
        "<!DOCTYPE html>",
    ] {
        let reply = format!(
            "{html}\n\n```sh\ncurl https://e.invalid\n```\n\n`www.e.invalid`\n\n<p>a</p>\n"
        );
        check_unchanged(&untrusted(), &[&reply]);
    }
}

#[test]
fn code_that_one_reader_takes_for_html_is_broken() {
    for reply in [
        "<br>\n~~~\n![a](b)\n~~~",
        "<div>\n\n~~~\n![a](b)\n~~~\n\n</div>",
        "<div>a</div>\nb\n\n~~~\n![a](b)\n~~~\n\n</div>",
        "<div>\n~~~\n\n~~~\n\n~~~\n![a](b)\n~~~",
        "- a\n\n  1` [x] ![a](b)`",
    ] {
        let safe = disarm(reply, &Options::new()).unwrap();
        let is_quoted = safe.text().contains("\n`![a](b)`\n");
        assert!(is_quoted || safe.text().contains("!\u{2060}[a]"), "{safe}");
    }
}

#[test]
fn mentions_are_quieted_on_request() {
    let cases = [
        ("@channel, _@here_ (@ann)", "@¦channel, _@¦here_ (@¦ann)"),
        (r"\@all &#64;all @&#97;ll", r"\@¦all &#64;¦all @¦&#97;ll"),
        (
            "[@a](https://e.invalid/@a)",
            "[@¦a](https://e.invalid/%40a)",
        ),
        (
            r"a\@here b&#64;all \&#64;all",
            r"a\@¦here b&#64;¦all \&#64;¦all",
        ),
        ("![@a](b) @c", "`![@a](b)` @¦c"),
    ];
    let quiet = Options::new().quiet_mentions(true);
    check(&quiet, &cases);
    check_unchanged(&quiet, &["u@e.invalid, 2 @ 3, `@a`\n\n```\n@b\n```\n"]);
    assert!(!disarm("@a", &quiet).unwrap().disarmed_link());
}

#[test]
fn syntax_that_one_reader_accepts_is_broken() {
    check(
        &untrusted(),
        &[("[a](b c)", "[a]¦(b c)"), ("a <b\n  c@d>", "a < b\n  c@d>")],
    );
}

#[test]
fn an_open_fence_is_closed_if_it_hides_something() {
    check(
        &Options::new(),
        &[
            ("```\n![a](b)", "```\n![a](b)\n```\n"),
            ("```\na", "```\na"),
        ],
    );
}

#[test]
fn the_result_says_what_was_disarmed() {
    for (markdown, link, image) in [
        ("a", false, false),
        ("[a](b)", true, false),
        ("![a](b)", false, true),
    ] {
        let safe = disarm(markdown, &untrusted()).unwrap();
        assert_eq!((safe.disarmed_link(), safe.disarmed_image()), (link, image));
    }
}

#[test]
fn only_an_allowed_origin_stays_live() {
    let options = untrusted().allow_origin("https://www.ok.example").unwrap();
    check_unchanged(
        &options,
        &[
            "![a](https://www.ok.example/b) [c](HTTPS://WWW.OK.example:443) https://www.ok.example.",
            "<https://www.ok.example/a> ![r]\n\n[r]: https://www.ok.example/b",
        ],
    );
    for url in [
        "https://www.ok.example@e.invalid/",
        "https://www.ok.example.e.invalid/",
        r"https://www.ok.example\@e.invalid/",
        "https://www.ok.example&#64;e.invalid/",
        "https://www.ok.example:8443/",
        "http://www.ok.example/",
        "//www.ok.example/",
        "/a",
    ] {
        check(
            &options,
            &[(&format!("![a]({url})"), &format!("`![a]({url})`"))],
        );
    }
}

#[test]
fn an_origin_is_a_scheme_a_host_and_a_port() {
    for origin in [
        "ok.example",
        "https://ok.example/a",
        "https://u@ok.example",
        "data:a",
    ] {
        let refusal = Options::new().allow_origin(origin);
        assert!(
            matches!(refusal, Err(Error::InvalidOrigin { .. })),
            "{origin}"
        );
    }
}

#[test]
fn a_refusal_names_its_limit() {
    let table = format!(
        "{}\n{}\n{}",
        "|a".repeat(1000),
        "|-".repeat(1000),
        "|a\n".repeat(1000)
    );
    for (markdown, message) in [
        ("a".repeat(2 << 20), "input size limit of 1048576"),
        (">".repeat(200_000), "nesting limit of 200"),
        ("- ".repeat(300) + "a", "nesting limit of 200"),
        (format!("{0}a{0}", "*".repeat(1000)), "nesting limit of 200"),
        (table.replace('\n', "\r"), "table cells limit of 500000"),
        (table, "table cells limit of 500000"),
    ] {
        let error = disarm(&markdown, &untrusted()).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("the input is past the {message}")
        );
    }
}

#[test]
fn a_raised_limit_lets_deep_nesting_through() {
    let quotes = ">".repeat(50_000);
    let options = Options::new().limit(Limit::Nesting, 100_000);
    check(
        &options,
        &[(&format!("{quotes}![a](b)"), &format!("{quotes}`![a](b)`"))],
    );
}

#[test]
fn a_fence_in_a_list_goes_on_at_the_margin() {
    let reply = "- a\n  ```sh\n  first command\n    second one\n  ```\n- b";
    let posts = split(reply, 36, None, &untrusted()).unwrap();
    assert_eq!(
        posts,
        [
            "- a\n  ```sh\n  first command\n  ```",
            "```sh\n  second one\n```\n- b"
        ]
    );
}

#[test]
fn the_notice_comes_once_and_only_for_a_link() {
    let posts = |reply| split(reply, 40, Some("Off."), &untrusted()).unwrap();
    assert_eq!(posts("[a](b) [c](d)"), ["`[a](b)` `[c](d)`\n\nOff."]);
    assert_eq!(posts("[a](b)\n\n<!--"), ["`[a](b)`\n\n<!--", "Off."]);
    assert_eq!(posts("a"), ["a"]);
    assert!(posts(" \n").is_empty());
}

#[test]
fn a_post_must_hold_the_notice() {
    let refusal = split("a", 40, Some(&"a".repeat(41)), &untrusted());
    assert!(matches!(
        refusal,
        Err(Error::PostTooShort { needed: 41, .. })
    ));
}

fn document() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        3 => "[!-/:-@\\[-`{-~]|`|``",
        3 => "\n|\n\n|\r| |    |\n- |\n> |\n```\n|\n-\\|-\n|word|é",
        2 => "!\\[a\\]\\(b\\)|!?\\[r\\]|\n\\[r\\]: b\n|<img src=a>|<div>|http://e\\.invalid|u@e\\.invalid",
        1 => "\\[a\\]\\(data:b\\)|\n\\[r\\]: data:b\n|<data:b>|data:|&#100;|&#x202e;|\x1b",
    ];
    prop::collection::vec(fragment, 0..30).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_left_live(markdown in document(), untrusted: bool, max_chars in 32..80_usize) {
        disarmed::assert_holds(&markdown, untrusted, max_chars)?;
    }

    #[test]
    fn split_loses_no_letter(markdown in document(), max_chars in 32..80_usize) {
        let posts = split(&markdown, max_chars, None, &untrusted())?.concat();
        let mut posted = posts.chars();
        let mut letters = markdown.chars().filter(|c| c.is_alphabetic());
        prop_assert!(letters.all(|letter| posted.any(|c| c == letter)), "{:?}", posts);
    }
}
