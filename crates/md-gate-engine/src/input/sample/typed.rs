//! Examples of a Rust type. JSON forgets what was a map, an option or an enum, so each part is
//! changed in turn, and the type is asked whether it takes the change.

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::tree::{Key, Member, Sample, Text};
use super::{Json, Samples};
use crate::hash::seeded_bytes;
use crate::input::Basis;
use crate::input::branch::{FINITE, NONE, NUMBERS, OPTION, SOME, Size};

const WORD: &str = "zwzwz";

type RoundTrip = fn(Value) -> serde_json::Result<Value>;

fn round_trip<T: Serialize + DeserializeOwned>(value: Value) -> serde_json::Result<Value> {
    serde_json::to_value(serde_json::from_value::<T>(value)?)
}

impl Samples {
    pub fn of_values<T: Serialize + DeserializeOwned>(
        values: Vec<serde_json::Result<Value>>,
    ) -> Result<Self, String> {
        let mut samples = Vec::new();
        for (value, number) in values.into_iter().zip(1..) {
            let root = value.and_then(|value| round_trip::<T>(value.clone()).map(|_| value));
            let root = root.map_err(|why| {
                format!("sample {number} cannot be written as JSON and read back ({why}); use `Formatter::from_fn`")
            })?;
            samples.push(Study::new(&root, round_trip::<T>, false).sample(&root, ""));
        }
        if samples.is_empty() {
            return Err("it was given no sample".to_owned());
        }
        Ok(Self::new(samples))
    }

    /// Keeps each example that shows a path or a variant that none before it did.
    pub fn of_arbitrary<T>() -> Result<Self, String>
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
                "no value from `Arbitrary` can be written as JSON and read back; use `Formatter::from_fn`".to_owned(),
            );
        }
        Ok(Self::new(samples))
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
            Value::Null if self.takes(pointer, json!(WORD)) => Sample::text(None),
            Value::Null if self.takes(pointer, json!(true)) => Sample::flag(true, Basis::Vouched),
            Value::Null | Value::Number(_)
                if (value.is_null() || self.is_noise) && self.takes(pointer, json!(2)) =>
            {
                self.number(&json!(2), pointer)
            }
            Value::Null => return Sample::Gap(Json::Null),
            Value::Number(_) => self.number(value, pointer),
            Value::Bool(flag) => Sample::flag(*flag, Basis::Vouched),
            Value::String(text) => self.string(text, pointer),
            Value::Array(items) => self.list(items, pointer),
            Value::Object(members) => self.object(members, pointer),
        };
        if self.takes(pointer, Value::Null) {
            let arms = [(SOME, sample), (NONE, Sample::Literal(Json::Null))];
            Sample::either(OPTION, arms, Basis::Vouched)
        } else {
            sample
        }
    }

    fn number(&self, given: &Value, pointer: &str) -> Sample {
        let is_taken = |text: &&str| text.parse().is_ok_and(|number| self.takes(pointer, number));
        let others = NUMBERS[..FINITE].iter().copied().filter(is_taken);
        Sample::number(&given.to_string(), others)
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
            None if self.is_noise => Sample::text(None),
            None | Some(None) => Sample::text(Some(text.to_owned())),
            Some(Some(expected)) => {
                let names = expected.split('`').skip(3).step_by(2);
                let others = names.filter(|name| *name != text && self.takes(pointer, json!(name)));
                let names = std::iter::once(text).chain(others);
                let arms = names.map(|name| (name, Sample::Literal(Json::String(name.to_owned()))));
                Sample::either("", arms, Basis::Vouched)
            }
        }
    }

    fn list(&self, items: &[Value], pointer: &str) -> Sample {
        if items.is_empty() {
            return match self.takes(pointer, json!([WORD])) {
                true => Sample::list(vec![Sample::text(None)], &[], sized(1)),
                false => Sample::Gap(Json::Array(Vec::new())),
            };
        }
        let is_cut = self.is_noise && items.len() > 2 && self.takes(pointer, json!(items[..2]));
        let items = if is_cut { &items[..2] } else { items };
        let each = items.iter().enumerate().map(|(index, item)| {
            // Each question copies the example, so a long list is asked about one item at a time.
            let alone = (items.len() > 2).then(|| self.replaced(pointer, json!([item])));
            match alone.filter(|root| (self.round_trip)(root.clone()).is_ok()) {
                Some(root) => Study::new(&root, self.round_trip, self.is_noise)
                    .sample(item, &format!("{pointer}/0")),
                None => self.sample(item, &format!("{pointer}/{index}")),
            }
        });
        let written: Vec<Json> = items.iter().map(Json::from).collect();
        Sample::list(each.collect(), &written, sized(items.len()))
    }

    fn object(&self, members: &serde_json::Map<String, Value>, pointer: &str) -> Sample {
        if members.is_empty() && self.takes(pointer, json!({ WORD: WORD })) {
            let entry = Member {
                key: Key::Data(Text::new(None)),
                value: Sample::text(None),
            };
            return Sample::Object(vec![entry], sized(1));
        }
        // Members that take any JSON are mostly read by name, and may also be gone through.
        let mut loose = members.clone();
        let is_untyped = !self.is_noise
            && [json!(WORD), json!([true])].into_iter().all(|any| {
                loose.insert(WORD.to_owned(), any.clone());
                let back = self.with(pointer, Value::Object(loose.clone()));
                back.is_ok_and(|back| back.pointer(&format!("{pointer}/{WORD}")) == Some(&any))
            });
        let each = members.iter().map(|(name, value)| {
            let mut renamed = members.clone();
            renamed.remove(name);
            renamed.insert(WORD.to_owned(), value.clone());
            let back = self.with(pointer, Value::Object(renamed));
            let is_kept = |back: Value| back.pointer(&format!("{pointer}/{WORD}")).is_some();
            let key = match !is_untyped && back.is_ok_and(is_kept) {
                true => Key::Data(Text::new((!self.is_noise).then(|| name.clone()))),
                false => Key::Name(name.clone()),
            };
            let escaped = name.replace('~', "~0").replace('/', "~1");
            Member {
                key,
                value: self.sample(value, &format!("{pointer}/{escaped}")),
            }
        });
        let mut members: Vec<Member> = each.collect();
        let entries = members.iter().filter(|member| member.name().is_none());
        let size = sized(entries.count());
        let another = members.last().filter(|_| is_untyped).map(|last| Member {
            key: Key::Data(Text::new(None)),
            value: last.value.clone(),
        });
        members.extend(another);
        Sample::Object(members, size)
    }

    /// The example with `part` at `pointer`, as the type gives it back.
    fn with(&self, pointer: &str, part: Value) -> serde_json::Result<Value> {
        (self.round_trip)(self.replaced(pointer, part))
    }

    fn replaced(&self, pointer: &str, part: Value) -> Value {
        let mut root = self.root.clone();
        if let Some(place) = root.pointer_mut(pointer) {
            *place = part;
        }
        root
    }

    fn takes(&self, pointer: &str, part: Value) -> bool {
        self.with(pointer, part).is_ok()
    }
}

fn sized(given: usize) -> Size {
    Size {
        given: Some(given),
        ..Size::ANY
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
        Sample::Literal(Json::String(variant)) => drop(seen.insert(format!("{path}={variant}"))),
        Sample::Text(_) => drop(seen.insert(format!("{path} text"))),
        Sample::Either(_, arms) => add_features(&arms[0].sample, path, depth, seen),
        Sample::List(items, _) => items.iter().for_each(|item| below(&item.sample, "[]")),
        Sample::Object(members, _) => {
            (members.iter()).for_each(|member| below(&member.value, member.name().unwrap_or("{}")))
        }
        _ => drop(seen.insert(path.to_owned())),
    }
}
