//! A page for a chat site.

use md_safe_places::Danger;

use super::page::{Kind, Page};
use crate::chars::{self, JOINER};
use crate::chat::build::Builder;
use crate::chat::dialect::Dialect;
use crate::chat::token::{self, Open, Style, Token};
use crate::chat::{adjust, read};
use crate::target::Site;

/// The page's tokens, and the first value that has no safe place. `body` makes those of a body.
pub(super) fn tokens<'a>(
    page: &'a Page,
    site: &'static Site,
    dialect: &'static Dialect,
    mut body: impl FnMut(&mut Builder, &str),
) -> (Vec<Token<'a>>, Option<(usize, Danger)>) {
    let values = Vec::from_iter((0..page.count()).map(|index| page.value(index)));
    let reading = read::template(&page.text, values, site, dialect);
    let mut marked = (reading.values.iter())
        .filter(|[_, index]| matches!(page.kind(*index), Kind::Title | Kind::Body))
        .peekable();
    let (mut tokens, mut open) = (Vec::with_capacity(reading.tokens.len()), Open::default());
    for (at, token) in reading.tokens.iter().enumerate() {
        open.pass(token);
        let index = marked.next_if(|it| it[0] == at).map(|it| it[1]);
        let index = index.filter(|_| !open.has(Style::is_code) && !chars::is_blank(&token.text));
        match index.and_then(|it| {
            Some((
                it,
                Builder::new(site, open.0.iter().map(|it| it.0).collect())?,
            ))
        }) {
            Some((index, mut builder)) => {
                match page.kind(index) {
                    Kind::Title => builder.title(&token.text),
                    _ => body(&mut builder, &token.text),
                }
                tokens.push(Token::new(token::Kind::Value, ""));
                tokens.extend(builder.finish());
            }
            None => tokens.push(token.clone()),
        }
    }
    let mut tokens = adjust::tokens(tokens, dialect);
    // A message that shows nothing is refused.
    if page.count() > 0 && tokens.iter().all(|it| chars::is_blank(it.shown())) {
        tokens.push(Token::new(token::Kind::Value, JOINER.to_string()));
    }
    (tokens, reading.danger)
}

/// A body that is too intricate goes into a fence.
pub(super) fn body(chat: &mut Builder, source: &str) {
    #[cfg(feature = "disarm")]
    {
        use crate::disarm::convert::{LONGEST_URL, convert};
        use crate::disarm::{Limit, Options};

        let options = Options::new().limit(Limit::InputSize, usize::MAX);
        if let Ok((tokens, _)) = convert(source, chat, &options, LONGEST_URL) {
            return chat.append(tokens);
        }
    }
    chat.fence(source, "");
}
