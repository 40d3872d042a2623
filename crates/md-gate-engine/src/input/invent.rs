//! Invents a value from its `Deserialize` implementation.
//!
//! A visitor can be tried only once, so each refusal teaches a lesson (this string is a date,
//! that field name is an alias) and the whole value is made again.

mod access;
mod attempt;
mod deserializer;

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use attempt::{Attempt, Lessons, Refusal, USE_SAMPLES};
use deserializer::Invent;
use serde::de::DeserializeOwned;

use super::Fill;
use crate::form::Form;

#[derive(Default)]
pub struct Inventor {
    lessons: RwLock<Lessons>,
}

impl Inventor {
    pub fn invent<T: DeserializeOwned>(&self, fill: &Fill<'_>) -> Result<T, String> {
        let known = self.lessons.read().unwrap_or_else(PoisonError::into_inner);
        if fill.discovery().is_none() {
            return T::deserialize(Invent(&Attempt::new(fill, &known)))
                .map_err(|why| why.to_string());
        }
        // Lessons are kept only if they lead to a value: a wrong guess must not spoil others.
        let mut lessons = known.clone();
        drop(known);
        let mut first_refusals = BTreeMap::new();
        loop {
            let attempt = Attempt::new(fill, &lessons);
            let result = T::deserialize(Invent(&attempt));
            let (field, is_string) = attempt.last_scalar.take();
            match result {
                Ok(value) => {
                    *self.lessons.write().unwrap_or_else(PoisonError::into_inner) = lessons;
                    return Ok(value);
                }
                Err(Refusal::Value(why)) => {
                    let why = first_refusals.entry(field.clone()).or_insert(why);
                    let form = lessons.forms.entry(field.clone()).or_default();
                    *form += 1;
                    if !is_string || Form::well_known(*form, &fill.declared.origins).is_none() {
                        return Err(format!(
                            "`{field}` refuses every invented value ({why}); {USE_SAMPLES}"
                        ));
                    }
                }
                Err(Refusal::Alias(owner, name)) if lessons.aliases.insert((owner, name)) => {}
                Err(Refusal::Endless(Some(owner))) => *lessons.exits.entry(owner).or_default() += 1,
                Err(other) => return Err(other.to_string()),
            }
            if let Some(mut discovery) = fill.discovery() {
                discovery.requests.strings.clear();
                discovery.requests.places.clear();
            }
        }
    }
}
