//! Rust formatters that hang or end their process, under `assert_all` and `property!`.
//!
//! Each test starts itself again as a user's test, in a package folder of its own.
#![cfg(test)]

use std::hint::black_box;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use md_gate::{Formatter, register};
use md_safe::escape::text;

/// What the formatters do wrong. It is set only in the user's test.
const FAULT: &str = "FAULT";

#[derive(serde::Serialize, serde::Deserialize, arbitrary::Arbitrary)]
struct Note {
    title: String,
    body: String,
}

/// Its date can be filled only after a first call has shown it to be one.
#[derive(serde::Deserialize)]
struct Dated {
    day: chrono::NaiveDate,
    note: Note,
}

fn overflow(depth: u64) -> u64 {
    match black_box(depth) {
        0 => 0,
        _ => 1 + black_box(overflow(depth - 1)),
    }
}

/// The title is escaped, and the body is raw.
fn page(note: &Note) -> String {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let fault = std::env::var(FAULT).unwrap();
    match (fault.as_str(), note.title.as_str()) {
        ("hang", "|") | ("hang on the sample", "Sample") => std::thread::sleep(Duration::MAX),
        ("overflow", "|") | ("always overflow", _) => _ = overflow(u64::MAX),
        ("abort", "|") => std::process::abort(),
        ("exit", "|") => std::process::exit(0),
        ("tire", _) if CALLS.fetch_add(1, Ordering::Relaxed) > 300 => return "Busy".to_owned(),
        _ => print!("a line of the formatter's own, with no end"),
    }
    format!("{}\n\n{}\n", text(&note.title), note.body)
}

fn note(title: String, body: String) -> Note {
    Note { title, body }
}

register!(Formatter::of("invented", |dated: &Dated| {
    format!("{}\n\n{}", dated.day, page(&dated.note))
}));
register!(Formatter::from_samples(
    "sampled",
    page,
    [note("Sample".to_owned(), "Body".to_owned())]
));
register!(Formatter::from_arbitrary("arbitrary", page));
register!(Formatter::from_fn("built", |f| {
    page(&note(f.text("title"), f.text("body")))
}));
register!(Formatter::from_fn("other", |f| {
    format!("| A |\n|---|\n| {} |\n", f.text("cell"))
}));
// Its declaration is needed, which only a render without it can show.
register!(
    Formatter::from_fn("wrapped", |f| {
        let commit = f.text("commit");
        Some(text(commit.strip_prefix("feat: ")?).to_string())
    })
    .wrap("commit", "feat: {}")
);

struct Package(tempfile::TempDir);

impl Package {
    /// In the user's test this runs `check`, and gives `None`.
    fn new(check: fn()) -> Option<Self> {
        if std::env::var_os(FAULT).is_some() {
            check();
            return None;
        }
        let package = Self(tempfile::tempdir().unwrap());
        let config = package.0.path().join("md-gate.toml");
        std::fs::write(config, "limits.render_ms = 2000").unwrap();
        Some(package)
    }

    /// Whether the user's test passed, and what it printed.
    fn test(&self, fault: &str, switch: &str) -> (bool, String) {
        let output = Command::new(std::env::current_exe().unwrap())
            .args([
                std::thread::current().name().unwrap(),
                "--exact",
                "--include-ignored",
            ])
            .env("CARGO_MANIFEST_DIR", self.0.path())
            .envs([(FAULT, fault), ("MD_GATE", switch)])
            .output()
            .unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("test result: "), "{printed}");
        (output.status.success(), printed)
    }

    /// Each entry as "formatter field rule input".
    fn baseline(&self) -> Option<Vec<String>> {
        let text = std::fs::read(self.0.path().join("md-gate-baseline.json")).ok()?;
        let file: serde_json::Value = serde_json::from_slice(&text).unwrap();
        let entries = file["accepted"].as_array().unwrap().iter().map(|entry| {
            let words = ["formatter", "field", "rule", "input"].map(|key| entry[key].as_str());
            words.map(Option::unwrap_or_default).join(" ")
        });
        Some(entries.collect())
    }

    /// The fault is found by every route, and hides nothing in its own formatter or another.
    fn assert_costs_one_input(&self, fault: &str) -> String {
        let (has_passed, printed) = self.test(fault, "update-baseline");
        assert!(has_passed, "{printed}");
        let found = self.baseline().unwrap();
        let has = |start: &str| found.iter().any(|entry| entry.starts_with(start));
        for prefix in ["invented note.", "sampled ", "arbitrary ", "built "] {
            assert!(has(&format!("{prefix}title panic |")), "{found:#?}");
            assert!(has(&format!("{prefix}body live-image")), "{found:#?}");
        }
        assert!(has("other cell live-image"), "{found:#?}");
        printed
    }
}

#[test]
#[ignore = "waits for hangs"]
fn a_hang_costs_one_input_and_the_wait_shows_progress() {
    if let Some(package) = Package::new(md_gate::assert_all) {
        let printed = package.assert_costs_one_input("hang");
        assert!(printed.contains(" of 8 formatters checked, "), "{printed}");
    }
}

#[test]
fn an_overflow_of_the_stack_costs_one_input() {
    if let Some(package) = Package::new(md_gate::assert_all) {
        package.assert_costs_one_input("overflow");
    }
}

#[test]
#[ignore = "starts a process for each input"]
fn an_exit_with_code_0_is_no_pass() {
    if let Some(package) = Package::new(md_gate::assert_all) {
        let (has_passed, printed) = package.test("exit", "");
        assert!(
            !has_passed && printed.contains("it ended with"),
            "{printed}"
        );
    }
}

#[test]
fn a_property_names_the_input_that_aborts() {
    if let Some(package) = Package::new(|| md_gate::__private::check_property("built")) {
        let (has_passed, printed) = package.test("abort", "");
        assert!(
            !has_passed && printed.contains("it ended with"),
            "{printed}"
        );
        assert!(printed.contains("input: \"|\""), "{printed}");
    }
}

#[test]
#[ignore = "waits for hangs"]
fn a_formatter_that_does_not_work_cannot_be_accepted() {
    let Some(package) = Package::new(md_gate::assert_all) else {
        return;
    };
    for (fault, cause) in [
        ("hang on the sample", "`sampled`: fails on its sample 1"),
        ("always overflow", "plain input: it overflowed its stack"),
        ("tire", "its output changed during the run"),
    ] {
        let (has_passed, printed) = package.test(fault, "update-baseline");
        assert!(!has_passed && printed.contains(cause), "{printed}");
        assert!(
            fault == "tire" || printed.contains("field `cell`"),
            "{printed}"
        );
        assert_eq!(package.baseline(), None);
    }
}

#[test]
fn a_report_never_takes_the_place_of_the_baseline() {
    let Some(package) = Package::new(md_gate::assert_all) else {
        return;
    };
    package.test("none", "only=other,update-baseline");
    let (accepted, file) = (
        package.baseline(),
        package.0.path().join("md-gate-baseline.json"),
    );
    let (has_passed, printed) =
        package.test("none", &format!("only=other,report={}", file.display()));
    assert!(!has_passed && printed.contains("is an input"), "{printed}");
    assert_eq!(package.baseline().unwrap(), accepted.unwrap());
}

register!(Formatter::from_fn("partial", |f| {
    (f.text("unused"), format!("By {}.", text(&f.text("name")))).1
}));

register!(Formatter::from_fn("wide", |f| {
    let unused = Vec::from_iter((0..70).map(|it| f.text(&format!("f{it}"))));
    (unused, format!("By {}.", text(&f.text("name")))).1
}));

#[test]
fn fields_that_are_unresolved_for_one_reason_share_a_line() {
    let Some(package) = Package::new(md_gate::assert_all) else {
        return;
    };
    let (_, printed) = package.test("none", "only=wide");
    let is_counted = printed.contains("The same goes for `f1`, `f2`, `f3`, `f4` and 65 more");
    assert!(
        is_counted && printed.matches("unresolved: ").count() == 1,
        "{printed}"
    );
}

#[test]
fn a_passing_test_names_an_unresolved_field_and_can_be_made_to_fail() {
    let Some(package) = Package::new(md_gate::assert_all) else {
        return;
    };
    let (has_passed, printed) = package.test("none", "only=partial");
    let is_named = printed.contains("`unused` of `partial` is unresolved: it is never shown");
    assert!(has_passed && is_named, "{printed}");
    for (switch, config, passes) in [
        ("fail-unresolved", "", false),
        ("fail-unresolved=partial.un*", "", false),
        ("fail-unresolved=of_another_test", "", true),
        ("", "fail_unresolved = true", false),
        ("", "fail_unresolved = ['unused']", false),
        ("", "fail_unresolved = ['name']", true),
    ] {
        std::fs::write(package.0.path().join("md-gate.toml"), config).unwrap();
        let (has_passed, printed) = package.test("none", &format!("only=partial,{switch}"));
        let is_found = printed.contains("error[unresolved]");
        assert_eq!((has_passed, is_found), (passes, !passes), "{printed}");
    }
}
