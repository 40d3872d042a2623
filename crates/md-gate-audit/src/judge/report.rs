//! Applies the `allow` comments and the choice of contexts, and lists the findings.

use super::Case;
use super::evidence::Writer;
use super::merge::merged;
use super::origin::origin;
use super::ruling::Ruling;
use super::wording::{self, Wording};
use crate::escaper::Escape;
use crate::flow::Content;
use crate::index::{FunctionId, name_of};
use crate::{Audit, Context, Finding, Function, Hole, Rule, Safety};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use wildmatch::WildMatch;

pub(super) fn report(case: &Case<'_>, writers: &[Writer<'_>], rulings: &[Ruling]) -> Audit {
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
        used_trusted: BTreeSet::new(),
    };
    let mut functions = Vec::new();
    let cards: HashSet<FunctionId> = writers
        .iter()
        .filter(|it| it.is_card)
        .map(|it| it.id)
        .collect();
    for writer in writers {
        let rulings = by_function.remove(&writer.id).unwrap_or_default();
        let is_formatter = writer.summary.fills_builder
            || writer.summary.has_markup && writer.holes.iter().any(|(hole, _)| hole.is_runtime());
        if is_formatter && case.index[writer.id].signature.is_some() {
            report.check_registration(writer.id);
        }
        // A caller repeats its helper's text.
        if writer.is_card
            && writer
                .summary
                .calls
                .iter()
                .all(|call| !cards.contains(&call.callee))
        {
            report.check_card(writer.id);
        }
        let is_judged =
            |ruling: &&Ruling| ruling.hole.is_runtime() || style_rule(case, ruling).is_some();
        if is_formatter || rulings.iter().any(is_judged) {
            functions.push(report.function(writer.id, rulings));
        }
    }
    report.add_stale_allows();
    functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Audit {
        findings: merged(report.findings),
        parse_errors: Vec::new(),
        functions,
        used_trusted: report.used_trusted,
    }
}

struct Report<'a> {
    case: &'a Case<'a>,
    findings: Vec<Finding>,
    /// By file and position among its comments.
    used_allows: HashSet<(usize, usize)>,
    used_trusted: BTreeSet<String>,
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
            let (rule, wording) = match (safety, style_rule(case, ruling)) {
                (Safety::Unescaped, _) => (Rule::UnescapedValue, wording::value(case, ruling)),
                // Most of a page's prose is other Markdown, which is judged where it is written.
                (Safety::Unresolved, _) if context != Context::Prose => {
                    (Rule::UnresolvedValue, wording::value(case, ruling))
                }
                (_, Some(rule)) if !self.is_excused(function.file, &[&site.expression]) => {
                    (rule, wording::raw(rule, &site.expression))
                }
                _ => continue,
            };
            let finding = self.finding(
                rule,
                function.file,
                (site.line, site.column),
                &site.expression,
                wording,
            );
            self.findings.push(Finding {
                function: function.name.clone(),
                context: Some(context),
                origin: origin(case, ruling),
                written_at: written_at(case, ruling),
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
            Safety::Safe => {
                // Released audits asked for a comment there, which must not turn stale.
                if ruling.hole.escapes.contains(&Escape::ForTarget) {
                    self.is_excused(file, &expressions);
                }
                Safety::Safe
            }
            // Both are asked, so that neither seems unused.
            _ if self.is_excused(file, &expressions) | self.is_trusted(ruling) => Safety::Allowed,
            safety => safety,
        }
    }

    fn is_trusted(&mut self, ruling: &Ruling) -> bool {
        let is_field = matches!(
            ruling.hole.source,
            Content::Field(_) | Content::ForeignField(_)
        );
        let Some(origin) = origin(self.case, ruling).filter(|_| is_field) else {
            return false;
        };
        let globs = self.case.options.trusted.iter();
        let matching =
            Vec::from_iter(globs.filter(|glob| WildMatch::new(glob).matches(&origin.name)));
        self.used_trusted.extend(matching.iter().copied().cloned());
        !matching.is_empty()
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
        if !self.case.reach.reached.contains(&id) {
            self.add_for_function(Rule::Unregistered, id, wording::unregistered);
        }
    }

    fn check_card(&mut self, id: FunctionId) {
        if self.case.options.house_style {
            self.add_for_function(Rule::CardShape, id, wording::card);
        }
    }

    fn add_for_function(&mut self, rule: Rule, id: FunctionId, wording: fn(&str) -> Wording) {
        let function = &self.case.index[id];
        let (name, start) = (name_of(function.ident), function.ident.span().start());
        if !self.is_excused(function.file, &[&name, &function.name]) {
            let position = (start.line, start.column + 1);
            self.findings.push(Finding {
                function: function.name.clone(),
                ..self.finding(
                    rule,
                    function.file,
                    position,
                    &name,
                    wording(&function.name),
                )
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
            origin: None,
            written_at: Vec::new(),
        }
    }
}

fn style_rule(case: &Case<'_>, ruling: &Ruling) -> Option<Rule> {
    let is_read =
        !ruling.placement.is_code() && ruling.placement.innermost() != Context::LinkDestination;
    match ruling.hole.source {
        _ if !case.options.house_style || !is_read => None,
        Content::Flag => Some(Rule::RawBool),
        Content::Instant => Some(Rule::RawTime),
        _ => None,
    }
}

/// The last line in each other function that the value goes through from its ruling's site on.
fn written_at(case: &Case<'_>, ruling: &Ruling) -> Vec<(String, usize)> {
    let own = case.flow.sites[ruling.site].function;
    let later = ruling
        .hole
        .trail
        .iter()
        .skip_while(|site| **site != ruling.site);
    let later = later
        .map(|site| &case.flow.sites[*site])
        .filter(|site| site.function != own);
    let lines: BTreeMap<FunctionId, usize> = later.map(|site| (site.function, site.line)).collect();
    let place =
        |(id, line): (FunctionId, usize)| (case.files[case.index[id].file].path.to_owned(), line);
    lines.into_iter().map(place).collect()
}
