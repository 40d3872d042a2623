//! A raw write is found behind two arms, and behind the numbers and patterns of the source.
#![cfg(test)]

use md_gate::{Formatter, register};
use md_safe::escape::text;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Run {
    note: String,
    state: String,
    code: u32,
    is_draft: bool,
    is_locked: bool,
    is_merged: bool,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    has_passed: bool,
}

fn raw_if(name: &str, is_rare: fn(&Run) -> bool) -> Formatter {
    let sample = Run {
        note: "all fine".to_owned(),
        state: "open".to_owned(),
        code: 200,
        is_draft: false,
        is_locked: false,
        is_merged: false,
        steps: vec![Step { has_passed: true }],
    };
    let render = move |run: &Run| match is_rare(run) {
        true => format!("Note of {} here", run.note),
        false => format!("Note of {} here", text(&run.note)),
    };
    Formatter::from_samples(name, render, [sample])
}

/// Stands for `regex`, on which this crate does not depend.
fn is_match(pattern: &str, text: &str) -> bool {
    let (start, _) = pattern.split_once('\\').unwrap();
    let rest = text.strip_prefix(&start[1..]);
    rest.is_some_and(|it| it.bytes().take(3).all(|it| it.is_ascii_digit()) && it.len() > 2)
}

register!(raw_if("two flags", |it| it.is_draft
    && it.is_locked
    && !it.is_merged));
register!(raw_if("word and flag", |it| it.state == "closed" && it.is_merged));
register!(raw_if("word and number", |it| it.state == "queued"
    && it.code >= 2500));
register!(raw_if("value", |it| it.code == 404));
register!(raw_if("range", |it| it.code > 502 && it.code < 504));
register!(raw_if("count", |it| it.steps.len() == 7));
register!(raw_if("length", |it| it.state.len() > 8000));
register!(raw_if("pattern", |it| is_match(r"^CVE-\d{3}", &it.note)));
register!(raw_if("mixed", |it| {
    it.steps.iter().any(|it| it.has_passed) && it.steps.iter().any(|it| !it.has_passed)
}));
register!(raw_if("never", |_| false));

#[derive(Serialize, Deserialize)]
struct Reply {
    code: u32,
    note: Option<String>,
}

register!(Formatter::from_samples(
    "value and option",
    |it: &Reply| {
        let note = it.note.as_deref().unwrap_or("none");
        match it.code == 410 {
            true => format!("Note of {note} here"),
            false => format!("Note of {} here", text(note)),
        }
    },
    [Reply {
        code: 200,
        note: None
    }]
));

register!(Formatter::from_fn("item", |f| {
    let notes = f.list("note", |f| f.text(""));
    let is_urgent = notes.first().is_some_and(|it| it == "urgent");
    let each = notes.iter().skip(1).map(|it| match is_urgent {
        true => format!("Note of {it} here\n\n"),
        false => format!("Note of {} here\n\n", text(it)),
    });
    each.collect::<String>()
}));

// A long address is still an address.
register!(Formatter::from_fn("address", |f| {
    let address = f.text("note");
    let label = if address.len() > 300 {
        "- long"
    } else {
        "short"
    };
    format!("{label} {}", md_safe::escape::link("here", &address))
}));

#[test]
fn each_rare_arm_is_found_and_no_other() {
    let failure = std::panic::catch_unwind(md_gate::assert_all).unwrap_err();
    let report = failure.downcast_ref::<String>().unwrap();
    let names = report.lines().filter_map(|line| {
        let (name, _) = line.split_once("`, field `note")?;
        name.rsplit('`').next()
    });
    let mut names = Vec::from_iter(names);
    names.sort_unstable();
    let expected = [
        "count",
        "item",
        "length",
        "mixed",
        "pattern",
        "range",
        "two flags",
        "value",
        "value and option",
        "word and flag",
        "word and number",
    ];
    assert_eq!(names, expected, "{report}");
}
