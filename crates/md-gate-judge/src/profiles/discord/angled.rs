//! What Discord finds between `<` and `>`.

use super::link::is_address;
use crate::chars::FIRST_STAND_IN;
use crate::kind::Kind;

/// The kind of node that `inside` makes, with its address if that is a link.
pub(super) fn read(inside: &str) -> Option<(Kind, Option<String>)> {
    let has_id = |marks: &[&str]| {
        marks
            .iter()
            .filter_map(|it| inside.strip_prefix(it))
            .any(is_id)
    };
    if has_id(&["@", "@!", "@&"]) {
        return Some((Kind::Mention, None));
    }
    if has_id(&["#", "@$", "id:linked-roles:"]) || is_widget(inside) {
        return Some((Kind::Widget, None));
    }
    let is_part =
        |it: &str| !it.is_empty() && !it.contains(|c: char| c == '@' || c.is_whitespace());
    let is_phone_number = |it: &str| {
        it.chars()
            .all(|c| c.is_ascii_digit() || " ()-./".contains(c))
            && it.contains(|c: char| c.is_ascii_digit())
            && !it.starts_with([' ', ')', '-', '.', '/'])
            && !it.ends_with(' ')
            && it.matches('(').count() == it.matches(')').count()
    };
    let scheme = match inside.split_once('@') {
        _ if is_address(inside) => "",
        Some((name, host)) if is_part(name) && is_part(host) && !name.starts_with('#') => "mailto:",
        _ => inside
            .strip_prefix('+')
            .filter(|it| is_phone_number(it))
            .map(|_| "tel:")?,
    };
    Some((Kind::Link, Some(format!("{scheme}{inside}"))))
}

fn is_id(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<u64>().is_ok()
}

fn is_widget(inside: &str) -> bool {
    let is_name = |name: &str, is_in_name: fn(char) -> bool| {
        !name.is_empty() && (name.chars()).all(|c| is_in_name(c) || c == '_' || c >= FIRST_STAND_IN)
    };
    let is_time = |it: &str| is_id(it.strip_prefix('-').unwrap_or(it));
    let is_command = |words: &str| {
        words.split(' ').count() <= 3
            && (words.split(' ')).all(|it| is_name(it, |c| c.is_alphanumeric() || c == '-'))
    };
    match Vec::from_iter(inside.splitn(4, ':'))[..] {
        ["id", page] => ["browse", "customize", "guide", "home", "linked-roles"].contains(&page),
        ["t", time] => is_time(time),
        ["t", time, style] => is_time(time) && style.len() == 1 && "tTdDfFsSR".contains(style),
        ["" | "a", name, id] => is_name(name, |c| c.is_ascii_alphanumeric()) && is_id(id),
        [command, id] => command.strip_prefix('/').is_some_and(is_command) && is_id(id),
        _ => false,
    }
}
