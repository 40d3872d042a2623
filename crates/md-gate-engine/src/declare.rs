//! What a user declares about a formatter's fields, in Rust or in the config.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use md_gate_judge::{Markup, Origin, Profile};
use wildmatch::WildMatchPattern;

use crate::error::Error;
use crate::form::Form;
use crate::location::Location;

/// One declaration, as it was written.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Declaration {
    /// A field or a glob. Empty for a claim about the whole formatter.
    pub field: String,
    pub claim: Claim,
    /// Its line in the config. One made in Rust lies at its formatter.
    #[serde(skip)]
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Claim {
    Trusted(String),
    Markdown(String),
    Inline(String),
    Address,
    OneOf(Vec<String>),
    Wrap(String),
    Charset(String),
    /// The characters that a schema's `pattern` allows. Nobody wrote it, so it is never stale.
    Pattern(Charset),
    /// A field that the schema merely allows, such as a loose object's other keys. It is left out
    /// of the report unless it shows. Nobody wrote this either.
    Spare,
    Origins(Vec<String>),
    Profile(String),
}

impl Declaration {
    /// For an input that is the part called `name` of a larger one.
    pub fn under(&self, name: &str) -> Self {
        let field = match &*self.field {
            "." => name.to_owned(),
            field if field.starts_with(['[', '{']) => [name, field].concat(),
            field => [name, ".", field].concat(),
        };
        Self {
            field,
            ..self.clone()
        }
    }
}

impl Claim {
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Self::Trusted(_) => "trusted",
            Self::Markdown(_) => "markdown",
            Self::Inline(_) => "inline",
            Self::Address => "address",
            Self::OneOf(_) => "one_of",
            Self::Wrap(_) => "wrap",
            Self::Charset(_) => "charset",
            Self::Pattern(_) => "pattern",
            Self::Spare => "spare",
            Self::Origins(_) => "origins",
            Self::Profile(_) => "profile",
        }
    }
}

/// A formatter's declarations, checked and ready to look up by field.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// What it was made of.
    pub declarations: Vec<Declaration>,
    trusted: ByField<String>,
    /// `markdown` and `inline` share a table, so that a field has only the closer of the two.
    markup: ByField<Markup>,
    address: ByField<()>,
    one_of: ByField<Vec<String>>,
    wrap: ByField<Form>,
    charset: ByField<Charset>,
    pattern: BTreeMap<String, Charset>,
    spare: Vec<String>,
    pub origins: Vec<Origin>,
    pub profile: Option<Profile>,
}

/// Only `*` is wild: no path holds a NUL, and `?` and brackets are part of many.
type Glob = WildMatchPattern<'*', '\0'>;

/// Values by a field's name or by a glob.
#[derive(Clone, Debug)]
struct ByField<T> {
    values: BTreeMap<String, T>,
    /// The closest first.
    globs: Vec<(String, Glob)>,
}

impl<T> Default for ByField<T> {
    fn default() -> Self {
        Self {
            values: BTreeMap::new(),
            globs: Vec::new(),
        }
    }
}

impl<T> ByField<T> {
    fn insert(&mut self, name: String, value: T) {
        if name.contains('*') {
            self.globs.push((name.clone(), Glob::new(&name)));
            let fixed_len = |glob: &str| glob.len() - glob.matches('*').count();
            self.globs
                .sort_by_key(|(glob, _)| std::cmp::Reverse(fixed_len(glob)));
        }
        self.values.insert(name, value);
    }

    /// The entry for `field`: its own, or else that of the glob with the most fixed text.
    fn entry(&self, field: &str) -> Option<(&String, &T)> {
        self.values.get_key_value(field).or_else(|| {
            let (name, _) = self.globs.iter().find(|(_, glob)| glob.matches(field))?;
            self.values.get_key_value(name)
        })
    }

    fn get(&self, field: &str) -> Option<&T> {
        Some(self.entry(field)?.1)
    }

    fn name_for(&self, field: &str) -> Option<&String> {
        Some(self.entry(field)?.0)
    }
}

impl Declared {
    /// `name` and `location` are the formatter's.
    pub fn of(
        declarations: &[Declaration],
        name: &str,
        location: &Location,
    ) -> Result<Self, Error> {
        let mut declared = Self {
            declarations: declarations.to_vec(),
            ..Self::default()
        };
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

    /// The reason why `field` is trusted.
    pub fn trusted(&self, field: &str) -> Option<&str> {
        self.trusted.get(field).map(String::as_str)
    }

    pub(crate) fn markup(&self, field: &str) -> Markup {
        self.markup.get(field).copied().unwrap_or_default()
    }

    pub(crate) fn is_address(&self, field: &str) -> bool {
        self.address.get(field).is_some()
    }

    pub fn one_of(&self, field: &str) -> Option<&[String]> {
        self.one_of.get(field).map(Vec::as_slice)
    }

    pub(crate) fn wrap(&self, field: &str) -> Option<&Form> {
        self.wrap.get(field)
    }

    pub fn charset(&self, field: &str) -> Option<&Charset> {
        self.charset.get(field).or_else(|| self.pattern.get(field))
    }

    /// Whether `field` is, or lies in, one that is [spare](Claim::Spare).
    pub(crate) fn is_spare(&self, field: &str) -> bool {
        self.spare.iter().any(|it| field.starts_with(it))
    }

    /// Whether `declaration` names `field`, and no other of its kind names it more closely.
    pub fn applies(&self, declaration: &Declaration, field: &str) -> bool {
        let closest = match declaration.claim {
            Claim::Trusted(_) => self.trusted.name_for(field),
            Claim::Markdown(_) | Claim::Inline(_) => self.markup.name_for(field),
            Claim::Address => self.address.name_for(field),
            Claim::OneOf(_) => self.one_of.name_for(field),
            Claim::Wrap(_) => self.wrap.name_for(field),
            Claim::Charset(_) => self.charset.name_for(field),
            Claim::Pattern(_) | Claim::Spare | Claim::Origins(_) | Claim::Profile(_) => None,
        };
        closest == Some(&declaration.field)
    }

    fn add(&mut self, declaration: &Declaration) -> Result<(), String> {
        let field = declaration.field.clone();
        match &declaration.claim {
            Claim::Trusted(reason) | Claim::Markdown(reason) | Claim::Inline(reason)
                if reason.trim().is_empty() =>
            {
                return Err("needs a reason".to_owned());
            }
            Claim::OneOf(values) | Claim::Origins(values) if values.is_empty() => {
                return Err("needs at least one value".to_owned());
            }
            Claim::Trusted(reason) => self.trusted.insert(field, reason.clone()),
            Claim::Markdown(_) => self.add_markup(field, Markup::Markdown)?,
            Claim::Inline(_) => self.add_markup(field, Markup::Inline)?,
            Claim::Address => self.address.insert(field, ()),
            Claim::OneOf(values) => self.one_of.insert(field, values.clone()),
            Claim::Wrap(text) => {
                let form = Form::wrapped(text).ok_or("needs exactly one `{}`")?;
                self.wrap.insert(field, form);
            }
            Claim::Charset(characters) => self.charset.insert(field, Charset::parse(characters)?),
            Claim::Pattern(charset) => drop(self.pattern.insert(field, charset.clone())),
            Claim::Spare => self.spare.push(field),
            Claim::Profile(name) => {
                self.profile = Some(name.parse().map_err(|why| format!("names an {why}"))?);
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

    fn add_markup(&mut self, field: String, markup: Markup) -> Result<(), String> {
        if (self.markup.values.get(&field)).is_some_and(|other| *other != markup) {
            return Err("makes it both `markdown` and `inline`; keep one".to_owned());
        }
        self.markup.insert(field, markup);
        Ok(())
    }
}

/// The characters that a field can hold.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Charset(Vec<RangeInclusive<char>>);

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
        Self::of(ranges).ok_or_else(|| "needs at least two ASCII letters or digits".to_owned())
    }

    /// `None` if no markers can be made of `ranges`.
    pub fn of(ranges: Vec<RangeInclusive<char>>) -> Option<Self> {
        Some(Self(ranges)).filter(|charset| charset.letters_and_digits().len() >= 2)
    }

    pub(crate) fn allows(&self, text: &str) -> bool {
        text.chars()
            .all(|c| self.0.iter().any(|range| range.contains(&c)))
    }

    /// Whether it has no line break, and no mark that could end a name or a string in a language.
    pub fn is_plain(&self) -> bool {
        let mut marks = ('\0'..='\x7f').filter(|c| !c.is_alphanumeric() && !" _.-".contains(*c));
        !marks.any(|mark| self.0.iter().any(|range| range.contains(&mark)))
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
