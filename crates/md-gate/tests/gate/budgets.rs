//! How many calls a check takes, and what it says when it may not take them all.

use std::sync::atomic::{AtomicU64, Ordering};

use md_gate::{Fill, Formatter};
use md_safe::escape::cell;
use serde_json::json;

use crate::{Outcome, check, check_all};

fn table(values: impl IntoIterator<Item = String>) -> String {
    let rows = values.into_iter().map(|it| format!("| {it} | x |\n"));
    format!("| A | B |\n|---|---|\n{}", String::from_iter(rows))
}

fn sound(f: &Fill<'_>, number: usize) -> String {
    cell(&f.text(&format!("f{number}"))).to_string()
}

fn calls(outcome: &Outcome) -> u64 {
    outcome.0["formatters"][0]["renders"].as_u64().unwrap()
}

#[test]
fn calls_grow_with_the_ways_of_writing_and_not_with_arms_samples_or_rows() {
    let rows = |count: usize| Vec::from_iter((0..count).map(|it| format!("row number {it}")));
    let sampled = |samples: Vec<Vec<String>>| {
        let render = |rows: &Vec<String>| table(rows.iter().map(|it| cell(it).to_string()));
        Formatter::from_samples("f", render, samples)
    };
    let optional = |f: &Fill<'_>, number| f.optional(&format!("f{number}"), |f| sound(f, number));
    for (name, most, formatter) in [
        (
            "fields",
            500,
            Formatter::from_fn("f", |f| table((0..12).map(|it| sound(f, it)))),
        ),
        (
            "arms",
            1500,
            Formatter::from_fn("f", |f| {
                table([sound(f, 0), f.pick("kind", 0..50).to_string()])
            }),
        ),
        (
            "options",
            2500,
            Formatter::from_fn("f", move |f| {
                table((0..50).filter_map(|it| optional(f, it)))
            }),
        ),
        (
            "samples",
            1000,
            sampled((0..20).map(|it| vec![format!("sample {it}")]).collect()),
        ),
        ("rows", 600, sampled(vec![rows(300)])),
    ] {
        let outcome = check(formatter);
        outcome.assert_clean();
        assert!(
            (300..=most).contains(&calls(&outcome)),
            "{name}: {}",
            calls(&outcome)
        );
    }
    let raw = check(Formatter::from_fn("f", |f| {
        table((0..12).map(|it| f.text(&format!("f{it}"))))
    }));
    assert!(
        raw.fields("fail").len() == 12 && calls(&raw) <= 400,
        "{}",
        calls(&raw)
    );
}

#[test]
fn a_raw_field_among_many_is_reported_within_a_hundred_calls() {
    let formatter = Formatter::from_fn("f", |f| {
        let value = |f: &Fill<'_>, it| {
            if it == 31 {
                f.text("raw")
            } else {
                sound(f, it)
            }
        };
        table((0..50).filter_map(|it| f.optional(&format!("has{it}"), |f| value(f, it))))
    });
    let outcome = check(formatter.calls(100));
    assert_eq!(
        (outcome.fields("fail"), calls(&outcome)),
        (vec!["raw"], 100)
    );
    assert_eq!(outcome.fields("pass"), [""; 0]);
    assert_eq!(outcome.0["formatters"][0]["status"], "fail");
}

#[test]
fn a_check_that_runs_out_is_no_pass_whatever_the_levels_and_the_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("md-gate.toml");
    let formatter = || Formatter::from_fn("f", |f| table([sound(f, 0)]));
    for (written, args) in [
        ("", &["--calls", "10"][..]),
        ("", &["--seconds", "0.000001"]),
        ("limits.calls = 10", &[]),
        ("formatter.f.calls = 10\nlimits.calls = 5000", &[]),
        ("formatter.f.seconds = 0.000001", &[]),
        (
            "limits.calls = 10\nrules.unresolved = \"off\"",
            &["--update-baseline"],
        ),
    ] {
        std::fs::write(&config, written).unwrap();
        let args = [args, &["--config", config.to_str().unwrap()]].concat();
        let outcome = check_all(vec![formatter()], &args);
        assert_ne!(outcome.0["verdict"], "pass", "{written} {args:?}");
        assert_eq!(outcome.0["formatters"][0]["status"], "unresolved");
        assert!(crate::text(&outcome.finding("-", "unresolved")["observed"]).contains("budget"));
        assert_eq!(outcome.0["accepted"], json!([]));
    }
    check_all(vec![formatter().calls(10)], &["--calls", "5000"]).assert_clean();
}

#[test]
fn code_spans_in_a_fenced_sample_add_no_calls() {
    let calls_with = |mark: &str| {
        let log = format!("[1] step *1* of {mark}make{mark} (ok) | a_b #1\n").repeat(3);
        let render = |log: &String| md_safe::escape::fence(log).to_string();
        calls(&check(Formatter::from_samples("f", render, [log])))
    };
    assert!(calls_with("`") <= calls_with("'") + 20);
}

#[test]
fn a_huge_input_is_built_once() {
    let huge = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let counter = std::sync::Arc::clone(&huge);
    check(Formatter::of("f", move |lists: &[Vec<String>; 3]| {
        let is_huge = lists.iter().any(|it| it.len() > 101);
        counter.fetch_add(is_huge.into(), std::sync::atomic::Ordering::Relaxed);
        table(lists.iter().flatten().map(|it| cell(it).to_string()))
    }))
    .assert_clean();
    assert_eq!(huge.load(std::sync::atomic::Ordering::Relaxed), 1);
}

#[test]
fn an_error_in_the_last_call_is_told_and_the_faults_stand() {
    // The last calls ask whether the fault needs its arm.
    let run = |unreadable_call: u64| {
        let made = AtomicU64::new(0);
        let formatter = Formatter::from_fn("f", move |f| {
            let (is_raw, value) = (f.pick("kind", 0..2) == 1, f.text("value"));
            match made.fetch_add(1, Ordering::Relaxed) + 1 == unreadable_call {
                true => "> ".repeat(2000) + "deep",
                false if is_raw => table([value]),
                false => table([cell(&value).to_string()]),
            }
        });
        check_all(vec![formatter], &["--jobs", "1"])
    };
    let whole = run(0);
    let broken = run(calls(&whole));
    assert_eq!(whole.0["errors"], json!([]));
    assert!(broken.0["errors"].to_string().contains("limits.nesting"));
    assert_eq!(broken.brief(), whole.brief());
}

#[test]
fn each_of_many_findings_names_only_the_arm_that_it_needs() {
    let outcome = check(Formatter::from_fn("f", |f| {
        let raw = |it: usize| {
            let is_raw = f.pick(&format!("kind{it}"), 0..6) == 5;
            is_raw.then(|| f.text(&format!("f{it}")))
        };
        table(std::iter::once(sound(f, 99)).chain((0..40).filter_map(raw)))
    }));
    let arms = outcome.findings().iter().map(|it| it["shape"].as_object());
    let arms = Vec::from_iter(arms.map(|it| it.map_or(0, |it| it.len())));
    assert_eq!(outcome.fields("fail").len(), 40);
    assert!(
        arms.iter().all(|it| *it == 1) && calls(&outcome) < 3000,
        "{arms:?} {}",
        calls(&outcome)
    );
}
