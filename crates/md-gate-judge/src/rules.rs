//! The rules. Each is one file, and a line in the list below.

mod absorbed_line;
mod action;
mod bare_url;
mod broken_table;
mod build_error;
mod card_shape;
mod control_char;
mod dead_fragment;
mod definition;
mod duplicate_name;
mod emoji;
mod empty_value;
mod escaped_math;
mod expression;
mod front_matter;
mod hidden_text;
mod inline_diff;
mod live_fence;
mod live_image;
mod live_link;
mod math;
mod mention;
mod over_escaped;
mod panic;
mod raw_bool;
mod raw_html;
mod raw_time;
mod refused;
mod run_on;
mod shared;
mod stale_declaration;
mod stray_delimiter;
mod structure;
mod text_altered;
mod text_lost;
mod too_long;
mod unclosed_block;
mod unescaped_value;
mod unreached;
mod unregistered;
mod unresolved;
mod unresolved_value;
mod unsafe_scheme;

pub(crate) use definition::Observation;
pub(crate) use empty_value::left_behind;
pub(crate) use shared::open::is_completed;

use crate::context::Context;
use crate::level::{Level, Severity};
use crate::names::defined_enum;
use crate::remedy::Remedy;

defined_enum! {
    /// A built-in rule. Of those of one level that a render breaks, the earliest is reported.
    "rule" Rule: definition::Definition {
        Panic = panic::RULE,
        FrontMatter = front_matter::RULE,
        BuildError = build_error::RULE,
        Refused = refused::RULE,
        Expression = expression::RULE,
        UnsafeScheme = unsafe_scheme::RULE,
        LiveImage = live_image::RULE,
        LiveLink = live_link::RULE,
        RawHtml = raw_html::RULE,
        Structure = structure::RULE,
        TextLost = text_lost::RULE,
        ControlChar = control_char::RULE,
        HiddenText = hidden_text::RULE,
        TooLong = too_long::RULE,
        Action = action::RULE,
        LiveFence = live_fence::RULE,
        BareUrl = bare_url::RULE,
        Mention = mention::RULE,
        Math = math::RULE,
        EscapedMath = escaped_math::RULE,
        Emoji = emoji::RULE,
        InlineDiff = inline_diff::RULE,
        TextAltered = text_altered::RULE,
        OverEscaped = over_escaped::RULE,
        EmptyValue = empty_value::RULE,
        DeadFragment = dead_fragment::RULE,
        BrokenTable = broken_table::RULE,
        AbsorbedLine = absorbed_line::RULE,
        UnclosedBlock = unclosed_block::RULE,
        StrayDelimiter = stray_delimiter::RULE,
        RunOn = run_on::RULE,
        CardShape = card_shape::RULE,
        RawBool = raw_bool::RULE,
        RawTime = raw_time::RULE,
        DuplicateName = duplicate_name::RULE,
        StaleDeclaration = stale_declaration::RULE,
        Unresolved = unresolved::RULE,
        Unreached = unreached::RULE,
        UnescapedValue = unescaped_value::RULE,
        UnresolvedValue = unresolved_value::RULE,
        Unregistered = unregistered::RULE,
    }
}

impl Rule {
    /// The level where no profile or config changes it.
    pub fn default_level(self) -> Level {
        self.definition().level
    }

    /// The severity of a finding of this rule at `level`.
    pub fn severity(self, level: Level) -> Severity {
        match level {
            _ if self.definition().is_exploitable => Severity::High,
            Level::Error => Severity::Medium,
            Level::Warning | Level::Off => Severity::Low,
        }
    }

    /// What went wrong, in one line.
    pub fn summary(self) -> &'static str {
        self.definition().summary
    }

    /// When the rule applies, with an example, as one paragraph of Markdown.
    pub fn explanation(self) -> &'static str {
        self.definition().explanation
    }

    /// What a correct formatter does.
    pub fn expected(self) -> &'static str {
        self.definition().expected
    }

    /// The remedy in general.
    pub fn remedy(self) -> Remedy {
        self.definition().remedy
    }

    /// Whether it judges what a value did.
    pub fn is_about_values(self) -> bool {
        self.definition().on_value.is_some()
    }

    /// Whether it judges a document by itself.
    pub fn is_about_documents(self) -> bool {
        self.definition().on_document.is_some()
    }

    /// Whether running formatters can report it.
    pub fn is_in_check(self) -> bool {
        self.definition().in_check
    }

    /// Whether the source audit can report it.
    pub fn is_in_audit(self) -> bool {
        self.definition().in_audit
    }

    /// The contexts under which `--contexts` keeps a fault that no value caused.
    pub fn contexts(self) -> &'static [Context] {
        self.definition().contexts
    }

    /// The name of the profile that its fixtures are judged under.
    pub fn fixture_profile(self) -> &'static str {
        self.definition().fixture_profile
    }

    /// Templates, each with a value that breaks the rule there and a like one that breaks none.
    pub fn value_fixtures(self) -> &'static [(&'static str, &'static str, &'static str)] {
        self.definition().value_fixtures
    }

    /// Documents that break the rule, each with the line and a like one that breaks none.
    pub fn document_fixtures(self) -> &'static [(&'static str, usize, &'static str)] {
        self.definition().document_fixtures
    }
}
