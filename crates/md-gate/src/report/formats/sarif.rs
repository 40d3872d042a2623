//! SARIF 2.1.0, with the parts that GitHub code scanning requires.

use std::collections::BTreeMap;

use md_gate_engine::Location;
use md_gate_io::read_text;
use md_gate_judge::{Level, Rule};
use md_safe::escape;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::labelled_lines;
use super::repository::{find, path_from_root};
use crate::report::{Cause, Finding, Job, Report, Verdict, printable, to_json};

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;

pub(crate) fn render(report: &Report) -> String {
    let kept = &report.causes[..report.causes.len().min(MOST_RESULTS)];
    let rules: BTreeMap<&str, &Finding> = kept
        .iter()
        .map(|cause| (cause.worst().rule.name(), cause.worst()))
        .collect();
    let left_out = report.causes.len() - kept.len();
    let errors = report
        .errors
        .iter()
        .map(|error| ("error", as_code(&printable(&error.to_string()))));
    let notes = errors.chain((left_out > 0).then(|| {
        (
            "warning",
            format!("{left_out} causes of the lowest severity are left out."),
        )
    }));
    let mut seen = Seen::default();
    to_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": report.tool.name,
                "semanticVersion": report.tool.version,
                "rules": rules.values().map(|finding| rule(finding)).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.verdict != Verdict::Error,
                "toolExecutionNotifications": notes.map(|(level, text)| json!({"level": level, "message": {"text": text}})).collect::<Value>(),
            }],
            "results": kept.iter().map(|cause| result(cause, report.command, &mut seen)).collect::<Value>(),
            "properties": {"checks": report.checks, "seed": report.seed, "commit": report.commit, "readers": report.readers},
        }],
    }))
}

fn rule(finding: &Finding) -> Value {
    let built_in = finding.rule.built_in();
    let explanation = built_in.map_or(finding.summary(), Rule::explanation);
    let help = format!(
        "{explanation}\n\n{}",
        built_in.map_or(finding.fix.as_str(), |rule| rule.remedy().text())
    );
    json!({
        "id": finding.rule,
        "shortDescription": {"text": finding.summary()},
        "fullDescription": {"text": explanation},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(finding)},
    })
}

#[derive(Default)]
struct Seen {
    /// By file, the length of each line in UTF-16 units, as SARIF counts columns.
    line_lengths: BTreeMap<String, Vec<usize>>,
    /// How many results each cause's id has had.
    ids: BTreeMap<String, usize>,
}

impl Seen {
    /// The whole line.
    fn region(&mut self, Location { file, line }: &Location) -> Value {
        let read = || {
            let text = read_text(file, std::fs::File::open(find(file)?).ok()?, None).ok()?;
            Some(
                text.lines()
                    .map(|line| line.encode_utf16().count())
                    .collect(),
            )
        };
        let lengths = self
            .line_lengths
            .entry(file.clone())
            .or_insert_with(|| read().unwrap_or_default());
        let length = lengths.get(line.saturating_sub(1)).unwrap_or(&0);
        json!({"startLine": line, "startColumn": 1, "endLine": line, "endColumn": length + 1})
    }
}

fn result(cause: &Cause, job: Job, seen: &mut Seen) -> Value {
    let times = *seen
        .ids
        .entry(cause.id.clone())
        .and_modify(|it| *it += 1)
        .or_insert(1);
    let lines = labelled_lines(cause, job)
        .into_iter()
        .map(|line| match line {
            (label, text) if text.contains('\n') => {
                format!("\n{label}:\n\n{}", escape::fence(&inert(&text)))
            }
            (label, text) => format!("\n{label}: {}", as_code(&text)),
        });
    json!({
        "ruleId": cause.worst().rule,
        "level": level(cause.worst()),
        "message": {"text": format!("{}.{}", cause.summary(), lines.collect::<String>())},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&cause.line().file)},
            "region": seen.region(cause.line()),
        }}],
        "partialFingerprints": {
            // The only one that GitHub reads. Its own hash of the line would merge a formatter's fields.
            "primaryLocationLineHash": format!("{}:{times}", cause.id),
            "mdGateFindingId/v1": cause.worst().id,
            "mdGateCauseId/v1": cause.id,
        },
    })
}

fn level(finding: &Finding) -> &'static str {
    if finding.level == Level::Error {
        "error"
    } else {
        "warning"
    }
}

/// Viewers render a message as Markdown.
fn as_code(text: &str) -> String {
    escape::code(&inert(text)).to_string()
}

/// SARIF itself reads `[text](target)` as a link and `{0}` as a placeholder.
fn inert(text: &str) -> String {
    text.replace("](", "]\\u{28}")
        .replace('{', "{{")
        .replace('}', "}}")
}

fn uri(file: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    utf8_percent_encode(&path_from_root(file), ENCODED).to_string()
}
