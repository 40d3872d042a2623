//! `unreached`: code that would write a value, and that no harmless input ran.

use md_gate_judge::Rule;

use crate::report::{Finding, Unreached};
use crate::run::Run;
use crate::shapes::feedback::reach::Reach;
use crate::trace::{Known, PointKind};

pub(crate) fn findings(run: &Run<'_>, code: &Known, reach: &Reach) -> Vec<Finding> {
    let each = reach.unreached(code).into_iter().map(|(start, write)| {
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
        Finding::unreached(&formatter.name, formatter.language, level, unreached)
    });
    each.collect()
}
