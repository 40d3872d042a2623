//! The rule that a finding or a baseline entry is about.

use std::fmt;

use md_gate_judge::Rule;
use serde::{Deserialize, Serialize};

/// In JSON it is the rule's name. An own rule cannot have the name of a built-in one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum RuleId {
    Own(String),
    BuiltIn(Rule),
}

impl RuleId {
    pub fn name(&self) -> &str {
        match self {
            Self::Own(name) => name,
            Self::BuiltIn(rule) => rule.name(),
        }
    }

    pub fn built_in(&self) -> Option<Rule> {
        match self {
            Self::Own(_) => None,
            Self::BuiltIn(rule) => Some(*rule),
        }
    }
}

impl From<String> for RuleId {
    fn from(name: String) -> Self {
        name.parse().map_or(Self::Own(name), Self::BuiltIn)
    }
}

impl From<RuleId> for String {
    fn from(rule: RuleId) -> Self {
        rule.name().to_owned()
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
