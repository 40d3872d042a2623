//! Writes to strings, streams and lists.

use super::call::Argument;
use super::expr::in_doubt;
use super::hole::{Content, FieldId};
use super::locals::{Place, STDOUT};
use super::text::Text;
use super::value::Value;
use super::walker::{Walker, member_name, peeled};
use super::{Exit, Stored};
use crate::index::name_of;
use syn::Expr;

impl Walker<'_, '_> {
    pub(super) fn local(&self, name: &str) -> Option<usize> {
        self.locals.find(name, |at| {
            !self.hidden.iter().any(|range| range.contains(&at))
        })
    }

    pub(super) fn place(&self, expr: &Expr) -> Option<Place> {
        match peeled(expr) {
            Expr::Path(path) => Some(Place {
                local: self.local(&name_of(path.path.get_ident()?))?,
                fields: String::new(),
            }),
            Expr::Field(field) => {
                let mut place = self.place(&field.base)?;
                place.fields = format!("{}.{}", place.fields, member_name(&field.member));
                Some(place)
            }
            Expr::Unary(unary) => self.place(&unary.expr),
            Expr::MethodCall(call) if call.method == "by_ref" || call.method == "borrow_mut" => {
                self.place(&call.receiver)
            }
            _ => None,
        }
    }

    /// The local that `expr` is the whole of.
    fn whole_local(&self, expr: &Expr) -> Option<usize> {
        self.place(expr)
            .filter(|place| place.fields.is_empty())
            .map(|place| place.local)
    }

    /// The field of a record that `expr` is.
    fn record_field(&mut self, expr: &Expr) -> Option<FieldId> {
        // Only a place can be evaluated a second time without repeating its effects.
        self.place(expr)?;
        let Expr::Field(field) = peeled(expr) else {
            return None;
        };
        let Value::Record(owner) = self.eval(&field.base) else {
            return None;
        };
        Some(FieldId {
            owner,
            name: member_name(&field.member).into(),
        })
    }

    /// The standard stream that `expr` writes to.
    fn stream(&self, expr: &Expr) -> Option<Exit> {
        match peeled(expr) {
            Expr::MethodCall(call) => self.stream(&call.receiver),
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else {
                    return None;
                };
                match &function.path.segments.last()?.ident {
                    name if name == "stdout" => Some(Exit::Stdout),
                    name => (name == "stderr").then_some(Exit::Diagnostic),
                }
            }
            other => match self.locals.get(self.whole_local(other)?).value {
                Value::Stdout => Some(Exit::Stdout),
                Value::Stderr => Some(Exit::Diagnostic),
                _ => None,
            },
        }
    }

    /// Appends to the buffer that `target` names, or to its `fields`.
    pub(super) fn write(&mut self, target: &Expr, fields: &str, text: &Text) {
        if let Some(field) = self.record_field(target) {
            self.store(field, Stored::Prepared);
        }
        match (self.stream(target), self.place(target)) {
            (Some(Exit::Stdout), _) => self.print(text),
            (Some(exit), _) => self.emit_text(text, exit),
            (None, Some(place)) => self.append(place.local, place.fields + fields, text),
            (None, None) => self.emit_text(text, Exit::Passed),
        }
    }

    pub(super) fn print(&mut self, text: &Text) {
        self.append(STDOUT, String::new(), text);
    }

    fn append(&mut self, local: usize, fields: String, text: &Text) {
        let local = self.locals.get_mut(local);
        if !fields.is_empty() || matches!(local.value, Value::Record(_)) {
            return local.appended.entry(fields).or_default().append(text);
        }
        let before = match std::mem::take(&mut local.value) {
            Value::Text(text) => text,
            // A file or a formatter: what it holds already is not part of this text.
            Value::Unknown => Text::default(),
            other => other.as_text(),
        };
        local.value = Value::Text(before.then(text.clone()));
        local.is_written = true;
    }

    /// Appends to a string. Unlike a stream, one of unknown origin keeps what it held.
    pub(super) fn push_text(&mut self, target: &Expr, text: &Text) {
        if let Some(at) = self.whole_local(target)
            && matches!(self.locals.get(at).value, Value::Unknown)
        {
            self.locals.get_mut(at).value = Value::text(Content::Unknown);
        }
        self.write(target, "", text);
    }

    pub(super) fn add_element(&mut self, target: &Expr, value: Value, expr: Option<&Expr>) {
        if let Some(field) = self.record_field(target) {
            let value = match expr {
                Some(expr) => self.passing(value, expr),
                None => value,
            };
            return self.fill(field, &value);
        }
        match self
            .whole_local(target)
            .map(|at| (at, self.locals.get(at).value.clone()))
        {
            Some((at, list @ Value::Items(_))) => {
                let sequence = self.extended(list.sequence(), &value, expr);
                let local = self.locals.get_mut(at);
                local.value =
                    Value::list(Value::either([list.element(), value]), sequence).bounded();
                local.is_written = true;
            }
            _ => self.emit(&value, Exit::Passed),
        }
    }

    /// Gives a local a new value. What it held has not necessarily left by another way.
    pub(super) fn reset(&mut self, at: usize, value: Value) {
        let local = self.locals.get_mut(at);
        local.checked.clear();
        let old = std::mem::replace(&mut local.value, value);
        if local.is_written {
            self.emit(&old, Exit::Passed);
        }
    }

    /// Applies a method that changes its receiver, or else hands the receiver back.
    ///
    /// It takes the receiver so as to drop it: appending to a shared buffer would copy the buffer.
    pub(super) fn mutate<'e>(
        &mut self,
        receiver: Argument<'e>,
        name: &str,
        arguments: &[Argument<'_>],
    ) -> Option<Argument<'e>> {
        let Some(target) = receiver.expr else {
            return Some(receiver);
        };
        let is_list = matches!(receiver.value, Value::Items(_));
        let is_string = matches!(receiver.value, Value::Text(_));
        match (name, arguments, self.whole_local(target)) {
            ("push" | "push_back" | "push_front" | "insert", [.., last], _) if is_list => {
                self.add_element(target, last.value.clone(), last.expr)
            }
            ("extend" | "append" | "extend_from_slice", [more], _) if is_list => {
                self.add_element(target, more.value.element(), more.expr)
            }
            ("write_str" | "write_all" | "write_fmt" | "write_char" | "pad", [last], _) => {
                drop(receiver);
                let text = self.text_of(last);
                self.write(target, "", &text);
            }
            ("push_str" | "push" | "extend", [last], _) if is_string || name == "push_str" => {
                drop(receiver);
                let text = self.text_of(last);
                self.push_text(target, &text);
            }
            ("insert_str" | "insert", [_, last], Some(at)) if is_string => {
                let text = self.text_of(last).then(receiver.value.as_text());
                self.locals.get_mut(at).value = Value::Text(text);
            }
            // `self.name.fmt(f)` in a `Display`.
            (
                "fmt",
                [
                    Argument {
                        expr: Some(formatter),
                        ..
                    },
                ],
                _,
            ) => {
                let text = self.text_of(&receiver);
                self.write(formatter, "", &text);
            }
            ("clear", [], Some(at)) if is_string => self.reset(at, Value::text("")),
            ("retain" | "replace_range", _, Some(at)) if is_string => {
                self.reset(at, in_doubt(&receiver.value))
            }
            _ => return Some(receiver),
        }
        None
    }

    fn text_of(&mut self, argument: &Argument<'_>) -> Text {
        match argument.expr {
            Some(expr) => self.text_at(&argument.value, expr),
            None => self.display(&argument.value),
        }
    }
}
