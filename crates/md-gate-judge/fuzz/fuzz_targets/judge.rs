//! The judge never panics, and finds no difference between a document and itself.
//!
//! An input is a template, a byte 1, and a value. A byte 2 in the template is the field.
#![no_main]

use std::sync::Arc;

use md_gate_judge::{Limits, Policy, Profile, Reading, Stencil, Trial, Value, absent_debris, flaws, twin_of};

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
        stencil: &Stencil::new(Arc::clone(&clean), vec![MARKER.to_owned()]),
        values: &[Value { text, address: None }],
        hostile: &hostile,
        policy: Policy { is_markdown: text.len() % 4 == 0, ..Policy::default() },
    };
    let verdict = trial.judge(|| read(&twin_of(text)).map(Arc::new));
    if trial.is_faithful() && !md_gate_judge::is_blank(text) {
        assert_eq!(verdict.faults, [], "the screen clears what the judge does not");
    }
    let unchanged = Trial { hostile: &clean, ..trial };
    assert_eq!(unchanged.judge(|| Some(Arc::clone(&clean))).faults, []);
    assert_eq!(absent_debris(&clean, &clean), None);
    let lines = hostile.source().split('\n').count();
    assert!(flaws(&hostile).iter().all(|flaw| flaw.line <= lines));
    Some(())
}
