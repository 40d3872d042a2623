//! The rules' fixtures, and what holds across rules.
#![cfg(test)]

mod chat;
mod document;
mod limits;
mod locality;
mod properties;
#[cfg(feature = "mdx-js")]
mod scripts;
mod sites;
mod value;

use std::sync::Arc;

use md_gate_judge::{
    Clean, Judgement, Level, Levels, Limits, Policy, Profile, Reading, Rule, Trial, Value, twin_of,
};

const MARKER: &str = "zwbbb";

fn read(markdown: &str) -> Reading {
    read_as(Profile::Github, markdown)
}

fn read_as(profile: Profile, markdown: &str) -> Reading {
    Reading::new(markdown.to_owned(), profile, &Limits::default()).unwrap()
}

/// What the judge says of `render` when it is given `text`.
fn judgement(render: impl Fn(&str) -> String, text: &str, policy: Policy<'_>) -> Judgement {
    judgement_at(Profile::Github, &[], render, text, policy)
}

fn judgement_at(
    profile: Profile,
    levels: &[(Rule, Level)],
    render: impl Fn(&str) -> String,
    text: &str,
    policy: Policy<'_>,
) -> Judgement {
    let read = |markdown: &str| read_as(profile, markdown);
    let trial = Trial {
        clean: &Clean::new(Arc::new(read(&render(MARKER))), vec![MARKER.to_owned()]),
        values: &[Value {
            text,
            address: None,
        }],
        hostile: &read(&render(text)),
        policy,
        levels: &Levels::new(profile, levels.to_vec()),
    };
    let twin = (!trial.is_faithful()).then(|| render(&twin_of(text, MARKER)));
    let alignment = (twin.as_deref()).map(|twin| trial.align(Some(twin), &Limits::default()));
    trial.judge(alignment.transpose().unwrap().as_ref())
}

fn rules(render: impl Fn(&str) -> String, text: &str, policy: Policy<'_>) -> Vec<Rule> {
    let faults = judgement(render, text, policy).faults;
    faults.iter().map(|fault| fault.rule).collect()
}

#[test]
fn every_check_has_a_failing_and_a_passing_fixture() {
    for rule in Rule::ALL {
        assert_eq!(
            rule.is_about_values(),
            !rule.value_fixtures().is_empty(),
            "{rule}"
        );
        assert_eq!(
            rule.is_about_documents(),
            !rule.document_fixtures().is_empty(),
            "{rule}"
        );
    }
}
