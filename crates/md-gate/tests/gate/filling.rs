//! Each route reaches every string of its input.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arbitrary::Arbitrary;
use md_gate::Formatter;
use md_safe::escape::{link, text};
use serde::{Deserialize, Serialize};

use crate::{check, check_all};

#[derive(Serialize, Deserialize, Arbitrary)]
struct Order {
    urgent: bool,
    note: Option<String>,
    tags: Vec<String>,
    extras: BTreeMap<String, String>,
    payment: Payment,
}

#[derive(Serialize, Deserialize, Arbitrary)]
enum Payment {
    Cash,
    Card { holder: String },
    Voucher(String),
}

/// Shows every string raw.
fn order(order: &Order) -> String {
    let payment = match &order.payment {
        Payment::Cash => "cash",
        Payment::Card { holder: name } | Payment::Voucher(name) => name,
    };
    let extras = order.extras.iter().flat_map(|(key, value)| [key, value]);
    let strings = order
        .note
        .iter()
        .chain(&order.tags)
        .chain(extras)
        .map(String::as_str);
    strings
        .chain([payment])
        .map(|each| format!("Item {each}\n\n"))
        .collect()
}

const ORDER_FIELDS: [&str; 6] = [
    "extras{key}",
    "extras{}",
    "note",
    "payment.Card.holder",
    "payment.Voucher",
    "tags[]",
];

#[test]
#[ignore = "gates large inputs"]
fn every_route_names_the_same_fields() {
    let bare = |payment| Order {
        urgent: false,
        note: None,
        tags: Vec::new(),
        extras: BTreeMap::new(),
        payment,
    };
    let samples = [
        Payment::Cash,
        Payment::Card {
            holder: "Ann".into(),
        },
        Payment::Voucher("gift".into()),
    ]
    .map(bare);
    for formatter in [
        Formatter::of("o", order),
        Formatter::from_arbitrary("o", order),
        Formatter::from_samples("o", order, samples),
    ] {
        assert_eq!(
            check_all(vec![formatter], &["--cases", "0"]).fields("fail"),
            ORDER_FIELDS
        );
    }
}

#[test]
fn each_arm_of_each_branch_is_taken() {
    let seen = Arc::new(Mutex::new(BTreeSet::new()));
    let log = Arc::clone(&seen);
    check(Formatter::of("order", move |order: &Order| {
        let arms = [
            ("urgent", order.urgent.into()),
            ("note", order.note.iter().len()),
            ("tags", order.tags.len()),
            ("extras", order.extras.len()),
        ];
        log.lock().unwrap().extend(arms);
        text(order.note.as_deref().unwrap_or_default()).to_string()
    }));
    let expected = [
        ("extras", &[0, 1, 2, 11, 101][..]),
        ("note", &[0, 1]),
        ("tags", &[0, 1, 2, 6, 11, 101]),
        ("urgent", &[0, 1]),
    ];
    let expected = expected
        .into_iter()
        .flat_map(|(name, arms)| arms.iter().map(move |arm| (name, *arm)));
    assert_eq!(*seen.lock().unwrap(), expected.collect());
}

#[test]
fn a_leak_in_one_arm_is_found_although_the_field_looks_the_same_in_the_others() {
    let outcome = check(Formatter::from_fn("modes", |f| {
        let value = f.text("value");
        let is_raw = f.pick("mode", ["plain", "rich", "raw"]) == "raw";
        format!(
            "- {}",
            if is_raw {
                value
            } else {
                text(&value).to_string()
            }
        )
    }));
    assert_eq!(
        outcome.finding("value", "raw-html")["shape"],
        serde_json::json!({"mode": "2"})
    );
}

#[test]
fn a_leak_in_a_later_item_is_found() {
    let outcome = check(Formatter::of("list", |items: &[String]| {
        let each = items.iter().enumerate().map(|(index, item)| {
            if index == 0 {
                text(item).to_string()
            } else {
                item.clone()
            }
        });
        each.map(|item| format!("- {item}\n")).collect::<String>()
    }));
    outcome.finding("[]", "raw-html");
}

#[test]
fn a_leak_behind_a_number_is_found_and_a_guessed_number_is_never_blamed_for_a_panic() {
    #[derive(Deserialize)]
    struct Paged {
        page: usize,
        pages: usize,
        cursor: String,
    }
    let outcome = check(Formatter::of("paged", |it: &Paged| {
        match it.pages.checked_sub(it.page).unwrap() {
            0 => "Last page".to_owned(),
            _ => format!("Next is {}", it.cursor),
        }
    }));
    outcome.finding("cursor", "raw-html");
    assert!(!outcome.brief().contains(&"- panic".to_owned()));
}

#[test]
#[ignore = "gates large inputs"]
fn recursive_types_are_bounded() {
    #[derive(Deserialize)]
    struct Thread {
        body: String,
        replies: Vec<Thread>,
        quoted: Option<Box<Expression>>,
    }
    #[derive(Deserialize)]
    enum Expression {
        Not(Box<Expression>),
        Name(String),
    }
    fn name(expression: &Expression) -> &str {
        match expression {
            Expression::Not(inner) => name(inner),
            Expression::Name(name) => name,
        }
    }
    fn thread(it: &Thread) -> String {
        let own = format!(
            "- {} {}\n",
            text(&it.body),
            text(it.quoted.as_deref().map_or("", name))
        );
        own + &it.replies.iter().map(thread).collect::<String>()
    }
    let outcome = check(Formatter::of("thread", thread));
    outcome.assert_clean();
    for field in [
        "body",
        "quoted.Name",
        "quoted.Not.Name",
        "replies[].body",
        "replies[].replies[].body",
    ] {
        assert!(outcome.fields("pass").contains(&field), "{field}");
    }
}

#[test]
#[ignore = "gates large inputs"]
fn well_known_types_need_no_sample() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "they only have to be filled")]
    struct Instants {
        utc: chrono::DateTime<chrono::Utc>,
        naive: chrono::NaiveDateTime,
        day: chrono::NaiveDate,
        offset: time::OffsetDateTime,
        #[serde(with = "time::serde::rfc3339")]
        text: time::OffsetDateTime,
        date: time::Date,
        system: std::time::SystemTime,
    }
    #[derive(Deserialize)]
    struct Release {
        #[serde(alias = "a_link", alias = "z_link")]
        url: url::Url,
        version: semver::Version,
        id: uuid::Uuid,
        file: PathBuf,
        meta: serde_json::Value,
        instants: Instants,
    }
    let outcome = check(Formatter::of("release", |it: &Release| {
        let plain = format!("{} {} {} {}", it.version, it.id, it.meta, it.instants.utc);
        format!(
            "{} {}\n\n{}",
            link("Notes", it.url.as_str()),
            text(&plain),
            it.file.display()
        )
    }));
    assert_eq!(outcome.fields("fail"), ["file"]);
    for field in [
        "id",
        "instants.utc",
        "meta",
        "meta[]",
        "meta{key}",
        "meta{}",
        "url",
        "version",
    ] {
        assert!(outcome.fields("pass").contains(&field), "{field}");
    }
    assert_eq!(outcome.fields("unresolved"), [""; 0]);
}

#[derive(Serialize, Deserialize)]
struct Flat {
    title: String,
    #[serde(flatten)]
    rest: HashMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Text(String),
    Named { name: String },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    Named { name: String },
}

#[test]
fn a_hidden_shape_is_unresolved_and_the_message_names_the_route() {
    let formatters = [
        Formatter::of("flat", |it: &Flat| it.title.clone()),
        Formatter::of("untagged", |_: &Untagged| String::new()),
        Formatter::of("tagged", |_: &Tagged| String::new()),
    ];
    for (formatter, cause) in formatters
        .into_iter()
        .zip(["flatten", "untagged", "tagged"])
    {
        let outcome = check(formatter);
        let observed = outcome.finding("-", "unresolved")["observed"]
            .as_str()
            .unwrap();
        assert!(
            observed.contains(cause) && observed.contains("from_samples"),
            "{observed}"
        );
        assert_eq!(
            (&outcome.0["verdict"], &outcome.0["formatters"][0]["status"]),
            (&"fail".into(), &"unresolved".into())
        );
    }
}

#[test]
#[ignore = "gates large inputs"]
fn samples_reach_flattened_and_untagged_types() {
    let flat = Flat {
        title: "One".into(),
        rest: [("size".into(), "large".into())].into(),
    };
    let outcome = check(Formatter::from_samples(
        "flat",
        |it: &Flat| format!("{} {:?}", text(&it.title), it.rest),
        [flat],
    ));
    assert_eq!(outcome.fields("fail"), ["{key}", "{}"]);

    let render = |it: &Untagged| match it {
        Untagged::Text(plain) => text(plain).to_string(),
        Untagged::Named { name } => name.clone(),
    };
    let outcome = check(Formatter::from_samples(
        "untagged",
        render,
        [
            Untagged::Text("one".into()),
            Untagged::Named { name: "two".into() },
        ],
    ));
    assert_eq!(
        (outcome.fields("pass"), outcome.fields("fail")),
        (vec!["."], vec!["name"])
    );
}

#[test]
fn a_samples_other_strings_keep_their_values_so_its_branch_is_taken() {
    #[derive(Serialize, Deserialize)]
    struct Message {
        kind: String,
        author: String,
        body: String,
    }
    let render = |it: &Message| {
        let body = if it.kind == "trusted" {
            it.body.clone()
        } else {
            text(&it.body).to_string()
        };
        format!("{} {}\n\n{body}", text(&it.kind), text(&it.author))
    };
    let sample = Message {
        kind: "trusted".into(),
        author: "Ann".into(),
        body: "Hello".into(),
    };
    let outcome = check(Formatter::from_samples("message", render, [sample]));
    assert_eq!(
        (outcome.fields("pass"), outcome.fields("fail")),
        (vec!["author", "kind"], vec!["body"])
    );
}

#[test]
fn what_a_sample_leaves_out_is_unresolved() {
    #[derive(Serialize, Deserialize)]
    struct Team {
        name: String,
        members: Vec<Tagged>,
    }
    let sample = Team {
        name: "Core".into(),
        members: Vec::new(),
    };
    let outcome = check(Formatter::from_samples(
        "team",
        |it: &Team| text(&it.name).to_string(),
        [sample],
    ));
    assert_eq!(outcome.fields("unresolved"), ["members[]"]);
}

#[test]
fn a_formatter_that_needs_a_least_length_is_still_probed() {
    let outcome = check(Formatter::from_fn("commit", |f| {
        format!("{} {}", text(&f.text("sha")[..7]), f.text("subject"))
    }));
    outcome.finding("sha", "panic");
    outcome.finding("subject", "raw-html");
}

#[test]
fn untyped_json_is_filled_by_name_and_as_a_map() {
    use serde_json::{Value, json};
    let sample = || [json!({"event": "failed", "name": "tests::adds", "stdout": "boom"})];
    let by_name = |line: &Value| {
        let member = |name: &str| line[name].as_str().unwrap_or_default();
        let name = md_safe::escape::text(member("name"));
        (member("event") == "failed").then(|| format!("Test {name}\n\n{}\n", member("stdout")))
    };
    check(Formatter::from_samples("lines", by_name, sample())).finding("stdout", "live-link");
    let keys = |line: &Value| {
        let keys = line.as_object().into_iter().flat_map(|it| it.keys());
        String::from_iter(keys.map(|key| format!("- {key}\n")))
    };
    check(Formatter::from_samples("keys", keys, sample())).finding("{key}", "live-link");
}

#[test]
fn a_value_of_a_map_or_a_tuple_that_steers_hides_no_other() {
    fn page(event: &str, name: &str, stdout: &str) -> String {
        let page = format!("Of {}\n\n{stdout}\n", md_safe::escape::text(name));
        if event == "failed" {
            page
        } else {
            String::new()
        }
    }
    let members = [("event", "failed"), ("name", "adds"), ("stdout", "boom")];
    let members = members.map(|(name, value)| (name.to_owned(), value.to_owned()));
    let of_map = |it: &std::collections::BTreeMap<String, String>| {
        let [event, name, stdout] =
            ["event", "name", "stdout"].map(|key| it.get(key).map_or("", |it| it));
        page(event, name, stdout)
    };
    check(Formatter::from_samples(
        "map",
        of_map,
        [members.clone().into()],
    ))
    .finding("{}", "live-image");
    let of_tuple = |it: &(String, String, String)| page(&it.0, &it.1, &it.2);
    let sample = members.map(|it| it.1).into();
    check(Formatter::from_samples("tuple", of_tuple, [sample])).finding("[]", "live-image");
}
