//! The text of a string literal, which the compiler has already checked.

/// The string that `source` spells, if it is one.
pub(crate) fn value(source: &str) -> Option<String> {
    if let Some(raw) = source.strip_prefix('r') {
        let quoted = raw.trim_matches('#');
        return Some(quoted.strip_prefix('"')?.strip_suffix('"')?.into());
    }
    let mut rest = source.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let number =
            |hex: &str| char::from_u32(u32::from_str_radix(&hex.replace('_', ""), 16).ok()?);
        let (c, len) = match escape.chars().next()? {
            'x' => (number(escape.get(1..3)?), 3),
            'u' => escape
                .find('}')
                .map(|end| (number(&escape[2..end]), end + 1))?,
            '\n' | '\r' => (
                None,
                escape.len() - escape.trim_start_matches([' ', '\t', '\n', '\r']).len(),
            ),
            'n' => (Some('\n'), 1),
            'r' => (Some('\r'), 1),
            't' => (Some('\t'), 1),
            '0' => (Some('\0'), 1),
            other => (Some(other), 1),
        };
        text.extend(c);
        rest = &escape[len..];
    }
    Some(text + rest)
}
