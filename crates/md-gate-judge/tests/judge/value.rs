//! The rules about a value.

use md_gate_judge::{Context, Level, Markup, Origin, Policy, Profile, Rule, absent_debris};

use crate::{judgement, judgement_at, read, rules};

const CELLS: &str = "| H | I |\n|---|---|\n| {} | next |\n\nEnd.";
const LAST_CELL: &str = "| H | I |\n|---|---|\n| first | {} |\n\nEnd.";

/// Puts `text` in `template`, in the way that the name between the braces says.
fn fill(template: &str, text: &str) -> String {
    let escaped = |c: char| match c {
        '*' | '<' | '>' => format!("\\{c}"),
        _ => c.to_string(),
    };
    template
        .replace("{escaped}", &text.chars().map(escaped).collect::<String>())
        .replace("{dollars}", &text.replace('$', "\\$"))
        .replace("{decoded}", &text.replace("&#124;", "|"))
        .replace("{entities}", &text.replace('<', "&lt;"))
        .replace(
            "{lines}",
            &text.replace('\n', "<br>\n").replace("\n<br>", "\n"),
        )
        .replace("{}", text)
}

#[test]
fn each_fixture_breaks_its_rule_and_its_neighbour_breaks_none() {
    let mut wrong = Vec::new();
    for rule in Rule::ALL {
        for (template, failing, passing) in rule.value_fixtures() {
            for (text, expected) in [(failing, vec![*rule]), (passing, vec![])] {
                let profile: Profile = rule.fixture_profile().parse().unwrap();
                let level = [(*rule, profile.level(*rule).min(Level::Warning))];
                let render = |text: &str| fill(template, text);
                let faults = judgement_at(profile, &level, render, text, Policy::default()).faults;
                let mut broken = Vec::from_iter(faults.iter().map(|fault| fault.rule));
                // An entity that puts a control on the page is also read as an escape.
                broken.retain(|each| (*rule, *each) != (Rule::ControlChar, Rule::TextAltered));
                if broken != expected {
                    wrong.push(format!(
                        "{text:?} in {template:?}: {broken:?}, not {expected:?}"
                    ));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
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
fn the_text_between_two_parts_of_a_value_is_the_formatter_s() {
    let render = |path: &str| {
        let path = path.replace("//", "/");
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
        let address = format!("https://git.example/org/repo/{}", path.replace(' ', "%20"));
        let link = format!("<td><a href=\"{address}\"><img title=\"Of {path}.\"></a></td>");
        let links = format!(
            "<td>&nbsp;<a href=\"{address}\">{name}</a></td>{}",
            link.repeat(4)
        );
        format!("<table><tr><td><b>{folder}</b></td><tr>\n{links}</table>")
    };
    let path = "zwbbb https://site.example/a-b_c_d zxbbb";
    assert_eq!(rules(render, path, Policy::default()), []);
}

#[test]
fn escaped_dollars_are_no_math() {
    let beside_code = |text: &str| format!("{} `{text}`", text.replace('$', "\\$"));
    assert_eq!(rules(beside_code, "a$x$b", Policy::default()), []);
    assert_eq!(
        rules(|text| text.replace('$', "\\$"), "a$x$b", Policy::default()),
        []
    );
}

#[test]
fn a_fault_names_only_the_readers_that_saw_it() {
    let fault = |template, text| {
        let mut faults = judgement(|text| fill(template, text), text, Policy::default()).faults;
        let fault = faults.remove(0);
        (fault.rule, fault.readers)
    };
    let freed = fault("See {escaped}", "www.a.example<img src=//e.invalid/x alt=>");
    assert_eq!(freed, (Rule::LiveImage, vec!["comrak".to_owned()]));
    assert_eq!(fault("{}", "a|b\n-|-").1, ["comrak", "pulldown-cmark"]);
    assert_eq!(
        rules(
            |text| text.replace('.', "\\."),
            "www.x.invalid",
            Policy::default()
        ),
        []
    );
}

#[test]
fn a_pipe_after_two_backslashes_stays_in_its_cell_as_on_github() {
    let render = |text: &str| fill(LAST_CELL, &text.replace('|', "\\|"));
    assert_eq!(
        rules(render, "a\\|b", Policy::default()),
        [Rule::TextAltered]
    );
}

#[test]
fn of_several_places_the_one_that_broke_is_blamed() {
    let render = |text: &str| format!("## {text}\n\nText.\n\n{}", fill(LAST_CELL, text));
    let context = |text| {
        judgement(render, text, Policy::default())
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
        markup: Markup::Markdown,
        ..Policy::default()
    };
    let quoted = |text: &str| format!("> {}\n\nEnd.", text.replace('\n', "\n> "));
    let outcome = judgement(quoted, "# a\n\n[x](https://evil.invalid/)\n\n```", policy);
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
fn brackets_around_a_url_are_a_fault_only_if_the_value_wrote_them() {
    let closed = |text: &str| match text.contains("://") {
        true => format!("See <{}> now", text.replace('*', "%2A")),
        false => format!("See {text} now"),
    };
    for url in ["https://evil.invalid/zwbbb*", "Https://evil.invalid/zwbbb*"] {
        assert_eq!(rules(closed, url, Policy::default()), []);
        let own = rules(
            |text| format!("See {text} now"),
            &format!("<{url}>"),
            Policy::default(),
        );
        assert_eq!(own, [Rule::LiveLink]);
    }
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

#[test]
fn a_url_that_shows_itself_is_not_taken_for_the_formatters_link_to_that_site() {
    let render = |text: &str| {
        let whole = format!("https://site.example/{text}");
        let words = whole.split(' ').map(|word| match word.contains("://") {
            true => format!("<{word}> "),
            false => format!("{word} "),
        });
        String::from_iter(words) + "[commit](https://git.example/x)"
    };
    let text = "a `b` https://git.example/x";
    let title = Policy {
        markup: Markup::Inline,
        ..Policy::default()
    };
    assert_eq!(rules(render, text, title), []);
}

#[test]
fn a_url_that_is_its_own_label_keeps_its_brackets_apart_from_the_link_s() {
    let render = |text: &str| {
        let url = format!("https://site.example/{text}");
        let address = url.replace(' ', "%20").replace(']', "%5D");
        format!("[{}]({address})", url.replace(']', "\\]"))
    };
    let text = "a www.evil.invalid ](https://evil.invalid/)";
    assert_eq!(rules(render, text, Policy::default()), []);
}

#[test]
fn a_body_may_leave_a_list_item_of_its_own() {
    let policy = Policy {
        markup: Markup::Markdown,
        rest: ["* ", ""],
        ..Policy::default()
    };
    let item = |gap: &'static str| {
        move |text: &str| format!("- Misc\n\n  * {}\n", text.replace("\n\n", gap))
    };
    assert_eq!(rules(item("\n\n  "), "a\n\nb", policy), []);
    assert_eq!(rules(item("\n\n  "), "a\n\n# b\n\n* c", policy), []);
    assert_eq!(rules(item("\n\n"), "a\n\nb", policy), [Rule::Structure]);
}
