//! What a user declares about a formatter's fields, in Rust or in the config.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use md_gate_judge::Origin;

use crate::error::Error;
use crate::location::Location;
use crate::template::Template;

/// One declaration, as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    /// Empty for [`Claim::Origins`], which is about the whole formatter.
    pub(crate) field: String,
    pub(crate) claim: Claim,
    /// Its line in the config. One made in Rust lies at its formatter.
    pub(crate) location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Trusted(String),
    Markdown(String),
    OneOf(Vec<String>),
    Wrap(String),
    Charset(String),
    Origins(Vec<String>),
}

impl Claim {
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Self::Trusted(_) => "trusted",
            Self::Markdown(_) => "markdown",
            Self::OneOf(_) => "one_of",
            Self::Wrap(_) => "wrap",
            Self::Charset(_) => "charset",
            Self::Origins(_) => "origins",
        }
    }
}

/// A formatter's declarations, checked and ready to look up by field.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declared {
    pub(crate) trusted: BTreeMap<String, String>,
    pub(crate) markdown: BTreeSet<String>,
    pub(crate) one_of: BTreeMap<String, Vec<String>>,
    pub(crate) wrap: BTreeMap<String, Template>,
    pub(crate) charset: BTreeMap<String, Charset>,
    pub(crate) origins: Vec<Origin>,
}

impl Declared {
    /// `name` and `location` are the formatter's.
    pub(crate) fn of(
        declarations: &[Declaration],
        name: &str,
        location: &Location,
    ) -> Result<Self, Error> {
        let mut declared = Self::default();
        for declaration in declarations {
            declared.add(declaration).map_err(|problem| {
                let (keyword, field) = (declaration.claim.keyword(), &declaration.field);
                let of_field = if field.is_empty() {
                    String::new()
                } else {
                    format!(" of `{field}`")
                };
                Error::at(
                    declaration.location.as_ref().unwrap_or(location),
                    format_args!("formatter `{name}`: `{keyword}`{of_field} {problem}"),
                )
            })?;
        }
        Ok(declared)
    }

    /// Whether `field` is probed like any other, so that it can share a render with others.
    pub(crate) fn is_ordinary(&self, field: &str) -> bool {
        !(self.trusted.contains_key(field)
            || self.markdown.contains(field)
            || self.charset.contains_key(field))
    }

    fn add(&mut self, declaration: &Declaration) -> Result<(), String> {
        let field = declaration.field.clone();
        match &declaration.claim {
            Claim::Trusted(reason) | Claim::Markdown(reason) if reason.trim().is_empty() => {
                return Err("needs a reason".to_owned());
            }
            Claim::OneOf(values) | Claim::Origins(values) if values.is_empty() => {
                return Err("needs at least one value".to_owned());
            }
            Claim::Trusted(reason) => drop(self.trusted.insert(field, reason.clone())),
            Claim::Markdown(_) => drop(self.markdown.insert(field)),
            Claim::OneOf(values) => drop(self.one_of.insert(field, values.clone())),
            Claim::Wrap(text) => {
                let template = Template::wrapped(text).ok_or("needs exactly one `{}`")?;
                self.wrap.insert(field, template);
            }
            Claim::Charset(characters) => {
                drop(self.charset.insert(field, Charset::parse(characters)?))
            }
            Claim::Origins(origins) => {
                for text in origins {
                    let origin = Origin::of(text).filter(Origin::is_web);
                    self.origins.push(origin.ok_or_else(|| {
                        format!("lists \"{text}\", which is not an origin such as \"https://docs.example\"")
                    })?);
                }
            }
        }
        Ok(())
    }
}

/// The characters that a field can hold.
#[derive(Clone, Debug)]
pub(crate) struct Charset(Vec<RangeInclusive<char>>);

impl Charset {
    fn parse(characters: &str) -> Result<Self, String> {
        let characters: Vec<char> = characters.chars().collect();
        let (mut rest, mut ranges) = (characters.as_slice(), Vec::new());
        loop {
            let (first, last, after) = match rest {
                [first, '-', last, after @ ..] => (first, last, after),
                [only, after @ ..] => (only, only, after),
                [] => break,
            };
            if first > last {
                return Err(format!(
                    "has the empty range `{first}-{last}`; put a literal `-` last"
                ));
            }
            ranges.push(*first..=*last);
            rest = after;
        }
        let charset = Self(ranges);
        if charset.letters_and_digits().len() < 2 {
            return Err("needs at least two ASCII letters or digits".to_owned());
        }
        Ok(charset)
    }

    pub(crate) fn allows(&self, text: &str) -> bool {
        text.chars()
            .all(|c| self.0.iter().any(|range| range.contains(&c)))
    }

    /// The allowed ones, each letter in one case only.
    pub(crate) fn letters_and_digits(&self) -> Vec<char> {
        let allows = |c: char| self.0.iter().any(|range| range.contains(&c));
        let in_some_case = |c: char| [c, c.to_ascii_uppercase()].into_iter().find(|c| allows(*c));
        ('a'..='z')
            .chain('0'..='9')
            .filter_map(in_some_case)
            .collect()
    }
}
