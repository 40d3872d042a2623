//! What `init` writes. `adoption` builds and runs the result.

use crate::{Project, Run, repository};

const PACKAGE: &str = "# Our tools\n[package]\nname = \"my-tools\" # short\nversion = \"0.1.0\"\n\n[dependencies]\n# For input\nserde = \"1\"\n";
const WORKFLOW: &str = ".github/workflows/md-gate.yml";
const INIT: &str = "init --git https://git.example/md-gate";

fn snapshot(project: &Project) -> Vec<(String, String)> {
    project
        .files("")
        .into_iter()
        .map(|file| (project.read(&file), file))
        .collect()
}

#[test]
fn a_package_keeps_every_line_and_a_second_run_changes_nothing() {
    for line_end in ["\n", "\r\n"] {
        let project = Project::new();
        project
            .write("Cargo.toml", PACKAGE.replace('\n', line_end))
            .write("src/lib.rs", "")
            .write("md-gate.toml", "# ours");
        project.run(INIT).exits(0).says("cargo xtask md-gate");
        let manifest = project.read("Cargo.toml");
        assert!(
            manifest.starts_with(&PACKAGE.replace('\n', line_end)),
            "{manifest}"
        );
        assert!(
            manifest.contains("[dev-dependencies]")
                && manifest.contains("[profile.dev.package.comrak]")
        );
        assert!(
            project
                .read("markdown-gate/src/main.rs")
                .contains("use my_tools as _;")
        );
        assert_eq!(project.read("md-gate.toml"), "# ours");

        let before = snapshot(&project);
        project.run(INIT).exits(0).says("Nothing to change");
        assert_eq!(snapshot(&project), before);
    }
}

#[test]
fn an_xtask_without_coverage_is_kept_until_it_is_moved_away() {
    let project = Project::new();
    project.write("Cargo.toml", PACKAGE).write("src/lib.rs", "");
    project.run(INIT).exits(0);
    let (before, manifest) = (snapshot(&project), "markdown-gate/Cargo.toml");
    project
        .write(
            manifest,
            project
                .read(manifest)
                .replace(", features = [\"coverage\"]", ""),
        )
        .write("xtask/src/main.rs", "// Runs markdown-gate.");
    project.run(INIT).exits(0).says("Move `xtask/` away");
    assert_eq!(project.read("xtask/src/main.rs"), "// Runs markdown-gate.");

    std::fs::remove_dir_all(project.path("xtask")).unwrap();
    project.run(INIT).exits(0);
    assert_eq!(snapshot(&project), before);
    assert!(
        project
            .read(manifest)
            .contains("\", features = [\"coverage\"] }")
    );
}

#[test]
fn a_workspace_with_an_xtask_keeps_it() {
    let project = Project::new();
    let alias = "[alias]\nxtask = \"run -p xtask --\" # ours\n";
    project
        .write(
            "Cargo.toml",
            "[workspace]\nmembers = [\n    \"crates/*\",\n    \"xtask\", # tasks\n]\n",
        )
        .write(".cargo/config.toml", alias);
    project
        .write("xtask/Cargo.toml", "[package]\nname = \"xtask\"")
        .write("xtask/src/main.rs", "fn main() {}");
    project
        .write(
            "crates/tools/Cargo.toml",
            PACKAGE.replace("version", "publish = false\nversion"),
        )
        .write("crates/tools/src/lib.rs", "");
    project
        .write("crates/app/Cargo.toml", "[package]\nname = \"app\"\n")
        .write("crates/app/src/main.rs", "");
    project
        .run(INIT)
        .exits(0)
        .says("cargo md-gate")
        .says("`app`: with no library");

    assert_eq!(project.read("xtask/src/main.rs"), "fn main() {}");
    assert_eq!(
        project.read(".cargo/config.toml"),
        format!(
            "{alias}md-gate = \"run --quiet --manifest-path markdown-gate/xtask/Cargo.toml -- md-gate\"\n"
        )
    );
    assert!(
        project
            .read("markdown-gate/xtask/src/main.rs")
            .contains("\"../..\"")
    );
    assert!(
        project
            .read("crates/tools/Cargo.toml")
            .contains("md-gate = [\"dep:md-gate\"]")
    );
    assert!(
        project
            .read("markdown-gate/Cargo.toml")
            .contains("my-tools = { path = \"../crates/tools\", features = [\"md-gate\"] }")
    );
}

#[test]
fn what_cannot_be_set_up_is_left_as_it_was() {
    let project = Project::new();
    project
        .run(INIT)
        .exits(2)
        .says("in the root of a Cargo package");
    project
        .write("Cargo.toml", PACKAGE)
        .write("src/lib.rs", "")
        .run("init --path src")
        .exits(2)
        .says("is not a checkout of md-gate");
    project
        .run("init")
        .exits(2)
        .says("md-gate is in no registry yet");
    project
        .write(".cargo/config.toml", "[alias")
        .run(INIT)
        .exits(2)
        .says(".cargo/config.toml");
    project
        .write(".cargo/config.toml", "")
        .write("../Cargo.toml", "[workspace]\nmembers = [\"my project\"]")
        .run(INIT)
        .exits(2)
        .says("lies in the workspace");
    assert_eq!(
        (project.read("Cargo.toml").as_str(), project.files("").len()),
        (PACKAGE, 3)
    );
}

#[test]
fn a_workflow_gets_the_checkout_that_it_needs_or_is_not_written() {
    let set_up = |checkout: &str, remote: &str| {
        let project = Project::new();
        project.write("Cargo.toml", PACKAGE).write("src/lib.rs", "");
        for name in ["md-gate", "md-safe"] {
            project.write(&format!("{checkout}/crates/{name}/Cargo.toml"), "");
        }
        for args in [
            "init --quiet".to_owned(),
            format!("remote add origin {remote}"),
        ] {
            Run::of(
                &mut project.command("git", &format!("-C {checkout} {args}")),
                "",
            )
            .exits(0);
        }
        let run = project.run(&format!("init --path {checkout}")).exits(0);
        std::fs::read_to_string(project.path(WORKFLOW)).map_err(|_| run.stdout)
    };
    let https = "https://git.example/md-gate";
    assert!(
        set_up("../gate", https)
            .unwrap()
            .contains(&format!("git clone --depth 1 {https} ../gate"))
    );
    assert!(
        set_up("vendor/gate", https)
            .unwrap()
            .contains("submodules: true")
    );
    let with_token = set_up("../gate", "https://token@git.example/md-gate");
    assert!(with_token.unwrap_err().contains("no workflow was written"));
}

#[test]
fn a_project_on_an_older_rust_keeps_its_manifests() {
    let set_up = |rust_version: &str, cargo_version: &str| {
        let project = Project::new();
        let root = format!("{PACKAGE}\n[workspace]\nmembers = [\"part\"]\n");
        let cargo = format!(
            "#!/bin/sh\n[ \"$1\" = --version ] && echo 'cargo {cargo_version} (0 2025-01-01)' || exec '{}' \"$@\"",
            env!("CARGO")
        );
        project
            .write("Cargo.toml", &root)
            .write("src/lib.rs", "")
            .write(
                "part/Cargo.toml",
                format!("[package]\nname = \"part\"\nrust-version = \"{rust_version}\""),
            )
            .write("part/src/lib.rs", "")
            .write("../cargo", cargo);
        Run::of(&mut project.command("chmod", "+x ../cargo"), "").exits(0);
        let mut init = project.md_gate(&format!("{INIT} --package my-tools"));
        let run = Run::of(init.env("CARGO", project.path("../cargo")), "").exits(0);
        assert!(
            project
                .read("markdown-gate/Cargo.toml")
                .contains("my-tools")
        );
        (
            project.read("Cargo.toml") == root,
            project.read(WORKFLOW),
            run,
        )
    };
    let (is_kept, workflow, run) = set_up("1.9.1", "1.95.0");
    assert!(is_kept && !workflow.contains("cargo test"), "{workflow}");
    run.says("`part` builds on Rust 1.9.1")
        .says("cargo add --dev md-gate --git https://git.example/md-gate");

    let (is_kept, workflow, run) = set_up("1.89", "1.88.0-nightly");
    assert!(
        is_kept && workflow.contains("cargo +stable xtask md-gate"),
        "{workflow}"
    );
    run.says("this folder's toolchain is Rust 1.88.0-nightly");

    assert!(!set_up("1.89", "1.100.0").0);
}

#[test]
fn a_program_on_an_older_rust_is_told_how_to_get_the_test() {
    let project = Project::new();
    let manifest = PACKAGE.replace("version", "rust-version = \"1.70\"\nversion");
    project
        .write("Cargo.toml", &manifest)
        .write("src/main.rs", "");
    let run = project
        .run(INIT)
        .exits(0)
        .says("1. Add it to your tests")
        .says("md_gate::assert_all()");
    assert!(!(run.stdout + &project.read(WORKFLOW)).contains("cargo xtask"));
    assert_eq!(project.read("Cargo.toml"), manifest);
}

#[test]
fn a_later_run_says_what_the_files_of_an_earlier_one_lack() {
    let project = Project::new();
    let manifest = PACKAGE.replace(
        "version",
        "publish = false\nrust-version = \"1.85\"\nversion",
    );
    project
        .write("Cargo.toml", &manifest)
        .write("src/lib.rs", "")
        .run(INIT)
        .exits(0);
    project
        .write("Cargo.toml", manifest.replace("1.85", "1.89"))
        .run(INIT)
        .exits(0)
        .says("give `my-tools` the feature `md-gate` in markdown-gate/Cargo.toml")
        .says("does not run `cargo test --workspace markdown_holds`");
}

#[test]
fn no_package_of_ours_is_asked_of_a_registry() {
    for manifest in ["pyproject.toml", "package.json"] {
        let project = Project::new();
        let run = project.write(manifest, "{}").run("init").exits(0);
        let text = run.stdout + &project.read(WORKFLOW);
        let installs = text.lines().flat_map(|line| line.split("&&"));
        let ours =
            Vec::from_iter(installs.filter(|it| it.contains("install") && it.contains("md-")));
        assert!(
            !ours.is_empty() && ours.iter().all(|it| it.contains("vendor")),
            "{text}"
        );
    }
}

#[test]
fn the_workflow_and_the_next_steps_run_what_can_reach_the_formatters() {
    for (source, runs_the_binary) in [("src/lib.rs", true), ("src/main.rs", false)] {
        let project = Project::new();
        project.write("Cargo.toml", PACKAGE).write(source, "");
        let run = project.run(INIT).exits(0).says("`cargo publish` refuses");
        for text in [project.read(WORKFLOW), run.stdout] {
            assert!(
                text.contains("cargo test --workspace markdown_holds"),
                "{text}"
            );
            assert_eq!(
                text.contains("cargo xtask md-gate"),
                runs_the_binary,
                "{text}"
            );
        }
    }
}

#[test]
#[ignore = "runs cargo on each layout, which builds it"]
fn every_layout_still_resolves_runs_and_packages() {
    let package = |name: &str, rest: &str| {
        format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}")
    };
    let with_part = "[dependencies]\npart = { path = \"part\", version = \"0.1.0\" }\n[workspace]";
    let layouts = [
        vec![("", package("app", ""))],
        vec![
            ("", package("app", "")),
            ("examples/demo/", package("demo", "")),
        ],
        vec![
            ("", package("app", with_part)),
            ("part/", package("part", "")),
        ],
        vec![
            (
                "",
                "[workspace]\nresolver = \"2\"\nmembers = [\"*\"]\nexclude = [\"target\"]"
                    .to_owned(),
            ),
            ("app/", package("app", "")),
        ],
    ];
    for layout in layouts {
        let project = Project::new();
        for (folder, manifest) in &layout {
            project.write(&format!("{folder}Cargo.toml"), manifest);
            if manifest.starts_with("[package]") {
                project.write(&format!("{folder}src/lib.rs"), "");
            }
            if manifest.contains("name = \"app\"") {
                project.write(
                    &format!("{folder}src/main.rs"),
                    "fn main() { print!(\"ran\") }",
                );
            }
        }
        project.write(
            "Cargo.lock",
            std::fs::read(repository().join("Cargo.lock")).unwrap(),
        );
        Run::of(project.md_gate("init --path").arg(repository()), "").exits(0);
        let cargo = |args: &str| Run::of(&mut project.cargo(args), "").exits(0);
        let folders = layout
            .iter()
            .map(|it| it.0)
            .chain(["markdown-gate/", "xtask/"]);
        for folder in folders {
            cargo(&format!(
                "metadata --format-version 1 --manifest-path {folder}Cargo.toml"
            ));
        }
        assert_eq!(cargo("run").stdout, "ran");
        let has_part = project.path("part").exists();
        cargo(&format!(
            "package --allow-dirty --package {}",
            if has_part { "part" } else { "app" }
        ));
        assert_eq!(
            project
                .read("markdown-gate/src/main.rs")
                .contains("use part as _;"),
            has_part
        );
    }
}
