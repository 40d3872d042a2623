//! Writes a file that the user named.

use std::io::{self, Write};
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use md_gate_engine::Error;

use crate::base::write_atomically;

/// Such as `/dev/stdout` or a step's summary, which must be added to and not replaced.
pub fn is_stream(file: &Path) -> bool {
    is_step_summary(file)
        || file.starts_with("/dev") && !file.starts_with("/dev/shm")
        || file
            .metadata()
            .is_ok_and(|data| !data.is_file() && !data.is_dir())
}

pub(crate) fn is_step_summary(file: &Path) -> bool {
    std::env::var_os("GITHUB_STEP_SUMMARY").is_some_and(|summary| file == summary)
}

/// Writes a whole file or none of it, and makes its folder.
pub fn write_file(file: &Path, text: &str) -> Result<(), Error> {
    let write = || {
        if is_stream(file) {
            return std::fs::OpenOptions::new()
                .append(true)
                .create(true)
                .open(file)?
                .write_all(text.as_bytes());
        }
        let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
        let (folder, name) = file
            .parent()
            .zip(file.file_name())
            .ok_or(io::ErrorKind::IsADirectory)?;
        std::fs::create_dir_all(folder)?;
        write_atomically(
            &Dir::open_ambient_dir(folder, ambient_authority())?,
            Path::new(name),
            text,
        )
    };
    write().map_err(|why| Error::at(file.display(), format_args!("cannot be written: {why}")))
}
