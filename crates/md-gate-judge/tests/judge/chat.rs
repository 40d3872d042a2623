//! Telegram, Discord and Slack.

use std::time::Duration;

use md_gate_judge::Profile::{Discord, Slack, Telegram, TelegramHtml, TelegramLegacy};
use md_gate_judge::{LimitExceeded, Limits, Markup, Policy, Profile, Reading, Rule, lint};

use crate::sites::check;
use crate::{judgement_at, read_as};

#[test]
fn markdown_v2_refuses_a_stray_mark_and_takes_a_backslash_before_any() {
    let cases = [
        ("A {} b", "x-y", "refused"),
        ("A {backslashes} b", "x-y *z* ||s|| [a](b) \\", ""),
        ("A {} b", "||x||", "structure"),
        ("A {} b", "[x](tg://user?id=1)", "unsafe-scheme"),
        ("[It]({})", "tg://user?id=1", "unsafe-scheme"),
        ("[It]({})", "javascript:x", ""),
        ("A {backslashes} b", "@name", "mention"),
        ("A `{}` b", "x-y.z", ""),
        (">{backslashes}\nEnd", "a\nb", "structure"),
        ("A {backslashes} b", ":smile: $x$ #12", ""),
    ];
    check(Telegram, Markup::Text, &cases);
}

#[test]
fn the_first_markdown_mode_has_no_escape_inside_an_entity() {
    let cases = [
        ("A {} b", "snake_case", "refused"),
        ("A {} b", "v1.2 (x) <y>", ""),
        ("A {} b", "[x]", "text-lost"),
        ("A *{}* b", "snake_case", ""),
        ("A *{backslashes}* b", "snake_case", "over-escaped"),
        ("A _{backslashes}_ b", "snake_case", "refused"),
    ];
    check(TelegramLegacy, Markup::Text, &cases);
}

#[test]
fn a_style_may_be_closed_and_opened_again_around_its_own_mark() {
    let render = |text: &str| {
        let parts = text.split('_').map(|it| format!("_{it}_"));
        let parts = parts.map(|it| if it == "__" { String::new() } else { it });
        format!("By {}", Vec::from_iter(parts).join("\\_"))
    };
    for text in ["a_x_", "_a", "a__x__b", "a_b"] {
        let judgement = judgement_at(TelegramLegacy, &[], render, text, Policy::default());
        assert_eq!(judgement.faults, [], "{text}");
    }
}

#[test]
fn a_look_alike_is_the_values_mark_and_the_formatters_fence_is_not() {
    let render = |text: &str| format!("Run `{0}` now\n```\n{0}\n```", text.replace('`', "ˋ"));
    for profile in [Profile::Github, Discord, Slack] {
        let judgement = judgement_at(profile, &[], render, "```", Policy::default());
        assert_eq!(judgement.faults, [], "{profile}");
    }
}

#[test]
fn marks_that_pair_across_two_showings_are_no_refusal() {
    check(
        TelegramLegacy,
        Markup::Text,
        &[("{} and {}", "a_b", "structure")],
    );
}

#[test]
fn the_html_mode_refuses_a_tag_that_it_does_not_know() {
    let cases = [
        ("A {} b", "Vec<T>", "refused"),
        ("A {} b", "x < y", "refused"),
        ("A {} b", "x > y & *z*", ""),
        ("<pre>{entities}</pre>", "<b> &amp;", ""),
        ("A {} b", "<tg-spoiler>x</tg-spoiler>", "structure"),
        ("A {} b", "x&amp;y", "text-altered"),
        ("<a href=\"{}\">It</a>", "TG://user?id=1", "unsafe-scheme"),
    ];
    check(TelegramHtml, Markup::Text, &cases);
}

#[test]
fn on_discord_a_value_may_not_ping_hide_text_or_disguise_a_link() {
    let cases = [
        ("A {} b", "@everyone", "mention"),
        ("A {} b", "<@&12>", "mention"),
        ("A {} b", "@name x@y.example <T> a|b", ""),
        ("A `{}` b", "@everyone", ""),
        (
            "A {backslashes} b",
            "@here ||x|| :smile: https://e.invalid/",
            "",
        ),
        ("A {} b", ":smile:", "emoji"),
        ("A {} b", "||x||", "structure"),
        ("A {} b", "[x](https://e.invalid/)", "live-link"),
        ("A {} b", "[x](y)", ""),
        ("A **{}** b", "x\n\ny", ""),
        ("**{}** b", "1. x", "structure"),
        ("````\n{}\n````", "x```y", "structure"),
        ("```{}\ncode\n```", "c++", ""),
        (
            "[{backslashes}](https://docs.example/)",
            "see https://e.invalid/",
            "structure",
        ),
        ("[It]({})", "https://e.invalid/a", ""),
        ("[It](https://{}.docs.example/)", "a_b", ""),
    ];
    check(Discord, Markup::Text, &cases);
    let body = [
        ("{}", "**a** @here", "mention"),
        ("{}", "**a** `@here`", ""),
    ];
    check(Discord, Markup::Markdown, &body);
}

#[test]
fn slack_has_three_entities_and_no_backslash() {
    let cases = [
        ("A {} b", "<!channel>", "mention"),
        ("A {} b", "<@U12>", "mention"),
        ("A {} b", "@here", "mention"),
        ("A {} b", "<https://e.invalid/|x>", "live-link"),
        ("A {} b", "*x*", "structure"),
        (
            "A {} b",
            "snake_case a__x__b 2*3*4 a < b > c [x](y) @name",
            "",
        ),
        ("A {backslashes} b", "x_y", "over-escaped"),
        ("A {entities} b", "x<y", "over-escaped"),
        ("<https://docs.example/|{}>", "a -> b", "structure"),
        ("<{}|It>", "!channel", "structure"),
        ("See https://docs.example/{}/x", "_a_", ""),
        ("A *{}* b", "x\ny", "structure"),
    ];
    check(Slack, Markup::Text, &cases);
}

#[test]
fn a_refusal_of_the_formatters_own_text_says_where_and_why() {
    for (profile, message, why) in [
        (
            Telegram,
            "*A*\nDone. Next",
            r#""." is reserved, and has no backslash before it, at ". Next""#,
        ),
        (
            TelegramLegacy,
            "*A*\nsnake_case",
            r#"one emphasis is never closed, at "_case""#,
        ),
        (
            TelegramHtml,
            "<b>A</b>\nOne<br>",
            r#""<" starts no tag that Telegram knows, at "<br>""#,
        ),
    ] {
        let faults = lint(&read_as(profile, message)).into_iter();
        let faults = Vec::from_iter(faults.map(|it| (it.rule, it.line, it.observed)));
        assert_eq!(faults, [(Rule::Refused, Some(2), why.to_owned())]);
    }
}

#[test]
fn each_site_counts_its_own_way() {
    // A piece that counts as two characters, and how many of them fit.
    for (profile, piece, most) in [
        (Telegram, "*🦀*\\.", 2048),
        (TelegramLegacy, "[🦀](a.example)\\_", 2048),
        (TelegramHtml, "<b>🦀</b>&lt;", 2048),
        (Discord, "\\🦀", 1000),
        (Slack, "🦀\r", 1500),
    ] {
        let rules = |times| {
            Vec::from_iter(
                lint(&read_as(profile, &piece.repeat(times)))
                    .iter()
                    .map(|it| it.rule),
            )
        };
        assert_eq!(
            (rules(most), rules(most + 1)),
            (vec![], vec![Rule::TooLong]),
            "{profile}"
        );
    }
}

#[test]
fn a_chat_has_no_front_matter() {
    let cases = [
        ("---\na: {}\n---", "it's: b", ""),
        ("---\na: '{}'\n---", "*b*", "structure"),
    ];
    for profile in [TelegramLegacy, Discord, Slack] {
        check(profile, Markup::Text, &cases);
    }
}

#[test]
fn a_message_that_is_too_deep_or_too_slow_is_an_error() {
    let deep = "<b>".repeat(50_000) + "a" + &"</b>".repeat(50_000);
    let reading = Reading::new(deep, TelegramHtml, &Limits::default());
    assert_eq!(reading.err(), Some(LimitExceeded::Nesting(1000)));
    let limits = Limits {
        render_time: Duration::ZERO,
        ..Limits::default()
    };
    for profile in Profile::ALL.iter().filter(|it| it.is_chat()) {
        let reading = Reading::new("[<".repeat(100_000), *profile, &limits);
        assert_eq!(
            reading.err(),
            Some(LimitExceeded::ParseTime(Duration::ZERO))
        );
    }
}

#[test]
fn a_ping_that_the_formatter_writes_in_place_of_a_blank_value_is_its_own() {
    let render = |who: &str| format!("{} is up", if who.is_empty() { "@here" } else { who });
    let faults = |who| judgement_at(Discord, &[], render, who, Policy::default()).faults;
    assert_eq!(faults(""), []);
    assert_eq!(faults("@here")[0].rule, Rule::Mention);
}
