//! One self-contained page. It has no script, link or image, and its policy forbids them.

use md_gate_judge::Rule;

use super::preview::{preview, text};
use super::{checks_by_outcome, labelled_lines, provenance};
use crate::report::details::subject;
use crate::report::{Cause, Report, Underlined, Verdict, causes, counted};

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
        false => cards(&report.causes, report, true),
    };
    let accepted = causes(&report.accepted);
    let accepted = match accepted.len() {
        0 => String::new(),
        number => format!(
            "<h2>Accepted by the baseline</h2>\n<details><summary>{}</summary>\n{}</details>",
            counted(number, "cause"),
            cards(&accepted, report, false)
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

/// A card for each cause.
fn cards(causes: &[Cause], report: &Report, is_open: bool) -> String {
    let cards = causes.iter().map(|cause| {
        format!(
            "<section><h3>{}</h3><p class=quiet>{}</p>\n{}</section>\n",
            with_code(&subject(cause, report.command)),
            text(&cause.location.to_string()),
            card(cause, report, is_open),
        )
    });
    cards.collect()
}

fn card(cause: &Cause, report: &Report, is_open: bool) -> String {
    let finding = cause.witness();
    let underlined = (finding.evidence.as_ref()).and_then(|it| it.underlined.as_ref());
    let lines = labelled_lines(cause, report.command)
        .into_iter()
        .skip(1)
        .map(|(label, line)| {
            let value = match (label, underlined) {
                ("fix", _) => with_code(&line),
                ("seen" | "breaks", _) => text(&line),
                ("output", Some(underlined)) => with_underline(underlined),
                _ => format!("<code>{}</code>", text(&line)),
            };
            format!("<dt>{label}<dd>{value}\n")
        });
    let pane = |title: &str, markdown: &str| {
        let page = preview(markdown, report.profile_of(&cause.formatter));
        format!(
            "<div class=pane><h4>{title}</h4><div class=page>{page}</div><pre class=source>{}</pre></div>\n",
            text(markdown)
        )
    };
    let evidence = finding
        .evidence
        .iter()
        .filter(|_| finding.rule.built_in().is_none_or(Rule::is_in_check));
    let panes = evidence.map(|evidence| match &evidence.clean {
        Some(clean) => pane("With a plain word", clean) + &pane("With the input", &evidence.output),
        None => pane("As it renders", &evidence.output),
    });
    format!(
        "<details{}><summary><span class='badge {}'>{} {}</span> <code>{}</code> {}</summary>\n<dl>{}</dl><div class=panes>{}</div></details>\n",
        if is_open { " open" } else { "" },
        cause.severity,
        cause.severity,
        cause.level,
        text(cause.worst().rule.name()),
        cause.summary(),
        lines.collect::<String>(),
        panes.collect::<String>(),
    )
}

fn with_underline(Underlined(lines): &Underlined) -> String {
    let lines = lines.iter().map(|pieces| {
        let each = pieces.iter().map(|piece| match piece.acts {
            true => format!("<u>{}</u>", text(&piece.text)),
            false => text(&piece.text),
        });
        format!("<code>{}</code>", each.collect::<String>())
    });
    lines.collect::<Vec<_>>().join("<br>")
}

fn coverage(report: &Report) -> String {
    let mut rows = String::new();
    for formatter in &report.formatters {
        let status = formatter.status.name();
        rows += &format!(
            "<tr class=first><td><code>{}</code><td><td><td class={status}>{}\n",
            text(&formatter.name),
            text(&formatter.status_in_words()),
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
