//! `md-gate.toml`, and the paths that it names.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(feature = "cli")]
pub(crate) use file::Mode;
pub use file::{AuditConfig, AuditEscaper};
use file::{ConfigFile, FormatterTable};
use md_gate_judge::{Level, Limits, Profile, Rule};
use toml::Spanned;

use crate::declare::{Claim, Declaration};
use crate::error::Error;
use crate::language::Language;
use crate::location::Location;
use crate::store::{Base, Confined, check_version, read_text};

const VERSION: u64 = 1;
const FILE_NAME: &str = "md-gate.toml";

/// A checked config. Every path in it lies below the base.
pub(crate) struct Config {
    /// Where commands run.
    pub(crate) folder: PathBuf,
    pub(crate) profile: Profile,
    pub(crate) levels: BTreeMap<Rule, Level>,
    pub(crate) limits: Limits,
    pub(crate) sample_bytes: usize,
    /// For a command to start.
    pub(crate) start_time: Duration,
    pub(crate) corpus: Confined,
    pub(crate) baseline: Confined,
    pub(crate) expected_crates: Vec<(String, Location)>,
    /// By formatter, with the line of its table.
    pub(crate) declarations: BTreeMap<String, (Location, Vec<Declaration>)>,
    pub(crate) commands: Vec<CommandConfig>,
    pub(crate) readers: Vec<CommandConfig>,
    pub(crate) audit: AuditConfig,
}

/// A `[[command]]`, or a `[[reader]]`, which has no samples.
pub(crate) struct CommandConfig {
    pub(crate) name: String,
    pub(crate) run: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) mode: file::Mode,
    pub(crate) samples: Vec<Confined>,
    pub(crate) schema: Option<Confined>,
    /// `None` for the files that `run` names.
    pub(crate) sources: Option<Vec<FileGlob>>,
    pub(crate) maps: Vec<String>,
    pub(crate) language: Language,
    pub(crate) location: Location,
}

pub(crate) struct FileGlob {
    pub(crate) written: String,
    /// The path up to its first wild step, and the rest.
    pub(crate) start: Confined,
    pub(crate) wild: String,
}

impl Config {
    /// Reads `file`. Without one, reads `md-gate.toml` in `folder` if it is there.
    pub(crate) fn load(
        file: Option<&Path>,
        folder: &Path,
        base: Option<&Path>,
    ) -> Result<Self, Error> {
        let path = file.map_or_else(|| folder.join(FILE_NAME), Path::to_owned);
        let name = path.display().to_string();
        let text = match std::fs::File::open(&path) {
            Ok(opened) => read_text(&name, opened, None)?,
            Err(why) if file.is_none() && why.kind() == std::io::ErrorKind::NotFound => {
                String::new()
            }
            Err(why) => return Err(Error::at(name, format_args!("cannot be read: {why}"))),
        };
        let folder = path.parent().unwrap_or(folder);
        let written = ConfigText {
            name,
            text,
            base: Base::open(base.unwrap_or(folder), folder)?,
        };
        written.config(folder)
    }
}

struct ConfigText {
    name: String,
    text: String,
    base: Base,
}

impl ConfigText {
    fn config(&self, folder: &Path) -> Result<Config, Error> {
        if let Some(version) = self.parse::<file::Versioned>()?.version {
            check_version(
                &self.locate(&version).to_string(),
                *version.get_ref(),
                VERSION,
            )?;
        }
        let file: ConfigFile = self.parse()?;
        let path = |key: &str, written: &Option<Spanned<String>>, default| match written {
            Some(path) => self.confine(&format!("`{key}`"), path),
            None => self
                .base
                .confine(&format!("{}: the default `{key}`", self.name), default),
        };
        let (limits, defaults) = (&file.limits, Limits::default());
        let commands = file.command.iter().map(|table| {
            let command = table.get_ref();
            let samples = command.samples.as_ref().map_or(&[][..], |it| it.get_ref());
            if samples.is_empty() && command.schema.is_none() {
                return Err(Error::at(
                    (command.samples.as_ref()).map_or(self.locate(table), |it| self.locate(it)),
                    "`samples` needs at least one file, unless there is a `schema`",
                ));
            }
            let entry = |key| format!("`{key}` of command `{}`", command.name);
            let samples = samples.iter().map(|it| self.confine(&entry("samples"), it));
            let schema = command
                .schema
                .as_ref()
                .map(|it| self.confine(&entry("schema"), it));
            let sources = command.sources.as_ref().map(|globs| {
                globs
                    .iter()
                    .map(|it| self.glob(&entry("sources"), it))
                    .collect()
            });
            Ok(CommandConfig {
                samples: samples.collect::<Result<_, _>>()?,
                schema: schema.transpose()?,
                sources: sources.transpose()?,
                maps: command.maps.clone(),
                language: Language::of_command(command.language.as_deref(), command.run.get_ref()),
                ..self.command(
                    &command.name,
                    &command.run,
                    &command.env,
                    command.mode,
                    self.locate(table),
                )?
            })
        });
        let readers = file.reader.iter().map(|table| {
            let reader = table.get_ref();
            self.command(
                &reader.name,
                &reader.run,
                &reader.env,
                reader.mode,
                self.locate(table),
            )
        });
        let declarations = file.formatter.iter().map(|(name, table)| {
            (
                name.get_ref().clone(),
                (self.locate(name), self.declarations(table)),
            )
        });
        Ok(Config {
            folder: Path::new(".").join(folder),
            profile: file.profile.unwrap_or(Profile::Github),
            limits: Limits {
                output_bytes: limits
                    .output_bytes
                    .map_or(defaults.output_bytes, Into::into),
                nesting: limits.nesting.map_or(defaults.nesting, Into::into),
                table_cells: limits.table_cells.map_or(defaults.table_cells, Into::into),
                render_time: limits.render_ms.map_or(defaults.render_time, |ms| {
                    Duration::from_millis(ms.get().into())
                }),
            },
            sample_bytes: limits.sample_bytes.map_or(256 << 10, Into::into),
            start_time: Duration::from_millis(limits.start_ms.map_or(60_000, |ms| ms.get().into())),
            corpus: path("corpus", &file.corpus, "corpora")?,
            baseline: path("baseline", &file.baseline, "md-gate-baseline.json")?,
            expected_crates: file
                .expect_crates
                .iter()
                .map(|name| (name.get_ref().clone(), self.locate(name)))
                .collect(),
            declarations: declarations.collect(),
            commands: commands.collect::<Result<_, _>>()?,
            readers: readers.collect::<Result<_, _>>()?,
            levels: file.rules,
            audit: file.audit,
        })
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| {
            let location = self.location(error.span().map_or(0, |span| span.start));
            // The message names an unknown key, and the line shows any other.
            let line = self
                .text
                .lines()
                .nth(location.line - 1)
                .unwrap_or_default()
                .trim();
            Error::at(location, format_args!("{}, in `{line}`", error.message()))
        })
    }

    fn command(
        &self,
        name: &str,
        run: &Spanned<Vec<String>>,
        env: &file::Env,
        mode: file::Mode,
        location: Location,
    ) -> Result<CommandConfig, Error> {
        if run.get_ref().first().is_none_or(String::is_empty) {
            return Err(Error::at(
                self.locate(run),
                "`run` needs a program, as in [\"python3\", \"report.py\"]",
            ));
        }
        let variables = env.iter().map(|(written, value)| {
            let name = written.get_ref();
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                return Err(Error::at(
                    self.locate(written),
                    format_args!("`env` cannot set {name:?}: a name is not empty and has no `=`, and nothing has a NUL"),
                ));
            }
            Ok((name.clone(), value.clone()))
        });
        Ok(CommandConfig {
            name: name.to_owned(),
            run: run.get_ref().clone(),
            env: variables.collect::<Result<_, _>>()?,
            mode,
            samples: Vec::new(),
            schema: None,
            sources: None,
            maps: Vec::new(),
            language: Language::Other,
            location,
        })
    }

    fn declarations(&self, table: &FormatterTable) -> Vec<Declaration> {
        let declare = |field: &Spanned<String>, claim| Declaration {
            field: field.get_ref().clone(),
            claim,
            location: Some(self.locate(field)),
        };
        let with_text = [
            (&table.trusted, Claim::Trusted as fn(String) -> Claim),
            (&table.markdown, Claim::Markdown),
            (&table.inline, Claim::Inline),
            (&table.wrap, Claim::Wrap),
            (&table.charset, Claim::Charset),
        ];
        let with_text = (with_text.into_iter()).flat_map(|(fields, claim)| {
            fields
                .iter()
                .map(move |(field, text)| declare(field, claim(text.clone())))
        });
        let lists = table
            .one_of
            .iter()
            .map(|(field, values)| declare(field, Claim::OneOf(values.clone())));
        let origins = table.origins.iter().map(|origins| {
            declare(
                &Spanned::new(origins.span(), String::new()),
                Claim::Origins(origins.get_ref().clone()),
            )
        });
        let profile = table.profile.iter().map(|profile| {
            let claim = Claim::Profile(profile.get_ref().to_string());
            declare(&Spanned::new(profile.span(), String::new()), claim)
        });
        let addresses = (table.address.iter()).map(|field| declare(field, Claim::Address));
        with_text
            .chain(addresses)
            .chain(lists)
            .chain(origins)
            .chain(profile)
            .collect()
    }

    fn glob(&self, entry: &str, glob: &Spanned<String>) -> Result<FileGlob, Error> {
        let written = glob.get_ref();
        let step_start = |at: usize| written[..at].rfind('/').map_or(0, |slash| slash + 1);
        let (start, wild) =
            written.split_at(written.find(['*', '?']).map_or(written.len(), step_start));
        Ok(FileGlob {
            written: written.clone(),
            start: self.confine(entry, &Spanned::new(glob.span(), start.to_owned()))?,
            wild: wild.to_owned(),
        })
    }

    fn confine(&self, entry: &str, path: &Spanned<String>) -> Result<Confined, Error> {
        self.base
            .confine(&format!("{}: {entry}", self.locate(path)), path.get_ref())
    }

    fn locate<T>(&self, item: &Spanned<T>) -> Location {
        self.location(item.span().start)
    }

    fn location(&self, offset: usize) -> Location {
        Location::at_offset(&self.name, &self.text, offset)
    }
}
