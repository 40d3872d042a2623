//! A file that is named on the command line, or stdin for `-`.

use std::path::Path;

use md_gate::__private::host::{Error, read_text};

pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

/// `limit` is the most bytes to read, with the config key that sets it.
pub(crate) fn read(path: &Path, limit: Option<(usize, &str)>) -> Result<String, Error> {
    let name = name_of(path);
    if path == Path::new("-") {
        return read_text(&name, std::io::stdin().lock(), limit);
    }
    let file = std::fs::File::open(path)
        .map_err(|why| Error::at(&name, format_args!("cannot be read: {why}")))?;
    read_text(&name, file, limit)
}
