//! Reads a JSON Schema: which kinds of value it allows at one place.

use percent_encoding::percent_decode_str;

use super::json::Json;

const TYPES: [&str; 7] = [
    "string", "object", "array", "integer", "number", "boolean", "null",
];
/// Keywords that forbid values in ways that are not worked out here.
const UNREAD: [&str; 7] = [
    "not",
    "if",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "contains",
    "propertyNames",
];
const MOST_KINDS: usize = 256;
const MOST_REFERENCES: usize = 32;

/// One kind of value: schemas that all hold, with no choice left among them.
#[derive(Clone, Default)]
pub(super) struct Kind<'s> {
    parts: Vec<&'s Json>,
    /// `None` if any type will do.
    pub(super) type_name: Option<&'static str>,
}

/// The kinds that satisfy all of `schemas`. `root` is what `$ref` points into.
pub(super) fn kinds<'s>(root: &'s Json, schemas: &[&'s Json]) -> Result<Vec<Kind<'s>>, String> {
    let mut choices = vec![Vec::new()];
    for schema in schemas {
        choices = product(&choices, &expand(root, schema, 0)?)?;
    }
    let mut kinds = Vec::new();
    for parts in choices {
        let types = types(&parts)?.into_iter();
        kinds.extend(types.map(|type_name| Kind {
            parts: parts.clone(),
            type_name,
        }));
    }
    Ok(kinds)
}

type Choices<'s> = Vec<Vec<&'s Json>>;

/// Follows `$ref`, `allOf`, `anyOf` and `oneOf`.
fn expand<'s>(root: &'s Json, schema: &'s Json, depth: usize) -> Result<Choices<'s>, String> {
    match schema {
        Json::Bool(true) => return Ok(vec![Vec::new()]),
        Json::Bool(false) => return Ok(Vec::new()),
        Json::Object(_) if depth > MOST_REFERENCES => {
            return Err("its `$ref`s lead in a circle".to_owned());
        }
        Json::Object(_) => {}
        other => return Err(format!("{other} is not a schema")),
    }
    check_keywords(schema)?;
    let listed = |key| schema.get(key).map_or(&[][..], Json::items);
    let target = schema.get("$ref").map(|to| resolve(root, to)).transpose()?;
    let mut choices = vec![vec![schema]];
    for part in target.into_iter().chain(listed("allOf")) {
        choices = product(&choices, &expand(root, part, depth + 1)?)?;
    }
    for arms in ["anyOf", "oneOf"].map(listed) {
        if !arms.is_empty() {
            let each = arms.iter().map(|arm| expand(root, arm, depth + 1));
            choices = product(&choices, &each.collect::<Result<Vec<_>, _>>()?.concat())?;
        }
    }
    Ok(choices)
}

/// A keyword of the wrong type would otherwise be passed over, and its values never tried.
fn check_keywords(schema: &Json) -> Result<(), String> {
    for (key, value) in schema.members() {
        let wanted = match (key.as_str(), value) {
            ("allOf" | "anyOf" | "oneOf" | "enum" | "required" | "prefixItems", Json::Array(_))
            | ("properties" | "patternProperties", Json::Object(_))
            | ("minItems" | "maxItems" | "minLength" | "maxLength", Json::Number(_))
            | ("minimum" | "maximum", Json::Number(_))
            | ("format" | "pattern", Json::String(_)) => continue,
            ("allOf" | "anyOf" | "oneOf" | "enum" | "required" | "prefixItems", _) => "a list",
            ("properties" | "patternProperties", _) => "an object",
            ("minItems" | "maxItems" | "minLength" | "maxLength", _) => "a number",
            ("minimum" | "maximum", _) => "a number",
            ("format" | "pattern", _) => "a string",
            ("$dynamicRef" | "$recursiveRef", _) => {
                return Err(format!("`{key}` is not supported; use `$ref`"));
            }
            _ => continue,
        };
        return Err(format!("`{key}` must be {wanted}, not {value}"));
    }
    Ok(())
}

fn product<'s>(left: &Choices<'s>, right: &Choices<'s>) -> Result<Choices<'s>, String> {
    if left.len() * right.len() > MOST_KINDS {
        return Err(format!("it allows more than {MOST_KINDS} kinds of value"));
    }
    let with_each = |a: &Vec<&'s Json>| {
        right
            .iter()
            .map(|b| [&a[..], b].concat())
            .collect::<Vec<_>>()
    };
    Ok(left.iter().flat_map(with_each).collect())
}

pub fn resolve<'s>(root: &'s Json, reference: &Json) -> Result<&'s Json, String> {
    let pointer = reference.as_str().and_then(|text| text.strip_prefix('#'));
    let pointer = pointer.filter(|it| it.is_empty() || it.starts_with('/'));
    let pointer = pointer.ok_or_else(|| {
        format!("the `$ref` {reference} is not a pointer into this file, such as \"#/$defs/name\"")
    })?;
    let pointer = percent_decode_str(pointer).decode_utf8_lossy();
    let found = pointer.split('/').skip(1).try_fold(root, |parent, step| {
        let member = parent.get(&step.replace("~1", "/").replace("~0", "~"));
        member.or_else(|| parent.items().get(step.parse::<usize>().ok()?))
    });
    found.ok_or_else(|| format!("the `$ref` {reference} points at nothing"))
}

/// The types that every part allows.
fn types(parts: &[&Json]) -> Result<Vec<Option<&'static str>>, String> {
    let mut allowed: Option<Vec<&'static str>> = None;
    for written in parts.iter().filter_map(|part| part.get("type")) {
        let names = match written {
            Json::Array(names) => names,
            name => std::slice::from_ref(name),
        };
        let known = names.iter().map(|name| {
            let known = TYPES.into_iter().find(|each| Some(*each) == name.as_str());
            known.ok_or_else(|| {
                format!("{name} is not a type; expected one of {}", TYPES.join(", "))
            })
        });
        let own: Vec<&str> = known.collect::<Result<_, _>>()?;
        let has = |names: &[&'static str], name: &'static str| {
            names.contains(&name) || (name == "integer" && names.contains(&"number"))
        };
        let both = |name: &&'static str| {
            has(&own, name) && allowed.as_ref().is_none_or(|it| has(it, name))
        };
        allowed = Some(TYPES.into_iter().filter(both).collect());
    }
    let has = |key| parts.iter().any(|part| part.get(key).is_some());
    let implied = [
        ("properties", "object"),
        ("additionalProperties", "object"),
        ("items", "array"),
        ("prefixItems", "array"),
    ];
    let implied = implied.into_iter().find(|(key, _)| has(*key));
    let mut types: Vec<_> = match allowed {
        Some(names) => names.into_iter().map(Some).collect(),
        None => vec![implied.map(|(_, name)| name)],
    };
    if types.contains(&Some("number")) {
        types.retain(|name| *name != Some("integer"));
    }
    // OpenAPI 3.0 has this in place of a list of types.
    if (parts.iter()).any(|part| part.get("nullable") == Some(&Json::Bool(true))) {
        types.push(Some("null"));
    }
    Ok(types)
}

impl<'s> Kind<'s> {
    pub(super) fn get(&self, key: &str) -> Option<&'s Json> {
        self.all(key).next()
    }

    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = &'s Json> {
        self.parts.iter().filter_map(move |part| part.get(key))
    }

    /// Whether the schema says what such a value may be, in words that are read here.
    pub(super) fn vouches(&self) -> bool {
        self.type_name.is_some() && UNREAD.iter().all(|key| self.get(key).is_none())
    }

    /// The values of `const` or `enum` that are of this kind's type.
    pub(super) fn constants(&self) -> Option<Vec<&'s Json>> {
        let only = self.get("const").map(std::slice::from_ref);
        let listed = only.or_else(|| self.get("enum").map(Json::items))?;
        Some(listed.iter().filter(|it| self.has_type_of(it)).collect())
    }

    pub(super) fn example(&self) -> Option<&'s Json> {
        let listed = self.all("examples").flat_map(Json::items);
        let mut all = listed.chain(self.all("example")).chain(self.all("default"));
        all.find(|value| self.has_type_of(value))
    }

    pub(super) fn count(&self, key: &str) -> Option<usize> {
        Some(self.get(key)?.as_f64()? as usize)
    }

    /// The names under `properties` and `required`, each once, in the order written.
    pub(super) fn names(&self) -> Vec<&'s str> {
        let described = self.all("properties").flat_map(Json::members);
        let required = self.all("required").flat_map(Json::items);
        let mut seen = std::collections::HashSet::new();
        (described.map(|(name, _)| name.as_str()))
            .chain(required.filter_map(Json::as_str))
            .filter(|name| seen.insert(*name))
            .collect()
    }

    pub(super) fn property(&self, name: &str) -> Vec<&'s Json> {
        let each = self.all("properties");
        each.filter_map(|properties| properties.get(name)).collect()
    }

    pub(super) fn requires(&self, name: &str) -> bool {
        let mut required = self.all("required").flat_map(Json::items);
        required.any(|each| each.as_str() == Some(name))
    }

    /// The schema of the members whose keys are data, if the object is a map.
    pub(super) fn entry(&self) -> Option<&'s Json> {
        let by_pattern = self.all("patternProperties").flat_map(Json::members);
        let is_described = |schema: &&Json| match schema {
            Json::Object(members) if !members.is_empty() => true,
            any => **any != Json::Bool(false) && self.get("properties").is_none(),
        };
        (self.all("additionalProperties").filter(is_described))
            .chain(by_pattern.map(|(_, schema)| schema))
            .next()
    }

    pub(super) fn allows_number(&self, text: &str) -> bool {
        let number: f64 = text.parse().unwrap_or_default();
        let holds =
            |key, test: &dyn Fn(f64) -> bool| self.all(key).filter_map(Json::as_f64).all(test);
        // In draft 4 a flag makes the plain bound exclusive.
        let is_open = |key| self.get(key) == Some(&Json::Bool(true));
        (self.type_name != Some("integer") || number.fract() == 0.0)
            && holds("minimum", &|it| {
                number > it || (number == it && !is_open("exclusiveMinimum"))
            })
            && holds("maximum", &|it| {
                number < it || (number == it && !is_open("exclusiveMaximum"))
            })
            && holds("exclusiveMinimum", &|it| number > it)
            && holds("exclusiveMaximum", &|it| number < it)
            && holds("multipleOf", &|it| (number / it).fract() == 0.0)
    }

    pub(super) fn has_type_of(&self, value: &Json) -> bool {
        self.type_name.is_none_or(|name| match value {
            Json::Null => name == "null",
            Json::Bool(_) => name == "boolean",
            Json::Number(_) => {
                name == "number"
                    || (name == "integer" && value.as_f64().is_some_and(|it| it.fract() == 0.0))
            }
            Json::String(_) => name == "string",
            Json::Array(_) => name == "array",
            Json::Object(_) => name == "object",
        })
    }

    /// Whether `value` is of this kind and not of a sibling: by its type, its constants, its
    /// required keys, and the same for its members.
    pub(super) fn fits(&self, root: &'s Json, value: &Json) -> bool {
        let member_fits = |(name, member): &(String, Json)| {
            let kinds = kinds(root, &self.property(name)).unwrap_or_default();
            kinds.iter().any(|kind| kind.fits(root, member))
        };
        let is_missing = |name: &str| self.requires(name) && value.get(name).is_none();
        self.has_type_of(value)
            && self.constants().is_none_or(|it| it.contains(&value))
            && !(matches!(value, Json::Object(_)) && self.names().into_iter().any(is_missing))
            && value.members().iter().all(member_fits)
    }
}
