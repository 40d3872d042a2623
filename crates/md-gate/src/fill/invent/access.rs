//! The parts of an invented list, map, struct or enum.

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::Refusal;
use super::deserializer::Invent;
use crate::fill::Step;

impl Invent<'_, '_, '_> {
    fn at<'de, S: DeserializeSeed<'de>>(
        self,
        step: Step<'_>,
        seed: S,
    ) -> Result<S::Value, Refusal> {
        self.0.fill.within(step, || seed.deserialize(self))
    }
}

pub(super) struct Items<'t, 'a, 'f> {
    invent: Invent<'t, 'a, 'f>,
    indexes: std::ops::Range<usize>,
    /// Each position of a tuple is a field of its own.
    is_tuple: bool,
}

impl<'t, 'a, 'f> Items<'t, 'a, 'f> {
    pub(super) fn of_list(invent: Invent<'t, 'a, 'f>, length: usize) -> Self {
        Self {
            invent,
            indexes: 0..length,
            is_tuple: false,
        }
    }

    pub(super) fn of_tuple(invent: Invent<'t, 'a, 'f>, length: usize) -> Self {
        Self {
            is_tuple: true,
            ..Self::of_list(invent, length)
        }
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_, '_> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let element = self.indexes.next().map(|index| {
            if self.is_tuple {
                self.invent.at(Step::Member(&index.to_string()), seed)
            } else {
                self.invent.at(Step::Item(index), seed)
            }
        });
        element.transpose()
    }
}

pub(super) struct Entries<'t, 'a, 'f> {
    invent: Invent<'t, 'a, 'f>,
    length: usize,
    keys_given: usize,
}

impl<'t, 'a, 'f> Entries<'t, 'a, 'f> {
    pub(super) fn new(invent: Invent<'t, 'a, 'f>, length: usize) -> Self {
        Self {
            invent,
            length,
            keys_given: 0,
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_, '_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        if self.keys_given == self.length {
            return Ok(None);
        }
        self.keys_given += 1;
        self.invent.at(Step::Key(self.keys_given), seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.invent.at(Step::Entry(self.keys_given), seed)
    }
}

pub(super) struct Fields<'t, 'a, 'f> {
    invent: Invent<'t, 'a, 'f>,
    owner: &'static str,
    names: std::slice::Iter<'static, &'static str>,
    previous: &'static str,
    current: &'static str,
}

impl<'t, 'a, 'f> Fields<'t, 'a, 'f> {
    pub(super) fn new(
        invent: Invent<'t, 'a, 'f>,
        owner: &'static str,
        names: &'static [&'static str],
    ) -> Self {
        Self {
            invent,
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

impl<'de> MapAccess<'de> for Fields<'_, '_, '_> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let aliases = &self.invent.0.lessons.aliases;
        let Some(name) = self
            .names
            .find(|name| !aliases.contains(&(self.owner, **name)))
        else {
            return Ok(None);
        };
        (self.previous, self.current) = (self.current, name);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        self.invent.at(Step::Member(self.current), seed)
    }
}

/// A variant's contents lie under its name, as in JSON.
#[derive(Clone, Copy)]
pub(super) struct Variant<'t, 'a, 'f> {
    pub(super) invent: Invent<'t, 'a, 'f>,
    pub(super) name: &'static str,
}

impl<'de> EnumAccess<'de> for Variant<'_, '_, '_> {
    type Error = Refusal;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Refusal> {
        Ok((
            seed.deserialize(StrDeserializer::<Refusal>::new(self.name))?,
            self,
        ))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_, '_> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<(), Refusal> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Refusal> {
        self.invent.at(Step::Member(self.name), seed)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let contents = || self.invent.deserialize_tuple(length, visitor);
        self.invent.0.fill.within(Step::Member(self.name), contents)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let contents = || self.invent.deserialize_struct(self.name, names, visitor);
        self.invent.0.fill.within(Step::Member(self.name), contents)
    }
}
