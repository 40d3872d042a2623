//! What holds for any document.

use md_gate_judge::{Markup, Policy, Profile, absent_debris, lint};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{MARKER, judgement, judgement_at, read, read_as};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    MARKER, "a", "é", "語", " ", "    ", "\t", "\n", "\n\n", "\r", "\0", "\u{1b}[1m", "|", "|-|-|\n", "\\", "`", "```", "~~~",
    "*", "**", "_", "[", "]", "](", ")", "![", "[^1]", "]: ", "# ", "> ", "- ", "1. ", "---", "===", "<", ">", "<b>", "</b>",
    "<details>", "</details>", "<!--", "-->", "<a href=\"", "\">", "&amp;", "&#", "$", "@", "#1", ":", "https://evil.invalid/",
];

#[rustfmt::skip]
const CHAT_PIECES: &[&str] = &[
    "\r\n", "__", "||", "~~", "\n-# ", "\n>>> ", "\n  - ", "\n>", "<@1>", "@here", "<!here>", "<t:1>", "</>", "<pre>", "</pre>",
    "<code class='language-a'>", "</code>", "</a>", "](https://a.example/)", "](tg://emoji?id=1)", "&#xd800;", "\\:", "🦀",
];

fn message(most_pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(
        prop::sample::select([PIECES, CHAT_PIECES].concat()),
        0..most_pieces,
    )
    .prop_map(|pieces| pieces.concat())
}

fn text(most_pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..most_pieces)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_document_differs_from_itself(document in text(30), value in text(6), is_markdown: bool) {
        let policy = Policy { markup: if is_markdown { Markup::Markdown } else { Markup::Text }, ..Policy::default() };
        prop_assert_eq!(judgement(|_| document.clone(), &value, policy).faults, []);
        prop_assert_eq!(absent_debris(&read(&document), &read(&document)), None);
    }

    #[test]
    fn the_marker_itself_breaks_no_rule(before in text(15), after in text(15)) {
        prop_assert_eq!(judgement(|value| format!("{before}{value}{after}"), MARKER, Policy::default()).faults, []);
    }

    #[test]
    fn a_render_gives_at_most_one_rule_besides_control_char(before in text(10), value in text(6), after in text(10)) {
        let faults = judgement(|value| format!("{before}{value}{after}"), &value, Policy::default()).faults;
        prop_assert!(faults.iter().filter(|fault| fault.rule.name() != "control-char").count() <= 1);
    }

    #[test]
    fn a_chat_judges_any_message_and_its_nodes_nest(before in message(15), value in message(6), after in message(15)) {
        let render = |value: &str| format!("{before}{value}{after}");
        for &profile in Profile::ALL.iter().filter(|it| it.is_chat()) {
            let reading = read_as(profile, &render(&value));
            for node in reading.reference_tree().nodes() {
                let (own, outer) = (node.source_range(), node.parent().unwrap().source_range());
                prop_assert!(reading.source().get(own.clone()).is_some() && own.end <= outer.end, "{}", profile);
            }
            judgement_at(profile, &[], render, &value, Policy::default());
            prop_assert_eq!(judgement_at(profile, &[], render, MARKER, Policy::default()).faults, []);
        }
    }

    #[test]
    fn every_fault_lies_on_a_line_of_its_document(document in text(30)) {
        let reading = read(&document);
        let lines = 1..=reading.source().split('\n').count();
        prop_assert!(lint(&reading).iter().all(|fault| lines.contains(&fault.line.unwrap())));
    }
}
