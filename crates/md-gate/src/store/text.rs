//! Reads a text file as editors and shells save it.

use std::io::Read;

use crate::error::Error;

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
    decode(&bytes).map_err(|why| Error::at(name, why))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Err("is UTF-32; save it as UTF-8".to_owned())
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            Err("looks like UTF-16 with no byte order mark; save it as UTF-8".to_owned())
        }
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
            Err(bad) => {
                let line = bytes[..bad.valid_up_to()]
                    .split(|byte| *byte == b'\n')
                    .count();
                Err(format!("line {line} is not UTF-8; save the file as UTF-8"))
            }
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    let text = String::from_utf16(&units).ok().filter(|_| odd.is_empty());
    text.ok_or_else(|| "is damaged UTF-16; save it as UTF-8".to_owned())
}
