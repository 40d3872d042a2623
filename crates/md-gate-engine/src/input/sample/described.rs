//! A command's input, from its samples and its schema.
//!
//! JSON alone cannot tell a struct from a map, or say what may be null. So where the schema is
//! silent no key is lost or renamed, unless its object is listed under `maps`, and no null is added.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::schema::{Kind, kinds};
use super::tree::{Key, Member, Sample, Text};
use super::{Json, Samples};
use crate::declare::{Charset, Claim, Declaration};
use crate::form::Form;
use crate::input::branch::{ABSENT, FINITE, MOST_ITEMS, NONE, NUMBERS, OPTION, SOME, Size};
use crate::input::{Basis, Scope, Step};
use crate::pattern;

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
        Self::of_json_in(schema, values, schema, maps)
    }

    /// For a `schema` whose `$ref`s point into `root`.
    pub fn of_json_in(
        root: &Json,
        values: &[Json],
        schema: &Json,
        maps: &[String],
    ) -> Result<(Self, Vec<Declaration>), Unusable> {
        let mut walk = Walk {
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
                        "at `{field}`, it allows no value, or none that ends"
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
        Ok((Self::new(samples), implied.collect()))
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
    met: BTreeSet<String>,
    scope: Scope,
    /// The `properties` and `items` that are being filled with no sample, from the root down.
    enclosing: Vec<Option<&'s Json>>,
    /// Only what the schema requires is filled.
    is_least: bool,
    values_made: usize,
    /// By field, what its patterns allow. `None` if one of its strings has no such pattern.
    characters: BTreeMap<String, Option<Vec<RangeInclusive<char>>>>,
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
                "it has passed {MOST_VALUES} values; describe only what the command reads"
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
            (Some(Json::Number(_)), _) | (None, Some("integer" | "number")) => number(kind, given),
            (Some(Json::Array(_)), _) | (None, Some("array")) => {
                self.nested(kind, given, |walk| walk.list(kind, given, basis))?
            }
            (Some(Json::Object(_)), _) | (None, Some("object")) => {
                self.nested(kind, given, |walk| walk.object(kind, given, basis))?
            }
            _ => self.text(kind, given.and_then(Json::as_str)),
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

    fn text(&mut self, kind: &Kind<'s>, given: Option<&str>) -> Sample {
        /// A probe needs room for its markers, so a lower `maxLength` counts as this.
        const ROOM: usize = 80;
        let word = |key| kind.get(key).and_then(Json::as_str);
        let characters = word("pattern").and_then(pattern::characters);
        let known = self.characters.entry(self.scope.field().to_owned());
        let known = known.or_insert(Some(Vec::new()));
        *known = (known.take().zip(characters)).map(|(known, own)| [known, own].concat());

        let form = word("format").and_then(Form::of_format);
        let example = || kind.example().and_then(Json::as_str).map(str::to_owned);
        let matching = || {
            word("pattern")
                .filter(|_| form.is_none())
                .and_then(pattern::example)
        };
        let given = given.map(str::to_owned).or_else(example).or_else(matching);
        let (least, most) = (kind.count("minLength"), kind.count("maxLength"));
        Sample::Text(Text {
            given,
            form,
            lengths: least.unwrap_or(0).min(1)..=most.map_or(usize::MAX, |most| most.max(ROOM)),
            is_untyped: !kind.vouches()
                || word("pattern").or(word("format")).is_some()
                || least.is_some(),
        })
    }

    fn list(
        &mut self,
        kind: &Kind<'s>,
        given: Option<&Json>,
        basis: Basis,
    ) -> Result<Sample, Refusal> {
        let written = given.map_or(&[][..], Json::items);
        let positions = kind.all("prefixItems").chain(kind.all("items"));
        if let Some(positions) = positions.map(Json::items).find(|it| !it.is_empty()) {
            let indexes = 0..given.map_or(positions.len(), |_| written.len());
            let each = indexes.map(|index| {
                let schemas = Vec::from_iter(positions.get(index));
                self.at(
                    Step::Member(&index.to_string()),
                    &schemas,
                    written.get(index),
                )
            });
            return Ok(Sample::Tuple(each.collect::<Result<_, _>>()?));
        }
        let schemas: Vec<&Json> = kind.all("items").collect();
        let least = kind.count("minItems").unwrap_or(0).min(MOST_ITEMS);
        let mut most = kind.count("maxItems").unwrap_or(MOST_ITEMS).min(MOST_ITEMS);
        let each = written
            .iter()
            .map(|item| self.at(Step::Item(0), &schemas, Some(item)));
        let mut items: Vec<Sample> = each.collect::<Result<_, _>>()?;
        if items.is_empty() {
            if given.is_some() && schemas.is_empty() {
                return Ok(Sample::Gap(Json::Array(Vec::new())));
            }
            items.extend(match least {
                0 => self.optional(Step::Item(0), &schemas)?,
                _ => Some(self.at(Step::Item(0), &schemas, None)?),
            });
        }
        if items.is_empty() {
            return Ok(Sample::Literal(Json::Array(Vec::new())));
        }
        if self.is_least {
            most = least;
        }
        let size = Size {
            given: given.map(|_| written.len()),
            allowed: least..=most,
            basis,
        };
        Ok(Sample::list(items, written, size))
    }

    fn object(
        &mut self,
        kind: &Kind<'s>,
        given: Option<&Json>,
        basis: Basis,
    ) -> Result<Sample, Refusal> {
        let is_listed = self.maps.iter().any(|map| map == self.scope.field());
        if is_listed {
            self.met.insert(self.scope.field().to_owned());
        }
        let (names, entry) = (kind.names(), Vec::from_iter(kind.entry()));
        let written = given.map_or(&[][..], Json::members);
        if is_listed && given.is_some() && written.is_empty() && entry.is_empty() {
            return Ok(Sample::Gap(Json::Object(Vec::new())));
        }
        let (mut members, mut entries) = (Vec::new(), 0);
        for (name, value) in written {
            let is_named = names.contains(&name.as_str());
            members.push(if !is_named && (is_listed || !entry.is_empty()) {
                entries += 1;
                Member {
                    key: Key::Data(Some(name.clone())),
                    value: self.at(Step::Entry(0), &entry, Some(value))?,
                }
            } else {
                let sample = self.at(Step::Member(name), &kind.property(name), Some(value))?;
                let is_optional = is_named && !kind.requires(name);
                named(
                    name,
                    if is_optional {
                        or_absent(sample, false, basis)
                    } else {
                        sample
                    },
                )
            });
        }
        for name in names {
            let (step, schemas) = (Step::Member(name), kind.property(name));
            match given {
                Some(object) if object.get(name).is_some() => {}
                _ if kind.requires(name) => {
                    members.push(named(name, self.at(step, &schemas, None)?))
                }
                _ => members.extend(
                    (self.optional(step, &schemas)?)
                        .map(|sample| named(name, or_absent(sample, given.is_some(), basis))),
                ),
            }
        }
        if entries == 0 && (is_listed || !entry.is_empty()) {
            let key = Key::Data(None);
            let value = self.optional(Step::Entry(0), &entry)?;
            members.extend(value.map(|value| Member { key, value }));
        }
        let size = Size {
            given: given.map(|_| entries),
            allowed: kind.count("minProperties").unwrap_or(0).min(MOST_ITEMS)..=MOST_ITEMS,
            basis,
        };
        Ok(Sample::Object(members, size))
    }
}

fn if_any(sample: Result<Sample, Refusal>) -> Result<Option<Sample>, Refusal> {
    match sample {
        Err(Refusal::NoValue(_)) => Ok(None),
        other => other.map(Some),
    }
}

fn named(name: &str, value: Sample) -> Member {
    let key = Key::Name(name.to_owned());
    Member { key, value }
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

fn number(kind: &Kind<'_>, given: Option<&Json>) -> Sample {
    let bounds = ["minimum", "maximum"]
        .into_iter()
        .flat_map(|key| kind.all(key));
    let inside = [("exclusiveMinimum", 1.0), ("exclusiveMaximum", -1.0)].into_iter();
    let inside =
        inside.filter_map(|(key, step)| Some((kind.get(key)?.as_f64()? + step).to_string()));
    let usual = NUMBERS[..FINITE].iter().map(|text| (*text).to_owned());
    let mut others: Vec<String> = usual
        .chain(bounds.map(Json::to_string))
        .chain(inside)
        .collect();
    others.retain(|text| kind.allows_number(text));
    let first = given.or_else(|| kind.example()).map(Json::to_string);
    let first = first.or_else(|| others.first().cloned());
    Sample::number(
        first.as_deref().unwrap_or(NUMBERS[0]),
        others.iter().map(String::as_str),
    )
}

/// Adds the arm without the member to its branch for null, if it has one.
fn or_absent(sample: Sample, is_absent_first: bool, basis: Basis) -> Sample {
    let mut arms = match sample {
        Sample::Either(OPTION, arms) => {
            arms.into_iter().map(|arm| (arm.name, arm.sample)).collect()
        }
        other => vec![(SOME.to_owned(), other)],
    };
    let index = if is_absent_first { 0 } else { arms.len() };
    arms.insert(index, (ABSENT.to_owned(), Sample::Absent));
    Sample::either(OPTION, arms, basis)
}
