//! The kinds of fault that projects report, each with one hole and no other.

use md_gate::Formatter;
use md_safe::clip;
use md_safe::escape::{cell, code, fence, text};

use crate::{check, check_all, single};

/// Escapes everything but the characters in `leaked`.
pub(crate) fn leaking(value: &str, leaked: &str) -> String {
    let escape = |c: char| match c {
        _ if leaked.contains(c) || c.is_alphanumeric() || c == ' ' => c.to_string(),
        '@' | '#' | ':' | '.' | '-' => format!("\\{c}\u{2060}"),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => " ".to_owned(),
    };
    value
        .chars()
        .map(escape)
        .collect::<String>()
        .trim_matches(' ')
        .to_owned()
}

fn in_last_cell(content: &str) -> String {
    format!("| Key | Note |\n|---|---|\n| one | {content} |\n\nEnd.\n")
}

macro_rules! faults {
    ($($name:ident: $rule:literal, $witness:expr, $render:expr;)+) => {$(
        #[test]
        fn $name() {
            assert_found($rule, $witness, $render);
        }
    )+};
}

/// `witness` is the input to expect, where it is short. The shortcuts must change nothing.
#[track_caller]
fn assert_found(rule: &str, witness: Option<&str>, render: fn(&str) -> String) {
    let outcome = check(single(render));
    let input = outcome.finding("value", rule)["input"].as_str().unwrap();
    assert_eq!(witness.unwrap_or(input), input);
    assert!(input.chars().count() < 100, "{input}");
    assert_eq!(
        outcome.findings(),
        check_all(vec![single(render)], &["--exhaustive"]).findings()
    );
}

faults! {
    a_pipe_drops_the_last_cell: "text-lost", Some("a|b"), |v| in_last_cell(&leaking(v, "|"));
    a_line_feed_ends_the_row: "structure", Some("a\nb"), |v| in_last_cell(&leaking(v, "\n"));
    a_carriage_return_ends_the_row: "structure", Some("a\rb"), |v| in_last_cell(&leaking(v, "\r"));
    backticks_do_not_shield_a_pipe: "structure", Some("a|b"), |v| in_last_cell(&code(v).to_string());
    a_backslash_before_an_escaped_pipe_is_eaten: "text-altered", Some("a\\|b"), |v| in_last_cell(&leaking(v, "\\"));
    a_backtick_ends_the_code_span: "structure", Some("a`b"), |v| format!("Run `{}` now", v.replace(char::is_control, " "));
    a_fence_ends_the_fence: "structure", Some("a\n```\nb"), |v| format!("```\n{v}\n```\n\nEnd.");
    a_longer_fence_is_not_long_enough: "structure", Some("a\n````\nb"), |v| format!("````\n{v}\n````\n\nEnd.");
    a_backtick_spoils_the_info_string: "structure", Some("a`b"), |v| format!("```{}\ncode\n```\n\nEnd.", v.replace(['\n', '\r'], ""));
    a_bracket_ends_the_label: "structure", Some("a[b"), |v| format!("[On {}](https://docs.example/)", leaking(v, "[]"));
    a_space_ends_the_destination: "structure", Some("a b"), |v| format!("[Open](docs/{})", v.replace(|c: char| !c.is_alphanumeric() && c != ' ', "-"));
    a_quote_ends_the_attribute: "raw-html", None, |v| format!("<img alt=\"{}\" src=\"a.png\">", v.replace(['<', '>', '\n', '\r'], ""));
    a_generic_is_a_tag: "raw-html", Some("a<T>b"), |v| format!("- {}", leaking(v, "<>"));
    a_closing_tag_ends_the_details: "raw-html", None, |v| format!("<details>\n\n{}\n\n</details>", leaking(v, "</>"));
    an_arrow_ends_the_comment: "raw-html", Some("a-->b"), |v| format!("<!-- {} -->\n\nEnd.", v.replace(char::is_control, ""));
    a_blank_line_ends_the_summary: "structure", None, |v| format!("<details><summary>{}</summary></details>", v.replace('&', "&amp;").replace('<', "&lt;"));
    underscores_make_bold: "structure", None, |v| in_last_cell(&leaking(v, "_"));
    tildes_strike_through: "structure", Some("a~x~b"), |v| in_last_cell(&leaking(v, "~"));
    an_edge_space_breaks_bold: "structure", Some("a "), |v| format!("**{}{}** text", text(v), if v.ends_with(' ') { " " } else { "" });
    dollars_make_math: "math", Some("a$x$b"), |v| in_last_cell(&leaking(v, "$"));
    a_number_starts_a_list: "structure", Some("2. a"), |v| leaking(v, ".)");
    equals_signs_underline_a_heading: "structure", Some("a\n===\nb"), |v| leaking(v, "=\n").replace("\n\n", "\n");
    a_paragraph_leaves_its_bullet: "structure", Some("a\n\nb"), |v| format!("- {}\n- Next", leaking(v, "\n"));
    a_paragraph_leaves_its_quote: "structure", Some("a\n\nb"), |v| format!("> {}", leaking(v, "\n"));
    a_line_leaves_its_heading: "structure", Some("a\nb"), |v| format!("### {}\n\nText.", leaking(v, "\n"));
    a_backslash_does_not_stop_a_mention: "mention", None, |v| leaking(v, "@").replace('@', "\\@");
    colour_codes_reach_the_fence: "control-char", None, |v| fence(&v.replace('\u{1b}', "ESC")).to_string().replace("ESC", "\u{1b}");
    entities_show_in_code: "over-escaped", Some("a<b"), |v| code(&v.replace('<', "&lt;")).to_string();
    a_value_is_escaped_twice: "over-escaped", None, |v| text(&text(v).to_string()).to_string();
    clipping_cuts_an_escape: "over-escaped", None, |v| in_last_cell(&leaking(v, "").chars().take(60).collect::<String>());
    clipping_cuts_a_character: "panic", None, |v| text(&v[..v.len().min(50)]).to_string();
    an_empty_value_leaves_asterisks: "empty-value", Some(""), |v| format!("- **{}** text", text(v));
    a_pattern_makes_a_link: "live-link", Some("a[x](https://evil.invalid/)b"), |v| format!("Must match {}", leaking(v, "[]():/."));
    a_script_address_stays_live: "unsafe-scheme", Some("javascript:alert(1)"), |v| format!("[Open](<{}>)", v.replace(|c: char| "<>\\&".contains(c) || c.is_control(), ""));
    a_bare_address_frees_the_tag_after_it: "live-image", None, |v| v.replace('\\', "\\\\").replace('<', "\\<").replace('[', "\\[").replace(char::is_control, " ");
    an_entity_puts_a_control_on_the_page: "control-char", Some("a&#x202e;b"), |v| in_last_cell(&leaking(v, "&#;"));
    a_bracket_turns_an_image_into_a_link: "live-link", Some("a[b"), |v| format!("![Of {}](https://docs.example/a.png)", leaking(v, "["));
    a_definition_redirects_another_link: "live-link", None, |v| format!("{}\n\nSee [x].\n\n[x]: https://docs.example/", leaking(v, "[]:/.\n"));
    a_replacement_pattern_pastes_the_footer: "structure", Some("a$'b"), |v| format!("Note {}\n\nThe footer.", leaking(v, "$'").replace("$'", " The footer."));
    a_slug_keeps_what_the_anchor_drops: "dead-fragment", None, |v| format!("[Go](#on-{})\n\n## On {}", v.replace(|c: char| !c.is_ascii_alphanumeric(), "-"), leaking(v, ""));
    a_field_chooses_an_images_origin: "live-image", None, |v| format!("![Face]({})", md_safe::escape::destination(v));
}

#[test]
#[ignore = "gates many limits"]
fn cutting_finished_markdown_is_found_at_any_usual_limit() {
    let cuts: [fn(&str) -> String; 5] = [
        |v| clip(&fence(v).to_string(), 1000).into_owned(),
        |v| clip(&fence(v).to_string(), 65_536).into_owned(),
        |v| {
            fence(v)
                .to_string()
                .split_inclusive('\n')
                .take(500)
                .collect()
        },
        |v| clip(&format!("<details>\n\n{}\n\n</details>", text(v)), 60_000).into_owned(),
        |v| clip(&format!("[On {}](https://docs.example/)", text(v)), 300).into_owned(),
    ];
    for cut in cuts {
        let outcome = check_all(
            vec![single(move |value| {
                cut(&value.replace(|c: char| c.is_ascii_punctuation(), ""))
            })],
            &["--cases", "0"],
        );
        assert!(
            outcome.finding("value", "structure")["fix"]
                .as_str()
                .unwrap()
                .contains("md_safe::clip")
        );
    }
}

#[test]
fn a_markdown_field_may_not_swallow_the_rest_or_link_to_a_script() {
    let holes = [
        ("raw-html", "\n\n<!--"),
        ("raw-html", "<textarea>"),
        ("unsafe-scheme", "](javascript:"),
    ];
    for (rule, hole) in holes {
        let body = move |v: &str| {
            if v.contains(hole) {
                v.to_owned()
            } else {
                text(v).to_string()
            }
        };
        let formatter = single(move |v| format!("{}\n\nEnd.", body(v)));
        check(formatter.markdown("value", "a body")).finding("value", rule);
    }
}

#[test]
fn a_report_shows_no_marker_in_any_letter_case() {
    let outcome = check(Formatter::from_fn("row", |f| {
        format!(
            "{} {}",
            text(&f.text("state").to_uppercase()),
            f.text("note")
        )
    }));
    let evidence = &outcome.finding("note", "raw-html")["evidence"];
    assert_eq!(evidence["excerpt"], "state a<T>b");
}

#[test]
fn a_footer_straight_after_a_table_is_absorbed() {
    let outcome = check(single(|value| {
        format!("| Note |\n|---|\n| {} |\nGenerated file.", cell(value))
    }));
    assert_eq!(outcome.brief(), ["- absorbed-line"]);
}

#[test]
fn a_delimiter_wider_than_the_header_is_a_broken_table() {
    check(single(|value| {
        format!("| Note |\n|---|---|\n| {} | 2 |\n", cell(value))
    }))
    .finding("-", "broken-table");
}

#[test]
fn a_fault_that_takes_two_fields_names_both() {
    // Each field may keep one dollar, which does nothing alone.
    let one_dollar = |value: String| {
        leaking(
            &value,
            if value.matches('$').count() == 1 {
                "$"
            } else {
                ""
            },
        )
    };
    let outcome = check(Formatter::from_fn("pair", move |f| {
        format!(
            "{} and {}",
            one_dollar(f.text("left")),
            one_dollar(f.text("right"))
        )
    }));
    assert_eq!(outcome.brief(), ["left math"]);
    assert_eq!(
        outcome.finding("left", "math")["with"],
        serde_json::json!([{"field": "right", "input": "x$ c"}])
    );
}

#[test]
fn a_leaky_field_does_not_implicate_its_neighbours() {
    let outcome = check(Formatter::from_fn("row", |f| {
        format!(
            "{} {} {}",
            code(&f.text("before")),
            f.text("leaky"),
            code(&f.text("after"))
        )
    }));
    assert!(
        outcome
            .brief()
            .iter()
            .all(|finding| finding.starts_with("leaky ")),
        "{:?}",
        outcome.brief()
    );
    assert_eq!(outcome.fields("pass"), ["after", "before"]);
}

#[test]
fn an_absent_value_that_leaves_its_label_is_reported() {
    let outcome = check(Formatter::from_fn("card", |f| {
        let owner = f.optional("owner", |f| format!("by {}", text(&f.text("owner"))));
        format!("- **Owner**: {}\n", owner.unwrap_or_default())
    }));
    assert_eq!(
        outcome.finding("owner", "empty-value")["shape"],
        serde_json::json!({"owner?": "none"})
    );
}
