//! The text of a config, which says at which line something is wrong.

use md_gate_engine::{Error, Location};
use toml::Spanned;

use crate::{Base, Confined};

pub(super) struct ConfigText {
    pub(super) name: String,
    pub(super) text: String,
    pub(super) base: Base,
}

impl ConfigText {
    pub(super) fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| {
            let location = self.location(error.span().map_or(0, |span| span.start));
            // The message names an unknown key, and the line shows any other.
            let line = self
                .text
                .lines()
                .nth(location.line - 1)
                .unwrap_or_default()
                .trim();
            let cause = format_args!("{}, in `{line}`", error.message());
            Error::unparsed(&self.name, &self.text, location.line, cause)
        })
    }

    pub(super) fn confine_optional(
        &self,
        entry: &str,
        path: Option<&Spanned<String>>,
    ) -> Result<Option<Confined>, Error> {
        path.map(|path| self.confine(entry, path)).transpose()
    }

    pub(super) fn confine(&self, entry: &str, path: &Spanned<String>) -> Result<Confined, Error> {
        self.base
            .confine(&format!("{}: {entry}", self.locate(path)), path.get_ref())
    }

    pub(super) fn locate<T>(&self, item: &Spanned<T>) -> Location {
        self.location(item.span().start)
    }

    fn location(&self, offset: usize) -> Location {
        Location::at_offset(&self.name, &self.text, offset)
    }
}
