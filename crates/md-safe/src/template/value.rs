//! What a template takes.

use std::borrow::Cow;

use self::sealed::Nature::{self, Markup, Number, Text};
use super::page::{Kind, Page};
use crate::escape::{Context, Destination, Escaped, Fence, Link, Quote, Style, unsafe_colon};
use crate::{Card, DynTable, Inline, Table, chars};

/// What can stand in a template: a string, a number, a [`Markdown`](crate::Markdown) fragment, or
/// what this crate's escapers and writers return. None of them is escaped twice.
pub trait Value: sealed::Sealed {}

pub(super) mod sealed {
    /// What a format spec does to a value.
    pub enum Nature {
        Text,
        Number,
        Markup,
    }

    pub trait Sealed {
        const NATURE: Nature = Nature::Markup;

        fn append_to(&self, page: &mut super::Page);
    }
}

/// Implements `Value` for each type, with the generics in its brackets.
macro_rules! values {
    ($($([$($generic:tt)*] $type:ty),+ as $nature:expr => |$this:ident, $page:ident| $body:expr;)*) => {$($(
        impl<$($generic)*> Value for $type {}

        impl<$($generic)*> sealed::Sealed for $type {
            const NATURE: Nature = $nature;

            fn append_to(&self, $page: &mut Page) {
                let $this = self;
                $body
            }
        }
    )+)*};
}

values! {
    [] str, [] String, [] Cow<'_, str> as Text => |text, page| page.push_value(Kind::Text, text);
    [T: Value + ?Sized] &T as T::NATURE => |value, page| T::append_to(value, page);
    [T: Value] Option<T> as Text => |value, page| match value {
        Some(value) => value.append_to(page),
        None => page.push_value(Kind::Text, ""),
    };
    // These hold no Markdown, and in front matter have to stay what they are.
    [] bool, [] f32, [] f64, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize as Number =>
        |number, page| page.push_formatted_text(format_args!("{number}"));
    [] Card, [] DynTable, [] Inline as Markup => |written, page| page.push_text(&written.to_string());
    [const N: usize] Table<N> as Markup => |table, page| table.0.append_to(page);
    [] Destination<'_> as Markup => |it, page| page.push_value(Kind::Text, it.url);
    [] Escaped<'_> as Markup => |it, page| match it.style {
        Style::Code | Style::CodeCell => between(page, "`", it.value, "`"),
        Style::FrontMatter => between(page, "\"", it.value, "\""),
        Style::Prose(Context::Inline) => page.push_value(Kind::Title, it.value),
        Style::Prose(_) | Style::LinkTitle => page.push_value(Kind::Text, it.value),
    };
    [] Link<'_> as Markup => |link, page| {
        let label = if chars::is_blank(link.label) { link.url } else { link.label };
        if chars::is_blank(link.url) || unsafe_colon(chars::trim(link.url)).is_some() {
            return page.push_value(Kind::Text, label);
        }
        between(page, "[", label, "]");
        between(page, "(", link.url, ")");
    };
    [] Fence<'_> as Markup => |fence, page| if !chars::is_blank(fence.body) {
        between(page, &format!("```{}\n", fence.language), fence.body, "```\n");
    };
    [] Quote<'_> as Markup => |quote, page| if !quote.body.is_empty() {
        between(page, "> ", quote.body, "\n\n");
    };
}

fn between(page: &mut Page, before: &str, value: &str, after: &str) {
    page.push_text(before);
    page.push_value(Kind::Text, value);
    page.push_text(after);
}
