//! Binds the variables of a pattern, and reads and fills the fields of a record.

use super::hole::{Content, FieldId};
use super::types::{EXTRACTORS, TypeReader};
use super::value::Value;
use super::walker::{Walker, member_name};
use super::{Exit, Stored};
use crate::index::{TypeId, name_of, segments};
use quote::ToTokens;
use syn::Pat;

/// A struct, or one variant of an enum.
pub(super) struct Shape {
    pub(super) owner: TypeId,
    variant: Option<String>,
}

impl Shape {
    pub(super) fn field(&self, name: &str) -> FieldId {
        let name = self
            .variant
            .as_ref()
            .map_or_else(|| name.to_owned(), |variant| format!("{variant}.{name}"));
        FieldId {
            owner: self.owner,
            name: name.into(),
        }
    }
}

impl Walker<'_, '_> {
    pub(super) fn bind(&mut self, pattern: &Pat, value: Value) {
        match pattern {
            Pat::Ident(pat) => {
                let name = name_of(&pat.ident);
                let is_literal = pat
                    .subpat
                    .as_ref()
                    .is_some_and(|(_, inner)| super::control::is_literal(inner));
                if let Some((_, inner)) = &pat.subpat {
                    self.bind(inner, value.clone());
                }
                // A capital letter makes it `None`, a variant or a constant, not a variable.
                if !name.starts_with(char::is_uppercase) {
                    self.locals.declare(
                        Some(&name),
                        if is_literal {
                            Value::text(Content::Plain)
                        } else {
                            value
                        },
                    );
                }
            }
            Pat::Type(pat) => self.bind(&pat.pat, value.refined(self.declared(&pat.ty))),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. }) => self.bind(pat, value),
            Pat::Guard(pat) => {
                self.bind(&pat.pat, value);
                self.eval(&pat.guard);
            }
            Pat::Or(pat) => pat
                .cases
                .iter()
                .for_each(|case| self.bind(case, value.clone())),
            Pat::Slice(pat) => {
                for element in &pat.elems {
                    let is_rest = matches!(element, Pat::Ident(pat) if pat.subpat.as_ref().is_some_and(|(_, inner)| matches!(**inner, Pat::Rest(_))));
                    self.bind(
                        element,
                        if is_rest {
                            value.clone()
                        } else {
                            value.element()
                        },
                    );
                }
            }
            Pat::Tuple(pat) => self.bind_in_order(&pat.elems, |_, at| value.part(at)),
            Pat::TupleStruct(pat) => match self.shape_in_pattern(&pat.path, &value) {
                Some(shape) => self.bind_in_order(&pat.elems, |this, at| {
                    this.field(shape.field(&at.to_string()))
                }),
                None if pat.path.is_ident("Some") || pat.path.is_ident("Ok") => {
                    self.bind_in_order(&pat.elems, |_, _| value.unwrapped())
                }
                None if EXTRACTORS.iter().any(|name| pat.path.is_ident(name)) => {
                    self.bind_in_order(&pat.elems, |_, _| value.clone())
                }
                None => self.bind_in_order(&pat.elems, |_, _| Value::Unknown),
            },
            Pat::Struct(pat) => {
                let shape = self.shape_in_pattern(&pat.path, &value);
                for field in &pat.fields {
                    let value = shape.as_ref().map_or(Value::Unknown, |shape| {
                        self.field(shape.field(&member_name(&field.member)))
                    });
                    self.bind(&field.pat, value);
                }
            }
            _ => {}
        }
    }

    fn bind_in_order<'p>(
        &mut self,
        patterns: impl IntoIterator<Item = &'p Pat>,
        part: impl Fn(&Self, usize) -> Value,
    ) {
        let mut is_after_rest = false;
        for (at, pattern) in patterns.into_iter().enumerate() {
            is_after_rest |= matches!(pattern, Pat::Rest(_));
            self.bind(
                pattern,
                if is_after_rest {
                    Value::Unknown
                } else {
                    part(self, at)
                },
            );
        }
    }

    fn shape_in_pattern(&self, path: &syn::Path, subject: &Value) -> Option<Shape> {
        self.shape(&self.resolve(path)).or_else(|| match *subject {
            // After `use Enum::*`, only the subject's type tells whose variant this is.
            Value::Record(owner) if self.index[owner].is_enum => Some(Shape {
                owner,
                variant: segments(path).pop(),
            }),
            _ => None,
        })
    }

    /// The struct or variant at a resolved path.
    pub(super) fn shape(&self, path: &str) -> Option<Shape> {
        if let Some(owner) = self.index.type_at(path) {
            return Some(Shape {
                owner,
                variant: None,
            });
        }
        let (owner, variant) = path.rsplit_once("::")?;
        let owner = self
            .index
            .type_at(owner)
            .filter(|owner| self.index[*owner].is_enum)?;
        variant.starts_with(char::is_uppercase).then(|| Shape {
            owner,
            variant: Some(variant.to_owned()),
        })
    }

    pub(super) fn field(&self, id: FieldId) -> Value {
        let Some(field) = self.index[id.owner].fields.get(&*id.name) else {
            return Value::Unknown;
        };
        // The gate probes no `char`, so nothing would come of reaching the write of one.
        let ty = || field.ty.to_token_stream().to_string().replace(' ', "");
        if self.is_tracing() && matches!(ty().as_str(), "char" | "Option<char>") {
            return Value::PLAIN;
        }
        let mut source = |is_string| {
            if is_string {
                Content::Field(id.clone())
            } else {
                Content::Unknown
            }
        };
        TypeReader::in_type(self.index, id.owner, &mut source).read(&field.ty)
    }

    /// Notes that `value` is put in a field.
    pub(super) fn fill(&mut self, field: FieldId, value: &Value) {
        self.emit(value, Exit::Passed);
        let text = value.as_text();
        let stored = if text.holes().iter().any(|hole| !hole.escapes.is_empty()) {
            Stored::Prepared
        } else if text.is_runtime() {
            Stored::Runtime
        } else {
            Stored::Constant
        };
        self.store(field, stored);
    }
}
