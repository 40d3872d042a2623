//! `explain`: one rule, in the words of the rule reference.

use md_gate_engine::{Language, in_words};
use md_gate_judge::{Profile, Rule};

// md-gate: allow rule: a built-in rule's name
// md-gate: allow profile: a built-in profile's name

/// A section of Markdown, which also reads well as it is.
pub(super) fn explanation(rule: Rule) -> String {
    let default = rule.default_level();
    let exceptions = Profile::ALL
        .iter()
        .filter(|profile| profile.level(rule) != default);
    let exceptions: String = exceptions
        .map(|profile| format!("; {} in the `{profile}` profile", profile.level(rule)))
        .collect();
    let (initial, rest) = rule.summary().split_at(1);
    format!(
        "## {rule}\n\n{}{rest}. Default: {default}{exceptions}.\n\n{}\n\nFix: {}\n",
        initial.to_uppercase(),
        rule.explanation(),
        in_words(rule.remedy(), Language::Rust),
    )
}

/// Every rule.
pub(super) fn reference() -> String {
    let sections: Vec<String> = Rule::ALL.iter().copied().map(explanation).collect();
    format!(
        "# Rules\n\n\
         This is the output of `md-gate explain`. Change a level under `[rules]` in `md-gate.toml`. Warnings never fail a run.\n\n\
         One render gives one finding for each place of the value: the first error below that it breaks, or else the first warning. `control-char` is judged apart.\n\n{}",
        sections.join("\n"),
    )
}
