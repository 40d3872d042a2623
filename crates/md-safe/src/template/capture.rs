//! [`markdown!`](crate::markdown), and what it expands to.

use std::fmt::Arguments;

use super::markdown::Markdown;
use super::page::Page;
use super::value::Value;
use super::value::sealed::Nature;
use crate::escaper::Escaper;

/// `format!` for Markdown: each value is escaped for the place where it stands.
///
/// The first argument is an [`Escaper`]. The rest are those of `format!`, with its captures and
/// format specs, and the result is a [`Markdown`]. A value is anything that implements `Display`; a
/// [`Value`] such as another fragment is not escaped twice.
///
/// ```
/// use md_safe::{Escaper, Target, markdown};
///
/// let md = Escaper::new(Target::Github);
/// let (title, sha) = ("a|b", "x`y");
/// let row = markdown!(md, "| {title} | `{sha}` | {:>5.1} |", 2.0);
/// assert_eq!(row.to_string(), r"| a\|b | `` x`y `` |   2.0 |");
/// ```
///
/// A template that cannot be made safe does not compile:
///
/// ```compile_fail
/// # let md = md_safe::Escaper::new(md_safe::Target::Github);
/// md_safe::markdown!(md, "<a onclick=\"{}\">", "value");
/// ```
///
/// Nor does one with an argument that it does not use:
///
/// ```compile_fail
/// # let md = md_safe::Escaper::new(md_safe::Target::Github);
/// md_safe::markdown!(md, "{}", "one", "two");
/// ```
#[macro_export]
macro_rules! markdown {
    ($escaper:expr, $template:literal $(, $argument:expr)* $(,)?) => {
        $crate::__private::expand!($crate ($escaper) ($template) $(($argument))*)
    };
}

/// An argument. Method lookup tries [`AsValue`] before [`AsDisplay`], which takes one more `&`.
pub struct Captured<'a, T: ?Sized>(pub &'a T);

/// Appends an argument that is a [`Value`].
pub trait AsValue {
    /// `formatted` is the argument as `format!` would write it, and `spec` says whether with a spec.
    fn append(&self, markdown: &mut Markdown, formatted: Arguments<'_>, spec: Spec<'_>);
}

/// Appends any other argument, as text.
pub trait AsDisplay {
    /// As [`AsValue::append`].
    fn append(&self, markdown: &mut Markdown, formatted: Arguments<'_>, _: Spec<'_>) {
        markdown.page.push_formatted(formatted);
    }
}

/// What a placeholder has after its colon.
pub enum Spec<'a> {
    /// Nothing.
    None,
    /// A width and no more. The function pads a string to it.
    Padding(&'a dyn Fn(&str) -> String),
    /// Anything else.
    Other,
}

impl Captured<'_, ()> {
    /// An empty page, with room for a template.
    pub fn start(escaper: &Escaper, text: usize, values: usize) -> Markdown {
        let (page, site) = (Page::with_capacity(text, values), escaper.site);
        Markdown { page, site }
    }
}

impl<T: ?Sized> AsDisplay for &Captured<'_, T> {}

impl<T: Value + ?Sized> AsValue for Captured<'_, T> {
    fn append(&self, markdown: &mut Markdown, formatted: Arguments<'_>, spec: Spec<'_>) {
        match (spec, T::NATURE) {
            (Spec::None, _) => markdown.push(self.0),
            (_, Nature::Number) => markdown.page.push_formatted_text(formatted),
            (Spec::Padding(pad), Nature::Markup) => {
                // It stays a fragment, padded as the text that it makes by itself would be.
                let mut alone = Markdown {
                    page: Page::default(),
                    site: markdown.site,
                };
                alone.push(self.0);
                let width = alone.to_string().chars().count();
                let padded = pad(&"\0".repeat(width));
                markdown.push_trusted(&padded[..padded.find('\0').unwrap_or(0)]);
                markdown.push(alone);
                markdown.push_trusted(padded.rsplit('\0').next().unwrap_or_default());
            }
            _ => markdown.page.push_formatted(formatted),
        }
    }
}
