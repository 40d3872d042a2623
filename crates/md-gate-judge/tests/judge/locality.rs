//! A verdict depends on the value and the place where it lands, and on nothing else on the page.

use md_gate_judge::Policy;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::{MARKER, rules};

/// What surrounds the items, and one item.
const LAYOUTS: &[(&str, &str)] = &[
    ("{}", "{}\n\n"),
    ("{}", "### {}\n\nText.\n\n"),
    ("{}", "- **Name**: {}\n"),
    ("{}", "- [On {}](https://docs.example/)\n"),
    ("{}", "- Run `{}` now\n"),
    ("{}", "> {}\n\n"),
    ("| A | B |\n|---|---|\n{}", "| {} | next |\n"),
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "none", "x", " ", "\n", "\n\n", "|", "\\", "`", "*", "_", "[", "]", "<T>", "*x*", "_none_", "[x](y)", "# ", "&amp;", "@name", "$x$",
];

/// Blocks that are complete, and full of the words and marks that the values have.
#[rustfmt::skip]
const UNRELATED: &[&str] = &[
    "There is none.", "_none_", "x *x* `x` [x](y)", "a | b", "Vec\\<T> &amp; @name $x$", "# x", "    _none_ <T> |",
    "<b>x</b>", "![x](https://docs.example/x.png)", "www.docs.example", "\\* \\[ \\] \\\\",
];

fn escaped(value: &str, leaked: &[char]) -> String {
    let spell = |c: char| match c {
        _ if leaked.contains(&c) => c.to_string(),
        '\n' => " ".to_owned(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => c.to_string(),
    };
    match value.contains(char::is_alphanumeric) {
        true => value.chars().map(spell).collect(),
        false => "_none_".to_owned(),
    }
}

fn value() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..5).prop_map(|pieces| pieces.concat())
}

fn leaked() -> impl Strategy<Value = Vec<char>> {
    subsequence(Vec::from_iter("\n|\\`*_[]()<>#&;@$".chars()), 0..=17)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn unrelated_text_changes_no_verdict(
        (around, item) in select(LAYOUTS), value in value(), leaked in leaked(),
        before in subsequence(UNRELATED, 0..4), after in subsequence(UNRELATED, 0..4),
    ) {
        let page = |text: &str| format!("Start.\n\n{}\nEnd.\n\n", around.replace("{}", &item.replace("{}", &escaped(text, &leaked))));
        let longer = |text: &str| format!("{}\n\n{}{}", before.join("\n\n"), page(text), after.join("\n\n"));
        prop_assert_eq!(rules(longer, &value, Policy::default()), rules(page, &value, Policy::default()), "{:?}", longer(&value));
    }

    /// The items are sorted, so that the value moves from one render to the next. It has its
    /// marker, as a probe does: a value that equals another item cannot be told from it.
    #[test]
    fn the_order_of_items_changes_no_verdict(
        (around, item) in select(LAYOUTS), value in value(), leaked in leaked(),
        others in subsequence(&["a", "k", "none", "p", "x", "y"][..], 1..5), is_at_end: bool,
    ) {
        let page = |text: &str, is_sorted: bool| {
            let mut texts = [&others[..], &[text]].concat();
            if is_sorted {
                texts.sort_unstable();
            }
            let items = ["first"].into_iter().chain(texts).chain(["last"]);
            let items: String = items.map(|text| item.replace("{}", &escaped(text, &leaked))).collect();
            format!("{}\nEnd.", around.replace("{}", &items))
        };
        let value = if is_at_end { format!("{MARKER}{value}") } else { format!("{value}{MARKER}") };
        prop_assert_eq!(
            rules(|text| page(text, true), &value, Policy::default()),
            rules(|text| page(text, false), &value, Policy::default()),
            "{:?}", page(&value, true)
        );
    }
}
