//! `format!`, `write!` and `print!`.

use super::scan::{first_outside, name, one, quoted};

pub(super) fn rewrite(line: &str) -> Option<String> {
    let (mut rewritten, mut rest) = (String::new(), line);
    while !rest.is_empty() && !rest.starts_with("//") {
        let path = name(rest, ':');
        let (text, len) = match (
            path.rsplit(':').next()?,
            rest[path.len()..].strip_prefix("!("),
        ) {
            (short @ ("format" | "print" | "println" | "write" | "writeln"), Some(inside)) => {
                let end = first_outside(inside, literal, |rest| rest.starts_with(')'))?;
                let len = path.len() + "!()".len() + end;
                (
                    call(path, short, &inside[..end])?.unwrap_or_else(|| rest[..len].into()),
                    len,
                )
            }
            _ => {
                let len = literal(rest).unwrap_or(path.len().max(one(rest)));
                (rest[..len].to_owned(), len)
            }
        };
        rewritten.push_str(&text);
        rest = &rest[len..];
    }
    Some(rewritten + rest)
}

/// The new call, which is `Some(None)` if this one takes no value.
fn call(path: &str, name: &str, inside: &str) -> Option<Option<String>> {
    let writer_end = match name.starts_with("write") {
        true => first_outside(inside, literal, |rest| rest.starts_with(','))
            .map_or(inside.len(), |at| at + 1),
        false => 0,
    };
    let arguments = inside[writer_end..].trim_start();
    let (template, values) = arguments.split_at(literal(arguments).unwrap_or(0));
    if !template.replace("{{", "").contains('{') {
        return Some(None);
    }
    // What an inner call writes would be escaped as text.
    if values.contains("format!") || values.contains("markdown!") {
        return None;
    }
    let page = format!("md_safe::markdown!(md, {arguments})");
    Some(Some(match name {
        "format" => format!("{page}.to_string()"),
        _ => format!(
            "{path}!({}\"{{}}\", {page})",
            &inside[..inside.len() - arguments.len()]
        ),
    }))
}

fn literal(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = &raw[..raw.len() - raw.trim_start_matches('#').len()];
        let inside = raw[hashes.len()..].strip_prefix('"')?;
        return Some(inside.find(&format!("\"{hashes}"))? + 2 * hashes.len() + "r\"\"".len());
    }
    let mut chars = text.chars();
    match (chars.next()?, chars.next()?, chars.next()) {
        ('"', ..) => quoted(text, "\""),
        // Any other is a lifetime.
        ('\'', '\\', _) | ('\'', _, Some('\'')) => quoted(text, "'"),
        _ => None,
    }
}
