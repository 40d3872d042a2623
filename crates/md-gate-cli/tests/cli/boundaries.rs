//! The trust boundaries of `docs/security.md`.

use std::os::unix::fs::symlink;

use crate::{COMMAND, LEAKY, Project, STRICT};

/// A project whose command leaves a trace when it runs, beside a folder that is out of bounds.
fn project() -> Project {
    let project = Project::with_command(&format!("touch ran\n{LEAKY}"));
    project.write("../outside/sample.json", r#"{"note": "secret"}"#);
    symlink("../outside", project.path("link")).unwrap();
    project
}

#[track_caller]
fn assert_refused(project: &Project, naming: &[&str]) {
    let run = project.check("--record --update-baseline").exits(2);
    naming
        .iter()
        .for_each(|name| assert!(run.stderr.contains(name), "no {name} in {}", run.stderr));
    assert!(!project.path("ran").exists());
    assert_eq!(project.files("../outside").len(), 1);
}

#[test]
fn a_path_that_leaves_the_base_is_refused_before_anything_runs() {
    for key in ["corpus", "baseline", "samples"] {
        for way in ["ABSOLUTE", "../outside", "new/../../outside", "link"] {
            let project = project();
            let folder = way.replace("ABSOLUTE", project.path("../outside").to_str().unwrap());
            let path = format!(
                "{folder}/{}",
                if key == "samples" {
                    "sample.json"
                } else {
                    "new"
                }
            );
            let config = match key {
                "samples" => COMMAND.replace("sample.json", &path),
                _ => format!("{key} = \"{path}\"\n{COMMAND}"),
            };
            assert_refused(
                project.write("md-gate.toml", config),
                &["md-gate.toml:", key, &path],
            );
        }
    }
}

#[test]
fn a_link_at_a_default_path_or_in_the_corpus_is_refused() {
    let links = [
        ("corpora", "../outside"),
        ("md-gate-baseline.json", "../outside/new"),
        ("corpora/notes", "../../outside"),
        ("corpora/a.json", "../../outside/sample.json"),
    ];
    for (link, target) in links {
        let project = project();
        std::fs::create_dir_all(project.path(link).parent().unwrap()).unwrap();
        symlink(target, project.path(link)).unwrap();
        assert_refused(&project, &[link, "out of the base"]);
    }
}

#[test]
fn a_formatters_name_cannot_lead_out() {
    for name in ["../../outside/x", "/x"] {
        assert_refused(
            project().write("md-gate.toml", COMMAND.replace("notes", name)),
            &["md-gate.toml:3", name],
        );
    }
    let project = project();
    project
        .write("md-gate.toml", COMMAND.replace("notes", "link/Tool: one"))
        .check("--record")
        .exits(1);
    assert!(project.files("corpora")[0].starts_with("corpora/link-tool-one/"));
}

#[test]
fn base_widens_the_boundary() {
    let project = Project::with_command(STRICT);
    project.write("../common.json", r#"{"note": "x"}"#).write(
        "md-gate.toml",
        COMMAND.replace("sample.json", "../common.json"),
    );
    project.check("").exits(2);
    project.check("--base ..").exits(0);
}

#[test]
fn nothing_runs_without_allow_exec() {
    for subcommand in ["check", "list", "replay"] {
        let project = project();
        project
            .run(subcommand)
            .exits(2)
            .says("md-gate.toml:3: command `notes`")
            .says("--allow-exec");
        assert!(!project.path("ran").exists());
    }
    let project = project();
    project.append(
        "md-gate.toml",
        "[[reader]]\nname = \"own\"\nrun = [\"touch\", \"ran\"]\n",
    );
    project
        .run("check --continue-on-error")
        .exits(2)
        .says("reader `own`");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_command_is_argv_and_never_goes_through_a_shell() {
    let project = Project::with_command(&format!("printf '%s' \"$1\" > argument\n{STRICT}"));
    project.write(
        "md-gate.toml",
        COMMAND.replace(
            "\"format.sh\"",
            "\"format.sh\", \"$(touch ran); touch ran\"",
        ),
    );
    project.check("").exits(0);
    assert_eq!(project.read("argument"), "$(touch ran); touch ran");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_corpus_file_cannot_supply_a_command() {
    let project = project();
    project.write("corpora/a.json", r#"{"version": 1, "formatter": "notes", "field": "note", "input": "", "run": ["touch", "ran"]}"#);
    assert_refused(&project, &["corpora/a.json", "unknown field `run`"]);
}
