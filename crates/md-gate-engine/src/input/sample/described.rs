//! A command's input, from its samples and its schema.
//!
//! JSON alone cannot tell a struct from a map, or say what may be null. So where the schema is
//! silent no key is lost or renamed, unless its object is listed under `maps`, and no null is added.

mod lists;
mod objects;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::schema::{Kind, kinds};
use super::strings::Strings;
use super::tree::{Sample, Text};
use super::{Json, Samples, Validator, numbers};
use crate::declare::{Charset, Claim, Declaration};
use crate::input::branch::{NONE, OPTION, SOME};
use crate::input::{Basis, Scope, Step};
use crate::pattern::Characters;

/// A value of a type that JSON does not describe. It is filled only where a sample has it.
const ONLY_SAMPLED: &str = "x-only-sampled";
const MOST_VALUES: usize = 200_000;
/// A schema is filled in full inside itself once, and to this depth. Past either, only what it
/// requires is filled.
const FULL_REPEATS: usize = 2;
const FULL_DEPTH: usize = 12;

/// Why no input can be made.
#[derive(Debug)]
pub enum Unusable {
    Schema(String),
    /// With the sample's index.
    Sample(usize, String),
    /// An entry of `maps` that names no object.
    Map(String),
}

impl Samples {
    /// With no `values`, the input is made from the schema alone. The declarations are those
    /// that the schema implies.
    pub fn of_json(
        values: &[Json],
        schema: Option<&Json>,
        maps: &[String],
    ) -> Result<(Self, Vec<Declaration>), Unusable> {
        let schema = schema.unwrap_or(&Json::Bool(true));
        Self::of_json_in(schema, values, schema, maps, None)
    }

    /// For a `schema` whose `$ref`s point into `root`.
    pub fn of_json_in(
        root: &Json,
        values: &[Json],
        schema: &Json,
        maps: &[String],
        validator: Option<Arc<dyn Validator>>,
    ) -> Result<(Self, Vec<Declaration>), Unusable> {
        let mut walk = Walk {
            validator: validator.as_deref(),
            notes: BTreeMap::new(),
            spare: BTreeSet::new(),
            root,
            maps,
            met: BTreeSet::new(),
            scope: Scope::default(),
            enclosing: Vec::new(),
            is_least: false,
            values_made: 0,
            characters: BTreeMap::new(),
        };
        let given = values
            .iter()
            .map(Some)
            .chain(values.is_empty().then_some(None));
        let each = given.enumerate().map(|(index, value)| {
            walk.sample(&[schema], value)
                .map_err(|refusal| match refusal {
                    Refusal::Schema(why) => Unusable::Schema(why),
                    Refusal::Misfit(why) => Unusable::Sample(index, why),
                    Refusal::NoValue(field) => Unusable::Schema(format!(
                        "at `{field}`, it allows no value, or only one that nests for ever"
                    )),
                })
        });
        let samples = each.collect::<Result<_, _>>()?;
        if let Some(unmet) = maps.iter().find(|map| !walk.met.contains(*map)) {
            return Err(Unusable::Map(unmet.clone()));
        }
        let implied = walk.characters.into_iter().filter_map(|(field, ranges)| {
            Some(Declaration {
                field,
                claim: Claim::Pattern(Charset::of(ranges?)?),
                location: None,
            })
        });
        let spare = walk.spare.into_iter().map(|field| Declaration {
            field,
            claim: Claim::Spare,
            location: None,
        });
        let notes = walk.notes.into_iter().map(|(what, fields)| {
            let mut shown = Vec::from_iter(fields.iter().take(5).map(|it| format!("`{it}`")));
            shown.extend((fields.len() > 5).then(|| format!("{} more", fields.len() - 5)));
            format!("{what}: {}", shown.join(", "))
        });
        let (notes, declarations) = (notes.collect(), implied.chain(spare).collect());
        let samples = Self {
            validator,
            notes,
            ..Self::new(samples)
        };
        Ok((samples, declarations))
    }
}

enum Refusal {
    Schema(String),
    Misfit(String),
    /// The schema is `false`, or requires itself. A parent may do without it.
    NoValue(String),
}

struct Walk<'s> {
    root: &'s Json,
    maps: &'s [String],
    validator: Option<&'s dyn Validator>,
    /// What was not read or not filled, with the fields.
    notes: BTreeMap<String, BTreeSet<String>>,
    /// As [`Claim::Spare`].
    spare: BTreeSet<String>,
    met: BTreeSet<String>,
    scope: Scope,
    /// The `properties` and `items` that are being filled with no sample, from the root down.
    enclosing: Vec<Option<&'s Json>>,
    /// Only what the schema requires is filled.
    is_least: bool,
    values_made: usize,
    /// By field, what its patterns allow. `None` if one of its strings has no such pattern.
    characters: BTreeMap<String, Option<Characters>>,
}

impl<'s> Walk<'s> {
    fn at(
        &mut self,
        step: Step<'_>,
        schemas: &[&'s Json],
        given: Option<&Json>,
    ) -> Result<Sample, Refusal> {
        let mark = self.scope.enter(step);
        let sample = self.sample(schemas, given);
        self.scope.leave(mark);
        sample
    }

    /// A part that no sample has, and that its parent can do without.
    fn optional(
        &mut self,
        step: Step<'_>,
        schemas: &[&'s Json],
    ) -> Result<Option<Sample>, Refusal> {
        match self.is_least {
            true => Ok(None),
            false => if_any(self.at(step, schemas, None)),
        }
    }

    /// Every kind of value that `schemas` allow, with that of `given` first.
    fn sample(&mut self, schemas: &[&'s Json], given: Option<&Json>) -> Result<Sample, Refusal> {
        let field = self.scope.field().to_owned();
        let at_field = |why| Refusal::Schema(format!("at `{field}`, {why}"));
        self.values_made += usize::from(given.is_none());
        if self.values_made > MOST_VALUES {
            return Err(at_field(format!(
                "it describes more than {MOST_VALUES} values; describe only what the command reads"
            )));
        }
        let kinds = kinds(self.root, schemas).map_err(at_field)?;
        let own = given.map(|value| {
            let fitting = |kind: &Kind<'s>| kinds.len() > 1 && kind.fits(self.root, value);
            let own = kinds.iter().position(fitting);
            own.or_else(|| kinds.iter().position(|kind| kind.has_type_of(value)))
                .ok_or_else(|| {
                    Refusal::Misfit(format!("the schema does not allow its value at `{field}`"))
                })
        });
        let own = own.transpose()?;
        let (mut arms, mut is_nullable) = (Vec::new(), false);
        for index in own
            .into_iter()
            .chain((0..kinds.len()).filter(|it| Some(*it) != own))
        {
            let (kind, given) = (&kinds[index], given.filter(|_| Some(index) == own));
            kind.unread().for_each(|it| self.note_unread(it));
            if given.is_none() && kind.is_marked(ONLY_SAMPLED) {
                self.note("no value can be made here, so only a sample's is tried".to_owned());
                continue;
            }
            let constants = kind.constants();
            let is_null = kind.type_name == Some("null");
            is_nullable |= is_null || constants.iter().flatten().any(|it| **it == Json::Null);
            if !is_null && (arms.is_empty() || !self.is_least) {
                let sample = match constants {
                    Some(constants) => Ok(constant(constants, given)),
                    None => if_any(self.of_kind(kind, given)),
                };
                arms.extend(sample?.map(|sample| ((index + 1).to_string(), sample)));
            }
        }
        let null = (NONE, Sample::Literal(Json::Null));
        if arms.is_empty()
            && given == Some(&Json::Null)
            && kinds.iter().any(|it| it.is_marked(ONLY_SAMPLED))
        {
            return Ok(Sample::Gap(Json::Null));
        }
        if arms.is_empty() || (is_nullable && self.is_least) {
            return is_nullable.then_some(null.1).ok_or(Refusal::NoValue(field));
        }
        let some = (SOME, Sample::either("|", arms, Basis::Vouched));
        Ok(match (is_nullable, given) {
            (false, _) => some.1,
            (true, Some(Json::Null)) => Sample::either(OPTION, [null, some], Basis::Vouched),
            (true, _) => Sample::either(OPTION, [some, null], Basis::Vouched),
        })
    }

    fn of_kind(&mut self, kind: &Kind<'s>, given: Option<&Json>) -> Result<Sample, Refusal> {
        let basis = if kind.vouches() {
            Basis::Vouched
        } else {
            Basis::Likely
        };
        Ok(match (given, kind.type_name) {
            (Some(Json::Null), _) => Sample::Gap(Json::Null),
            (Some(Json::Bool(_)), _) | (None, Some("boolean")) => {
                Sample::flag(given != Some(&Json::Bool(false)), basis)
            }
            (Some(Json::Number(_)), _) | (None, Some("integer" | "number")) => {
                numbers::sample(kind, given)
            }
            (Some(Json::Array(_)), _) | (None, Some("array")) => {
                self.nested(kind, given, |walk| walk.list(kind, given, basis))?
            }
            (Some(Json::Object(_)), _) | (None, Some("object")) => {
                self.nested(kind, given, |walk| walk.object(kind, given, basis))?
            }
            _ => {
                let texts = self.texts(kind, given.and_then(Json::as_str));
                let arms = (1..)
                    .map(|it: usize| it.to_string())
                    .zip(texts.into_iter().map(Sample::Text));
                Sample::either("(part)", arms, Basis::Vouched)
            }
        })
    }

    /// Bounds a recursive schema. A sample is finite by itself.
    fn nested(
        &mut self,
        kind: &Kind<'s>,
        given: Option<&Json>,
        inside: impl FnOnce(&mut Self) -> Result<Sample, Refusal>,
    ) -> Result<Sample, Refusal> {
        let keys = ["properties", "items", "prefixItems", "additionalProperties"];
        let own = keys.into_iter().find_map(|key| kind.get(key));
        let is_same =
            |each: &&Option<&Json>| each.zip(own).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let repeats = self.enclosing.iter().filter(is_same).count();
        if given.is_none() && self.is_least && repeats > FULL_REPEATS {
            return Err(Refusal::NoValue(self.scope.field().to_owned()));
        }
        let was_least = self.is_least;
        self.is_least |=
            given.is_none() && (repeats >= FULL_REPEATS || self.enclosing.len() >= FULL_DEPTH);
        // A sample's levels count as one, so that what it leaves out is still filled once.
        self.enclosing
            .push(own.filter(|_| given.is_none() || repeats == 0));
        let sample = inside(self);
        self.enclosing.pop();
        self.is_least = was_least;
        sample
    }

    fn texts(&mut self, kind: &Kind<'_>, given: Option<&str>) -> Vec<Text> {
        let strings = Strings::new(kind, self.validator);
        strings.unread().inspect(|it| self.note_unread(it));
        let known = self.characters.entry(self.scope.field().to_owned());
        let known = known.or_insert(Some(Vec::new()));
        *known = (known.take().zip(strings.characters())).map(|(mut known, own)| {
            let new = Vec::from_iter(own.into_iter().filter(|it| !known.contains(it)));
            known.extend(new);
            known
        });
        strings.texts(given)
    }

    fn note_unread(&mut self, keyword: &str) {
        self.note(format!(
            "the schema's `{keyword}` is not read when values are made"
        ));
    }

    fn note(&mut self, what: String) {
        let fields = self.notes.entry(what).or_default();
        fields.insert(self.scope.field().to_owned());
    }
}

fn if_any(sample: Result<Sample, Refusal>) -> Result<Option<Sample>, Refusal> {
    match sample {
        Err(Refusal::NoValue(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// Null is left to the branch for an option.
fn constant<'j>(mut constants: Vec<&'j Json>, given: Option<&'j Json>) -> Option<Sample> {
    constants.retain(|each| Some(*each) != given);
    let values = given.into_iter().chain(constants);
    let arms = values.filter(|value| **value != Json::Null).map(|value| {
        let name = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        (name, Sample::Literal(value.clone()))
    });
    let arms: Vec<_> = arms.collect();
    (!arms.is_empty()).then(|| Sample::either("", arms, Basis::Vouched))
}
