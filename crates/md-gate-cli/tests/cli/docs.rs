//! The manual says what the binary does.

use std::fs;
use std::path::PathBuf;

use crate::{Project, repository};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    docs.map(|entry| entry.unwrap().path())
        .filter(|page| page.extension().unwrap() == "md")
        .chain(["README.md", "CHANGELOG.md"].map(|name| repository().join(name)))
        .collect()
}

/// The fenced blocks of a language in the manual.
fn blocks(language: &str) -> Vec<String> {
    let texts = pages()
        .into_iter()
        .map(|page| fs::read_to_string(page).unwrap());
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
    crate::Run::of(Project::new().md_gate("lint").args(pages()), "")
        .exits(0)
        .says("0 errors and 0 warnings");
}

/// `lint` checks the links within a page.
#[test]
fn every_link_to_another_page_finds_its_file_and_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let words = words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        words.replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = String::from_iter(text.split('`').step_by(2));
        for rest in prose.split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = page.with_file_name(file);
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                (text.lines()).any(|line| line.starts_with('#') && anchor(line) == fragment)
            };
            let is_own = file.contains('.') && !file.contains(':');
            if is_own && !(target.exists() && (fragment.is_empty() || has_heading())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
