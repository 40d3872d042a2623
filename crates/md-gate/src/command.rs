//! Formatters and readers that are other programs. Each is run from its argv in the config,
//! never through a shell.

mod groups;
mod process;
mod program;

use std::sync::Arc;

pub(crate) use groups::end_all_processes;
pub(crate) use program::Program;
use serde::Deserialize;

use crate::config::{CommandConfig, Config, Mode};
use crate::error::Error;
use crate::fill::{Json, Samples};
use crate::formatter::{Formatter, Outcome};
use crate::report::{CommandEnd, quoted};
use crate::run::OutsideReader;

/// A line from a formatter in `lines` mode.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FormatterReply {
    Markdown(String),
    Rejected(String),
    Crashed(String),
}

/// A line from a reader in `lines` mode.
#[derive(Deserialize)]
struct ReaderReply {
    html: String,
}

/// Fails with every sample that cannot be read.
pub(crate) fn formatter(
    command: &CommandConfig,
    config: &Config,
    program: Arc<Program>,
) -> Result<Formatter, Vec<Error>> {
    let samples = samples(command, config)?;
    let (mode, running) = (command.mode, Arc::clone(&program));
    let mut formatter = Formatter::new(command.name.clone(), move |fill| {
        let input = samples.fill(fill).to_string();
        let reply = match mode {
            Mode::Once => running.ask(input, |markdown| {
                Ok(FormatterReply::Markdown(markdown.to_owned()))
            }),
            Mode::Lines => running.ask(input, |line| serde_json::from_str(line)),
        };
        match reply {
            Ok(FormatterReply::Markdown(markdown)) => Outcome::Markdown(markdown),
            Ok(FormatterReply::Rejected(why)) => Outcome::Rejected(why),
            Ok(FormatterReply::Crashed(why)) => Outcome::Crashed(
                running
                    .note(CommandEnd::Crashed, format!("it reported a crash: {why}"))
                    .1,
            ),
            Err((CommandEnd::CannotStart, why)) => {
                Outcome::CannotRun(Error::at(running.subject(), why))
            }
            Err((CommandEnd::Hung, why)) => Outcome::Hung(why),
            Err((_, why)) => Outcome::Crashed(why),
        }
    });
    formatter.location = command.location.clone();
    formatter.shut_down = Some(Arc::new(move || program.shut_down()));
    Ok(formatter)
}

pub(crate) fn reader(command: &CommandConfig, program: Arc<Program>) -> OutsideReader {
    let mode = command.mode;
    let to_html = move |markdown: &str| {
        let html = match mode {
            Mode::Once => program.ask(markdown.to_owned(), |html| Ok(html.to_owned())),
            Mode::Lines => program.ask(Json::String(markdown.to_owned()).to_string(), |line| {
                serde_json::from_str(line).map(|ReaderReply { html }| html)
            }),
        };
        html.map_err(|(_, why)| {
            Error::at(
                program.subject(),
                format_args!("{why}, given {}", quoted(markdown)),
            )
        })
    };
    OutsideReader {
        name: command.name.clone(),
        to_html: Box::new(to_html),
    }
}

fn samples(command: &CommandConfig, config: &Config) -> Result<Samples, Vec<Error>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for path in &command.samples {
        let value = path
            .read(Some((config.sample_bytes, "limits.sample_bytes")))
            .and_then(|text| {
                Json::parse(&text).map_err(|refusal| {
                    Error::at(
                        format_args!("{}:{}", path.shown, refusal.line),
                        format_args!("is not JSON: {}", refusal.why),
                    )
                })
            });
        errors.extend(value.map(|value| values.push(value)).err());
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    Samples::of_json(&values, &command.maps).map_err(|unmet| {
        vec![Error::at(
            &command.location,
            format_args!("`maps` lists `{unmet}`, and no sample has an object there"),
        )]
    })
}
