//! Lays out a table whose cells are written already, which `DynTable` does not take.

use crate::{Result, names};

const DELIMITERS: [(&str, &str); 4] = [
    ("left", ":---"),
    ("center", ":---:"),
    ("right", "---:"),
    ("none", "---"),
];

/// The first of `rows` is the header.
pub(crate) fn table(
    target: &str,
    rows: &[Vec<impl AsRef<str>>],
    align: &[impl AsRef<str>],
) -> Result<String> {
    if names::CHAT_TARGETS.iter().any(|it| it.0 == target) {
        let advice = "write it for \"commonmark\", and pass that to markdown()";
        return Err(format!("{target} has no tables: {advice}").into());
    }
    let delimiter = |name: &str| names::find("alignment", name, DELIMITERS.iter());
    let delimiters = align.iter().map(|it| delimiter(it.as_ref()));
    let delimiters = delimiters.collect::<Result<Vec<_>>>()?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut page = String::new();
    if let [header, body @ ..] = rows
        && !body.is_empty()
        && width > 0
    {
        push_row(&mut page, header, width, "");
        push_row(&mut page, &delimiters, width, "---");
        for row in body {
            push_row(&mut page, row, width, "");
        }
        page.push('\n');
    }
    Ok(page)
}

fn push_row(page: &mut String, cells: &[impl AsRef<str>], width: usize, blank: &str) {
    for at in 0..width {
        page.extend(["| ", cells.get(at).map_or(blank, AsRef::as_ref), " "]);
    }
    page.push_str("|\n");
}
