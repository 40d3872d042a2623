//! The `human` format, which reads like a compiler's messages.

use std::collections::HashMap;

use annotate_snippets::{Group, Level as Label, Origin, Renderer};
use md_gate_judge::{Context, Level, Rule};

use super::details::{Detail, of_cause, of_witness, subject};
use super::{Cause, Finding, Job, Report, listed, printable};

/// A longer fix is given once, and then referred to.
const LONGEST_REPEATED_FIX: usize = 200;
const DECLARE_INSTEAD: &str = "note: If a field is meant to hold Markdown, declare it and run again: as `inline` if it is a title or a commit subject, or as `markdown` if it is a body.";
const MEANT_TO_PING: &str = "note: An escaper stops every ping. If a field is meant to ping and only you choose its value, leave it unescaped and declare it `trusted`.";

#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub(crate) has_colour: bool,
    /// Every witness is shown, and not only each cause's plainest.
    pub(crate) is_verbose: bool,
}

pub(crate) fn render(report: &Report, style: Style) -> String {
    let renderer = match style.has_colour {
        true => Renderer::styled(),
        false => Renderer::plain(),
    };
    let (mut text, mut fixes) = (String::new(), HashMap::new());
    for cause in &report.causes {
        let first: &Cause = fixes.entry(&cause.fix).or_insert(cause);
        let fix = match &first.field {
            Some(field) if first.id != cause.id && cause.fix.len() > LONGEST_REPEATED_FIX => {
                printable(&format!(
                    "As for `{field}` of `{}`, above.",
                    first.formatter
                ))
            }
            _ => cause.printable_fix(),
        };
        let mut groups = vec![diagnostic(cause, &fix, report.command)];
        let others = (cause.findings.iter()).filter(|it| !std::ptr::eq(*it, cause.witness()));
        groups.extend(others.filter(|_| style.is_verbose).map(witness));
        text += &renderer.render(&groups);
        text += "\n\n";
    }
    if report.causes.iter().any(may_be_markdown) {
        text = text + DECLARE_INSTEAD + "\n\n";
    }
    if report.findings.iter().any(pings) {
        text = text + MEANT_TO_PING + "\n\n";
    }
    for note in &report.notes {
        text += &format!("note: {}\n\n", printable(note));
    }
    for (reason, names) in report.unjudged() {
        text += &format!("note: {reason}: {}\n\n", listed(&names));
    }
    text + &report.sentence() + "\n"
}

fn diagnostic(cause: &Cause, fix: &str, job: Job) -> Group<'static> {
    let title = label(cause.level).primary_title(cause.summary());
    let origin = Origin::path(printable(&cause.location.file)).line(cause.location.line);
    let place = (job != Job::Lint).then(|| ("in", subject(cause, job)));
    Group::with_title(title.id(printable(cause.worst().rule.name())))
        .element(origin)
        .elements(place.into_iter().chain(of_cause(cause)).map(note))
        .element(Label::HELP.with_name("fix").message(fix.to_owned()))
}

fn witness(finding: &Finding) -> Group<'static> {
    let title = label(finding.level).secondary_title(finding.summary());
    let field = finding.field.iter().map(|field| format!("`{field}`"));
    let place: Vec<String> = field
        .chain(finding.context.map(|it| it.to_string()))
        .collect();
    let place = ("in", printable(&place.join(", ")));
    Group::with_title(title.id(printable(finding.rule.name())))
        .elements([place].into_iter().chain(of_witness(finding)).map(note))
}

fn note((name, text): Detail) -> annotate_snippets::Message<'static> {
    Label::NOTE.with_name(name).message(text)
}

fn label(level: Level) -> Label<'static> {
    match level {
        Level::Error => Label::ERROR,
        Level::Warning | Level::Off => Label::WARNING,
    }
}

fn pings(finding: &Finding) -> bool {
    finding.is(Rule::Mention) && finding.level == Level::Error
}

/// Whether the field's code spans show as such today, which an escaper for text would end.
fn may_be_markdown(cause: &Cause) -> bool {
    let is_text = |context: &Context| !matches!(context, Context::CodeSpan | Context::Fence);
    cause.characters.contains(&'`') && cause.contexts.iter().any(is_text)
}
