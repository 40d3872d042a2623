//! What a template takes.

use std::borrow::Cow;

use md_safe_places::HOLE;

use self::sealed::Nature::{self, Markup, Number, Text};
use super::page::{Kind, Page};
use crate::chat::build::Builder;
use crate::chat::token;
use crate::escape::{Context, Destination, Escaped, Fence, Link, Quote, Style, unsafe_colon};
use crate::target::Site;
use crate::{Card, DynTable, Escaper, Inline, Table, chars};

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

        fn append_to(&self, page: &mut super::Page, site: super::Escaper);

        fn is_markup(&self) -> bool {
            matches!(Self::NATURE, Nature::Markup)
        }

        fn is_absent(&self) -> bool {
            false
        }
    }
}

/// Implements `Value` for each type, with the generics in its brackets.
macro_rules! values {
    ($($([$($generic:tt)*] $type:ty),+ as $nature:expr => |$this:ident, $page:ident, $site:pat_param| $body:expr;)*) => {$($(
        impl<$($generic)*> Value for $type {}

        impl<$($generic)*> sealed::Sealed for $type {
            const NATURE: Nature = $nature;

            fn append_to(&self, $page: &mut Page, Escaper { site: $site }: Escaper) {
                let $this = self;
                $body
            }
        }
    )+)*};
}

values! {
    [] str, [] String, [] Cow<'_, str> as Text => |text, page, _| page.push_value(Kind::Text, text);
    // These hold no Markdown, and in front matter have to stay what they are.
    [] bool, [] f32, [] f64, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize as Number =>
        |number, page, _| page.push_formatted_text(format_args!("{number}"));
    [] Card, [] DynTable, [] Inline as Markup => |it, page, site| {
        page.push_text(&Builder::written(site, |chat| it.build(chat)).unwrap_or_else(|| it.to_string()))
    };
    [const N: usize] Table<N> as Markup => |table, page, site| table.0.append_to(page, Escaper { site });
    [] Destination<'_> as Markup => |it, page, _| page.push_value(Kind::Text, it.url);
    [] Escaped<'_> as Markup => |it, page, site| match it.style {
        Style::Code | Style::CodeCell => styled(page, site, token::Style::Code, ["`", "`"], "", it.value),
        Style::FrontMatter => between(page, ["\"", "\""], "", it.value),
        Style::Prose(Context::Inline) => page.push_value(Kind::Title, it.value),
        Style::Prose(_) | Style::LinkTitle => page.push_value(Kind::Text, it.value),
    };
    [] Link<'_> as Markup => |link, page, site| {
        let label = if chars::is_blank(link.label) { link.url } else { link.label };
        if chars::is_blank(link.url) || unsafe_colon(chars::trim(link.url)).is_some() {
            return page.push_value(Kind::Text, label);
        }
        styled(page, site, token::Style::Link, ["[", "](\0)"], link.url, label);
    };
    [] Fence<'_> as Markup => |fence, page, site| if !chars::is_blank(fence.body) {
        let opener = format!("```{}\n", fence.language);
        styled(page, site, token::Style::Fence, [&opener, "```"], fence.language, fence.body);
        page.push_text("\n");
    };
    [] Quote<'_> as Markup => |quote, page, site| if !quote.body.is_empty() {
        styled(page, site, token::Style::Quote, ["> ", ""], "", quote.body);
        page.push_text("\n\n");
    };
}

impl<T: Value + ?Sized> Value for &T {}

impl<T: Value + ?Sized> sealed::Sealed for &T {
    const NATURE: Nature = T::NATURE;

    fn append_to(&self, page: &mut Page, md: Escaper) {
        T::append_to(self, page, md);
    }

    fn is_markup(&self) -> bool {
        T::is_markup(self)
    }

    fn is_absent(&self) -> bool {
        T::is_absent(self)
    }
}

impl<T: Value> Value for Option<T> {}

impl<T: Value> sealed::Sealed for Option<T> {
    const NATURE: Nature = Text;

    fn append_to(&self, page: &mut Page, md: Escaper) {
        match self {
            Some(value) => value.append_to(page, md),
            None => page.push_value(Kind::Text, ""),
        }
    }

    fn is_markup(&self) -> bool {
        self.as_ref().is_some_and(T::is_markup)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

/// Adds `value` between the site's delimiters for `style`, which in CommonMark are `plain`.
fn styled(
    page: &mut Page,
    site: &Site,
    style: token::Style,
    plain: [&str; 2],
    argument: &str,
    value: &str,
) {
    let own = (site.chat).map(|it| {
        it.delimiters(style, !argument.is_empty())
            .unwrap_or_default()
    });
    between(page, own.unwrap_or(plain), argument, value);
}

/// A delimiter may have a hole for `argument`.
fn between(page: &mut Page, delimiters: [&str; 2], argument: &str, value: &str) {
    for (delimiter, value) in delimiters.into_iter().zip([Some(value), None]) {
        let (head, tail) = delimiter.split_once(char::from(HOLE)).unzip();
        page.push_text(head.unwrap_or(delimiter));
        if let Some(tail) = tail {
            page.push_value(Kind::Text, argument);
            page.push_text(tail);
        }
        value
            .into_iter()
            .for_each(|it| page.push_value(Kind::Text, it));
    }
}
