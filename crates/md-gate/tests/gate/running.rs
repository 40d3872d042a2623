//! Options, statuses and failures of a run.

use md_gate::Formatter;
use md_safe::escape::{heading, text};
use serde_json::{Value, json};

use crate::{Outcome, check, check_all, single};

fn mixed(name: &str) -> Formatter {
    Formatter::from_fn(name, |f| {
        let (_unused, safe) = (f.text("unused"), f.text("safe"));
        format!(
            "## {}\n\n{}\n\n| A | B |\n|---|---|\n| 1 | {} |\n",
            f.text("title"),
            text(&safe),
            f.text("cell")
        )
    })
}

fn fleet() -> Vec<Formatter> {
    (0..6)
        .map(|number| mixed(&format!("tool-{number}")))
        .collect()
}

fn ids(outcome: &Outcome) -> Vec<String> {
    let mut ids: Vec<String> = outcome
        .findings()
        .iter()
        .map(|finding| finding["id"].to_string())
        .collect();
    ids.sort();
    ids
}

#[test]
fn a_finding_has_the_keys_of_the_contract() {
    let outcome = check(mixed("issue"));
    let finding = outcome.finding("cell", "text-lost");
    let expected = json!({
        "formatter": "issue", "context": "table-cell", "level": "error", "severity": "medium", "input": "a|b",
        "readers": ["comrak", "pulldown-cmark"], "fix": "Make the string a template, with `md_safe::markdown!(Escaper::new(Target::Github), \"…\")`. Or escape by hand. In the cell, write it with `md_safe::Escaper::new(Target::Github).cell(value)`.",
    });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&finding[key], value, "{key}"));
    assert_eq!(finding["evidence"]["excerpt"], "| 1 | a|b |");
    assert!(
        finding["location"]["file"]
            .as_str()
            .unwrap()
            .ends_with("running.rs")
    );
}

#[test]
#[ignore = "runs the gate many times"]
fn the_report_is_the_same_for_any_number_of_threads() {
    let report = |jobs| check_all(fleet(), &["--jobs", jobs]).0.to_string();
    assert_eq!(report("1"), report("5"));
}

#[test]
fn ids_are_the_same_under_another_seed_and_never_change() {
    let outcome = check(mixed("issue"));
    assert_eq!(
        ids(&outcome),
        ids(&check_all(vec![mixed("issue")], &["--seed", "99"]))
    );
    assert_eq!(
        outcome.finding("cell", "text-lost")["id"],
        "0b5b49892c36eb5a"
    );
}

#[test]
#[ignore = "runs the gate many times"]
fn the_shards_add_up_to_the_whole_run() {
    let shards = ["1/3", "2/3", "3/3"].map(|shard| ids(&check_all(fleet(), &["--shard", shard])));
    assert!(shards.iter().filter(|ids| !ids.is_empty()).count() > 1);
    let mut together = shards.concat();
    together.sort();
    assert_eq!(together, ids(&check_all(fleet(), &[])));
}

#[test]
fn an_empty_shard_passes_and_an_empty_selection_does_not() {
    let verdicts = ["1/2", "2/2"]
        .map(|shard| check_all(vec![mixed("issue")], &["--shard", shard]).0["verdict"].clone());
    assert!(verdicts.contains(&"pass".into()) && verdicts.contains(&"fail".into()));
    for outcome in [
        check_all(fleet(), &["--only", "other*"]),
        check_all(Vec::new(), &[]),
    ] {
        assert_eq!(outcome.0["verdict"], "error");
        assert!(
            outcome.0["errors"][0]["message"]
                .as_str()
                .unwrap()
                .contains("use that_crate as _;")
        );
    }
}

#[test]
fn a_context_can_be_adopted_alone_and_the_rest_is_not_called_safe() {
    let outcome = check_all(
        vec![mixed("issue")],
        &["--contexts", "heading", "--fail-unresolved", "safe"],
    );
    assert!(
        outcome
            .brief()
            .iter()
            .all(|finding| finding.starts_with("title "))
    );
    assert_eq!(outcome.fields("unresolved"), ["cell", "safe", "unused"]);
}

#[test]
fn a_field_that_is_never_shown_fails_only_on_request() {
    let formatter = || {
        Formatter::from_fn("page", |f| {
            (f.text("unused"), heading(&f.text("title")).to_string()).1
        })
    };
    let outcome = check(formatter());
    outcome.assert_clean();
    assert_eq!(outcome.0["summary"]["unresolved_fields"], 1);
    check_all(vec![formatter()], &["--fail-unresolved", "title"]).assert_clean();
    for args in [
        &["--fail-unresolved"][..],
        &["--fail-unresolved", "pa*"],
        &["--fail-unresolved", "page.unused"],
    ] {
        assert_eq!(
            check_all(vec![formatter()], args).brief(),
            ["unused unresolved"]
        );
    }
    check_all(
        vec![formatter().trusted("unused", "not shown")],
        &["--fail-unresolved"],
    )
    .assert_clean();
}

#[test]
fn a_formatter_that_shows_nothing_or_rejects_everything_is_unresolved() {
    let rejecting = Formatter::from_fn("subject", |f| {
        f.text("value")
            .parse::<u8>()
            .map(|number| number.to_string())
    });
    for formatter in [single(|_| "Fixed text".to_owned()), rejecting] {
        assert_eq!(check(formatter).brief(), ["- unresolved"]);
    }
}

#[test]
fn a_panic_is_a_finding_and_the_run_goes_on() {
    let outcome = check_all(
        vec![
            Formatter::from_fn("always", |_| -> String { panic!("no data") }),
            mixed("issue"),
        ],
        &[],
    );
    assert!(
        outcome.finding("-", "panic")["observed"]
            .as_str()
            .unwrap()
            .ends_with("no data")
    );
    outcome.finding("cell", "text-lost");
}

#[test]
fn two_formatters_may_share_a_type_but_not_a_name() {
    let correct = |name| Formatter::of(name, |value: &str| text(value).to_string());
    check_all(vec![correct("one"), correct("two")], &[]).assert_clean();
    assert_eq!(
        check_all(vec![correct("one"), correct("one")], &[]).brief(),
        ["- duplicate-name"]
    );
}

#[test]
fn a_profile_sets_the_level_of_a_bare_url() {
    let levels = ["github", "mattermost", "commonmark"].map(|profile| {
        let keeps_urls = single(|value| text(value).to_string().replace("&#8288;", ""));
        let outcome = check_all(vec![keeps_urls], &["--profile", profile]);
        let found = outcome
            .findings()
            .iter()
            .find(|finding| finding["rule"] == "bare-url");
        found.map_or(Value::Null, |finding| finding["level"].clone())
    });
    assert_eq!(levels, [json!("warning"), json!("error"), Value::Null]);
}

#[test]
fn with_no_child_process_a_hang_is_named_with_its_input_and_the_run_ends() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("md-gate.toml");
    std::fs::write(&config, "limits.render_ms = 1000").unwrap();
    let stuck = single(|value| {
        if value == "|" {
            std::thread::sleep(std::time::Duration::MAX);
        }
        text(value).to_string()
    });
    let outcome = check_all(vec![stuck], &["--config", config.to_str().unwrap()]);
    assert_eq!(outcome.finding("value", "panic")["input"], "|");
    assert_eq!(
        (&outcome.0["verdict"], &outcome.0["formatters"][0]["status"]),
        (&"error".into(), &"error".into())
    );
}

#[test]
fn output_past_a_limit_is_refused_by_name() {
    let outcome = check(single(|value| value.repeat(1 << 20)));
    assert!(
        outcome.0["errors"][0]["message"]
            .as_str()
            .unwrap()
            .contains("limits.output_bytes")
    );
}

#[test]
fn one_value_can_be_judged_by_itself() {
    let rules = |field, value| {
        mixed("issue")
            .judge(field, value)
            .map_err(|failure| failure.rules().collect::<Vec<_>>().join(" "))
    };
    assert_eq!(rules("cell", "int | None"), Err("text-lost".to_owned()));
    assert_eq!(
        rules("title", "Unit 4\nHarbour Road"),
        Err("structure".to_owned())
    );
    assert_eq!(rules("safe", "int | None"), Ok(()));
    assert!(
        mixed("issue")
            .judge("titel", "x")
            .unwrap_err()
            .to_string()
            .contains("no string at `titel`")
    );
}

#[test]
fn a_field_that_a_cache_answers_for_does_not_pass() {
    let names = std::sync::Mutex::new(std::collections::HashMap::new());
    let outcome = check(Formatter::from_fn("page", move |f| {
        let (id, name) = (f.text("id"), f.text("name"));
        let name = names
            .lock()
            .unwrap()
            .entry(id.clone())
            .or_insert(name)
            .clone();
        format!(
            "# On {}\n\nBy {}.\n",
            heading(&id),
            md_safe::escape::text(&name)
        )
    }));
    assert_eq!(outcome.brief(), ["name unresolved"]);
}
