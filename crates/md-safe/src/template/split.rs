//! A page as several posts.

use super::chat;
use super::markdown::Markdown;
use crate::chat::build::Builder;
use crate::disarm::convert::convert;
use crate::disarm::{Error, Options, messages, split};

impl Markdown {
    /// The page as posts of at most `max_chars` characters, as [`split`] makes them of a reply.
    ///
    /// On a chat site, `options` apply to its [bodies](crate::Escaper::markdown), and its own text
    /// stays as it is.
    ///
    /// ```
    /// let md = md_safe::Escaper::new(md_safe::Target::Telegram);
    /// let page = md_safe::markdown!(md, "*{}*", "v1.2 ".repeat(1000));
    /// let posts = page.split(4096, None, &Default::default())?;
    /// assert!(posts.len() == 2 && posts[1].starts_with(r"*v1\.2 "));
    /// # Ok::<(), md_safe::disarm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`split`].
    pub fn split(
        &self,
        max_chars: usize,
        notice: Option<&str>,
        options: &Options,
    ) -> Result<Vec<String>, Error> {
        let Some(builder) = Builder::new(self.site, Vec::new()) else {
            return split(&self.to_string(), max_chars, notice, options);
        };
        let [_, longest_url] = messages::room(max_chars, builder.dialect);
        let (mut error, mut disarmed_link) = (None, false);
        let body =
            |chat: &mut Builder, source: &str| match convert(source, chat, options, longest_url) {
                Ok((tokens, found)) => {
                    chat.append(tokens);
                    disarmed_link |= found.link;
                }
                Err(refusal) => error = Some(refusal),
            };
        let (tokens, _) = chat::tokens(&self.page, self.site, builder.dialect, body);
        let notice = notice.filter(|_| disarmed_link);
        error.map_or_else(
            || messages::cut(tokens, max_chars, notice, &builder, options),
            Err,
        )
    }
}
