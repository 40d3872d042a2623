//! The files that describe a command's input: its samples, its schema and its sources.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use md_gate_engine::input::{Fill, Json, Samples, Unusable};
use md_gate_engine::{
    Declaration, Declared, Ending, Error, Formatter, Host, Location, Order, Outcome, Reply,
    Secrets, SourceFile, Sources, Trace, Tracing,
};
use md_gate_io::config::{CommandConfig, Config};
use md_gate_io::{Confined, SOURCE_BYTES};

pub(crate) struct Input {
    /// The samples as they were written.
    pub written: Vec<Json>,
    pub samples: Samples,
    /// What the schema implies, and what a test declares.
    pub declarations: Vec<Declaration>,
    pub sources: Arc<Sources>,
}

/// Another process, which is given each input as JSON on one line.
pub(crate) trait Renderer: Send + Sync {
    fn render(&self, input: String) -> Outcome;

    /// Only a formatter that has its `code` is asked for this.
    fn trace(&self, input: String, _: Tracing) -> (Outcome, Option<Trace>) {
        (self.render(input), None)
    }

    /// How many take turns.
    fn processes(&self) -> usize {
        1
    }

    /// Follows the last input.
    fn finish(&self) {}
}

struct JsonHost {
    written: Vec<Json>,
    samples: Samples,
    renderer: Arc<dyn Renderer>,
}

impl Input {
    pub(crate) fn formatter(self, name: String, renderer: Arc<dyn Renderer>) -> Formatter {
        let Self {
            written,
            samples,
            declarations,
            sources,
        } = self;
        Formatter {
            secrets: Arc::new(Secrets::of_samples(&written)),
            declarations,
            notes: samples.notes.clone(),
            sources: Arc::new(move || Arc::clone(&sources)),
            ..Formatter::new(
                name,
                JsonHost {
                    written,
                    samples,
                    renderer,
                },
            )
        }
    }
}

impl Host for JsonHost {
    fn call(&self, order: &Order, declared: &Declared) -> Reply {
        let trace = Cell::new(None);
        let render = |input: &Json| match order.tracing() {
            None => self.renderer.render(input.to_string()),
            Some(tracing) => {
                let (outcome, own) = self.renderer.trace(input.to_string(), tracing);
                trace.set(own);
                outcome
            }
        };
        let filled = |fill: &Fill<'_>| {
            (self.samples.fill(fill)).map_or_else(Outcome::Rejected, |it| render(&it))
        };
        let reply = order.carry_out(declared, filled, |index| render(&self.written[index]));
        Reply {
            trace: trace.take(),
            ..reply
        }
    }

    fn samples(&self) -> usize {
        self.written.len()
    }

    fn processes(&self) -> Option<usize> {
        Some(self.renderer.processes())
    }

    fn finish(&self) -> Ending {
        self.renderer.finish();
        Ending::default()
    }
}

/// Fails with every file that cannot be read.
pub(super) fn read(command: &CommandConfig, config: &Config) -> Result<Input, Vec<Error>> {
    let mut errors = Vec::new();
    let mut json = |path, limit| read_json(path, limit).map_err(|why| errors.push(why)).ok();
    let sample_limit = Some((config.sample_bytes, "limits.sample_bytes"));
    let written: Vec<Json> = (command.samples.iter())
        .filter_map(|path| json(path, sample_limit))
        .collect();
    let schema = command.schema.as_ref().and_then(|path| json(path, None));
    let sources = read_sources(command, config).map_err(|why| errors.push(why));
    let (Ok(sources), true) = (sources, errors.is_empty()) else {
        return Err(errors);
    };
    let made = crate::schema::samples(&written, schema.as_ref(), &command.maps);
    let (samples, declarations) = made.map_err(|why| {
        vec![unusable(
            why,
            &command.samples,
            command.schema.as_ref(),
            &command.location,
        )]
    })?;
    Ok(Input {
        written,
        samples,
        declarations,
        sources: Arc::new(Sources::new(sources)),
    })
}

/// `location` is that of the table which names the files.
pub(crate) fn unusable(
    why: Unusable,
    samples: &[Confined],
    schema: Option<&Confined>,
    location: &Location,
) -> Error {
    match why {
        Unusable::Schema(why) => Error::at(
            schema.map_or("", |path| &path.shown),
            format_args!("is not a usable JSON Schema: {why}"),
        ),
        Unusable::Sample(index, why) => Error::at(&samples[index].shown, why),
        Unusable::Map(unmet) => Error::at(
            location,
            format_args!("`maps` lists `{unmet}`, and no sample has an object there"),
        ),
    }
}

pub(crate) fn read_json(path: &Confined, limit: Option<(usize, &str)>) -> Result<Json, Error> {
    let text = path.read(limit)?;
    Json::parse(&text).map_err(|it| Error::unparsed(&path.shown, &text, it.line, it.why))
}

pub(crate) fn read_sources(
    command: &CommandConfig,
    config: &Config,
) -> Result<Vec<SourceFile>, Error> {
    let Some(globs) = &command.sources else {
        let beside_config = |word: &str| Path::new(&command.location.file).with_file_name(word);
        let read = |word: &String| {
            md_gate_io::read_source(&config.folder.join(word), &beside_config(word))
        };
        return Ok(command.run.iter().filter_map(read).collect());
    };
    let mut sources = Vec::new();
    for glob in globs {
        let files = glob.files()?;
        if files.is_empty() {
            let why = format_args!(
                "`sources` lists \"{}\", which matches no file",
                glob.written
            );
            return Err(Error::at(&command.location, why));
        }
        for file in files {
            sources.push(SourceFile {
                text: file.read(Some((SOURCE_BYTES, "the most for a file in `sources`")))?,
                name: file.shown,
            });
        }
    }
    Ok(sources)
}
