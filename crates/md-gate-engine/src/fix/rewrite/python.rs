//! F-strings and `str.format`.

use super::scan::{first_outside, name, one, quoted};

pub(super) fn rewrite(line: &str) -> Option<String> {
    let (mut rewritten, mut rest) = (String::new(), line);
    while !rest.is_empty() && !rest.starts_with('#') {
        let word = name(rest, '.');
        let is_prefix = word.len() <= 2 && word.chars().all(|c| "fFrRuU".contains(c));
        let (text, len) = match word.strip_suffix(".format") {
            _ if is_prefix && rest[word.len()..].starts_with(['"', '\'']) => {
                string(&line[..line.len() - rest.len()], rest, word)?
            }
            Some(template) if is_template(template) && rest[word.len()..].starts_with('(') => {
                (format!("md.format({template}, "), word.len() + 1)
            }
            _ => {
                let len = word.len().max(one(rest));
                (rest[..len].to_owned(), len)
            }
        };
        rewritten.push_str(&text);
        rest = &rest[len..];
    }
    Some(rewritten + rest)
}

/// Other objects have a `format` too, so a variable has to be named as a template is.
fn is_template(path: &str) -> bool {
    let name = path.rsplit('.').next().unwrap_or_default();
    name.to_lowercase().contains("template") || name.len() > 2 && !name.contains(char::is_lowercase)
}

/// The string that `rest` starts with, rewritten if it takes values, and its length in the source.
fn string(before: &str, rest: &str, prefix: &str) -> Option<(String, usize)> {
    let source = &rest[prefix.len()..];
    let (call, len) = if prefix.contains(['f', 'F']) {
        let (template, values, len) = f_string(source, prefix.contains(['r', 'R']))?;
        let call = format!(
            "md.format({}{template}, {})",
            prefix.replace(['f', 'F'], ""),
            values.join(", ")
        );
        ((!values.is_empty()).then_some(call), prefix.len() + len)
    } else {
        let len = prefix.len() + literal(source)?;
        match rest[len..].starts_with(".format(") {
            true => (
                Some(format!("md.format({}, ", &rest[..len])),
                len + ".format(".len(),
            ),
            false => (None, len),
        }
    };
    let Some(call) = call else {
        return Some((rest[..len].to_owned(), len));
    };
    // Strings that touch are one, on this line or, inside brackets, across lines.
    let (before, after) = (before.trim(), rest[len..].trim_start());
    let is_last = after.is_empty() || after.starts_with(['#', '\\']);
    let is_open = before.matches(['(', '[']).count() > before.matches([')', ']']).count();
    let touches_next = after
        .trim_start_matches(['f', 'F', 'r', 'R'])
        .starts_with(['"', '\''])
        || is_last && (is_open || after.starts_with('\\'));
    let touches = before.ends_with(['"', '\''])
        || before.is_empty() && !after.starts_with(',')
        || call.ends_with(')') && touches_next;
    (!touches).then_some((call, len))
}

/// The string with empty fields, the expression of each, and its length in the source.
fn f_string(source: &str, is_raw: bool) -> Option<(String, Vec<String>, usize)> {
    let quote = quote(source)?;
    let (mut template, mut values, mut rest) =
        (quote.to_owned(), Vec::new(), &source[quote.len()..]);
    let mut depth = 0;
    while depth > 0 || !rest.starts_with(quote) {
        let len = match rest.as_bytes() {
            [] => return None,
            [b'\\', b'N', b'{', ..] if !is_raw => rest.find('}')? + 1,
            [b'\\', b'\\' | b'"' | b'\'', ..] => 2,
            [b'{', b'{', ..] | [b'}', b'}', ..] if depth == 0 => 2,
            [b'{', ..] => {
                let end = 1 + first_outside(&rest[1..], literal, ends_expression)?;
                values.push(field(&rest[1..end], &rest[end..], &mut template)?);
                (rest, depth) = (&rest[end..], depth + 1);
                continue;
            }
            [b'}', ..] => {
                depth -= 1;
                1
            }
            _ => one(rest),
        };
        template.push_str(&rest[..len]);
        rest = &rest[len..];
    }
    Some((
        template + quote,
        values,
        source.len() - rest.len() + quote.len(),
    ))
}

fn ends_expression(rest: &str) -> bool {
    rest.starts_with([':', '}']) || rest.starts_with('!') && !rest.starts_with("!=")
}

/// Opens a field in `template`, and returns its expression as an argument.
fn field(expression: &str, after: &str, template: &mut String) -> Option<String> {
    // What an inner string writes would be escaped as text.
    if ["f'", "f\"", ".format("]
        .iter()
        .any(|it| expression.contains(it))
    {
        return None;
    }
    let shown = expression.trim_end().strip_suffix('=');
    template.extend([shown.map_or("", |_| expression), "{"]);
    template.extend(shown.filter(|_| after.starts_with('}')).map(|_| "!r"));
    let value = shown.unwrap_or(expression).trim();
    Some(
        match first_outside(value, literal, |rest| rest.starts_with(',')) {
            Some(_) => format!("({value})"),
            None => value.to_owned(),
        },
    )
}

fn quote(text: &str) -> Option<&'static str> {
    ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|it| text.starts_with(it))
}

fn literal(text: &str) -> Option<usize> {
    quoted(text, quote(text)?)
}
