//! Options that selected nothing. A typing error there would otherwise pass for ever.

use md_gate_engine::{Error, matches_field};
use md_gate_io::config::Config;

use super::options::Options;
use crate::report::{Job, Report};

/// `report` has the examined formatters, and every finding.
pub(super) fn unmatched(options: &Options, config: &Config, report: &Report) -> Option<Error> {
    if options.job == Job::Replay {
        // Another shard or test may have the entries, if there is a corpus at all.
        let selection = &options.selection;
        let is_part =
            selection.shard.is_some() || (selection.is_partly_linked && selection.only.is_empty());
        let is_elsewhere = is_part && config.corpus.exists() == Ok(true);
        let is_empty = report.formatters.is_empty() && report.findings.is_empty();
        return (is_empty && !is_elsewhere).then(|| {
            Error::at(
                &config.corpus.shown,
                "the corpus has no entry for the selected formatters; `check --record` adds some",
            )
        });
    }
    // What matches may be in another shard.
    if options.selection.shard.is_some() {
        return None;
    }
    unmatched_contexts(options, report).or_else(|| unmatched_glob(options, report))
}

fn unmatched_contexts(options: &Options, report: &Report) -> Option<Error> {
    let fields = report.formatters.iter().flat_map(|each| &each.fields);
    let mut met: Vec<_> = fields.flat_map(|field| field.contexts.clone()).collect();
    let selected = &options.contexts;
    if selected.is_empty() || selected.iter().any(|context| met.contains(context)) {
        return None;
    }
    met.sort_unstable();
    met.dedup();
    let names: Vec<String> = met.iter().map(ToString::to_string).collect();
    Some(Error::new(format_args!(
        "`--contexts` matches no field; the fields are in: {}",
        names.join(", ")
    )))
}

fn unmatched_glob(options: &Options, report: &Report) -> Option<Error> {
    let glob = options.fail_unresolved.iter().find(|glob| {
        !report.formatters.iter().any(|formatter| {
            let mut fields = formatter.fields.iter();
            glob.matches(&formatter.name)
                || fields.any(|field| matches_field(glob, &formatter.name, &field.path))
        })
    })?;
    Some(Error::new(format_args!(
        "`--fail-unresolved {glob}` matches no formatter and no field; `list` shows them"
    )))
}
