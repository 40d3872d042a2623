//! The numbers to try where a schema has one.

use super::Json;
use super::schema::Kind;
use super::tree::Sample;
use crate::input::branch::{FINITE, NUMBERS};

pub(super) fn sample(kind: &Kind<'_>, given: Option<&Json>) -> Sample {
    let others = allowed(kind);
    let example = || kind.example().filter(|it| allows(kind, &it.to_string()));
    let first = given.or_else(example).map(Json::to_string);
    let first = first.or_else(|| others.first().cloned());
    Sample::number(
        first.as_deref().unwrap_or(NUMBERS[0]),
        others.iter().map(String::as_str),
    )
}

/// The usual numbers and the bounds. One that is forbidden gives way to the nearest step.
pub(super) fn allowed(kind: &Kind<'_>) -> Vec<String> {
    const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
    let bounds = BOUNDS.into_iter().flat_map(|key| kind.all(key));
    let bounds = Vec::from_iter(bounds.filter(|it| it.as_f64().is_some()));
    let steps = || kind.all("multipleOf").filter_map(Json::as_f64);
    // A multiple of every step, if not always the least.
    let step = steps().filter(|it| *it > 0.0).product::<f64>();
    let whole = (1..=1000)
        .map(|times| step * f64::from(times))
        .find(is_whole);
    let step = (whole.filter(|_| kind.type_name == Some("integer"))).unwrap_or(step);
    let middle = bounds.iter().filter_map(|it| it.as_f64()).sum::<f64>() / 2.0;

    let usual = NUMBERS[..FINITE].iter().map(|text| (*text).to_owned());
    let mut all = Vec::new();
    for wanted in usual.chain(bounds.iter().map(|it| it.to_string())) {
        let count = (wanted.parse::<f64>().unwrap_or_default() / step).round();
        let is_bound = bounds.iter().any(|it| it.to_string() == wanted);
        let moves = [0.0, 1.0, -1.0].map(|by| written((count + by) * step));
        let moves = (moves.into_iter()).filter(|_| is_bound || steps().next().is_some());
        let nearest = std::iter::once(wanted)
            .chain(moves)
            .find(|it| allows(kind, it));
        all.extend(nearest.filter(|it| !all.contains(it)));
    }
    all.extend(Some(written(middle)).filter(|it| all.is_empty() && allows(kind, it)));
    all
}

/// Without the error that binary fractions add: 3 × 0.1 is 0.3.
fn written(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    (rounded + 0.0).to_string()
}

fn is_whole(number: &f64) -> bool {
    (number - number.round()).abs() <= number.abs().min(1e6) * 1e-14
}

fn allows(kind: &Kind<'_>, text: &str) -> bool {
    let number: f64 = text.parse().unwrap_or_default();
    let holds = |key, test: &dyn Fn(f64) -> bool| kind.all(key).filter_map(Json::as_f64).all(test);
    // In draft 4 a flag makes the plain bound exclusive.
    let is_open = |key| kind.get(key) == Some(&Json::Bool(true));
    (kind.type_name != Some("integer") || number.fract() == 0.0)
        && holds("minimum", &|it| {
            number > it || (number == it && !is_open("exclusiveMinimum"))
        })
        && holds("maximum", &|it| {
            number < it || (number == it && !is_open("exclusiveMaximum"))
        })
        && holds("exclusiveMinimum", &|it| number > it)
        && holds("exclusiveMaximum", &|it| number < it)
        && holds("multipleOf", &|it| is_whole(&(number / it)))
}
