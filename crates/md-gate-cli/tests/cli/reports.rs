//! Each format is valid, and none lets a name, a witness or a message act.

use md_gate_judge::{Kind, Limits, Profile, Reading, is_control};
use quick_xml::events::Event;
use serde_json::Value;

use crate::{COMMAND, LEAKY, Project, Run, STRICT, repository};

const FORMATS: [&str; 7] = [
    "human", "json", "markdown", "sarif", "junit", "github", "html",
];
/// As it is spelled in JSON and in TOML.
const HOSTILE: &str = r"x\n::error::a ##[error]b \u001b[31m\u202e\u0000 `|<script>alert(1)</script><img src=https://evil.invalid/i> ![i](https://evil.invalid/i) ]]> @name";

/// Its formatter's name, its field's name and its crash message are hostile.
pub(crate) fn hostile_project() -> Project {
    let script = LEAKY.replace("${line#*:\\\"}", "${line#*name\\\":\\\"}");
    let project = Project::with_command(&script.replace(
        "  printf",
        "  case $value in *'<br>'*) cat crash.json; continue ;; esac\n  printf",
    ));
    project.write("md-gate.toml", COMMAND.replace("notes", HOSTILE));
    project
        .write("sample.json", format!(r#"{{"{HOSTILE}": "hello"}}"#))
        .write("crash.json", format!("{{\"crashed\": \"{HOSTILE}\"}}\n"));
    project
}

fn report(project: &Project, format: &str) -> String {
    project
        .run(&format!("check --allow-exec --format {format}"))
        .exits(1)
        .stdout
}

#[test]
fn no_format_holds_a_terminal_escape_or_a_workflow_command() {
    let project = hostile_project();
    let runs = FORMATS
        .iter()
        .map(|format| format!("check --format {format}"))
        .chain(["list".to_owned()]);
    for args in runs {
        let Run { stdout, stderr, .. } = project.run(&format!("{args} --allow-exec"));
        assert!(stdout.contains("evil.invalid"), "{args}");
        let text = stdout + &stderr;
        assert!(
            !text.contains(is_control) && !text.contains('\r') && !text.contains("##["),
            "{args}"
        );
        let is_own = |line: &str| {
            args.ends_with("github")
                && line.starts_with("::error file=")
                && line.contains(",title=")
        };
        assert!(
            text.lines()
                .all(|line| !line.trim_start().starts_with("::") || is_own(line)),
            "{args}"
        );
    }
}

#[test]
fn json_fits_its_schema_and_the_schema_names_every_key() {
    fn close(schema: &mut Value) {
        let Value::Object(members) = schema else {
            return;
        };
        members.values_mut().for_each(close);
        if members.contains_key("required") {
            members.insert("additionalProperties".to_owned(), false.into());
        }
    }
    let mut schema: Value = serde_json::from_slice(
        &std::fs::read(repository().join("docs/report.schema.json")).unwrap(),
    )
    .unwrap();
    close(&mut schema);
    let validator = jsonschema::validator_for(&schema).unwrap();
    let project = hostile_project();
    project.write("page.md", "```").write(
        "lib.rs",
        "pub fn link(to: &str) -> String { format!(\"[a]({to})\") }",
    );
    for args in [
        "check --allow-exec",
        "check --allow-exec --update-baseline",
        "check",
        "lint page.md",
        "audit",
        "check --config gone",
    ] {
        let report = project.run(&format!("{args} --format json")).json();
        assert_eq!(
            validator
                .iter_errors(&report)
                .map(|error| error.to_string())
                .collect::<Vec<_>>(),
            [""; 0],
            "{args}"
        );
    }
}

#[test]
fn the_report_names_the_commit() {
    let (project, commit) = (
        Project::with_command(STRICT),
        "0123456789abcdef0123456789abcdef01234567",
    );
    project
        .write(".git/HEAD", "ref: refs/heads/main\n")
        .write(".git/packed-refs", format!("{commit} refs/heads/main\n"));
    assert_eq!(project.check("").json()["commit"], commit);
}

#[test]
fn a_check_that_did_not_run_is_skipped() {
    let status = |run: Run, name: &str| {
        run.json()["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["name"] == name)
            .unwrap()["status"]
            .clone()
    };
    let project = Project::with_command(STRICT);
    assert_eq!(status(project.check(""), "math"), "passed");
    assert_eq!(
        status(project.check("--profile commonmark"), "math"),
        "skipped"
    );
    assert_eq!(status(project.check(""), "unescaped-value"), "skipped");
    assert_eq!(status(project.check("--cases 0"), "grammar"), "skipped");
    assert_eq!(
        status(project.run("check --format json"), "math"),
        "skipped"
    );
}

#[test]
fn markdown_holds_nothing_live_and_fits_its_size() {
    let project = hostile_project();
    let reading = Reading::new(
        report(&project, "markdown"),
        Profile::Github,
        &Limits::default(),
    )
    .unwrap();
    let is_live = |node: &md_gate_judge::NodeRef<'_>| {
        matches!(node.kind(), Kind::Link | Kind::Image | Kind::Element)
    };
    assert!(!reading.reference_tree().nodes().any(|node| is_live(&node)));
    assert_eq!(md_gate_judge::lint(&reading), []);

    let short = report(&project, "markdown --max-size 4000");
    let (shown, total) = (
        short.matches("md-gate.toml:3").count(),
        reading.raw().matches("md-gate.toml:3").count(),
    );
    assert!(short.len() <= 4000 && shown > 0, "{short}");
    assert!(
        short.contains(&format!(
            "Left out to fit the size limit: {} cause",
            total - shown
        )),
        "{short}"
    );
}

#[test]
fn markdown_shows_only_what_is_new() {
    let run = Project::with_command(LEAKY)
        .run("check --allow-exec --update-baseline --format markdown")
        .exits(0);
    run.says("New findings, not in the baseline")
        .says("| No findings |")
        .says("| accepted by the baseline |");
}

#[test]
fn sarif_has_what_github_requires() {
    let sarif: Value = serde_json::from_str(&report(&hostile_project(), "sarif")).unwrap();
    let (rules, results) = (
        sarif["runs"][0]["tool"]["driver"]["rules"]
            .as_array()
            .unwrap(),
        sarif["runs"][0]["results"].as_array().unwrap(),
    );
    assert!(sarif["version"] == "2.1.0" && results.len() == 2);
    for result in results {
        let rule = rules
            .iter()
            .find(|rule| rule["id"] == result["ruleId"])
            .unwrap();
        for description in ["shortDescription", "fullDescription", "help"] {
            assert!((1..=1024).contains(&rule[description]["text"].as_str().unwrap().len()));
        }
        let place = &result["locations"][0]["physicalLocation"];
        let place = (
            place["artifactLocation"]["uri"].as_str(),
            place["region"]["startLine"].as_u64(),
        );
        assert!(matches!(
            place,
            (Some("md-gate.toml"), Some(3)) | (Some("format.sh"), Some(2))
        ));
        assert!(result["partialFingerprints"]["mdGateFindingId/v1"].is_string());
        assert!(!result["message"]["text"].as_str().unwrap().contains("]("));
    }
}

#[test]
fn junit_is_well_formed_and_fails_the_guilty_field() {
    let xml = report(&hostile_project(), "junit");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let events = std::iter::from_fn(|| {
        Some(reader.read_event().unwrap()).filter(|event| *event != Event::Eof)
    });
    let mut names: Vec<String> = (events.filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => {
            Some(String::from_utf8_lossy(tag.name().as_ref()).into_owned())
        }
        _ => None,
    }))
    .collect();
    assert_eq!(names.iter().filter(|name| *name == "failure").count(), 1);
    names.sort();
    names.dedup();
    assert_eq!(
        names,
        ["failure", "skipped", "testcase", "testsuite", "testsuites"]
    );
}

#[test]
fn html_shows_both_renders_and_has_no_tag_that_acts() {
    let html = report(&hostile_project(), "html");
    assert!(
        html.contains("With a plain word")
            && html.contains("With the input")
            && html.contains("&lt;script&gt;")
    );
    for tag in ["<script", "<img", "<a ", "<link", "<iframe", "url("] {
        assert!(!html.contains(tag), "{tag}");
    }
}

#[test]
fn one_run_writes_several_formats() {
    let project = Project::with_command(LEAKY);
    let run = project.run("check --allow-exec --format json --output out/a.json --format github --format sarif --output b.sarif").exits(1);
    assert!(
        run.stdout
            .starts_with("::error file=md-gate.toml,line=3,title=live-image%3A ")
    );
    assert!(
        project.read("out/a.json").contains("\"verdict\": \"fail\"")
            && project.read("b.sarif").contains("\"runs\"")
    );
    project
        .run("check --allow-exec --format json --format sarif")
        .exits(2)
        .says("only one `--format` can go to stdout");
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::with_command(LEAKY);
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(
            project
                .md_gate("check --allow-exec")
                .envs(variables.iter().copied()),
            "",
        )
        .stdout
        .contains('\u{1b}')
    };
    assert!(
        is_coloured(&[("CLICOLOR_FORCE", "1")]) && is_coloured(&[("CARGO_TERM_COLOR", "always")])
    );
    assert!(
        !is_coloured(&[]) && !is_coloured(&[("CARGO_TERM_COLOR", "always"), ("NO_COLOR", "1")])
    );
}
