//! Writes a report in each format that was asked for.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use clap::ArgMatches;
use md_gate_engine::Error;
use md_gate_io::{Inputs, is_stream, resolved, write_file};
use md_gate_judge::Profile;

use super::args::{Format, ReportArgs};
use crate::report::{Finding, Job, Report, formats, human, list, printable, to_json};

/// Where each format goes.
pub(super) struct Outputs {
    /// `None` is stdout.
    targets: Vec<(Format, Option<PathBuf>)>,
    max_size: usize,
    is_verbose: bool,
    /// The `human` format shows coverage, not findings.
    pub(super) is_list: bool,
}

impl Outputs {
    /// Each `--output` belongs to the `--format` before it, or else to the first.
    pub(super) fn new(args: &ReportArgs, matches: &ArgMatches) -> Result<Self, Error> {
        let matches = matches.subcommand().map_or(matches, |(_, matches)| matches);
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let mut targets: Vec<_> = args.format.iter().map(|format| (*format, None)).collect();
        if targets.is_empty() {
            targets.push((Format::Human, None));
        }
        for (file, position) in args.output.iter().zip(positions("output")) {
            let format = positions("format")
                .filter(|each| *each < position)
                .count()
                .saturating_sub(1);
            let is_same = |other: &PathBuf| {
                other == file || (!is_stream(file) && resolved(other) == resolved(file))
            };
            if targets
                .iter()
                .any(|(_, other)| other.as_ref().is_some_and(is_same))
                || targets[format].1.replace(file.clone()).is_some()
            {
                return Err(Error::new(
                    "give each `--output` a `--format` before it, and a file of its own",
                ));
            }
        }
        if targets.iter().filter(|(_, file)| file.is_none()).count() > 1 {
            return Err(Error::new(
                "only one `--format` can go to stdout; follow each other one with `--output FILE`",
            ));
        }
        Ok(Self {
            targets,
            max_size: args.max_size as usize,
            is_verbose: args.verbose,
            is_list: false,
        })
    }

    /// Writes `placeholder` to each file, so that a run which dies leaves no earlier pass there.
    /// If one is among the `inputs`, none is written.
    pub(super) fn reserve(
        &self,
        placeholder: &Report,
        inputs: impl FnOnce() -> Inputs,
    ) -> Result<(), Error> {
        let files = self
            .targets
            .iter()
            .filter_map(|(format, file)| Some((*format, file.as_ref()?)));
        let inputs = LazyCell::new(inputs);
        files.clone().try_for_each(|(_, file)| inputs.admit(file))?;
        files
            .filter(|(_, file)| !is_stream(file))
            .try_for_each(|(format, file)| {
                write_file(file, &self.render(placeholder, format, false))
            })
    }

    pub(super) fn write(&self, report: &Report) -> Result<(), Error> {
        let mut failure = Ok(());
        for (format, file) in &self.targets {
            failure = failure.and(match file {
                Some(file) => write_file(file, &self.render(report, *format, false)),
                None => print(&self.render(report, *format, has_colour())),
            });
        }
        if !self.targets.contains(&(Format::Human, None)) {
            tell(&report.sentence());
        }
        failure
    }

    fn render(&self, report: &Report, format: Format, has_colour: bool) -> String {
        match format {
            Format::Human if self.is_list => list::render(report),
            Format::Human => human::render(
                report,
                human::Style {
                    has_colour,
                    is_verbose: self.is_verbose,
                },
            ),
            Format::Json => to_json(report),
            Format::Markdown => formats::markdown(report, self.max_size),
            Format::Sarif => formats::sarif(report),
            Format::Junit => formats::junit(report),
            Format::Github => formats::github(report),
            Format::Html => formats::html(report),
        }
    }
}

/// The `markdown` format of `finding` and `error`, so that the gate can be pointed at itself.
pub fn markdown_report(finding: Finding, error: Error) -> String {
    let mut report = Report::new(Job::Check, Profile::Github);
    (report.findings, report.errors) = (vec![finding], vec![error]);
    report.conclude();
    formats::markdown(&report, usize::MAX)
}

fn has_colour() -> bool {
    match std::env::var("CARGO_TERM_COLOR").as_deref() {
        Ok("never") => false,
        Ok("always") => std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        _ => AutoStream::choice(&io::stdout()) != ColorChoice::Never,
    }
}

/// Writes to stdout. A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = AutoStream::always(io::stdout().lock());
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(why) if why.kind() != io::ErrorKind::BrokenPipe => Err(Error::at("stdout", why)),
        _ => Ok(()),
    }
}

/// Writes a line to stderr, escaped. If that fails there is nobody left to tell.
pub fn tell(line: &str) {
    drop(writeln!(io::stderr(), "{}", printable(line)));
}
