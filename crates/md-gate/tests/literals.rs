//! A registered formatter is tried with the literals of its package's source.
#![cfg(test)]

use md_gate::{Formatter, register};
use md_safe::escape::text;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, arbitrary::Arbitrary)]
struct Owner {
    kind: String,
    login: String,
}

/// The two arms give the same clean render.
fn owner(owner: &Owner) -> String {
    match owner.kind.as_str() {
        "team" => format!("- Held by {}", owner.login),
        _ => format!("- Held by {}", text(&owner.login)),
    }
}

fn sample(kind: &str) -> [Owner; 1] {
    [Owner {
        kind: kind.to_owned(),
        login: "ann".to_owned(),
    }]
}

register!(Formatter::of("invented", owner));
register!(Formatter::from_samples("sampled", owner, sample("user")));
register!(Formatter::from_arbitrary("arbitrary", owner));
register!(Formatter::from_fn("built", |f| owner(&Owner {
    kind: f.text("kind"),
    login: f.text("login"),
})));

// The sample takes the arm that has a literal, and the fault is in the other.
register!(Formatter::from_samples(
    "otherwise",
    |it: &Owner| match it.kind == "user" {
        true => format!("- Held by {}", text(&it.login)),
        false => format!("- Held by {}", it.login),
    },
    sample("user")
));

// The advisory shows only for one kind, and is raw only without a summary.
register!(Formatter::from_fn("audit", |f| {
    let (name, id) = (f.text("name"), f.text("login"));
    let summary = f.optional("summary", |f| f.text("summary"));
    let advisory = summary.map_or(id, |it| text(&it).to_string());
    match f.text("kind") == "normal" {
        true => format!("Checked {}\n\n- See {advisory}", text(&name)),
        false => format!("Skipped {}", text(&name)),
    }
}));

register!(Formatter::from_fn("prefix", |f| {
    let login = f.text("login");
    match login.starts_with("bot:") {
        true => format!("- Held by {login}"),
        false => format!("- Held by {}", text(&login)),
    }
}));

fn raw_if(f: &md_gate::Fill<'_>, is_special: fn(&str) -> bool) -> String {
    let (author, login) = (f.text("author"), f.text("login"));
    match is_special(&author) {
        true => format!("By {} of {login} now", text(&author)),
        false => format!("By {} of {} now", text(&author), text(&login)),
    }
}

// The field that steers also shows, and the literal's own marks are what comes out raw.
register!(Formatter::from_fn("marks", |f| raw_if(f, |it| it == "helper[bot]")));
register!(Formatter::from_fn("suffix", |f| raw_if(f, |it| it.ends_with("-robot"))));

register!(Formatter::from_fn("only", |f| {
    (f.text("kind") == "normal").then(|| format!("- Held by {}", f.text("login")))
}));

#[test]
fn a_raw_arm_behind_a_string_is_found_with_no_declaration() {
    let failure = std::panic::catch_unwind(md_gate::assert_all).unwrap_err();
    let report = failure.downcast_ref::<String>().unwrap();
    for name in [
        "invented",
        "sampled",
        "arbitrary",
        "built",
        "otherwise",
        "audit",
        "prefix",
        "marks",
        "suffix",
        "only",
    ] {
        let names_it = |line: &str| line.contains(&format!("`{name}`")) && line.contains("`login`");
        assert!(report.lines().any(names_it), "{name} in {report}");
    }
}
