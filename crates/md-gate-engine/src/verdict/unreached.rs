//! `unreached`: code that would write a value, and that no harmless input ran.

use std::collections::HashSet;

use md_gate_judge::{Level, Rule};

use crate::location::Location;
use crate::report::{Finding, Unreached};
use crate::run::Run;
use crate::shapes::feedback::reach::Reach;
use crate::trace::{Known, PointKind};

/// The writes of one formatter. Another, which shares its code, may run those that it did not.
#[derive(Default)]
pub struct Writes {
    ran: HashSet<Write>,
    unreached: Vec<(Write, Finding)>,
}

/// Its place, and the condition that it is under.
type Write = (Location, String);

impl Writes {
    pub(crate) fn of(run: &Run<'_>, code: &Known, reach: &Reach) -> Self {
        let ran = reach.ran.keys();
        let ran = ran.filter(|it| code.points[**it].kind == PointKind::Write);
        let mut unreached = findings(run, code, reach);
        unreached.retain(|(_, finding)| finding.level != Level::Off);
        Self {
            ran: ran.map(|it| write_at(code, *it)).collect(),
            unreached,
        }
    }

    /// For the writes that none of `all` ran.
    pub fn findings(all: &[Self]) -> impl Iterator<Item = Finding> {
        all.iter().enumerate().flat_map(move |(own, writes)| {
            let others = move || all[..own].iter().chain(&all[own + 1..]);
            let is_unrun = move |it: &&(Write, _)| others().all(|other| !other.ran.contains(&it.0));
            (writes.unreached.iter().filter(is_unrun)).map(|(_, finding)| finding.clone())
        })
    }
}

fn write_at(code: &Known, index: usize) -> Write {
    let point = &code.points[index];
    let condition = point.parent.map(|it| code.points[it].text.clone());
    (point.location.clone(), condition.unwrap_or_default())
}

fn findings(run: &Run<'_>, code: &Known, reach: &Reach) -> Vec<(Write, Finding)> {
    let each = reach.unshielded(code).into_iter().map(|(start, write)| {
        let function = &code.points[code.lineage(write).last().unwrap_or(write)];
        let arm = Some(&code.points[start]);
        let arm = arm.filter(|it| it.kind == PointKind::Arm && !reach.ran.contains_key(&start));
        let unreached = Unreached {
            function: &function.text,
            condition: arm.map_or("", |it| &it.text),
            line: &code.points[write].text,
            location: code.points[write].location.clone(),
        };
        let (formatter, level) = (run.formatter, run.settings.level(Rule::Unreached));
        let finding = Finding::unreached(&formatter.name, formatter.language, level, unreached);
        (write_at(code, write), finding)
    });
    each.collect()
}
