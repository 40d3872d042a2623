//! What `init` writes. `adoption` builds and runs the result.

use crate::Project;

const PACKAGE: &str = "# Our tools\n[package]\nname = \"my-tools\" # short\nversion = \"0.1.0\"\n\n[dependencies]\n# For input\nserde = \"1\"\n";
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
            manifest.contains("md-gate = [\"dep:md-gate\"]")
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
        .write("crates/tools/Cargo.toml", PACKAGE)
        .write("crates/tools/src/lib.rs", "");
    project
        .write("crates/app/Cargo.toml", "[package]\nname = \"app\"\n")
        .write("crates/app/src/main.rs", "");
    project
        .run(INIT)
        .exits(0)
        .says("cargo md-gate")
        .says("`app` has no library");

    assert_eq!(project.read("xtask/src/main.rs"), "fn main() {}");
    assert_eq!(
        project.read(".cargo/config.toml"),
        format!("{alias}md-gate = \"run --quiet --package markdown-gate --\"\n")
    );
    assert!(
        project
            .read("Cargo.toml")
            .contains("    \"xtask\", # tasks\n    \"markdown-gate\",\n]")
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
        .write(".cargo/config.toml", "[alias")
        .run(INIT)
        .exits(2)
        .says(".cargo/config.toml:1");
    project
        .write("../Cargo.toml", "[workspace]")
        .run(INIT)
        .exits(2)
        .says("lies in the workspace");
    assert_eq!(
        (project.read("Cargo.toml").as_str(), project.files("").len()),
        (PACKAGE, 3)
    );
}
