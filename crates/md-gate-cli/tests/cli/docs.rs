//! The manual says what the binary does.

use std::fs;

use crate::{Project, repository};

/// The fenced blocks of a language in the README and under `docs/`.
fn blocks(language: &str) -> Vec<String> {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let texts = pages
        .chain([repository().join("README.md")])
        .map(|page| String::from_utf8_lossy(&fs::read(page).unwrap()).into_owned());
    let opener = format!("\n```{language}\n");
    let bodies = |text: String| {
        text.split(&opener)
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    texts.flat_map(bodies).collect()
}

#[test]
fn the_rule_reference_is_the_text_of_explain() {
    let reference = fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    assert_eq!(
        Project::new().run("explain").exits(0).stdout,
        reference,
        "run `cargo xtask md-gate explain > docs/rules.md`"
    );
    assert!(
        reference.contains(
            &Project::new()
                .run("explain text-lost")
                .exits(0)
                .says("## text-lost")
                .stdout
        )
    );
    Project::new()
        .run("explain text-los")
        .exits(2)
        .says("unknown rule");
}

#[test]
fn every_config_in_the_manual_loads() {
    let mut configs = blocks("toml");
    configs.retain(|block| !block.contains("dependencies]"));
    assert!(configs.len() > 3);
    for config in configs {
        Project::new()
            .write("md-gate.toml", config)
            .write("page.md", "Text")
            .run("lint page.md")
            .exits(0);
    }
}

#[test]
fn every_stored_file_in_the_manual_loads() {
    let examples = blocks("json");
    assert!(examples.len() > 1);
    for example in examples {
        let file = if example.contains("\"accepted\"") {
            "md-gate-baseline.json"
        } else {
            "corpora/example.json"
        };
        Project::with_command(crate::STRICT)
            .write(file, example)
            .check("--only notes")
            .exits(0);
    }
}

#[test]
fn the_manual_passes_lint() {
    let pages = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages
        .filter(|page| page.extension().unwrap() == "md")
        .chain([repository().join("README.md")]);
    crate::Run::of(Project::new().md_gate("lint").args(pages), "")
        .exits(0)
        .says("0 errors and 0 warnings");
}
