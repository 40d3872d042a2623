//! What the engine says of one formatter.

mod command_outcome;
mod coverage;
mod evidence;
mod finding;
mod leak;
mod masking;
mod printable;
mod rule_id;
mod underlined;
mod unreached;

pub use command_outcome::{CommandEnd, CommandOutcome};
pub use coverage::{FieldReport, FieldStatus, FormatterReport, FormatterStatus};
pub use evidence::Evidence;
pub use finding::{Finding, Partner, SharedCause, distinct, finding_id};
pub use leak::Leak;
pub use printable::{clip, clip_middle, counted, listed, printable, quoted};
pub use rule_id::RuleId;
pub use underlined::{Piece, Underlined};
pub use unreached::{Branches, Unreached};
