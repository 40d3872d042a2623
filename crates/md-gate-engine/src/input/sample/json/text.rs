//! Reads [`Json`] from a file's text, and writes it as one line for a command.

use std::fmt::{self, Write};

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Json;

/// As in serde_json. The walks over a sample recurse.
pub const DEEPEST: usize = 128;

/// Why a text cannot be read as JSON.
#[derive(Debug)]
pub struct NotJson {
    pub line: usize,
    pub why: String,
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, NotJson> {
        let root: &RawValue = serde_json::from_str(text).map_err(|why| NotJson {
            line: why.line(),
            why: format!("is not JSON: {why}"),
        })?;
        read(root.get(), 0).map_err(|(part, why)| {
            let before = &text[..part.as_ptr().addr() - text.as_ptr().addr()];
            let line = before.matches('\n').count() + 1;
            NotJson { line, why }
        })
    }
}

/// `part` is one well-formed value. Fails with the part that is at fault.
fn read(part: &str, depth: usize) -> Result<Json, (&str, String)> {
    if depth > DEEPEST {
        return Err((
            part,
            format!(
                "nests deeper than {DEEPEST} levels, which is the most for a sample or a schema"
            ),
        ));
    }
    let refused = |why| {
        (
            part,
            format!("is not JSON: {why} of the value that starts here"),
        )
    };
    Ok(match part.as_bytes()[0] {
        b'n' => Json::Null,
        b't' => Json::Bool(true),
        b'f' => Json::Bool(false),
        b'"' => Json::String(serde_json::from_str(part).map_err(refused)?),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(part).map_err(refused)?;
            let each = items.iter().map(|item| read(item.get(), depth + 1));
            Json::Array(each.collect::<Result<_, _>>()?)
        }
        b'{' => {
            let members = serde_json::Deserializer::from_str(part).deserialize_map(Members);
            let each = members.map_err(refused)?.into_iter();
            let each = each.map(|(key, value)| Ok((key, read(value.get(), depth + 1)?)));
            Json::Object(each.collect::<Result<_, _>>()?)
        }
        _ => Json::Number(part.to_owned()),
    })
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// One line of ASCII, which survives any locale and any idea of where a line ends.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::String(text) => write_string(text, f),
            Self::Array(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Self::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    f.write_str(comma(index))?;
                    write_string(key, f)?;
                    write!(f, ":{value}")?;
                }
                f.write_char('}')
            }
        }
    }
}

fn write_string(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
    if text.bytes().all(is_plain) {
        return ["\"", text, "\""].iter().try_for_each(|it| f.write_str(it));
    }
    let quoted = serde_json::to_string(text).map_err(|_| fmt::Error)?;
    if quoted.bytes().all(|it| it <= b'~') {
        return f.write_str(&quoted);
    }
    quoted.chars().try_for_each(|c| match c {
        ' '..='~' => f.write_char(c),
        _ => (c.encode_utf16(&mut [0; 2]).iter()).try_for_each(|unit| write!(f, "\\u{unit:04x}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_order_and_numbers_their_text() {
        let line = r#"{"z":[18446744073709551617,1.50,-0,1e999],"a":{"y":null,"b":"\u00e9\n"}}"#;
        let spaced = line.replace(',', " ,\n ");
        assert_eq!(Json::parse(&spaced).expect("JSON").to_string(), line);
    }

    #[test]
    fn a_refusal_names_its_line() {
        let deep = format!("\n\n{}{}", "[".repeat(10_000), "]".repeat(10_000));
        for (text, why) in [
            ("[\n1,\n]", "expected value"),
            ("[\n1,\n\"\\ud800\"]", "hex escape"),
            (&deep, "deeper than 128"),
        ] {
            let refusal = Json::parse(text).expect_err("not JSON");
            assert_eq!(refusal.line, 3, "{refusal:?}");
            assert!(refusal.why.contains(why), "{refusal:?}");
        }
    }
}
