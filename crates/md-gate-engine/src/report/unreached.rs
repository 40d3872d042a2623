//! What is said of the code that ran, and of the code that did not.

use md_gate_judge::{Level, Rule};
use serde::Serialize;

use super::{Evidence, Finding, clip};
use crate::language::Language;
use crate::location::Location;

/// The branches of the user's own functions that a formatter entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Branches {
    pub ran: usize,
    pub total: usize,
}

/// Code that never ran, and would write a value.
pub struct Unreached<'a> {
    pub function: &'a str,
    /// What has to hold for it to run, as the source has it. Empty if that is not known.
    pub condition: &'a str,
    /// The source of its first line that writes a value.
    pub line: &'a str,
    pub location: Location,
}

impl Finding {
    pub fn unreached(formatter: &str, language: Language, level: Level, it: Unreached<'_>) -> Self {
        const LONGEST: usize = 120;
        let [condition, line] = [it.condition, it.line].map(|text| clip(text.trim(), LONGEST));
        let observed = match condition.is_empty() {
            true => format!("no input reached this line of `{}`", it.function),
            false => format!(
                "in `{}`, no input took the branch `{condition}`",
                it.function
            ),
        };
        let mark = match language {
            Language::Python => "# pragma: no cover",
            Language::JavaScript => "/* c8 ignore next */",
            _ => "// LCOV_EXCL_LINE",
        };
        // No line number, so that an edit above it leaves the baseline's entry true.
        let code = [it.function, &condition, &line].join(": ");
        let finding = Self::new(
            formatter,
            None,
            Rule::Unreached,
            level,
            observed,
            it.location,
        );
        let finding = finding.told_apart_by(&code);
        Self {
            fix: format!("{}, with `{mark}`.", finding.fix.trim_end_matches('.')),
            evidence: Some(Evidence::of_line(&[&line], 1)),
            code: Some(code),
            ..finding
        }
    }
}
