//! Faults that need a certain input: a long list, a deep tree, a number, a null or a parsed string.

use arbitrary::Arbitrary;
use md_gate::{Fill, Formatter};
use md_safe::escape::{fence, heading, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Outcome, check_all};

fn check(formatter: Formatter) -> Outcome {
    check_all(vec![formatter], &["--cases", "0"])
}

/// The outcome under `of`, `from_samples` and `from_arbitrary`.
fn by_type<T>(render: fn(&T) -> String, sample: serde_json::Value) -> [Outcome; 3]
where
    T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + 'static,
{
    let sample: T = serde_json::from_value(sample).unwrap();
    [
        Formatter::of("f", render),
        Formatter::from_samples("f", render, [sample]),
        Formatter::from_arbitrary("f", render),
    ]
    .map(check)
}

#[derive(Serialize, Deserialize, Arbitrary)]
struct Steps(Vec<String>);

fn by_every_route(render: fn(&Steps) -> String) -> impl Iterator<Item = Outcome> {
    let built = move |f: &Fill<'_>| render(&Steps(f.list("", |f| f.text(""))));
    let outcomes = by_type(render, json!(["Unpack"])).into_iter();
    outcomes.chain([check(Formatter::from_fn("f", built))])
}

fn numbered(steps: &Steps, indent: fn(&str) -> usize) -> String {
    let each = steps.0.iter().zip(1..).map(|(step, number)| {
        let marker = format!("{number}. ");
        let indent = " ".repeat(indent(&marker));
        format!("{marker}Do {}\n\n{indent}Then wait.\n\n", text(step))
    });
    each.collect()
}

#[test]
fn an_indent_that_suits_only_nine_items_is_found() {
    for outcome in by_every_route(|steps| numbered(steps, |_| 3)) {
        assert_eq!(outcome.finding("-", "structure")["shape"]["[]"], "11");
    }
    check(Formatter::of("f", |steps| numbered(steps, str::len))).assert_clean();
}

#[test]
fn items_past_a_hundred_are_probed_if_they_are_written_otherwise() {
    let render = |steps: &Steps| {
        let item = |(step, index): (&String, usize)| match index {
            ..100 => format!("- Do {}\n", text(step)),
            _ => format!("- Do {step}\n"),
        };
        steps.0.iter().zip(0..).map(item).collect()
    };
    let outcome = check(Formatter::of("f", render as fn(&Steps) -> String));
    assert_eq!(outcome.finding("[]", "raw-html")["shape"]["[]"], "101");
}

#[test]
fn a_cut_at_the_size_cap_is_found() {
    let render = |steps: &Steps| {
        let lines = steps
            .0
            .iter()
            .map(|it| format!("{it:.40} passed with nothing to report\n"));
        let page = fence(&lines.collect::<String>()).to_string();
        page.chars().take(65_536).collect()
    };
    for outcome in by_every_route(render) {
        outcome.finding("-", "unclosed-block");
    }
}

#[test]
fn equal_items_are_rendered() {
    let render = |steps: &Steps| match &steps.0[..] {
        [a, b] if a == b => format!("```\nTwice\n{}", text(a)),
        all => all
            .iter()
            .map(|it| format!("- Do {}\n", text(it)))
            .collect(),
    };
    for outcome in by_every_route(render) {
        outcome.finding("-", "unclosed-block");
    }
}

#[derive(Serialize, Deserialize, Arbitrary)]
struct Section {
    name: String,
    children: Vec<Section>,
}

fn outline(section: &Section, depth: usize, deepest: usize) -> String {
    let own = format!(
        "{} On {}\n\n",
        "#".repeat(depth.min(deepest)),
        heading(&section.name)
    );
    let children = section.children.iter();
    own + &children
        .map(|it| outline(it, depth + 1, deepest))
        .collect::<String>()
}

#[test]
fn a_heading_deeper_than_six_is_found() {
    let sample = json!({"name": "Top", "children": [{"name": "Leaf", "children": []}]});
    let sample: Section = serde_json::from_value(sample).unwrap();
    let render = |it: &Section| outline(it, 1, usize::MAX);
    for formatter in [
        Formatter::of("f", render),
        Formatter::from_samples("f", render, [sample]),
    ] {
        let outcome = check(formatter);
        assert!(
            outcome.finding("-", "structure")["observed"]
                .to_string()
                .contains("six")
        );
        assert!(
            outcome.fields("pass").len() <= 3,
            "deep levels share their fields"
        );
    }
    check(Formatter::of("f", |it| outline(it, 1, 6))).assert_clean();
}

#[derive(Serialize, Deserialize, Arbitrary)]
struct Score {
    title: String,
    votes: i64,
    ratio: f64,
}

fn raw_if(is_raw: bool, value: &str) -> String {
    format!(
        "On {}",
        if is_raw {
            value.to_owned()
        } else {
            text(value).to_string()
        }
    )
}

#[test]
fn an_arm_for_a_large_or_negative_number_or_a_fraction_is_probed() {
    let renders: [fn(&Score) -> String; 3] = [
        |it| raw_if(it.votes > 5000, &it.title),
        |it| raw_if(it.votes < 0, &it.title),
        |it| raw_if(it.ratio.fract() > 0.0, &it.title),
    ];
    for render in renders {
        for outcome in by_type(render, json!({"title": "Crash", "votes": 3, "ratio": 1.0})) {
            outcome.finding("title", "raw-html");
        }
    }
    let outcome = check(Formatter::of("f", |it: &Score| {
        raw_if(it.ratio.is_nan(), &it.title)
    }));
    assert_eq!(
        outcome.finding("title", "raw-html")["shape"],
        json!({"ratio": "NaN"})
    );
}

#[test]
fn a_null_that_is_printed_is_an_empty_value() {
    let with_placeholder = |placeholder: &'static str| {
        check(Formatter::from_fn("f", move |f| {
            let owner = f.optional("owner", |f| text(&f.text("owner")).to_string());
            format!("Held by {}", owner.as_deref().unwrap_or(placeholder))
        }))
    };
    for word in ["None", "null", "undefined", "NaN"] {
        assert_eq!(with_placeholder(word).brief(), ["owner empty-value"]);
    }
    with_placeholder("nobody").assert_clean();
    with_placeholder("None of us").assert_clean();
}

/// As changelog generators do: what does not parse is shown whole.
fn commit_entry(message: &str, scope_of: fn(&str) -> String) -> String {
    let parsed = (message.split_once("): "))
        .and_then(|(head, subject)| Some((head.split_once('(')?.1, subject)));
    match parsed {
        Some((scope, subject)) => format!("- In {} we {}\n", scope_of(scope), text(subject)),
        None => format!("- We {}\n", text(message)),
    }
}

#[test]
fn a_raw_scope_is_found_with_or_without_a_sample() {
    let raw = |message: &String| commit_entry(message, str::to_owned);
    let sample = || ["feat(core): add".to_owned()];
    for formatter in [
        Formatter::of("f", raw),
        Formatter::from_samples("f", raw, sample()),
    ] {
        assert_eq!(
            check(formatter).finding(".", "raw-html")["input"],
            "feat(a<T>b): add"
        );
    }
    let escaped = |message: &String| commit_entry(message, |it| text(it).to_string());
    let outcome = check(Formatter::from_samples("f", escaped, sample()));
    outcome.assert_clean();
    assert_eq!(outcome.fields("pass"), ["."]);
    check(Formatter::of("f", escaped).wrap(".", "feat({}): add")).assert_clean();
}

fn sampled(render: fn(&str) -> Option<String>, sample: &str) -> Formatter {
    Formatter::from_samples("f", move |it: &String| render(it), [sample.to_owned()])
}

fn reason(outcome: &Outcome) -> &str {
    outcome.0["formatters"][0]["fields"][0]["reason"]
        .as_str()
        .unwrap()
}

#[test]
fn a_word_that_is_put_back_in_its_place_is_still_probed() {
    let render = |value: &str| match value.split_once('/') {
        Some((owner, name)) => Some(format!("See {}/{name}", text(owner))),
        None => Some(format!("See {}", text(value))),
    };
    let outcome = check(sampled(render, "ann/tool"));
    assert_eq!(outcome.finding(".", "raw-html")["input"], "ann/a<T>b");
}

#[test]
fn a_field_of_which_only_a_part_or_a_fallback_was_probed_does_not_pass() {
    let part = |value: &str| {
        let (team, name) = value.split_once('/')?;
        team.starts_with("team")
            .then(|| format!("Of {team} is {}", text(name)))
    };
    let outcome = check(sampled(part, "teamred/ann"));
    assert_eq!(outcome.fields("unresolved"), ["."]);
    assert!(
        reason(&outcome).contains("\"teamred\""),
        "{}",
        reason(&outcome)
    );
    check(sampled(part, "teamred/ann").wrap(".", "teamred/{}")).assert_clean();

    let fallback = |value: &str| match value.strip_prefix("ticket:PROJ") {
        Some(rest) => Some(format!("Fixes PROJ{rest}")),
        None => Some(format!("See {}", text(value))),
    };
    let outcome = check(sampled(fallback, "ticket:PROJ"));
    assert_eq!(outcome.fields("unresolved"), ["."]);
    assert!(
        reason(&outcome).contains("fallback"),
        "{}",
        reason(&outcome)
    );
}

#[test]
fn a_parsed_date_is_resolved_unless_text_after_it_shows() {
    let whole = |value: &str| {
        Some(format!(
            "On day {}",
            value.parse::<chrono::NaiveDate>().unwrap()
        ))
    };
    let outcome = check(sampled(whole, "2030-01-02"));
    outcome.assert_clean();
    assert_eq!(outcome.fields("pass"), ["."]);

    let start = |value: &str| {
        let day = value.get(..10)?.parse::<chrono::NaiveDate>();
        day.ok().map(|_| format!("On day {value}"))
    };
    check(sampled(start, "2030-01-02")).finding(".", "raw-html");

    let outcome = check(Formatter::of("f", |it: &(char, String)| {
        format!("{} {}", text(&it.1), it.0)
    }));
    assert_eq!(outcome.fields("unresolved"), ["0"]);
}

#[test]
fn a_late_item_of_a_sample_that_takes_another_arm_is_probed() {
    let rows: Vec<(u32, String)> = (0..30)
        .map(|it| (it / 20 * (7757 + it), "note".to_owned()))
        .collect();
    let render = |rows: &Vec<(u32, String)>| -> String {
        rows.iter()
            .map(|(code, note)| format!("- {}\n", raw_if(*code == 7777, note)))
            .collect()
    };
    check(Formatter::from_samples("f", render, [rows])).finding("[][]", "raw-html");
}
