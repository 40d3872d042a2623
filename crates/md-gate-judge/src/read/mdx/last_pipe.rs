//! A pipe that ends the text of a quote or an item. The `markdown` crate counts it as a cell of
//! the next table's header, and so loses that table. The compiler does not.

use crate::kind::Kind;
use crate::limits::is_delimiter_row;
use crate::tree::Tree;

/// `source` with a mark that it lacks in place of each such pipe, and that mark. `tree` is another
/// reader's.
pub(super) fn hide(source: &str, tree: &Tree) -> Option<(String, &'static str)> {
    let mark = ["%", ";", ",", "?"]
        .into_iter()
        .find(|it| !source.contains(it))?;
    let mut hidden = source.to_owned();
    for text in tree.of_kind(Kind::Text) {
        let is_prose = !text.is_within(|kind| kind.is_code() || kind == Kind::Table);
        let range = text.source_range();
        for (at, _) in source[range.clone()]
            .match_indices('|')
            .filter(|_| is_prose)
        {
            let at = range.start + at;
            let mut lines = source[at + 1..].lines();
            let is_last = lines.next().is_some_and(|rest| rest.trim().is_empty());
            let may_be_header = lines
                .next()
                .is_some_and(|it| is_delimiter_row(it.trim_start_matches(['>', ' '])));
            if is_last && !may_be_header {
                hidden.replace_range(at..=at, mark);
            }
        }
    }
    (hidden != source).then_some((hidden, mark))
}
