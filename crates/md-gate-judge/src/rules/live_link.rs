//! `live-link`.

use super::definition::{Definition, STAYS_TEXT};
use super::shared::targets::made_or_redirected;
use crate::kind::Kind;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "live-link",
    level: Level::Error,
    summary: "a value made a link, or redirected one",
    explanation: "The value wrote an inline, reference, angle-bracket or HTML link, or changed where one of the formatter's leads: `a](https://evil.invalid/)` in a label does that. A field that holds a link's whole URL may lead to any website, unless the formatter declares `origins`.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(|scene| made_or_redirected(scene, Kind::Link)),
    is_exploitable: true,
    subject: &[Kind::Link, Kind::Destination, Kind::Title],
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "[A-F](x)", "[A-F] (x)"),
    ("[{}](https://docs.example/)", "a](https://evil.invalid/)b", "a[1]b"),
    ("[Open](https://docs.example{})", "@evil.invalid/", "/evil.invalid/"),
    ("{}", "[x]\n\n[x]: https://evil.invalid/", "[x]\n\nmore"),
    ("{}", "<https://evil.invalid/>", "a <- b"),
    ("![{}](a.png)", "a[b", "a[1]b"),
    ("{}\n\n[Docs]\n\n[docs]: https://docs.example/", "[docs]: /elsewhere", "(docs): /elsewhere"),
    ("[{}] [a]\n\n[{}]: /one\n[a]: /two", "A", "b"),
];
