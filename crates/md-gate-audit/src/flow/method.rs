//! Method calls: those of the audited source, and what std's do to strings and collections.

use super::Exit;
use super::call::Argument;
use super::expr::in_doubt;
use super::hole::Content;
use super::text::{Piece, Text};
use super::value::{Plain, Value};
use super::walker::Walker;
use crate::escaper::{Escape, FRAGMENTS};
use crate::index::{FunctionId, name_of};
use syn::Expr;

/// Methods whose arguments describe an error, besides those called `…context` and `…_err`.
const DIAGNOSTIC: [&str; 3] = ["expect", "ok_or", "ok_or_else"];
/// Methods of any type that give the same value in another form.
const SAME: [&str; 14] = [
    "as_deref",
    "as_mut",
    "as_ref",
    "as_slice",
    "as_str",
    "borrow",
    "by_ref",
    "clone",
    "deref",
    "into",
    "into_owned",
    "lock",
    "to_owned",
    "to_vec",
];
/// Methods of any type that give a number, a flag or a time, besides those called `is_…`.
const MEASURES: [&str; 16] = [
    "as_f64",
    "as_i64",
    "as_millis",
    "as_secs",
    "as_u64",
    "contains",
    "contains_key",
    "count",
    "elapsed",
    "ends_with",
    "len",
    "starts_with",
    "sum",
    "timestamp",
    "to_rfc3339",
    "width",
];

impl Walker<'_, '_> {
    pub(super) fn method_call(&mut self, expr: &Expr, call: &syn::ExprMethodCall) -> Value {
        let name = name_of(&call.method);
        let receiver = Argument {
            value: self.eval(&call.receiver),
            expr: Some(&call.receiver),
        };
        if matches!(name.as_str(), "all" | "any")
            && let Expr::MethodCall(inner) = &*call.receiver
            && (inner.method == "chars" || inner.method == "bytes")
        {
            self.mark_checked(&inner.receiver);
        }
        if name == "iter_mut" {
            self.mark_checked(&call.receiver);
        }
        if name == "is_match" {
            call.args
                .iter()
                .for_each(|argument| self.mark_checked(argument));
        }
        let adapts_error = matches!(receiver.value, Value::Items(_) | Value::Unknown)
            && (name.ends_with("context") || name.ends_with("_err"))
            && !call.args.is_empty();
        if (adapts_error || DIAGNOSTIC.contains(&name.as_str()))
            && self.own_method(&receiver.value, &name).is_none()
        {
            self.diagnostic(|this| {
                let arguments = this.arguments(&call.args);
                this.opaque(&arguments)
            });
            return if name == "expect" {
                receiver.value.unwrapped()
            } else {
                receiver.value
            };
        }
        let arguments = self.arguments(&call.args);
        let value = self.method(receiver, &name, arguments, Some(expr));
        match (
            name.as_str(),
            call.turbofish.as_ref().and_then(|types| types.args.first()),
        ) {
            ("collect", Some(syn::GenericArgument::Type(ty))) => value.refined(self.declared(ty)),
            ("parse", Some(syn::GenericArgument::Type(ty))) => Value::items(self.declared(ty)),
            _ => value,
        }
    }

    pub(super) fn method<'e>(
        &mut self,
        receiver: Argument<'e>,
        name: &str,
        mut arguments: Vec<Argument<'e>>,
        call: Option<&Expr>,
    ) -> Value {
        if let Some(id) = self.own_method(&receiver.value, name) {
            arguments.insert(0, receiver);
            return self.invoke(id, arguments, call);
        }
        if matches!(receiver.value, Value::Builder | Value::Escaper) && name.ends_with("trusted") {
            // This text is the template's own, and is judged as a string's would be.
            (arguments.iter()).for_each(|it| self.emit(&it.value, Exit::Result));
            return Value::Builder;
        }
        let is_fragment = matches!(receiver.value, Value::Escaper) && FRAGMENTS.contains(&name);
        if is_fragment || matches!(receiver.value, Value::Builder) && name != "to_string" {
            return self.escape(Escape::Builder, &arguments);
        }
        if let (Value::Escaper, Some(escape)) = (&receiver.value, Escape::of_escaper(name)) {
            let mark = |it: Argument<'e>| Argument {
                value: Value::Text(self.display(&it.value).escaped(Escape::ForTarget)),
                ..it
            };
            let marked = Vec::from_iter(arguments.into_iter().map(mark));
            return self.escape(escape, &marked);
        }
        let Some(receiver) = self.mutate(receiver, name, &arguments) else {
            return Value::Unknown;
        };
        let known = match &receiver.value {
            value if SAME.contains(&name) => Some(value.clone()),
            value if name == "to_string" => Some(Value::Text(self.display(value))),
            // No string has these, so it is an `Option` whose type is not known.
            value @ Value::Text(_) if name.starts_with("map") || name == "and_then" => {
                self.collection_method(&Value::items(value.clone()), name, &arguments, call)
            }
            Value::Text(text) => self.string_method(text, name, &arguments),
            Value::Chars(text) => chars_method(text, name),
            Value::Items(_) | Value::Map(_) => {
                self.collection_method(&receiver.value, name, &arguments, call)
            }
            Value::Plain(_) | Value::Unknown if matches!(name, "then" | "then_some") => arguments
                .first()
                .map(|then| Value::items(self.produce(&then.value, call))),
            Value::Plain(_) if name.starts_with("to_rfc3339") => Some(Value::Plain(Plain::Instant)),
            Value::Plain(_)
                if !arguments
                    .iter()
                    .any(|argument| argument.value.as_text().is_runtime()) =>
            {
                Some(Value::PLAIN)
            }
            // What the receiver holds is unknown, but not what a closure makes of it.
            Value::Unknown | Value::Plain(_)
                if name.contains("map") || name.starts_with("unwrap_or") || name == "enumerate" =>
            {
                self.collection_method(&receiver.value, name, &arguments, call)
            }
            value if name == "unwrap" => Some(value.clone()),
            _ => None,
        };
        known.unwrap_or_else(|| self.unknown_method(receiver, name, arguments))
    }

    fn own_method(&self, receiver: &Value, name: &str) -> Option<FunctionId> {
        let index = self.index;
        let ty = match receiver {
            Value::Record(ty) => Some(*ty),
            Value::Text(_) => None,
            _ => return None,
        };
        // An extension trait applies to a string only if its receiver is one.
        let takes_string = |id| {
            matches!(
                super::walker::parameters(index, id).first(),
                Some(Value::Text(_))
            )
        };
        let mut candidates = index
            .methods_of(ty, name)
            .filter(|id| !index[*id].is_test && (ty.is_some() || takes_string(*id)));
        candidates.next().filter(|_| candidates.next().is_none())
    }

    fn unknown_method<'e>(
        &mut self,
        receiver: Argument<'e>,
        name: &str,
        mut arguments: Vec<Argument<'e>>,
    ) -> Value {
        if let Some(escape) = Escape::method(name, self.program.escapers) {
            arguments.insert(0, receiver);
            return self.escape(escape, &arguments);
        }
        self.program.flow.untraced.insert(name.to_owned());
        self.opaque(&arguments);
        if name.starts_with("is_") {
            return Value::Plain(Plain::Flag);
        }
        if MEASURES.contains(&name) {
            return Value::PLAIN;
        }
        self.emit(&receiver.value, Exit::Passed);
        Value::Unknown
    }

    fn string_method(
        &mut self,
        text: &Text,
        name: &str,
        arguments: &[Argument<'_>],
    ) -> Option<Value> {
        let same = Value::Text(text.clone());
        // Parts of a text keep its holes, but which of its literals they keep is not known.
        let part = || {
            Value::Text(text.map(&|piece| {
                if matches!(piece, Piece::Hole(_)) {
                    piece.clone().into()
                } else {
                    Text::default()
                }
            }))
        };
        Some(match (name, arguments) {
            (
                "as_bytes" | "display" | "into_boxed_str" | "into_bytes" | "to_string_lossy"
                | "unwrap" | "unwrap_or_default",
                _,
            ) => same,
            _ if name.starts_with("trim")
                || name.starts_with("to_") && name.ends_with("ercase") =>
            {
                same
            }
            ("get" | "strip_prefix" | "strip_suffix" | "to_str", _) => Value::items(same),
            ("split_once" | "rsplit_once", _) => Value::items(Value::pair(part(), part())),
            ("split_at", _) => Value::pair(part(), part()),
            _ if name == "lines" || name.starts_with("split") || name.starts_with("rsplit") => {
                Value::items(part())
            }
            ("chars" | "graphemes", _) => Value::Chars(text.clone()),
            ("find" | "rfind", _) => Value::items(Value::PLAIN),
            // A run of backticks whose length is computed is a delimiter made to fit its content.
            ("repeat", _)
                if text
                    .as_literal()
                    .is_some_and(|literal| literal.contains(['`', '~'])) =>
            {
                Value::text(Content::Delimiter)
            }
            ("repeat", _) => Value::Text(text.clone().then(text.clone())),
            ("replace" | "replacen", [from, to, ..]) => {
                replaced(text, &from.value, &self.display(&to.value))
            }
            _ => return None,
        })
    }
}

fn replaced(text: &Text, from: &Value, to: &Text) -> Value {
    let from = match from {
        Value::Text(_) | Value::Items(_) => from.as_text().as_literal(),
        _ => None,
    };
    let Some(from) = from else {
        return in_doubt(&Value::Text(text.clone()));
    };
    let edited = text.edit_holes(|hole| {
        // Taking backslashes out undoes an escaper.
        if from.contains('\\') && !hole.escapes.is_empty() {
            hole.escapes.clear();
            hole.source = Content::Unknown;
        }
        hole.replace(&from);
    });
    Value::Text(if to.is_runtime() {
        edited.then(Content::Unknown)
    } else {
        edited
    })
}

fn chars_method(text: &Text, name: &str) -> Option<Value> {
    match name {
        "take" | "skip" | "rev" => Some(Value::Chars(text.clone())),
        "collect" => Some(Value::Text(text.clone())),
        _ => None,
    }
}
