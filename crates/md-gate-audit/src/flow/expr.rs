//! The value of an expression.

use super::Exit;
use super::hole::{Content, FieldId};
use super::text::{Piece, Text};
use super::value::Value;
use super::walker::{Walker, member_name, peeled};
use crate::index::{name_of, segments};
use std::rc::Rc;
use syn::{BinOp, Expr, Lit};

/// A field with one of these names holds text as it was written, whatever type it is of.
const ALWAYS_TEXT: [&str; 6] = ["body", "description", "docs", "subject", "summary", "title"];

impl Walker<'_, '_> {
    pub(super) fn eval(&mut self, expr: &Expr) -> Value {
        self.program.depth += 1;
        let value = self.value_of(expr).bounded();
        self.program.depth -= 1;
        if let (Expr::If(_) | Expr::Match(_), Value::Text(_)) = (expr, &value) {
            self.know_as_text(expr);
        }
        value
    }

    /// The text of `value`, noting that it passes through `expr`.
    pub(super) fn text_at(&mut self, value: &Value, expr: &Expr) -> Text {
        let text = self.display(value);
        // A literal is part of the template, not something that fills it.
        if matches!(peeled(expr), Expr::Lit(_) | Expr::Macro(_)) && !text.has_holes() {
            text
        } else {
            let site = self.site(expr);
            self.written(&text, site)
        }
    }

    pub(super) fn literal(&mut self, text: &str) -> Text {
        self.summary.has_markup |=
            text.contains(['|', '#', '[', '`', '*', '>']) || text.contains("- ");
        text.into()
    }

    pub(super) fn resolve(&self, path: &syn::Path) -> String {
        self.index.resolve_in(self.function, &segments(path))
    }

    fn value_of(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Str(text) => Value::Text(self.literal(&text.value())),
                Lit::ByteStr(bytes) => {
                    Value::Text(self.literal(&String::from_utf8_lossy(&bytes.value())))
                }
                Lit::Char(character) => Value::Text(self.literal(&character.value().to_string())),
                _ => Value::PLAIN,
            },
            Expr::Path(path) if path.qself.is_none() => self.path(&path.path),
            Expr::Field(field) => self.member(expr, field),
            Expr::Index(index) => self.indexed(index),
            Expr::Call(call) => self.call(expr, call),
            Expr::MethodCall(call) => self.method_call(expr, call),
            Expr::Macro(call) => self.expand(&call.mac),
            Expr::Closure(closure) => Value::Closure(Rc::new(closure.clone()), self.locals.len()),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assign(assign),
            Expr::Array(array) => self.list(&array.elems),
            Expr::Repeat(repeat) => Value::items(self.eval(&repeat.expr)),
            Expr::Tuple(tuple) if tuple.elems.is_empty() => Value::Nothing,
            Expr::Tuple(tuple) => {
                Value::Tuple(tuple.elems.iter().map(|part| self.eval(part)).collect())
            }
            Expr::Struct(literal) => self.record(literal),
            Expr::Range(_) => Value::items(Value::PLAIN),
            Expr::Try(inner) => self.eval(&inner.expr).unwrapped(),
            Expr::Cast(cast) => self.eval(&cast.expr).refined(self.declared(&cast.ty)),
            Expr::Unary(unary) if !matches!(unary.op, syn::UnOp::Deref(_)) => {
                self.eval(&unary.expr);
                Value::PLAIN
            }
            Expr::Await(syn::ExprAwait { base: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.eval(inner),
            Expr::Block(syn::ExprBlock {
                block, label: None, ..
            })
            | Expr::Const(syn::ExprConst { block, .. })
            | Expr::TryBlock(syn::ExprTryBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Expr::Async(inner) => self.returning(|this| this.block(&inner.block)),
            Expr::If(branch) => self.if_else(branch),
            Expr::Match(branch) => self.match_arms(branch),
            Expr::Let(binding) => {
                let value = self.eval(&binding.expr);
                self.bind(&binding.pat, value);
                Value::PLAIN
            }
            Expr::ForLoop(each) => {
                let element = self.eval(&each.expr).element();
                if matches!(&*each.expr, Expr::Reference(reference) if reference.mutability.is_some())
                {
                    self.mark_checked(&each.expr);
                }
                self.repeat(&each.body, |this| this.bind(&each.pat, element.clone()));
                Value::Nothing
            }
            Expr::While(each) => {
                self.repeat(&each.body, |this| drop(this.eval(&each.cond)));
                Value::Nothing
            }
            Expr::Loop(syn::ExprLoop { body, .. })
            | Expr::Block(syn::ExprBlock { block: body, .. }) => {
                self.repeat(body, |_| {});
                Value::Unknown
            }
            Expr::Return(exit) => {
                let value = exit
                    .expr
                    .as_ref()
                    .map_or(Value::Nothing, |expr| self.yielded(expr));
                self.know_as_result(exit.expr.as_deref());
                self.returns.push(value);
                self.diverge()
            }
            Expr::Break(exit) => {
                let value = exit
                    .expr
                    .as_ref()
                    .map_or(Value::Nothing, |expr| self.yielded(expr));
                self.emit(&value, Exit::Passed);
                // What was written or assigned before a `break` is still there after the loop.
                Value::Nothing
            }
            Expr::Continue(_) => Value::Nothing,
            _ => Value::Unknown,
        }
    }

    pub(super) fn diverge(&mut self) -> Value {
        self.locals.is_unreachable = true;
        Value::Nothing
    }

    pub(super) fn path(&mut self, path: &syn::Path) -> Value {
        if let Some(at) = path
            .get_ident()
            .and_then(|ident| self.local(&name_of(ident)))
        {
            let local = self.locals.get(at);
            return if local.checked.contains("") {
                in_doubt(&local.value)
            } else {
                local.value.clone()
            };
        }
        if path.is_ident("None") {
            return Value::items(Value::Nothing);
        }
        let resolved = self.resolve(path);
        let name = crate::index::last_segment(&resolved);
        match (self.index.function_at(&resolved), self.shape(&resolved)) {
            (Some(id), _) if self.index[id].signature.is_none() => {
                self.invoke(id, Vec::new(), None)
            }
            (None, Some(shape))
                if !self.index[shape.owner]
                    .fields
                    .contains_key(&*shape.field("0").name) =>
            {
                Value::Record(shape.owner)
            }
            (None, None) if name.len() > 1 && !name.contains(char::is_lowercase) => {
                Value::text(Content::Plain)
            }
            _ => Value::Function(resolved.into()),
        }
    }

    fn member(&mut self, expr: &Expr, field: &syn::ExprField) -> Value {
        let value = match (self.eval(&field.base), &field.member) {
            (Value::Record(owner), member) => self.field(FieldId {
                owner,
                name: member_name(member).into(),
            }),
            (base, syn::Member::Unnamed(position)) => base.part(position.index as usize),
            (_, syn::Member::Named(name)) if ALWAYS_TEXT.iter().any(|it| name == it) => {
                Value::text(Content::ForeignField(name.to_string().into()))
            }
            _ => Value::Unknown,
        };
        match self.place(expr) {
            Some(place) if self.locals.get(place.local).checked.contains(&place.fields) => {
                in_doubt(&value)
            }
            _ => value,
        }
    }

    fn indexed(&mut self, index: &syn::ExprIndex) -> Value {
        match (self.eval(&index.expr), self.eval(&index.index)) {
            (text @ Value::Text(_), _) => text,
            (Value::Map(entry), _) => entry[1].clone(),
            (items @ Value::Items(_), Value::Items(_)) => Value::items(items.element()),
            (other, _) => other.element(),
        }
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Value {
        let (left, right) = (self.eval(&binary.left), self.eval(&binary.right));
        let is_text = matches!(left, Value::Text(_)) || matches!(right, Value::Text(_));
        match binary.op {
            BinOp::AddAssign(_) if is_text => {
                drop(left);
                let text = self.text_at(&right, &binary.right);
                self.push_text(&binary.left, &text);
                Value::Nothing
            }
            BinOp::Add(_) if is_text => {
                let start = match left {
                    Value::Text(text)
                        if matches!(*binary.left, Expr::Binary(_)) || !text.has_holes() =>
                    {
                        text
                    }
                    _ => self.text_at(&left, &binary.left),
                };
                Value::Text(start.then(self.text_at(&right, &binary.right)))
            }
            BinOp::Add(_)
                if !matches!(left, Value::Plain(_)) && !matches!(right, Value::Plain(_)) =>
            {
                Value::Unknown
            }
            _ => Value::PLAIN,
        }
    }

    fn assign(&mut self, assign: &syn::ExprAssign) -> Value {
        let value = self.yielded(&assign.right);
        match (&*assign.left, self.place(&assign.left)) {
            (Expr::Field(field), _) => match self.eval(&field.base) {
                Value::Record(owner) => self.fill(
                    FieldId {
                        owner,
                        name: member_name(&field.member).into(),
                    },
                    &value,
                ),
                _ => self.emit(&value, Exit::Passed),
            },
            (Expr::Index(index), _) => self.add_element(&index.expr, value, None),
            (left, Some(place)) if place.fields.is_empty() => {
                if matches!(self.locals.get(place.local).value, Value::Text(_)) {
                    self.know_as_text(&assign.right);
                }
                self.reset(place.local, value);
                // `*out = …` changes the caller's buffer.
                self.locals.get_mut(place.local).is_written |= matches!(left, Expr::Unary(_));
            }
            _ => self.emit(&value, Exit::Passed),
        }
        Value::Nothing
    }

    pub(super) fn list<'e>(&mut self, elements: impl IntoIterator<Item = &'e Expr>) -> Value {
        let (mut values, mut sequence) = (Vec::new(), Some(Text::default()));
        for element in elements {
            let value = self.eval(element);
            sequence = self.extended(sequence, &value, Some(element));
            values.push(value);
        }
        Value::list(Value::either(values), sequence)
    }

    /// The text of a list after `value` is added to it, as long as it holds only strings.
    pub(super) fn extended(
        &mut self,
        sequence: Option<Text>,
        value: &Value,
        expr: Option<&Expr>,
    ) -> Option<Text> {
        let text = match (value, expr) {
            (Value::Text(_), Some(expr)) => self.text_at(value, expr),
            (Value::Text(text), None) => text.clone(),
            (Value::Unknown, _) => value.as_text(),
            _ => return None,
        };
        Some(sequence?.then(text).then(Piece::Separator))
    }

    fn record(&mut self, literal: &syn::ExprStruct) -> Value {
        let path = self.resolve(&literal.path);
        let shape = self.shape(&path);
        let fill = |this: &mut Self| {
            for field in &literal.fields {
                let value = this.eval(&field.expr);
                match &shape {
                    Some(shape) => this.fill(shape.field(&member_name(&field.member)), &value),
                    None => this.emit(&value, Exit::Passed),
                }
            }
        };
        if super::call::makes_error(&path) {
            self.diagnostic(fill)
        } else {
            fill(self)
        }
        shape.map_or(Value::Unknown, |shape| Value::Record(shape.owner))
    }
}

/// `value`, with no claim left that its strings are raw.
pub(super) fn in_doubt(value: &Value) -> Value {
    value.map_texts(&|text| {
        text.edit_holes(|hole| {
            if hole.is_runtime() {
                hole.source = Content::Unknown;
            }
        })
    })
}
