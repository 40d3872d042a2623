//! What a tool's verdict is.

use super::{ISSUES, tracker};
use crate::Run;

#[test]
#[ignore = "needs python3"]
fn each_tool_gets_a_verdict_on_its_arguments_and_on_every_answer() {
    let routes = format!(
        "{ISSUES}[[mcp.route]]\npath = \"/users/*\"\nbody = \"user.json\"\n[[mcp.route]]\npath = \"/projects/*\"\nbody = \"issue.json\""
    );
    let run = tracker("raw safe two_requests search by_name", &routes)
        .check("")
        .exits(1);
    assert_eq!(
        run.verdicts(),
        [
            "by_name: pass",
            "raw: fail /issues/*.title",
            "safe: pass",
            "search: fail arguments.name",
            "two_requests: fail /users/*.name",
        ]
    );
    let schema = std::fs::read_to_string(crate::repository().join("docs/report.schema.json"));
    jsonschema::validate(
        &serde_json::from_str(&schema.unwrap()).unwrap(),
        &run.json(),
    )
    .unwrap();
    run.says("md-gate: checked t/raw with ");
}

#[test]
#[ignore = "needs python3"]
fn a_server_without_the_handshake_is_gated_too() {
    let run = tracker("raw", &format!("env.STATELESS = \"1\"\n{ISSUES}")).check("");
    assert_eq!(run.exits(1).verdicts(), ["raw: fail /issues/*.title"]);
}

#[test]
#[ignore = "needs python3"]
fn the_profile_is_model_unless_one_is_named() {
    let project = tracker("emphasis", ISSUES);
    assert_eq!(
        project.check("").exits(0).tool("emphasis")["profile"],
        "model"
    );
    project.check("--profile github").exits(1);
    project.append(
        "md-gate.toml",
        "[formatter.\"t/emphasis\"]\nprofile = \"github\"",
    );
    project.check("--profile model").exits(1);
}

#[test]
#[ignore = "needs python3"]
fn one_flag_among_many_that_changes_only_the_escaping_is_found_in_few_calls() {
    let flags: String = (0..200)
        .map(|n| format!("\"f{n}\": false, \"n{n}\": 5, "))
        .collect();
    let project = tracker("locked", &format!("{ISSUES}[limits]\ntool_calls = 1000"));
    project.write(
        "issue.json",
        format!(r#"{{{flags} "locked": false, "title": "Crash"}}"#),
    );
    assert_eq!(
        project.check("").exits(1).verdicts(),
        ["locked: fail /issues/*.title"]
    );
}

#[test]
#[ignore = "needs python3"]
fn a_flag_is_not_hidden_by_another_that_is_tried_with_it() {
    let flags =
        |range: std::ops::Range<u8>| String::from_iter(range.map(|n| format!("\"f{n}\": false, ")));
    for [before, between] in [[0, 0], [3, 0], [5, 7], [0, 31]] {
        let project = tracker("locked_and_live", ISSUES);
        project.write(
            "issue.json",
            format!(
                r#"{{{} "locked": false, {} "archived": false, "title": "Crash"}}"#,
                flags(0..before),
                flags(100..100 + between),
            ),
        );
        assert_eq!(
            project.check("").verdicts(),
            ["locked_and_live: fail /issues/*.title"]
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_lone_flag_is_not_hidden_by_a_number() {
    let project = tracker("locked_and_live", ISSUES);
    project.write(
        "issue.json",
        r#"{"title": "Crash", "locked": false, "votes": 3}"#,
    );
    assert_eq!(
        project.check("").verdicts(),
        ["locked_and_live: fail /issues/*.title"]
    );
}

#[test]
#[ignore = "needs python3"]
fn fewer_calls_give_the_verdicts_that_all_of_them_do() {
    let project = tracker("locked_and_live safe search", ISSUES);
    project.write(
        "issue.json",
        r#"{"title": "Crash", "locked": false, "archived": false}"#,
    );
    let [spared, all] = ["", "--exhaustive"].map(|option| project.check(option).exits(1));
    assert_eq!(spared.verdicts(), all.verdicts());
    let causes = |run: &Run| {
        let causes = run.json()["causes"].as_array().unwrap().clone();
        Vec::from_iter(
            causes
                .iter()
                .map(|it| [it["id"].clone(), it["fix"].clone()]),
        )
    };
    assert_eq!(causes(&spared), causes(&all));
}

#[test]
#[ignore = "needs python3"]
fn each_of_several_servers_has_its_own_answers() {
    let project = tracker("raw", ISSUES);
    let other = project
        .read("md-gate.toml")
        .replace("\"t\"", "\"u\"")
        .replace("/issues/*", "/users/*");
    let run = project.append("md-gate.toml", &other).check("").exits(1);
    assert_eq!(
        run.verdicts(),
        ["raw: fail /issues/*.title", "raw: unresolved"]
    );
    assert_eq!(run.json()["formatters"][1]["name"], "u/raw");
}

#[test]
#[ignore = "needs python3"]
fn a_tool_that_was_not_judged_says_why_in_every_view() {
    let project = tracker("as_json delete two_requests", ISSUES);
    let route = "GET /users/";
    project.run("list --allow-exec").says(route).says("is JSON");
    for format in ["markdown", "sarif", "junit", "html", "github"] {
        let run = project.run(&format!("--allow-exec --format {format}"));
        run.exits(1).says("t/two_requests").says(route);
    }
    for format in ["markdown", "junit", "html"] {
        let run = project.run(&format!("--allow-exec --format {format}"));
        run.says("t/as_json").says("is JSON").says("t/delete");
    }
}

#[test]
#[ignore = "needs python3"]
fn json_is_reported_as_such_and_not_judged() {
    let project = tracker("as_json safe", ISSUES);
    assert_eq!(
        project.check("").exits(0).verdicts(),
        ["as_json: skipped", "safe: pass"]
    );
    (project.run("--allow-exec"))
        .says("a result is JSON and not Markdown, and was not judged: t/as_json")
        .says("in 1 formatter (2 fields, 0 unresolved); 1 more tool not judged.");
}

#[test]
#[ignore = "needs python3"]
fn an_error_is_a_rejection_whose_text_is_judged() {
    let failure = "[[mcp.route]]\npath = \"/issues/*\"\nstatus = 403\nbody = \"failure.json\"";
    let project = tracker(
        "refuses refuses_safely refuses_all reports_failure",
        &format!("{ISSUES}{failure}"),
    );
    let run = project
        .write("failure.json", r#"{"message": "Forbidden"}"#)
        .check("")
        .exits(1);
    assert_eq!(
        run.verdicts(),
        [
            "refuses: fail arguments.name",
            "refuses_all: unresolved",
            "refuses_safely: pass",
            "reports_failure: fail /issues/* error.message /issues/*.message",
        ]
    );
    assert_eq!(run.findings("panic").len(), 0);
    run.says("it refused every plain input: No such name");
}

#[test]
#[ignore = "needs python3"]
fn a_cache_is_noticed_by_what_shows() {
    let routes = format!(
        "{ISSUES}[[mcp.route]]\npath = \"/users/me\"\nbody = \"user.json\"\n[[mcp.route]]\npath = \"/token\"\nbody = \"user.json\""
    );
    let run = tracker("cached from_start with_token", &routes)
        .check("")
        .exits(1);
    assert_eq!(
        run.verdicts(),
        [
            "cached: unresolved",
            "from_start: unresolved",
            "with_token: pass"
        ]
    );
    run.says("it shows an earlier answer of `/issues/*`")
        .says("`/users/me`")
        .says("restart = true");
}

#[test]
#[ignore = "needs python3"]
fn with_restart_a_server_that_caches_is_gated() {
    let project = tracker(
        "cached",
        &format!("restart = true\n{ISSUES}[limits]\ntool_calls = 120"),
    );
    let run = project.check("").exits(1);
    assert_eq!(run.verdicts(), ["cached: fail /issues/*.title"]);
}

#[test]
#[ignore = "needs python3"]
fn what_a_budget_cuts_off_is_unresolved() {
    for limit in ["tool_calls = 50", "tool_ms = 1"] {
        let run = tracker("safe", &format!("{ISSUES}[limits]\n{limit}"))
            .check("")
            .exits(1);
        assert_eq!(run.verdicts(), ["safe: unresolved"]);
        let fields = run.tool("safe")["fields"].clone();
        let statuses = fields.as_array().unwrap().iter().map(|it| &it["status"]);
        assert_eq!(statuses.filter(|it| *it != "unresolved").count(), 0);
        run.says("its budget ran out");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_stores_and_the_selection_work_as_for_any_formatter() {
    let project = tracker("raw safe", ISSUES);
    project.check("--record").exits(1);
    let replayed = project.run("replay --allow-exec --format json").exits(1);
    assert_eq!(replayed.verdicts(), ["raw: fail /issues/*.title"]);
    project.check("--update-baseline").exits(0);
    assert_eq!(
        project.check("--only t/s*").exits(0).verdicts(),
        ["safe: pass"]
    );
    let mut shards = ["1/2", "2/2"]
        .map(|it| project.check(&format!("--shard {it}")).exits(0).verdicts())
        .concat();
    shards.sort();
    assert_eq!(shards, ["raw: fail /issues/*.title", "safe: pass"]);
    project.write(
        "tracker.py",
        project
            .read("tracker.py")
            .replace("\ncached =", "\nraw = safe\ncached ="),
    );
    project.check("").exits(1).says("stale-declaration");
}

#[test]
#[ignore = "needs python3"]
fn a_server_that_gives_no_markdown_is_exit_2_in_shards_too() {
    let codes = |tools| {
        let project = tracker(tools, ISSUES);
        (project.write(
            "tracker.py",
            project
                .read("tracker.py")
                .replace("def refuses(", "also_json = as_json\ndef refuses("),
        ));
        let shards = (1..=6).map(|shard| project.check(&format!("--shard {shard}/6")));
        let ends = shards.map(|run| (run.verdicts().len(), run.code));
        let mut ends = Vec::from_iter(ends.filter(|end| *end != (0, 0)));
        ends.push((0, project.check("").code));
        ends
    };
    // Each shard that has a tool, with their number, and then the whole run.
    assert_eq!(codes("as_json also_json"), [(1, 2), (1, 2), (0, 2)]);
    assert_eq!(codes("as_json safe"), [(1, 0), (1, 0), (0, 0)]);
    (tracker("as_json safe", ISSUES).check("--only t/as_json"))
        .exits(2)
        .says("no formatter was checked: a result is JSON");
    tracker("delete", ISSUES).check("--shard 1/1").exits(2);
}

#[test]
#[ignore = "needs python3"]
fn the_operation_that_a_sample_selects_stays_and_its_other_choices_vary() {
    let call =
        "[[mcp.call]]\ntool = \"manage\"\narguments = { operation = \"get\", format = \"short\" }";
    let project = tracker("manage", &format!("{ISSUES}{call}"));
    assert_eq!(
        project.check("").verdicts(),
        ["manage: fail /issues/*.title"]
    );
    assert!(!project.path("deleted").exists());
}

#[test]
#[ignore = "needs python3"]
fn arguments_of_which_a_tool_needs_some_are_found() {
    let run = tracker("either", "").check("");
    assert_eq!(run.verdicts(), ["either: fail arguments.repo"]);
}
