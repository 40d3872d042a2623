//! What holds in every parse mode.

use crate::chars::JOINER;
use crate::chat::address;
use crate::chat::dialect::{Size, Spot};

pub(super) const SIZE: Size = Size::Shown {
    chars: 4096,
    source_bytes: 1 << 15,
    styles: 100,
};

/// Whether `value` can be a custom emoji's id, or a time. Any other gets the message refused.
pub(super) fn is_id(value: &str) -> bool {
    value.parse::<i64>().is_ok_and(|it| it > 0) && !value.starts_with('+')
}

/// Writes the character by `spell`, with a joiner if it makes a mention, a command or an address.
/// Those are found after parsing, where no escape hides them.
pub(super) fn quiet(out: &mut String, spot: &Spot<'_>, spell: impl FnOnce(&mut String)) {
    let Spot { before, after, .. } = *spot;
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let starts_name = || {
        (spot.offset == 0 || !before.ends_with(char::is_alphanumeric))
            && (after.is_empty() || after.starts_with(is_in_name))
    };
    if spot.is_prose() && spot.c == '.' && address::ends_host(before, after, spot.is_untrusted) {
        out.push(JOINER);
    }
    spell(out);
    let is_live = match spot.c {
        '@' => starts_name(),
        '/' => {
            starts_name()
                && !before.ends_with('/')
                && !after.trim_start_matches(is_in_name).starts_with('/')
                && !after.is_empty()
        }
        ':' => {
            after.starts_with("//")
                || ["tg", "ton"].iter().any(|it| before.ends_with(it))
                    && after.starts_with(is_in_name)
        }
        _ => false,
    };
    if spot.is_prose() && is_live {
        out.push(JOINER);
    }
}
