//! What a client says about its function.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use md_gate_engine::input::{Json, Unusable};
use md_gate_engine::report::quoted;
use md_gate_engine::{
    Budget, Claim, Declaration, Error, Formatter, Language, Location, OutsideReader, Seconds,
    SourceFile, Sources,
};
use md_gate_io::config::{CommandConfig, Config, Globs, Mode, ReaderConfig};
use md_gate_io::{CheckId, Owner};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::connection::{Connection, Function};
use crate::command::input::Input;
use crate::command::{self, Program};

const PROJECT_FILES: [&str; 3] = ["md-gate.toml", "pyproject.toml", "package.json"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    name: String,
    short_name: String,
    scope: String,
    /// The earlier checks of the test's process that have the same short name.
    namesakes: Vec<Namesake>,
    language: String,
    /// The test's working folder. Every other path is absolute too.
    folder: PathBuf,
    /// Where `check` is called, and where the function is.
    test: Place,
    function: Place,
    sources: Vec<PathBuf>,
    #[serde(default)]
    is_traced: bool,
    samples: Vec<Box<RawValue>>,
    schema: Option<Box<RawValue>>,
    /// What the client knows to be unfilled.
    notes: Vec<String>,
    reader: Option<OwnReader>,
    options: Options,
}

/// The option `reader`.
#[derive(Deserialize)]
#[serde(untagged)]
enum OwnReader {
    /// With its name.
    Function(String),
    Command(Vec<String>),
}

#[derive(Deserialize)]
struct Namesake {
    name: String,
    scope: String,
    test: Place,
}

#[derive(Deserialize)]
struct Place {
    file: PathBuf,
    line: usize,
}

/// As the config has them for a command.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    profile: Option<String>,
    trusted: BTreeMap<String, String>,
    markdown: BTreeMap<String, String>,
    inline: BTreeMap<String, String>,
    wrap: BTreeMap<String, String>,
    charset: BTreeMap<String, String>,
    one_of: BTreeMap<String, Vec<String>>,
    address: Vec<String>,
    origins: Option<Vec<String>>,
    maps: Vec<String>,
    calls: Option<std::num::NonZeroUsize>,
    seconds: Option<Seconds>,
    fail_unresolved: Globs,
}

impl Request {
    pub fn parse(line: &str) -> Result<Self, Error> {
        serde_json::from_str(line).map_err(|why| Error::at("the options of `check`", why))
    }

    /// The folder that holds the config, the baseline and the corpus.
    pub fn project(&self) -> &Path {
        let is_project = |folder: &&Path| PROJECT_FILES.iter().any(|it| folder.join(it).is_file());
        (self.test.file.ancestors().find(is_project)).unwrap_or(&self.folder)
    }

    pub fn fail_unresolved(&self) -> &Globs {
        &self.options.fail_unresolved
    }

    pub fn owner(&self) -> Owner {
        // One process may run the tests of several projects.
        let mut others =
            (self.namesakes.iter()).filter(|it| it.test.file.starts_with(self.project()));
        let is_twin = |it: &&Namesake| {
            (&it.name, &it.scope, &it.test.file) == (&self.name, &self.scope, &self.test.file)
        };
        Owner {
            name: self.name.clone(),
            short_name: self.short_name.clone(),
            id: CheckId {
                test: self.location(&self.test).file,
                scope: self.scope.clone(),
            },
            twin: others
                .clone()
                .find(is_twin)
                .map(|it| self.location(&it.test)),
            namesake: others.next().map(|it| self.location(&it.test)),
        }
    }

    pub fn formatter(
        &self,
        config: &Config,
        connection: Arc<Connection>,
    ) -> Result<Formatter, Error> {
        let function = Arc::new(Function {
            connection,
            limit: config.limits.render_time,
            code: Arc::default(),
            numbering: Default::default(),
            project: self.project().to_owned(),
        });
        let mut input = self.input(config)?;
        input.samples.notes.extend_from_slice(&self.notes);
        // The run itself adds the config's table for the full name.
        if !config.declarations.contains_key(&self.name) {
            let table = config.declarations.get(&self.short_name);
            (input.declarations).extend(table.into_iter().flat_map(|(_, all)| all.clone()));
        }
        Ok(Formatter {
            location: self.location(&self.function),
            code: self.is_traced.then(|| Arc::clone(&function.code)),
            language: Language::named(&self.language),
            budget: Budget::new(self.options.calls, self.options.seconds),
            ..input.formatter(self.name.clone(), function)
        })
    }

    /// The check's own reader, or else those of the config. A test runs the project's code anyway,
    /// so they need no `--allow-exec`.
    pub fn readers(&self, config: &Config, connection: Arc<Connection>) -> Vec<OutsideReader> {
        let (location, limit) = (self.location(&self.test), config.limits.render_time);
        let start = |reader: &ReaderConfig| {
            command::reader(
                reader,
                Arc::new(Program::new(&reader.command, "reader", config)),
            )
        };
        match &self.reader {
            None => config.readers.iter().map(start).collect(),
            Some(OwnReader::Command(run)) => vec![start(&ReaderConfig {
                command: CommandConfig::bare("reader", run.clone(), Mode::Lines, location),
                replaces: true,
            })],
            Some(OwnReader::Function(name)) => {
                let subject = format!("{location}: reader `{name}`");
                let render = move |markdown: &str| {
                    let failed = |why| {
                        Error::at(&subject, format_args!("{why}, given {}", quoted(markdown)))
                    };
                    connection.read(markdown, limit).map_err(failed)
                };
                vec![OutsideReader {
                    name: name.clone(),
                    replaces: true,
                    render: Box::new(render),
                }]
            }
        }
    }

    fn input(&self, config: &Config) -> Result<Input, Error> {
        let refusal = |why: String| Error::at(self.location(&self.test), why);
        let parse = |raw: &RawValue| {
            Json::parse(raw.get())
                .map_err(|it| refusal(format!("a sample or the schema {}", it.why)))
        };
        let limit = config.sample_bytes;
        if self.samples.iter().any(|sample| sample.get().len() > limit) {
            let why = format!("a sample is longer than {limit} bytes (`limits.sample_bytes`)");
            return Err(refusal(why));
        }
        let written = self.samples.iter().map(|sample| parse(sample));
        let written: Vec<Json> = written.collect::<Result<_, _>>()?;
        let schema = self.schema.as_deref().map(parse).transpose()?;
        let made = crate::schema::samples(&written, schema.as_ref(), &self.options.maps);
        let (samples, implied) = made.map_err(|unusable| {
            refusal(match unusable {
                Unusable::Schema(why) => format!("the schema cannot be used: {why}"),
                Unusable::Sample(index, why) => format!("sample {}: {why}", index + 1),
                Unusable::Map(it) => {
                    format!("`maps` lists `{it}`, and no sample has an object there")
                }
            })
        })?;
        Ok(Input {
            written,
            samples,
            declarations: implied.into_iter().chain(self.declarations()).collect(),
            sources: Arc::new(self.sources()?),
        })
    }

    fn sources(&self) -> Result<Sources, Error> {
        let read = |path: &PathBuf| {
            let name = self.shown(path);
            let unread = || {
                Error::at(
                    name.display(),
                    "is in `sources`, and cannot be read as text",
                )
            };
            md_gate_io::read_source(path, name).ok_or_else(unread)
        };
        let files: Result<Vec<SourceFile>, Error> = self.sources.iter().map(read).collect();
        files.map(Sources::new)
    }

    fn declarations(&self) -> impl Iterator<Item = Declaration> {
        let options = &self.options;
        let with_text = [
            (&options.trusted, Claim::Trusted as fn(String) -> Claim),
            (&options.markdown, Claim::Markdown),
            (&options.inline, Claim::Inline),
            (&options.wrap, Claim::Wrap),
            (&options.charset, Claim::Charset),
        ];
        let mut claims: Vec<(String, Claim)> = Vec::new();
        for (fields, claim) in with_text {
            claims.extend((fields.clone().into_iter()).map(|(field, text)| (field, claim(text))));
        }
        let lists = options.one_of.clone().into_iter();
        claims.extend(lists.map(|(field, values)| (field, Claim::OneOf(values))));
        claims.extend((options.address.iter()).map(|field| (field.clone(), Claim::Address)));
        let of_whole = [
            options.origins.clone().map(Claim::Origins),
            options.profile.clone().map(Claim::Profile),
        ];
        claims.extend((of_whole.into_iter().flatten()).map(|claim| (String::new(), claim)));
        claims.into_iter().map(|(field, claim)| Declaration {
            field,
            claim,
            location: Some(self.location(&self.test)),
        })
    }

    fn location(&self, place: &Place) -> Location {
        Location::new(&self.shown(&place.file).to_string_lossy(), place.line)
    }

    fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.project()).unwrap_or(path)
    }
}
