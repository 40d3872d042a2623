//! A run that judged no formatter, which must not pass.

use std::collections::BTreeSet;

use md_gate_engine::{Declared, Error, Formatter, Order};
use md_gate_io::config::Config;
use md_gate_judge::Level;

use super::options::Options;
use crate::report::{FormatterReport, FormatterStatus, Report, listed};
use crate::store::Baseline;

/// `report` has every finding. `all` are the formatters of the run, selected or not.
pub(super) fn unjudged(
    options: &Options,
    config: &Config,
    all: &[Formatter],
    baseline: &Baseline,
    report: &Report,
) -> Option<Error> {
    let is_judged = |each: &FormatterReport| match each.status {
        FormatterStatus::Pass | FormatterStatus::Fail => true,
        FormatterStatus::Unresolved => each.fields.iter().any(|it| !it.contexts.is_empty()),
        FormatterStatus::Error | FormatterStatus::Skipped => false,
    };
    // Then it fails as it is, and says what to do.
    let fails = !options.update_baseline
        && report.findings.iter().any(|finding| {
            let is_accepted = baseline
                .entries
                .iter()
                .any(|it| it.formatter == finding.formatter);
            finding.level == Level::Error && !is_accepted
        });
    // A test is one of several, so its formatter may be accepted as unresolved.
    let selection = &options.selection;
    if fails || selection.is_partly_linked || report.formatters.iter().any(is_judged) {
        return None;
    }
    let is_elsewhere = |name: &str| selection.matches(name) && !selection.includes(name);
    let mut elsewhere = all.iter().filter(|it| is_elsewhere(&it.name));
    if config.commands.iter().any(|it| is_elsewhere(&it.name))
        || elsewhere.any(|it| may_be_judged(it, !report.formatters.is_empty()))
    {
        return None;
    }
    let mut tools = all.iter().filter(|it| selection.matches(&it.name));
    if tools.all(|it| it.skipped.is_some()) {
        return Some(Error::new(
            "no tool was called; name each that is safe to call in an `[[mcp.call]]`",
        ));
    }
    let reasons = report.formatters.iter().map(|each| each.reason.as_deref());
    let reasons = reasons.map(|it| {
        it.unwrap_or("none of its strings shows in Markdown")
            .to_owned()
    });
    let reasons = listed(&Vec::from_iter(BTreeSet::from_iter(reasons)));
    Some(Error::new(format_args!(
        "no formatter was checked: {reasons}"
    )))
}

/// For a formatter of another shard. If no tool of this shard gave Markdown, none of the server's
/// may, and every shard would pass. So with `asks`, a tool gets one plain call.
fn may_be_judged(formatter: &Formatter, asks: bool) -> bool {
    if formatter.is_tool && formatter.skipped.is_none() && asks {
        let first = Order::Discover {
            requests: Default::default(),
            choices: None,
            padded: false,
        };
        formatter.host.call(&first, &Declared::default());
    }
    !formatter.is_tool
        || (formatter.skipped.is_none() && formatter.host.finish().unjudged.is_none())
}
