//! Values in YAML or TOML.

use std::fmt::{self, Write};
use std::ops::Range;

use md_safe_places::HOLE;

use super::writer::Writer;
use crate::chars;
use crate::escape::{Context, Escaped};
use crate::target::Site;

/// Writes the scalar `range`, whose first value is at `index`, in double quotes if it needs them.
pub(super) fn scalar(writer: &mut Writer<'_>, index: usize, range: &Range<usize>) -> fmt::Result {
    let page = writer.page;
    writer.replace(range.start, range.end);
    let (whole, is_toml) = (&page.text[range.clone()], page.text.starts_with('+'));
    let quote = whole.chars().next().filter(|it| matches!(it, '"' | '\''));
    let filled = page.filled(range.clone(), index);
    let values = || {
        (index..)
            .take(whole.matches(char::from(HOLE)).count())
            .map(|it| page.value(it))
    };
    let may_be_markdown = may_be_markdown(writer.site);
    let acts = |c: char| {
        may_be_markdown && "<[]`*_~$@#&|:!".contains(c) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    let is_odd = |c: char| {
        acts(c)
            || chars::picture(c).is_some()
            || chars::is_line_break(c)
            || c == chars::NEWLINE_SYMBOL
            || !c.is_ascii()
                && writer
                    .site
                    .visible(c.encode_utf8(&mut [0; 4]))
                    .starts_with('\u{fffd}')
    };
    let stays = !values().any(|it| it.contains(is_odd))
        && match quote {
            Some(quote) => !values().any(|it| it.contains([quote, '\\'])),
            None => is_date(&filled) || !is_toml && is_plain(&filled),
        };
    if stays {
        writer.out.push_str(&filled);
        return Ok(());
    }

    let inside = quote.map_or(whole, |quote| {
        whole[1..].strip_suffix(quote).unwrap_or(&whole[1..])
    });
    let (mut quoted, mut values) = (String::new(), values());
    for part in inside.split(char::from(HOLE)) {
        match quote {
            Some('"') => quoted.push_str(part),
            Some(_) if !is_toml => quoted.push_str(&escaped(&part.replace("''", "'"))),
            _ => quoted.push_str(&escaped(part)),
        }
        // The template's own backslash would take the value's first character.
        if (quoted.len() - quoted.trim_end_matches('\\').len()) % 2 == 1 {
            quoted.push('\\');
        }
        for c in escaped(&writer.site.visible(values.next().unwrap_or_default())).chars() {
            match acts(c) {
                true => write!(quoted, "\\u{:04X}", u32::from(c))?,
                false => quoted.push(c),
            }
        }
    }
    writer.out.push('"');
    chars::write_verbatim(&mut writer.out, &quoted)?;
    writer.out.write_char('"')
}

/// Writes a value in a comment or a block of text, where only a line break acts.
pub(super) fn remark(writer: &mut Writer<'_>, value: &str) -> fmt::Result {
    match may_be_markdown(writer.site) {
        true => write!(
            writer.out,
            "{}",
            Escaped::prose(value, Context::Anywhere, writer.site)
        ),
        false => chars::write_verbatim(&mut writer.out, chars::trim(value)),
    }
}

/// A comment or a post is no file, so its site may read the block as Markdown.
fn may_be_markdown(site: &Site) -> bool {
    !site.leaves_urls()
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

/// Whether YAML reads `text` as that string, in a list in brackets too.
fn is_plain(text: &str) -> bool {
    let is_word = |word: &str| text.eq_ignore_ascii_case(word);
    text.starts_with(|c: char| c.is_alphabetic() || c == '/')
        && !text.ends_with([' ', ':'])
        && !text.contains([',', '[', ']', '{', '}'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !"true false null yes no on off y n".split(' ').any(is_word)
}

/// Whether `text` is a date or an instant, which is what a template with no quotes means by one.
fn is_date(text: &str) -> bool {
    let shape = text.replace(|c: char| c.is_ascii_digit(), "0");
    let times = [
        "",
        "T00:00:00",
        "T00:00:00Z",
        "T00:00:00+00:00",
        "T00:00:00-00:00",
        " 00:00:00",
    ];
    shape
        .strip_prefix("0000-00-00")
        .is_some_and(|time| times.contains(&time))
}
