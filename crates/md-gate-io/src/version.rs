//! The version that each stored format has.

use md_gate_engine::Error;

/// Fails unless `version` is one that this release reads.
pub fn check_version(file: &str, version: u64, newest: u64) -> Result<(), Error> {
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
