//! The gate inside a user's tests.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use md_gate_engine::{
    Budget, Claim, Error, Meter, Replayed, Secrets, Settings, Stored, Witness, examine,
};
use md_gate_io::config::Config;
use md_gate_io::{INTERRUPT, is_interrupted};
use md_gate_judge::{Level, Levels, Limits, Profile, Rule};

use crate::Formatter;
use crate::gate::{self, DEFAULT_CASES, Options, Selection};
use crate::isolation::{Isolation, Relaunch, isolated, supervise};
use crate::progress::log_lines;
use crate::registry::registered;
use crate::report::{Job, Report, Verdict, distinct, gaps, human, list, printable};
use crate::store::Corpus;
use crate::switches::Switches;

pub(crate) const ACCEPT_FOR_NOW: &str =
    "To accept these faults for now, run this test with MD_GATE=update-baseline.";

/// Checks every formatter that this test binary registers.
///
/// It reads `md-gate.toml`, the baseline and the corpus from the package's folder, and ignores
/// their entries for formatters that are not linked. `MD_GATE` takes these, with commas between:
///
/// | Switch | Effect |
/// |---|---|
/// | `update-baseline`, `no-baseline` | Accepts the current faults, or reports the accepted ones too |
/// | `record`, `replay` | Stores the witnesses in the corpus, or tries only the corpus |
/// | `only=GLOB` | Checks only the formatters whose name matches |
/// | `fail-unresolved`, `fail-unresolved=GLOB` | Fails on a field that was not probed in full |
/// | `calls=N`, `seconds=N` | Ends each formatter's check after so many, and then fails it |
/// | `list` | Also shows each field's contexts and status |
/// | `verbose` | Shows every witness |
/// | `report=FILE` | Writes `.json`, or with the `cli` feature `.md`, `.sarif`, `.xml` (JUnit) or `.html` |
///
/// The check runs in a child process, which starts this test again and ends here. So a formatter
/// that hangs or overflows its stack is a finding too, and code before this call runs twice.
///
/// # Panics
///
/// On an error finding, on a bad config, and if no formatter is registered. Warnings are
/// printed, and do not fail the test.
#[track_caller]
pub fn assert_all() {
    let check = |options, switches: &Switches| {
        let config = package_config();
        switches.admit_reports(|| match &config {
            Ok(config) => Corpus::and_other_inputs(config),
            Err(_) => Config::likely_inputs(None, &package_folder()),
        })?;
        run_switched(options, switches, |options| {
            Ok(gate::run(&config?, registered(), options, Vec::new()))
        })
    };
    assert_passes(check, ACCEPT_FOR_NOW);
}

/// Does a `run` with the selection, the job and the reports that `switches` ask for.
pub(crate) fn run_switched(
    mut options: Options,
    switches: &Switches,
    run: impl FnOnce(&Options) -> Result<Report, Error>,
) -> Result<Report, Error> {
    options.selection.only.clone_from(&switches.only);
    options.job = if switches.replay {
        Job::Replay
    } else {
        Job::Check
    };
    let mut unfinished = Report::new(options.job, Profile::Github);
    unfinished.errors.push(Error::new("the run did not finish"));
    // So that a run which dies leaves no earlier pass there. A child that only renders has no say.
    if !matches!(options.isolation, Isolation::IsRenderer) {
        switches.write_reports(&unfinished)?;
    }
    let mut report = run(&options)?;
    report.mask();
    switches.write_reports(&report)?;
    if switches.list {
        // The harness would hold back what a passing test prints.
        drop(io::stderr().write_all(list::render(&report).as_bytes()));
    }
    Ok(report)
}

pub(crate) fn package_config() -> Result<Config, Error> {
    let config = Config::load(None, &package_folder(), None)?;
    match config.readers.iter().find(|reader| reader.replaces) {
        Some(reader) => Err(Error::at(
            &reader.command.location,
            "this reader has `replace = true`, and a Rust test cannot run a reader; use a gate binary's `check --allow-exec`",
        )),
        None => Ok(config),
    }
}

fn package_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR")
        .unwrap_or_default()
        .into()
}

fn test_options(switches: &Switches, isolation: Isolation) -> Options {
    Options {
        selection: Selection {
            is_partly_linked: true,
            ..Selection::default()
        },
        cases: DEFAULT_CASES,
        update_baseline: switches.update_baseline,
        no_baseline: switches.no_baseline,
        record: switches.record,
        budget: switches.budget,
        fail_unresolved_anywhere: switches.fail_unresolved.clone(),
        on_progress: Some(log_lines()),
        isolation,
        ..Options::default()
    }
}

#[track_caller]
#[expect(clippy::print_stderr, reason = "the test harness captures it")]
pub(crate) fn assert_passes(
    check: impl FnOnce(Options, &Switches) -> Result<Report, Error>,
    advice: &str,
) {
    thread_local! {
        static HAS_CHECKED: Cell<bool> = const { Cell::new(false) };
    }
    // A child stops at its test's first check, and so never comes to a later one.
    let relaunch = Relaunch::of_test().filter(|_| !HAS_CHECKED.replace(true));
    let verdict = isolated(
        relaunch,
        || std::process::exit(1),
        |isolation| run_as_test(check, isolation, advice),
    );
    match verdict {
        Ok((text, mut gaps)) => {
            if text.lines().any(|it| it.starts_with("warning[")) {
                gaps += "md-gate: passed with warnings. To read them, add `-- --nocapture`.\n";
            }
            // The harness would hold back what a passing test prints.
            drop(io::stderr().write_all(gaps.as_bytes()));
            eprint!("{text}");
        }
        Err(text) => panic!("{text}"),
    }
}

/// What a test prints if it passes, with what it left unchecked, or the message that it fails with.
pub(crate) fn run_as_test(
    check: impl FnOnce(Options, &Switches) -> Result<Report, Error>,
    isolation: Isolation,
    advice: &str,
) -> Result<(String, String), String> {
    let failed = |error: Error| {
        let error = Secrets::of_environment(std::env::vars_os()).masked_error(&error);
        format!("md-gate: {}", printable(&error.to_string()))
    };
    let switches = Switches::from_env().map_err(failed)?;
    let mut report = check(test_options(&switches, isolation), &switches).map_err(failed)?;
    report.mask();
    let gaps = gaps::take(&mut report);
    let text = describe(&report, switches.verbose);
    // The test that would print it has most likely ended.
    if is_interrupted() {
        drop(io::stderr().write_all(text.as_bytes()));
    }
    match report.verdict {
        Verdict::Pass => Ok((text, gaps)),
        Verdict::Fail => Err(format!("\n{gaps}{text}{advice}\n")),
        Verdict::Error => Err(format!("\n{gaps}{text}")),
    }
}

fn describe(report: &Report, is_verbose: bool) -> String {
    let errors = report
        .errors
        .iter()
        .map(|error| format!("error: {}\n", printable(&error.to_string())));
    errors
        .chain([human::render(
            report,
            human::Style {
                has_colour: false,
                is_verbose,
            },
        )])
        .collect()
}

/// Why [`Formatter::judge`] did not pass a value. It prints as the gate's own findings do.
pub struct Failure(Box<Report>);

impl Failure {
    /// The names of the rules that the value broke. There are none if it could not be judged.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        distinct(&self.0.findings).map(|finding| finding.rule.name())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&describe(&self.0, false))
    }
}

/// As `Display`, so that `unwrap` in a test shows the findings.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}

impl Formatter {
    /// Judges one value in one field, with the default rules and this formatter's declarations.
    /// Of the package's `md-gate.toml` only the profile counts, and no baseline is read. A value that
    /// the formatter rejects passes.
    ///
    /// ```
    /// let row = md_gate::Formatter::from_fn("row", |f| format!("| h |\n|---|\n| {} |", f.text("cell")));
    /// assert!(row.judge("cell", "plain").is_ok());
    /// let failure = row.judge("cell", "a|b").unwrap_err();
    /// assert_eq!(failure.rules().collect::<Vec<_>>(), ["text-lost"]);
    /// ```
    ///
    /// # Errors
    ///
    /// If the value breaks a rule whose level is `error`, or there is no such field.
    pub fn judge(&self, field: &str, value: &str) -> Result<(), Failure> {
        let config = package_config().map_err(|error| {
            let mut report = Report::new(Job::Replay, Profile::Github);
            report.errors.push(error);
            report.mask();
            Failure(Box::new(report))
        })?;
        let mut formatter = md_gate_engine::Formatter {
            budget: Budget::default(),
            ..self.0.clone()
        };
        let declared = config
            .declarations
            .get(&self.0.name)
            .into_iter()
            .flat_map(|(_, all)| all);
        (formatter.declarations).extend(
            declared
                .filter(|it| matches!(it.claim, Claim::Profile(_)))
                .cloned(),
        );
        let settings = Settings {
            profile: config.profile,
            levels: Levels::new(config.profile, [(Rule::StaleDeclaration, Level::Off)]),
            limits: Limits::default(),
            is_replay: true,
            grammar: Vec::new(),
            exhaustive: false,
            contexts: Vec::new(),
            fail_unresolved: Vec::new(),
            readers: Vec::new(),
            budget: Budget::default(),
            usual_budget: Budget::default(),
            interrupt: &INTERRUPT,
        };
        let witness = Witness {
            input: value.to_owned(),
            ..Witness::default()
        };
        let stored = [Stored::new(field.to_owned(), witness)];
        let mut report = Report::new(Job::Replay, settings.profile);
        match supervise(
            1,
            &Isolation::None,
            settings.limits.render_time,
            |_| {},
            move |watch| {
                examine(
                    &watch.guard(&formatter),
                    &stored,
                    &settings,
                    &Meter::default(),
                )
            },
        ) {
            Ok(Ok(examined)) => {
                if let Some([Replayed::NoField(_)]) = examined.replayed.as_deref() {
                    let known: Vec<&str> = examined
                        .report
                        .fields
                        .iter()
                        .map(|each| each.path.as_str())
                        .collect();
                    let message = format_args!(
                        "`{}` has no string at `{field}`; its fields are: {}",
                        self.0.name,
                        known.join(", ")
                    );
                    report.errors.push(Error::new(message));
                }
                report.findings = examined.findings;
                report.formatters.push(examined.report);
                report.errors.extend(examined.error);
            }
            Ok(Err(hang)) => report.findings.push(*hang),
            Err(error) => report.errors.push(error),
        }
        report
            .findings
            .retain(|finding| finding.level == Level::Error);
        report.conclude();
        report.secrets.extend(&self.0.secrets);
        report.mask();
        match report.verdict {
            Verdict::Pass => Ok(()),
            Verdict::Fail | Verdict::Error => Err(Failure(Box::new(report))),
        }
    }
}
