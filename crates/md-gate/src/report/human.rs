//! The `human` format, which reads like a compiler's messages.

use annotate_snippets::{Group, Level as Label, Origin, Renderer};
use md_gate_judge::Level;

use super::{Finding, Job, Report, printable, quoted};

/// With ANSI styles if `styled`. The findings of one field stand together, the worst first.
pub(crate) fn render(report: &Report, styled: bool) -> String {
    let renderer = if styled {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let mut text = String::new();
    for group in by_field(&report.findings) {
        text += &renderer.render(&diagnostic(&group, report.command));
        text += "\n\n";
    }
    text + &report.sentence() + "\n"
}

pub(crate) fn by_field(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut indexes = std::collections::BTreeMap::new();
    for finding in findings {
        let key = (&finding.formatter, &finding.field, &finding.location);
        let index = *indexes.entry(key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn diagnostic<'a>(findings: &[&'a Finding], job: Job) -> Vec<Group<'a>> {
    // Beside an error, a field's warnings are a footnote: one escaper mends them all.
    let (findings, lesser) = findings.split_at(
        findings
            .iter()
            .take_while(|each| each.level == Level::Error)
            .count()
            .max(1),
    );
    let mut groups: Vec<Group<'a>> = Vec::new();
    let mut fixes: Vec<&str> = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        let label = label(finding);
        let title = if index == 0 {
            label.primary_title(finding.summary())
        } else {
            label.secondary_title(finding.summary())
        };
        let mut group = Group::with_title(title.id(printable(finding.rule.name())));
        let mut notes = details(finding);
        if index == 0 {
            group = group.element(
                Origin::path(printable(&finding.location.file)).line(finding.location.line),
            );
        }
        if job != Job::Lint && (index == 0 || finding.context != findings[0].context) {
            notes.insert(0, ("in".to_owned(), subject(finding, job)));
        }
        let note = |(name, text): (String, String)| Label::NOTE.with_name(name).message(text);
        group = group.elements(notes.into_iter().map(note));
        if !fixes.contains(&finding.fix.as_str()) {
            fixes.push(&finding.fix);
            group = group.element(
                Label::HELP
                    .with_name("fix")
                    .message(printable(&finding.fix)),
            );
        }
        groups.push(group);
    }
    let in_brief = lesser.iter().map(|finding| {
        let input = finding
            .input
            .as_ref()
            .map(|input| format!(", given {}", quoted(input)));
        let text = format!(
            "{}{}",
            printable(&finding.observed),
            input.unwrap_or_default()
        );
        Group::with_title(
            label(finding)
                .secondary_title(text)
                .id(printable(finding.rule.name())),
        )
    });
    groups.extend(in_brief);
    groups
}

fn label(finding: &Finding) -> Label<'static> {
    if finding.level == Level::Error {
        Label::ERROR
    } else {
        Label::WARNING
    }
}

/// Such as "formatter `issue`, field `title`, table-cell".
pub(crate) fn subject(finding: &Finding, job: Job) -> String {
    let (whole, part) = job.nouns();
    let mut subject = format!("{whole} `{}`", finding.formatter);
    subject.extend(
        finding
            .field
            .as_ref()
            .map(|field| format!(", {part} `{field}`")),
    );
    subject.extend(finding.context.map(|context| format!(", {context}")));
    printable(&subject)
}

/// The evidence as labelled lines, each safe to print.
pub(crate) fn details(finding: &Finding) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    let mut add = |name: &str, text: String| lines.push((printable(name), text));
    if let Some(input) = &finding.input {
        add("input", quoted(input));
    }
    for partner in &finding.with {
        add(
            "with",
            format!(
                "`{}` = {}",
                printable(&partner.field),
                quoted(&partner.input)
            ),
        );
    }
    if !finding.shape.is_empty() {
        let arms = finding
            .shape
            .iter()
            .map(|(branch, arm)| format!("{branch} = {arm}"));
        add("when", printable(&arms.collect::<Vec<_>>().join(", ")));
    }
    if let Some(evidence) = &finding.evidence {
        let name = if evidence.clean.is_some() {
            "output"
        } else {
            "line"
        };
        add(
            name,
            printable(&super::printable::clip(evidence.excerpt.trim_end(), 160)),
        );
    }
    let by = if finding.readers.is_empty() {
        String::new()
    } else {
        format!(" ({})", finding.readers.join(", "))
    };
    add("seen", printable(&format!("{}{by}", finding.observed)));
    lines
}
