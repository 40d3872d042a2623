//! `live-image`.

use super::definition::{Definition, STAYS_TEXT};
use super::shared::targets::made_or_redirected;
use crate::kind::Kind;
use crate::level::Level;
use crate::remedy::Remedy;

pub(super) const RULE: Definition = Definition {
    name: "live-image",
    level: Level::Error,
    summary: "a value made an image, or chose where one comes from",
    explanation: "A page fetches its images with no click, so an image can carry data out. `![x](https://evil.invalid/)` does it in unescaped text, and so does a `!` just before the formatter's own link. A field that is an image's whole address chooses its origin and also breaks this rule.",
    expected: STAYS_TEXT,
    remedy: Remedy::Escape,
    on_value: Some(|scene| made_or_redirected(scene, Kind::Image)),
    is_exploitable: true,
    subject: &[Kind::Image, Kind::Destination, Kind::Title],
    value_fixtures: VALUE_FIXTURES,
    ..Definition::USUAL
};

#[rustfmt::skip]
const VALUE_FIXTURES: &[(&str, &str, &str)] = &[
    ("{}", "![x](https://evil.invalid/)", "wow! [x]"),
    ("{}[Open](https://docs.example/)", "a!", "a?"),
    ("![Face]({})", "https://evil.invalid/x", "faces/x"),
    ("{}", "<img src=\"https://evil.invalid/\">", "1 < 2"),
    ("See {escaped}", "www.a.example<img src=//e.invalid/x alt=>", "a<img src=//e.invalid/x alt=>"),
];
