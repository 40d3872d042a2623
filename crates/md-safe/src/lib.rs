//! Write untrusted text into Markdown so that it stays text.
//!
//! - [`escape`] has one function for each place that a value can land.
//! - [`Card`] writes one object and [`Table`] writes many, escaping as they go.
//! - [`clip`] shortens a value.
//! - `disarm`, behind the feature of that name, is for text that is meant to be Markdown, such as a
//!   model's reply: it turns whatever would be fetched into code.
//!
//! ```
//! use md_safe::escape;
//!
//! let title = "a|b ![x](y)";
//! assert_eq!(
//!     format!("| {} |", escape::cell(title)),
//!     r"| a&#124;b !\[x\]&#40;y) |",
//! );
//! ```

mod card;
mod chars;
mod clip;
#[cfg(feature = "disarm")]
pub mod disarm;
pub mod escape;
mod inline;
mod table;
mod time;

pub use card::Card;
pub use clip::clip;
pub use inline::{Inline, OptionalText};
pub use table::{Align, Table};
