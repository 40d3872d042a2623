//! Formatters that are large in one way each, to see what the cost grows with.

use md_gate::{Fill, Formatter};
use md_safe::escape::cell;

fn table(values: impl IntoIterator<Item = String>) -> String {
    let rows = values.into_iter().map(|it| format!("| {it} | x |\n"));
    format!("| A | B |\n|---|---|\n{}", String::from_iter(rows))
}

fn raw(f: &Fill<'_>, number: usize) -> String {
    f.text(&format!("field{number}"))
}

fn sound(f: &Fill<'_>, number: usize) -> String {
    cell(&raw(f, number)).to_string()
}

pub(crate) fn faulty_fields(count: usize) -> Formatter {
    Formatter::from_fn("f", move |f| table((0..count).map(|it| raw(f, it))))
}

/// A sound table, from `samples` samples of `rows` rows each.
pub(crate) fn sampled(samples: usize, rows: usize) -> Formatter {
    let row = |sample: usize, row: usize| {
        let [name, owner] = ["job", "team"].map(|word| format!("{word} {sample} {row}"));
        (name, owner)
    };
    let render = |rows: &Vec<(String, String)>| {
        let each = rows.iter();
        table(each.map(|(name, owner)| format!("{} by {}", cell(name), cell(owner))))
    };
    let sample = |sample| Vec::from_iter((0..rows).map(|it| row(sample, it)));
    Formatter::from_samples("f", render, (0..samples).map(sample))
}

/// Each has a name, and the most calls that it should take.
pub(crate) fn with_call_targets() -> [(&'static str, usize, Formatter); 5] {
    let fields = |f: &Fill<'_>| table((0..12).map(|it| sound(f, it)));
    let arms = |f: &Fill<'_>| {
        let kind = f.pick("kind", 0..50).to_string();
        table((0..3).map(|it| sound(f, it)).chain([kind]))
    };
    let options = |f: &Fill<'_>| {
        table((0..50).filter_map(|it| f.optional(&format!("has{it}"), |f| sound(f, it))))
    };
    [
        ("twelve sound fields", 500, Formatter::from_fn("f", fields)),
        ("twelve raw fields", 400, faulty_fields(12)),
        (
            "three fields beside an enum of fifty",
            1500,
            Formatter::from_fn("f", arms),
        ),
        ("fifty options", 2500, Formatter::from_fn("f", options)),
        ("twenty samples", 1000, sampled(20, 2)),
    ]
}
