//! Applies the `allow` comments and the choice of contexts, and lists the findings.

use super::Case;
use super::evidence::Writer;
use super::ruling::Ruling;
use super::wording::{self, Wording};
use crate::index::{FunctionId, name_of};
use crate::{Finding, Function, Hole, Rule, Safety};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

pub(super) fn report(
    case: &Case<'_>,
    writers: &[Writer<'_>],
    rulings: &[Ruling],
) -> (Vec<Finding>, Vec<Function>) {
    let mut by_function: BTreeMap<FunctionId, Vec<&Ruling>> = BTreeMap::new();
    for ruling in rulings {
        by_function
            .entry(case.flow.sites[ruling.site].function)
            .or_default()
            .push(ruling);
    }
    let mut report = Report {
        case,
        findings: Vec::new(),
        used_allows: HashSet::new(),
    };
    let mut functions = Vec::new();
    for writer in writers {
        let rulings = by_function.remove(&writer.id).unwrap_or_default();
        let is_formatter = writer.summary.fills_builder
            || writer.summary.has_markup && writer.holes.iter().any(|(hole, _)| hole.is_runtime());
        if is_formatter && case.index[writer.id].signature.is_some() {
            report.check_registration(writer.id);
        }
        if is_formatter || rulings.iter().any(|ruling| ruling.hole.is_runtime()) {
            functions.push(report.function(writer.id, rulings));
        }
    }
    report.add_stale_allows();
    functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    (merged(report.findings), functions)
}

struct Report<'a> {
    case: &'a Case<'a>,
    findings: Vec<Finding>,
    /// By file and position among its comments.
    used_allows: HashSet<(usize, usize)>,
}

impl Report<'_> {
    fn function(&mut self, id: FunctionId, rulings: Vec<&Ruling>) -> Function {
        let case = self.case;
        let function = &case.index[id];
        // Every ruling is looked at before any is left out, so that no comment seems unused.
        let mut judged: Vec<_> = rulings
            .into_iter()
            .map(|ruling| (self.safety(function.file, ruling), ruling))
            .collect();
        judged.sort_by_key(|(safety, ruling)| {
            let site = &case.flow.sites[ruling.site];
            (
                site.line,
                site.column,
                ruling.site,
                Reverse(*safety),
                ruling.placement,
            )
        });
        let (mut holes, mut seen) = (Vec::new(), HashSet::new());
        for (safety, ruling) in judged {
            let Some(context) = ruling.placement.among(&case.options.contexts) else {
                continue;
            };
            if !seen.insert((ruling.site, context)) {
                continue;
            }
            let site = &case.flow.sites[ruling.site];
            holes.push(Hole {
                line: site.line,
                column: site.column,
                expression: site.expression.clone(),
                context,
                safety,
            });
            let rule = match safety {
                Safety::Unescaped => Rule::UnescapedValue,
                Safety::Unresolved => Rule::UnresolvedValue,
                Safety::Safe | Safety::Allowed => continue,
            };
            let finding = self.finding(
                rule,
                function.file,
                (site.line, site.column),
                &site.expression,
                wording::value(case, ruling),
            );
            self.findings.push(Finding {
                function: function.name.clone(),
                context: Some(context),
                ..finding
            });
        }
        Function {
            file: case.files[function.file].path.to_owned(),
            line: function.ident.span().start().line,
            name: function.name.clone(),
            registered: case.reach.reached.contains(&id),
            holes,
        }
    }

    /// A comment may name any expression in its file that the value passes through.
    fn safety(&mut self, file: usize, ruling: &Ruling) -> Safety {
        let case = self.case;
        let sites = ruling.hole.trail.iter().map(|site| &case.flow.sites[*site]);
        let expressions: Vec<_> = sites
            .filter(|site| case.index[site.function].file == file)
            .map(|site| site.expression.as_str())
            .collect();
        match ruling.reason.safety() {
            Safety::Safe => Safety::Safe,
            _ if self.is_excused(file, &expressions) => Safety::Allowed,
            safety => safety,
        }
    }

    fn is_excused(&mut self, file: usize, expressions: &[&str]) -> bool {
        let allows = self.case.files[file].allows.iter().enumerate();
        let matching: Vec<_> = allows
            .filter(|(_, allow)| {
                expressions
                    .iter()
                    .any(|expression| allow.excuses(expression))
            })
            .collect();
        self.used_allows
            .extend(matching.iter().map(|(at, _)| (file, *at)));
        !matching.is_empty()
    }

    fn check_registration(&mut self, id: FunctionId) {
        let function = &self.case.index[id];
        let name = name_of(function.ident);
        if !self.case.reach.reached.contains(&id)
            && !self.is_excused(function.file, &[&name, &function.name])
        {
            let start = function.ident.span().start();
            let finding = self.finding(
                Rule::Unregistered,
                function.file,
                (start.line, start.column + 1),
                &name,
                wording::unregistered(&function.name),
            );
            self.findings.push(Finding {
                function: function.name.clone(),
                ..finding
            });
        }
    }

    fn add_stale_allows(&mut self) {
        for (file, parsed) in self.case.files.iter().enumerate() {
            for (at, allow) in parsed.allows.iter().enumerate() {
                if !self.used_allows.contains(&(file, at)) {
                    let finding = self.finding(
                        Rule::StaleDeclaration,
                        file,
                        (allow.line, allow.column),
                        &allow.expression,
                        wording::stale(allow),
                    );
                    self.findings.push(finding);
                }
            }
        }
    }

    fn finding(
        &self,
        rule: Rule,
        file: usize,
        (line, column): (usize, usize),
        expression: &str,
        wording: Wording,
    ) -> Finding {
        let file = &self.case.files[file];
        Finding {
            rule,
            file: file.path.to_owned(),
            line,
            column,
            source_line: file
                .lines
                .get(line - 1)
                .copied()
                .unwrap_or_default()
                .to_owned(),
            function: String::new(),
            expression: expression.to_owned(),
            context: None,
            observed: wording.observed,
            fix: wording.fix,
        }
    }
}

/// Keeps the first of the findings that share a baseline id, and names the others' lines in it.
fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    const MAX_LINES_NAMED: usize = 8;
    fn position(finding: &Finding) -> (String, usize, usize, Rule) {
        (
            finding.file.clone(),
            finding.line,
            finding.column,
            finding.rule,
        )
    }
    findings.sort_by_cached_key(position);
    let mut groups: BTreeMap<_, (Finding, Vec<usize>)> = BTreeMap::new();
    for finding in findings {
        let line = finding.line;
        let id = (
            finding.file.clone(),
            finding.function.clone(),
            finding.expression.clone(),
            finding.rule,
        );
        let (first, repeats) = groups.entry(id).or_insert((finding, Vec::new()));
        if line != first.line && repeats.last() != Some(&line) {
            repeats.push(line);
        }
    }
    let mut findings: Vec<_> = groups
        .into_values()
        .map(|(mut finding, repeats)| {
            if !repeats.is_empty() {
                let lines: Vec<_> = repeats
                    .iter()
                    .take(MAX_LINES_NAMED)
                    .map(usize::to_string)
                    .collect();
                let plural = if repeats.len() > 1 { "s" } else { "" };
                let more = if repeats.len() > MAX_LINES_NAMED {
                    ", …"
                } else {
                    ""
                };
                finding.observed += &format!(" (again on line{plural} {}{more})", lines.join(", "));
            }
            finding
        })
        .collect();
    findings.sort_by_cached_key(position);
    findings
}
