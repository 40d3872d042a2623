//! Calls of closures, escapers, constructors and foreign functions.

use super::hole::Content;
use super::text::Text;
use super::value::Value;
use super::walker::Walker;
use super::{Exit, MAX_CALL_DEPTH, types};
use crate::escaper::{CLEANERS, Escape};
use crate::index::{crate_name, last_segment};
use syn::Expr;

/// A closure is walked at each call, so closures that call closures need a bound.
const MAX_CLOSURE_CALLS: usize = 2_000;

/// A value that is passed, and the expression that it came from if there is one.
#[derive(Clone)]
pub(super) struct Argument<'e> {
    pub(super) value: Value,
    pub(super) expr: Option<&'e Expr>,
}

impl From<Value> for Argument<'_> {
    fn from(value: Value) -> Self {
        Self { value, expr: None }
    }
}

/// Whether the function or constructor at `path` makes an error.
pub(super) fn makes_error(path: &str) -> bool {
    path.rsplit("::")
        .take(2)
        .any(|name| name == "Err" || name.ends_with("Error"))
}

impl Walker<'_, '_> {
    pub(super) fn call(&mut self, expr: &Expr, call: &syn::ExprCall) -> Value {
        let callee = match &*call.func {
            Expr::Path(path) if path.qself.is_none() && self.place(&call.func).is_none() => {
                Value::Function(self.resolve(&path.path).into())
            }
            other => self.eval(other),
        };
        let walk = |this: &mut Self| {
            let arguments = this.arguments(&call.args);
            this.apply(&callee, arguments, Some(expr))
        };
        if matches!(&callee, Value::Function(path) if makes_error(path)) {
            self.diagnostic(walk)
        } else {
            walk(self)
        }
    }

    pub(super) fn arguments<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Argument<'e>> {
        exprs
            .into_iter()
            .map(|expr| Argument {
                value: self.eval(expr),
                expr: Some(expr),
            })
            .collect()
    }

    /// Calls a closure or a function. `call` is the expression that does so.
    pub(super) fn apply(
        &mut self,
        callee: &Value,
        arguments: Vec<Argument<'_>>,
        call: Option<&Expr>,
    ) -> Value {
        match callee {
            Value::Closure(closure, visible)
                if self.closure_calls < MAX_CLOSURE_CALLS
                    && self.program.depth <= MAX_CALL_DEPTH
                    && *visible <= self.locals.len() =>
            {
                self.closure_calls += 1;
                self.run_closure(closure, *visible, arguments)
            }
            Value::Closure(..) => Value::Unknown,
            Value::Function(path) => self.call_path(path, arguments, call),
            _ => self.opaque(&arguments),
        }
    }

    fn run_closure(
        &mut self,
        closure: &syn::ExprClosure,
        visible: usize,
        arguments: Vec<Argument<'_>>,
    ) -> Value {
        let values: Vec<_> = arguments
            .into_iter()
            .map(|argument| match (argument.value, argument.expr) {
                (Value::Text(text), Some(expr)) if text.has_holes() => {
                    Value::Text(text.through(self.site(expr)))
                }
                (value, _) => value,
            })
            .collect();
        let length = self.locals.len();
        self.hidden.push(visible..length);
        for (pattern, value) in closure
            .inputs
            .iter()
            .zip(values.into_iter().chain(std::iter::repeat(Value::Unknown)))
        {
            self.bind(pattern, value);
        }
        let result = self.returning(|this| this.yielded(&closure.body));
        self.close_scope(length);
        self.hidden.pop();
        result
    }

    /// Walks code that has a `return` of its own.
    pub(super) fn returning(&mut self, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let (outer, was_unreachable) = (
            std::mem::take(&mut self.returns),
            self.locals.is_unreachable,
        );
        let result = walk(self);
        self.locals.is_unreachable = was_unreachable;
        Value::either(
            std::mem::replace(&mut self.returns, outer)
                .into_iter()
                .chain([result]),
        )
    }

    fn call_path(
        &mut self,
        path: &str,
        arguments: Vec<Argument<'_>>,
        call: Option<&Expr>,
    ) -> Value {
        if let Some(escape) = Escape::at(path, self.program.escapers) {
            return self.escape(escape, &arguments);
        }
        if crate_name(path) == "md_safe" && path.ends_with("::Escaper::new") {
            return Value::Escaper;
        }
        if crate_name(path) == "md_safe" && CLEANERS.contains(&last_segment(path)) {
            return arguments
                .first()
                .map_or(Value::Unknown, |text| text.value.clone());
        }
        if let Some(id) = self.index.function_at(path) {
            return self.invoke(id, arguments, call);
        }
        if let Some(shape) = self.shape(path) {
            for (at, argument) in arguments.iter().enumerate() {
                self.fill(shape.field(&at.to_string()), &argument.value);
            }
            return Value::Record(shape.owner);
        }
        self.call_foreign(path, arguments, call)
    }

    /// A function that the audited source does not define.
    fn call_foreign(
        &mut self,
        path: &str,
        mut arguments: Vec<Argument<'_>>,
        call: Option<&Expr>,
    ) -> Value {
        let mut names = path.rsplit("::");
        let (name, owner) = (
            names.next().unwrap_or_default(),
            names.next().unwrap_or_default(),
        );
        let first = arguments
            .first()
            .map_or(Value::Nothing, |argument| argument.value.clone());
        let is_empty =
            matches!(name, "new" | "default") && arguments.is_empty() || name == "with_capacity";
        match (owner, name) {
            (_, "Some" | "Ok") | ("iter", "once" | "repeat" | "repeat_n") => Value::items(first),
            (_, "Err") => {
                self.opaque(&arguments);
                Value::items(Value::Nothing)
            }
            (_, "stdout") => Value::Stdout,
            (_, "stderr") => Value::Stderr,
            _ if types::is_plain(owner) => Value::PLAIN,
            _ if is_empty && types::is_string(owner) => Value::text(""),
            _ if is_empty && types::is_collection(owner) => {
                Value::list(Value::Nothing, Some(Text::default()))
            }
            ("Arc" | "Box" | "BufWriter" | "Rc", "new" | "pin" | "clone")
            | ("Cow", _)
            | ("mem", "take") => first,
            (_, "from" | "from_utf8" | "from_utf8_lossy") if types::is_string(owner) => {
                Value::Text(self.display(&first))
            }
            ("String" | "str" | "ToString" | "ToOwned" | "Clone" | "AsRef" | "Into", _)
                if !arguments.is_empty() =>
            {
                let receiver = arguments.remove(0);
                self.method(receiver, name, arguments, call)
            }
            _ => {
                self.program.flow.untraced.insert(name.to_owned());
                self.opaque(&arguments);
                let owner = path
                    .rsplit_once("::")
                    .and_then(|(owner, _)| self.index.type_at(owner));
                owner
                    .filter(|_| name == "default")
                    .map_or(Value::Unknown, Value::Record)
            }
        }
    }

    /// Hands `arguments` to code that the audit cannot see.
    pub(super) fn opaque(&mut self, arguments: &[Argument<'_>]) -> Value {
        for argument @ Argument { value, expr } in arguments {
            self.lend_list(argument);
            match (value, expr) {
                (Value::Text(_), Some(expr @ Expr::Reference(reference)))
                    if reference.mutability.is_some() =>
                {
                    self.write(expr, "", &Text::from(Content::Unknown).then("\n"));
                }

                // The site tells the judge that this text ended in a diagnostic.
                (Value::Text(text), Some(expr)) if self.in_diagnostic && text.has_holes() => {
                    let text = text.through(self.site(expr));
                    self.emit_text(&text, Exit::Diagnostic);
                }
                _ => self.emit(value, Exit::Passed),
            }
        }
        Value::Unknown
    }

    /// A callee may add anything to a list that it borrows mutably.
    pub(super) fn lend_list(&mut self, argument: &Argument<'_>) {
        if let (Value::Items(_), Some(expr @ Expr::Reference(reference))) =
            (&argument.value, argument.expr)
            && reference.mutability.is_some()
        {
            self.add_element(expr, Value::Unknown, None);
        }
    }

    pub(super) fn escape(&mut self, escape: Escape, arguments: &[Argument<'_>]) -> Value {
        self.summary.has_markup = true;
        let mut text = Text::default();
        let values = arguments
            .iter()
            .filter(|it| !matches!(it.value, Value::Escaper));
        for Argument { value, expr } in values {
            let mut part = self.display(value);
            // Text that was formatted first must be known to have ended here.
            if let Some(expr) = expr
                && part.holes().iter().any(|hole| !hole.trail.is_empty())
            {
                part = part.through(self.site(expr));
            }
            text.append(&part);
        }
        if escape == Escape::Builder {
            self.summary.fills_builder |= text.is_runtime();
            if self.is_tracing() {
                self.emit_text(&text, Exit::Diagnostic);
            }
            Value::Builder
        } else {
            Value::Text(text.escaped(escape))
        }
    }
}
