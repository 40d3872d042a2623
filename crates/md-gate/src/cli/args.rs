//! The options.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use md_gate_engine::{Budget, Error, Seconds};
use md_gate_io::Inputs;
use md_gate_io::config::Config;
use md_gate_judge::{Context, Limits, Profile};
use wildmatch::WildMatch;

use crate::gate::{DEFAULT_CASES, Options, Selection, Shard};
use crate::report::Job;
use crate::report::formats::COMMENT_BYTES;

/// Where the config is.
#[derive(Args, Debug)]
pub struct ConfigArgs {
    /// The config [default: ./md-gate.toml, if it is there]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder that the config's paths must stay below [default: the config's]
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
}

fn profile_help() -> String {
    let names = Vec::from_iter(Profile::ALL.iter().map(|it| it.name()));
    ["Where the Markdown is shown: ", &names.join(", ")].concat()
}

/// The options of every subcommand that makes a report.
#[derive(Args, Debug)]
pub struct ReportArgs {
    #[command(flatten)]
    pub(super) config: ConfigArgs,
    #[arg(long, value_name = "NAME", help = profile_help())]
    pub(super) profile: Option<Profile>,
    /// Go on after a file or command that cannot be used; the exit code is still 2
    #[arg(long)]
    pub continue_on_error: bool,
    /// The report's format; repeat it for several [default: human]
    #[arg(long, value_enum)]
    pub(super) format: Vec<Format>,
    /// Write the format before this option to FILE instead of stdout
    #[arg(long, value_name = "FILE")]
    pub(super) output: Vec<PathBuf>,
    /// Show an input for each rule that a field breaks, and not only for the worst
    #[arg(long, short)]
    pub(super) verbose: bool,
    /// The most bytes in a `markdown` report; the default fits a GitHub comment
    #[arg(long, value_name = "BYTES", default_value_t = COMMENT_BYTES, value_parser = clap::value_parser!(u32).range(2000..))]
    pub(super) max_size: u32,
}

/// The options of every subcommand that has fields and a baseline.
#[derive(Args, Debug)]
pub struct FieldArgs {
    /// Report only values in these contexts, such as table-cell,heading
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub contexts: Vec<Context>,
    /// Accept today's findings in the baseline, so that only new ones fail, and remove those that are fixed
    #[arg(long, conflicts_with = "no_baseline")]
    update_baseline: bool,
    /// Report the findings that the baseline accepts, too
    #[arg(long)]
    no_baseline: bool,
    /// Fail on a field that could not be checked in full; GLOB matches a formatter, a field, or both joined by a dot
    #[arg(long, value_name = "GLOB", num_args = 0..=1, default_missing_value = "*")]
    fail_unresolved: Vec<String>,
}

/// The options of `check`, `replay` and `list`.
#[derive(Args, Debug)]
pub struct CheckArgs {
    /// Check only the formatters whose name matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Split the formatters into N parts, and check part K
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// The seed of the random values
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many random values each field gets, beside the fixed ones
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CASES as u32, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    cases: u32,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// End each formatter's check after N calls; one that runs out fails
    #[arg(long, value_name = "N")]
    calls: Option<NonZeroUsize>,
    /// End each formatter's check after N seconds; one that runs out fails
    #[arg(long, value_name = "N")]
    seconds: Option<Seconds>,
    /// Check each field under every option and variant, even where they write it alike; slower
    #[arg(long)]
    exhaustive: bool,
    /// Save an input for each finding in the corpus folder, so that every later run tries it
    #[arg(long)]
    record: bool,
    /// Allow the programs that the config names to run: [[command]], [[mcp]] and [[reader]]
    #[arg(long)]
    pub(super) allow_exec: bool,
    #[command(flatten)]
    fields: FieldArgs,
    #[command(flatten)]
    pub(super) report: ReportArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Human,
    Json,
    Markdown,
    Sarif,
    Junit,
    Github,
    Html,
}

impl ConfigArgs {
    pub(super) fn load(&self) -> Result<Config, Error> {
        Config::load(self.config.as_deref(), Path::new(""), self.base.as_deref())
    }

    pub(super) fn likely_inputs(&self) -> Inputs {
        Config::likely_inputs(self.config.as_deref(), Path::new(""))
    }
}

impl ReportArgs {
    pub(super) fn options(&self, job: Job, fields: Option<&FieldArgs>) -> Options {
        let mut options = Options {
            job,
            profile: self.profile,
            continue_on_error: self.continue_on_error,
            ..Options::default()
        };
        if let Some(fields) = fields {
            options.contexts.clone_from(&fields.contexts);
            options.update_baseline = fields.update_baseline;
            options.no_baseline = fields.no_baseline;
            options.fail_unresolved = globs(&fields.fail_unresolved);
        }
        options
    }
}

impl CheckArgs {
    pub(super) fn options(&self, job: Job) -> Options {
        Options {
            selection: Selection {
                only: globs(&self.only),
                shard: self.shard,
                is_partly_linked: false,
            },
            seed: self.seed,
            cases: self.cases as usize,
            threads: self.jobs.map_or(0, Into::into),
            budget: Budget::new(self.calls, self.seconds),
            exhaustive: self.exhaustive,
            record: self.record,
            ..self.report.options(job, Some(&self.fields))
        }
    }
}

/// The limits that the config sets.
pub fn limits(args: &ConfigArgs) -> Result<Limits, Error> {
    Ok(args.load()?.limits)
}

fn globs(patterns: &[String]) -> Vec<WildMatch> {
    patterns
        .iter()
        .map(|pattern| WildMatch::new(pattern))
        .collect()
}
