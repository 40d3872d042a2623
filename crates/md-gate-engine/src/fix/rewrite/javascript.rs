//! Template literals.

use super::scan::{first_outside, is_in_name, one, quoted};

pub(super) fn rewrite(line: &str) -> Option<String> {
    code(line, false)
}

/// Tags the literals of `source`. Inside another, one with no value is tagged too, as it is Markdown.
fn code(source: &str, is_nested: bool) -> Option<String> {
    let (mut rewritten, mut rest) = (String::new(), source);
    while !rest.is_empty() && !rest.starts_with("//") {
        let len = match rest.as_bytes()[0] {
            b'"' | b'\'' | b'`' => literal(rest)?,
            b'\\' => 1 + one(&rest[1..]),
            _ => one(rest),
        };
        let (token, follows_return) = (
            &rest[..len],
            rewritten.rsplit(|c| !is_in_name(c)).next() == Some("return"),
        );
        let is_tagged = rewritten.ends_with(|c| is_in_name(c) || c == ')') && !follows_return;
        if token.starts_with('`') && !is_tagged && (is_nested || token.contains("${")) {
            // A list that is joined is a string, and would be escaped again.
            if is_nested && source.contains(".join(") {
                return None;
            }
            rewritten.push_str(if follows_return {
                " md.format"
            } else {
                "md.format"
            });
            rewritten.push_str(&template(token, |inner| code(inner, true))?.0);
        } else {
            rewritten.push_str(token);
        }
        rest = &rest[len..];
    }
    Some(rewritten + rest)
}

/// The template literal that `text` starts with, with `map` of each expression, and its length.
fn template(text: &str, map: fn(&str) -> Option<String>) -> Option<(String, usize)> {
    let (mut mapped, mut rest) = (String::from('`'), &text[1..]);
    while !rest.starts_with('`') {
        let mut len = match rest.as_bytes().first()? {
            b'\\' => 1 + one(&rest[1..]),
            _ if rest.starts_with("${") => 2,
            _ => one(rest),
        };
        mapped.push_str(&rest[..len]);
        if let Some(inside) = rest.strip_prefix("${") {
            len += first_outside(inside, literal, |it| it.starts_with('}'))?;
            mapped.push_str(&map(&rest[2..len])?);
        }
        rest = &rest[len..];
    }
    Some((mapped + "`", text.len() - rest.len() + 1))
}

fn literal(text: &str) -> Option<usize> {
    match text.get(..1)? {
        "`" => template(text, |_| Some(String::new())).map(|(_, len)| len),
        quote @ ("\"" | "'") => quoted(text, quote),
        _ => None,
    }
}
