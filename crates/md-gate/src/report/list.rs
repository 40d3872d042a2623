//! `list`: each formatter's fields, their contexts and their status.

use md_gate_judge::Rule;

use super::{Finding, Report, printable};

pub(crate) fn render(report: &Report) -> String {
    let mut text = String::new();
    for formatter in &report.formatters {
        let heading = format!(
            "{}: {} ({})",
            formatter.name,
            formatter.status_in_words(),
            formatter.location
        );
        text += &format!("formatter {}\n", printable(&heading));
        let is_about_whole = |it: &&Finding| it.formatter == formatter.name && it.field.is_none();
        let whole = report
            .findings
            .iter()
            .chain(&report.accepted)
            .filter(is_about_whole);
        for finding in whole.filter(|it| it.is(Rule::Unresolved)) {
            text += &format!("  {}\n", printable(&finding.observed));
        }
        let rows: Vec<[String; 3]> = (formatter.fields.iter())
            .map(|field| {
                [
                    printable(&field.path),
                    field.contexts_in_words(),
                    printable(&report.status_in_words(formatter, field)),
                ]
            })
            .collect();
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let (path_width, contexts_width) = (width(0), width(1));
        for [path, contexts, status] in &rows {
            text += &format!("  - {path:path_width$}  {contexts:contexts_width$}  {status}\n");
        }
    }
    text + "\n" + &report.sentence() + "\n"
}
