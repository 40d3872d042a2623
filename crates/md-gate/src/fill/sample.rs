//! Fills an input from examples of it, or from its schema.

mod deep;
#[cfg(feature = "cli")]
mod described;
mod json;
#[cfg(feature = "cli")]
mod pattern;
#[cfg(feature = "cli")]
mod schema;
mod tree;
mod typed;

#[cfg(feature = "cli")]
pub(crate) use described::Unusable;
pub(crate) use json::Json;
use tree::Sample;

use super::{Basis, Fill, SAMPLE};

/// The examples of one formatter.
pub(crate) struct Samples(Sample);

impl Samples {
    fn new(mut samples: Vec<Sample>) -> Self {
        samples.iter_mut().for_each(deep::add_depth);
        let numbers = (1..).map(|number: usize| number.to_string());
        Self(Sample::either(SAMPLE, numbers.zip(samples), Basis::Vouched))
    }

    /// Fails if the schema forbids a value that `fill` gives.
    pub(crate) fn fill(&self, fill: &Fill<'_>) -> Result<Json, String> {
        Ok(self.0.fill(fill, None)?.unwrap_or(Json::Null))
    }
}
