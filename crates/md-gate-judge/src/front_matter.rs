//! The block of YAML or TOML that a page may start with.

use granit_parser::{Event, Parser, ScalarStyle};

#[derive(Clone, Debug)]
pub(crate) struct FrontMatter {
    /// The offset after its closing line.
    pub(crate) end: usize,
    pub(crate) language: &'static str,
    /// In the order of the source, or why the block is invalid.
    pub(crate) entries: Result<Vec<Entry>, String>,
}

/// A key, a value, or the start of a list or a map.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) role: Role,
    /// How many lists and maps it lies in.
    pub(crate) depth: usize,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Key,
    String,
    /// Nothing follows the key, which is null.
    Missing,
    /// What it is, such as "a number".
    Other(&'static str),
}

impl FrontMatter {
    /// Text between two thematic breaks is none, unless it reads or starts as a map does.
    pub(crate) fn of(source: &str) -> Option<Self> {
        let mark = ["---", "+++"]
            .into_iter()
            .find(|it| source.starts_with(it))?;
        let is_mark = |line: &str| line.trim_end_matches([' ', '\t', '\n']) == mark;
        let mut lines = source.split_inclusive('\n');
        let start = lines.next().filter(|line| is_mark(line))?.len();
        let content = lines.take_while(|line| !is_mark(line));
        let (content, rest) = source[start..].split_at(content.map(str::len).sum());
        let end = start + content.len() + rest.split_inclusive('\n').next()?.len();
        let (language, entries) = match mark {
            "+++" => ("TOML", toml_entries(content)),
            _ => ("YAML", yaml_entries(content)),
        };
        let is_map = |entries: &Vec<Entry>| entries.get(1).is_some_and(|it| it.role == Role::Key);
        (mark == "+++" || entries.as_ref().is_ok_and(is_map) || starts_with_key(content)).then_some(
            Self {
                end,
                language,
                entries,
            },
        )
    }

    /// Its keys and values. An invalid block has none.
    pub(crate) fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        let entries = self.entries.as_deref().unwrap_or_default();
        entries.iter().map(|entry| entry.text.as_str())
    }
}

fn starts_with_key(content: &str) -> bool {
    let first = content.lines().find(|line| !line.starts_with('#'));
    let key = first.and_then(|line| line.split_once(':'));
    key.is_some_and(|(key, value)| {
        !key.contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && !"_-.\"'".contains(c))
            && !key.is_empty()
            && (value.is_empty() || value.starts_with(' '))
    })
}

/// Read as events, so that no alias is expanded and no depth overflows the stack.
fn yaml_entries(content: &str) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    // For each open map, whether a key comes next. `None` for a list.
    let mut open: Vec<Option<bool>> = Vec::new();
    for event in Parser::new_from_str(content) {
        let (event, span) = event.map_err(|it| it.info())?;
        let (depth, is_key) = (open.len(), open.last() == Some(&Some(true)));
        let (role, text, opened) = match event {
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                open.pop();
                continue;
            }
            Event::MappingStart { .. } => (Role::Other("a map"), String::new(), Some(Some(true))),
            Event::SequenceStart { .. } => (Role::Other("a list"), String::new(), Some(None)),
            Event::Alias { .. } => (Role::Other("an alias"), String::new(), None),
            // The parser writes `~` for a value that is not there.
            Event::Scalar { .. } if span.is_empty() && !is_key => {
                (Role::Missing, String::new(), None)
            }
            Event::Scalar { value, .. } if is_key => (Role::Key, value.into(), None),
            Event::Scalar {
                value,
                style: ScalarStyle::Plain { .. },
                ..
            } => (plain_role(&value), value.into(), None),
            Event::Scalar { value, .. } => (Role::String, value.into(), None),
            _ => continue,
        };
        if let Some(Some(wants_key)) = open.last_mut() {
            *wants_key = !is_key;
        }
        open.extend(opened);
        entries.push(Entry { role, depth, text });
    }
    Ok(entries)
}

/// By the core schema of YAML 1.2.
fn plain_role(text: &str) -> Role {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let has_digits = |prefix: &str, radix: u32| {
        (text.strip_prefix(prefix))
            .is_some_and(|it| !it.is_empty() && it.chars().all(|c| c.is_digit(radix)))
    };
    let is_number = has_digits("0x", 16)
        || has_digits("0o", 8)
        || matches!(
            unsigned,
            ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
        )
        || (unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && text.parse::<f64>().is_ok());
    match text {
        "~" | "null" | "Null" | "NULL" => Role::Other("null"),
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Role::Other("a boolean"),
        _ if is_number => Role::Other("a number"),
        _ => Role::String,
    }
}

fn toml_entries(content: &str) -> Result<Vec<Entry>, String> {
    let table = toml::from_str(content).map_err(|error| error.message().to_owned())?;
    let mut entries = Vec::new();
    push_toml(&mut entries, toml::Value::Table(table), 0);
    Ok(entries)
}

/// The parser limits the depth.
fn push_toml(entries: &mut Vec<Entry>, value: toml::Value, depth: usize) {
    let (role, text) = match &value {
        toml::Value::String(text) => (Role::String, text.clone()),
        toml::Value::Table(_) => (Role::Other("a map"), String::new()),
        toml::Value::Array(_) => (Role::Other("a list"), String::new()),
        toml::Value::Boolean(_) => (Role::Other("a boolean"), String::new()),
        toml::Value::Datetime(_) => (Role::Other("a date"), String::new()),
        _ => (Role::Other("a number"), String::new()),
    };
    entries.push(Entry { role, depth, text });
    let depth = depth + 1;
    match value {
        toml::Value::Array(items) => {
            (items.into_iter()).for_each(|it| push_toml(entries, it, depth))
        }
        toml::Value::Table(table) => table.into_iter().for_each(|(text, value)| {
            let role = Role::Key;
            entries.push(Entry { role, depth, text });
            push_toml(entries, value, depth);
        }),
        _ => {}
    }
}
