//! The ways to write one character.

use std::fmt::{self, Write};

use crate::chars;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Literal,
    Backslash,
    Entity,
    /// In an element of its own, which parts it from the text around it.
    Wrapped,
    Replaced(char),
    Dropped,
}

impl Spelling {
    /// How `c` is written on one line in any context, if it is a break, a tab or a control.
    pub(super) fn folded(before: &str, c: char) -> Option<Self> {
        if c != '\t' && !chars::is_line_break(c) {
            chars::stand_in(c).map(Self::Replaced)
        } else if before.ends_with(chars::is_space) {
            Some(Self::Dropped)
        } else {
            Some(Self::Replaced(' '))
        }
    }

    pub(super) fn write(self, out: &mut impl Write, c: char) -> fmt::Result {
        match (self, c) {
            (Self::Literal, _) => out.write_char(c),
            (Self::Backslash, _) => out.write_char('\\').and_then(|()| out.write_char(c)),
            (Self::Entity, '&') => out.write_str("&amp;"),
            (Self::Entity, '<') => out.write_str("&lt;"),
            (Self::Entity, '>') => out.write_str("&gt;"),
            (Self::Entity, '"') => out.write_str("&quot;"),
            (Self::Entity, _) => write!(out, "&#{};", u32::from(c)),
            (Self::Wrapped, _) => write!(out, "<span>{c}</span>"),
            (Self::Replaced(other), _) => out.write_char(other),
            (Self::Dropped, _) => Ok(()),
        }
    }
}
