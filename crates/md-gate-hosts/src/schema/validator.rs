//! Checks inputs with the `jsonschema` crate. It opens no file and no connection.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, PatternOptions, PatternSyntax, ValidationError};
use md_gate_engine::input::{Json, Validator};
use md_gate_engine::lock;
use serde_json::{Value, json};

/// Most schemas name no draft, and many are written for an older one than the latest.
const DRAFTS: [Draft; 3] = [Draft::Draft202012, Draft::Draft201909, Draft::Draft4];

pub(super) struct Checked {
    /// `None` if the library cannot read the schema.
    schema: Option<jsonschema::Validator>,
    /// The keywords that a sample breaks, by their place in the schema. Each variant of that
    /// sample would break them too.
    waived: BTreeMap<String, String>,
    patterns: Mutex<HashMap<String, Option<jsonschema::Validator>>>,
}

impl Checked {
    /// Also gives what is not enforced.
    pub(super) fn new(schema: &Json, samples: &[Json]) -> (Self, Vec<String>) {
        let mut schema = Value::from(schema);
        allow_nulls(&mut schema);
        let (schema, mut waived) = (compile(&schema), BTreeMap::new());
        let mut notes = Vec::from_iter(schema.as_ref().err().map(|why| {
            let (at, why) = (why.instance_path(), why.masked());
            format!(
                "its inputs are not checked against its schema, which is not valid at `{at}`: {why}"
            )
        }));
        for (sample, number) in samples.iter().map(Value::from).zip(1..) {
            let errors = schema.iter().flat_map(|it| it.iter_errors(&sample));
            // What a sample lacks is filled in.
            let is_lack = |it: &ValidationError<'_>| {
                matches!(it.kind(), ValidationErrorKind::Required { .. })
            };
            for error in errors.filter(|it| !is_lack(it) && !is_typed_key(it)) {
                let (keyword, at) = (error.kind().keyword(), error.instance_path());
                // Python writes a time without its zone, and reads it so.
                let note = (keyword != "format").then(|| {
                    format!("sample {number} breaks the schema's `{keyword}` at `{at}`, so that is not enforced")
                });
                (waived.entry(error.schema_path().to_string())).or_insert(note.unwrap_or_default());
            }
        }
        notes.extend(waived.values().filter(|it| !it.is_empty()).cloned());
        let checked = Self {
            schema: schema.ok(),
            waived,
            patterns: Mutex::default(),
        };
        (checked, notes)
    }
}

impl Validator for Checked {
    fn check(&self, input: &Json) -> Result<(), String> {
        let input = Value::from(input);
        let Some(schema) = self.schema.as_ref().filter(|it| !it.is_valid(&input)) else {
            return Ok(());
        };
        let is_waived =
            |it: &ValidationError<'_>| self.waived.contains_key(it.schema_path().as_str());
        let error = (schema.iter_errors(&input)).find(|it| !is_waived(it) && !is_typed_key(it));
        error.map_or(Ok(()), |error| {
            let (at, why) = (error.instance_path(), error.masked());
            Err(format!("the schema forbids the input at `{at}`: {why}"))
        })
    }

    fn matches(&self, pattern: &str, text: &str) -> Option<bool> {
        let mut patterns = lock(&self.patterns);
        let known = patterns.entry(pattern.to_owned());
        let schema = known.or_insert_with(|| compile(&json!({ "pattern": pattern })).ok());
        Some(schema.as_ref()?.is_valid(&text.into()))
    }
}

fn compile(schema: &Value) -> Result<jsonschema::Validator, ValidationError<'static>> {
    let build = |draft, syntax| {
        let options = jsonschema::options().offline().with_draft(draft);
        // Real programs read addresses as browsers do, and so take a space or a pipe in a path.
        let options = ["uri", "iri"].into_iter().fold(options, |options, format| {
            options.with_format(format, |it: &str| url::Url::parse(it).is_ok())
        });
        let options = ["uri-reference", "iri-reference"]
            .into_iter()
            .fold(options, |options, format| {
                options.with_format(format, |_: &str| true)
            });
        (options.should_validate_formats(true))
            .with_pattern_options(PatternOptions::fancy_regex().syntax(syntax))
            .build(schema)
    };
    let own = Some(DRAFTS[0].detect(schema)).filter(|it| *it != Draft::Unknown);
    // Pydantic's patterns are in Rust's syntax.
    let syntaxes = [PatternSyntax::Ecma262, PatternSyntax::Engine];
    build(own.unwrap_or(DRAFTS[0]), syntaxes[0]).or_else(|why| {
        let mut others = syntaxes
            .iter()
            .flat_map(|syntax| DRAFTS.map(|draft| (draft, *syntax)));
        others
            .find_map(|(draft, syntax)| build(draft, syntax).ok())
            .ok_or(why)
    })
}

/// JSON writes a key that is a number or a flag as a string.
fn is_typed_key(error: &ValidationError<'_>) -> bool {
    use ValidationErrorKind::{AnyOf, Constant, Enum, PropertyNames, Type};
    let PropertyNames { error } = error.kind() else {
        return false;
    };
    let key = error.instance().as_str().map(serde_json::from_str);
    matches!(key, Some(Ok(Value::Number(_) | Value::Bool(_))))
        && matches!(
            error.kind(),
            Type { .. } | Enum { .. } | Constant { .. } | AnyOf { .. }
        )
}

/// Spells OpenAPI's `nullable` as JSON Schema does. A `oneOf` with an arm for null means the same,
/// though an arm without a `type` takes null too.
fn allow_nulls(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(allow_nulls),
        Value::Object(members) => {
            members.values_mut().for_each(allow_nulls);
            let arms = members.get("oneOf").and_then(Value::as_array);
            if members.get("nullable") == Some(&Value::Bool(true))
                || arms.is_some_and(|it| it.contains(&json!({ "type": "null" })))
            {
                let keys = [
                    "type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf", "if", "then",
                    "else",
                ];
                let others =
                    Value::from_iter(keys.into_iter().filter_map(|it| members.remove_entry(it)));
                members.insert("anyOf".to_owned(), json!([{ "type": "null" }, others]));
            }
        }
        _ => {}
    }
}
