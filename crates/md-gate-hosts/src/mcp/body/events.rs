//! Reads a stream of server-sent events. Each event's data is a value.

use md_gate_engine::input::Json;

use super::part::{Part, Spelling};

/// Ends the streams of many APIs.
const DONE: &str = "[DONE]";

pub(super) fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn read(text: &str) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    for (index, event) in with_plain_breaks(text).split("\n\n").enumerate() {
        let (mut data, mut suffix) = (Vec::new(), String::new());
        for line in event.lines().filter(|line| !line.is_empty()) {
            let (key, value) = line.split_once(':').unwrap_or((line, ""));
            let value = value.strip_prefix(' ').unwrap_or(value);
            match key {
                "data" if value != DONE => data.push(value),
                _ => parts.push(Part::Fixed(format!("{line}\n"))),
            }
            if key == "event" {
                suffix = format!(".{value}");
            }
        }
        if !data.is_empty() {
            let data = data.join("\n");
            let (spelling, sample) = match Json::parse(&data) {
                Ok(value) => (Spelling::Json, value),
                Err(_) => (Spelling::EventText, Json::String(data)),
            };
            let value = Part::value(&suffix, Some(index), spelling, Some(sample));
            parts.extend([
                Part::Fixed("data: ".to_owned()),
                value,
                Part::Fixed("\n".to_owned()),
            ]);
        }
        parts.extend((!event.trim().is_empty()).then(|| Part::Fixed("\n".to_owned())));
    }
    match parts.iter().any(|it| it.sample().is_some()) {
        true => Ok(parts),
        false => Err("is not an event stream: it has no `data:` line with a value".to_owned()),
    }
}
