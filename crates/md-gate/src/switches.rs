//! `MD_GATE`, which is a test's command line.

use std::cell::LazyCell;
use std::path::PathBuf;

use md_gate_engine::{Budget, Error};
use md_gate_io::{Inputs, write_file};
use wildmatch::WildMatch;

use crate::report::{Report, to_json};

const VARIABLE: &str = "MD_GATE";

#[derive(Clone, Default)]
pub(crate) struct Switches {
    pub(crate) update_baseline: bool,
    pub(crate) no_baseline: bool,
    pub(crate) record: bool,
    pub(crate) verbose: bool,
    pub(crate) list: bool,
    pub(crate) replay: bool,
    pub(crate) budget: Budget,
    pub(crate) only: Vec<WildMatch>,
    pub(crate) fail_unresolved: Vec<WildMatch>,
    reports: Vec<(PathBuf, Render)>,
}

type Render = fn(&Report) -> String;

impl Switches {
    pub(crate) fn from_env() -> Result<Self, Error> {
        let (mut switches, written) = (
            Self::default(),
            std::env::var_os(VARIABLE).unwrap_or_default(),
        );
        for switch in written.to_string_lossy().split(',').map(str::trim) {
            match (switch, switch.split_once('=')) {
                ("update-baseline", _) => switches.update_baseline = true,
                ("no-baseline", _) => switches.no_baseline = true,
                ("record", _) => switches.record = true,
                ("verbose", _) => switches.verbose = true,
                ("list", _) => switches.list = true,
                ("replay", _) => switches.replay = true,
                (_, Some(("only", glob))) => switches.only.push(WildMatch::new(glob)),
                ("fail-unresolved", _) => switches.fail_unresolved.push(WildMatch::new("*")),
                (_, Some(("fail-unresolved", glob))) => {
                    switches.fail_unresolved.push(WildMatch::new(glob))
                }
                (_, Some(("calls", most))) => {
                    switches.budget =
                        Budget::new(Some(number(switch, most)?), None).or(switches.budget);
                }
                (_, Some(("seconds", most))) => {
                    switches.budget =
                        Budget::new(None, Some(number(switch, most)?)).or(switches.budget);
                }
                (_, Some(("report", file))) => {
                    switches.reports.push((file.into(), format_of(file)?))
                }
                ("", _) => {}
                (other, _) => {
                    return Err(Error::new(format_args!(
                        "{VARIABLE} is \"{other}\", expected `update-baseline`, `no-baseline`, `record`, `verbose`, `list`, `replay`, `only=GLOB`, `fail-unresolved[=GLOB]`, `calls=N`, `seconds=N` or `report=FILE`"
                    )));
                }
            }
        }
        match switches.update_baseline && switches.no_baseline {
            true => Err(Error::at(
                VARIABLE,
                "`update-baseline` and `no-baseline` exclude each other",
            )),
            false => Ok(switches),
        }
    }

    /// For a test that checks only the formatter `name`. Other such tests write reports too, so
    /// each file gets that name, and a hash of the test's `request`, before its extension.
    #[cfg(feature = "binary")]
    pub(crate) fn for_one(&self, name: &str, request: &str) -> Result<Self, Error> {
        if !self.only.is_empty() {
            let why = "`only` would let the other tests pass unchecked; select this one with your test runner";
            return Err(Error::at(VARIABLE, why));
        }
        let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let (mut own, hash) = (self.clone(), md_gate_engine::stable_hash(&[request]) as u32);
        for (file, _) in &mut own.reports {
            let extension = file.extension().unwrap_or_default().display().to_string();
            file.set_extension(format!("{name}-{hash:08x}.{extension}"));
        }
        Ok(own)
    }

    /// Fails if a report would take the place of one of the `inputs`.
    pub(crate) fn admit_reports(&self, inputs: impl FnOnce() -> Inputs) -> Result<(), Error> {
        let inputs = LazyCell::new(inputs);
        (self.reports.iter()).try_for_each(|(file, _)| inputs.admit(file))
    }

    pub(crate) fn write_reports(&self, report: &Report) -> Result<(), Error> {
        self.reports
            .iter()
            .try_for_each(|(file, render)| write_file(file, &render(report)))
    }
}

fn number<T: std::str::FromStr>(switch: &str, text: &str) -> Result<T, Error> {
    let refusal = |_| {
        Error::at(
            format_args!("{VARIABLE}: {switch}"),
            "expected a number above 0",
        )
    };
    text.parse().map_err(refusal)
}

fn format_of(file: &str) -> Result<Render, Error> {
    #[cfg(feature = "cli")]
    use crate::report::formats;
    Ok(match file.rsplit('.').next() {
        Some("json") => to_json,
        #[cfg(feature = "cli")]
        Some("md") => |report| formats::markdown(report, formats::COMMENT_BYTES as usize),
        #[cfg(feature = "cli")]
        Some("sarif") => formats::sarif,
        #[cfg(feature = "cli")]
        Some("xml") => formats::junit,
        #[cfg(feature = "cli")]
        Some("html") => formats::html,
        _ => {
            return Err(Error::at(
                format_args!("{VARIABLE}: {file}"),
                "a report ends in .json or, with md-gate's `cli` feature, in .md, .sarif, .xml or .html",
            ));
        }
    })
}
