//! The files that the gate reads and writes.

mod base;
mod baseline;
mod corpus;
mod inputs;
mod output;
mod owner;
mod text;
mod witness;

pub(crate) use base::{Base, Confined};
pub(crate) use baseline::{Baseline, Entry};
pub(crate) use corpus::Corpus;
pub(crate) use inputs::{Inputs, resolved};
pub(crate) use output::is_stream;
pub use output::write_file;
pub(crate) use owner::{CheckId, Owner};
use serde::Deserialize;
use serde::de::DeserializeOwned;
pub use text::read_text;
pub(crate) use witness::{Stored, Witness};

use crate::error::Error;

/// Fails unless `version` is one that this release reads.
pub(crate) fn check_version(file: &str, version: u64, newest: u64) -> Result<(), Error> {
    match version {
        0 => Err(Error::at(file, "`version` is 0, and versions start at 1")),
        known if known <= newest => Ok(()),
        newer => Err(Error::at(
            file,
            format_args!(
                "`version` is {newer}, and this md-gate reads up to version {newest}; upgrade md-gate"
            ),
        )),
    }
}

/// The version is read first, so that a newer file is refused as such and not as damaged.
fn parse_versioned<T: DeserializeOwned>(file: &str, text: &str, newest: u64) -> Result<T, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `version`")]
    struct Versioned {
        version: u64,
    }
    let damaged = |why: serde_json::Error| Error::unparsed(file, text, why.line(), why);
    check_version(
        file,
        serde_json::from_str::<Versioned>(text)
            .map_err(damaged)?
            .version,
        newest,
    )?;
    serde_json::from_str(text).map_err(damaged)
}
