//! A cause as labelled lines, which every format for people is made of. Each is safe to print.

use md_gate_judge::is_control;

use super::{Cause, Finding, Job, clip, listed, printable, quoted};

/// A label and its text. Only `output` has several lines.
pub(crate) type Detail = (&'static str, String);

/// Such as "formatter `issue`, field `title`, table-cell".
pub(crate) fn subject(cause: &Cause, job: Job) -> String {
    let (whole, part) = job.nouns();
    let mut subject = format!("{whole} `{}`", cause.formatter);
    let fields: Vec<String> = cause.fields().iter().map(|it| format!("`{it}`")).collect();
    match &fields[..] {
        [] => {}
        [field] => subject += &format!(", {part} {field}"),
        _ => subject += &format!(", {part}s {}", listed(&fields)),
    }
    subject.extend(cause.contexts.iter().map(|context| format!(", {context}")));
    printable(&subject)
}

/// What shows the cause, and what else is known of it.
pub(crate) fn of_cause(cause: &Cause) -> Vec<Detail> {
    let rules = cause.rules.iter().map(|rule| printable(rule.name()));
    let sources: Vec<String> = cause.sources.iter().map(ToString::to_string).collect();
    let rest = [
        ("gets through", characters(cause)),
        (
            "breaks",
            Vec::from_iter(rules.filter(|_| cause.rules.len() > 1)).join(", "),
        ),
        ("look at", printable(&listed(&sources))),
    ];
    let mut details = of_witness(cause.witness());
    details.extend(rest.into_iter().filter(|(_, text)| !text.is_empty()));
    details
}

pub(crate) fn of_witness(finding: &Finding) -> Vec<Detail> {
    let mut details: Vec<Detail> = Vec::new();
    details.extend(finding.input.iter().map(|input| ("input", quoted(input))));
    details.extend(finding.with.iter().map(|partner| {
        let text = format!(
            "`{}` = {}",
            printable(&partner.field),
            quoted(&partner.input)
        );
        ("with", text)
    }));
    if !finding.shape.is_empty() {
        // More are mostly left where the search for the needed ones was cut short.
        const MOST_ARMS: usize = 8;
        let arms = (finding.shape.iter()).map(|(branch, arm)| format!("{branch} = {arm}"));
        let when = match arms.len() {
            ..=MOST_ARMS => arms.collect::<Vec<_>>().join(", "),
            count => {
                format!("some or all of {count} branches, which the JSON report lists as `shape`")
            }
        };
        details.push(("when", printable(&when)));
    }
    details.extend(finding.evidence.iter().map(|evidence| {
        let plain = || printable(&clip(evidence.excerpt.trim_end(), 160));
        match (&evidence.underlined, &evidence.clean) {
            (Some(underlined), _) => ("output", underlined.with_carets()),
            (None, Some(_)) => ("output", plain()),
            (None, None) => ("line", plain()),
        }
    }));
    let by = match finding.readers.is_empty() {
        true => String::new(),
        false => format!(" ({})", finding.readers.join(", ")),
    };
    details.push(("seen", printable(&format!("{}{by}", finding.observed))));
    details
}

fn characters(cause: &Cause) -> String {
    let (controls, others): (Vec<char>, Vec<char>) =
        cause.characters.iter().partition(|c| is_control(**c));
    let name = |c: &char| match c {
        ' ' => "space".to_owned(),
        _ => printable(c.encode_utf8(&mut [0; 4])),
    };
    let mut names: Vec<String> = others.iter().map(name).collect();
    match controls.len() {
        0..=8 => names.extend(controls.iter().map(name)),
        number => names.push(format!("{number} control characters")),
    }
    names.join(" ")
}
