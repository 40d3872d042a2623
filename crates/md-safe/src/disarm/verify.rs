//! A parser's opinion of the output.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::html::Tags;
use super::kind::Kind;
use super::parser::{self, ParserInput};
use super::{Error, Options};

/// The first thing in `text` that `options` forbid and a CommonMark reader makes live.
pub(super) fn first_live(text: &str, options: &Options) -> Result<Option<Kind>, Error> {
    let source = ParserInput::new(text);
    let mut live = None;
    let mut block = String::new();
    parser::walk(source.events(), &options.limits, |event, _| {
        live = live.or(match event {
            Event::Start(Tag::Image { dest_url, .. }) if !options.allows(&dest_url) => {
                Some(Kind::Image)
            }
            Event::Start(Tag::Link { dest_url, .. })
                if options.distrusts(&dest_url) && !options.allows(&dest_url) =>
            {
                Some(Kind::Link)
            }
            Event::Html(line) => {
                block.push_str(&line);
                None
            }
            Event::End(TagEnd::HtmlBlock) => first_live_tag(&std::mem::take(&mut block), options),
            Event::InlineHtml(html) => first_live_tag(&html, options),
            _ => None,
        });
    })?;
    Ok(live)
}

fn first_live_tag(html: &str, options: &Options) -> Option<Kind> {
    let mut tags = Tags::new(html, !options.untrusted, false);
    html.match_indices('<').find_map(|(at, _)| tags.judge(at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_live_form_is_seen() {
        let options = Options::new().untrusted(true);
        for (text, expected) in [
            ("![a](b)", Some(Kind::Image)),
            ("[a]\n\n[a]: b", Some(Kind::Link)),
            ("a <img src=b>", Some(Kind::Tag)),
            ("<div\nstyle=a>", Some(Kind::Tag)),
            ("```\r```\r<a href=b>", Some(Kind::Anchor)),
            ("`![a](b)` <b>", None),
        ] {
            assert_eq!(first_live(text, &options), Ok(expected), "{text:?}");
        }
    }
}
