//! The addresses that Telegram takes.

use std::ops::Range;

use crate::kind::Kind;
use crate::read::Message;

/// Makes a link of `source`. With no `address` of its own it is one only if its `label` is an address.
pub(super) fn add_link(
    message: &mut Message<'_>,
    source: Range<usize>,
    label: Range<usize>,
    address: Option<(String, Range<usize>)>,
) {
    let is_written = address.is_some();
    let (address, written) = address.unwrap_or_else(|| {
        let parts = message.shown(label.clone()).map(|(text, _)| text);
        (parts.collect(), label.end..label.end)
    });
    let live = completed(&address);
    if live.is_some() || is_written {
        let link = message.span(Kind::Link, source);
        link.is_dead = live.is_none();
        link.detail = Some((live.unwrap_or(address), written));
    }
}

/// Whether `address` names a custom emoji or a time.
pub(super) fn is_widget(address: &str) -> bool {
    let address = address.to_ascii_lowercase();
    let parameter = |host: &str, name: &str| {
        let rest = address.strip_prefix("tg:")?;
        let rest = rest.strip_prefix("//").unwrap_or(rest).strip_prefix(host)?;
        let query = rest.strip_prefix('/').unwrap_or(rest).strip_prefix('?')?;
        let mut pairs = query.split('#').next()?.split('&');
        pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    };
    parameter("emoji", "id").is_some_and(is_emoji_id)
        || (parameter("time", "unix").is_some_and(is_time)
            && parameter("time", "format").is_none_or(is_time_format))
}

pub(super) fn is_emoji_id(text: &str) -> bool {
    (text.parse::<i64>()).is_ok_and(|id| id != 0 && id.to_string() == text)
}

fn is_time(text: &str) -> bool {
    (text.parse::<i32>()).is_ok_and(|time| time > 0 && time.to_string() == text)
}

pub(super) fn is_time_format(text: &str) -> bool {
    matches!(text, "r" | "R") || text.chars().all(|c| "tTdDwW".contains(c))
}

/// `address` with its scheme, or `None` if Telegram drops it.
fn completed(address: &str) -> Option<String> {
    let (scheme, rest) = address.split_once(':').unwrap_or_default();
    let is = |names: &[&str]| names.iter().any(|it| scheme.eq_ignore_ascii_case(it));
    fn authority(rest: &str) -> &str {
        rest.split(['/', '?', '#']).next().unwrap_or_default()
    }
    if is(&["tg", "ton", "tonsite"]) {
        let host = authority(rest.strip_prefix("//").unwrap_or(rest));
        let host = host.strip_prefix('@').unwrap_or(host);
        let is_in_host = |c: char| {
            c.is_ascii_alphanumeric() || "-_".contains(c) || (c == '.' && is(&["tonsite"]))
        };
        return (!host.is_empty() && host.chars().all(is_in_host)).then(|| address.to_owned());
    }
    let has_scheme = rest.starts_with("//") && !scheme.contains(['/', '?', '#', '@', '[', ']']);
    match has_scheme {
        true => (is(&["http", "https"]) && is_web_authority(authority(&rest[2..])))
            .then(|| address.to_owned()),
        false => is_web_authority(authority(address)).then(|| format!("http://{address}")),
    }
}

fn is_web_authority(authority: &str) -> bool {
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (host, port) = (host.rsplit_once(':'))
        .filter(|(_, port)| !port.contains(']'))
        .unwrap_or((host, "80"));
    let is_plain = |text: &str, more: &str| {
        let is_allowed = |c: char| !c.is_ascii_control() && !" \"#/<>?@[\\]^`{|}".contains(c);
        let is_escape = |it: &str| it.bytes().take_while(u8::is_ascii_hexdigit).count() >= 2;
        text.chars()
            .all(|c| (is_allowed(c) && !more.contains(c)) || !c.is_ascii())
            && text.split('%').skip(1).all(is_escape)
    };
    let numeric = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    port.parse::<u16>().is_ok_and(|it| it > 0)
        && !port.starts_with('+')
        && match numeric {
            Some(it) => it.parse::<std::net::Ipv6Addr>().is_ok(),
            None => is_plain(user, "") && is_plain(host, ":") && host.contains('.') && host != ".",
        }
}
