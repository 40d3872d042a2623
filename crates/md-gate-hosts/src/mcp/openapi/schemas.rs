//! Spells what OpenAPI adds to JSON Schema in the keywords that inputs are made from.

use std::collections::HashMap;

use md_gate_engine::input::{Json, resolve};
use serde_json::json;

use super::objects::{followed, members};

const SCHEMAS: &str = "#/components/schemas/";
const MOST_DEPTH: usize = 8;

/// `root` with each discriminator's values, without what is `writeOnly`, and with the example of
/// each object given to its members.
pub(super) fn as_json_schema(root: &Json) -> Json {
    let named = root
        .get("components")
        .map_or(&[][..], |it| members(it, "schemas"));
    let mut heirs = HashMap::<&str, Vec<Json>>::new();
    for (name, schema) in named {
        let parents = schema.get("allOf").into_iter().flat_map(Json::items);
        for parent in parents.filter_map(|it| it.get("$ref")?.as_str()) {
            let heir = json!({"$ref": format!("{SCHEMAS}{name}")});
            heirs.entry(parent).or_default().push(Json::from(&heir));
        }
    }
    // A schema with a discriminator stands for any that extends it.
    let unions = heirs.into_iter().filter_map(|(parent, heirs)| {
        let schema = resolve(root, &Json::String(parent.to_owned())).ok()?;
        let discriminator = (
            "discriminator".to_owned(),
            schema.get("discriminator")?.clone(),
        );
        let union = Json::Object(vec![
            ("anyOf".to_owned(), Json::Array(heirs)),
            discriminator,
        ]);
        (schema.get("oneOf").or(schema.get("anyOf")).is_none()).then_some((parent, union))
    });
    let mut rewritten = root.clone();
    rewrite(&mut rewritten, root, &unions.collect(), false);
    rewritten
}

fn rewrite(part: &mut Json, root: &Json, unions: &HashMap<&str, Json>, is_extended: bool) {
    let union = part.get("$ref").and_then(|it| unions.get(it.as_str()?));
    if let Some(union) = union.filter(|_| !is_extended) {
        *part = union.clone();
    }
    let (discriminator, example) = (part.get("discriminator").cloned(), example(part).cloned());
    let is_hidden = |it: &&(String, Json)| it.1.get("writeOnly") == Some(&Json::Bool(true));
    let hidden = Vec::from_iter(
        members(part, "properties")
            .iter()
            .filter(is_hidden)
            .map(|it| Json::String(it.0.clone())),
    );
    let members = match part {
        Json::Object(members) => members,
        Json::Array(items) => {
            return items
                .iter_mut()
                .for_each(|it| rewrite(it, root, unions, is_extended));
        }
        _ => return,
    };
    for (key, member) in members {
        match (&**key, &mut *member) {
            ("required", Json::Array(names)) => names.retain(|it| !hidden.contains(it)),
            ("properties", Json::Object(properties)) => {
                properties.retain(|it| !hidden.iter().any(|name| name.as_str() == Some(&it.0)));
                for (name, schema) in properties {
                    add_example(schema, example.as_ref().and_then(|it| it.get(name)));
                }
            }
            ("items", schema) => {
                add_example(schema, example.as_ref().and_then(|it| it.items().first()))
            }
            ("oneOf" | "anyOf", Json::Array(arms)) => {
                for arm in arms {
                    if let Some(tagged) =
                        discriminator.as_ref().and_then(|it| tagged(root, arm, it))
                    {
                        *arm = tagged;
                    }
                }
            }
            _ => {}
        }
        rewrite(member, root, unions, key == "allOf");
    }
}

pub(super) fn example(schema: &Json) -> Option<&Json> {
    (schema.get("example")).or_else(|| schema.get("examples")?.items().first())
}

fn add_example(schema: &mut Json, value: Option<&Json>) {
    let value = value.filter(|_| example(schema).is_none());
    if let Json::Object(members) = schema {
        members.extend(value.map(|it| ("example".to_owned(), it.clone())));
    }
}

/// `arm` with the values that select it, unless it lists its own.
fn tagged(root: &Json, arm: &Json, discriminator: &Json) -> Option<Json> {
    let property = discriminator.get("propertyName")?.as_str()?;
    let reference = arm.get("$ref")?.as_str()?;
    let name = reference.rsplit('/').next()?;
    let is_own = |it: &&(String, Json)| {
        it.1.as_str()
            .is_some_and(|to| to == reference || to == name)
    };
    let mut values = Vec::from_iter(
        members(discriminator, "mapping")
            .iter()
            .filter(is_own)
            .map(|it| &*it.0),
    );
    values.extend(values.is_empty().then_some(name));
    let own = listed_values(root, followed(root, arm).ok()?, &[property]);
    let tag = json!({"properties": {property: {"enum": values}}, "required": [property]});
    (own.is_empty() || values.iter().any(|it| own.contains(it)))
        .then(|| Json::from(&json!({"allOf": [{"$ref": reference}, tag]})))
}

/// The strings that any `enum` or `const` in `schema` lists for the member at `path`.
pub(in super::super) fn listed_values<'r>(
    root: &'r Json,
    schema: &'r Json,
    path: &[&str],
) -> Vec<&'r str> {
    let (mut open, mut values) = (vec![(schema, path, 0)], Vec::new());
    while let Some((schema, path, depth)) = open.pop() {
        let arms = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .filter_map(|it| schema.get(it));
        let target = schema.get("$ref").and_then(|it| resolve(root, it).ok());
        let alike = arms
            .flat_map(Json::items)
            .chain(target)
            .filter(|_| depth < MOST_DEPTH);
        open.extend(alike.map(|it| (it, path, depth + 1)));
        if let Some((name, rest)) = path.split_first() {
            let property = schema.get("properties").and_then(|it| it.get(name));
            open.extend(property.map(|it| (it, rest, depth)));
        } else {
            let listed = schema.get("enum").into_iter().flat_map(Json::items);
            values.extend(listed.chain(schema.get("const")).filter_map(Json::as_str));
        }
    }
    values
}
