//! The walk of one function: its parameters, and the text that leaves it.

use super::hole::{Content, FieldId};
use super::locals::{Locals, STDOUT, Target};
use super::text::Text;
use super::types::TypeReader;
use super::value::Value;
use super::{Exit, Output, Program, Site, SiteId, Stored, Summary};
use crate::index::{Body, FunctionId, Index, last_segment, name_of};
use quote::ToTokens;
use std::ops::Range;
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::{Expr, FnArg};

pub(super) struct Walker<'p, 'a> {
    pub(super) program: &'p mut Program<'a>,
    pub(super) index: &'a Index<'a>,
    pub(super) function: FunctionId,
    pub(super) summary: Summary,
    pub(super) locals: Locals,
    /// Locals that were declared after a closure that is running, and that it cannot see.
    pub(super) hidden: Vec<Range<usize>>,
    /// The values of `return` in the innermost function or closure.
    pub(super) returns: Vec<Value>,
    /// How many closure calls have been followed.
    pub(super) closure_calls: usize,
    /// Whether the text being built is for an error or a log.
    pub(super) in_diagnostic: bool,
}

pub(super) fn summarise(program: &mut Program<'_>, id: FunctionId) -> Summary {
    let mut walker = Walker {
        index: program.index,
        program,
        function: id,
        summary: Summary::default(),
        locals: Locals::default(),
        hidden: Vec::new(),
        returns: Vec::new(),
        closure_calls: 0,
        in_diagnostic: false,
    };
    let parameters = walker.declare_parameters();
    let result = match walker.index[id].body {
        Body::Block(block) => {
            let result = walker.block(block);
            walker.know_as_result(super::writes::tail(block));
            result
        }
        Body::Constant(_, expr) => walker.eval(expr),
    };
    walker.finish(result, &parameters)
}

/// The value of each parameter, with a numbered hole for each string in it.
pub(super) fn parameters(index: &Index<'_>, id: FunctionId) -> Vec<Value> {
    let function = &index[id];
    let mut slots = 0..;
    let inputs = function
        .signature
        .into_iter()
        .flat_map(|signature| &signature.inputs);
    let values = inputs.map(|input| {
        let (name, ty): (Rc<str>, _) = match input {
            FnArg::Receiver(_) => (
                "self".into(),
                function.owner.as_ref().and_then(|owner| owner.self_type),
            ),
            FnArg::Typed(typed) => match &*typed.pat {
                syn::Pat::Ident(pat) => (name_of(&pat.ident).into(), Some(&*typed.ty)),
                pat => (pat.to_token_stream().to_string().into(), Some(&*typed.ty)),
            },
        };
        let mut source = |is_string| Content::Parameter {
            slot: slots.next().unwrap_or_default(),
            name: name.clone(),
            is_string,
        };
        let Some(ty) = ty else { return Value::Unknown };
        if is_buffer(ty) {
            Value::text("")
        } else {
            TypeReader::in_function(index, function, &mut source).read(ty)
        }
    });
    values.collect()
}

/// What a `&mut String` holds already is its caller's business.
fn is_buffer(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Reference(reference) if reference.mutability.is_some()
        && matches!(&*reference.elem, syn::Type::Path(ty) if ty.path.is_ident("String")))
}

/// What the end of a walk needs to know of a parameter.
struct Parameter {
    local: usize,
    /// Whether what is written to it goes to the caller.
    is_buffer: bool,
}

impl Walker<'_, '_> {
    fn declare_parameters(&mut self) -> Vec<Parameter> {
        self.locals.declare(None, Value::text(""));
        let inputs = self.index[self.function]
            .signature
            .into_iter()
            .flat_map(|signature| &signature.inputs);
        let declared = inputs
            .zip(parameters(self.index, self.function))
            .map(|(input, value)| {
                let local = self.locals.len();
                let is_buffer = !value.as_text().has_holes() || matches!(value, Value::Unknown);
                match input {
                    FnArg::Receiver(_) => self.locals.declare(Some("self"), value),
                    FnArg::Typed(typed) if matches!(*typed.pat, syn::Pat::Ident(_)) => {
                        self.bind(&typed.pat, value)
                    }
                    FnArg::Typed(typed) => {
                        self.locals.declare(None, Value::Nothing);
                        self.bind(&typed.pat, value);
                    }
                }
                Parameter { local, is_buffer }
            });
        declared.collect()
    }

    fn finish(mut self, result: Value, parameters: &[Parameter]) -> Summary {
        let mut results = std::mem::take(&mut self.returns);
        results.push(result);
        results
            .iter()
            .for_each(|result| self.emit(result, Exit::Result));
        self.summary.returned = Value::either(results).refined(self.declared_result(self.function));

        let mut writes = vec![(Target::Stdout, self.locals.get(STDOUT).value.as_text())];
        for (position, parameter) in parameters
            .iter()
            .enumerate()
            .filter(|(_, parameter)| parameter.local < self.locals.len())
        {
            let local = self.locals.get(parameter.local);
            let own = (local.is_written && parameter.is_buffer)
                .then(|| (String::new(), local.value.as_text()));
            let all = own.into_iter().chain(local.appended.clone());
            writes.extend(all.map(|(fields, text)| (Target::Parameter(position, fields), text)));
        }
        writes.retain(|(_, text)| !text.pieces().is_empty());
        for (target, text) in &writes {
            let exit = if matches!(target, Target::Stdout) {
                Exit::Stdout
            } else {
                Exit::Result
            };
            self.emit_text(text, exit);
        }
        self.summary.writes = writes;
        self.close_scope(STDOUT + 1);
        self.summary
    }

    /// What the signature of `id` says about its result.
    pub(super) fn declared_result(&self, id: FunctionId) -> Value {
        let function = &self.index[id];
        match (
            function.body,
            function.signature.map(|signature| &signature.output),
        ) {
            (Body::Constant(ty, _), _) => {
                TypeReader::in_function(self.index, function, &mut |_| Content::Plain).read(ty)
            }
            (_, Some(syn::ReturnType::Type(_, ty))) => {
                TypeReader::in_function(self.index, function, &mut |_| Content::Unknown).read(ty)
            }
            _ => Value::Nothing,
        }
    }

    /// What a type annotation in the body says.
    pub(super) fn declared(&self, ty: &syn::Type) -> Value {
        TypeReader::in_function(self.index, &self.index[self.function], &mut |_| {
            Content::Unknown
        })
        .read(ty)
    }

    pub(super) fn close_scope(&mut self, length: usize) {
        for local in self.locals.close(length) {
            // A trace asks where a buffer goes, which may be into an error.
            if local.is_written && !self.is_tracing() {
                self.emit(&local.value, Exit::Passed);
            }
            local
                .appended
                .values()
                .for_each(|text| self.emit_text(text, Exit::Passed));
        }
    }

    /// Records that `value` leaves the function.
    pub(super) fn emit(&mut self, value: &Value, exit: Exit) {
        match value {
            Value::Text(text) => self.emit_text(text, exit),
            Value::Items(items) => match &items.sequence {
                Some(sequence) => self.emit_text(&sequence.joined(&"\n".into()), exit),
                None => self.emit(&items.element, exit),
            },
            Value::Map(parts) => parts.iter().for_each(|part| self.emit(part, exit)),
            Value::Tuple(parts) => parts.iter().for_each(|part| self.emit(part, exit)),
            Value::Closure(..) => {
                let result = self.apply(value, Vec::new(), None);
                self.emit(&result.map_texts(&Text::clone), exit);
            }
            Value::Function(path) => {
                self.program
                    .flow
                    .untraced
                    .insert(last_segment(path).to_owned());
            }
            _ => {}
        }
    }

    pub(super) fn emit_text(&mut self, text: &Text, exit: Exit) {
        if text.has_holes() {
            let exit = if self.in_diagnostic {
                Exit::Diagnostic
            } else {
                exit
            };
            self.summary.outputs.push(Output {
                text: text.clone(),
                exit,
            });
        }
    }

    /// Runs `walk` over code that builds an error or a log line.
    pub(super) fn diagnostic<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_diagnostic, true);
        let result = walk(self);
        self.in_diagnostic = outer;
        result
    }

    pub(super) fn site(&mut self, expr: &Expr) -> SiteId {
        self.program
            .flow
            .sites
            .add(Site::spanning(self.function, peeled(expr).span()))
    }

    pub(super) fn store(&mut self, field: FieldId, stored: Stored) {
        let known = self.program.flow.stores.entry(field).or_insert(stored);
        *known = stored.max(*known);
    }
}

/// `expr` without the `&` and parentheses around it.
pub(super) fn peeled(mut expr: &Expr) -> &Expr {
    while let Expr::Reference(syn::ExprReference { expr: inner, .. })
    | Expr::Paren(syn::ExprParen { expr: inner, .. }) = expr
    {
        expr = inner;
    }
    expr
}

pub(super) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(ident) => name_of(ident),
        syn::Member::Unnamed(position) => position.index.to_string(),
    }
}
