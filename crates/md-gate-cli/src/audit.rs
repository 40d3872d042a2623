//! `md-gate audit`: finds the Rust files, and turns the audit's result into a report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use md_gate::__private::host::{
    Error, Evidence, FieldArgs, FieldReport, FieldStatus, Finding, FormatterReport,
    FormatterStatus, Job, Location, Report, ReportArgs, Session,
};
use md_gate_audit::{self as audit, Safety, SourceFile};
use md_gate_judge::{Context, Level, Rule};
use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use crate::input;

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
        matches,
        |session, report| {
            let root = shown(&args.path);
            let mut unread = BTreeSet::new();
            let files = sources(&root, session, &mut unread, &mut report.errors);
            let result = audit::audit(&files, &options(args, session));
            report
                .errors
                .extend(result.parse_errors.iter().map(Error::new));
            unread.extend(result.parse_errors.iter().map(|error| error.path.clone()));
            fill(report, &result, session);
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

fn sources(
    root: &Path,
    session: &Session,
    unread: &mut BTreeSet<String>,
    errors: &mut Vec<Error>,
) -> Vec<SourceFile> {
    let excluded: Vec<WildMatch> = session
        .audit()
        .exclude
        .iter()
        .map(|glob| WildMatch::new(glob))
        .collect();
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_build_output = name == "node_modules"
            || (name == "target" && entry.path().with_file_name("Cargo.toml").exists());
        entry.depth() == 0
            || !(name.starts_with('.')
                || is_build_output
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_source)
    {
        let Ok(entry) = entry.map_err(|why| errors.push(Error::new(why))) else {
            continue;
        };
        let file = entry.path().strip_prefix(".").unwrap_or(entry.path());
        let path = file
            .display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/");
        if file.extension().is_some_and(|it| it == "rs")
            && file.is_file()
            && !excluded.iter().any(|glob| glob.matches(&path))
        {
            match input::read(file, None) {
                Ok(text) => files.push(SourceFile { path, text }),
                Err(error) => {
                    errors.push(error);
                    unread.insert(path);
                }
            }
        }
    }
    if files.is_empty() && errors.is_empty() {
        errors.push(Error::at(root.display(), "has no Rust file to audit"));
    }
    files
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
    }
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
    let field = (rule != Rule::Unregistered).then(|| found.expression.clone());
    Finding {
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
        reason: None,
        profile: None,
        name: owner(&function.file, &function.name),
        status: match values.values().map(|(safety, _)| *safety).max() {
            Some(Safety::Unescaped) => FormatterStatus::Fail,
            // With no hole, its values are all in prose, which the audit does not judge.
            Some(Safety::Unresolved) | None => FormatterStatus::Unresolved,
            Some(Safety::Safe | Safety::Allowed) => FormatterStatus::Pass,
        },
        location: Location::new(&function.file, function.line),
        fields: fields.collect(),
    }
}
