//! Control characters in finished output.

use std::borrow::Cow;

use crate::chars;

/// `markdown` with no control character but tab, line feed and carriage return, no bidi override,
/// and no tag character outside a flag.
///
/// Each leaves its picture (`␛`), or `�` if it has none. To delete one would join its neighbours,
/// and `]`, NUL, `(` would become a link.
///
/// ```
/// assert_eq!(md_safe::strip_controls("| \x1b[31mred |\n"), "| ␛[31mred |\n");
/// ```
#[must_use]
pub fn strip_controls(markdown: &str) -> Cow<'_, str> {
    let picture = |c| chars::picture(c).filter(|_| !matches!(c, '\t' | '\n' | '\r'));
    if markdown.contains(|c| picture(c).is_some()) {
        let visible = chars::without_tags(markdown);
        visible.chars().map(|c| picture(c).unwrap_or(c)).collect()
    } else {
        chars::without_tags(markdown)
    }
}
