//! Formatters and readers that are other programs. Each is run from its argv in the config,
//! never through a shell.

mod groups;
mod input;
mod pipes;
mod process;
mod program;
mod protocol;

use std::sync::Arc;

pub(crate) use groups::{Group, end_all_processes};
pub(crate) use input::{Input, read_json, read_sources, unusable};
use process::Answer;
#[cfg(feature = "mcp")]
pub(crate) use process::Failure;
pub(crate) use program::{Program, command_in};
use protocol::{FormatterReply, ReaderReply};

use crate::config::{CommandConfig, Config, Mode};
use crate::error::Error;
use crate::fill::Json;
use crate::formatter::{Formatter, Outcome};
use crate::report::{CommandEnd, quoted};
use crate::run::OutsideReader;

/// Fails with every file that cannot be read.
pub(crate) fn formatter(
    command: &CommandConfig,
    config: &Config,
    program: Arc<Program>,
) -> Result<Formatter, Vec<Error>> {
    let (input, running) = (input::read(command, config)?, Arc::clone(&program));
    Ok(Formatter {
        location: command.location.clone(),
        language: command.language,
        processes: Some(program),
        ..input.formatter(command.name.clone(), move |json| render(&running, json))
    })
}

fn render(program: &Program, input: String) -> Outcome {
    match program.ask(input) {
        Ok(Answer::Reply(FormatterReply::Markdown(markdown))) => Outcome::Markdown(markdown),
        Ok(Answer::Reply(FormatterReply::Rejected(why))) => Outcome::Rejected(why),
        Ok(Answer::Reply(FormatterReply::Crashed(why))) => {
            let why = format!("it reported a crash: {why}");
            Outcome::Crashed(program.note(CommandEnd::Crashed, why).1)
        }
        Ok(Answer::TooLong) => Outcome::TooLong,
        Err((CommandEnd::CannotStart, why)) => {
            Outcome::CannotRun(Error::at(program.subject(), why))
        }
        Err((CommandEnd::Hung | CommandEnd::Flooded, why)) => Outcome::Hung(why),
        Err((_, why)) => Outcome::Crashed(why),
    }
}

pub(crate) fn reader(command: &CommandConfig, program: Arc<Program>) -> OutsideReader {
    let mode = command.mode;
    let to_html = move |markdown: &str| {
        let input = match mode {
            Mode::Once => markdown.to_owned(),
            Mode::Lines => Json::String(markdown.to_owned()).to_string(),
        };
        match program.ask(input) {
            Ok(Answer::Reply(ReaderReply { html })) => Ok(html),
            Ok(Answer::TooLong) => Err(Error::at(
                program.subject(),
                "its page is many times longer than `limits.output_bytes`",
            )),
            Err((_, why)) => Err(Error::at(
                program.subject(),
                format_args!("{why}, given {}", quoted(markdown)),
            )),
        }
    };
    OutsideReader {
        name: command.name.clone(),
        to_html: Box::new(to_html),
    }
}
