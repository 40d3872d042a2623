//! Fills an input from examples of it, or from its schema.

mod deep;
mod described;
mod fill;
mod json;
mod numbers;
mod schema;
mod strings;
mod supplied;
mod tree;
mod typed;
mod validator;

use std::sync::Arc;

pub use described::Unusable;
pub use json::{DEEPEST, Json, NotJson};
pub use schema::resolve;
use tree::Sample;
pub use validator::Validator;

use super::{Basis, Discovery, Fill, Requests, SAMPLE, Step};
use crate::declare::Declared;
use crate::form::{Form, is_numeric};

/// The examples of one formatter.
pub struct Samples {
    root: Sample,
    validator: Option<Arc<dyn Validator>>,
    /// What its schema says that was not read or is not enforced.
    pub notes: Vec<String>,
}

impl Samples {
    fn new(mut samples: Vec<Sample>) -> Self {
        samples.iter_mut().for_each(deep::add_depth);
        let numbers = (1..).map(|number: usize| number.to_string());
        Self {
            root: Sample::either(SAMPLE, numbers.zip(samples), Basis::Vouched),
            validator: None,
            notes: Vec::new(),
        }
    }

    /// Fails if the schema forbids a value that `fill` gives.
    pub fn fill(&self, fill: &Fill<'_>) -> Result<Json, String> {
        let input = self.root.fill(fill, None)?.unwrap_or(Json::Null);
        (self.validator.iter()).try_for_each(|it| it.check(&input))?;
        Ok(input)
    }

    /// As one part of a larger input, whose fields start with `name`.
    pub fn fill_part(&self, fill: &Fill<'_>, name: &str) -> Result<Json, String> {
        fill.within(Step::Member(name), || self.fill(fill))
    }

    /// As an item of the list `name`, whose other items have other samples.
    pub fn fill_item(&self, fill: &Fill<'_>, name: &str, index: usize) -> Result<Json, String> {
        let item = || fill.within(Step::Item(index), || self.fill(fill));
        fill.within(Step::Member(name), item)
    }

    /// The first shape, outside any run. Each string that takes free text gets `tag`, if there is one.
    pub fn plain(&self, tag: &str) -> Result<Json, String> {
        let declared = Declared::default();
        let discovery = Discovery {
            requests: Requests::default(),
            chooser: None,
            padded: false,
        };
        let fill = Fill::discovering(&declared, discovery);
        self.fill(&fill)?;
        let requests = fill.into_requests();
        let values = requests.strings.iter().map(|string| {
            let resting = &string.resting;
            match &string.form {
                // Not its marker, which would pass for a run's own if it showed there later.
                form if !string.is_sampled => form.holding(&[tag, "sample"].concat()),
                Form::Text if !is_numeric(resting) => [tag, resting].concat(),
                Form::Address(_) => [resting, tag].concat(),
                _ => resting.clone(),
            }
        });
        let values: Vec<(usize, String)> = values.enumerate().collect();
        self.fill(&Fill::replaying(&declared, &requests, &values))
    }
}
