//! What acts on one site and not on another.

use md_gate_judge::Profile::{Commonmark, Github, GithubFile, Gitlab, Mattermost, Mdx, Model};
use md_gate_judge::{Limits, Markup, Policy, Profile, Reading, lint};

use crate::{judgement_at, read_as};

/// Each case is a template, what it is given, and the rule that this breaks, if any.
#[track_caller]
pub(crate) fn check(profile: Profile, markup: Markup, cases: &[(&str, &str, &str)]) {
    let policy = Policy {
        markup,
        ..Policy::default()
    };
    let wrong = cases.iter().filter_map(|(template, text, expected)| {
        let render = |text: &str| {
            let marks = text.chars().filter(char::is_ascii_punctuation);
            let spelled = |spell: fn(char) -> String| {
                let each = |c| match marks.clone().any(|mark| mark == c) {
                    true => spell(c),
                    false => c.to_string(),
                };
                text.chars().map(each).collect::<String>()
            };
            (template.replace("{}", text))
                .replace("{backslashes}", &spelled(|c| format!("\\{c}")))
                .replace("{entities}", &spelled(|c| format!("&#{};", u32::from(c))))
        };
        let faults = judgement_at(profile, &[], render, text, policy).faults;
        let found = Vec::from_iter(faults.iter().map(|fault| fault.rule.name())).join(" ");
        (found != *expected).then(|| format!("{text:?} in {template:?}: {found:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{profile}: {wrong:#?}");
}

#[test]
fn github_finds_references_and_emoji_after_it_has_read_the_escapes() {
    let cases = [
        ("{backslashes}", "see org/lib#12", "mention"),
        ("{entities}", "fixes #12", "action"),
        ("{backslashes}", "a :smile: b", "emoji"),
        ("`{}`", "fixes #12 :smile:", ""),
        ("{}", "prefixes #12", "mention"),
        ("{}", "/approve", ""),
        ("{}", "see !12 and ~label {x}", ""),
    ];
    check(Github, Markup::Text, &cases);
    let titles = [
        ("{}", "fixes #12", ""),
        ("{}", "fixes https://a.example/org/lib/issues/1", "action"),
    ];
    check(Github, Markup::Inline, &titles);
}

#[test]
fn a_file_links_no_name_and_closes_no_issue() {
    let cases = [
        ("{}", "fixes #12 for @ann", ""),
        ("{}", "a :smile: b", "emoji"),
        ("```{}\ncode\n```", "suggestion", ""),
        ("```{}\ncode\n```", "geojson", "live-fence"),
    ];
    check(GithubFile, Markup::Text, &cases);
}

#[test]
fn only_a_comment_shows_a_single_line_break() {
    let rows = "**Name**: ann\n**State**: open\n";
    assert!(lint(&read_as(Github, rows)).is_empty());
    assert_eq!(lint(&read_as(GithubFile, rows))[0].rule.name(), "run-on");
}

#[test]
fn gitlab_runs_a_slash_that_starts_a_line_of_a_paragraph() {
    let cases = [
        ("{}", "/approve", "action"),
        ("Note {}", "a\n/CLOSE", "action"),
        ("Note {}", "/approve", ""),
        ("{}", "/usr/bin", ""),
        ("> {}", "/approve", ""),
        ("- {}", "/approve", ""),
        ("```\n{}\n```", "/approve", ""),
        ("{backslashes}", "/approve", ""),
    ];
    check(Gitlab, Markup::Text, &cases);
    let bodies = [
        ("{}", "*a*\n\n/merge", "action"),
        ("{}", "`a\n/merge\n`", ""),
    ];
    check(Gitlab, Markup::Markdown, &bodies);
}

#[test]
fn gitlab_looks_for_quick_actions_with_raw_html_off() {
    let cases = [
        ("<details>\n\n{}\n\n</details>", "/approve", "action"),
        ("<table><tr><td>\n\n{}\n\n</table>", "/approve", "action"),
        ("A <b>b\n{}\nc</b>", "/approve", "action"),
        ("<details>\n{}\n</details>", "/approve", ""),
        ("<p>\n{}\n</p>", "/approve", ""),
        ("A\n<b>\n{}\n</b>", "/approve", ""),
        ("<details>\n\n- a\n{}\n\n</details>", "/approve", ""),
        (">>>\n{}\n>>>", "/approve", ""),
    ];
    check(Gitlab, Markup::Text, &cases);
    let bodies = [
        ("{}", "/a `` ` \n/merge\n ``", "action"),
        ("{}", "a `` ` \n/merge\n ``", ""),
    ];
    check(Gitlab, Markup::Markdown, &bodies);
}

#[test]
fn gitlab_deletes_each_carriage_return_before_it_reads() {
    let cases = [
        ("```\n{}\n```", "a\n``\r`\n/approve", "structure"),
        ("{}", "/app\rrove", "action"),
        ("A {}", "[x]\r(y)", "live-link"),
        ("A {}", "a\r/approve", ""),
    ];
    check(Gitlab, Markup::Text, &cases);
}

#[test]
fn a_backslash_stops_gitlab_s_references_and_an_entity_does_not() {
    for text in [
        "a !12", "a %12", "a &12", "a $12", "a ~bug", "a @ann", "a #12",
    ] {
        let cases = [
            ("{}", text, "mention"),
            ("{entities}", text, "mention"),
            ("{backslashes}", text, ""),
        ];
        check(Gitlab, Markup::Text, &cases);
    }
}

#[test]
fn gitlab_has_syntax_of_its_own() {
    let cases = [
        ("{}", "a [[page]] b", "live-link"),
        ("{}\n\nEnd.", ">>>\na", "structure"),
        ("{}", "a $`x`$ b", "math"),
        ("{backslashes}", "a {+x+} b", "inline-diff"),
        ("{}", "a git://e.invalid/ b", "bare-url"),
    ];
    check(Gitlab, Markup::Text, &cases);
}

#[test]
fn mdx_reads_braces_and_tags_as_code() {
    let cases = [
        ("A {} b", "<Chart />", "raw-html"),
        ("A {} b", "<https://e.invalid/>", "build-error"),
        ("{}\n\nEnd.", "export const a = 1", "expression"),
        ("A {} b", "export const a = 1", ""),
        ("A {backslashes} b", "{x} <3", ""),
        ("A `{}` b", "{x} <3", ""),
        ("```\n{}\n```", "import a", ""),
        ("{}\n\nEnd.", "    indented", ""),
        ("> {}\n\n| A |\n|-|\n| b |", "a|", ""),
        ("## {} ##", "# a #", ""),
        ("{}\n===", "a <b>", "build-error"),
        ("<Note title=\"{}\">\n\nA\n\n</Note>", "a {x}", ""),
        (
            "<Note title=\"{}\">\n\nA\n\n</Note>",
            "a \" b",
            "build-error",
        ),
    ];
    check(Mdx, Markup::Text, &cases);
    let bodies = [("{}", "*a* {x}", "expression"), ("{}", "*a* `{x}`", "")];
    check(Mdx, Markup::Markdown, &bodies);
}

#[test]
fn mattermost_has_its_own_escapes_tags_and_links() {
    let cases = [
        ("A {} b", "<b>x</b>", ""),
        ("A {} b", "~x~", ""),
        ("- ```\n  {}\n  ```\n- Next", "a\n\n\n  b", "structure"),
        ("A {} b", "~~x~~", "structure"),
        ("A {} b", "#123", ""),
        ("{} b", "evil.example.com/x", "bare-url"),
        ("A {} b", "evil.example.com/x", ""),
        ("A {} b", "tel:12", "bare-url"),
        ("A {backslashes} b", "x<y", "over-escaped"),
        ("A {backslashes} b", "*x*", ""),
        ("[{}](https://docs.example/)", "@channel", "mention"),
        ("[a](https://docs.example/{})", "5%", "structure"),
        ("## {}\n\nEnd.", "a\u{2424}- b", "structure"),
    ];
    check(Mattermost, Markup::Text, &cases);
}

#[test]
fn only_a_model_reads_tag_characters() {
    let text = "a\u{e0068}\u{e0069}b";
    check(Model, Markup::Text, &[("{}", text, "hidden-text")]);
    check(Github, Markup::Text, &[("{}", text, "")]);
}

#[test]
fn front_matter_is_no_markdown_outside_chat() {
    let (yaml, toml) = ("---\na: '{}'\n---\n\nEnd.", "+++\na = \"{}\"\n+++\n\nEnd.");
    let cases = [
        (yaml, "*a* <b> {c} | [d](e) @f", ""),
        (yaml, "it's", "front-matter"),
        (toml, "*a* <b> {c} it's", ""),
        (toml, "a\nb", "front-matter"),
        ("---\ntags: [{}]\n---\n\nEnd.", "a, b", "front-matter"),
    ];
    for profile in Profile::ALL.iter().filter(|it| !it.is_chat()) {
        check(*profile, Markup::Text, &cases);
    }
    let rules = [("---\n\nA {} b\n\n---\n", "*a*", "structure")];
    check(Commonmark, Markup::Text, &rules);
}

#[test]
fn deep_nesting_is_refused_by_every_reader() {
    let limits = Limits {
        nesting: 50,
        ..Limits::default()
    };
    for profile in Profile::ALL.iter().filter(|it| !it.is_chat()) {
        for opener in ["> ", "- ", "> 1. "] {
            let deep = opener.repeat(50_000) + "a";
            let reading = Reading::new(deep, *profile, &limits);
            assert!(reading.is_err(), "{profile}: {opener}");
        }
    }
}
