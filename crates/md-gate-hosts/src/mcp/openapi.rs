//! Routes from an OpenAPI 3 document.

mod answers;
mod objects;
mod schemas;

use std::path::Path;
use std::sync::Arc;

use md_gate_engine::Error;
use md_gate_engine::input::Json;
use md_gate_engine::report::listed;
use md_gate_io::Confined;
pub(super) use schemas::listed_values;

use objects::{followed, members};

use super::pattern::{Pattern, steps};
use super::route::Route;
use crate::command::input::read_json;

const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "query"];

#[derive(Default)]
pub(super) struct OpenApi {
    /// Each with the steps of the paths under its `servers`.
    routes: Vec<(Route, Vec<Vec<String>>)>,
    /// Some operation lists several media types.
    pub(super) has_formats: bool,
}

impl OpenApi {
    pub(super) fn read(file: &Confined, notes: &mut Vec<String>) -> Result<Self, Error> {
        let root = match Path::new(&file.shown).extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => read_json(file, None)?,
            _ => super::yaml::parse_yaml(&file.read(None)?).map_err(|refusal| {
                let line = format_args!("{}:{}", file.shown, refusal.line);
                Error::at(line, format_args!("is not YAML: {}", refusal.why))
            })?,
        };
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
        let root = Arc::new(schemas::as_json_schema(&root));
        let (mut all, mut skipped) = (Self::default(), Vec::new());
        for (path, item) in members(&root, "paths") {
            let Ok(item) = followed(&root, item) else {
                skipped.push(format!("`{path}`"));
                continue;
            };
            for (method, operation) in item.members().iter().filter(|it| METHODS.contains(&&*it.0))
            {
                let levels = [operation, item, &root].into_iter();
                let servers = levels.filter_map(|it| it.get("servers")).map(Json::items);
                let bases = servers.flatten().filter_map(base).collect();
                let responses = operation.get("responses").cloned().unwrap_or(Json::Null);
                skipped.extend(leads_outside(&responses).then(|| format!("`{path}`")));
                let each = responses
                    .members()
                    .iter()
                    .filter_map(|it| followed(&root, &it.1).ok());
                all.has_formats |= each.into_iter().any(|it| members(it, "content").len() > 1);
                let pattern = Pattern::new(Some(method.to_ascii_uppercase()), path, None);
                let root = Arc::clone(&root);
                let route = Route::new(pattern, move || answers::of(&root, &responses));
                all.routes.push((route, bases));
            }
        }
        let components = members(&root, "components")
            .iter()
            .flat_map(|it| it.1.members());
        let outside = components.filter(|it| leads_outside(&it.1));
        skipped.extend(outside.map(|it| format!("`{}`", it.0)));
        skipped.dedup();
        notes.extend((!skipped.is_empty()).then(|| {
            let (file, skipped) = (&file.shown, listed(&skipped));
            format!("{file}: an answer is skipped if it needs a `$ref` that points at nothing in this file, as in {skipped}")
        }));
        Ok(all)
    }

    /// The routes whose paths may follow `start`. A server may have been given the stand-in's
    /// address in place of the host alone, or of the host and any part of a base path.
    pub(super) fn below(&self, start: &[String]) -> impl DoubleEndedIterator<Item = &Route> {
        let routes = self.routes.iter();
        let below =
            routes.filter(|it| start.is_empty() || it.1.iter().any(|base| base.ends_with(start)));
        Vec::from_iter(below.map(|it| &it.0)).into_iter()
    }
}

fn leads_outside(part: &Json) -> bool {
    let reference = part.get("$ref").and_then(Json::as_str);
    let mut inner = part.members().iter().map(|it| &it.1).chain(part.items());
    reference.is_some_and(|it| !it.starts_with('#')) || inner.any(leads_outside)
}

fn base(server: &Json) -> Option<Vec<String>> {
    let mut url = server.get("url")?.as_str()?.to_owned();
    for (name, variable) in members(server, "variables") {
        url = url.replace(&format!("{{{name}}}"), variable.get("default")?.as_str()?);
    }
    let after_scheme = url.split_once("//").map_or(&*url, |it| it.1);
    Some(steps(&after_scheme[after_scheme.find('/')?..]))
}
