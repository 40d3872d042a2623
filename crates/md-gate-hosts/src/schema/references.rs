//! Resolves `$id` and `$anchor`, so that the engine has only pointers to follow.

use std::collections::HashMap;

use jsonschema::{Draft, Registry, uri};
use md_gate_engine::input::Json;
use serde_json::Value;

const BASE: &str = "json-schema:///";

/// `schema` with each `$ref` as a pointer from its root, and without the ids that would give those
/// another meaning. A `$ref` that leads out of the file stays, for the engine to refuse.
pub(super) fn as_pointers(schema: &Json) -> Json {
    let root = Value::from(schema);
    let mut pointers = HashMap::new();
    locate(&root, String::new(), &mut pointers);
    let mut schema = schema.clone();
    let changes = changes(&root, &pointers).unwrap_or_default();
    rewrite(&mut schema, &root, &changes);
    schema
}

/// For each subschema, the keyword of its id and its new `$ref`.
type Changes = HashMap<*const Value, (&'static str, Option<String>)>;

fn changes(root: &Value, pointers: &HashMap<*const Value, String>) -> Option<Changes> {
    let draft = Draft::default().detect(root);
    let registry = Registry::new().add(BASE, draft.create_resource_ref(root));
    let registry = registry.ok()?.draft(draft).prepare().ok()?;
    let mut open = vec![(root, draft, registry.resolver(uri::from_str(BASE).ok()?))];
    let mut changes = Changes::new();
    while let Some((schema, draft, outer)) = open.pop() {
        let draft = draft.detect(schema);
        let resolver = outer
            .in_subresource(draft.create_resource_ref(schema))
            .ok()?;
        let reference = schema.get("$ref").and_then(Value::as_str);
        let target = reference.and_then(|it| resolver.lookup(it).ok());
        let pointer =
            (target.as_ref()).and_then(|it| pointers.get(&std::ptr::from_ref(it.contents())));
        let change = (
            draft.id_keyword(),
            pointer.map(|it| uri::pointer_reference(it).to_string()),
        );
        if changes.insert(schema, change).is_none() {
            // A target may lie under a keyword that holds no schemas, such as `components`.
            let is_elsewhere = |it: &Value| draft.id_of(it).is_none();
            let target = target
                .filter(|it| is_elsewhere(it.contents()))
                .map(|it| it.into_inner());
            open.extend(target.map(|(schema, resolver, draft)| (schema, draft, resolver)));
            open.extend((draft.subresources_of(schema)).map(|it| (it, draft, resolver.clone())));
        }
    }
    Some(changes)
}

fn locate(value: &Value, pointer: String, all: &mut HashMap<*const Value, String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        let step = key.replace('~', "~0").replace('/', "~1");
        locate(member, format!("{pointer}/{step}"), all);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        locate(item, format!("{pointer}/{index}"), all);
    }
    all.insert(value, pointer);
}

/// `value` is `json` as the library has it.
fn rewrite(json: &mut Json, value: &Value, changes: &Changes) {
    match json {
        Json::Array(items) => (items.iter_mut().enumerate())
            .for_each(|(index, item)| rewrite(item, &value[index], changes)),
        Json::Object(members) => {
            let change = changes.get(&std::ptr::from_ref(value));
            members.retain(|(key, _)| change.is_none_or(|(id, _)| key != id));
            for (key, member) in members {
                match change
                    .and_then(|it| it.1.as_ref())
                    .filter(|_| key == "$ref")
                {
                    Some(pointer) => *member = Json::String(pointer.clone()),
                    None => rewrite(member, &value[&*key], changes),
                }
            }
        }
        _ => {}
    }
}
