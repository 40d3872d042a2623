//! Records, maps, and objects that are both.

use super::{Refusal, Walk};
use crate::input::branch::{ABSENT, FLAG_ARMS, MOST_ITEMS, OPTION, SOME, Size};
use crate::input::sample::schema::{Kind, kinds, listed};
use crate::input::sample::tree::{Key, Member, Sample, Text};
use crate::input::sample::{Json, numbers};
use crate::input::{Basis, Step};

/// A map whose sample may be a record: its keys stay, and others are added.
const KEEPS_KEYS: &str = "x-keeps-keys";
/// A member whose type is only guessed. It is first left out, and a crash on it is a warning.
const GUESSED: &str = "x-guessed";

/// Members whose keys are data.
struct Group<'s> {
    /// What the keys match.
    pattern: Option<&'s str>,
    values: Vec<&'s Json>,
    /// How many the sample has.
    written: usize,
}

impl<'s> Walk<'s> {
    pub(super) fn object(
        &mut self,
        kind: &Kind<'s>,
        given: Option<&Json>,
        basis: Basis,
    ) -> Result<Sample, Refusal> {
        let mut names = Vec::from_iter(kind.names().into_iter().map(str::to_owned));
        // A member with no name has its parent's path.
        let is_listed = self.maps.iter().any(|map| map == self.scope.field())
            && !names.contains(&String::new());
        let (written, mut groups) = (given.map_or(&[][..], Json::members), groups(kind));
        if is_listed {
            self.met.insert(self.scope.field().to_owned());
        }
        if is_listed && groups.is_empty() {
            if given.is_some() && written.is_empty() {
                return Ok(Sample::Gap(Json::Object(Vec::new())));
            }
            groups.push(Group::of(None, &Json::Bool(true)));
        }
        let says_nothing =
            |it: &Group<'_>| it.pattern.is_none() && it.values[0].members().is_empty();
        let is_loose = kind.get("properties").is_some() && groups.iter().all(says_nothing);
        let keeps_keys = !is_listed && (is_loose || kind.is_marked(KEEPS_KEYS));
        let (mut typed, free) = self.keys(kind)?;
        typed.retain(|it| !names.contains(it));
        names.extend(typed);

        let mut members = Vec::new();
        for (name, value) in written {
            let is_named = names.contains(name);
            let group = self
                .group_of(name, &groups)
                .filter(|_| !is_named && !keeps_keys);
            members.push(if let (Some(group), Some(keys)) = (group, &free) {
                groups[group].written += 1;
                Member {
                    key: Key::Data(self.key(keys, groups[group].pattern, Some(name))),
                    value: self.at(Step::Entry(0), &groups[group].values, Some(value))?,
                }
            } else {
                let schemas = self.schemas_of(name, kind, &groups);
                let sample = self.at(Step::Member(name), &schemas, Some(value))?;
                match is_named && !kind.requires(name) {
                    true => named(name, or_absent(sample, false, basis)),
                    false => named(name, sample),
                }
            });
        }
        for name in (names.iter()).filter(|it| given.is_none_or(|all| all.get(it).is_none())) {
            let (step, schemas) = (Step::Member(name), self.schemas_of(name, kind, &groups));
            let is_guessed = schemas.iter().any(|it| it.get(GUESSED).is_some());
            let basis = if is_guessed { Basis::Likely } else { basis };
            let sample = match kind.requires(name) {
                true => Some(self.at(step, &schemas, None)?),
                false => (self.optional(step, &schemas)?)
                    .map(|it| or_absent(it, given.is_some() || is_guessed, basis)),
            };
            members.extend(sample.map(|it| named(name, unmeeting(kind, name, it))));
        }
        // The values of a map are alike, and a sample says more of them than their type may.
        let like = written.first().filter(|_| kind.is_marked(KEEPS_KEYS));
        for group in groups.iter().filter(|it| it.written == 0) {
            let Some(keys) = &free else { break };
            let value = match like {
                Some((_, value)) => Some(self.at(Step::Entry(0), &group.values, Some(value))?),
                None => self.optional(Step::Entry(0), &group.values)?,
            };
            let key = Key::Data(self.key(keys, group.pattern, None));
            members.extend(value.map(|value| Member { key, value }));
            if is_loose || like.is_some() {
                self.note_spare_entries();
            }
        }
        let fixed = members.iter().filter(|it| it.name().is_some()).count();
        let bound = |count: usize| count.saturating_sub(fixed).min(MOST_ITEMS);
        let least = kind.counts("minProperties").max().map_or(0, bound);
        let most = kind.counts("maxProperties").min().map_or(MOST_ITEMS, bound);
        let size = Size {
            given: given.map(|_| groups.iter().map(|it| it.written).sum()),
            allowed: least..=most,
            basis,
        };
        Ok(Sample::Object(members, size))
    }

    fn group_of(&self, name: &str, groups: &[Group<'_>]) -> Option<usize> {
        let verdict = |group: &Group<'_>| self.validator?.matches(group.pattern?, name);
        groups.iter().position(|it| verdict(it) != Some(false))
    }

    fn schemas_of(&self, name: &str, kind: &Kind<'s>, groups: &[Group<'s>]) -> Vec<&'s Json> {
        match (kind.property(name), self.group_of(name, groups)) {
            (own, Some(group)) if own.is_empty() => groups[group].values.clone(),
            (own, _) => own,
        }
    }

    fn note_spare_entries(&mut self) {
        for step in [Step::Key(0), Step::Entry(0)] {
            let mark = self.scope.enter(step);
            self.spare.insert(self.scope.field().to_owned());
            self.scope.leave(mark);
        }
    }

    /// The keys that `propertyNames` lists or types, and the kind of any that are free text.
    fn keys(&self, kind: &Kind<'s>) -> Result<(Vec<String>, Option<Kind<'s>>), Refusal> {
        let schemas = Vec::from_iter(kind.all("propertyNames"));
        let (mut typed, mut free) = (Vec::new(), None);
        for kind in kinds(self.root, &schemas).map_err(Refusal::Schema)? {
            let spelled = |it: &Json| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            match (kind.constants(), kind.type_name) {
                (Some(constants), _) => typed.extend(constants.into_iter().map(spelled)),
                (_, Some("integer" | "number")) => {
                    typed.extend(numbers::allowed(&kind).into_iter().take(2));
                }
                (_, Some("boolean")) => typed.extend(FLAG_ARMS.map(str::to_owned)),
                (_, Some("string") | None) => _ = free.get_or_insert(kind),
                _ => {}
            }
        }
        Ok((typed, free))
    }

    /// A key has no branch, so of a pattern's parts the last is probed.
    fn key(&mut self, kind: &Kind<'s>, pattern: Option<&str>, given: Option<&str>) -> Text {
        let keyword = |it: &str| ("pattern".to_owned(), Json::String(it.to_owned()));
        let schema = Json::Object(pattern.map(keyword).into_iter().collect());
        let mark = self.scope.enter(Step::Key(0));
        let text = self.texts(&kind.with(&schema), given).pop();
        self.scope.leave(mark);
        let text = text.unwrap_or_else(|| Text::new(None));
        Text {
            is_untyped: text.form.is_some(),
            ..text
        }
    }
}

impl<'s> Group<'s> {
    fn of(pattern: Option<&'s str>, values: &'s Json) -> Self {
        Self {
            pattern,
            values: vec![values],
            written: 0,
        }
    }
}

fn groups<'s>(kind: &Kind<'s>) -> Vec<Group<'s>> {
    let by_pattern = kind.all("patternProperties").flat_map(Json::members);
    let by_pattern = by_pattern.map(|(pattern, values)| Group::of(Some(pattern), values));
    let others = kind.other_members().map(|values| Group::of(None, values));
    by_pattern.chain(others).collect()
}

fn named(name: &str, value: Sample) -> Member {
    let key = Key::Name(name.to_owned());
    Member { key, value }
}

/// Puts first an arm of the member `name` that fails the conditions which `kind` is meant to fail.
fn unmeeting(kind: &Kind<'_>, name: &str, mut sample: Sample) -> Sample {
    let tested = kind
        .unmet()
        .filter_map(|it| it.get("properties")?.get(name));
    let meeting = Vec::from_iter(tested.filter_map(listed).flatten());
    let asks_only_for = |test: &Json| {
        let required = test.get("required").map_or(&[][..], Json::items);
        test.get("properties").is_none() && required.iter().any(|it| it.as_str() == Some(name))
    };
    avoid(&mut sample, &meeting, kind.unmet().any(asks_only_for));
    sample
}

/// Puts `values` last, or with `is_unwanted` every arm that has a value.
fn avoid(sample: &mut Sample, values: &[&Json], is_unwanted: bool) {
    let Sample::Either(_, arms) = sample else {
        return;
    };
    (arms.iter_mut()).for_each(|arm| avoid(&mut arm.sample, values, false));
    arms.sort_by_key(|arm| match &arm.sample {
        Sample::Literal(value) => is_unwanted || values.contains(&value),
        Sample::Absent => !values.is_empty(),
        _ => is_unwanted,
    });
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
