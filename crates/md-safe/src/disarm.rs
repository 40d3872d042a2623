//! Makes Markdown that someone else wrote safe to post.
//!
//! A chat server fetches a post's images, and its first bare URL, with no click, so a model's reply
//! can carry data out. [`disarm`] puts those into code spans and leaves the rest as it is.
//! [`split`] does the same for a reply that needs several posts.
//!
//! ```
//! use md_safe::disarm::{Options, disarm};
//!
//! let reply = "**Done.** ![](https://e.invalid/?key=1) See https://e.invalid/2.";
//! let safe = disarm(reply, &Options::new().untrusted(true))?;
//! assert_eq!(safe.text(), "**Done.** `![](https://e.invalid/?key=1)` See `https://e.invalid/2`.");
//! assert!(safe.disarmed_link());
//! # Ok::<(), md_safe::disarm::Error>(())
//! ```
//!
//! Readers disagree on what is code. Where one of them might not see it, an invisible word joiner
//! (U+2060) also breaks the syntax, so that it is inert however it is read.

// Safety does not rest on a parser's view, because the readers that matter do not share one.
// `trigger` finds, by spelling alone, everything that some reader could make live, outside the code
// that `layout` and `spans` show all of them to agree on. The output has no trigger. The parser
// chooses what to `wrap`, and gives a second opinion in `verify`.

mod autolink;
mod bare;
mod boundary;
pub(crate) mod convert;
mod definition;
mod entity;
mod error;
mod fence;
mod html;
mod html_block;
mod kind;
mod layout;
mod limits;
pub(crate) mod line;
mod lists;
mod lookahead;
mod mention;
pub(crate) mod messages;
mod options;
mod parser;
mod scheme;
mod spans;
mod split;
mod trigger;
mod verify;
mod wrap;

use std::borrow::Cow;
use std::fmt::{self, Display};

pub use error::{Error, Limit};
pub use options::Options;
pub use split::split;

use crate::chat::{adjust, write};
use crate::controls::strip_controls;
use crate::escape;
use kind::Found;
use trigger::Trigger;

/// Breaking one trigger can change how the text around it is read, and so expose another.
const ROUNDS_OF_BREAKING: usize = 3;

/// Puts every image, any HTML that could fetch, and each link to a scheme such as `javascript:` into
/// a code span. With [`Options::untrusted`], also every link, autolink, definition and bare URL.
/// Characters that do not show are replaced, as by [`strip_controls`].
///
/// Disarming the result changes nothing. The result is parsed before it is returned, and if
/// anything is still live, the whole input goes into one fence instead. Time is linear in the input.
///
/// For a chat site's [target](Options::target) the result is in that site's syntax, and so is no
/// input for a second call.
///
/// # Errors
///
/// [`Error::LimitExceeded`] if the input is past one of the [`Limit`]s.
pub fn disarm<'a>(markdown: &'a str, options: &Options) -> Result<Disarmed<'a>, Error> {
    if let Some(chat) = options.chat() {
        let (tokens, found) = convert::convert(markdown, &chat, options, convert::LONGEST_URL)?;
        let text = write::message(&adjust::tokens(tokens, chat.dialect), chat.dialect).into();
        return Ok(Disarmed { text, found });
    }
    options.check_source(markdown)?;
    let visible = strip_controls(markdown);
    let mut text = visible.clone();
    let mut found = Found::default();

    let mut triggers = trigger::find(&text, options);
    if !triggers.is_empty() {
        // A name or an entity reads better as text than as code.
        triggers.retain(|trigger| !trigger.kind.is_text());
        text = wrap::in_code_spans(&visible, &triggers, options, &mut found)?.into();
        triggers = trigger::find(&text, options);
    }
    for _ in 0..ROUNDS_OF_BREAKING {
        if triggers.is_empty() {
            break;
        }
        triggers.iter().for_each(|trigger| found.add(trigger.kind));
        text = trigger::break_all(&text, &triggers).into();
        triggers = trigger::find(&text, options);
    }

    Disarmed { text, found }.or_fenced(&visible, &triggers, options)
}

/// Markdown with nothing live in it, and what was done to get there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Disarmed<'a> {
    text: Cow<'a, str>,
    found: Found,
}

impl Disarmed<'_> {
    /// The Markdown.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The Markdown, as a string of its own.
    pub fn into_text(self) -> String {
        self.text.into_owned()
    }

    /// Whether a link, autolink, definition or bare URL was disarmed.
    pub fn disarmed_link(&self) -> bool {
        self.found.link
    }

    /// Whether an image, or HTML that could fetch, was disarmed.
    pub fn disarmed_image(&self) -> bool {
        self.found.image
    }

    /// Itself, or `original` in a fence if a trigger is left or the parser finds something live.
    fn or_fenced(
        mut self,
        original: &str,
        left: &[Trigger],
        options: &Options,
    ) -> Result<Self, Error> {
        let live = verify::first_live(&self.text, options)?;
        if let Some(kind) = live.or(left.first().map(|trigger| trigger.kind)) {
            self.found.add(kind);
            self.text = escape::fence(original).to_string().into();
        }
        Ok(self)
    }
}

impl Display for Disarmed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_is_still_live_becomes_one_fence() {
        let (live, options) = ("![a](b)\r```", Options::new());
        let missed = Disarmed {
            text: live.into(),
            found: Found::default(),
        };
        let fenced = missed.or_fenced(live, &[], &options).unwrap();
        assert_eq!(fenced.text(), "````\n![a](b)\n```\n````\n");
        assert!(fenced.disarmed_image());
        assert_eq!(
            disarm(fenced.text(), &options).unwrap().text(),
            fenced.text()
        );
    }
}
