//! The judge of a JSON Schema. A host supplies it, so that a Rust test does not compile one.

use super::Json;

pub trait Validator: Send + Sync {
    /// Fails with what the schema forbids in `input`.
    fn check(&self, input: &Json) -> Result<(), String>;

    /// `None` if `pattern` cannot be read.
    fn matches(&self, pattern: &str, text: &str) -> Option<bool>;
}
