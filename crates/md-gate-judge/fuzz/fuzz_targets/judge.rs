//! The judge never panics, and finds no difference between a document and itself.
//!
//! An input is a template, a byte 1, and a value. A byte 2 in the template is the field.
#![no_main]

use std::sync::Arc;

use md_gate_judge::{Clean, Levels, Limits, Markup, Policy, Profile, Reading, Trial, Value, absent_debris, lint, twin_of};

const MARKER: &str = "zwbbb";

libfuzzer_sys::fuzz_target!(|input: &str| {
    check(input);
});

fn check(input: &str) -> Option<()> {
    let (template, text) = input.split_once('\u{1}').unwrap_or((input, "a|b"));
    let profile = Profile::ALL[input.len() % Profile::ALL.len()];
    let read = |text: &str| {
        let markdown = template.replacen('\u{2}', text, 3);
        let mut reading = Reading::new(markdown.clone(), profile, &Limits::default()).ok()?;
        reading.add_html("raw", &markdown, &Limits::default()).ok()?;
        Some(reading)
    };
    let (clean, hostile) = (Arc::new(read(MARKER)?), read(text)?);
    let trial = Trial {
        clean: &Clean::new(Arc::clone(&clean), vec![MARKER.to_owned()]),
        values: &[Value { text, address: None }],
        hostile: &hostile,
        policy: Policy { markup: [Markup::Text, Markup::Inline, Markup::Markdown][text.len() % 3], ..Policy::default() },
        levels: &Levels::new(profile, []),
    };
    let twin = template.replacen('\u{2}', &twin_of(text, MARKER), 3);
    trial.judge(Some(&trial.align(Some(&twin), &Limits::default()).ok()?));
    let unchanged = Trial { hostile: &clean, ..trial };
    let alignment = unchanged.align(Some(clean.raw()), &Limits::default()).ok()?;
    assert_eq!(unchanged.judge(Some(&alignment)).faults, []);
    assert_eq!(absent_debris(&clean, &clean), None);
    let lines = hostile.source().split('\n').count();
    assert!(lint(&hostile).iter().all(|fault| fault.line <= Some(lines)));
    Some(())
}
