//! A real cargo project adopts the gate: `init`, a failing property, `--record`, a fix, `replay`.

use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Project, Run, repository};

const MANIFEST: &str = "[package]\nname = \"adopter\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n[dependencies]\n";
const SOURCE: &str = r#"#![forbid(unsafe_code)]
#![deny(warnings)]

pub fn page(title: &str) -> String {
    row(title)
}

fn row(title: &str) -> String {
    let cell = md_safe::escape::cell(title).to_string();
    format!("| Title |\n|---|\n| {} |\n", ESCAPED)
}

#[cfg(any(test, feature = "md-gate"))]
md_gate::register!(md_gate::Formatter::from_fn("row", |f| row(&f.text("title"))));

#[cfg(test)]
mod tests {
    md_gate::property!(row_holds, "row");

    #[test]
    fn all_hold() {
        md_gate::assert_all();
    }
}
"#;
const ONLY_PIPES_LEAK: &str = r#"cell.replace("\\|", "|").replace("&#124;", "|")"#;
/// No probe of the catalogue has these, so only the grammar finds it.
const ACCENTS_LEAK: &str = r#"cell.replace('é', "|")"#;
const OVERFLOW: &str = r#"{ fn deep(n: u64) -> u64 { if n == 0 { 0 } else { 1 + std::hint::black_box(deep(n - 1)) } } deep(u64::MAX); cell }"#;

impl Project {
    /// The build is kept between runs of the tests, and needs no registry.
    pub(crate) fn cargo(&self, args: &str) -> Command {
        let mut cargo = self.command(env!("CARGO"), args);
        cargo.env(
            "CARGO_TARGET_DIR",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/adopter"),
        );
        cargo
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo
    }

    pub(crate) fn xtask(&self, args: &str) -> Run {
        Run::of(&mut self.cargo(&format!("xtask md-gate {args}")), "")
    }

    fn test(&self, name: &str, variables: &[(&str, &str)]) -> Run {
        Run::of(
            self.cargo(&format!("test --workspace --lib {name}"))
                .envs(variables.iter().copied()),
            "",
        )
    }

    fn with_cell(&self, expression: &str) -> &Self {
        self.write("src/lib.rs", SOURCE.replace("ESCAPED", expression))
    }
}

/// The projects share a build folder, and with it the paths of their xtask and their gate binary.
pub(crate) fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A package on which `init` has run.
pub(crate) fn adopter() -> Project {
    let project = Project::new();
    let md_safe = format!("md-safe.path = {:?}\n", repository().join("crates/md-safe"));
    project
        .write("Cargo.toml", MANIFEST.to_owned() + &md_safe)
        .write(
            "Cargo.lock",
            std::fs::read(repository().join("Cargo.lock")).unwrap(),
        );
    Run::of(
        project
            .with_cell(ONLY_PIPES_LEAK)
            .md_gate("init --path")
            .arg(repository()),
        "",
    )
    .exits(0);
    // Optimising the parsers would take longer than this test saves by it.
    for file in ["Cargo.toml", "markdown-gate/Cargo.toml"] {
        project.write(
            file,
            project.read(file).replace("opt-level = 2", "opt-level = 0"),
        );
    }
    project
}

#[test]
#[ignore = "builds a project of its own"]
fn the_whole_story() {
    let (project, _turn) = (adopter(), take_turn());
    for seed in ["1", "2"] {
        let run = project.test(
            "row_holds",
            &[("PROPTEST_RNG_SEED", seed), ("PROPTEST_CASES", "1")],
        );
        run.exits(101)
            .says("error[text-lost]")
            .says("input: \"a|b\"")
            .says("src/lib.rs:14");
    }
    let ids = |run: Run| {
        run.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["id"].clone())
            .collect::<Vec<_>>()
    };
    let recorded = ids(project.xtask("check --record --format json").exits(1));
    assert_eq!(
        ids(project.xtask("check --seed 99 --format json").exits(1)),
        recorded
    );
    assert!(
        project
            .files("corpora/row")
            .iter()
            .any(|file| project.read(file).contains("\"input\": \"a|b\""))
    );

    project.xtask("").exits(1).says("--> src/lib.rs:14");
    project.with_cell("cell").xtask("replay").exits(0);
    project.xtask("").exits(0).says("2 formatters");
    project
        .test("", &[("PROPTEST_RNG_SEED", "1")])
        .exits(0)
        .says("2 passed");
    project
        .with_cell(ONLY_PIPES_LEAK)
        .xtask("replay")
        .exits(1)
        .says("input: \"a|b\"");

    project
        .test("all_hold", &[])
        .exits(101)
        .says("MD_GATE=update-baseline");
    project
        .test("all_hold", &[("MD_GATE", "update-baseline")])
        .exits(0);
    project.test("", &[("PROPTEST_RNG_SEED", "1")]).exits(0);
    std::fs::remove_file(project.path("md-gate-baseline.json")).unwrap();

    project
        .with_cell(ACCENTS_LEAK)
        .test(
            "row_holds",
            &[("PROPTEST_RNG_SEED", "1"), ("PROPTEST_CASES", "0")],
        )
        .exits(0);
    project
        .test(
            "row_holds",
            &[
                ("PROPTEST_RNG_SEED", "1"),
                ("PROPTEST_CASES", "2000"),
                ("MD_GATE", "record"),
            ],
        )
        .exits(101)
        .says("é");
    assert!(
        project
            .files("corpora")
            .iter()
            .any(|file| project.read(file).contains('é'))
    );

    project
        .write("report.json", r#"{"verdict": "pass"}"#)
        .with_cell(OVERFLOW);
    project
        .xtask("check --format json --output report.json")
        .exits(2)
        .says("fails on a plain input: it overflowed its stack");
    assert!(
        project
            .read("report.json")
            .contains(r#""verdict": "error""#)
    );
}

#[test]
#[ignore = "builds every dependency again"]
fn a_panic_that_aborts_is_a_finding_with_its_input() {
    let (project, _turn) = (adopter(), take_turn());
    let manifest = "markdown-gate/Cargo.toml";
    project.write(manifest, project.read(manifest).replace("\"coverage\"", ""));
    project.with_cell(r#"{ assert!(title != "|", "no pipes"); cell }"#);
    let mut gate = project.cargo(&format!("run --manifest-path {manifest} -- --format json"));
    let run = Run::of(gate.env("CARGO_PROFILE_DEV_PANIC", "abort"), "").exits(1);
    let finding = &run.findings("panic")[0];
    assert_eq!(
        (&finding["formatter"], &finding["input"]),
        (&"row".into(), &"|".into())
    );
    assert!(finding["observed"].as_str().unwrap().ends_with("no pipes"));
    assert_eq!(run.json()["summary"]["formatters"], 2);
    run.says("not measured: the gate binary lacks md-gate's feature `coverage`");
}

#[test]
#[ignore = "builds a project of its own"]
fn one_test_lists_filters_replays_and_reports() {
    let project = adopter();
    // With its default features, proptest reads `PROPTEST_FORK` and `PROPTEST_TIMEOUT`.
    project.write(
        "Cargo.toml",
        project
            .read("Cargo.toml")
            .replace("[dev-dependencies]", "[dev-dependencies]\nproptest = \"1\""),
    );
    Run::of(project.cargo("fetch").env_remove("CARGO_NET_OFFLINE"), "").exits(0);
    let with = |switches: &str| project.test("all_hold", &[("MD_GATE", switches)]);
    with("only=page")
        .exits(101)
        .says("no formatter matches `page`; there are: row");
    with("replay").exits(101).says("the corpus has no entry");
    with("record,report=out/a.json,report=out/a.sarif").exits(101);
    assert!(project.read("out/a.json").contains("\"verdict\": \"fail\""));
    assert!(
        project
            .read("out/a.sarif")
            .contains("primaryLocationLineHash")
    );
    with("replay,only=r*").exits(101).says("input: \"a|b\"");
    with("report=a.txt")
        .exits(101)
        .says("a report ends in .json");
    project.with_cell("cell");
    with("list").exits(0).says("- title  table-cell  pass");

    let slow = "{ static FIRST: std::sync::Once = std::sync::Once::new(); FIRST.call_once(|| std::thread::sleep(std::time::Duration::from_millis(3200))); cell }";
    project
        .with_cell(slow)
        .write("md-gate.toml", "limits.render_ms = 60000");
    with("")
        .exits(0)
        .says("0 of 1 formatter checked")
        .says("md-gate-judge.opt-level");
    project.with_cell("cell");

    let forking = [
        ("PROPTEST_FORK", "true"),
        ("PROPTEST_TIMEOUT", "1"),
        ("PROPTEST_RNG_SEED", "1"),
        ("PROPTEST_CASES", "2000"),
    ];
    project.test("row_holds", &forking).exits(0);
    project
        .with_cell(ACCENTS_LEAK)
        .test("row_holds", &forking)
        .exits(101)
        .says("é");

    let judging = "#[test] fn judged() { md_gate::Formatter::from_fn(\"a\", |f| f.text(\"b\")).judge(\"b\", \"/approve\").unwrap(); }";
    project
        .with_cell("cell")
        .append("src/lib.rs", judging)
        .test("judged", &[])
        .exits(0);
    project
        .write("md-gate.toml", "profile = \"gitlab\"")
        .test("judged", &[])
        .exits(101)
        .says("error[action]");
}
