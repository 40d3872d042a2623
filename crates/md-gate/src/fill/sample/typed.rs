//! Examples of a Rust type. JSON forgets what was a map, an option or an enum, so each part is
//! changed in turn, and the type is asked whether it takes the change.

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Json, Key, Member, Sample, Samples, is_probed};
use crate::hash::seeded_bytes;

const WORD: &str = "zwzwz";

type RoundTrip = fn(Value) -> serde_json::Result<Value>;

fn round_trip<T: Serialize + DeserializeOwned>(value: Value) -> serde_json::Result<Value> {
    serde_json::to_value(serde_json::from_value::<T>(value)?)
}

impl Samples {
    pub(crate) fn of_values<T: Serialize + DeserializeOwned>(
        values: Vec<serde_json::Result<Value>>,
    ) -> Result<Self, String> {
        let mut samples = Vec::new();
        for (value, number) in values.into_iter().zip(1..) {
            let root = value.and_then(|value| round_trip::<T>(value.clone()).map(|_| value));
            let root = root.map_err(|why| {
                format!("sample {number} does not survive JSON ({why}); use `Formatter::from_fn`")
            })?;
            samples.push(Study::new(&root, round_trip::<T>, false).sample(&root, ""));
        }
        if samples.is_empty() {
            return Err("it was given no sample".to_owned());
        }
        Ok(Self::new(samples, false))
    }

    /// Keeps each example that shows a path or a variant that none before it did.
    pub(crate) fn of_arbitrary<T>() -> Result<Self, String>
    where
        T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned,
    {
        const EXAMPLES: u64 = 400;
        let (mut samples, mut seen) = (Vec::new(), BTreeSet::new());
        for seed in 0..EXAMPLES {
            let bytes = seeded_bytes(seed, 256 << (seed % 4));
            let example = T::arbitrary(&mut Unstructured::new(&bytes)).ok();
            let root = example.and_then(|example| serde_json::to_value(example).ok());
            if let Some(root) = root.filter(|root| round_trip::<T>(root.clone()).is_ok()) {
                let sample = Study::new(&root, round_trip::<T>, true).sample(&root, "");
                let known = seen.len();
                add_features(&sample, "", 0, &mut seen);
                if seen.len() > known || samples.is_empty() {
                    samples.push(sample);
                }
            }
        }
        if samples.is_empty() {
            return Err(
                "no value from `Arbitrary` survives JSON; use `Formatter::from_fn`".to_owned(),
            );
        }
        Ok(Self::new(samples, false))
    }
}

struct Study<'r> {
    root: &'r Value,
    round_trip: RoundTrip,
    /// The example's own strings and numbers mean nothing, and are replaced by plain ones.
    is_noise: bool,
}

impl<'r> Study<'r> {
    fn new(root: &'r Value, round_trip: RoundTrip, is_noise: bool) -> Self {
        Self {
            root,
            round_trip,
            is_noise,
        }
    }

    fn sample(&self, value: &Value, pointer: &str) -> Sample {
        let sample = match value {
            Value::Null if self.takes(pointer, json!(WORD)) => Sample::Text(None),
            Value::Null if self.takes(pointer, json!(true)) => Sample::Flag(true),
            Value::Null | Value::Number(_)
                if (value.is_null() || self.is_noise) && self.takes(pointer, json!(2)) =>
            {
                Sample::Literal(Json::Number("2".to_owned()))
            }
            Value::Null => return Sample::Gap(Json::Null),
            Value::Number(_) => Sample::Literal(value.into()),
            Value::Bool(flag) => Sample::Flag(*flag),
            Value::String(text) => self.string(text, pointer),
            Value::Array(items) => self.list(items, pointer),
            Value::Object(members) => self.object(members, pointer),
        };
        if self.takes(pointer, Value::Null) {
            Sample::Optional(Box::new(sample))
        } else {
            sample
        }
    }

    fn string(&self, text: &str, pointer: &str) -> Sample {
        let refusal = self
            .with(pointer, json!(WORD))
            .err()
            .map(|why| why.to_string());
        match refusal
            .as_deref()
            .map(|why| why.strip_prefix("unknown variant"))
        {
            None if self.is_noise => Sample::Text(None),
            None | Some(None) => Sample::Text(Some(text.to_owned())),
            Some(Some(expected)) => {
                let names = expected.split('`').skip(3).step_by(2);
                let others = names.filter(|name| *name != text && self.takes(pointer, json!(name)));
                Sample::Variants(
                    std::iter::once(text)
                        .chain(others)
                        .map(str::to_owned)
                        .collect(),
                )
            }
        }
    }

    fn list(&self, items: &[Value], pointer: &str) -> Sample {
        if items.is_empty() {
            return match self.takes(pointer, json!([WORD])) {
                true => Sample::List(vec![Sample::Text(None)]),
                false => Sample::Gap(Json::Array(Vec::new())),
            };
        }
        let is_cut = self.is_noise && items.len() > 2 && self.takes(pointer, json!(items[..2]));
        let items = if is_cut { &items[..2] } else { items };
        let written: Vec<Json> = items.iter().map(Json::from).collect();
        let each = items.iter().zip(is_probed(&written)).enumerate();
        let each = each.map(
            |(index, (item, is_probed))| match is_probed || self.is_noise {
                true => self.sample(item, &format!("{pointer}/{index}")),
                false => Sample::Literal(item.into()),
            },
        );
        Sample::List(each.collect())
    }

    fn object(&self, members: &serde_json::Map<String, Value>, pointer: &str) -> Sample {
        if members.is_empty() && self.takes(pointer, json!({ WORD: WORD })) {
            return Sample::Object(vec![Member {
                key: Key::Data(None),
                value: Sample::Text(None),
            }]);
        }
        let each = members.iter().map(|(name, value)| {
            let mut renamed = members.clone();
            renamed.remove(name);
            renamed.insert(WORD.to_owned(), value.clone());
            let back = self.with(pointer, Value::Object(renamed));
            let key =
                match back.is_ok_and(|back| back.pointer(&format!("{pointer}/{WORD}")).is_some()) {
                    true => Key::Data((!self.is_noise).then(|| name.clone())),
                    false => Key::Name(name.clone()),
                };
            let escaped = name.replace('~', "~0").replace('/', "~1");
            Member {
                key,
                value: self.sample(value, &format!("{pointer}/{escaped}")),
            }
        });
        Sample::Object(each.collect())
    }

    /// The example with `part` at `pointer`, as the type gives it back.
    fn with(&self, pointer: &str, part: Value) -> serde_json::Result<Value> {
        let mut root = self.root.clone();
        if let Some(place) = root.pointer_mut(pointer) {
            *place = part;
        }
        (self.round_trip)(root)
    }

    fn takes(&self, pointer: &str, part: Value) -> bool {
        self.with(pointer, part).is_ok()
    }
}

/// What an example can exercise. Depth is bounded, as a recursive type has endless paths.
fn add_features(sample: &Sample, path: &str, depth: usize, seen: &mut BTreeSet<String>) {
    const DEEPEST: usize = 6;
    let mut below = |sample, step: &str| {
        if depth < DEEPEST {
            add_features(sample, &format!("{path}.{step}"), depth + 1, seen);
        }
    };
    match sample {
        Sample::Literal(_) | Sample::Gap(_) | Sample::Flag(_) => drop(seen.insert(path.to_owned())),
        Sample::Text(_) => drop(seen.insert(format!("{path} text"))),
        Sample::Variants(names) => drop(seen.insert(format!("{path}={}", names[0]))),
        Sample::Optional(inner) => add_features(inner, path, depth, seen),
        Sample::List(items) => items.iter().for_each(|item| below(item, "[]")),
        Sample::Object(members) => members.iter().for_each(|member| match &member.key {
            Key::Name(name) => below(&member.value, name),
            Key::Data(_) => below(&member.value, "{}"),
        }),
    }
}
