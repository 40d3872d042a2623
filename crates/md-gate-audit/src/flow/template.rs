//! The grammar of `std::fmt` templates.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Part {
    Literal(String),
    Hole {
        argument: Argument,
        style: Style,
        is_padded: bool,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Argument {
    Position(usize),
    Name(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Display,
    Debug,
    /// `{:x}`, `{:e}`, `{:p}` and their like, which no string supports.
    Numeric,
}

/// `None` if the compiler would refuse the template.
pub(super) fn parse(template: &str) -> Option<Vec<Part>> {
    let (mut parts, mut literal, mut positions) = (Vec::new(), String::new(), 0..);
    let mut chars = template.chars().peekable();
    while let Some(next) = chars.next() {
        match next {
            '{' | '}' if chars.next_if_eq(&next).is_some() => literal.push(next),
            '}' => return None,
            '{' => {
                parts.push(Part::Literal(std::mem::take(&mut literal)));
                parts.push(hole(&mut chars, &mut positions)?);
            }
            _ => literal.push(next),
        }
    }
    parts.push(Part::Literal(literal));
    Some(parts)
}

/// Reads from after the `{` to after the `}`.
fn hole(
    chars: &mut Peekable<Chars<'_>>,
    positions: &mut impl Iterator<Item = usize>,
) -> Option<Part> {
    let name: String = std::iter::from_fn(|| chars.next_if(|c| !matches!(c, ':' | '}'))).collect();
    let mut spec = String::new();
    if chars.next_if_eq(&':').is_some() {
        // The fill can be any character, a brace included.
        if matches!(chars.clone().nth(1), Some('<' | '^' | '>')) {
            chars.nth(1);
        }
        spec.extend(std::iter::from_fn(|| chars.next_if(|c| *c != '}')));
    }
    chars.next()?;
    let spec = spec.trim_end();
    if spec.contains(".*") {
        positions.next();
    }
    let argument = match name.trim_end() {
        "" => Argument::Position(positions.next()?),
        name if name.starts_with(|c: char| c.is_ascii_digit()) => {
            Argument::Position(name.parse().ok()?)
        }
        name if name.chars().all(|c| c.is_alphanumeric() || c == '_') => {
            Argument::Name(name.to_owned())
        }
        _ => return None,
    };
    let style = match spec.chars().last() {
        Some('?') => Style::Debug,
        Some('b' | 'e' | 'E' | 'o' | 'p' | 'x' | 'X') => Style::Numeric,
        _ => Style::Display,
    };
    let width = spec.split('.').next().unwrap_or_default();
    Some(Part::Hole {
        argument,
        style,
        is_padded: width.contains(|c: char| c.is_ascii_digit() || c == '$'),
    })
}
