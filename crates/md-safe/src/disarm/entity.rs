//! Numeric entities, as loosely as a browser reads them: with any number of digits, and no `;`.

use crate::controls::strip_controls;

/// The character that the entity at the start of `after_ampersand` spells, and what follows it.
pub(super) fn numeric(after_ampersand: &str) -> Option<(char, &str)> {
    let number = after_ampersand.strip_prefix('#')?;
    let (radix, digits) = (number.strip_prefix(['x', 'X'])).map_or((10, number), |hex| (16, hex));
    let rest = digits.trim_start_matches(|c: char| c.is_digit(radix));
    let code = u32::from_str_radix(&digits[..digits.len() - rest.len()], radix).ok()?;
    Some((
        char::from_u32(code)?,
        rest.strip_prefix(';').unwrap_or(rest),
    ))
}

/// Whether that character is one that [`strip_controls`] replaces.
pub(super) fn spells_control(after_ampersand: &str) -> bool {
    numeric(after_ampersand)
        .is_some_and(|(c, _)| !strip_controls(c.encode_utf8(&mut [0; 4])).starts_with(c))
}
