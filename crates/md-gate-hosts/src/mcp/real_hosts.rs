//! Keeps real hosts from a server, which might follow a URL and take a token along.
//!
//! Samples, examples and the source's literals all hold URLs, so this is done as they are sent.

/// Ends each host that a server is given, and is taken off again in its result.
const SUFFIX: &str = ".gate.invalid";
const RESERVED: [&str; 2] = [".invalid", ".example"];

/// `text` with each URL's host made one that cannot exist, but for the stand-in on `own_port`.
pub(super) fn hidden(text: &str, own_port: u16) -> String {
    let mut parts = text.split("://");
    let mut hidden = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_end = |c: char| c.is_whitespace() || "/?#\\\"<>".contains(c);
        let authority = part.split(is_end).next().unwrap_or_default();
        let start = authority.rfind('@').map_or(0, |at| at + 1);
        let is_in_name = |c: char| c.is_alphanumeric() || "-._%".contains(c);
        let rest = &authority[start..];
        let name = &rest[..rest.len() - rest.trim_start_matches(is_in_name).len()];
        // A last dot may end the sentence.
        let name = name.trim_end_matches('.');
        let is_own = ["127.0.0.1", "localhost"].map(|it| format!("{it}:{own_port}"));
        let is_harmless = RESERVED.iter().any(|it| name.ends_with(it))
            || is_own.iter().any(|it| it == rest)
            // An IPv6 address has no name, and the suffix before it leaves no valid URL.
            || name.is_empty() && !rest.starts_with('[');
        let (before, after) = part.split_at(start + name.len());
        hidden.extend(["://", before, if is_harmless { "" } else { SUFFIX }, after]);
    }
    hidden
}

pub(super) fn restored(text: &str) -> String {
    text.replace(SUFFIX, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_that_could_exist_is_changed() {
        for (text, expected) in [
            ("See https://example.com.", "See https://example.com%."),
            (
                r#"["http://a.test:81/b","wss://c.test"]"#,
                r#"["http://a.test%:81/b","wss://c.test%"]"#,
            ),
            (
                "(https://a.example@192.0.2.1)",
                "(https://a.example@192.0.2.1%)",
            ),
            (
                "https://a.example/?to=https://b.test",
                "https://a.example/?to=https://b.test%",
            ),
            ("http://[2001:db8::1]/", "http://%[2001:db8::1]/"),
            (
                "http://localhost:81/ http://localhost:80/",
                "http://localhost%:81/ http://localhost:80/",
            ),
            (
                "https://a.test@b.invalid/ file:///a",
                "https://a.test@b.invalid/ file:///a",
            ),
        ] {
            assert_eq!(hidden(text, 80), expected.replace('%', SUFFIX));
            assert_eq!(restored(&hidden(text, 80)), text);
        }
    }
}
