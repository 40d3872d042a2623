//! The lines of a render in which a value acted, with the acting bytes marked.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::printable::{clip, printable};

const MOST_LINES: usize = 3;
/// How many characters of a line are kept before its first acting one, and in all.
const LEAD: usize = 40;
const LONGEST_LINE: usize = 100;

/// Each line is a list of pieces that are safe to print.
#[derive(Clone, Debug)]
pub struct Underlined(pub Vec<Vec<Piece>>);

#[derive(Clone, Debug)]
pub struct Piece {
    pub text: String,
    pub acts: bool,
}

impl Underlined {
    /// `spans` are in order. `reword` is applied to the text between them.
    pub fn new(
        source: &str,
        spans: &[Range<usize>],
        reword: impl Fn(&str) -> String,
    ) -> Option<Self> {
        let mut spans = spans.iter().filter(|span| !span.is_empty()).peekable();
        let first = spans.peek()?.start;
        let mut at = source[..first].rfind('\n').map_or(0, |end| end + 1);
        let mut lines = Vec::new();
        for line in source[at..].split_inclusive('\n').take(MOST_LINES) {
            let (end, mut pieces) = (at + line.len(), Vec::new());
            let mut add = |text: String, acts: bool| pieces.push(Piece { text, acts });
            while let Some(span) = spans.peek().filter(|span| span.start < end) {
                let own = span.start.max(at)..span.end.min(end);
                add(reword(&source[at..own.start]), false);
                at = own.end;
                add(source[own].to_owned(), true);
                if spans.next_if(|span| span.end <= end).is_none() {
                    break;
                }
            }
            // What follows a line break that acts is part of the fault.
            let is_on_next_line =
                |span: &&Range<usize>| !source[end..span.start.max(end)].contains('\n');
            let goes_on = at == end || spans.peek().is_some_and(is_on_next_line);
            add(reword(source[at..end].trim_end_matches('\n')), false);
            lines.push(clipped(pieces));
            at = end;
            if !goes_on {
                break;
            }
        }
        Some(Self(lines))
    }

    /// Each line, and under it a line of carets if anything in it acts.
    pub fn with_carets(&self) -> String {
        let lines = self.0.iter().flat_map(|pieces| {
            let under = |it: &Piece| (if it.acts { "^" } else { " " }).repeat(it.text.width());
            let carets: String = pieces.iter().map(under).collect();
            let text: String = pieces.iter().map(|piece| piece.text.as_str()).collect();
            [
                Some(text),
                carets.contains('^').then(|| carets.trim_end().to_owned()),
            ]
        });
        lines.flatten().collect::<Vec<_>>().join("\n")
    }
}

/// The part of a line around its first acting piece, made safe to print.
fn clipped(mut pieces: Vec<Piece>) -> Vec<Piece> {
    if let [lead, _, ..] = &mut pieces[..]
        && let Some((cut, _)) = lead.text.char_indices().nth_back(LEAD)
    {
        lead.text.replace_range(..cut, "…");
    }
    let (mut room, mut line, mut kept) = (LONGEST_LINE, String::new(), Vec::new());
    for Piece { text, acts } in pieces.into_iter().filter(|piece| !piece.text.is_empty()) {
        // Whether a character is safe can depend on those before it.
        let shown = printable(&line).len();
        line += &clip(&text, room);
        kept.push(Piece {
            text: printable(&line).split_off(shown),
            acts: acts && room > 0,
        });
        match room.checked_sub(text.chars().count()) {
            Some(left) => room = left,
            None => break,
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str, spans: &[(usize, usize)]) -> String {
        let spans: Vec<_> = spans.iter().map(|(start, end)| *start..*end).collect();
        let underlined = Underlined::new(source, &spans, str::to_owned);
        underlined.unwrap().with_carets()
    }

    #[test]
    fn carets_stand_under_wide_and_escaped_characters() {
        assert_eq!(
            shown("x\n語\t*a*\ny", &[(6, 7), (8, 9)]),
            "語\\t*a*\n    ^ ^"
        );
        assert_eq!(shown("## a\nb\nc", &[(4, 5)]), "## a\\n\n    ^^\nb");
        assert_eq!(shown("##[a]", &[(2, 3)]), "##\\u{5b}a]\n  ^^^^^^");
    }

    #[test]
    fn a_long_line_is_cut_around_what_acts() {
        let text = shown(&format!("{0}|{0}", "x".repeat(500)), &[(500, 501)]);
        let (line, carets) = text.split_once('\n').unwrap();
        assert_eq!(line.chars().count(), LONGEST_LINE + 1);
        assert_eq!(line.chars().nth(carets.len() - 1), Some('|'));
    }
}
