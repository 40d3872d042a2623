//! What counts as a secret. `docs/security.md` has the same list.

const PASSWORDS: [&str; 3] = ["password", "passwd", "passphrase"];
const TOKENS: [&str; 11] = [
    "token",
    "secret",
    "credential",
    "authorization",
    "cookie",
    "sessionid",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "signature",
];
/// Last words that mean something else in data, as an issue's `key` does.
const IN_SETTINGS: [&str; 6] = ["key", "sig", "auth", "pass", "pwd", "pat"];
const TOKEN_STARTS: [&str; 15] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xox",
    "sk-",
    "sk_live_",
    "AKIA",
    "AIza",
    "npm_",
    "pypi-",
    "eyJ",
];
/// Of a token that is known by its form alone.
const SHORTEST_TOKEN: usize = 20;
const QUOTES: [char; 2] = ['"', '\''];

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Other,
    Token,
    Password,
}

impl Name {
    pub(super) fn of_key(key: &str) -> Self {
        let mut name = key.to_ascii_lowercase();
        name.retain(|c| c.is_ascii_alphabetic());
        let has =
            |ends: &[&str]| (ends.iter()).any(|end| name.trim_end_matches('s').ends_with(end));
        match (has(&PASSWORDS), has(&TOKENS)) {
            (true, _) => Self::Password,
            (_, true) => Self::Token,
            _ => Self::Other,
        }
    }

    pub(super) fn of_setting(name: &str) -> Self {
        let last = name.rsplit(['_', '-']).next().unwrap_or_default();
        match Self::of_key(name) {
            // The working folder, and a count of a model's tokens.
            _ if name == "PWD" || last.eq_ignore_ascii_case("tokens") => Self::Other,
            Self::Other if IN_SETTINGS.iter().any(|it| it.eq_ignore_ascii_case(last)) => {
                Self::Token
            }
            other => other,
        }
    }
}

pub(super) fn in_text(text: &str) -> Vec<(Name, &str)> {
    let after = |mark| {
        text.match_indices(mark)
            .map(move |(at, _)| &text[at + str::len(mark)..])
    };
    let bearers = after("Bearer ").map(unquoted);
    let keys = after("PRIVATE KEY-----").step_by(2);
    let tokens = (text
        .split(|c| !is_in_name(c))
        .filter(|it| has_token_start(it)))
    .chain(
        text.split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|it| is_random(it)),
    )
    .chain(bearers.filter(|it| !it.chars().all(|c| c.is_ascii_lowercase())))
    .chain(keys.filter_map(|it| it.split('-').next()));
    let assignments = text.match_indices(['=', ':']);
    (tokens.map(|token| (Name::Token, token)))
        .chain(after("://").filter_map(in_user_info).flatten())
        .chain(assignments.filter_map(|(at, sign)| assigned(&text[..at], sign, &text[at + 1..])))
        .collect()
}

/// The password, and the user if that is a token.
fn in_user_info(rest: &str) -> Option<[(Name, &str); 2]> {
    let mut parts = rest.split(|c: char| c.is_whitespace() || "/?#".contains(c));
    let (info, _) = parts.next()?.rsplit_once('@')?;
    let (user, password) = info.split_once(':').unwrap_or((info, ""));
    let is_token = user.len() >= SHORTEST_TOKEN || !info.contains(':');
    Some([
        (Name::Password, password),
        (Name::Token, if is_token { user } else { "" }),
    ])
}

/// `name=value`, or a quoted value after `name =` or `name:`. Prose and code have the other forms.
fn assigned<'t>(before: &str, sign: &str, after: &'t str) -> Option<(Name, &'t str)> {
    let written = before.trim_end_matches([' ', '"', '\'']);
    let written = written.rsplit(|c| !is_in_name(c)).next()?;
    let name = if sign == "=" {
        Name::of_setting(written)
    } else {
        Name::of_key(written)
    };
    if name == Name::Other {
        return None;
    }
    match after.trim_start_matches(' ').strip_prefix(QUOTES) {
        Some(quoted) => Some((name, quoted.split(['"', '\'', '\n']).next()?)),
        None => (sign == "=").then(|| (name, unquoted(after))),
    }
}

fn unquoted(text: &str) -> &str {
    let end = text.find(|c: char| c.is_whitespace() || "&#;,\"'`<>()[]{}|".contains(c));
    &text[..end.unwrap_or(text.len())]
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn has_token_start(word: &str) -> bool {
    // A name such as `npm_package_version` has no long part.
    word.len() >= SHORTEST_TOKEN
        && TOKEN_STARTS.iter().any(|start| word.starts_with(start))
        && word.split(['_', '-']).any(|part| part.len() > 12)
}

/// It changes between small letters, capitals and digits more often than a name in camel case does.
fn is_random(word: &str) -> bool {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = word.as_bytes().windows(2);
    word.len() >= SHORTEST_TOKEN
        && word.contains(char::is_uppercase)
        && word.contains(char::is_lowercase)
        && 5 * pairs
            .filter(|pair| kind(&pair[0]) != kind(&pair[1]))
            .count()
            > 2 * word.len()
}
