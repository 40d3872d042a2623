//! `md-gate.toml`, and the paths that it names.

mod command;
mod file;
mod server;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use command::CommandConfig;
#[cfg(feature = "cli")]
pub(crate) use file::Mode;
pub use file::{AuditConfig, AuditEscaper};
use file::{ConfigFile, FormatterTable};
use md_gate_judge::{Level, Limits, Profile, Rule};
#[cfg(feature = "mcp")]
pub(crate) use server::RouteConfig;
pub(crate) use server::ServerConfig;
use text::ConfigText;
use toml::Spanned;

use crate::declare::{Claim, Declaration};
use crate::error::Error;
use crate::location::Location;
use crate::store::{Base, Confined, check_version, read_text};
use crate::tool::Budget;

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
    pub(crate) servers: Vec<ServerConfig>,
    /// For each tool of a server.
    pub(crate) budget: Budget,
    pub(crate) audit: AuditConfig,
    /// The globs under `audit.trusted`.
    pub(crate) trusted_fields: Vec<(String, Location)>,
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
        Self::of_text(&name, text, path.parent().unwrap_or(folder), base)
    }

    /// `folder` is the one that its paths start in.
    pub(crate) fn of_text(
        name: &str,
        text: String,
        folder: &Path,
        base: Option<&Path>,
    ) -> Result<Self, Error> {
        let written = ConfigText {
            name: name.to_owned(),
            text,
            base: Base::open(base.unwrap_or(folder), folder)?,
        };
        written.config(folder)
    }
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
        let commands = (file.command.iter()).map(|table| CommandConfig::of_table(self, table));
        let servers =
            (file.mcp.iter()).map(|table| ServerConfig::of_table(self, table, file.profile));
        let readers = file.reader.iter().map(|table| {
            let reader = table.get_ref();
            CommandConfig::new(
                self,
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
        let trusted_fields = file
            .audit
            .trusted
            .iter()
            .map(|(glob, reason)| match reason.trim() {
                "" => Err(Error::at(
                    self.locate(glob),
                    "`audit.trusted` needs a reason",
                )),
                _ => Ok((glob.get_ref().clone(), self.locate(glob))),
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
            servers: servers.collect::<Result<_, _>>()?,
            budget: Budget {
                calls: limits.tool_calls.map(Into::into),
                time: (limits.tool_ms).map(|ms| Duration::from_millis(ms.get().into())),
            },
            trusted_fields: trusted_fields.collect::<Result<_, _>>()?,
            levels: file.rules,
            audit: file.audit,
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
}
