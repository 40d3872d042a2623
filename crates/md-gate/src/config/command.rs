//! The programs that a config names.

use std::collections::BTreeMap;

use toml::Spanned;
use wildmatch::WildMatch;

use super::file::{self, CommandTable};
use super::text::ConfigText;
use crate::error::Error;
use crate::language::Language;
use crate::location::Location;
use crate::store::Confined;

/// A `[[command]]`, or a `[[reader]]` or `[[mcp]]`, which have no samples.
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
    start: Confined,
    wild: String,
}

impl FileGlob {
    pub(crate) fn files(&self) -> Result<Vec<Confined>, Error> {
        let steps: Vec<&str> = self.wild.split('/').filter(|it| !it.is_empty()).collect();
        matching(&self.start, &steps)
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
fn matching(start: &Confined, steps: &[&str]) -> Result<Vec<Confined>, Error> {
    let is_dir = start.is_dir().ok();
    let (Some((step, rest)), Some(true)) = (steps.split_first(), is_dir) else {
        let is_file = steps.iter().all(|step| *step == "**") && is_dir == Some(false);
        return Ok(Vec::from_iter(is_file.then(|| start.clone())));
    };
    let mut files = Vec::new();
    if *step == "**" {
        files = matching(start, rest)?;
    }
    for child in start.children()? {
        match *step {
            "**" if child.is_link() || child.name().starts_with('.') => {}
            "**" if rest.is_empty() || child.is_dir()? => files.extend(matching(&child, steps)?),
            "**" => {}
            _ if WildMatch::new(step).matches(&child.name()) => {
                files.extend(matching(&child, rest)?)
            }
            _ => {}
        }
    }
    Ok(files)
}
