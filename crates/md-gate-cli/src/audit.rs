//! `md-gate audit`: finds the Rust files, and turns the audit's result into a report.

mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate::__private::host::{
    Error, Evidence, FieldArgs, FieldReport, FieldStatus, Finding, FormatterReport,
    FormatterStatus, Job, Location, Report, ReportArgs, Session, SharedCause, listed,
};
use md_gate_audit::{self as audit, Freedom, Safety};
use md_gate_judge::{Context, Level, Rule, Severity};

const STYLE_RULES: [Rule; 3] = [Rule::CardShape, Rule::RawBool, Rule::RawTime];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of Rust source, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    fields: FieldArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub(crate) fn run(args: &Args, matches: &ArgMatches) -> ExitCode {
    Session::run(
        Job::Audit,
        &args.report,
        Some(&args.fields),
        &[],
        matches,
        |session, report| {
            let root = shown(&args.path);
            let mut unread = BTreeSet::new();
            let mut files = files::sources(&root, session, &mut unread, &mut report.errors);
            let strays = files::take_strays(&mut files);
            let notes = [
                ("not read, as no module includes them", &strays),
                (
                    "the audit cannot see into the templates of",
                    &files::template_engines(&files),
                ),
            ];
            let notes = notes.into_iter().filter(|(_, names)| !names.is_empty());
            report
                .notes
                .extend(notes.map(|(what, names)| format!("{what}: {}", listed(names))));
            unread.extend(strays);
            let result = audit::audit(&files, &options(args, session));
            report
                .errors
                .extend(result.parse_errors.iter().map(Error::new));
            unread.extend(result.parse_errors.iter().map(|error| error.path.clone()));
            fill(report, &result, session);
            if root == Path::new(".") && result.parse_errors.is_empty() {
                report.findings.extend(unused_trusted(&result, session));
                report
                    .errors
                    .extend(unmatched_glob(&files, &result, session));
            }
            move |owner: &str| {
                let file = owner.split("::").next().unwrap_or(owner);
                (root == Path::new(".") || Path::new(file).starts_with(&root))
                    && !unread.contains(file)
            }
        },
    )
}

/// Relative to the working directory if it lies below that, so that a finding's id does not
/// depend on how the path was spelled.
fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().and_then(|here| here.canonicalize());
    let below = path
        .canonicalize()
        .ok()
        .zip(here.ok())
        .and_then(|(path, here)| Some(path.strip_prefix(here).ok()?.to_owned()));
    match below {
        Some(below) if below.as_os_str().is_empty() => ".".into(),
        Some(below) => below,
        None => path.to_owned(),
    }
}

fn options(args: &Args, session: &Session) -> audit::Options {
    let convert = |contexts: &[Context]| {
        contexts
            .iter()
            .filter_map(|context| context.name().parse().ok())
            .collect()
    };
    let escapers = session.audit().escaper.iter();
    audit::Options {
        contexts: convert(if args.fields.contexts.is_empty() {
            Context::ALL
        } else {
            &args.fields.contexts
        }),
        escapers: escapers
            .map(|each| audit::Escaper {
                function: each.function.clone(),
                contexts: convert(&each.contexts),
            })
            .collect(),
        profile: session.profile().to_string(),
        house_style: STYLE_RULES
            .iter()
            .any(|rule| session.level(*rule) != Level::Off),
        trusted: session
            .trusted_fields()
            .iter()
            .map(|(glob, _)| glob.clone())
            .collect(),
    }
}

/// A typing error there would otherwise pass for ever.
fn unmatched_glob(
    files: &[audit::SourceFile],
    result: &audit::Audit,
    session: &Session,
) -> Option<Error> {
    let owners = Vec::from_iter(result.functions.iter().map(|it| owner(&it.file, &it.name)));
    let mut values = Vec::from_iter(files.iter().map(|file| (file.path.as_str(), "")));
    for (function, owner) in result.functions.iter().zip(&owners) {
        for name in [owner, &function.file, &function.name] {
            let expressions = function.holes.iter().map(|hole| hole.expression.as_str());
            values.extend(expressions.chain([""]).map(|it| (name.as_str(), it)));
        }
    }
    session.unmatched_glob(&values)
}

fn unused_trusted(result: &audit::Audit, session: &Session) -> Vec<Finding> {
    let level = session.level(Rule::StaleDeclaration);
    let entries = session.trusted_fields().iter();
    let unused =
        entries.filter(|(glob, _)| level != Level::Off && !result.used_trusted.contains(glob));
    let finding = |(glob, location): &(String, Location)| {
        let observed = "no finding is about a field of this name".to_owned();
        Finding::new(
            "[audit]",
            Some(glob.clone()),
            Rule::StaleDeclaration,
            level,
            observed,
            location.clone(),
        )
    };
    unused.map(finding).collect()
}

/// A function stands where a formatter does in `check`, and a value where a field does.
fn owner(file: &str, function: &str) -> String {
    if function.is_empty() {
        file.to_owned()
    } else {
        format!("{file}::{function}")
    }
}

fn fill(report: &mut Report, result: &audit::Audit, session: &Session) {
    let findings = result.findings.iter().map(|found| finding(found, session));
    report
        .findings
        .extend(findings.filter(|finding| finding.level != Level::Off));
    report
        .formatters
        .extend(result.functions.iter().map(coverage));
}

fn finding(found: &audit::Finding, session: &Session) -> Finding {
    let owner = owner(&found.file, &found.function);
    let rule = match found.rule {
        audit::Rule::UnescapedValue => Rule::UnescapedValue,
        audit::Rule::UnresolvedValue => Rule::UnresolvedValue,
        audit::Rule::Unregistered => Rule::Unregistered,
        audit::Rule::StaleDeclaration => Rule::StaleDeclaration,
        audit::Rule::CardShape => Rule::CardShape,
        audit::Rule::RawBool => Rule::RawBool,
        audit::Rule::RawTime => Rule::RawTime,
    };
    let must_resolve = || {
        [&owner, &found.file, &found.function]
            .iter()
            .any(|name| session.must_resolve(name, &found.expression))
    };
    let level = if rule == Rule::UnresolvedValue && must_resolve() {
        Level::Error
    } else {
        session.level(rule)
    };
    let field =
        (![Rule::Unregistered, Rule::CardShape].contains(&rule)).then(|| found.expression.clone());
    let origin = found
        .origin
        .as_ref()
        .filter(|_| rule == Rule::UnescapedValue);
    let writers = found
        .written_at
        .iter()
        .map(|(file, line)| Location::new(file, *line));
    Finding {
        severity: match origin.map(|origin| origin.freedom) {
            Some(Freedom::FreeText) => Severity::High,
            Some(Freedom::Token) => Severity::Low,
            Some(Freedom::Name) | None => rule.severity(level),
        },
        shared_cause: Some(SharedCause {
            name: origin.map(|origin| origin.name.clone()),
            sources: writers.collect(),
        }),
        context: found
            .context
            .and_then(|context| context.name().parse().ok()),
        fix: found.fix.clone(),
        evidence: Some(Evidence::of_line(&[found.source_line.trim()], 1)),
        ..Finding::new(
            &owner,
            field,
            rule,
            level,
            found.observed.clone(),
            Location::new(&found.file, found.line),
        )
    }
}

fn coverage(function: &audit::Function) -> FormatterReport {
    let mut values: BTreeMap<&str, (Safety, BTreeSet<Context>)> = BTreeMap::new();
    for hole in &function.holes {
        let (worst, contexts) = values
            .entry(&hole.expression)
            .or_insert((hole.safety, BTreeSet::new()));
        *worst = hole.safety.max(*worst);
        contexts.extend(hole.context.name().parse::<Context>());
    }
    let fields = values
        .iter()
        .map(|(expression, (safety, contexts))| FieldReport {
            path: (*expression).to_owned(),
            contexts: contexts.iter().copied().collect(),
            status: match safety {
                Safety::Safe => FieldStatus::Pass,
                Safety::Allowed => FieldStatus::Trusted,
                Safety::Unresolved => FieldStatus::Unresolved,
                Safety::Unescaped => FieldStatus::Fail,
            },
            reason: None,
        });
    FormatterReport {
        renders: None,
        branches: None,
        reason: None,
        profile: None,
        name: owner(&function.file, &function.name),
        status: match values.values().map(|(safety, _)| *safety).max() {
            Some(Safety::Unescaped) => FormatterStatus::Fail,
            // With no hole, its values are all outside `--contexts`, or in a card or a table.
            Some(Safety::Unresolved) | None => FormatterStatus::Unresolved,
            Some(Safety::Safe | Safety::Allowed) => FormatterStatus::Pass,
        },
        location: Location::new(&function.file, function.line),
        fields: fields.collect(),
    }
}
