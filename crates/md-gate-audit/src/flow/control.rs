//! Blocks, branches and loops.

use super::Exit;
use super::value::Value;
use super::walker::Walker;
use crate::index::{is_test, name_of};
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt};

impl Walker<'_, '_> {
    pub(super) fn block(&mut self, block: &Block) -> Value {
        let length = self.locals.len();
        let mut result = Value::Nothing;
        for statement in &block.stmts {
            let (value, is_result) = match statement {
                Stmt::Local(local) if !is_test(&local.attrs) => {
                    self.declare(local);
                    (Value::Nothing, false)
                }
                Stmt::Expr(Expr::Block(block), _) if is_test(&block.attrs) => continue,
                Stmt::Expr(expr, None) => (self.yielded(expr), true),
                Stmt::Expr(expr, Some(_)) => (self.eval(expr), false),
                Stmt::Macro(call) if !is_test(&call.attrs) => {
                    (self.expand(&call.mac), call.semi_token.is_none())
                }
                _ => continue,
            };
            result = if is_result { value } else { Value::Nothing };
        }
        // A closure must be walked while the locals that it captures are still there.
        if matches!(result, Value::Closure(..)) {
            self.emit(&result, Exit::Passed);
            result = Value::Unknown;
        }
        self.close_scope(length);
        result
    }

    fn declare(&mut self, local: &syn::Local) {
        let value = local
            .init
            .as_ref()
            .map_or(Value::Nothing, |init| self.eval(&init.expr));
        if let Some((_, otherwise)) = local.init.as_ref().and_then(|init| init.diverge.as_ref()) {
            self.maybe(|this| this.eval(otherwise));
        }
        self.bind(&local.pat, value);
    }

    /// Walks each of `count` branches from the present state, and merges what they leave.
    pub(super) fn branches(
        &mut self,
        count: usize,
        mut walk: impl FnMut(&mut Self, usize) -> Value,
    ) -> Value {
        let mut before = self.locals.clone();
        let (mut states, mut values) = (Vec::new(), Vec::new());
        for branch in 0..count {
            values.push(walk(self, branch));
            self.close_scope(before.len());
            states.push(std::mem::replace(&mut self.locals, before.clone()));
        }
        before.merge(&states);
        self.locals = before;
        Value::either(values)
    }

    /// Walks code that may not run.
    pub(super) fn maybe(&mut self, mut walk: impl FnMut(&mut Self) -> Value) -> Value {
        self.branches(2, |this, branch| {
            if branch == 0 {
                walk(this)
            } else {
                Value::Nothing
            }
        })
    }

    pub(super) fn if_else(&mut self, expr: &syn::ExprIf) -> Value {
        // The condition runs for both branches, but only the first sees what it binds.
        let length = self.locals.len();
        self.eval(&expr.cond);
        let bound = length..self.locals.len();
        let value = self.branches(2, |this, branch| match (branch, &expr.else_branch) {
            (0, _) => this.block(&expr.then_branch),
            (_, Some((_, otherwise))) => {
                this.hidden.push(bound.clone());
                let value = this.eval(otherwise);
                this.hidden.pop();
                value
            }
            (_, None) => Value::Nothing,
        });
        self.close_scope(length);
        value
    }

    pub(super) fn match_arms(&mut self, expr: &syn::ExprMatch) -> Value {
        let subject = self.eval(&expr.expr);
        self.branches(expr.arms.len(), |this, at| {
            let arm = &expr.arms[at];
            this.bind(&arm.pat, subject.clone());
            if is_literal(&arm.pat) {
                this.mark_checked(&expr.expr);
            }
            this.yielded(&arm.body)
        })
    }

    /// Walks a loop's body once, after `enter` has bound its variables.
    pub(super) fn repeat(&mut self, body: &Block, mut enter: impl FnMut(&mut Self)) {
        // One pass cannot see what a pass before it assigned.
        let mut assigned = Assigned::default();
        assigned.visit_block(body);
        for name in assigned.0 {
            if let Some(at) = self.local(&name) {
                let local = self.locals.get_mut(at);
                if matches!(local.value, Value::Text(_) | Value::Items(_)) {
                    local.value = Value::either([local.value.clone(), Value::Unknown]);
                }
            }
        }
        self.maybe(|this| {
            let was_unreachable = this.locals.is_unreachable;
            enter(this);
            this.block(body);
            this.locals.is_unreachable = was_unreachable;
            Value::Nothing
        });
    }

    /// Notes that the code tests or edits what `expr` holds, with a result that the audit cannot tell.
    pub(super) fn mark_checked(&mut self, expr: &Expr) {
        if let Some(place) = self.place(expr) {
            self.locals
                .get_mut(place.local)
                .checked
                .insert(place.fields);
        }
    }
}

pub(super) fn is_literal(pattern: &syn::Pat) -> bool {
    match pattern {
        syn::Pat::Or(or) => or.cases.iter().all(is_literal),
        _ => matches!(pattern, syn::Pat::Lit(_)),
    }
}

/// The variables that are assigned something other than a literal.
#[derive(Default)]
struct Assigned(std::collections::BTreeSet<String>);

impl Visit<'_> for Assigned {
    fn visit_expr_assign(&mut self, assign: &syn::ExprAssign) {
        if let Expr::Path(path) = &*assign.left
            && !matches!(*assign.right, Expr::Lit(_))
        {
            self.0.extend(path.path.get_ident().map(name_of));
        }
        visit::visit_expr_assign(self, assign);
    }
}
