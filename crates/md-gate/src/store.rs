//! The corpus and the baseline.

mod baseline;
mod corpus;

pub(crate) use baseline::{Baseline, Entry};
pub(crate) use corpus::Corpus;
use md_gate_engine::Error;
use md_gate_io::check_version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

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
