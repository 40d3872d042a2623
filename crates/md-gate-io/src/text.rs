//! Reads a text file as editors and shells save it.

use std::io::Read;

use md_gate_engine::Error;

/// Reads UTF-8, or UTF-16 with a byte order mark, and drops the mark. `limit` is the most bytes
/// to read, with the config key that sets it.
pub fn read_text(
    name: &str,
    source: impl Read,
    limit: Option<(usize, &str)>,
) -> Result<String, Error> {
    const DEFAULT_LIMIT: usize = 64 << 20;
    let most = limit.map_or(DEFAULT_LIMIT, |(most, _)| most);
    let mut bytes = Vec::new();
    let read = source
        .take((most as u64).saturating_add(1))
        .read_to_end(&mut bytes);
    read.map_err(|why| Error::at(name, format_args!("cannot be read: {why}")))?;
    if bytes.len() > most {
        let key = limit.map_or(String::new(), |(_, key)| format!(" (`{key}`)"));
        return Err(Error::at(
            name,
            format_args!("is longer than {most} bytes{key}"),
        ));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(Error::at(
            name,
            format_args!("is not valid {}; save it as UTF-8", encoding.name()),
        )),
    }
}
