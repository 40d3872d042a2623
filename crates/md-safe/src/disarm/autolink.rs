//! Links in angle brackets, as loosely as any reader matches them.

use super::line::{self, Start};
use super::lookahead::Lookahead;

/// Judges the `<`s of one stretch of text, in order.
pub(super) struct Autolinks<'a> {
    text: &'a str,
    mark: Lookahead<'a>,
    /// The space or `>` that ends the word looked at last.
    word_end: usize,
    /// The last `>` that could close a link in that word.
    close: usize,
}

impl<'a> Autolinks<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            mark: Lookahead::new(text, b":@"),
            word_end: 0,
            close: 0,
        }
    }

    pub(super) fn starts_at(&mut self, at: usize) -> bool {
        if at >= self.word_end {
            self.read_word(at);
        }
        let Some(inside) = self.text.get(at + 1..self.close) else {
            return false;
        };
        match self.mark.from(at).filter(|&(mark, _)| mark < self.close) {
            None => inside.starts_with("www"),
            // `<m:abc>` has too short a scheme, but `<std::string>` is a link in CommonMark.
            Some((mark, _)) => mark - at > 2 || inside.contains(['@', '/', '<']),
        }
    }

    /// marked 0.3 lets a link run over lines, once a list or quote has taken its marks off them.
    fn read_word(&mut self, mut at: usize) {
        let text = self.text;
        loop {
            let rest = &text[at..];
            at += rest
                .find(|c| c == ' ' || c == '>' || line::may_break(c))
                .unwrap_or(rest.len());
            let Some(next_line) = text[at..].strip_prefix(line::may_break) else {
                break;
            };
            let prefix =
                Start::of(next_line.split(line::may_break).next().unwrap_or_default()).prefix;
            at = text.len() - next_line.len();
            if let Some(quote) = prefix.rfind('>') {
                self.close = at + quote;
            }
            at += prefix.len();
        }
        self.word_end = at;
        if text[at..].starts_with('>') {
            self.close = at;
        }
    }
}
