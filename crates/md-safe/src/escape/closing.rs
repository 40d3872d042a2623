//! The words that close an issue, as in `fixes #12`. A joiner after the word leaves the link.

use crate::chars;
use crate::target::Closing;

/// `fix`.
const SHORTEST_WORD: usize = 3;

/// Where each word ends that closes an issue, or could with the text after the value.
pub(crate) fn word_ends(value: &str, closing: &Closing, keeps_numbers: bool) -> Vec<usize> {
    let mut ends = Vec::new();
    if !keeps_numbers && !closing.reads_source {
        return ends;
    }
    let mut start = 0;
    for word in value.as_bytes().split(|it| !it.is_ascii_alphanumeric()) {
        let end = start + word.len();
        start = end + 1;
        let is_issue = |rest| keeps_numbers && is_number(rest) || is_key(rest, closing);
        if word.len() >= SHORTEST_WORD
            && (closing.words.iter()).any(|it| it.as_bytes().eq_ignore_ascii_case(word))
            && past_gap(&value[end..]).is_some_and(is_issue)
        {
            ends.push(end);
        }
    }
    ends
}

/// What follows the spaces, colon, emphasis and `issue` that may part a word from its reference.
fn past_gap(after_word: &str) -> Option<&str> {
    let parts = |c| c == ':' || chars::is_space(c);
    let gap = after_word.trim_start_matches(['*', '_']);
    let rest = gap.trim_start_matches(|c| parts(c) || c == '*' || c == '_');
    let after_noun = (rest.strip_prefix("issues").or(rest.strip_prefix("issue")))
        .filter(|it| it.starts_with(chars::is_space));
    (gap.is_empty() || gap.starts_with(parts))
        .then(|| after_noun.map_or(rest, |it| it.trim_start_matches(chars::is_space)))
}

/// `#1`, `owner/repo#1` or a URL, which on GitLab may head a list of numbers.
fn is_number(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_./-".contains(c));
    let head = &text[..text.len() - rest.len()];
    let is_web = ["http", "https"].map(|it| it.eq_ignore_ascii_case(head));
    text.is_empty() || may_number(rest, '#') || is_web.contains(&true) && rest.starts_with(':')
}

fn is_key(text: &str, closing: &Closing) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let key = &text[..text.len() - rest.len()];
    let is_known = match closing.key {
        Some(only) => only.eq_ignore_ascii_case(key),
        None => {
            key.len() > 1
                && key.starts_with(|c: char| c.is_ascii_uppercase())
                && !key.contains(|c: char| c.is_ascii_lowercase())
        }
    };
    is_known && may_number(rest, '-')
}

fn may_number(text: &str, mark: char) -> bool {
    (text.strip_prefix(mark))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit()))
}
