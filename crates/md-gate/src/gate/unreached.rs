//! Measures what the Rust formatters run, and names the writes that none of them came to.

use std::sync::{Arc, Mutex};

use md_gate_engine::{Declared, Formatter, Host, Language, Location, Order, Reply, Settings, lock};
use md_gate_judge::{Level, Rule};

use super::options::Options;
use super::stores::Stores;
use super::task::Task;
use crate::coverage::{Counters, Counts, entered};
use crate::isolation::{Isolation, Watch, supervise};
use crate::report::{Branches, Finding, Report, Unreached};

/// A measurement under way.
pub(super) struct Measurement {
    counters: Counters,
    /// What ran before the first call is no formatter's.
    start: Counts,
    formatters: Vec<Arc<Noting>>,
}

/// A host that keeps the first call of each shape. Formatters run side by side and share the
/// counters, so those calls are repeated in turn, to tell whose function is whose.
struct Noting {
    formatter: Formatter,
    calls: Mutex<Option<(Declared, Vec<Order>)>>,
}

impl Host for Noting {
    fn call(&self, order: &Order, declared: &Declared) -> Reply {
        if !matches!(order, Order::Render(..)) {
            let mut calls = lock(&self.calls);
            let (_, orders) = calls.get_or_insert_with(|| (declared.clone(), Vec::new()));
            orders.push(order.clone());
        }
        self.formatter.host.call(order, declared)
    }

    fn samples(&self) -> usize {
        self.formatter.host.samples()
    }

    fn processes(&self) -> Option<usize> {
        None
    }
}

fn is_rust(formatter: &Formatter) -> bool {
    formatter.host.processes().is_none()
}

/// The tasks to run in place of `tasks`, and their measurement if there is one to make.
pub(super) fn start(
    tasks: &[Task],
    all: &[Formatter],
    options: &Options,
) -> (Vec<Task>, Option<Result<Measurement, String>>) {
    let mut tasks = tasks.to_vec();
    let measurement = Measurement::of(&mut tasks, all, options);
    (tasks, measurement)
}

impl Measurement {
    /// Fails with the reason why it cannot be made.
    fn of(
        tasks: &mut [Task],
        all: &[Formatter],
        options: &Options,
    ) -> Option<Result<Self, String>> {
        let counters = options.counters.clone()?;
        let mut own = Vec::from_iter(tasks.iter_mut().filter(|it| is_rust(&it.formatter)));
        if own.is_empty() {
            return None;
        }
        Some(counters.and_then(|counters| {
            // Another formatter, or a probe that was left out, may be what runs a branch.
            if own.len() < all.iter().filter(|it| is_rust(it)).count() {
                return Err("that needs a run of every Rust formatter".to_owned());
            }
            if !options.contexts.is_empty() {
                return Err("that needs a run without `--contexts`".to_owned());
            }
            if !matches!(options.isolation, Isolation::Expendable(_)) {
                return Err("a formatter hung or ended its process".to_owned());
            }
            let start = counters.read()?;
            let formatters = own.iter_mut().map(|task| {
                let noting = Arc::new(Noting {
                    formatter: task.formatter.clone(),
                    calls: Mutex::default(),
                });
                task.formatter.host = noting.clone();
                task.formatter.is_measured = true;
                noting
            });
            Ok(Self {
                formatters: formatters.collect(),
                counters,
                start,
            })
        }))
    }

    /// Adds the branches and the findings to `report`.
    pub(super) fn finish(
        self,
        stores: &Stores<'_>,
        options: &Options,
        settings: &Settings,
        report: &mut Report,
    ) -> Result<(), String> {
        let names = Vec::from_iter(self.formatters.iter().map(|it| &it.formatter.name));
        if let Some(name) = names.iter().find(|it| !stores.finished.contains(**it)) {
            return Err(format!("the check of `{name}` did not finish"));
        }
        let counts = self.counters.read()?.since(&self.start);
        let functions = entered(&self.counters, &counts, &self.repeat(options, settings)?)?;

        let mut branches = vec![Branches::default(); names.len()];
        for (owner, function) in &functions {
            branches[*owner].ran += function.ran;
            branches[*owner].total += function.branches;
            for it in &function.unreached {
                let finding = |name: &str| {
                    let unreached = Unreached {
                        function: &function.name,
                        condition: &it.condition,
                        line: &it.source_line,
                        location: Location::new(&function.file, it.line),
                    };
                    let level = stores.levels_of(name).of(Rule::Unreached);
                    Finding::unreached(name, Language::Rust, level, unreached)
                };
                let first = finding(names[*owner]);
                // A new formatter that shares the function leaves the baseline's entry true.
                let entries = stores.baseline.entries.iter();
                let mut accepting = entries.filter(|entry| entry.code == first.code);
                let known = accepting.find(|entry| names.contains(&&entry.formatter));
                let finding = known.map_or(first, |entry| finding(&entry.formatter));
                if finding.level != Level::Off {
                    report.add_unreached(finding);
                }
            }
        }
        for each in &mut report.formatters {
            let at = names.iter().position(|name| **name == each.name);
            each.branches = at.map(|at| branches[at]);
        }
        Ok(())
    }

    /// The compiled functions that each formatter enters.
    fn repeat(&self, options: &Options, settings: &Settings) -> Result<Vec<Vec<u64>>, String> {
        if self.formatters.len() == 1 {
            return Ok(Vec::new());
        }
        let (counters, formatters) = (self.counters.clone(), self.formatters.clone());
        let job = move |watch: &Watch| {
            let mut before = counters.read()?;
            let each = formatters.iter().map(|noting| {
                let host = watch.guard(&noting.formatter).host;
                let (declared, orders) = lock(&noting.calls).take().unwrap_or_default();
                (orders.iter()).for_each(|order| drop(host.call(order, &declared)));
                let earlier = std::mem::replace(&mut before, counters.read()?);
                Ok(before.since(&earlier).functions())
            });
            each.collect()
        };
        match supervise(
            1,
            &options.isolation,
            settings.limits.render_time,
            drop,
            job,
        ) {
            Ok(Ok(entered)) => entered,
            Ok(Err(hang)) => Err(hang.observed),
            Err(error) => Err(error.to_string()),
        }
    }
}
