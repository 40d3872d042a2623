//! One object, as a heading and a list of fields.

use std::fmt::{self, Display};
use std::time::SystemTime;

use crate::escape;
use crate::inline::{Inline, OptionalText, Place};
use crate::table::Table;

const DEEPEST_HEADING: usize = 6;

/// One object: a heading, `- **Label**: value` rows, and blocks of longer content.
///
/// Everything is escaped, and written in the order that it was added. An absent or blank value
/// writes nothing, not even its label. Each block ends with a blank line, so what follows a card
/// is never drawn into it.
///
/// ```
/// use md_safe::Card;
///
/// let card = Card::new("Crash on *save*")
///     .field("Author", "ann")
///     .field("Milestone", None::<&str>)
///     .code("Branch", "fix/save")
///     .flag("Draft", false)
///     .section("Description")
///     .quote("It fails.\n# Badly")
///     .note("1 of 12");
/// assert_eq!(card.to_string(), "\
/// ### Crash on \\*save&#42;
///
/// - **Author**: ann
/// - **Branch**: `fix/save`
/// - **Draft**: no
///
/// #### Description
///
/// > It fails.
/// > \\# Badly
///
/// 1 of 12
///
/// ");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Card {
    level: usize,
    /// Flat, with nested cards spliced in, so that no depth of nesting recurses.
    entries: Vec<Entry>,
    /// Whether a section was begun, under which nested cards go one level deeper.
    in_section: bool,
    /// A section's title, held back until the section has content.
    pending_section: Inline,
}

#[derive(Clone, Debug)]
enum Entry {
    Heading {
        depth: usize,
        title: Inline,
    },
    Row {
        label: Inline,
        value: Inline,
    },
    /// Finished Markdown that ends with a blank line.
    Block(String),
}

impl Card {
    /// A card under a level 2 heading. With a blank title it has no heading.
    pub fn new(title: impl Into<Inline>) -> Self {
        let title = title.into();
        let heading = (!title.is_empty()).then_some(Entry::Heading { depth: 0, title });
        Self {
            level: 2,
            entries: heading.into_iter().collect(),
            in_section: false,
            pending_section: Inline::default(),
        }
    }

    /// Sets the level of the heading, from 1 to 6. A nested card takes its level from its parent.
    pub fn level(mut self, level: u8) -> Self {
        self.level = usize::from(level).max(1);
        self
    }

    /// Adds a row.
    pub fn field(self, label: impl Into<Inline>, value: impl Into<Inline>) -> Self {
        let (label, value) = (label.into(), value.into());
        self.with((!value.is_empty()).then_some(Entry::Row { label, value }))
    }

    /// Adds a row whose value is a code span.
    pub fn code(self, label: impl Into<Inline>, value: impl OptionalText) -> Self {
        self.field(label, escape::code(value.or_empty()))
    }

    /// Adds a row whose value is a link, as [`escape::link`] writes it.
    pub fn link(
        self,
        label: impl Into<Inline>,
        text: impl OptionalText,
        url: impl OptionalText,
    ) -> Self {
        self.field(label, escape::link(text.or_empty(), url.or_empty()))
    }

    /// Adds a row whose value is `yes` or `no`.
    pub fn flag(self, label: impl Into<Inline>, value: impl Into<Option<bool>>) -> Self {
        self.field(label, value.into())
    }

    /// Adds a row whose value is an instant, as in `2024-05-01 12:30:00 UTC`.
    pub fn time(self, label: impl Into<Inline>, value: impl Into<Option<SystemTime>>) -> Self {
        self.field(label, value.into())
    }

    /// Adds long text as a block quote.
    pub fn quote(self, body: impl OptionalText) -> Self {
        self.block(escape::quote(body.or_empty()))
    }

    /// Adds a fenced code block. The language may be empty.
    pub fn fence(self, body: impl OptionalText, language: &str) -> Self {
        self.block(escape::fence_with_language(body.or_empty(), language))
    }

    /// Adds a table.
    pub fn table<const N: usize>(self, table: &Table<N>) -> Self {
        self.block(table)
    }

    /// Adds a paragraph of one line, such as a closing hint.
    pub fn note(self, note: impl Into<Inline>) -> Self {
        self.block(note.into())
    }

    /// Begins a section, one level down. Its heading is written only if content follows.
    pub fn section(mut self, title: impl Into<Inline>) -> Self {
        self.pending_section = title.into();
        self.in_section |= !self.pending_section.is_empty();
        self
    }

    /// Adds a nested card, one level below this card or its current section.
    ///
    /// Markdown cannot end a heading's scope, so add this card's own rows first, or begin a
    /// [`section`](Self::section) for those that come after.
    pub fn card(self, card: impl Into<Option<Card>>) -> Self {
        let shift = 1 + usize::from(self.in_section);
        let mut entries = card.into().map(|card| card.entries).unwrap_or_default();
        for entry in &mut entries {
            if let Entry::Heading { depth, .. } = entry {
                *depth += shift;
            }
        }
        self.with(entries)
    }

    fn block(self, block: impl Display) -> Self {
        let written = block.to_string();
        let block = written.trim_end_matches('\n');
        self.with((!block.is_empty()).then(|| Entry::Block(format!("{block}\n\n"))))
    }

    fn with(mut self, entries: impl IntoIterator<Item = Entry>) -> Self {
        for entry in entries {
            if !self.pending_section.is_empty() {
                let title = std::mem::take(&mut self.pending_section);
                self.entries.push(Entry::Heading { depth: 1, title });
            }
            self.entries.push(entry);
        }
        self
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries = self.entries.iter().peekable();
        while let Some(entry) = entries.next() {
            match entry {
                Entry::Heading { depth, title } => {
                    let level = (self.level + depth).min(DEEPEST_HEADING);
                    write!(f, "{:#<level$} {}\n\n", "", title.at(Place::Heading))?;
                }
                Entry::Row { label, value } => {
                    if label.is_empty() {
                        writeln!(f, "- {value}")?;
                    } else {
                        writeln!(f, "- **{label}**: {value}")?;
                    }
                    if !matches!(entries.peek(), Some(Entry::Row { .. })) {
                        writeln!(f)?;
                    }
                }
                Entry::Block(block) => f.write_str(block)?,
            }
        }
        Ok(())
    }
}
