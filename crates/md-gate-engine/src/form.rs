//! The fixed text around a marker or a probe.

use md_gate_judge::Origin;

const SITE: &str = "https://site.example/";

/// How a marker or a probe becomes a value that the field accepts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Form {
    Text,
    /// After an origin and a `/`.
    Address(String),
    Wrapped {
        before: String,
        after: String,
    },
    /// The type takes no text of ours: a date, say, or a UUID.
    Fixed(String),
}

impl Form {
    /// On the first declared origin, which a formatter that checks origins accepts.
    pub(crate) fn address(origins: &[Origin]) -> Self {
        Self::Address(
            origins
                .first()
                .map_or(SITE.to_owned(), |origin| format!("{origin}/")),
        )
    }

    /// On the origin of `sample`, if that is a web address.
    pub(crate) fn address_like(sample: &str) -> Option<Self> {
        let origin =
            Origin::of(sample).filter(|origin| origin.is_web() && sample.starts_with("http"))?;
        Some(Self::Address(format!("{origin}/")))
    }

    pub(crate) fn wrapped(text: &str) -> Option<Self> {
        let (before, after) = text
            .split_once("{}")
            .filter(|(_, after)| !after.contains("{}"))?;
        Some(Self::around(before, after))
    }

    pub(crate) fn around(before: &str, after: &str) -> Self {
        Self::Wrapped {
            before: before.to_owned(),
            after: after.to_owned(),
        }
    }

    /// Long enough for a formatter that takes the first characters of a hash.
    pub(crate) fn padded(marker: &str) -> Self {
        Self::Wrapped {
            before: String::new(),
            after: String::from_iter(marker.chars().next_back()).repeat(60),
        }
    }

    /// The forms to try, in order, on a type that validates its string.
    pub(crate) fn well_known(index: usize, origins: &[Origin]) -> Option<Self> {
        const WRAPPED: [&str; 2] = ["1.2.3-{}", "{}@site.example"];
        const FIXED: [&str; 13] = [
            "2030-01-02T03:04:05Z",
            "2030-01-02T03:04:05",
            "2030-01-02",
            "03:04:05",
            "2030-01-02 03:04:05.0 +00:00:00",
            "2030-01-02 03:04:05.0",
            "Wed, 02 Jan 2030 03:04:05 +0000",
            "00000000-0000-4000-8000-000000000001",
            "192.0.2.1",
            "192.0.2.1:80",
            "0123456789abcdef0123456789abcdef01234567",
            // Before the number, so that a `char` is not taken for one.
            "x",
            "1",
        ];
        match index {
            0 => Some(Self::Text),
            1 => Some(Self::address(origins)),
            2 | 3 => Self::wrapped(WRAPPED[index - 2]),
            _ => Some(Self::Fixed((*FIXED.get(index - 4)?).to_owned())),
        }
    }

    /// For a JSON Schema's `format`.
    pub(crate) fn of_format(format: &str) -> Option<Self> {
        let fixed = match format {
            "uri" | "url" | "iri" | "multi-host-uri" => return Some(Self::address(&[])),
            "email" | "idn-email" => return Self::wrapped("{}@site.example"),
            "name-email" => return Self::wrapped("{} <ann@site.example>"),
            "hostname" | "idn-hostname" => return Self::wrapped("{}.example"),
            "json-pointer" => return Self::wrapped("/{}"),
            "json-string" => return Self::wrapped("\"{}\""),
            "date-time" => "2030-01-02T03:04:05Z",
            "date" => "2030-01-02",
            "time" => "03:04:05Z",
            "duration" | "time-delta" => "P1DT2H",
            "uuid" | "guid" => "00000000-0000-4000-8000-000000000001",
            "uuid1" | "uuid3" | "uuid4" | "uuid5" | "uuid6" | "uuid7" | "uuid8" => {
                &format!("00000000-0000-{}000-8000-000000000001", &format[4..])
            }
            "ipv4" | "ipvanyaddress" => "192.0.2.1",
            "ipv6" => "2001:db8::1",
            "ipv4network" | "ipv4interface" | "ipvanynetwork" | "ipvanyinterface" | "cidrv4" => {
                "192.0.2.0/24"
            }
            "ipv6network" | "ipv6interface" | "cidrv6" => "2001:db8::/32",
            "byte" | "base64" | "base64url" => "YTE0",
            "fraction" => "1/2",
            _ => return None,
        };
        Some(Self::Fixed(fixed.to_owned()))
    }

    /// Its text before and after what it holds.
    pub(crate) fn sides(&self) -> [&str; 2] {
        match self {
            Self::Wrapped { before, after } => [before, after],
            Self::Address(origin) => [origin, ""],
            _ => ["", ""],
        }
    }

    pub(crate) fn holding(&self, text: &str) -> String {
        match self {
            Self::Fixed(value) => value.clone(),
            _ => self.sides().join(text),
        }
    }

    /// What lies `around` a marker, less this form's text on each side where that shows whole.
    pub(crate) fn beyond<'t>(&self, around: [&'t str; 2]) -> [&'t str; 2] {
        let spellings = |c: char| [format!("\\{c}"), format!("%{:02X}", c as u32), c.into()];
        let ([before, after], [left, right]) = (self.sides(), around);
        let escaped_before = || {
            let strip = |rest: &'t str, c| spellings(c).iter().find_map(|it| rest.strip_suffix(it));
            before.chars().rev().try_fold(left, strip)
        };
        let escaped_after = || {
            let strip = |rest: &'t str, c| spellings(c).iter().find_map(|it| rest.strip_prefix(it));
            after.chars().try_fold(right, strip)
        };
        [
            (left.strip_suffix(before).or_else(escaped_before)).unwrap_or(left),
            (right.strip_prefix(after).or_else(escaped_after)).unwrap_or(right),
        ]
    }

    /// The part of `value` that [`Form::holding`] would have been given.
    pub(crate) fn content<'v>(&self, value: &'v str) -> Option<&'v str> {
        let [before, after] = self.sides();
        match self {
            Self::Fixed(_) => None,
            _ => value.strip_prefix(before)?.strip_suffix(after),
        }
    }
}

/// Whether `value` is a date, a time, a number, a UUID or a hash: digits, and the few letters
/// and signs that such forms have between them.
pub fn is_numeric(value: &str) -> bool {
    const NAMES: &str = "mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov \
                         dec gmt utc am pm";
    let is_part = |word: &str| {
        let is_digit = |c: char| c.is_ascii_hexdigit() || "TZPYMHS".contains(c);
        word.chars().all(is_digit) || NAMES.split(' ').any(|it| it.eq_ignore_ascii_case(word))
    };
    value.contains(|c: char| c.is_ascii_digit())
        && value
            .split(['-', '+', ':', '.', ',', '/', ' '])
            .all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_side_that_shows_whole_is_passed_over() {
        let form = Form::around("fix #1 ", " (x)");
        assert_eq!(form.beyond(["- fix \\#1 ", "%20(x)](y)"]), ["- ", "](y)"]);
        let changed = ["- **fix** #1 ", " (…"];
        assert_eq!(form.beyond(changed), changed);
    }
}
