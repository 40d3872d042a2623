//! Inputs from samples and a JSON Schema, each of which is checked against that schema.

#[cfg(feature = "schemas")]
mod references;
#[cfg(feature = "schemas")]
mod validator;

use md_gate_engine::Declaration;
use md_gate_engine::input::{Json, Samples, Unusable};

/// As [`Samples::of_json`].
pub(crate) fn samples(
    written: &[Json],
    schema: Option<&Json>,
    maps: &[String],
) -> Result<(Samples, Vec<Declaration>), Unusable> {
    match schema {
        Some(schema) => checked(written, schema, maps),
        None => Samples::of_json(written, None, maps),
    }
}

#[cfg(feature = "schemas")]
fn checked(
    written: &[Json],
    schema: &Json,
    maps: &[String],
) -> Result<(Samples, Vec<Declaration>), Unusable> {
    let schema = references::as_pointers(schema);
    let (validator, notes) = validator::Checked::new(&schema, written);
    let validator = std::sync::Arc::new(validator);
    let mut made = Samples::of_json_in(&schema, written, &schema, maps, Some(validator))?;
    made.0.notes.extend(notes);
    Ok(made)
}

#[cfg(not(feature = "schemas"))]
fn checked(
    written: &[Json],
    schema: &Json,
    maps: &[String],
) -> Result<(Samples, Vec<Declaration>), Unusable> {
    const UNCHECKED: &str =
        "its inputs are not checked against its schema; turn on md-gate's feature `schemas`";
    let mut made = Samples::of_json(written, Some(schema), maps)?;
    made.0.notes.push(UNCHECKED.to_owned());
    Ok(made)
}
