//! The gate inside a user's tests.

use std::cell::Cell;
use std::fmt;
use std::path::PathBuf;

use md_gate_judge::{Level, Levels, Limits, Profile, Rule};

use crate::child::{Isolation, Relaunch, isolated};
use crate::config::Config;
use crate::error::Error;
use crate::formatter::Formatter;
use crate::gate::{self, DEFAULT_CASES, Options, Selection};
use crate::progress::log_lines;
use crate::registry::registered;
use crate::report::{Job, Report, Verdict, distinct, human, printable};
use crate::run::{Replayed, Settings, examine, supervise};
use crate::store::{Stored, Witness};

const SWITCH: &str = "MD_GATE";
pub(crate) const ACCEPT_FOR_NOW: &str =
    "To accept these faults for now, run this test with MD_GATE=update-baseline.";

/// Checks every formatter that this test binary registers.
///
/// It reads `md-gate.toml`, the baseline and the corpus from the package's folder, and ignores
/// their entries for formatters that are not linked. Set `MD_GATE=update-baseline` to accept the
/// current faults, and `MD_GATE=record` to store their witnesses in the corpus.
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
    let check = |options| {
        Ok(gate::run(
            &package_config()?,
            registered(),
            &options,
            Vec::new(),
        ))
    };
    assert_passes(check, ACCEPT_FOR_NOW);
}

pub(crate) fn package_config() -> Result<Config, Error> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    Config::load(None, &folder.unwrap_or_default(), None)
}

fn test_options(isolation: Isolation) -> Result<Options, Error> {
    let mut options = Options {
        selection: Selection {
            is_partly_linked: true,
            ..Selection::default()
        },
        cases: DEFAULT_CASES,
        on_progress: Some(log_lines()),
        isolation,
        ..Options::default()
    };
    let switches = std::env::var_os(SWITCH).unwrap_or_default();
    for switch in switches.to_string_lossy().split(',').map(str::trim) {
        match switch {
            "update-baseline" => options.update_baseline = true,
            "record" => options.record = true,
            "" => {}
            other => {
                return Err(Error::new(format_args!(
                    "{SWITCH} is \"{other}\", expected `update-baseline` or `record`"
                )));
            }
        }
    }
    Ok(options)
}

#[track_caller]
#[expect(clippy::print_stderr, reason = "the test harness captures it")]
pub(crate) fn assert_passes(check: impl FnOnce(Options) -> Result<Report, Error>, advice: &str) {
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
        Ok(text) => eprint!("{text}"),
        Err(text) => panic!("{text}"),
    }
}

/// What a test prints if it passes, or the message that it fails with.
pub(crate) fn run_as_test(
    check: impl FnOnce(Options) -> Result<Report, Error>,
    isolation: Isolation,
    advice: &str,
) -> Result<String, String> {
    let report = test_options(isolation).and_then(check);
    let report = report.map_err(|error| format!("md-gate: {}", printable(&error.to_string())))?;
    match report.verdict {
        Verdict::Pass => Ok(describe(&report)),
        Verdict::Fail => Err(format!("\n{}{advice}\n", describe(&report))),
        Verdict::Error => Err(format!("\n{}", describe(&report))),
    }
}

fn describe(report: &Report) -> String {
    let errors = report
        .errors
        .iter()
        .map(|error| format!("error: {}\n", printable(&error.to_string())));
    errors
        .chain([human::render(report, human::Style::default())])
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
        f.write_str(&describe(&self.0))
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
    /// No config or baseline is read. A value that the formatter rejects passes.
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
        let settings = Settings {
            profile: Profile::Github,
            levels: Levels::new(Profile::Github, [(Rule::StaleDeclaration, Level::Off)]),
            limits: Limits::default(),
            is_replay: true,
            grammar: Vec::new(),
            exhaustive: false,
            contexts: Vec::new(),
            fail_unresolved: Vec::new(),
            readers: Vec::new(),
            isolation: Isolation::None,
        };
        let witness = Witness {
            input: value.to_owned(),
            ..Witness::default()
        };
        let (formatter, stored) = (self.clone(), [Stored::new(field.to_owned(), witness)]);
        let mut report = Report::new(Job::Replay, settings.profile);
        match supervise(
            1,
            &settings.clone(),
            |_, _| {},
            move |watch| examine(&formatter, &stored, &settings, watch),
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
                        self.name,
                        known.join(", ")
                    );
                    report.errors.push(Error::new(message));
                }
                report.findings = examined.findings;
                report.formatters.push(examined.report);
                report.errors.extend(examined.error);
            }
            Ok(Err(hang)) => report.findings.push(hang.finding()),
            Err(error) => report.errors.push(error),
        }
        report
            .findings
            .retain(|finding| finding.level == Level::Error);
        report.conclude();
        match report.verdict {
            Verdict::Pass => Ok(()),
            Verdict::Fail | Verdict::Error => Err(Failure(Box::new(report))),
        }
    }
}
