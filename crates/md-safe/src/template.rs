//! Templates, which keep their own text and their values apart until the page is whole.
//!
//! `md_safe_places` reads the text with a stand-in for each value. `adjust` changes the text where
//! a value needs that, and `write` writes each value so that the page reads as it did with stand-ins.

mod adjust;
mod blank;
#[cfg(feature = "disarm")]
#[clippy::msrv = "1.89"]
mod body;
pub(crate) mod capture;
mod chat;
mod code;
mod edits;
mod error;
mod front_matter;
mod idle;
mod mark;
mod markdown;
mod methods;
mod page;
mod prose;
#[cfg(feature = "disarm")]
#[clippy::msrv = "1.89"]
mod split;
mod url;
mod value;
mod write;
mod writer;

pub use error::Error;
pub use markdown::Markdown;
pub use value::Value;
