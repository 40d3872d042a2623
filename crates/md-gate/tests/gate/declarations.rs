//! Declarations excuse what they say, and are stale when they excuse nothing.

use md_gate::{Formatter, NodeKind};
use md_safe::escape::{code, destination, quote, text};

use crate::{check, check_all, single};

fn raw() -> Formatter {
    single(|value| format!("- {value}\n"))
}

fn escaped() -> Formatter {
    single(|value| format!("- {}\n", text(value)))
}

#[test]
fn trusted_excuses_a_field_and_shows_as_its_status() {
    let outcome = check(raw().trusted("value", "compiled in"));
    outcome.assert_clean();
    assert_eq!(outcome.fields("trusted"), ["value"]);
}

#[test]
fn a_glob_names_many_fields_and_the_closest_name_wins() {
    let rows = Formatter::from_fn("rows", |f| {
        let row = |f: &md_gate::Fill<'_>| ["id", "id_a", "id_ab", "s"].map(|name| f.text(name));
        let names = f.list("rows", row).concat();
        format!("{}\n\n{}", f.text("rowsx.id"), names.join("\n\n"))
    });
    let outcome = check(
        rows.trusted("rows[].id*", "wide")
            .trusted("rows[].id_*", "narrow")
            .trusted("rows[].id_a", "exact"),
    );
    let fields = outcome.0["formatters"][0]["fields"].as_array().unwrap();
    let reason = |path| &fields.iter().find(|each| each["path"] == path).unwrap()["reason"];
    assert_eq!(
        ["rows[].id", "rows[].id_ab", "rows[].id_a"].map(reason),
        ["wide", "narrow", "exact"]
    );
    assert_eq!(outcome.fields("fail"), ["rows[].s", "rowsx.id"]);
}

#[test]
fn address_makes_a_field_a_url() {
    let shown = || single(|url| format!("See {} now\n", code(url)));
    check(shown().address("value")).assert_clean();
    let first_call = std::sync::Arc::new(std::sync::OnceLock::new());
    let seen = std::sync::Arc::clone(&first_call);
    check(single(move |url| seen.get_or_init(|| url.to_owned()).clone()).address("value"));
    assert!(first_call.get().unwrap().starts_with("https://"));
}

#[test]
fn markdown_must_still_stay_in_its_container() {
    let quoted = |value: &str| {
        let body = value.replace(
            |c: char| c != '\n' && md_gate_judge::is_control(c) || c == '\r',
            " ",
        );
        let body = body.replace('<', "&lt;").replace("javascript:", "");
        format!("> {}\n\nEnd.", body.replace('\n', "\n> "))
    };
    check(single(quoted).markdown("value", "written by maintainers")).assert_clean();
    check(raw().markdown("value", "written by maintainers")).finding("value", "structure");
}

#[test]
fn a_body_may_shape_the_rest_of_its_own_text() {
    let md = md_safe::Escaper::new(md_safe::Target::Github);
    let item =
        move |value: &str| md_safe::markdown!(md, "- {}\n\nEnd", md.markdown(value)).to_string();
    let body = |formatter: Formatter| formatter.markdown("*", "written by maintainers");
    let noted = |write: Box<dyn Fn(&str) -> String + Send + Sync>| {
        let only_notes = move |it: &str| match it.ends_with(" qq") {
            true => write(it),
            false => "None".to_owned(),
        };
        check(body(single(only_notes).wrap("value", "Note: {} qq")))
    };
    noted(Box::new(item)).assert_clean();
    noted(Box::new(|it| format!("- {it}\n\nEnd"))).finding("value", "structure");
    let sample = "### Hi\n\nSource: https://site.example/a/b.md\n\nMore *text* here".to_owned();
    let sampled = Formatter::from_samples("f", move |it: &String| item(it), [sample]);
    check(body(sampled)).assert_clean();
}

#[test]
fn one_of_renders_each_value_and_so_opens_branches() {
    let render = |f: &md_gate::Fill<'_>| match f.text("kind").as_str() {
        "note" => Some(text(&f.text("body")).to_string()),
        "html" => Some(f.text("body")),
        _ => None,
    };
    check(Formatter::from_fn("kinds", render)).finding("-", "unresolved");
    let outcome = check(Formatter::from_fn("kinds", render).one_of("kind", ["note", "html"]));
    assert_eq!(
        (outcome.fields("pass"), outcome.fields("fail")),
        (vec!["kind"], vec!["body"])
    );
}

#[test]
fn each_sample_keeps_its_own_value_of_a_one_of() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Block {
        kind: String,
        html: Option<String>,
    }
    let samples = [("note", None), ("html", Some("Hello"))].map(|(kind, html)| Block {
        kind: kind.to_owned(),
        html: html.map(str::to_owned),
    });
    let render = |it: &Block| match (it.kind.as_str(), &it.html) {
        ("html", Some(html)) => format!("Of {html}"),
        _ => "A note".to_owned(),
    };
    let formatter = Formatter::from_samples("kinds", render, samples);
    let outcome = check(formatter.one_of("kind", ["note", "html"]));
    let shape = &outcome.finding("html", "live-image")["shape"];
    assert_eq!(*shape, serde_json::json!({"(sample)": "2"}));
}

#[test]
fn the_text_of_a_form_is_not_blamed_on_the_probe_beside_it() {
    let subject_and_body = single(|value| {
        let lines = value.lines().filter(|it| !it.trim().is_empty());
        let lines = Vec::from_iter(lines.map(|it| md_safe::escape::heading(it).to_string()));
        format!("### {}\n", lines.join("\n\nThen "))
    });
    let code_if_needed = single(|value| match value.chars().all(char::is_alphanumeric) {
        true => format!("Run {value} now"),
        false => format!("Run {} now", md_safe::escape::code(value)),
    });
    for (formatter, form) in [(subject_and_body, "Fix {}"), (code_if_needed, "{}qqqq")] {
        let outcome = check(formatter.wrap("value", form));
        assert_eq!(outcome.fields("fail"), [""; 0], "{form}");
    }
}

#[test]
fn wrap_gets_a_value_past_a_parser() {
    let changelog = || {
        single(|commit| {
            commit
                .strip_prefix("news: ")
                .map_or(String::new(), |subject| format!("- {subject}"))
        })
    };
    check(changelog()).finding("-", "unresolved");
    assert_eq!(
        check(changelog().wrap("value", "news: {}")).finding("value", "raw-html")["input"],
        "news: a<T>b"
    );
}

#[test]
fn a_charset_limits_the_probes_and_the_markers() {
    let only_hex = Formatter::from_fn("sha", |f| {
        Some(f.text("sha")).filter(|sha| sha.chars().all(|c| c.is_ascii_hexdigit()))
    });
    let outcome = check(only_hex.charset("sha", "0-9a-f"));
    outcome.assert_clean();
    assert_eq!(outcome.fields("pass"), ["sha"]);
    check(single(|name| format!("Crate {name}")).charset("value", "a-z0-9-")).assert_clean();
    assert_eq!(
        check(single(|name| format!("Crate {name}")).charset("value", "a-z0-9_-")).brief(),
        ["value structure"]
    );
}

#[test]
fn origins_limit_where_an_address_may_lead() {
    let any_link = || single(|url| format!("[Open]({})", destination(url)));
    check(any_link()).assert_clean();
    check(any_link().origins(["https://docs.example"])).finding("value", "live-link");

    let image = |is_allowed: fn(&str) -> bool| {
        let render =
            move |url: String| is_allowed(&url).then(|| format!("![Face]({})", destination(&url)));
        check(
            Formatter::from_fn("face", move |f| render(f.address("url")))
                .origins(["https://cdn.example"]),
        )
    };
    image(|url| url.starts_with("https://cdn.example/")).assert_clean();
    image(|url| url.starts_with("https://cdn.example")).finding("url", "live-image");
}

#[test]
fn a_value_that_starts_an_address_is_not_sent_to_an_escaper() {
    let link = |site: &'static str| {
        single(move |repo| format!("[Open]({})", destination(&format!("{site}{repo}/issues"))))
    };
    let outcome = check(link(""));
    let fix = crate::text(&outcome.finding("value", "live-link")["fix"]);
    assert!(fix.starts_with("The value starts the address"), "{fix}");
    check(link("./")).assert_clean();
    check(link("").charset("value", "a-z")).assert_clean();
    assert!(fix.contains("`address`"), "{fix}");
    check(link("").address("value")).assert_clean();
    let limited = link("").address("value").origins(["https://docs.example"]);
    check(limited).finding("value", "live-link");
}

#[test]
fn an_address_may_choose_the_site_of_a_link_that_has_more_after_it() {
    let of = |write: fn(&str) -> String| {
        let sample = "https://git.example/ann/shop".to_owned();
        let render = move |url: &String| write(&format!("{url}/tree/HEAD"));
        check(Formatter::from_samples("base", render, [sample]))
    };
    of(|url| format!("[Tree]({})", destination(url))).assert_clean();
    of(|url| format!("[Tree]({url})")).finding(".", "unsafe-scheme");
    of(|url| format!("![Tree]({})", destination(url))).finding(".", "live-image");
}

#[test]
fn a_body_that_takes_in_the_pages_own_fence_or_ends_its_cell_is_a_fault() {
    let body = |page: &'static str| {
        let marks = |c: char| !c.is_alphanumeric() && !"`|\n".contains(c);
        let render = move |it: &str| page.replace("{}", &it.replace(marks, ""));
        check(single(render).markdown("value", "written by maintainers"))
    };
    body("{}\n\n## Paths\n\n```ts\ncode\n```\n").finding("value", "structure");
    body("| a | b |\n|-|-|\n| c | {} |\n").finding("value", "structure");
}

#[test]
fn a_value_in_the_formatters_own_script_is_not_sent_to_an_escaper() {
    let link = |start: &'static str| {
        let hex = |it: u8| match it.is_ascii_alphanumeric() {
            true => char::from(it).to_string(),
            false => format!("%{it:02X}"),
        };
        single(move |it| format!("[Open]({start}{})", String::from_iter(it.bytes().map(hex))))
    };
    for start in ["javascript:show=", "data:text/html,"] {
        let outcome = check(link(start));
        let fix = crate::text(&outcome.finding("value", "unsafe-scheme")["fix"]);
        assert!(fix.starts_with("Your own address runs as code"), "{fix}");
        check(link(start).charset("value", "a-z0-9")).assert_clean();
    }
}

#[test]
fn a_declaration_that_excuses_nothing_is_stale() {
    let needless = [
        escaped().trusted("value", "why"),
        escaped().trusted("valeu", "why"),
        escaped().markdown("value", "why"),
        escaped().inline("value", "why"),
        escaped().trusted("v*", "why"),
        escaped().trusted("x*", "why"),
        single(|url| format!("[Open]({})", destination(url))).address("value"),
        escaped().one_of("value", ["a", "b"]),
        escaped().wrap("value", "x {}"),
        escaped().charset("value", "a-z"),
        escaped().origins(["https://docs.example"]),
    ];
    for formatter in needless {
        let findings = check(formatter).brief();
        assert!(
            findings.len() == 1 && findings[0].ends_with(" stale-declaration"),
            "{findings:?}"
        );
    }
}

#[test]
fn a_run_that_leaves_out_a_context_does_not_call_its_declarations_stale() {
    check_all(
        vec![
            raw().trusted("value", "why"),
            Formatter::of("title", |title: &str| {
                format!("# {}", md_safe::escape::heading(title))
            }),
        ],
        &["--contexts", "heading"],
    )
    .assert_clean();
}

#[test]
fn a_malformed_declaration_is_refused() {
    let malformed = [
        (raw().trusted("value", " "), "needs a reason"),
        (raw().markdown("value", ""), "needs a reason"),
        (raw().inline("value", ""), "needs a reason"),
        (
            raw().inline("value", "a").markdown("value", "b"),
            "keep one",
        ),
        (raw().wrap("value", "feat"), "needs exactly one `{}`"),
        (raw().charset("value", "z-a"), "empty range"),
        (raw().origins(["docs.example"]), "not an origin"),
    ];
    for (formatter, cause) in malformed {
        let outcome = check(formatter);
        assert_eq!(outcome.0["verdict"], "error");
        assert!(
            outcome.0["errors"][0]["message"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{}",
            outcome.0["errors"]
        );
    }
}

#[test]
fn a_rule_of_the_users_own_sees_every_state() {
    let hints = |catalogue: &'static [&'static str]| {
        let render = |f: &md_gate::Fill<'_>| {
            let action = if f.flag("is_open") {
                "issue.close"
            } else {
                "issue.reopen"
            };
            format!("{}\n\nNext: {}", quote(&f.text("body")), code(action))
        };
        check(
            Formatter::from_fn("hints", render).rule("known-action", |document| {
                let mut actions = document
                    .descendants()
                    .filter(|node| node.kind() == NodeKind::Code)
                    .map(|node| node.text());
                match actions.find(|action| !catalogue.contains(&action.as_str())) {
                    Some(unknown) => Err(format!("{unknown} is not in the catalogue")),
                    None => Ok(()),
                }
            }),
        )
    };
    hints(&["issue.close", "issue.reopen"]).assert_clean();
    assert_eq!(
        hints(&["issue.close"]).finding("-", "known-action")["observed"],
        "issue.reopen is not in the catalogue"
    );
}
