//! The gate inside a user's tests.

use std::fmt;
use std::path::PathBuf;

use md_gate_judge::{Level, Levels, Limits, Profile, Rule};

use crate::config::Config;
use crate::error::Error;
use crate::formatter::Formatter;
use crate::gate::{self, DEFAULT_CASES, Options, Selection};
use crate::registry::registered;
use crate::report::{Job, Report, Verdict, human, printable};
use crate::run::{Replayed, Settings, examine, supervise};
use crate::store::{Stored, Witness};

const SWITCH: &str = "MD_GATE";

/// Checks every formatter that this test binary registers.
///
/// It reads `md-gate.toml`, the baseline and the corpus from the package's folder, and ignores
/// their entries for formatters that are not linked. Set `MD_GATE=update-baseline` to accept the
/// current faults, and `MD_GATE=record` to store their witnesses in the corpus.
///
/// # Panics
///
/// On an error finding, on a bad config, and if no formatter is registered. Warnings are
/// printed, and do not fail the test.
#[track_caller]
pub fn assert_all() {
    let check = || {
        Ok(gate::run(
            &package_config()?,
            registered(),
            &test_options()?,
            Vec::new(),
        ))
    };
    let advice = "To accept these faults for now, run this test with MD_GATE=update-baseline.";
    assert_passes(check(), advice);
}

pub(crate) fn package_config() -> Result<Config, Error> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    Config::load(None, &folder.unwrap_or_default(), None)
}

pub(crate) fn test_options() -> Result<Options, Error> {
    let mut options = Options {
        selection: Selection {
            is_partly_linked: true,
            ..Selection::default()
        },
        cases: DEFAULT_CASES,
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
pub(crate) fn assert_passes(report: Result<Report, Error>, advice: &str) {
    let report =
        report.unwrap_or_else(|error| panic!("md-gate: {}", printable(&error.to_string())));
    match report.verdict {
        Verdict::Pass => eprint!("{}", describe(&report)),
        Verdict::Fail => panic!("\n{}{advice}\n", describe(&report)),
        Verdict::Error => panic!("\n{}", describe(&report)),
    }
}

fn describe(report: &Report) -> String {
    let errors = report
        .errors
        .iter()
        .map(|error| format!("error: {}\n", printable(&error.to_string())));
    errors.chain([human::render(report, false)]).collect()
}

/// Why [`Formatter::judge`] did not pass a value. It prints as the gate's own findings do.
pub struct Failure(Box<Report>);

impl Failure {
    /// The names of the rules that the value broke. There are none if it could not be judged.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.0.findings.iter().map(|finding| finding.rule.name())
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
        };
        let witness = Witness {
            input: value.to_owned(),
            ..Witness::default()
        };
        let (formatter, stored) = (self.clone(), [Stored::new(field.to_owned(), witness)]);
        let mut report = Report::new(Job::Replay, settings.profile);
        match supervise(1, settings.limits.render_time, move |watch| {
            examine(&formatter, &stored, &settings, watch)
        }) {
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
