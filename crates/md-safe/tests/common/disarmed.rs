//! What must hold for any input to `disarm` and `split`. The fuzz target checks the same.

use comrak::nodes::NodeValue;
use md_safe::disarm::{Error, Options, disarm, split};

const ALLOWED: &str = "https://ok.example";

pub(crate) fn assert_holds(markdown: &str, untrusted: bool, max_chars: usize) -> Result<(), Error> {
    let options = Options::new().untrusted(untrusted).allow_origin(ALLOWED)?;
    let once = disarm(markdown, &options)?;
    assert_inert(once.text(), untrusted);
    assert_eq!(disarm(once.text(), &options)?.text(), once.text());
    for post in split(markdown, max_chars, Some("_Links are off._"), &options)? {
        assert!(post.chars().count() <= max_chars, "too long: {post:?}");
        assert_inert(&post, untrusted);
    }
    Ok(())
}

/// Asks comrak, which `disarm` does not use.
fn assert_inert(markdown: &str, untrusted: bool) {
    let mut options = comrak::Options::default();
    options.extension.autolink = true;
    options.extension.footnotes = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    let is_allowed = |url: &str| url.to_ascii_lowercase().starts_with(ALLOWED);
    let has_image = |html: &str| html.to_ascii_lowercase().contains("<img ");

    let arena = comrak::Arena::new();
    for node in comrak::parse_document(&arena, markdown, &options).descendants() {
        let value = &node.data().value;
        let is_live = match value {
            NodeValue::Image(image) => !is_allowed(&image.url),
            NodeValue::Link(link) if untrusted => !is_allowed(&link.url),
            NodeValue::Link(link) => link.url.starts_with("data:"),
            NodeValue::Text(text) => text.contains(['\x1b', '\u{202e}']),
            NodeValue::HtmlBlock(block) => has_image(&block.literal),
            NodeValue::HtmlInline(html) => has_image(html),
            _ => false,
        };
        assert!(!is_live, "{value:?} is live in {markdown:?}");
    }
}
