//! `explain`: one rule, in the words of the rule reference.

use md_gate_engine::{Language, in_words};
use md_gate_judge::{Level, Profile, Rule};

// md-gate: allow rule: a built-in rule's name

/// A section of Markdown, which also reads well as it is.
pub(super) fn explanation(rule: Rule) -> String {
    let default = rule.default_level();
    let others = [Level::Error, Level::Warning, Level::Off].into_iter();
    let exceptions = others.filter(|level| *level != default).map(|level| {
        let profiles = Profile::ALL.iter().filter(|it| it.level(rule) == level);
        let names = Vec::from_iter(profiles.map(|profile| format!("`{profile}`")));
        match names.is_empty() {
            true => String::new(),
            false => format!("; {level} for {}", names.join(", ")),
        }
    });
    let exceptions = String::from_iter(exceptions);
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
         This is the output of `md-gate explain`. An error fails the run, and a warning does not. To change a rule's level, set it to `error`, `warning` or `off` under `[rules]` in `md-gate.toml`.\n\n\
         If one value breaks several rules in one place, the gate reports the first error in this list, or else the first warning. `control-char` is always reported as well.\n\n{}",
        sections.join("\n"),
    )
}
