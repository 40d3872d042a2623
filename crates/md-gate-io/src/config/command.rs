//! The programs that a config names.

use std::collections::BTreeMap;

use md_gate_engine::{Error, Language, Location};
use toml::Spanned;
use wildmatch::WildMatch;

use super::file::{self, CommandTable, ReaderTable};
use super::text::ConfigText;
use crate::Confined;
use crate::glob::{after_step, may_end};

/// A `[[command]]`, or a `[[reader]]` or `[[mcp]]`, which have no samples.
pub struct CommandConfig {
    pub name: String,
    pub run: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub mode: file::Mode,
    pub samples: Vec<Confined>,
    pub schema: Option<Confined>,
    /// `None` for the files that `run` names.
    pub sources: Option<Vec<FileGlob>>,
    pub maps: Vec<String>,
    pub language: Language,
    pub location: Location,
}

pub struct ReaderConfig {
    pub command: CommandConfig,
    /// It takes the place of the built-in readers.
    pub replaces: bool,
}

impl ReaderConfig {
    pub(super) fn of_table(text: &ConfigText, table: &Spanned<ReaderTable>) -> Result<Self, Error> {
        let ReaderTable {
            name,
            run,
            env,
            mode,
            replace,
        } = table.get_ref();
        Ok(Self {
            command: CommandConfig::new(text, name, run, env, *mode, text.locate(table))?,
            replaces: *replace,
        })
    }
}

pub struct FileGlob {
    pub written: String,
    /// The path up to its first wild step, and the rest.
    start: Confined,
    wild: String,
}

impl FileGlob {
    pub fn files(&self) -> Result<Vec<Confined>, Error> {
        let steps = self.wild.split('/').filter(|it| !it.is_empty());
        let steps = steps.map(|step| (step != "**").then(|| WildMatch::new(step)));
        matching(&self.start, &Vec::from_iter(steps))
    }
}

impl CommandConfig {
    pub(super) fn of_table(
        text: &ConfigText,
        table: &Spanned<CommandTable>,
    ) -> Result<Self, Error> {
        let command = table.get_ref();
        let samples = command.samples.as_ref().map_or(&[][..], |it| it.get_ref());
        if samples.is_empty() && command.schema.is_none() {
            return Err(Error::at(
                (command.samples.as_ref()).map_or(text.locate(table), |it| text.locate(it)),
                "`samples` needs at least one file, unless there is a `schema`",
            ));
        }
        let entry = |key| format!("`{key}` of command `{}`", command.name);
        let samples = samples.iter().map(|it| text.confine(&entry("samples"), it));
        Ok(Self {
            samples: samples.collect::<Result<_, _>>()?,
            schema: text.confine_optional(&entry("schema"), command.schema.as_ref())?,
            sources: globs(text, &entry("sources"), command.sources.as_deref())?,
            maps: command.maps.clone(),
            language: Language::of_command(command.language.as_deref(), command.run.get_ref()),
            ..Self::new(
                text,
                &command.name,
                &command.run,
                &command.env,
                command.mode,
                text.locate(table),
            )?
        })
    }

    pub(super) fn new(
        text: &ConfigText,
        name: &str,
        run: &Spanned<Vec<String>>,
        env: &file::Env,
        mode: file::Mode,
        location: Location,
    ) -> Result<Self, Error> {
        if run.get_ref().first().is_none_or(String::is_empty) {
            return Err(Error::at(
                text.locate(run),
                "`run` needs a program, as in [\"python3\", \"report.py\"]",
            ));
        }
        let variables = env.iter().map(|(written, value)| {
            let name = written.get_ref();
            if name.is_empty() || name.contains(['=', '\0']) || value.contains('\0') {
                return Err(Error::at(
                    text.locate(written),
                    format_args!("`env` cannot set {name:?}: a name is not empty and has no `=`, and nothing has a NUL"),
                ));
            }
            Ok((name.clone(), value.clone()))
        });
        Ok(Self {
            env: variables.collect::<Result<_, _>>()?,
            ..Self::bare(name, run.get_ref().clone(), mode, location)
        })
    }

    /// `run` has to hold a program.
    pub fn bare(name: &str, run: Vec<String>, mode: file::Mode, location: Location) -> Self {
        Self {
            name: name.to_owned(),
            run,
            env: BTreeMap::new(),
            mode,
            samples: Vec::new(),
            schema: None,
            sources: None,
            maps: Vec::new(),
            language: Language::Other,
            location,
        }
    }
}

pub(super) fn globs(
    text: &ConfigText,
    entry: &str,
    written: Option<&[Spanned<String>]>,
) -> Result<Option<Vec<FileGlob>>, Error> {
    let each = |globs: &[Spanned<String>]| globs.iter().map(|it| glob(text, entry, it)).collect();
    written.map(each).transpose()
}

fn glob(text: &ConfigText, entry: &str, glob: &Spanned<String>) -> Result<FileGlob, Error> {
    let written = glob.get_ref();
    let (start, wild) = split_glob(written);
    Ok(FileGlob {
        written: written.clone(),
        start: text.confine(entry, &Spanned::new(glob.span(), start.to_owned()))?,
        wild: wild.to_owned(),
    })
}

/// Before its first wild step.
pub(super) fn split_glob(glob: &str) -> (&str, &str) {
    let step_start = |at: usize| glob[..at].rfind('/').map_or(0, |slash| slash + 1);
    glob.split_at(glob.find(['*', '?']).map_or(glob.len(), step_start))
}

/// The files that `steps` lead to from `start`. `**` is any number of folders.
fn matching(start: &Confined, steps: &[Option<WildMatch>]) -> Result<Vec<Confined>, Error> {
    let is_dir = start.is_dir().ok();
    if steps.is_empty() || is_dir != Some(true) {
        let is_file = may_end(steps) && is_dir == Some(false);
        return Ok(Vec::from_iter(is_file.then(|| start.clone())));
    }
    let mut files = Vec::new();
    for child in start.children()? {
        let takes = |step: &Option<WildMatch>| match step {
            Some(glob) => glob.matches(&child.name()),
            None => !child.is_link() && !child.name().starts_with('.'),
        };
        for rest in after_step(steps, &takes) {
            files.extend(matching(&child, rest)?);
        }
    }
    Ok(files)
}
