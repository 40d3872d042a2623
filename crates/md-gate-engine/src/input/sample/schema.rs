//! Reads a JSON Schema: which kinds of value it allows at one place.

use percent_encoding::percent_decode_str;

use super::json::Json;

const TYPES: [&str; 7] = [
    "string", "object", "array", "integer", "number", "boolean", "null",
];
/// Keywords that forbid values in ways that are not worked out here, or not in full.
const PARTLY_READ: [&str; 7] = [
    "not",
    "if",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "contains",
    "propertyNames",
];
/// Those that shape an input, and those that say nothing about it.
const KNOWN: &str = "type nullable enum const allOf anyOf oneOf if then else properties required \
    additionalProperties unevaluatedProperties patternProperties propertyNames minProperties \
    maxProperties dependentSchemas items prefixItems additionalItems unevaluatedItems contains \
    minItems maxItems uniqueItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf \
    format pattern minLength maxLength examples example default \
    id definitions title description deprecated readOnly writeOnly discriminator externalDocs xml \
    contentEncoding contentMediaType";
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
    let cases = choices.into_iter().map(|parts| cases(root, parts, 0));
    for parts in cases.collect::<Result<Vec<_>, _>>()?.concat() {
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

/// `parts` with each of their conditions met in turn, and then with none. Not their product, as a
/// schema may have a condition for each of many kinds.
fn cases<'s>(root: &'s Json, parts: Vec<&'s Json>, depth: usize) -> Result<Choices<'s>, String> {
    // What holds if a condition is met, and what holds if it is not.
    let mut conditions: Vec<(Vec<&Json>, Option<&Json>)> = Vec::new();
    for part in &parts {
        if let Some(test) = part.get("if") {
            let met = [test].into_iter().chain(part.get("then"));
            conditions.push((met.collect(), part.get("else")));
        }
        let dependents = ["dependentSchemas", "dependencies"].map(|key| part.get(key));
        let dependents = dependents.into_iter().flatten().flat_map(Json::members);
        let schemas = dependents.filter(|it| matches!(it.1, Json::Object(_)));
        conditions.extend(schemas.map(|it| (vec![&it.1], None)));
    }
    if conditions.is_empty() {
        return Ok(vec![parts]);
    }
    if depth > MOST_REFERENCES {
        return Err("its conditions lead in a circle".to_owned());
    }
    let mut all = Vec::new();
    for taken in 0..=conditions.len() {
        let mut choices = vec![Vec::new()];
        for (index, (met, unmet)) in conditions.iter().enumerate() {
            for schema in if index == taken {
                met
            } else {
                unmet.as_slice()
            } {
                choices = product(&choices, &expand(root, schema, 0)?)?;
            }
        }
        // A `then` or an `else` may have conditions of its own.
        for added in choices {
            let inner = cases(root, added, depth + 1)?;
            all.extend(product(&vec![parts.clone()], &inner)?);
        }
        if all.len() > MOST_KINDS {
            return Err(format!("it allows more than {MOST_KINDS} kinds of value"));
        }
    }
    Ok(all)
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
        ("patternProperties", "object"),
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

/// The values of `const` or `enum`.
pub(super) fn listed(schema: &Json) -> Option<&[Json]> {
    let only = schema.get("const").map(std::slice::from_ref);
    only.or_else(|| schema.get("enum").map(Json::items))
}

impl<'s> Kind<'s> {
    /// The values of this kind that `schema` allows too.
    pub(super) fn with(&self, schema: &'s Json) -> Self {
        let mut kind = self.clone();
        kind.parts.push(schema);
        kind
    }

    pub(super) fn get(&self, key: &str) -> Option<&'s Json> {
        self.all(key).next()
    }

    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = &'s Json> {
        self.parts.iter().filter_map(move |part| part.get(key))
    }

    /// Whether the schema says what such a value may be, in words that are read here.
    pub(super) fn vouches(&self) -> bool {
        self.type_name.is_some() && PARTLY_READ.iter().all(|key| self.get(key).is_none())
    }

    /// Its keywords that mean nothing here.
    pub(super) fn unread(&self) -> impl Iterator<Item = &'s str> {
        let keys = self
            .parts
            .iter()
            .flat_map(|it| it.members())
            .map(|it| &*it.0);
        let is_known = |key: &str| KNOWN.split(' ').any(|it| it == key);
        keys.filter(move |key| !key.starts_with('$') && !key.starts_with("x-") && !is_known(key))
    }

    /// Whether it has one of the keywords by which the language clients add to a schema.
    pub(super) fn is_marked(&self, keyword: &str) -> bool {
        self.get(keyword) == Some(&Json::Bool(true))
    }

    /// Each `if` that this kind is meant to fail.
    pub(super) fn unmet(&self) -> impl Iterator<Item = &'s Json> {
        (self.all("if")).filter(|test| !self.parts.iter().any(|it| std::ptr::eq(*it, *test)))
    }

    /// The values of `const` or `enum` that are of this kind's type.
    pub(super) fn constants(&self) -> Option<Vec<&'s Json>> {
        let mut lists = self.parts.iter().filter_map(|part| listed(part));
        let (first, others) = (lists.next()?, Vec::from_iter(lists));
        let forbidden = Vec::from_iter(self.all("not").filter_map(listed).flatten());
        let is_allowed =
            |it: &&Json| others.iter().all(|list| list.contains(it)) && !forbidden.contains(it);
        let typed = first.iter().filter(|it| self.has_type_of(it));
        Some(typed.filter(is_allowed).collect())
    }

    pub(super) fn example(&self) -> Option<&'s Json> {
        let listed = self.all("examples").flat_map(Json::items);
        let mut all = listed.chain(self.all("example")).chain(self.all("default"));
        all.find(|value| self.has_type_of(value))
    }

    pub(super) fn counts(&self, key: &str) -> impl Iterator<Item = usize> {
        self.all(key).filter_map(|it| Some(it.as_f64()? as usize))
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

    /// The schema of the members that have no name in it and match no pattern.
    pub(super) fn other_members(&self) -> Option<&'s Json> {
        let all = (self.all("additionalProperties")).chain(self.all("unevaluatedProperties"));
        let any = self.get("propertyNames").map(|_| &Json::Bool(true));
        let mut all = Vec::from_iter(all.chain(any));
        all.sort_by_key(|it| (**it != Json::Bool(false), it.members().is_empty()));
        all.first().copied().filter(|it| **it != Json::Bool(false))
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
