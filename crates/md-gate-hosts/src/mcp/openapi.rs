//! Routes from an OpenAPI 3 document.

use std::path::Path;
use std::sync::Arc;

use md_gate_engine::Error;
use md_gate_engine::input::{Json, Samples, Unusable, resolve};
use md_gate_io::Confined;

use super::pattern::{Pattern, steps};
use super::route::{Answer, Body, Route, is_json};
use crate::command::input::read_json;

const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "query"];
const MOST_REFERENCES: usize = 32;

#[derive(Default)]
pub(super) struct OpenApi {
    pub(super) routes: Vec<Route>,
    /// The steps of each path under `servers`.
    bases: Vec<Vec<String>>,
}

impl OpenApi {
    pub(super) fn read(file: &Confined) -> Result<Self, Error> {
        let root = Arc::new(match Path::new(&file.shown).extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => read_json(file, None)?,
            _ => super::yaml::parse_yaml(&file.read(None)?).map_err(|refusal| {
                let line = format_args!("{}:{}", file.shown, refusal.line);
                Error::at(line, format_args!("is not YAML: {}", refusal.why))
            })?,
        });
        let version = root.get("openapi").map(Json::to_string).unwrap_or_default();
        if !version.trim_matches('"').starts_with('3') {
            return Err(Error::at(
                &file.shown,
                match root.get("swagger") {
                    Some(_) => "is a Swagger 2 document; convert it to OpenAPI 3",
                    None => "is not an OpenAPI 3 document: it has no `openapi: 3.x`",
                },
            ));
        }
        let mut routes = Vec::new();
        for (path, item) in root.get("paths").map_or(&[][..], Json::members) {
            let item = followed(&root, item).map_err(|why| Error::at(&file.shown, why))?;
            for (method, operation) in item.members().iter().filter(|it| METHODS.contains(&&*it.0))
            {
                let (root, responses) = (Arc::clone(&root), operation.get("responses").cloned());
                let pattern = Pattern::new(Some(method.to_ascii_uppercase()), path, None);
                routes.push(Route::new(pattern, move || {
                    Ok(vec![answer(&root, &responses.unwrap_or(Json::Null))?])
                }));
            }
        }
        let servers = root.get("servers").map_or(&[][..], Json::items);
        Ok(Self {
            routes,
            bases: servers.iter().filter_map(base).collect(),
        })
    }

    /// The ways to read `steps`: a server may have been given the stand-in's address in place of
    /// the host alone, or of the host and a base path.
    pub(super) fn below_bases<'s, 't>(
        &self,
        steps: &'s [Option<&'t str>],
    ) -> impl Iterator<Item = &'s [Option<&'t str>]> {
        let below = self.bases.iter().flat_map(move |base| {
            // Or of the host and the start of a base path.
            (0..base.len()).filter_map(move |skipped| {
                let (start, rest) = steps.split_at_checked(base.len() - skipped)?;
                start
                    .iter()
                    .copied()
                    .eq(base[skipped..].iter().map(|it| Some(it.as_str())))
                    .then_some(rest)
            })
        });
        below.chain([steps])
    }
}

fn base(server: &Json) -> Option<Vec<String>> {
    let mut url = server.get("url")?.as_str()?.to_owned();
    for (name, variable) in server.get("variables").map_or(&[][..], Json::members) {
        url = url.replace(&format!("{{{name}}}"), variable.get("default")?.as_str()?);
    }
    let after_scheme = url.split_once("//").map_or(&*url, |it| it.1);
    Some(steps(&after_scheme[after_scheme.find('/')?..]))
}

fn followed<'r>(root: &'r Json, mut object: &'r Json) -> Result<&'r Json, String> {
    for _ in 0..MOST_REFERENCES {
        match object.get("$ref") {
            Some(reference) => object = resolve(root, reference)?,
            None => return Ok(object),
        }
    }
    Err("its `$ref`s lead in a circle".to_owned())
}

/// The success with the lowest status.
fn answer(root: &Json, responses: &Json) -> Result<Answer, String> {
    let is_success = |it: &&(String, Json)| it.0.starts_with('2') || it.0 == "default";
    let successes = responses.members().iter().filter(is_success);
    let (status, response) = successes
        .min_by_key(|it| &it.0)
        .ok_or("it has no response for a success")?;
    let status = status.parse().unwrap_or(200);
    let content = followed(root, response)?
        .get("content")
        .map_or(&[][..], Json::members);
    let is_anything = |media_type: &str| media_type == "*/*";
    let chosen = (content
        .iter()
        .find(|it| is_json(&it.0) || is_anything(&it.0)))
    .or_else(|| content.iter().find(|it| it.0.starts_with("text/")));
    let Some((media_type, media)) = chosen else {
        let answer = (status == 204).then(|| Answer::new(status, None));
        return answer.ok_or_else(|| "it describes no answer in JSON or text".to_owned());
    };
    let is_text = media_type.starts_with("text/") && !is_json(media_type);
    let listed = media.get("examples").map_or(&[][..], Json::members).iter();
    let listed = listed.filter_map(|(_, example)| followed(root, example).ok()?.get("value"));
    let examples = Vec::from_iter(
        media
            .get("example")
            .into_iter()
            .chain(listed)
            .take(1)
            .cloned(),
    );
    let schema = media
        .get("schema")
        .filter(|schema| !schema.members().is_empty());
    if schema.is_none() && examples.is_empty() && !is_text {
        return Err("its answer has no schema and no example".to_owned());
    }
    let make = |examples| {
        Samples::of_json_in(
            root,
            examples,
            schema.unwrap_or(&Json::Bool(true)),
            &[],
            None,
        )
    };
    // An example is often out of date, or written as a string of JSON.
    let made = make(&examples)
        .or_else(|_| make(&[]))
        .map_err(|why| match why {
            Unusable::Schema(why) | Unusable::Sample(_, why) | Unusable::Map(why) => why,
        })?;
    Ok(Answer::new(status, Some(Body::new(made, is_text))))
}
