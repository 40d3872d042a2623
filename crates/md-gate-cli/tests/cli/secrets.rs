//! No secret reaches a report or a store. Every one here is made up.

use serde_json::json;

use crate::mcp::tracker;
use crate::{COMMAND, Project, Run};

const FORMATS: [&str; 7] = [
    "human", "json", "markdown", "sarif", "junit", "github", "html",
];

/// Runs with every report and both stores, and gives all that was printed or written.
fn everything(project: &Project, code: i32, env: &[(&str, &str)]) -> String {
    let formats = FORMATS.map(|it| format!("--format {it} --output out/{it}"));
    let mut all = String::new();
    for args in [
        format!("--record -v {}", formats.join(" ")),
        "--update-baseline".to_owned(),
    ] {
        let mut command = project.md_gate(&format!("check --allow-exec {args}"));
        let run = Run::of(command.envs(env.iter().copied()), "");
        let run = if all.is_empty() { run.exits(code) } else { run };
        all += &(run.stdout + &run.stderr);
    }
    let files = ["out", "corpora", "md-gate-baseline.json"].map(|it| project.files(it));
    all.extend(files.iter().flatten().map(|it| project.read(it)));
    all.to_lowercase()
}

#[track_caller]
fn assert_lacks(all: &str, secrets: &[&str]) {
    for secret in secrets {
        let line = all.lines().find(|line| line.contains(secret));
        assert_eq!(line, None, "{secret}");
    }
}

#[test]
fn the_secrets_of_a_sample_are_masked_and_its_witness_still_fails() {
    // The note after ` -- ` is raw, and so the witness holds the rest of the line.
    let project = Project::with_command(
        r#"while IFS= read -r line; do
  value=${line#*:\"}; value=${value%\"\}}
  case ${value%% -- *} in
    https://ann:*@ci.example/*) ;;
    *) echo '{"rejected":"no hook"}'; continue ;;
  esac
  case ${value%% -- *} in *[!a-z0-9:/@.?=]*) echo '{"rejected":"no hook"}'; continue ;; esac
  printf '{"markdown":"- `%s`: %s"}\n' "${value%% -- *}" "${value#* -- }"
done"#,
    );
    let line = "https://ann:hunter2@ci.example/h?token=s3cr3ts3cr3t -- deploy";
    project.write("sample.json", json!({"line": line}).to_string());
    let all = everything(&project, 1, &[]);
    assert_lacks(&all, &["hunt", "ter2", "s3cr3t"]);
    assert!(project.files("corpora").iter().any(|it| {
        project
            .read(it)
            .contains("https://ann:xxxxxxx@ci.example/h?token=")
    }));
    project.run("replay --allow-exec --no-baseline").exits(1);
    project.check("").exits(0);
}

#[test]
fn a_command_that_dies_gives_away_neither_its_variables_nor_its_arguments() {
    let project = Project::with_command(r#"echo "$DEPLOY_TOKEN $DB $API_KEY $2" >&2; exit 1"#);
    let config = COMMAND.replace("\"format.sh\"", r#""format.sh", "--password", "swordfish""#);
    project.write("md-gate.toml", config + "env.API_KEY = \"marmalade7\"\n");
    let env = [
        ("DEPLOY_TOKEN", "quince-jelly-42"),
        ("DB", "pg://ann:gooseberry@db.invalid/"),
    ];
    let all = everything(&project, 2, &env);
    assert_lacks(
        &all,
        &["quince", "jelly", "gooseberry", "marmalade", "swordfish"],
    );
    assert!(all.contains("@db.invalid/"), "{all}");
}

#[test]
fn lint_and_a_broken_config_quote_no_secret() {
    let project = Project::new();
    project.write(
        "a.md",
        "| a |\n|---|\n| b | https://ci.example/?api_key=marmalade7 |\n",
    );
    assert_lacks(
        &project.run("lint a.md --format json").exits(1).stdout,
        &["marmalade"],
    );
    project.write("md-gate.toml", "tokn.API_TOKEN = \"marmalade7\"");
    for command in ["check", "disarm a.md"] {
        assert_lacks(
            &project.run(command).exits(2).says("API_TOKEN").stderr,
            &["marmalade"],
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_passed_variable_and_a_recorded_token_are_masked() {
    let project = tracker("shows asks", "har = \"saved.har\"\npass_env = [\"WANTED\"]");
    let tools = r#"def shows(id):
    issue = get(f"/issues/{id}")
    return table(f"{os.environ['WANTED'].upper()} {issue['auth']['accessToken'][:12]} {issue['title']}")
def asks(id):
    return safe(id) + get("/bot" + os.environ["WANTED"])
def safe("#;
    let body = json!({"title": "Crash", "auth": {"accessToken": "gooseberry_fool_1999"}});
    let entry = json!({
        "request": {"method": "GET", "url": "https://tracker.example/issues/7"},
        "response": {"status": 200, "content": {"mimeType": "application/json", "text": body.to_string()}},
    });
    project
        .write(
            "tracker.py",
            project.read("tracker.py").replace("def safe(", tools),
        )
        .write(
            "saved.har",
            json!({"log": {"entries": [entry]}}).to_string(),
        );
    let all = everything(&project, 1, &[("WANTED", "quincejelly")]);
    assert_lacks(&all, &["quince", "gooseberry"]);
    assert!(all.contains("no route answers `get /bot") && all.contains("crash"));
}
