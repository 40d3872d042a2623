//! CommonMark that md-safe converts and splits, on the parsers of chat sites.

use std::collections::BTreeMap;

use fastrand::Rng;
use md_safe::disarm::{Options, disarm, split};
use md_safe::{Escaper, Target, markdown};
use pulldown_cmark::Event;

use super::Result;
use super::chat_values::{SITES, SYNTAX, counts, templates};
use super::message::Message;
use super::renderers::Renderers;
use super::tally::Tally;

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "%", "%\n%", "# %", "#### %", "- %\n- %\n  - %", "1. %\n\n   %\n2. %", "> %\n>\n> - %", "> # %\n> ```\n> %\n> ```\n> %",
    "```sh\n%\n%\n```", "- ```\n  %\n  ```", "| % | b |\n|-|-|\n| % | c |\n| d | % |", "- > %\n  > %", "---",
];

#[rustfmt::skip]
const INLINES: &[&str] = &[
    "%", "% and ", "**%**", "*%*", "***a%b***", "~~a%b~~", "**a *b%c* `%` d**", "`%`", "a*b*c**d**", "**a\nb**",
    "[%](https://ok.example/a_(b)?c&d)", "**[*%* `b`](https://ok.example/)**", "![%](https://e.invalid/)", "some more words, ",
];

fn reply(rng: &mut Rng) -> String {
    fn filled(
        rng: &mut Rng,
        forms: &[&str],
        most: usize,
        part: fn(&mut Rng) -> String,
        end: &str,
    ) -> String {
        let mut text = String::new();
        for _ in 0..rng.usize(1..=most) {
            for (index, own) in forms[rng.usize(..forms.len())].split('%').enumerate() {
                text.extend([&if index > 0 { part(rng) } else { String::new() }, own]);
            }
            text.push_str(end);
        }
        text
    }
    let line = |rng: &mut Rng| {
        filled(
            rng,
            INLINES,
            3,
            |rng| filled(rng, SYNTAX, 2, |_| String::new(), ""),
            "",
        )
    };
    filled(rng, BLOCKS, 4, line, "\n\n")
}

pub(super) fn check(renderers: &Renderers, documents: &[String], rng: &mut Rng) -> Result<bool> {
    let replies = Vec::from_iter(documents.iter().flat_map(|it| [it.clone(), reply(rng)]));
    let mut passed = true;
    for (profile, target) in SITES {
        let (md, mut sources, mut cases) = (Escaper::new(target), Vec::new(), Vec::new());
        for reply in &replies {
            let (is_untrusted, max_chars) = (rng.bool(), rng.usize(40..200));
            let options = Options::new().target(target).untrusted(is_untrusted);
            let page = markdown!(md, "Bot: {} end", md.markdown(reply));
            for (posts, max_chars) in [
                (vec![disarm(reply, &options)?.into_text()], usize::MAX),
                (split(reply, max_chars, None, &options)?, max_chars),
                (page.split(max_chars, None, &options)?, max_chars),
            ] {
                let start = sources.len();
                sources.extend(posts.into_iter().filter(|it| !it.is_empty()));
                cases.push((reply, start..sources.len(), max_chars, is_untrusted));
            }
        }
        // In any other place, a body or a title has only to be accepted.
        let first_placed = sources.len();
        for reply in &replies {
            let template = templates(target)[rng.usize(..templates(target).len())];
            let value = if rng.bool() {
                md.markdown(reply)
            } else {
                md.title(reply)
            };
            let page = md.finish(&template.replace("{u}", "a").replace("{}", &md.mark(value)))?;
            sources.push(page.to_string());
            sources.extend(page.split(rng.usize(150..300), None, &Options::new())?);
        }
        let messages = renderers.messages(profile, &sources)?;
        let mut tally = Tally::default();
        for (source, message) in sources.iter().zip(&messages).skip(first_placed) {
            tally.verdict(source, message.refused.as_deref());
        }
        for (reply, range, max_chars, is_untrusted) in cases {
            let (sources, messages) = (&sources[range.clone()], &messages[range]);
            let fault = sources.iter().zip(messages).find_map(|(source, message)| {
                let counted = if target == Target::Discord {
                    source
                } else {
                    &message.text
                };
                let is_long = counted.chars().count() > max_chars;
                let fault = is_long
                    .then(|| "it is too long".into())
                    .or(fault(message, is_untrusted));
                Some(format!("{}: {source:?}", fault?))
            });
            let fault = fault.or_else(|| {
                Some(format!(
                    "{:?} is lost from {sources:?}",
                    lost(reply, messages)?
                ))
            });
            tally.verdict(reply, fault.as_deref());
        }
        passed &= tally.report(&format!("replies on {profile}"));
    }
    Ok(passed)
}

fn fault(message: &Message, is_untrusted: bool) -> Option<String> {
    let live = message.spans.iter().find(|it| match it.kind.as_str() {
        "mention" | "spoiler" | "widget" | "underline" | "subtext" | "shortcode" | "bare-url" => {
            true
        }
        kind => is_untrusted && kind == "link",
    });
    let empty = (message.text.trim().is_empty()).then(|| "it is empty".into());
    (message.refused.clone().or(empty)).or(live.map(|it| format!("it has a {}", it.kind)))
}

/// A character that `reply` shows more often than `messages` do.
fn lost(reply: &str, messages: &[Message]) -> Option<char> {
    let mut balance = BTreeMap::<char, isize>::new();
    let mut add = |text: &str, step| {
        (text.chars().filter(|&c| counts(c))).for_each(|c| *balance.entry(c).or_default() += step)
    };
    let options =
        pulldown_cmark::Options::ENABLE_TABLES | pulldown_cmark::Options::ENABLE_STRIKETHROUGH;
    let source = md_safe::strip_controls(reply)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    for event in pulldown_cmark::Parser::new_ext(&source, options) {
        if let Event::Text(text) | Event::Code(text) | Event::Html(text) = event {
            add(&text, 1);
        }
    }
    // In a URL, Discord gets `%40everyone`.
    messages
        .iter()
        .for_each(|it| add(&it.text.replace("%40", "%40@"), -1));
    balance.into_iter().find(|it| it.1 > 0).map(|it| it.0)
}
