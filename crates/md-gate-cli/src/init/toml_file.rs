//! A TOML file that is only added to, and keeps its comments, line ends and byte order mark.

use std::path::{Path, PathBuf};

use md_gate::__private::host::{Error, Location};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, value};

const BOM: &str = "\u{feff}";

pub(super) struct TomlFile {
    path: PathBuf,
    /// `None` if the file is new.
    original: Option<String>,
    document: DocumentMut,
    is_changed: bool,
}

impl TomlFile {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(|why| {
            Error::at(path.display(), format_args!("cannot be read: {why}; run `md-gate init` in the root of a Cargo package or workspace"))
        })?;
        Ok(Self {
            document: parse(path, &text)?,
            path: path.to_owned(),
            original: Some(text),
            is_changed: false,
        })
    }

    /// Starts from `template` if there is no such file.
    pub(super) fn open_or(path: &Path, template: &str) -> Result<Self, Error> {
        if path.exists() {
            return Self::open(path);
        }
        Ok(Self {
            document: parse(path, template)?,
            path: path.to_owned(),
            original: None,
            is_changed: true,
        })
    }

    pub(super) fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter()
            .try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// Sets `key` in the table at `tables`, unless it has a value.
    pub(super) fn add(&mut self, tables: &[&str], key: &str, item: Item) -> Result<(), Error> {
        if self.get(tables).and_then(|table| table.get(key)).is_none() {
            self.table(tables)?.insert(key, item);
        }
        Ok(())
    }

    /// Adds `word` to the array `key` of the table at `tables`, unless it is there.
    pub(super) fn add_to_list(
        &mut self,
        tables: &[&str],
        key: &str,
        word: &str,
    ) -> Result<(), Error> {
        let keys = [tables, &[key]].concat();
        let words = self
            .get(&keys)
            .and_then(Item::as_array)
            .into_iter()
            .flatten();
        if Vec::from_iter(words.filter_map(|it| it.as_str())).contains(&word) {
            return Ok(());
        }
        let refusal = Error::at(
            self.path.display(),
            format_args!("`{}` is not an array", keys.join(".")),
        );
        let table = self.table(tables)?;
        let list = table.entry(key).or_insert(value(Array::new()));
        list.as_array_mut().ok_or(refusal)?.push(word);
        // The space before an inline table's brace belongs to what was its last value.
        let table = tables
            .iter()
            .try_fold(self.document.as_item_mut(), |it, key| it.get_mut(key));
        table
            .and_then(Item::as_inline_table_mut)
            .into_iter()
            .for_each(InlineTable::fmt);
        Ok(())
    }

    /// The table at `keys`, to be changed. It is made if it is not there.
    fn table(&mut self, keys: &[&str]) -> Result<&mut dyn TableLike, Error> {
        self.is_changed = true;
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for key in keys {
            if table.get(key).is_none() {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(key, Item::Table(new));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            table = inner.ok_or_else(|| {
                Error::at(self.path.display(), format_args!("`{key}` is not a table"))
            })?;
        }
        Ok(table)
    }

    /// The path and new text, if anything was added.
    pub(super) fn into_change(self) -> Option<(PathBuf, String)> {
        let original = self.original.unwrap_or_default();
        let mut text = self.document.to_string();
        if original.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if original.starts_with(BOM) {
            text.insert_str(0, BOM);
        }
        self.is_changed.then_some((self.path, text))
    }
}

fn parse(path: &Path, text: &str) -> Result<DocumentMut, Error> {
    let plain = text.trim_start_matches(BOM).replace("\r\n", "\n");
    plain.parse().map_err(|why: toml_edit::TomlError| {
        let offset = why.span().map_or(0, |span| span.start);
        let location = Location::at_offset(&path.display().to_string(), &plain, offset);
        Error::at(location, why.message())
    })
}
