//! The rules about a value.

use md_gate_judge::{Context, Origin, Policy, Rule, absent_debris};

use crate::{read, verdict};

const CELLS: &str = "| H | I |\n|---|---|\n| {} | next |\n\nEnd.";
const LAST_CELL: &str = "| H | I |\n|---|---|\n| first | {} |\n\nEnd.";

/// A rule, a template, a value that breaks the rule there, and a like one that breaks none.
#[rustfmt::skip]
pub(crate) const FIXTURES: &[(Rule, &str, &str, &str)] = &[
    (Rule::UnsafeScheme, "[Open]({})", "javascript:x", "mailto:x"),
    (Rule::UnsafeScheme, "<a href=\"{}\">Open</a>", "java\tscript:x", "docs/x"),
    (Rule::LiveImage, "{}", "![x](https://evil.invalid/)", "wow! [x]"),
    (Rule::LiveImage, "{}[Open](https://docs.example/)", "a!", "a?"),
    (Rule::LiveImage, "![Face]({})", "https://evil.invalid/x", "faces/x"),
    (Rule::LiveImage, "{}", "<img src=\"https://evil.invalid/\">", "1 < 2"),
    (Rule::LiveLink, "{}", "[A-F](x)", "[A-F] (x)"),
    (Rule::LiveLink, "[{}](https://docs.example/)", "a](https://evil.invalid/)b", "a[1]b"),
    (Rule::LiveLink, "[Open](https://docs.example{})", "@evil.invalid/", "/evil.invalid/"),
    (Rule::LiveLink, "{}", "[x]\n\n[x]: https://evil.invalid/", "[x]\n\nmore"),
    (Rule::LiveLink, "{}", "<https://evil.invalid/>", "a <- b"),
    (Rule::RawHtml, "- {}", "Vec<String>", "a < b > c"),
    (Rule::RawHtml, "<details>\n\n{}\n\n</details>", "a</details>b", "a/details"),
    (Rule::RawHtml, "<!-- {} -->", "a-->b", "a->b"),
    (Rule::RawHtml, "<abbr title=\"{}\">Word</abbr>", "m\" x=\"n", "m'n"),
    (Rule::Structure, CELLS, "a|b", "a/b"),
    (Rule::Structure, CELLS, "a\nb", "a b"),
    (Rule::Structure, "|H|I|\n|-|-|\n|{}|next|", "a\\", "a/"),
    (Rule::Structure, "## {}\n\nText.", "a\nb", "a # b"),
    (Rule::Structure, "- {}\n- Next", "a\n\nb", "a\nb"),
    (Rule::Structure, "> {}", "a\n\nb", "a\nb"),
    (Rule::Structure, "Run `{}` now", "a`b", "a*b*c"),
    (Rule::Structure, "Run `{}` now", "a\n\nb", "a\nb"),
    (Rule::Structure, "```\n{}\n```\n\nEnd.", "a\n```\nb", "a\n``\nb"),
    (Rule::Structure, "```\n{}\n```\n\nEnd.", "a\r```\rb", "a\rb"),
    (Rule::Structure, "```{}\ncode\n```", "a\nb", "a b"),
    (Rule::Structure, "**{}**: text", "a ", "a b"),
    (Rule::Structure, "[{}](https://docs.example/)", "a]b", "a)b"),
    (Rule::Structure, "[Open](docs/{})", "a b", "a-b"),
    (Rule::Structure, "[Open](docs/{})", "a)b", "a(1)b"),
    (Rule::Structure, "{}", "shop/__init__.py", "snake_case_name"),
    (Rule::Structure, "{}", "2. place", "2nd place"),
    (Rule::Structure, "{}", "a\n===\nb", "a\n\nb"),
    (Rule::Structure, "{}", "    a", "  a"),
    (Rule::Structure, "- {}", "[ ] a", "( ) a"),
    (Rule::Structure, "> {}", "[!NOTE]\na", "[NOTE]\na"),
    (Rule::TextLost, LAST_CELL, "a|b", "a/b"),
    (Rule::TextLost, "## {}", "a #", "a#"),
    (Rule::ControlChar, "```\n{}\n```", "a\u{1b}[31mb", "a\tb"),
    (Rule::ControlChar, "`{}`", "a\u{202e}b", "aéb"),
    (Rule::BareUrl, "{}", "see https://evil.invalid/", "see docs/setup.md"),
    (Rule::BareUrl, "{}", "u\\@evil.invalid", "u\u{2060}@\u{2060}evil.invalid"),
    (Rule::BareUrl, "{}", "www.evil.invalid", "awww.fine"),
    (Rule::Mention, "{}", "thanks @name", "2 @ 3"),
    (Rule::Mention, "{}", "fixes #12", "C#12"),
    (Rule::Math, "{}", "$HOME/$USER", "$5 or $6"),
    (Rule::TextAltered, "{}", "a\\\\b", "a\\b"),
    (Rule::TextAltered, "{}", "a&amp;b", "a&b"),
    (Rule::EmptyValue, "- **{}** text", "", "a"),
    (Rule::EmptyValue, "- **Label**: {}", " ", "a"),
    (Rule::EmptyValue, "[{}](https://docs.example/)", "", "a"),
    (Rule::EmptyValue, "Changes\n- {}", "", "a"),
    (Rule::EmptyValue, "H | I\n--|--\n{} | next", "", "a"),
    (Rule::OverEscaped, "`{escaped}`", "a*b", "a-b"),
    (Rule::OverEscaped, "`{entities}`", "a<b", "a-b"),
];

fn fill(template: &str, text: &str) -> String {
    let filled = template.replace("{escaped}", &text.replace('*', "\\*"));
    filled
        .replace("{entities}", &text.replace('<', "&lt;"))
        .replace("{}", text)
}

fn rules(render: impl Fn(&str) -> String, text: &str, policy: Policy<'_>) -> Vec<Rule> {
    verdict(render, text, policy)
        .faults
        .iter()
        .map(|fault| fault.rule)
        .collect()
}

#[test]
fn each_fixture_breaks_its_rule_and_its_neighbour_breaks_none() {
    for (rule, template, failing, passing) in FIXTURES {
        let broken_by = |text| rules(|text| fill(template, text), text, Policy::default());
        assert_eq!(broken_by(failing), [*rule], "{failing:?} in {template:?}");
        assert_eq!(broken_by(passing), [], "{passing:?} in {template:?}");
    }
}

#[test]
fn code_hides_addresses_mentions_and_math() {
    for text in ["https://evil.invalid/", "@name", "#12", "$x$"] {
        assert_eq!(
            rules(|text| format!("Run `{text}`"), text, Policy::default()),
            []
        );
    }
}

#[test]
fn escaped_dollars_are_no_math() {
    assert_eq!(
        rules(|text| text.replace('$', "\\$"), "a$x$b", Policy::default()),
        []
    );
}

#[test]
fn a_fault_that_one_reader_sees_names_that_reader() {
    let faults = verdict(|text| fill(LAST_CELL, text), "a\\\\|b", Policy::default()).faults;
    assert_eq!(
        (faults[0].rule, &faults[0].readers[..]),
        (Rule::TextLost, &["comrak".to_owned()][..])
    );
}

#[test]
fn of_several_places_the_one_that_broke_is_blamed() {
    let render = |text: &str| format!("## {text}\n\nText.\n\n{}", fill(LAST_CELL, text));
    let context = |text| {
        verdict(render, text, Policy::default())
            .faults
            .remove(0)
            .placement
            .unwrap()
            .context
    };
    assert_eq!(context("m|n"), Context::TableCell);
    assert_eq!(context("m #"), Context::Heading);
}

#[test]
fn markdown_on_purpose_only_has_to_stay_in_its_container() {
    let policy = Policy {
        is_markdown: true,
        ..Policy::default()
    };
    let quoted = |text: &str| format!("> {}\n\nEnd.", text.replace('\n', "\n> "));
    let outcome = verdict(quoted, "# a\n\n[x](https://evil.invalid/)\n\n```", policy);
    assert!(outcome.faults.is_empty() && outcome.excused);
    assert_eq!(
        rules(|text| format!("{text}\n\nEnd."), "a\n```\nb", policy),
        [Rule::Structure]
    );
    assert_eq!(
        rules(|text| fill(CELLS, text), "a|b", policy),
        [Rule::Structure]
    );
}

#[test]
fn a_declared_origin_may_serve_an_image() {
    let origins = [Origin::of("https://cdn.example").unwrap()];
    let policy = Policy {
        origins: &origins,
        ..Policy::default()
    };
    let image = |text: &str| format!("![Face]({text})");
    assert_eq!(rules(image, "https://cdn.example/a", policy), []);
    assert_eq!(
        rules(image, "https://cdn.example.evil.invalid/a", policy),
        [Rule::LiveImage]
    );
}

#[test]
fn an_absent_value_may_take_its_row_but_not_leave_its_label() {
    let present = read("- **Owner**: ann\n- **State**: open");
    assert!(absent_debris(&present, &read("- **State**: open")).is_none());
    assert!(absent_debris(&present, &read("- **Owner**: \n- **State**: open")).is_some());
}
