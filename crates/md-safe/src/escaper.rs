//! The escapers for one target.

use crate::escape::{Context, Destination, Escaped, Fence, Link, Quote, Style};
use crate::target::{Site, Target};

/// Writes values for one [`Target`], changing only what would act there.
///
/// Each method is for one place that a value can land, and returns a [`Display`](std::fmt::Display)
/// value. The page shows the value's text, [folded](crate::escape#folding) onto one line.
///
/// ```
/// use md_safe::{Escaper, Target};
///
/// let md = Escaper::new(Target::Model);
/// assert_eq!(md.cell("Vec<T> | #12 by @ann").to_string(), r"Vec\<T> \| #12 by @ann");
/// ```
///
/// # URLs
///
/// [`Github`](Target::Github) and [`Mattermost`](Target::Mattermost) keep a URL inert with a word
/// joiner, and [`Gitlab`](Target::Gitlab) with a backslash. On the other targets it can be copied,
/// and may link to itself. A bare URL takes in
/// everything up to the next space, so one that could run on into an escape, or past the end of the
/// value, is written `<https://…>` or `www\.…`.
///
/// # Brackets
///
/// Except on Mattermost and GitLab, a plain pair such as `#[cfg] x` stays. If your page defines a link of that
/// name, the pair leads there; [`escape::text`](crate::escape::text) stops that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Escaper {
    pub(crate) site: &'static Site,
}

impl Escaper {
    /// The escaper for `target`.
    pub const fn new(target: Target) -> Self {
        let site = target.site();
        Self { site }
    }

    /// Text in a paragraph, a list item or emphasis. A blank value writes nothing.
    pub fn text(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Text, self.site)
    }

    /// Text in a table cell, in a row that starts with a pipe.
    pub fn cell(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Cell, self.site)
    }

    /// Text in a heading. You write the `#`.
    pub fn heading(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Heading, self.site)
    }

    /// Text between the brackets of a link or an image. A blank value writes `…`.
    pub fn label(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Label, self.site)
    }

    /// A title or a commit subject, in a paragraph, a list item, a heading or a cell.
    ///
    /// It keeps its code spans, emphasis and issue numbers, and nothing else acts. A span that holds
    /// a pipe shows as text. On GitHub and GitLab, the word of `fixes #12` gets a joiner after it, so
    /// that the issue is linked and not closed.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Github);
    /// let subject = md.inline("Fix `Vec<T>` in *all* <b>s (#12)");
    /// assert_eq!(subject.to_string(), r"Fix `Vec<T>` in *all* \<b>s (#12)");
    /// ```
    pub fn inline(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Inline, self.site)
    }

    /// Text inside HTML: in an element, a comment, or a quoted attribute that holds no URL or script.
    pub fn html(self, value: &str) -> Escaped<'_> {
        Escaped::prose(value, Context::Html, self.site)
    }

    /// A code span, with its delimiters. Keep a space between it and any other backtick.
    pub fn code(self, value: &str) -> Escaped<'_> {
        Escaped::new(value, Style::Code, self.site)
    }

    /// A code span in a table cell, with its delimiters.
    ///
    /// A value that backticks cannot hold there is written as `<code>`, or on Mattermost as text.
    pub fn code_cell(self, value: &str) -> Escaped<'_> {
        Escaped::new(value, Style::CodeCell, self.site)
    }

    /// A fenced code block, with its delimiters and a final newline. Write it at the margin.
    pub fn fence(self, body: &str) -> Fence<'_> {
        Fence::new(body, "", self.site)
    }

    /// A [`fence`](Self::fence) that names its language, as [`escape::fence_with_language`](crate::escape::fence_with_language) does.
    ///
    /// A language that the target would run or draw, such as `mermaid`, is left out. Use that
    /// function for a diagram of your own.
    pub fn fence_with_language<'a>(self, body: &'a str, language: &'a str) -> Fence<'a> {
        Fence::new(body, language, self.site)
    }

    /// A block quote that keeps the value's lines, and a blank line. Write it at the margin.
    pub fn quote(self, body: &str) -> Quote<'_> {
        Quote::new(body, self.site)
    }

    /// A whole link. With a blank or unsafe URL it writes only the label, and with a blank label
    /// the URL takes its place.
    pub fn link<'a>(self, label: &'a str, url: &'a str) -> Link<'a> {
        Link::new(label, url, self.site)
    }

    /// A URL, or the end of one, between the parentheses of a link or after a bare URL of your own.
    ///
    /// It passes the schemes that [`escape::destination`](crate::escape::destination) does.
    pub fn destination(self, url: &str) -> Destination<'_> {
        Destination::new(url, self.site)
    }

    /// Text between the double quotes of `[label](url "title")`.
    pub fn link_title(self, value: &str) -> Escaped<'_> {
        Escaped::new(value, Style::LinkTitle, self.site)
    }

    /// A whole string of YAML or TOML front matter, with its quotes.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Mdx);
    /// assert_eq!(format!("title: {}", md.front_matter("A: \"b\"")), r#"title: "A: \"b\"""#);
    /// ```
    pub fn front_matter(self, value: &str) -> Escaped<'_> {
        Escaped::new(value, Style::FrontMatter, self.site)
    }
}
