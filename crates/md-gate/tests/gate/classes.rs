//! The shortcuts find what `--exhaustive` finds, and their cost follows the number of fields.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use md_gate::{Fill, Formatter};
use md_safe::escape::{cell, code, fence, text};

use crate::check_all;
use crate::faults::leaking;

/// A way to write a value, soundly or not. The clean render is the same either way.
type Writer = fn(&str, bool) -> String;

const WRITERS: [Writer; 5] = [
    |value, is_faulty| match is_faulty {
        true => format!("Say {value} now"),
        false => format!("Say {} now", text(value)),
    },
    |value, is_faulty| {
        let most = if is_faulty { 5000 } else { usize::MAX };
        fence(value).to_string().chars().take(most).collect()
    },
    // Only a value with a whole tag tells the arms apart.
    |value, is_faulty| match is_faulty && value.contains("<T>") {
        true => format!("- Of {value}"),
        false => format!("- Of {}", text(value)),
    },
    |value, is_faulty| match is_faulty {
        true => format!(
            "| A | B |\n|---|---|\n| x | {} |",
            cell(value)
                .to_string()
                .replace("\\|", "|")
                .replace("&#124;", "|")
        ),
        false => format!("| A | B |\n|---|---|\n| x | {} |", cell(value)),
    },
    |value, is_faulty| match is_faulty && !value.trim().is_empty() {
        true => format!("Run `{}` now", value.replace(char::is_control, " ")),
        false => format!("Run {} now", code(value)),
    },
];

/// Whether the call takes the rarer arm of branch `number`.
pub(crate) fn takes(f: &Fill<'_>, number: usize) -> bool {
    let name = format!("branch{number}");
    match number % 4 {
        0 => !f.flag(&name),
        1 => f.optional(&name, |_| ()).is_none(),
        2 => f.pick(&name, [false, false, true]),
        _ => f.list(&name, |_| ()).len() == 2,
    }
}

/// Four fields, each with its own writer. Two of them are faulty under one arm of one branch.
fn generated(seed: u64, branches: usize) -> (Formatter, BTreeSet<String>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut fields = [0, 1, 2, 3].map(|it| {
        let writer = WRITERS[(seed as usize + it) % WRITERS.len()];
        (
            format!("field{it}"),
            writer,
            random.usize(..branches),
            it % 2 == 0,
        )
    });
    random.shuffle(&mut fields);
    let faulty = fields
        .iter()
        .filter(|it| it.3)
        .map(|it| it.0.clone())
        .collect();
    let formatter = Formatter::from_fn("generated", move |f| {
        let taken: Vec<bool> = (0..branches).map(|number| takes(f, number)).collect();
        let each = fields.iter().map(|(name, writer, branch, can_fail)| {
            writer(&f.text(name), *can_fail && taken[*branch]) + "\n\n"
        });
        each.collect::<String>() + "End.\n"
    });
    (formatter, faulty)
}

#[test]
#[ignore = "runs with no shortcut"]
fn generated_formatters_have_the_same_faults_with_and_without_the_shortcuts() {
    for (seed, branches) in [(0, 2), (1, 3), (2, 9), (3, 4), (4, 10)] {
        let (formatter, faulty) = generated(seed, branches);
        let [short, long] = [&["--cases", "0"][..], &["--cases", "0", "--exhaustive"]]
            .map(|args| check_all(vec![formatter.clone()], args));
        assert_eq!(short.fields("fail"), Vec::from_iter(&faulty), "seed {seed}");
        assert_eq!(short.brief(), long.brief(), "seed {seed}");
    }
}

#[test]
fn a_fault_under_the_last_of_many_arms_is_found_although_its_arm_shares_a_shape() {
    let formatter = Formatter::from_fn("record", |f| {
        let values = (0..20).map(|it| format!("field{it}"));
        let values: Vec<_> = values
            .map(|name| f.optional(&name, |f| f.text(&name)))
            .collect();
        let line = |(value, index): (&Option<String>, usize)| {
            let is_faulty = index == 17 && values[19].is_none();
            Some(WRITERS[2](value.as_ref()?, is_faulty) + "\n")
        };
        values.iter().zip(0..).filter_map(line).collect::<String>()
    });
    let outcome = check_all(vec![formatter], &["--cases", "0"]);
    assert_eq!(outcome.fields("fail"), ["field17"]);
}

#[test]
fn a_witness_names_only_the_arms_that_it_needs() {
    let formatter = Formatter::from_fn("record", |f| {
        let flags = Vec::from_iter((0..150).map(|it| f.flag(&format!("flag{it}"))));
        WRITERS[0](&f.text("value"), !flags[77])
    });
    let outcome = check_all(vec![formatter], &["--cases", "0"]);
    let shape = &outcome.finding("value", "live-image")["shape"];
    assert_eq!(*shape, serde_json::json!({"flag77": "false"}));
}

#[test]
fn an_arm_that_differs_only_for_plain_words_code_or_many_lines_is_a_class() {
    fn is_plain(value: &str) -> bool {
        value
            .chars()
            .all(|c| c.is_alphanumeric() || "_ ".contains(c))
    }
    let writers: [Writer; 3] = [
        |value, is_faulty| match is_faulty && is_plain(value) && value.contains("__") {
            true => format!("Say {} now", value.trim()),
            false => format!("Say {} now", text(value)),
        },
        |value, is_faulty| match is_faulty && value.starts_with('`') && value.ends_with('`') {
            true => format!("Run {value} now"),
            false => format!("Run {} now", code(value)),
        },
        |value, is_faulty| {
            let (fenced, most) = (fence(value).to_string(), if is_faulty { 30 } else { 1000 });
            Vec::from_iter(fenced.lines().take(most)).join("\n")
        },
    ];
    for (number, write) in writers.into_iter().enumerate() {
        let formatter = Formatter::from_fn("f", move |f| {
            write(&f.text("value"), f.pick("kind", [false, false, true])) + "\n\nEnd.\n"
        });
        let outcome = check_all(vec![formatter], &["--cases", "0"]);
        assert_eq!(outcome.fields("fail"), ["value"], "{number}");
    }
}

#[test]
fn text_that_was_sound_in_one_arm_is_read_again_among_other_marks() {
    // One backtick is text, unless the formatter has one of its own on the line.
    let formatter = Formatter::from_fn("note", |f| {
        let [first, second] = ["first", "second"].map(|name| {
            let value = f.text(name);
            match value.strip_suffix('`') {
                Some(start) => format!("{}`", text(start)),
                None => text(&value).to_string(),
            }
        });
        let unit = if f.flag("metric") { "metres" } else { "feet`" };
        format!("Of {first} in {unit}\n\nBy {second} now\n")
    });
    let outcome = check_all(vec![formatter], &["--cases", "0"]);
    assert_eq!(outcome.fields("fail"), ["first"]);
}

#[test]
fn a_long_value_is_tried_where_one_of_several_fields_is_cut_or_wrapped() {
    let writers: [fn(&str) -> String; 2] = [
        |value| format!("- {:.900}\n", cell(value).to_string()),
        |value| {
            format!(
                "Of {}\n",
                text(value)
                    .to_string()
                    .replace(" - ", "\n- ")
                    .replace("y y", "y\ny")
            )
        },
    ];
    for write in writers {
        let formatter = Formatter::from_fn("row", move |f| {
            format!(
                "By {} now\n\n{}",
                text(&f.text("whole")),
                write(&f.text("long"))
            )
        });
        let outcome = check_all(vec![formatter], &["--cases", "0"]);
        assert!(outcome.brief().iter().any(|it| it.starts_with("long ")));
    }
}

/// The renders that it takes to find the sites. `--contexts` then leaves none of them to probe.
fn renders_before_probing(sample: serde_json::Value) -> usize {
    let renders = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&renders);
    let render = move |fields: &Vec<Vec<String>>| {
        counter.fetch_add(1, Ordering::Relaxed);
        let each = fields.iter().flatten();
        each.map(|it| format!("- Of {}\n", text(it)))
            .collect::<String>()
    };
    let sample = serde_json::from_value(sample).unwrap();
    let formatter = Formatter::from_samples("f", render, [sample]);
    check_all(vec![formatter], &["--contexts", "heading"]);
    renders.load(Ordering::Relaxed)
}

#[test]
fn finding_the_sites_of_many_strings_takes_no_more_renders_than_of_few() {
    let strings = |count: usize| {
        let each = (0..count).map(|it| format!("word{it} and more"));
        renders_before_probing(serde_json::json!([each.collect::<Vec<_>>()]))
    };
    let (few, many) = (strings(4), strings(40));
    assert!(few > 0 && many <= few + few / 4, "{few} and {many}");
}

#[test]
fn the_fields_of_a_dumped_record_share_their_renders() {
    let renders = |count: usize| {
        let md = md_safe::Escaper::new(md_safe::Target::GithubFile);
        let formatter = Formatter::from_fn("dump", move |f| {
            let lists = (0..count).map(|it| (it, [f.text(&format!("field{it}"))]));
            let record = format!("{:?}", Vec::from_iter(lists));
            md_safe::markdown!(md, "| A | B |\n|---|---|\n| x | {record} |\n").to_string()
        });
        let outcome = check_all(vec![formatter.profile("github-file")], &["--cases", "0"]);
        assert_eq!(outcome.fields("pass").len(), count);
        outcome.0["formatters"][0]["renders"].as_u64().unwrap()
    };
    let (few, many) = (renders(4), renders(40));
    assert!(many < 2 * few, "{few} {many}");
}

#[test]
fn a_side_is_tried_again_for_each_field_unless_another_has_passed_there() {
    let check = |leak: &'static str| {
        let formatter = Formatter::from_fn("list", move |f| {
            let first = f.pick("first", [0, 1, 2, 3, 4, 5]);
            let lines = (0..6).map(|it| {
                let value = leaking(&f.text(&format!("field{it}")), leak);
                let start = if it == first { "" } else { "Of " };
                format!("{start}{value} now\n\n")
            });
            lines.collect::<String>()
        });
        check_all(vec![formatter], &["--cases", "0"])
    };
    // It acts only at the start of a line.
    assert_eq!(check("+").fields("fail").len(), 6);
    let renders = check("").0["formatters"][0]["renders"].as_u64().unwrap();
    assert!(renders < 1000, "{renders}");
}
