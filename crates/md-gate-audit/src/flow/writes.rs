//! The expressions that put a runtime value into text, whether or not that text is Markdown.
//!
//! The walk is the audit's. It also notes what each branch yields, as the branch that picks a raw
//! value is often not the one that writes it.

use super::call::Argument;
use super::hole::{Content, Hole};
use super::text::Text;
use super::value::Value;
use super::walker::{Walker, peeled};
use super::{Exit, Program, Site, SiteId};
use crate::escaper::Escape;
use crate::index::{FunctionId, Index};
use std::collections::{BTreeSet, HashSet};
use syn::{Block, Expr, Stmt};

#[derive(Default)]
pub(super) struct Trace {
    entered: BTreeSet<FunctionId>,
    /// Sites that build text from a runtime value, wherever it goes.
    building: BTreeSet<SiteId>,
    /// Sites that yield a value whose type is not known.
    untyped: HashSet<SiteId>,
}

/// Those in the `entered` functions. One is left out if all that is seen of its text goes into an
/// error, a log or an md-safe template, or if its callers only give it constants and numbers.
pub(crate) fn writes(index: &Index<'_>, entered: &BTreeSet<FunctionId>) -> Vec<Site> {
    let mut program = Program::new(index, &[]);
    program.trace = Some(Trace {
        entered: entered.clone(),
        ..Trace::default()
    });
    let summaries = entered.iter().map(|id| Some((*id, program.summary(*id)?)));
    let summaries: Vec<_> = summaries.flatten().collect();
    let calls = summaries.iter().flat_map(|(id, summary)| {
        let callees = summary.calls.iter().map(|call| call.callee);
        callees.filter(move |callee| callee != id)
    });
    let called: HashSet<_> = calls.collect();

    let mut possible = program.trace.unwrap_or_default().building;
    let (mut certain, mut harmless) = (BTreeSet::new(), BTreeSet::new());
    for (id, summary) in &summaries {
        let name = index[*id].ident.to_string();
        let are_callers_known = called.contains(id) && !program.flow.untraced.contains(&name);
        for output in &summary.outputs {
            for hole in output.text.holes() {
                let sites = match (output.exit, is_value(hole)) {
                    (Exit::Result, true) if are_callers_known => &mut possible,
                    (Exit::Result, false) if are_callers_known => continue,
                    (Exit::Diagnostic, _) | (_, false) => &mut harmless,
                    (_, true) => &mut certain,
                };
                sites.extend(&hole.trail);
            }
        }
    }
    certain.extend(possible.difference(&harmless));
    let sites = certain.iter().map(|id| program.flow.sites[*id].clone());
    sites.collect()
}

/// A `Card` or a `Table` escapes by place, as a template does.
fn is_value(hole: &Hole) -> bool {
    hole.is_runtime() && !hole.escapes.contains(&Escape::Builder)
}

/// The expression that gives `block` its value.
pub(super) fn tail(block: &Block) -> Option<&Expr> {
    match block.stmts.last()? {
        Stmt::Expr(expr, None) => Some(expr),
        _ => None,
    }
}

/// The expressions of which `expr` takes one, if it is a choice or a block.
fn alternatives(expr: &Expr) -> Option<Vec<&Expr>> {
    Some(match peeled(expr) {
        Expr::Block(block) => Vec::from_iter(tail(&block.block)),
        Expr::If(choice) => {
            let otherwise = choice.else_branch.iter().map(|(_, expr)| &**expr);
            otherwise.chain(tail(&choice.then_branch)).collect()
        }
        Expr::Match(choice) => choice.arms.iter().map(|arm| &*arm.body).collect(),
        _ => return None,
    })
}

/// What is in an `Option`, a `Result` or a list.
fn innermost(value: &Value) -> &Value {
    match value {
        Value::Items(items) => innermost(&items.element),
        _ => value,
    }
}

impl Walker<'_, '_> {
    pub(super) fn is_tracing(&self) -> bool {
        self.program.trace.is_some()
    }

    /// `text`, as `site` puts it into a longer one.
    pub(super) fn written(&mut self, text: &Text, site: SiteId) -> Text {
        if let Some(trace) = &mut self.program.trace
            && !self.in_diagnostic
            && text.holes().into_iter().any(|hole| is_value(hole))
        {
            trace.building.insert(site);
        }
        text.through(site)
    }

    /// The value of `expr`, which a branch, a closure or an assignment hands on.
    pub(super) fn yielded(&mut self, expr: &Expr) -> Value {
        let value = self.eval(expr);
        self.passing(value, expr)
    }

    /// `value`, with `expr` in the trail of its strings.
    pub(super) fn passing(&mut self, value: Value, expr: &Expr) -> Value {
        if !self.is_tracing() || alternatives(expr).is_some() {
            return value;
        }
        let site = self.site(expr);
        if let (Some(trace), Value::Unknown) = (&mut self.program.trace, innermost(&value)) {
            trace.untyped.insert(site);
        }
        match value {
            Value::Closure(..) => value,
            _ => value.map_texts(&|text| match text.is_runtime() {
                true => text.through(site),
                false => text.clone(),
            }),
        }
    }

    /// Notes that `expr` is text, and so is each of its branches whose type was not known.
    pub(super) fn know_as_text(&mut self, expr: &Expr) {
        if !self.is_tracing() || self.in_diagnostic {
            return;
        }
        if let Some(all) = alternatives(expr) {
            return all.into_iter().for_each(|each| self.know_as_text(each));
        }
        let site = self.site(expr);
        if let Some(trace) = &mut self.program.trace {
            trace.building.extend(trace.untyped.take(&site));
        }
    }

    /// Notes that `expr` has the type that the function returns.
    pub(super) fn know_as_result(&mut self, expr: Option<&Expr>) {
        if let Some(expr) = expr.filter(|_| self.is_tracing())
            && let Value::Text(text) = innermost(&self.declared_result(self.function))
            && text.is_runtime()
        {
            self.know_as_text(expr);
        }
    }

    /// Whether the call gives only constants to a method that has run. What that writes of its
    /// receiver, such as an indent, is then its own matter.
    pub(super) fn adds_no_value(&self, callee: FunctionId, arguments: &[Argument<'_>]) -> bool {
        let has_run = |trace: &Trace| trace.entered.contains(&callee);
        let is_method = self.index[callee]
            .signature
            .is_some_and(|it| it.receiver().is_some());
        self.program.trace.as_ref().is_some_and(has_run)
            && is_method
            && (arguments.iter().skip(1)).all(|it| !it.value.as_text().is_runtime())
    }

    /// How the strings that are given to `callee` leave, unless they only come back.
    pub(super) fn exit_of_arguments(&mut self, callee: FunctionId) -> Option<Exit> {
        let summary = self.is_tracing().then(|| self.program.summary(callee));
        let Some(summary) = summary.flatten() else {
            return Some(Exit::Passed);
        };
        let has_exit = |exit: Exit| {
            let outputs = summary.outputs.iter().filter(|it| it.exit == exit);
            let mut holes = outputs.flat_map(|output| output.text.holes());
            holes.any(|hole| matches!(hole.source, Content::Parameter { .. }))
        };
        [Exit::Passed, Exit::Stdout, Exit::Result, Exit::Diagnostic]
            .into_iter()
            .find(|exit| has_exit(*exit))
            .filter(|exit| *exit != Exit::Result)
    }
}
