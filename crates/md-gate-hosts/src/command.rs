//! Formatters and readers that are other programs. Each is run from its argv in the config,
//! never through a shell.

pub(crate) mod groups;
pub(crate) mod input;
mod pipes;
pub(crate) mod process;
pub(crate) mod program;
pub(crate) mod protocol;

use std::sync::Arc;

pub use groups::{INTERRUPTED, catch_signals, end_all_processes};
use input::Renderer;
use md_gate_engine::input::Json;
use md_gate_engine::report::{CommandEnd, quoted};
use md_gate_engine::{Error, Formatter, Outcome, OutsideReader};
use md_gate_io::config::{CommandConfig, Config, Mode, ReaderConfig};
use process::Answer;
pub use program::Program;
use protocol::{FormatterReply, ReaderReply};

/// Fails with every file that cannot be read.
pub fn formatter(
    command: &CommandConfig,
    config: &Config,
    program: Arc<Program>,
) -> Result<Formatter, Vec<Error>> {
    Ok(Formatter {
        location: command.location.clone(),
        language: command.language,
        ..input::read(command, config)?.formatter(command.name.clone(), program)
    })
}

impl Renderer for Program {
    fn render(&self, input: String) -> Outcome {
        render(self, input)
    }

    fn processes(&self) -> usize {
        self.idle_count()
    }

    fn finish(&self) {
        self.shut_down();
    }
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

pub fn reader(reader: &ReaderConfig, program: Arc<Program>) -> OutsideReader {
    let mode = reader.command.mode;
    let render = move |markdown: &str| {
        let input = match mode {
            Mode::Once => markdown.to_owned(),
            Mode::Lines => Json::String(markdown.to_owned()).to_string(),
        };
        match program.ask::<ReaderReply>(input) {
            Ok(Answer::Reply(reply)) => Ok(reply.into()),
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
        name: reader.command.name.clone(),
        replaces: reader.replaces,
        render: Box::new(render),
    }
}
