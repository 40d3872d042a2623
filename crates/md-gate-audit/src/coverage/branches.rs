//! The branches of one function: how many ran, and the first write in each that did not.

use super::excuses::has_mark;
use super::regions::{Extent, Regions};
use crate::flow::{on_one_line, parse_arguments};
use crate::source::Parsed;
use proc_macro2::LineColumn;
use std::ops::RangeInclusive;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt};

/// A function of which some part ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entered {
    /// The path of its file, as given.
    pub file: String,
    /// Its path within its crate.
    pub name: String,
    /// The lines of its body, counted from 1.
    pub lines: RangeInclusive<usize>,
    /// Its body, and each side of an `if`, arm of a `match`, loop body and closure in it.
    pub branches: usize,
    /// How many of those ran.
    pub ran: usize,
    /// One for each stretch of it that never ran, and would write a value.
    pub unreached: Vec<Unreached>,
}

/// The first write in code that never ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreached {
    /// The branch that leads to it. Empty if that is not known.
    pub condition: String,
    /// Counted from 1.
    pub line: usize,
    /// The text of that line.
    pub source_line: String,
}

/// `writes` are in order.
pub(super) fn of(
    name: String,
    body: &Block,
    file: &Parsed<'_>,
    regions: &Regions,
    writes: &[LineColumn],
) -> Entered {
    let span = body.brace_token.span.join();
    let mut walk = Walk {
        function: Entered {
            file: file.path.to_owned(),
            name,
            lines: span.start().line..=span.end().line,
            branches: 1,
            ran: 1,
            unreached: Vec::new(),
        },
        lines: &file.lines,
        regions,
        writes: writes.to_vec(),
        missed: Vec::new(),
    };
    walk.visit_block(body);
    walk.finish()
}

struct Walk<'a> {
    function: Entered,
    lines: &'a [&'a str],
    regions: &'a Regions,
    /// Those that no mark excuses.
    writes: Vec<LineColumn>,
    /// The outermost stretches that never ran, each with its condition.
    missed: Vec<(Extent, String)>,
}

impl Walk<'_> {
    fn finish(mut self) -> Entered {
        let each = self.missed.into_iter().filter_map(|(extent, condition)| {
            let mut writes = self.writes.iter().filter(|it| extent.contains(it));
            let write = writes.find(|it| !has_mark(self.lines[it.line - 1], "LINE"))?;
            Some(Unreached {
                condition,
                line: write.line,
                source_line: self.lines[write.line - 1].to_owned(),
            })
        });
        self.function.unreached = each.collect();
        self.function
    }

    /// `head` is the line that opens the branch.
    fn branch(&mut self, head: usize, body: Option<Extent>, condition: impl FnOnce() -> String) {
        let Some(body) = body else { return };
        self.excuse(&body, &[head]);
        if let Some(has_run) = self.regions.has_run(&body) {
            self.function.branches += 1;
            self.function.ran += usize::from(has_run);
            if !has_run {
                self.miss(body, condition);
            }
        }
    }

    fn miss(&mut self, extent: Extent, condition: impl FnOnce() -> String) {
        if !self.missed.iter().any(|(it, _)| it.contains(&extent.start)) {
            self.missed.push((extent, condition()));
        }
    }

    /// A mark on one of `lines` holds for all of `extent`, if that never ran.
    fn excuse(&mut self, extent: &Extent, lines: &[usize]) {
        if lines.iter().any(|it| has_mark(self.lines[it - 1], "LINE"))
            && self.regions.has_run(extent) == Some(false)
        {
            self.writes.retain(|it| !extent.contains(it));
        }
    }

    fn closure(&mut self, closure: &syn::ExprClosure, call: impl FnOnce() -> String) {
        self.branch(start_line(closure), inside(&closure.body), call);
        self.visit_expr(&closure.body);
    }
}

impl Visit<'_> for Walk<'_> {
    /// A function within another is entered, or not, by itself.
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_block(&mut self, block: &Block) {
        let statements = block.stmts.iter().filter(|it| !matches!(it, Stmt::Item(_)));
        let statements = statements.map(|it| (it, extent_of(it)));
        let statements = statements.map(|(it, extent)| (it, self.regions.has_run(&extent), extent));
        let statements: Vec<_> = statements.collect();
        let mut last = None;
        for alike in statements.chunk_by(|a, b| a.1 == b.1) {
            if alike[0].1 == Some(false) {
                let extent = alike[0].2.start..alike[alike.len() - 1].2.end;
                self.miss(extent, || last.map(way_past).unwrap_or_default());
            }
            for (statement, _, extent) in alike {
                self.excuse(extent, &[extent.start.line, extent.end.line]);
                self.visit_stmt(statement);
                last = Some(*statement);
            }
        }
    }

    fn visit_expr_if(&mut self, it: &syn::ExprIf) {
        let head = it.then_branch.brace_token.span.open().start().line;
        self.branch(head, statements(&it.then_branch), || {
            format!("if {}", text(&it.cond))
        });
        self.visit_expr(&it.cond);
        self.visit_block(&it.then_branch);
        if let Some((word, otherwise)) = &it.else_branch {
            let condition = || otherwise_of(it);
            match &**otherwise {
                // Its own sides are the branches.
                Expr::If(_) => {
                    let extent = extent_of(otherwise);
                    if self.regions.has_run(&extent) == Some(false) {
                        self.miss(extent, condition);
                    }
                }
                _ => self.branch(start_line(word), inside(otherwise), condition),
            }
            self.visit_expr(otherwise);
        }
    }

    fn visit_expr_match(&mut self, it: &syn::ExprMatch) {
        self.visit_expr(&it.expr);
        for arm in &it.arms {
            let condition = || format!("match {} {{ {} => … }}", text(&it.expr), text(&arm.pat));
            self.branch(start_line(&arm.pat), inside(&arm.body), condition);
            self.visit_arm(arm);
        }
    }

    fn visit_expr_for_loop(&mut self, it: &syn::ExprForLoop) {
        let condition = || format!("for {} in {}", text(&it.pat), text(&it.expr));
        self.branch(start_line(&it.for_token), statements(&it.body), condition);
        visit::visit_expr_for_loop(self, it);
    }

    fn visit_expr_while(&mut self, it: &syn::ExprWhile) {
        let condition = || format!("while {}", text(&it.cond));
        self.branch(start_line(&it.while_token), statements(&it.body), condition);
        visit::visit_expr_while(self, it);
    }

    fn visit_local(&mut self, it: &syn::Local) {
        if let Some(init) = &it.init
            && let Some((word, otherwise)) = &init.diverge
        {
            let condition = || format!("let {} = {} else", text(&it.pat), text(&init.expr));
            self.branch(start_line(word), inside(otherwise), condition);
        }
        visit::visit_local(self, it);
    }

    fn visit_expr_method_call(&mut self, it: &syn::ExprMethodCall) {
        self.visit_expr(&it.receiver);
        for argument in &it.args {
            match argument {
                Expr::Closure(closure) => self.closure(closure, || {
                    format!("{}.{}({})", text(&it.receiver), it.method, head_of(closure))
                }),
                _ => self.visit_expr(argument),
            }
        }
    }

    fn visit_expr_closure(&mut self, it: &syn::ExprClosure) {
        self.closure(it, || head_of(it));
    }

    fn visit_macro(&mut self, it: &syn::Macro) {
        for argument in parse_arguments(&it.tokens).unwrap_or_default() {
            self.visit_expr(&argument);
        }
    }
}

/// What has to hold for the code after `statement` to run, if it leaves early.
fn way_past(statement: &Stmt) -> String {
    match statement {
        Stmt::Expr(Expr::If(it), _) if it.else_branch.is_none() => otherwise_of(it),
        Stmt::Local(syn::Local {
            pat,
            init: Some(init),
            ..
        }) if init.diverge.is_some() || matches!(*init.expr, Expr::Try(_)) => {
            format!("let {} = {}", text(pat), text(&init.expr))
        }
        _ => String::new(),
    }
}

fn otherwise_of(it: &syn::ExprIf) -> String {
    format!("if {} {{ … }} else", text(&it.cond))
}

fn head_of(closure: &syn::ExprClosure) -> String {
    format!(
        "|{}| …",
        Vec::from_iter(closure.inputs.iter().map(text)).join(", ")
    )
}

/// Without the braces of a block: the compiler counts an `else` that is left out at the last one.
fn inside(expr: &Expr) -> Option<Extent> {
    match expr {
        Expr::Block(it) => statements(&it.block),
        _ => Some(extent_of(expr)),
    }
}

fn statements(block: &Block) -> Option<Extent> {
    Some(block.stmts.first()?.span().start()..block.stmts.last()?.span().end())
}

fn extent_of(node: &impl Spanned) -> Extent {
    let span = node.span();
    span.start()..span.end()
}

fn start_line(node: &impl Spanned) -> usize {
    node.span().start().line
}

fn text(node: &impl Spanned) -> String {
    on_one_line(&node.span().source_text().unwrap_or_default())
}
