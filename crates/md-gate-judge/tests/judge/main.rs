//! Each rule's fixtures, as tables of Markdown and verdicts.
#![cfg(test)]

mod clean;
mod limits;
mod properties;
mod value;

use std::sync::Arc;

use md_gate_judge::{
    Limits, Policy, Profile, Reading, Rule, Stencil, Trial, Value, Verdict, twin_of,
};

const MARKER: &str = "zwbbb";

fn read(markdown: &str) -> Reading {
    Reading::new(markdown.to_owned(), Profile::Github, &Limits::default()).unwrap()
}

/// What the judge says of `render` when it is given `text`.
fn verdict(render: impl Fn(&str) -> String, text: &str, policy: Policy<'_>) -> Verdict {
    let trial = Trial {
        stencil: &Stencil::new(Arc::new(read(&render(MARKER))), vec![MARKER.to_owned()]),
        values: &[Value {
            text,
            address: None,
        }],
        hostile: &read(&render(text)),
        policy,
    };
    trial.judge(|| Some(Arc::new(read(&render(&twin_of(text))))))
}

#[test]
fn every_rule_about_markdown_has_a_failing_and_a_passing_fixture() {
    let with_fixtures = value::FIXTURES
        .iter()
        .map(|each| each.0)
        .chain(clean::FIXTURES.iter().map(|each| each.0));
    let with_fixtures: Vec<Rule> = with_fixtures.collect();
    for rule in Rule::ALL
        .iter()
        .filter(|rule| (Rule::UnsafeScheme..=Rule::RawTime).contains(rule))
    {
        assert!(with_fixtures.contains(rule), "{rule}");
    }
}
