//! `md-gate.toml`, and the paths that it names.

mod command;
mod file;
mod server;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use command::split_glob;
pub use command::{CommandConfig, ReaderConfig};
pub use file::{AuditConfig, AuditEscaper, Globs, Mode, Network};
use file::{ConfigFile, FormatterTable};
use md_gate_engine::{Budget, Claim, Declaration, Error, Location, Secrets};
use md_gate_judge::{Level, Limits, Profile, Rule};
pub use server::{RouteConfig, ServerConfig};
use text::ConfigText;
use toml::Spanned;
use wildmatch::WildMatch;

use crate::{Base, Confined, Inputs, check_version, read_text};

const VERSION: u64 = 1;
const FILE_NAME: &str = "md-gate.toml";
const CORPUS: &str = "corpora";
const BASELINE: &str = "md-gate-baseline.json";

/// A checked config. Every path in it lies below the base.
pub struct Config {
    /// Its own path.
    name: String,
    /// Where commands run.
    pub folder: PathBuf,
    pub profile: Profile,
    pub levels: BTreeMap<Rule, Level>,
    pub fail_unresolved: Vec<WildMatch>,
    pub limits: Limits,
    pub sample_bytes: usize,
    /// For a command to start.
    pub start_time: Duration,
    pub corpus: Confined,
    pub baseline: Confined,
    pub expected_crates: Vec<(String, Location)>,
    /// By formatter, with the line of its table.
    pub declarations: BTreeMap<String, (Location, Vec<Declaration>)>,
    pub commands: Vec<CommandConfig>,
    pub readers: Vec<ReaderConfig>,
    pub servers: Vec<ServerConfig>,
    /// For each tool of a server.
    /// For any formatter, for a tool, and by a formatter's name. The last of them counts first.
    pub budget: Budget,
    pub tool_budget: Budget,
    pub budgets: BTreeMap<String, Budget>,
    pub audit: AuditConfig,
    /// The globs under `audit.trusted`.
    pub trusted_fields: Vec<(String, Location)>,
}

impl Config {
    /// Reads `file`. Without one, reads `md-gate.toml` in `folder` if it is there.
    pub fn load(file: Option<&Path>, folder: &Path, base: Option<&Path>) -> Result<Self, Error> {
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
    pub fn of_text(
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

    /// Those that it gives to its programs.
    pub fn secrets(&self) -> Secrets {
        let calls = self.servers.iter().flat_map(|server| &server.calls);
        let mut secrets = Secrets::of_samples(calls.map(|call| &call.arguments));
        let routes = self.servers.iter().flat_map(|server| &server.routes);
        let variables = self.programs().flat_map(|program| &program.env);
        for (name, value) in variables.chain(routes.flat_map(|route| &route.headers)) {
            secrets.note_setting(name, value);
        }
        (self.programs()).for_each(|program| secrets.note_command(&program.run));
        let passed = self.servers.iter().flat_map(|server| &server.pass_env);
        passed.for_each(|name| secrets.note_passed(&std::env::var_os(name).unwrap_or_default()));
        secrets
    }

    /// What a run may read because of this config. `entries` are the files of its corpus.
    pub fn inputs(&self, entries: impl Iterator<Item = String>) -> Inputs {
        let mut files = vec![self.baseline.clone()];
        for program in self.programs() {
            files.extend(program.samples.iter().chain(&program.schema).cloned());
            let globs = program.sources.iter().flatten();
            files.extend(globs.flat_map(|glob| glob.files().unwrap_or_default()));
        }
        for server in &self.servers {
            let answers = server.routes.iter().flat_map(|it| [&it.body, &it.schema]);
            files.extend(
                answers
                    .chain([&server.openapi, &server.har])
                    .flatten()
                    .cloned(),
            );
        }
        let words = self.programs().flat_map(|program| &program.run);
        let scripts = words.map(|word| self.folder.join(word));
        let named = (files.into_iter().map(|file| file.shown))
            .chain(entries)
            .chain([self.name.clone()]);
        Inputs {
            files: (named.map(PathBuf::from))
                .chain(scripts.filter(|it| it.is_file()))
                .collect(),
            folders: vec![(self.corpus.shown.clone().into(), WildMatch::new("*.json"))],
        }
    }

    /// For a config that does not load: the default stores, and whatever its strings may name.
    pub fn likely_inputs(file: Option<&Path>, folder: &Path) -> Inputs {
        let path = file.map_or_else(|| folder.join(FILE_NAME), Path::to_owned);
        let folder = path.parent().unwrap_or(folder);
        let opened = path
            .is_file()
            .then(|| std::fs::File::open(&path).ok())
            .flatten();
        let text = opened
            .and_then(|it| read_text("", it, None).ok())
            .unwrap_or_default();
        let mut inputs = Inputs::default();
        for string in text.split(['"', '\'']).chain([BASELINE, CORPUS]) {
            let (start, wild) = split_glob(string);
            let names = wild
                .rsplit('/')
                .find(|it| !it.is_empty())
                .unwrap_or("*.json");
            inputs.files.push(folder.join(string));
            // Not a route, nor a glob of fields such as `*`.
            if !string.starts_with('/') && (!start.is_empty() || wild.contains('.')) {
                inputs
                    .folders
                    .push((folder.join(start), WildMatch::new(names)));
            }
        }
        inputs.files.push(path);
        inputs
    }

    fn programs(&self) -> impl Iterator<Item = &CommandConfig> {
        let servers = self.servers.iter().map(|server| &server.command);
        let readers = self.readers.iter().map(|reader| &reader.command);
        self.commands.iter().chain(readers).chain(servers)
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
        let readers = (file.reader.iter()).map(|table| ReaderConfig::of_table(self, table));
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
            name: self.name.clone(),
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
            corpus: path("corpus", &file.corpus, CORPUS)?,
            baseline: path("baseline", &file.baseline, BASELINE)?,
            expected_crates: file
                .expect_crates
                .iter()
                .map(|name| (name.get_ref().clone(), self.locate(name)))
                .collect(),
            declarations: declarations.collect(),
            commands: commands.collect::<Result<_, _>>()?,
            readers: readers.collect::<Result<_, _>>()?,
            servers: servers.collect::<Result<_, _>>()?,
            budget: Budget::new(limits.calls, limits.seconds),
            budgets: (file.formatter.iter())
                .map(|(name, it)| (name.get_ref().clone(), Budget::new(it.calls, it.seconds)))
                .collect(),
            tool_budget: Budget {
                calls: limits.tool_calls.map(Into::into),
                time: (limits.tool_ms).map(|ms| Duration::from_millis(ms.get().into())),
            },
            trusted_fields: trusted_fields.collect::<Result<_, _>>()?,
            fail_unresolved: file.fail_unresolved.compiled(),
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
