//! Lists and tuples.

use super::{Refusal, Walk};
use crate::input::branch::{MOST_ITEMS, Size};
use crate::input::sample::Json;
use crate::input::sample::schema::Kind;
use crate::input::sample::tree::Sample;
use crate::input::{Basis, Step};

impl<'s> Walk<'s> {
    pub(super) fn list(
        &mut self,
        kind: &Kind<'s>,
        given: Option<&Json>,
        basis: Basis,
    ) -> Result<Sample, Refusal> {
        let written = given.map(Json::items);
        let positions = kind.all("prefixItems").chain(kind.all("items"));
        let positions = positions.map(Json::items).find(|it| !it.is_empty());
        let is_single = |it: &&Json| !matches!(it, Json::Array(_));
        let mut schemas = Vec::from_iter(kind.all("items").filter(is_single));
        schemas.extend(kind.all("additionalItems").filter(|_| positions.is_some()));
        if schemas.is_empty() {
            schemas.extend(kind.all("unevaluatedItems"));
        }
        let Some(positions) = positions else {
            return self.items(kind, &schemas, written, 0, basis);
        };
        let most = kind.counts("maxItems").min().unwrap_or(usize::MAX);
        let has_rest = !schemas.is_empty() && most > positions.len();
        let count = match written {
            Some(written) if !has_rest => written.len().max(positions.len().min(most)),
            _ => positions.len().min(most),
        };
        let each = (0..count).map(|index| {
            let schemas = Vec::from_iter(positions.get(index));
            let given = written.and_then(|it| it.get(index));
            self.at(Step::Member(&index.to_string()), &schemas, given)
        });
        let tuple = Sample::Tuple(each.collect::<Result<_, _>>()?);
        if !has_rest {
            return Ok(tuple);
        }
        let written = written.map(|it| it.get(count..).unwrap_or_default());
        let rest = self.items(kind, &schemas, written, count, basis)?;
        Ok(Sample::Chain(vec![tuple, rest]))
    }

    /// Those that follow the first `skipped`.
    fn items(
        &mut self,
        kind: &Kind<'s>,
        schemas: &[&'s Json],
        given: Option<&[Json]>,
        skipped: usize,
        basis: Basis,
    ) -> Result<Sample, Refusal> {
        let written = given.unwrap_or_default();
        let bound = |count: usize| count.saturating_sub(skipped).min(MOST_ITEMS);
        let least = kind.counts("minItems").max().map_or(0, bound);
        let mut most = kind.counts("maxItems").min().map_or(MOST_ITEMS, bound);
        let each = written
            .iter()
            .map(|item| self.at(Step::Item(0), schemas, Some(item)));
        let mut items: Vec<Sample> = each.collect::<Result<_, _>>()?;
        if items.is_empty() {
            if given.is_some() && schemas.is_empty() {
                return Ok(Sample::Gap(Json::Array(Vec::new())));
            }
            for wanted in kind.all("contains") {
                items.push(self.at(Step::Item(0), &[schemas, &[wanted]].concat(), None)?);
            }
            items.extend(match least {
                0 => self.optional(Step::Item(0), schemas)?,
                _ => Some(self.at(Step::Item(0), schemas, None)?),
            });
            // Items that have to differ start at different arms.
            if let [Sample::Either(suffix, arms)] = &items[..]
                && kind.get("uniqueItems") == Some(&Json::Bool(true))
            {
                let turned = |by| Sample::Either(suffix, [&arms[by..], &arms[..by]].concat());
                items = (0..least.clamp(1, arms.len())).map(turned).collect();
            }
        }
        if items.is_empty() {
            let sample = if given.is_some() {
                Sample::Gap
            } else {
                Sample::Literal
            };
            return Ok(sample(Json::Array(Vec::new())));
        }
        if self.is_least {
            most = least;
        }
        let size = Size {
            given: given.map(<[Json]>::len),
            allowed: least..=most,
            basis,
        };
        Ok(Sample::list(items, written, size))
    }
}
