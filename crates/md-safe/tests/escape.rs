//! The escapers, by example and against two parsers.

use md_safe::escape;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn ordinary_text_stays_as_typed() {
    for value in [
        "Fix login (v2.1), don't retry",
        "snake_case_name",
        "docs/setup.md",
        "日本語のテキスト、Привет, мир",
        r"C:\Users\ann",
        "a < b -> c & d",
        "Note: 12:30, 2024-05-01T12:30:00Z",
        "--force -5 +1 1.5 high-5",
        "std::fs",
    ] {
        assert_eq!(escape::text(value).to_string(), value);
    }
}

#[test]
fn addresses_and_mentions_get_a_joiner() {
    for (value, expected) in [
        ("https://e.invalid/a", "https:^//e.invalid/a"),
        ("www.e.invalid", "www^.e.invalid"),
        ("u@e.invalid", "u@^e.invalid"),
        ("see #12, GH-12", "see #^12, GH-^12"),
        ("key:value", "key:^value"),
        ("a.test/b", "a.test^/b"),
        ("to www", "to www^"),
        ("to @", "to @^"),
    ] {
        let expected = expected.replace('^', "&#8288;");
        assert_eq!(escape::text(value).to_string(), expected);
    }
}

#[test]
fn control_characters_become_visible() {
    let value = "a\0\x1b[1m\x7f\u{9b}\u{202e}";
    assert_eq!(escape::code(value).to_string(), "`a␀␛[1m␡��`");
    assert_eq!(escape::fence(value).to_string(), "```\na␀␛[1m␡��\n```\n");
}

#[test]
fn a_blank_value_leaves_no_delimiters() {
    for blank in ["", " \r\n\t\u{a0}"] {
        assert_eq!(escape::text(blank).to_string(), "");
        assert_eq!(escape::code(blank).to_string(), "");
        assert_eq!(escape::code_cell(blank).to_string(), "");
        assert_eq!(escape::fence(blank).to_string(), "");
        assert_eq!(escape::quote(blank).to_string(), "");
        assert_eq!(escape::link(blank, blank).to_string(), "");
        assert_eq!(escape::link("a", blank).to_string(), "a");
        assert_eq!(escape::link(blank, "/a").to_string(), "[/a](/a)");
        assert_eq!(escape::label(blank).to_string(), "…");
        assert_eq!(escape::destination(blank).to_string(), "#");
    }
}

#[test]
fn no_spelling_of_an_unsafe_scheme_passes() {
    for (url, expected) in [
        (" JavaScript:a", "JavaScript%3Aa"),
        ("java\tscript:a", "java%09script%3Aa"),
        ("\x01data:a:b", "%01data%3Aa%3Ab"),
        ("file:///a:b", "file%3A///a:b"),
        ("vbscript&colon;a", "vbscript&amp;colon;a"),
        (r"vbscript\:a", "vbscript%5C%3Aa"),
    ] {
        assert_eq!(escape::destination(url).to_string(), expected);
    }
}

#[test]
fn ordinary_urls_stay_as_typed() {
    for url in [
        "https://a.example:8080/~ann/a_b?c=1&d=%20#e",
        "https://a.example/日本語",
        "mailto:ann@a.example",
        "../a:b",
    ] {
        assert_eq!(escape::destination(url).to_string(), url);
    }
}

#[test]
fn a_stray_percent_sign_is_encoded() {
    assert_eq!(
        escape::destination("/5%/%2f%2").to_string(),
        "/5%25/%2f%252"
    );
}

#[test]
fn long_backtick_runs_stay_in_their_code() {
    let every_run: String = (1..90).map(|n| "`".repeat(n) + "a").collect();
    for value in ["`".repeat(80), every_run] {
        for page in pages(&escape::code(&value).to_string()) {
            assert_eq!(page.text, value);
        }
    }
    let (ticks, tildes) = ("`".repeat(600), "~".repeat(600));
    assert!(escape::fence(&ticks).to_string().starts_with("~~~\n"));
    let fence = escape::fence(&format!("{ticks}\n{tildes}")).to_string();
    assert_eq!(fence.matches(&"`".repeat(255)).count(), 2);
}

/// The nodes and the text that a parser finds.
#[derive(Debug, Default)]
struct Page {
    nodes: Vec<String>,
    text: String,
}

fn pages(markdown: &str) -> [Page; 2] {
    [pulldown_page(markdown), comrak_page(markdown)]
}

fn pulldown_page(markdown: &str) -> Page {
    use pulldown_cmark::{Event, Options, Parser};
    let options = Options::ENABLE_FOOTNOTES
        | Options::ENABLE_GFM
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_MATH
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS;
    let mut page = Page::default();
    for event in Parser::new_ext(markdown, options) {
        match event {
            Event::Text(text) | Event::Code(text) => page.text.push_str(&text),
            Event::Start(tag) => page.nodes.push(format!("{:?}", tag.to_end())),
            Event::InlineHtml(html) if html.ends_with("code>") => {}
            other => page.nodes.push(format!("{other:?}")),
        }
    }
    page
}

fn comrak_page(markdown: &str) -> Page {
    use comrak::nodes::NodeValue;
    let mut options = comrak::Options::default();
    options.extension.alerts = true;
    options.extension.autolink = true;
    options.extension.footnotes = true;
    options.extension.math_dollars = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    let mut page = Page::default();
    let arena = comrak::Arena::new();
    for node in comrak::parse_document(&arena, markdown, &options).descendants() {
        match &node.data().value {
            NodeValue::Text(text) => page.text.push_str(text),
            NodeValue::Code(code) => page.text.push_str(&code.literal),
            NodeValue::CodeBlock(code) => page.text.push_str(&code.literal),
            NodeValue::HtmlInline(html) if html.ends_with("code>") => {}
            other => page.nodes.push(other.xml_node_name().to_owned()),
        }
    }
    page
}

fn visible(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == '\u{2060}', "")
}

fn value() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        4 => "[!-/:-@\\[-`{-~]",
        2 => "[ \t\r\n\u{2028}a1é]",
        2 => "```|~~~|---|1\\.|&amp;|<b>|\\[x\\] |\\[!NOTE\\]|\\]\\(a\\)|https?:?|//|ww|w\\.|e\\.invalid|u@",
    ];
    prop::collection::vec(fragment, 1..6)
        .prop_map(|fragments| fragments.concat())
        .prop_filter("a blank value drops its delimiters", |value| {
            !value.trim().is_empty()
        })
}

/// Markdown with each of two values in it.
const FORMATTERS: [fn(&str, &str) -> String; 8] = {
    use escape::{cell, code, code_cell, fence, heading, html, label, text};
    [
        |a, b| format!("{0}{1}[l](/p)\n{1}\n\n- {0}\n\n> {1}", text(a), text(b)),
        |a, b| format!("**{}** `c`{}`c`", text(a), text(b)),
        |a, b| format!("|{0}|{1}|\n|-|-|\n|{1}|{0}|", cell(a), code_cell(b)),
        |a, b| format!("# {}{}", heading(a), heading(b)),
        |a, b| format!("[{}](/p)[{}](/p)", label(a), label(b)),
        |a, b| format!("a <b>{}{}</b>", html(a), html(b)),
        |a, b| format!("{} {}", code(a), code(b)),
        |a, b| format!("{}{}end", fence(a), fence(b)),
    ]
};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_change_the_text_and_nothing_else(a in value(), b in value()) {
        for format in FORMATTERS {
            let markdown = format(&a, &b);
            for (page, clean) in pages(&markdown).into_iter().zip(pages(&format("Ж", "Щ"))) {
                prop_assert_eq!(page.nodes, clean.nodes, "{:?}", markdown);
                let expected = clean.text.replace('Ж', &a).replace('Щ', &b);
                prop_assert_eq!(visible(&page.text), visible(&expected), "{:?}", markdown);
            }
        }
    }

    #[test]
    fn a_destination_makes_one_link(url in value()) {
        let markdown = format!("[l]({})", escape::destination(&url));
        for (page, clean) in pages(&markdown).into_iter().zip(pages("[l](/p)")) {
            prop_assert_eq!((page.nodes, page.text), (clean.nodes, clean.text), "{:?}", markdown);
        }
    }
}
