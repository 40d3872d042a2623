//! The `Deserializer` that answers every request with an invented value.

use std::any::type_name;

use serde::de::{Deserializer, Expected, Visitor};

use super::access::{Entries, Fields, Items, Parent, Variant};
use super::attempt::{Attempt, Refusal};
use crate::input::Step;
use crate::input::branch::{FLAG_ARMS, Length, NUMBERS, SIGNED, Size, UNSIGNED};

const JSON_ARMS: [&str; 6] = ["string", "object", "array", "number", "bool", "null"];

#[derive(Clone, Copy)]
pub(super) struct Invent<'t, 'a, 'f>(pub(super) &'t Attempt<'a, 'f>);

impl Invent<'_, '_, '_> {
    fn length(self, suffix: &str) -> Length {
        if self.0.is_past_bound() {
            Length::of(0)
        } else {
            self.0.fill.length(suffix, &Size::ANY)
        }
    }

    fn hidden(self, cause: &'static str) -> Refusal {
        let field = self.0.fill.field();
        Refusal::Hidden { field, cause }
    }

    /// A `serde_json::Value` or the like: each kind of value, with strings inside.
    fn any_json<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let is_inner =
            (self.0.enclosing.borrow().last()).is_some_and(|(name, _)| *name == type_name::<V>());
        let arm = if is_inner {
            0
        } else {
            self.0.fill.choose("~", &JSON_ARMS)
        };
        self.0.nested::<V, _>(|| match JSON_ARMS[arm] {
            "string" => self.deserialize_string(visitor),
            "object" => self.deserialize_map(visitor),
            "array" => self.deserialize_seq(visitor),
            "number" => visitor.visit_i64(2),
            "bool" => visitor.visit_bool(true),
            _ => visitor.visit_unit(),
        })
    }
}

impl Parent for Invent<'_, '_, '_> {
    fn item<T>(self, step: Step<'_>, is_repeat: bool, inside: impl FnOnce() -> T) -> T {
        self.0.fill.item(step, is_repeat, inside)
    }

    fn is_alias(self, owner: &'static str, name: &'static str) -> bool {
        self.0.lessons.aliases.contains(&(owner, name))
    }
}

macro_rules! numbers {
    ($($request:ident => $visit:ident($sorts:expr),)+) => {$(
        fn $request<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            visitor.$visit(self.0.number($sorts) as _)
        }
    )+};
}

macro_rules! forward {
    ($($request:ident => $other:ident,)+) => {$(
        fn $request<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            self.$other(visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for Invent<'_, '_, '_> {
    type Error = Refusal;

    numbers! {
        deserialize_u64 => visit_u64(UNSIGNED),
        deserialize_i64 => visit_i64(SIGNED),
        deserialize_u128 => visit_u128(UNSIGNED),
        deserialize_i128 => visit_i128(SIGNED),
        deserialize_f64 => visit_f64(NUMBERS.len()),
    }

    forward! {
        deserialize_u8 => deserialize_u64,
        deserialize_u16 => deserialize_u64,
        deserialize_u32 => deserialize_u64,
        deserialize_i8 => deserialize_i64,
        deserialize_i16 => deserialize_i64,
        deserialize_i32 => deserialize_i64,
        deserialize_f32 => deserialize_f64,
        deserialize_char => deserialize_string,
        deserialize_str => deserialize_string,
        deserialize_identifier => deserialize_string,
        deserialize_bytes => deserialize_byte_buf,
        deserialize_ignored_any => deserialize_unit,
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        // Serde buffers such a value first, and would quietly take the one variant that fits.
        let visitor_type = type_name::<V>();
        if visitor_type.starts_with("serde") && visitor_type.contains("::content::") {
            Err(self.hidden("an untagged or internally tagged enum"))
        } else if visitor_type.contains("Tagged")
            || expects(&visitor).starts_with("internally tagged")
        {
            Err(self.hidden("an internally tagged enum"))
        } else if visitor_type.contains("serde_json::value") {
            self.any_json(visitor)
        } else if expects(&visitor).starts_with("struct ") {
            Err(self.hidden("a struct variant of a tagged enum"))
        } else {
            self.deserialize_string(visitor)
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        self.0.note_scalar(false);
        visitor.visit_bool(self.0.fill.choose("", &FLAG_ARMS) == 0)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_string(self.0.string()?)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_byte_buf(self.0.string()?.into_bytes())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if !self.0.is_past_bound() && self.0.fill.is_present() {
            visitor.visit_some(self)
        } else {
            visitor.visit_none()
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.0.nested::<V, _>(|| visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items::of_list(self, self.length("[]")))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_seq(Items::of_tuple(self, length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.0
            .nested::<V, _>(|| self.deserialize_tuple(length, visitor))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.0.fill.discovery().is_some() && expects(&visitor).starts_with("struct ") {
            return Err(self.hidden("a struct with `flatten`"));
        }
        visitor.visit_map(Entries::new(self, self.length("{}")))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let mut fields = Fields::new(self, type_name::<V>(), names);
        let result = self.0.nested::<V, _>(|| visitor.visit_map(&mut fields));
        result.map_err(|refusal| fields.explain(refusal))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.0.nested::<V, _>(|| {
            let owner = type_name::<V>();
            let is_leaving = self.0.is_past_bound();
            let index = match self.0.lessons.exits.get(owner) {
                _ if !is_leaving => self.0.fill.choose("", names),
                learnt => learnt.copied().unwrap_or(0),
            };
            let name = names
                .get(index)
                .ok_or_else(|| self.hidden("an enum with no usable variant"))?;
            visitor
                .visit_enum(Variant { parent: self, name })
                .map_err(|refusal| match refusal {
                    Refusal::Endless(None) if is_leaving && index + 1 < names.len() => {
                        Refusal::Endless(Some(owner))
                    }
                    other => other,
                })
        })
    }
}

fn expects(visitor: &dyn Expected) -> String {
    visitor.to_string()
}
