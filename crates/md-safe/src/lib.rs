//! Write untrusted text into Markdown so that it stays text.
//!
//! - [`markdown!`] is `format!` that escapes each value for the place where it stands.
//! - [`Escaper`] has one method for each place that a value can land, for one [`Target`].
//! - [`escape`] has the same as functions, for Markdown that could be shown anywhere.
//! - [`Card`] writes one object, and [`Table`] and [`DynTable`] write many, escaping as they go.
//! - [`clip`] shortens a value, and [`strip_controls`] cleans finished output.
//! - `disarm`, behind the feature of that name, is for text that is meant to be Markdown, such as a
//!   model's reply: it turns whatever would be fetched into code.
//!
//! ```
//! use md_safe::{Escaper, Target};
//!
//! let md = Escaper::new(Target::Github);
//! let title = "a|b ![x](y)";
//! assert_eq!(format!("| {} |", md.cell(title)), r"| a\|b !\[x\](y) |");
//! ```

mod card;
mod chars;
mod chat;
mod clip;
mod controls;
#[cfg(feature = "disarm")]
#[clippy::msrv = "1.89"]
pub mod disarm;
mod dyn_table;
pub mod escape;
mod escaper;
mod inline;
mod order;
mod site;
mod sites;
mod table;
mod target;
mod template;
mod time;

pub use card::Card;
pub use clip::clip;
pub use controls::strip_controls;
pub use dyn_table::{Align, DynTable};
pub use escaper::Escaper;
pub use inline::{Inline, OptionalText};
pub use table::Table;
pub use target::Target;
pub use template::{Error, Markdown, Value};

#[doc(hidden)]
pub mod __private {
    pub use md_safe_macros::expand;

    pub use crate::template::capture::{AsDisplay, AsValue, Captured, Spec};
}
