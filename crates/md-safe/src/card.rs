//! One object, as a heading and a list of fields.

use std::fmt::{self, Display};
use std::time::SystemTime;

use crate::chars;
use crate::chat::build::Builder;
use crate::chat::token::Style;
use crate::dyn_table::DynTable;
use crate::escape::{self, Context, Quote};
use crate::inline::{Inline, OptionalText};
use crate::table::Table;
use crate::target::{Site, Target};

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
    site: Option<&'static Site>,
    /// Flat, with nested cards spliced in, so that no depth of nesting recurses. An entry of a
    /// nested card has that card's site.
    entries: Vec<(Entry, Option<&'static Site>)>,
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
    Note(Inline),
    Quote(String),
    Table(DynTable),
    /// Its language is the caller's choice, on every target.
    Fence {
        body: String,
        language: String,
    },
}

impl Card {
    /// A card under a level 2 heading. With a blank title it has no heading.
    pub fn new(title: impl Into<Inline>) -> Self {
        let title = title.into();
        let heading = (!title.is_empty()).then_some(Entry::Heading { depth: 0, title });
        Self {
            level: 2,
            site: None,
            entries: heading.map(|entry| (entry, None)).into_iter().collect(),
            in_section: false,
            pending_section: Inline::default(),
        }
    }

    /// Escapes the whole card for `target`, as an [`Escaper`](crate::Escaper) does, with its tables
    /// and nested cards.
    pub fn target(mut self, target: Target) -> Self {
        self.site = Some(target.site());
        self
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
        let body = body.or_empty();
        self.with((!chars::is_blank(body)).then(|| Entry::Quote(body.to_owned())))
    }

    /// Adds a fenced code block. The language may be empty.
    pub fn fence(self, body: impl OptionalText, language: &str) -> Self {
        let (body, language) = (body.or_empty().to_owned(), language.to_owned());
        self.with((!chars::is_blank(&body)).then_some(Entry::Fence { body, language }))
    }

    /// Adds a table.
    pub fn table<const N: usize>(self, table: &Table<N>) -> Self {
        self.dyn_table(&table.0)
    }

    /// Adds a table whose columns are known only at run time.
    pub fn dyn_table(self, table: &DynTable) -> Self {
        self.with((!table.is_empty()).then(|| Entry::Table(table.clone())))
    }

    /// Adds a paragraph of one line, such as a closing hint.
    pub fn note(self, note: impl Into<Inline>) -> Self {
        let note = note.into();
        self.with((!note.is_empty()).then_some(Entry::Note(note)))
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
    pub fn card(mut self, card: impl Into<Option<Card>>) -> Self {
        let Some(card) = card.into() else {
            return self;
        };
        for (mut entry, site) in card.entries {
            if let Entry::Heading { depth, .. } = &mut entry {
                *depth += 1 + usize::from(self.in_section);
            }
            self.push(entry, card.site.or(site));
        }
        self
    }

    pub(crate) fn build(&self, chat: &mut Builder) {
        let mut after_row = false;
        for (entry, _) in &self.entries {
            let is_row = matches!(entry, Entry::Row { .. });
            chat.gap(if is_row && after_row { 1 } else { 2 });
            after_row = is_row;
            match entry {
                Entry::Heading { depth, title } => {
                    chat.enter_heading(self.level + depth);
                    title.build(chat);
                    chat.leave();
                }
                Entry::Row { label, value } => {
                    chat.enter(Style::Bold, "");
                    label.build(chat);
                    chat.leave();
                    chat.text(if label.is_empty() { "" } else { ": " });
                    value.build(chat);
                }
                Entry::Note(note) => note.build(chat),
                Entry::Quote(body) => chat.styled(Style::Quote, "", chars::trim(body)),
                Entry::Table(table) => table.build(chat),
                Entry::Fence { body, language } => chat.fence(body, language),
            }
        }
        chat.end_block();
    }

    fn with(mut self, entry: Option<Entry>) -> Self {
        if let Some(entry) = entry {
            self.push(entry, None);
        }
        self
    }

    fn push(&mut self, entry: Entry, site: Option<&'static Site>) {
        if !self.pending_section.is_empty() {
            let title = std::mem::take(&mut self.pending_section);
            self.entries
                .push((Entry::Heading { depth: 1, title }, None));
        }
        self.entries.push((entry, site));
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = (self.site).and_then(|it| Builder::written(it, |chat| self.build(chat)))
        {
            return f.write_str(&text);
        }
        let mut entries = self.entries.iter().peekable();
        while let Some((entry, own_site)) = entries.next() {
            let site = self.site.or(*own_site);
            match entry {
                Entry::Heading { depth, title } => {
                    let level = (self.level + depth).min(DEEPEST_HEADING);
                    write!(
                        f,
                        "{:#<level$} {}\n\n",
                        "",
                        title.at(Context::Heading, site)
                    )?;
                }
                Entry::Row { label, value } => {
                    f.write_str("- ")?;
                    if !label.is_empty() {
                        let site = site.map(Site::in_bold);
                        write!(f, "**{}**: ", label.at(Context::Text, site))?;
                    }
                    writeln!(f, "{}", value.at(Context::Text, site))?;
                    if !matches!(entries.peek(), Some((Entry::Row { .. }, _))) {
                        writeln!(f)?;
                    }
                }
                Entry::Note(note) => write!(f, "{}\n\n", note.at(Context::Text, site))?,
                Entry::Quote(body) => Quote::new(body, site.unwrap_or(Site::ANY)).fmt(f)?,
                Entry::Table(table) => table.write(f, site)?,
                Entry::Fence { body, language } => {
                    let fence = escape::fence_with_language(body, language).to_string();
                    writeln!(f, "{}", site.unwrap_or(Site::ANY).visible(&fence))?
                }
            }
        }
        Ok(())
    }
}
