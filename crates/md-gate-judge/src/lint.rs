//! Judges a document by itself: a clean render, or a finished file.

use std::collections::BTreeMap;

use crate::fault::Fault;
use crate::read::Reading;
use crate::rules::{Rule, left_behind};

/// Every fault of the document, by line, whatever the rules' levels.
pub fn lint(reading: &Reading) -> Vec<Fault> {
    let mut faults: BTreeMap<(usize, Rule), Fault> = BTreeMap::new();
    for view in reading.views() {
        let reader = view.tree.reader().to_owned();
        for &rule in Rule::ALL {
            let definition = rule.definition();
            if definition.needs_nodes && !view.tree.has_positions {
                continue;
            }
            for observation in definition
                .on_document
                .map_or_else(Vec::new, |check| check(view))
            {
                let line = observation
                    .spans
                    .first()
                    .map_or(1, |span| reading.line_of(span.start));
                if definition.needs_reference
                    && !view.is_reference()
                    && !faults.contains_key(&(line, rule))
                {
                    continue;
                }
                let fault = faults.entry((line, rule)).or_insert_with(|| Fault {
                    line: Some(line),
                    spans: observation.spans,
                    remedy: observation.remedy.unwrap_or(rule.remedy()),
                    ..Fault::new(rule, observation.text)
                });
                if !fault.readers.contains(&reader) {
                    fault.readers.push(reader.clone());
                }
            }
        }
    }
    faults.into_values().collect()
}

/// Compares a render in which an optional value is absent with one in which it is present.
pub fn absent_debris(present: &Reading, absent: &Reading) -> Option<Fault> {
    let mut fault: Option<Fault> = None;
    for (before, after) in present.views().zip(absent.views()) {
        if let Some(observed) = left_behind(before, after) {
            let fault = fault.get_or_insert(Fault::new(Rule::EmptyValue, observed));
            fault.readers.push(after.tree.reader().to_owned());
        }
    }
    fault
}
