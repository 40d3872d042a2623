//! The parts of an invented list, map, struct or enum.

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::attempt::Refusal;
use crate::input::Step;
use crate::input::branch::Length;

/// The deserializer of the whole, which also makes each part.
pub(super) trait Parent: for<'de> Deserializer<'de, Error = Refusal> + Copy {
    fn item<T>(self, step: Step<'_>, is_repeat: bool, inside: impl FnOnce() -> T) -> T;

    fn within<T>(self, step: Step<'_>, inside: impl FnOnce() -> T) -> T {
        self.item(step, false, inside)
    }

    fn is_alias(self, owner: &'static str, name: &'static str) -> bool;

    fn at<'de, S: DeserializeSeed<'de>>(
        self,
        step: Step<'_>,
        seed: S,
    ) -> Result<S::Value, Refusal> {
        self.within(step, || seed.deserialize(self))
    }
}

pub(super) struct Items<P> {
    parent: P,
    length: Length,
    indexes: std::ops::Range<usize>,
    /// Each position of a tuple is a field of its own.
    is_tuple: bool,
}

impl<P> Items<P> {
    pub(super) fn of_list(parent: P, length: Length) -> Self {
        Self {
            parent,
            length,
            indexes: 0..length.count,
            is_tuple: false,
        }
    }

    pub(super) fn of_tuple(parent: P, length: usize) -> Self {
        Self {
            is_tuple: true,
            ..Self::of_list(parent, Length::of(length))
        }
    }
}

impl<'de, P: Parent> SeqAccess<'de> for Items<P> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let element = self.indexes.next().map(|index| {
            if self.is_tuple {
                self.parent.at(Step::Member(&index.to_string()), seed)
            } else {
                let (parent, step) = (self.parent, Step::Item(self.length.position(index)));
                parent.item(step, self.length.is_inner(index), || {
                    seed.deserialize(parent)
                })
            }
        });
        element.transpose()
    }
}

pub(super) struct Entries<P> {
    parent: P,
    length: Length,
    keys_given: usize,
}

impl<P> Entries<P> {
    pub(super) fn new(parent: P, length: Length) -> Self {
        Self {
            parent,
            length,
            keys_given: 0,
        }
    }

    fn part<'de, S: DeserializeSeed<'de>>(
        &self,
        step: Step<'_>,
        seed: S,
    ) -> Result<S::Value, Refusal>
    where
        P: Parent,
    {
        let is_repeat = self.length.is_inner(self.keys_given - 1);
        self.parent
            .item(step, is_repeat, || seed.deserialize(self.parent))
    }
}

impl<'de, P: Parent> MapAccess<'de> for Entries<P> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        if self.keys_given == self.length.count {
            return Ok(None);
        }
        self.keys_given += 1;
        self.part(Step::Key(self.keys_given), seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.part(Step::Entry(self.keys_given), seed)
    }
}

pub(super) struct Fields<P> {
    parent: P,
    owner: &'static str,
    names: std::slice::Iter<'static, &'static str>,
    previous: &'static str,
    current: &'static str,
}

impl<P> Fields<P> {
    pub(super) fn new(parent: P, owner: &'static str, names: &'static [&'static str]) -> Self {
        Self {
            parent,
            owner,
            names: names.iter(),
            previous: "",
            current: "",
        }
    }

    /// Serde lists a field's aliases beside its name, and refuses the second of them.
    pub(super) fn explain(&self, refusal: Refusal) -> Refusal {
        match refusal {
            Refusal::Duplicate(name) if name == self.current => {
                Refusal::Alias(self.owner, self.previous)
            }
            Refusal::Duplicate(_) => Refusal::Alias(self.owner, self.current),
            other => other,
        }
    }
}

impl<'de, P: Parent> MapAccess<'de> for Fields<P> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let Some(name) = self
            .names
            .find(|name| !self.parent.is_alias(self.owner, name))
        else {
            return Ok(None);
        };
        (self.previous, self.current) = (self.current, name);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.parent.at(Step::Member(self.current), seed)
    }
}

/// A variant's contents lie under its name, as in JSON.
#[derive(Clone, Copy)]
pub(super) struct Variant<P> {
    pub(super) parent: P,
    pub(super) name: &'static str,
}

impl<'de, P: Parent> EnumAccess<'de> for Variant<P> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refusal> {
        Ok((
            seed.deserialize(StrDeserializer::<Refusal>::new(self.name))?,
            self,
        ))
    }
}

impl<'de, P: Parent> VariantAccess<'de> for Variant<P> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.parent.at(Step::Member(self.name), seed)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let contents = || self.parent.deserialize_tuple(length, visitor);
        self.parent.within(Step::Member(self.name), contents)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let contents = || self.parent.deserialize_struct(self.name, names, visitor);
        self.parent.within(Step::Member(self.name), contents)
    }
}
