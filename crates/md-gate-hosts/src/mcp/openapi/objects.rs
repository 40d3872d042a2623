//! Reads the objects of a document.

use md_gate_engine::input::{Json, resolve};

const MOST_REFERENCES: usize = 32;

pub(super) fn members<'j>(object: &'j Json, key: &str) -> &'j [(String, Json)] {
    object.get(key).map_or(&[], Json::members)
}

pub(super) fn followed<'r>(root: &'r Json, mut object: &'r Json) -> Result<&'r Json, String> {
    for _ in 0..MOST_REFERENCES {
        match object.get("$ref") {
            Some(reference) => object = resolve(root, reference)?,
            None => return Ok(object),
        }
    }
    Err("its `$ref`s lead in a circle".to_owned())
}
