//! One self-contained page. It has no script, link or image, and its policy forbids them.

use super::preview::{preview, text};
use super::{checks_by_outcome, labelled_lines, provenance};
use crate::report::human::{by_field, subject};
use crate::report::{Finding, Report, Verdict, counted};

const STYLE: &str = include_str!("page.css");

pub(crate) fn render(report: &Report) -> String {
    let verdict = match report.verdict {
        Verdict::Pass => "pass",
        Verdict::Fail | Verdict::Error => "fail",
    };
    let errors: String = report
        .errors
        .iter()
        .map(|error| format!("<p class=fail>{}</p>\n", text(&error.to_string())))
        .collect();
    let findings = match report.findings.is_empty() {
        true => "<p>No findings.</p>".to_owned(),
        false => findings(&report.findings, report, true),
    };
    let accepted = match report.accepted.len() {
        0 => String::new(),
        number => format!(
            "<h2>Accepted by the baseline</h2>\n<details><summary>{}</summary>\n{}</details>",
            counted(number, "finding"),
            self::findings(&report.accepted, report, false)
        ),
    };
    let checks: String = (checks_by_outcome(report).iter())
        .map(|(outcome, names)| {
            format!("<tr><td>{}<td>{}\n", text(outcome), text(&names.join(", ")))
        })
        .collect();
    format!(
        "<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">
<meta name=viewport content=\"width=device-width, initial-scale=1\">
<title>md-gate report</title>
<style>{STYLE}</style>
<h1>md-gate</h1>
<p class='verdict {verdict}'>{sentence}</p>
<p class=quiet>{provenance}</p>
{errors}<h2>Findings</h2>
{findings}
{accepted}
<h2>Coverage</h2>
<div class=wide><table><tr><th>Formatter<th>Field<th>Contexts<th>Status
{coverage}</table></div>
<h2>Checks</h2>
<table><tr><th>Outcome<th>Checks
{checks}</table>
</html>
",
        sentence = text(&report.sentence()),
        provenance = text(&provenance(report)),
        coverage = coverage(report),
    )
}

/// A card for each field. If `unfold`, its worst finding starts open.
fn findings(all: &[Finding], report: &Report, unfold: bool) -> String {
    let cards = by_field(all).into_iter().map(|group| {
        let each = group
            .iter()
            .enumerate()
            .map(|(index, one)| finding(one, report, unfold && index == 0));
        format!(
            "<section><h3>{}</h3><p class=quiet>{}</p>\n{}</section>\n",
            with_code(&subject(group[0], report.command)),
            text(&group[0].location.to_string()),
            each.collect::<String>(),
        )
    });
    cards.collect()
}

fn finding(finding: &Finding, report: &Report, is_open: bool) -> String {
    let lines = labelled_lines(finding, report.command)
        .into_iter()
        .skip(1)
        .map(|(label, line)| {
            let value = match label.as_str() {
                "fix" => with_code(&line),
                "seen" => text(&line),
                _ => format!("<code>{}</code>", text(&line)),
            };
            format!("<dt>{}<dd>{value}\n", text(&label))
        });
    let pane = |title: &str, markdown: &str| {
        let page = preview(markdown, report.profile);
        format!(
            "<div class=pane><h4>{title}</h4><div class=page>{page}</div><pre class=source>{}</pre></div>\n",
            text(markdown)
        )
    };
    let evidence = finding.evidence.iter().filter(|_| {
        !finding
            .rule
            .built_in()
            .is_some_and(|rule| !rule.is_in_check())
    });
    let panes = evidence.map(|evidence| match &evidence.clean {
        Some(clean) => pane("With a plain word", clean) + &pane("With the input", &evidence.output),
        None => pane("As it renders", &evidence.output),
    });
    format!(
        "<details{}><summary><span class='badge {}'>{} {}</span> <code>{}</code> {}</summary>\n<dl>{}</dl><div class=panes>{}</div></details>\n",
        if is_open { " open" } else { "" },
        finding.severity,
        finding.severity,
        finding.level,
        text(finding.rule.name()),
        finding.summary(),
        lines.collect::<String>(),
        panes.collect::<String>(),
    )
}

fn coverage(report: &Report) -> String {
    let mut rows = String::new();
    for formatter in &report.formatters {
        let status = formatter.status.name();
        rows += &format!(
            "<tr class=first><td><code>{}</code><td><td><td class={status}>{status}\n",
            text(&formatter.name)
        );
        for field in &formatter.fields {
            rows += &format!(
                "<tr><td><td><code>{}</code><td>{}<td class={}>{}\n",
                text(&field.path),
                field.contexts_in_words(),
                field.status.name(),
                text(&report.status_in_words(formatter, field)),
            );
        }
    }
    rows
}

/// A sentence in which backticks mark code.
fn with_code(sentence: &str) -> String {
    let parts = sentence.split('`').map(text).enumerate();
    parts
        .map(|(index, part)| {
            if index % 2 == 1 {
                format!("<code>{part}</code>")
            } else {
                part
            }
        })
        .collect()
}
