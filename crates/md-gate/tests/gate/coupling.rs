//! Faults that depend on another value, or on text some way off. The default run finds each, as
//! `--exhaustive` does.

use std::collections::BTreeSet;

use md_gate::{Fill, Formatter};
use md_safe::escape::{cell, code, fence, text};
use md_safe::strip_controls;
use serde_json::json;

use crate::classes::takes;
use crate::faults::leaking;
use crate::{check, check_all, single};

/// A way to write two values, soundly or with a fault in the second. The clean render is the same.
type Writer = fn([&str; 2], bool) -> String;

/// A fence that is longer than any run in the values that it is `sized` from.
fn shared_fence(values: [&str; 2], sized: &[&str]) -> String {
    let runs = sized.iter().flat_map(|it| it.split(|c| c != '`'));
    let marks = "`".repeat(runs.map(str::len).max().unwrap_or(0).max(2) + 1);
    let [first, second] = values.map(|it| it.replace(|c: char| c != '\n' && c.is_control(), " "));
    let body = format!("Ran {first}\nGot {second}");
    match marks.len() {
        ..80 => format!("{marks}\n{}\n{marks}", strip_controls(&body)),
        _ => fence(&body).to_string(),
    }
}

const WRITERS: [Writer; 5] = [
    |values, is_faulty| shared_fence(values, &values[..if is_faulty { 1 } else { 2 }]),
    |[first, second], is_faulty| {
        let mut marks = second.match_indices(|c: char| c.is_ascii_punctuation());
        let tired = marks.nth(32).filter(|_| is_faulty);
        let (start, rest) = second.split_at(tired.map_or(second.len(), |(at, _)| at));
        let rest = leaking(rest, "|<>*`");
        format!("- Of {} by {}{rest}", text(first), text(start))
    },
    |[first, second], is_faulty| {
        let is_lone = is_faulty && second.matches('`').count() == 1;
        let second = leaking(second, if is_lone { "`" } else { "" });
        format!(
            "Note {second}\nand a line between\nthen {} ends",
            code(&format!("x{first}"))
        )
    },
    |[first, second], is_faulty| {
        let second = leaking(second, if is_faulty { "|" } else { "" });
        format!("| A | B |\n|---|---|\n| {} | {second} |", cell(first))
    },
    |[first, second], is_faulty| match is_faulty && second.contains('\n') {
        true => format!("> Of {}\n> by {}", text(first), leaking(second, "\n")),
        false => format!("> Of {}\n> by {}", text(first), text(second)),
    },
];

fn pair(f: &Fill<'_>, number: usize, writer: Writer, is_faulty: bool) -> String {
    let [first, second] = ["first", "second"].map(|name| f.text(&format!("{name}{number}")));
    writer([&first, &second], is_faulty) + "\n\n"
}

fn failing(formatter: Formatter, args: &[&str]) -> Vec<String> {
    let outcome = check_all(vec![formatter], &[&["--cases", "0"], args].concat());
    outcome
        .fields("fail")
        .into_iter()
        .map(str::to_owned)
        .collect()
}

/// Writer `index` is faulty everywhere, or only under an arm that looks like the other.
#[track_caller]
fn assert_found(index: usize) {
    let always = Formatter::from_fn("f", move |f| pair(f, 0, WRITERS[index], true));
    let by_arm = Formatter::from_fn("f", move |f| pair(f, 0, WRITERS[index], !f.flag("usual")));
    let never = Formatter::from_fn("f", move |f| pair(f, 0, WRITERS[index], false));
    assert_eq!(failing(always, &[]), ["second0"]);
    assert_eq!(failing(by_arm, &[]), ["second0"]);
    assert_eq!(failing(never, &[]), [""; 0]);
}

#[test]
fn a_fence_that_is_sized_from_one_field_and_wraps_another_is_found() {
    assert_found(0);
}

#[test]
fn an_escaper_that_stops_after_32_marks_is_found() {
    assert_found(1);
}

#[test]
fn a_backtick_that_pairs_with_one_two_lines_below_is_found() {
    assert_found(2);
}

/// Three pairs of fields, each with some writer. Some are faulty under one arm of one branch.
fn generated(seed: u64, branches: usize) -> (Formatter, Vec<String>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let pairs = [0, 1, 2].map(|number| {
        let faulty_under = (number == 1 || random.bool()).then(|| random.usize(..branches));
        (number, WRITERS[random.usize(..WRITERS.len())], faulty_under)
    });
    let faulty = pairs.iter().filter(|it| it.2.is_some());
    let faulty = faulty.map(|it| format!("second{}", it.0)).collect();
    let formatter = Formatter::from_fn("generated", move |f| {
        let taken = Vec::from_iter((0..branches).map(|number| takes(f, number)));
        let each = pairs.iter().map(|(number, writer, branch)| {
            pair(f, *number, *writer, branch.is_some_and(|it| taken[it]))
        });
        each.collect::<String>() + "End.\n"
    });
    (formatter, faulty)
}

#[test]
fn generated_formatters_fail_in_just_the_fields_that_were_made_faulty() {
    for seed in 0..12 {
        let (formatter, faulty) = generated(seed, [2, 7, 90][seed as usize % 3]);
        assert_eq!(failing(formatter, &[]), faulty, "seed {seed}");
    }
}

#[test]
#[ignore = "runs with no shortcut"]
fn generated_formatters_have_the_same_causes_with_and_without_the_shortcuts() {
    for seed in 12..20 {
        let (formatter, _) = generated(seed, 3);
        let [short, long] =
            [&["--cases", "0"][..], &["--cases", "0", "--exhaustive"]].map(|args| {
                let outcome = check_all(vec![formatter.clone()], args);
                let causes = outcome.0["causes"].as_array().unwrap().iter();
                let brief = |it: &serde_json::Value| {
                    json!([it["field"], it["contexts"], it["level"], it["fix"]]).to_string()
                };
                BTreeSet::from_iter(causes.map(brief))
            });
        assert!(!short.is_empty());
        assert_eq!(short, long, "seed {seed}");
    }
}

#[test]
fn a_branch_for_two_fields_with_one_value_is_found_and_replays() {
    let formatter = Formatter::from_fn("author", |f| {
        let [title, name, login] = ["title", "name", "login"].map(|it| f.text(it));
        let by = if name == login {
            leaking(&name, "<>")
        } else {
            text(&name).to_string()
        };
        format!("Of {}\n\nBy {by}\n", text(&title))
    });
    let outcome = check(formatter);
    let finding = outcome.finding("name", "raw-html");
    assert_eq!(finding["input"], "a<T>b");
    assert_eq!(
        finding["with"],
        json!([{"field": "login", "input": "a<T>b"}])
    );
}

#[test]
fn a_branch_for_two_items_with_one_value_is_found() {
    let outcome = check(Formatter::of("list", |items: &[String]| match items {
        [first, second] if first == second => format!("- Twice {}\n", leaking(first, "<>")),
        _ => items
            .iter()
            .map(|it| format!("- Once {}\n", text(it)))
            .collect(),
    }));
    outcome.finding("[]", "raw-html");
}

#[test]
fn two_items_side_by_side_are_given_the_halves_of_a_tag() {
    // Each item may keep an angle bracket that has no partner in it.
    let lone = |it: &String| match (it.contains('<'), it.contains('>')) {
        (true, true) => leaking(it, ""),
        _ => leaking(
            it,
            if it.ends_with('<') || it.starts_with("T>") {
                "<>"
            } else {
                ""
            },
        ),
    };
    let outcome = check(Formatter::of("glued", move |items: &[String]| {
        format!("Of {} now", items.iter().map(lone).collect::<String>())
    }));
    assert_eq!(outcome.finding("[]", "raw-html")["with"][0]["field"], "[]");
}

#[test]
fn an_escape_inside_a_plain_address_is_found() {
    let keeps_addresses = |word: &str| match word.strip_prefix("https://site.example/") {
        Some(path) => format!(
            "https://site.example/{}",
            path.replace('-', "\\-").replace('_', "\\_")
        ),
        None => leaking(word, ""),
    };
    let formatter = single(move |value| {
        let is_plain = |word: &str| {
            word.chars()
                .all(|c| c.is_ascii_alphanumeric() || ":/.-_".contains(c))
        };
        match value.split(' ').count() == 3 && value.split(' ').all(is_plain) {
            true => format!(
                "See {}",
                Vec::from_iter(value.split(' ').map(keeps_addresses)).join(" ")
            ),
            false => format!("See {}", leaking(value, "")),
        }
    });
    // That it becomes a link at all would be reported first.
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("md-gate.toml");
    std::fs::write(&config, "rules.bare-url = \"off\"").unwrap();
    let outcome = check_all(vec![formatter], &["--config", config.to_str().unwrap()]);
    let finding = outcome.finding("value", "over-escaped");
    assert!(crate::text(&finding["input"]).contains("a-b_c_d"));
}

#[test]
fn a_field_that_only_steers_is_not_blamed_for_the_one_that_is_raw() {
    let formatter = Formatter::from_fn("job", |f| {
        let (log, name) = (f.text("log"), f.text("name"));
        match log.contains('\n') {
            true => format!("Job {name} said:\n\n{}\n", fence(&log)),
            false => format!("Job {} said {} then\n", text(&name), code(&log)),
        }
    });
    let outcome = check(formatter);
    assert_eq!(
        outcome.finding("name", "live-image")["with"][0]["field"],
        "log"
    );
}

#[test]
fn many_values_in_one_block_do_not_hide_what_each_does_alone() {
    let formatter = Formatter::from_fn("line", |f| {
        let values = Vec::from_iter((0..12).map(|it| f.text(&format!("field{it}"))));
        let is_odd = |value: &&String| !value.chars().all(char::is_alphanumeric);
        let leak = match values.iter().filter(is_odd).count() {
            1 => "<>",
            _ => "",
        };
        let each = values.iter().map(|it| leaking(it, leak));
        format!("Say {} now\n", Vec::from_iter(each).join(" and "))
    });
    let outcome = check_all(vec![formatter], &["--cases", "0"]);
    assert_eq!(outcome.fields("fail").len(), 12);
}

#[test]
fn an_id_that_shows_only_if_it_is_looked_up_is_checked() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Log {
        rules: Vec<String>,
        results: Vec<String>,
        is_brief: bool,
    }
    let check = |brief: fn(&str) -> String| {
        let render = move |log: &Log| {
            let known = log.results.iter().filter(|it| log.rules.contains(it));
            let item = |id: &String| match log.is_brief {
                true => format!("- Rule {}\n", brief(id)),
                false => format!("- See {}\n", md_safe::escape::code(id)),
            };
            String::from_iter(known.map(item)) + "\nEnd\n"
        };
        let ids = vec!["js/xss".to_owned(), "js/eval".to_owned()];
        let sample = Log {
            rules: ids.clone(),
            results: ids,
            is_brief: false,
        };
        crate::check(Formatter::from_samples("log", render, [sample]))
    };
    // Only an emphasis gets through, on a branch that the sample does not take.
    let leaky = check(|id| md_safe::escape::text(id).to_string().replace("\\*", "*"));
    leaky.finding("results[]", "structure");
    let sound = check(|id| md_safe::escape::text(id).to_string());
    assert_eq!(sound.0["verdict"], "pass", "{:?}", sound.brief());
    assert_eq!(sound.fields("pass"), ["results[]", "rules[]"]);
}
