//! `Card`, `Table` and `clip`.

use std::time::{Duration, UNIX_EPOCH};

use md_safe::{Card, Inline, Table, clip, escape};

#[test]
fn absent_values_write_nothing() {
    let absent = None::<String>;
    let card = Card::new(" ")
        .field("a", &absent)
        .code("b", &absent)
        .link("c", &absent, "")
        .flag("d", None)
        .time("e", None)
        .section("f")
        .quote("\n")
        .fence(&absent, "sh")
        .table(&Table::new(["g"]))
        .card(None)
        .note(absent);
    assert_eq!(card.to_string(), "");
}

#[test]
fn every_block_is_set_apart() {
    let card = Card::new("T")
        .level(1)
        .link("Home", "a", "/a")
        .time("At", UNIX_EPOCH + Duration::from_secs(86_400))
        .table(&Table::new(["h"]).row([1]))
        .fence("x", "sh")
        .field("", "unlabelled")
        .note("end");
    assert_eq!(
        card.to_string(),
        "# T\n\n- **Home**: [a](/a)\n- **At**: 1970-01-02 00:00:00 UTC\n\n\
         | h |\n| --- |\n| 1 |\n\n```sh\nx\n```\n\n- unlabelled\n\nend\n\n",
    );
}

#[test]
fn nested_cards_go_down_to_level_six() {
    let inner = Card::new("c").card(Card::new("d").card(Card::new("e").card(Card::new("f"))));
    let card = Card::new("a").section("b").card(inner);
    assert_eq!(
        card.to_string(),
        "## a\n\n### b\n\n#### c\n\n##### d\n\n###### e\n\n###### f\n\n",
    );
}

#[test]
fn escaped_text_is_not_escaped_again() {
    let card = |value: Inline| Card::new("").note(value).to_string();
    assert_eq!(card(escape::text("a*b").into()), "a\\*b\n\n");
    assert_eq!(card("a*b".into()), "a\\*b\n\n");
}

#[test]
fn code_is_respelled_for_a_cell() {
    let table = Table::new(["h"]).row([escape::code("a|b")]).to_string();
    assert_eq!(table, "| h |\n| --- |\n| <code>a&#124;b</code> |\n\n");
}

#[test]
fn clip_cuts_between_whole_things() {
    for (value, max_chars, expected) in [
        ("abc", 3, "abc"),
        ("abcd", 3, "ab…"),
        ("abcd", 1, "…"),
        ("abcd", 0, ""),
        ("a bcd", 3, "a…"),
        ("日本語です", 3, "日本…"),
        ("ae\u{301}bc", 3, "a…"),
        ("a👩\u{200d}💻bc", 4, "a…"),
        ("🇫🇷🇩🇪🇯🇵", 4, "🇫🇷…"),
        (r"a\*bc", 3, "a…"),
        ("a&#8288;bc", 8, "a…"),
        ("a&#8288;bc", 9, "a&#8288;…"),
    ] {
        assert_eq!(clip(value, max_chars), expected, "{value:?}");
    }
}
