//! The answers that an operation's `responses` describe.

use md_gate_engine::input::{Json, Samples, Unusable};

use super::super::body::{Body, Format, JSON, TEXT, essence};
use super::super::route::{Answer, Answers, Other};
use super::objects::{followed, members};

/// The success with the lowest status in each of its formats, and each error.
pub(super) fn of(root: &Json, responses: &Json) -> Result<Answers, String> {
    let is_success = |it: &&(String, Json)| it.0.starts_with('2') || it.0 == "default";
    let successes = responses.members().iter().filter(is_success);
    let (key, success) =
        (successes.min_by_key(|it| &it.0)).ok_or("it has no response for a success")?;
    let status = key.parse().unwrap_or(200);
    let (mut others, mut refusal) = (Vec::<Other>::new(), None);
    for body in bodies(root, followed(root, success)?) {
        match body {
            Ok(body) => others.push(Other {
                arm: body.media_type.clone(),
                is_error: false,
                suffix: others
                    .first()
                    .map_or(String::new(), |_| format!(" {}", body.media_type)),
                answer: Answer::new(status, body),
            }),
            Err(why) => _ = refusal.get_or_insert(why),
        }
    }
    let usual = match (others.is_empty(), refusal) {
        (false, _) => Vec::new(),
        (true, None) if status == 204 => vec![Answer::new(status, Body::default())],
        (true, why) => {
            return Err(why.unwrap_or("it describes no answer in JSON or text".to_owned()));
        }
    };
    for (name, response) in responses.members().iter().filter(|it| it.0 != *key) {
        let code = name
            .to_ascii_uppercase()
            .replace("DEFAULT", "500")
            .replace('X', "0");
        let Ok(status @ 400..600) = code.parse() else {
            continue;
        };
        let described = followed(root, response).map(|it| bodies(root, it));
        let mut bodies = described.unwrap_or_default().into_iter().flatten();
        others.push(Other {
            arm: name.clone(),
            ..Other::error(status, bodies.next())
        });
        let error = |body: Body| Other {
            arm: format!("{name} {}", body.media_type),
            ..Other::error(status, Some(body))
        };
        others.extend(bodies.map(error));
    }
    let lists_errors = others.iter().any(|it| it.is_error);
    Ok(Answers {
        usual,
        others,
        lists_errors,
    })
}

/// One for each media type that says something new, JSON first.
fn bodies(root: &Json, response: &Json) -> Vec<Result<Body, String>> {
    let mut listed: Vec<(Format, String, &Json)> = Vec::new();
    for (media_type, media) in members(response, "content") {
        let media_type = match &*essence(media_type) {
            "*/*" | "application/*" => JSON.to_owned(),
            "text/*" => TEXT.to_owned(),
            other => other.to_owned(),
        };
        let is_known = |format| {
            listed
                .iter()
                .any(|it| it.1 == media_type || (it.0, it.2) == (format, media))
        };
        let format = Format::of(&media_type).filter(|it| !is_known(*it));
        listed.extend(format.map(|format| (format, media_type, media)));
    }
    listed.sort_by_key(|it| it.0 != Format::Json);
    let each = listed.iter();
    each.map(|(format, media_type, media)| body(root, *format, media_type, media))
        .collect()
}

fn body(root: &Json, format: Format, media_type: &str, media: &Json) -> Result<Body, String> {
    let mut schema =
        (media.get("itemSchema").or(media.get("schema"))).filter(|it| !it.members().is_empty());
    let target = schema.map(|it| followed(root, it)).transpose()?;
    let listed = members(media, "examples").iter();
    let listed = listed.filter_map(|(_, example)| followed(root, example).ok()?.get("value"));
    let of_schema = schema
        .into_iter()
        .chain(target)
        .filter_map(super::schemas::example);
    let mut examples = media
        .get("example")
        .into_iter()
        .chain(listed)
        .chain(of_schema);
    let example = examples.next();
    if let (Format::Lines | Format::Events, Some(target)) = (format, target) {
        // It may describe the whole stream, as a string or as a list, or an event with its data.
        let data = || target.get("properties")?.get("data")?.get("contentSchema");
        schema = match target.get("type").and_then(Json::as_str) {
            Some("string") => None,
            _ => target.get("items").or_else(data).or(schema),
        };
    }
    if (format, target, example) == (Format::Json, None, None) {
        return Err("its answer has no schema and no example".to_owned());
    }
    let make = |examples: &[Json]| {
        Samples::of_json_in(
            root,
            examples,
            schema.unwrap_or(&Json::Bool(true)),
            &[],
            None,
        )
    };
    let parts = match example {
        Some(Json::String(text)) if format != Format::Json => format.read(text).ok(),
        _ => None,
    };
    let parts = parts.unwrap_or_else(|| format.holding(example.cloned()));
    // An example is often out of date, or written as a string of JSON.
    Body::new(media_type, parts, |examples| {
        make(examples).or_else(|_| make(&[]))
    })
    .map_err(|why| match why {
        Unusable::Schema(why) | Unusable::Sample(_, why) | Unusable::Map(why) => why,
    })
}
