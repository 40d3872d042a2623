//! The expressions that findings can point at.

use crate::index::FunctionId;
use proc_macro2::{LineColumn, Span};
use std::collections::HashMap;

/// Longer expressions are cut, since a whole `match` can be one.
const MAX_EXPRESSION_CHARS: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SiteId(usize);

/// An expression that is written into text or passed to a helper.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub(crate) function: FunctionId,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) expression: String,
}

impl Site {
    pub(super) fn new(function: FunctionId, start: LineColumn, expression: String) -> Self {
        Self {
            function,
            line: start.line,
            column: start.column + 1,
            expression,
        }
    }

    pub(super) fn spanning(function: FunctionId, span: Span) -> Self {
        Self::new(
            function,
            span.start(),
            on_one_line(&span.source_text().unwrap_or_default()),
        )
    }
}

#[derive(Default)]
pub(crate) struct Sites {
    all: Vec<Site>,
    ids: HashMap<Site, SiteId>,
}

impl Sites {
    pub(super) fn add(&mut self, site: Site) -> SiteId {
        *self.ids.entry(site).or_insert_with_key(|site| {
            self.all.push(site.clone());
            SiteId(self.all.len() - 1)
        })
    }
}

impl std::ops::Index<SiteId> for Sites {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.all[id.0]
    }
}

/// Undoes rustfmt's wrapping, so that a baseline entry outlives it.
pub(crate) fn on_one_line(source: &str) -> String {
    let mut joined = String::new();
    for line in source
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        if line.starts_with([')', ']', '}']) && joined.ends_with(',') {
            joined.pop();
        }
        if !joined.is_empty() && !joined.ends_with(['(', '[']) && !line.starts_with(['.', ')', ']'])
        {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    match joined.char_indices().nth(MAX_EXPRESSION_CHARS) {
        Some((at, _)) => format!("{}…", &joined[..at]),
        None => joined,
    }
}
