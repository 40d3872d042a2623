//! The corpus: one small file for each recorded input.
//!
//! A file's name comes from its contents and an existing file is never written again, so two
//! runs that record at once lose nothing.

use md_gate_engine::input::Shape;
use md_gate_engine::{Error, Location, Stored, Witness, stable_hash};
use md_gate_io::config::Config;
use md_gate_io::{CheckId, Confined, Inputs, Owner};
use serde::{Deserialize, Serialize};

use super::parse_versioned;
use crate::report::{Finding, Partner, to_json};

const VERSION: u64 = 2;
/// Deeper than any layout needs, and an end to a loop of links.
const DEEPEST_FOLDER: usize = 8;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    formatter: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    check: Option<CheckId>,
    field: String,
    input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Partner>,
    #[serde(default, skip_serializing_if = "Shape::is_empty")]
    shape: Shape,
    /// For readers only: what the input broke when it was recorded, and where it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

pub(crate) struct CorpusEntry {
    pub(crate) formatter: String,
    pub(crate) stored: Stored,
    pub(crate) location: Location,
}

pub(crate) struct Corpus {
    folder: Confined,
    owner: Option<Owner>,
    pub(crate) entries: Vec<CorpusEntry>,
}

impl Corpus {
    /// What a run may read because of `config`, its corpus included.
    pub(crate) fn and_other_inputs(config: &Config) -> Inputs {
        let entries = Self::load(&config.corpus, None).0.entries.into_iter();
        config.inputs(entries.map(|entry| entry.location.file))
    }

    /// Reads every `.json` file below `folder`, and lists those that cannot be read.
    pub(crate) fn load(folder: &Confined, owner: Option<&Owner>) -> (Self, Vec<Error>) {
        let mut corpus = Self {
            folder: folder.clone(),
            owner: owner.cloned(),
            entries: Vec::new(),
        };
        let mut errors = Vec::new();
        match folder.exists() {
            Ok(true) => corpus.add_folder(folder, 0, &mut errors),
            Ok(false) => {}
            Err(error) => errors.push(error),
        }
        (corpus, errors)
    }

    /// Stores the witness of `finding`, unless it has none or the corpus has it. Says whether
    /// it wrote a file.
    pub(crate) fn record(&self, finding: &Finding) -> Result<bool, Error> {
        let (Some(field), Some(Witness { input, with, shape })) =
            (&finding.field, Witness::of(finding))
        else {
            return Ok(false);
        };
        let is_same = |entry: &CorpusEntry| {
            let Stored {
                field: known_field,
                witness,
                ..
            } = &entry.stored;
            (&entry.formatter, known_field, &witness.input, &witness.with)
                == (&finding.formatter, field, &input, &with)
        };
        if self.entries.iter().any(is_same) {
            return Ok(false);
        }
        let text = to_json(&File {
            // The earlier version where it will do.
            version: VERSION - u64::from(self.owner.is_none()),
            formatter: finding.formatter.clone(),
            check: self.owner.as_ref().map(|owner| owner.id.clone()),
            field: field.clone(),
            input,
            with,
            shape,
            rule: Some(finding.rule.to_string()),
            note: None,
        });
        let name = format!(
            "{}.{}.{:08x}.json",
            slug(field),
            finding.rule,
            stable_hash(&[&text]) as u32
        );
        let file = self.folder.join(slug(&finding.formatter)).join(name);
        let is_new = !file.exists()?;
        is_new
            .then(|| file.write(&text))
            .transpose()
            .map(|_| is_new)
    }

    fn add_folder(&mut self, folder: &Confined, depth: usize, errors: &mut Vec<Error>) {
        let children = match depth > DEEPEST_FOLDER {
            true => Err(Error::at(
                &folder.shown,
                format_args!("lies more than {DEEPEST_FOLDER} folders deep"),
            )),
            false => folder.children(),
        };
        let children = children
            .map_err(|error| errors.push(error))
            .unwrap_or_default();
        for child in children
            .iter()
            .filter(|child| !child.name().starts_with('.'))
        {
            match child.is_dir() {
                Ok(true) => self.add_folder(child, depth + 1, errors),
                Ok(false) if !child.name().to_ascii_lowercase().ends_with(".json") => {}
                Ok(false) => errors.extend(
                    read_entry(child, self.owner.as_ref())
                        .map(|entry| self.entries.extend(entry))
                        .err(),
                ),
                // The draft of a run that is recording at the same time.
                Err(_) if child.has_vanished() => {}
                Err(error) => errors.push(error),
            }
        }
    }
}

/// `None` if it is another check's.
fn read_entry(path: &Confined, owner: Option<&Owner>) -> Result<Option<CorpusEntry>, Error> {
    let File {
        formatter,
        check,
        field,
        input,
        with,
        shape,
        ..
    } = parse_versioned(&path.shown, &path.read(None)?, VERSION)?;
    let name = Owner::name_for(owner, &formatter, check.as_ref());
    Ok(name.map(|formatter| CorpusEntry {
        formatter,
        stored: Stored::new(field, Witness { input, with, shape }),
        location: Location::new(&path.shown, 1),
    }))
}

/// A file name that every system takes, and that is no path.
fn slug(name: &str) -> String {
    const LONGEST: usize = 60;
    let words = name
        .split(|c: char| !(c.is_ascii_alphanumeric() || c == '_'))
        .filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(LONGEST);
    if slug.is_empty() {
        "value".to_owned()
    } else {
        slug
    }
}
