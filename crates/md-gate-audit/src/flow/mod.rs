//! Works out what text each function builds, and where each part of it comes from.
//!
//! This is abstract interpretation. Each function is walked once, with its string parameters as
//! holes, into a [`Summary`]. A call copies the callee's summary with the arguments in those holes,
//! so a helper costs the same however often it is called.

mod buffer;
mod call;
mod collection;
mod control;
mod expr;
mod helper;
mod hole;
mod locals;
mod macros;
mod method;
mod pattern;
mod site;
mod template;
mod text;
mod types;
mod value;
mod walker;
mod writes;

pub(crate) use hole::{Content, FieldId, Hole};
pub(crate) use macros::parse_arguments;
pub(crate) use site::{Site, SiteId, on_one_line};
pub(crate) use text::{Piece, Text};
pub(crate) use writes::writes;

use crate::Escaper;
use crate::index::{FunctionId, Index};
use locals::Target;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use value::Value;

/// How deep in expressions, across calls, a walk may be and still start on a callee.
const MAX_CALL_DEPTH: usize = 1_000;

/// What is known of the whole program.
#[derive(Default)]
pub(crate) struct Flow {
    /// Callees come before their callers, except in a cycle.
    pub(crate) summaries: Vec<(FunctionId, Rc<Summary>)>,
    pub(crate) sites: site::Sites,
    pub(crate) stores: HashMap<FieldId, Stored>,
    /// Names of functions that may have callers whose arguments were not seen.
    pub(crate) untraced: HashSet<String>,
}

/// What one function does with text.
#[derive(Default)]
pub(crate) struct Summary {
    returned: Value,
    /// What it appends to buffers that outlive it.
    writes: Vec<(Target, Text)>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) calls: Vec<Call>,
    /// Whether its own literals hold Markdown's punctuation, or it calls an escaper.
    pub(crate) has_markup: bool,
    /// Whether it gives a runtime value to a `Card` or a `Table`.
    pub(crate) fills_builder: bool,
}

/// Text that leaves a function.
pub(crate) struct Output {
    pub(crate) text: Text,
    pub(crate) exit: Exit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Returned, or written to the caller's buffer.
    Result,
    /// Handed on or left in a local. It may also be part of another output.
    Passed,
    Stdout,
    /// An error, a panic, a log line or stderr.
    Diagnostic,
}

pub(crate) struct Call {
    pub(crate) callee: FunctionId,
    /// By the slot of [`Content::Parameter`].
    pub(crate) arguments: Vec<Text>,
}

/// What the source puts in a field, in the order in which one store outweighs another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stored {
    Constant,
    Runtime,
    /// Text that was escaped or formatted first, and may be Markdown on purpose.
    Prepared,
}

pub(crate) fn follow(index: &Index<'_>, escapers: &[Escaper]) -> Flow {
    let mut program = Program::new(index, escapers);
    // A constant is walked only if something uses it: data tables are large and write nothing.
    for id in index
        .function_ids()
        .filter(|id| !index[*id].is_test && index[*id].signature.is_some())
    {
        program.summary(id);
    }
    program.flow
}

struct Program<'a> {
    index: &'a Index<'a>,
    escapers: &'a [Escaper],
    flow: Flow,
    /// `None` while the function is being walked.
    started: HashMap<FunctionId, Option<Rc<Summary>>>,
    parameters: HashMap<FunctionId, Rc<[Value]>>,
    depth: usize,
    /// Set if the walk is for [`writes()`], and not for an audit.
    trace: Option<writes::Trace>,
}

impl<'a> Program<'a> {
    fn new(index: &'a Index<'a>, escapers: &'a [Escaper]) -> Self {
        Self {
            index,
            escapers,
            flow: Flow::default(),
            started: HashMap::new(),
            parameters: HashMap::new(),
            depth: 0,
            trace: None,
        }
    }

    fn parameters(&mut self, id: FunctionId) -> Rc<[Value]> {
        self.parameters
            .entry(id)
            .or_insert_with(|| walker::parameters(self.index, id).into())
            .clone()
    }

    /// `None` for a recursive call, or one at the end of too long a chain.
    fn summary(&mut self, id: FunctionId) -> Option<Rc<Summary>> {
        if let Some(known) = self.started.get(&id) {
            return known.clone();
        }
        if self.depth > MAX_CALL_DEPTH {
            return None;
        }
        self.started.insert(id, None);
        let summary = Rc::new(walker::summarise(self, id));
        self.started.insert(id, Some(summary.clone()));
        self.flow.summaries.push((id, summary.clone()));
        Some(summary)
    }
}
