//! Compares the judge's readers for chat sites with the sites' own parsers, on generated messages.

use fastrand::Rng;
use md_gate_judge::{Kind, Limits, NodeRef, Origin, Profile, Reading};

use super::Result;
use super::message::{Message, Span};
use super::renderers::Renderers;
use super::tally::Tally;

/// How messages are made for one profile.
struct Site {
    profile: Profile,
    /// What opens a span, and what closes it.
    pairs: &'static [(&'static str, &'static str)],
    /// What is put in as it is, beside [`MARKS`].
    pieces: &'static [&'static str],
    /// Of a thousand messages, how many may be read otherwise.
    may_differ: usize,
}

#[rustfmt::skip]
const WORDS: &[&str] = &["a", "word", "B", "12", "é", "語", "🦀", " ", " ", " ", ", ", "\n", "\n", "\n\n", "\r\n", "\t"];

const MARKS: &[u8] = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\r";

/// They take the place of a `U`.
#[rustfmt::skip]
const ADDRESSES: &[&str] = &[
    "https://a.example/", "https://a.example/b_c_d?e=1&f=2", "http://a.example:8080/(b)", "HTTPS://A.example",
    "https://u:p@a.example", "https://a", "https://a b.example", "https://a.example:x", "https://[::1]/", "https://語.example",
    "a.example", "a.example/b", "b", "", "/b", "//a.example", "ftp://a.example", "javascript:x", "mailto:a@b.example",
    "tel:12", "tg://user?id=1", "tg://user?id=x", "tg:resolve?domain=a", "tg://", "tg://emoji?id=1", "tg://time?unix=1&format=r",
];

#[rustfmt::skip]
const SITES: [Site; 4] = [
    Site {
        profile: Profile::Telegram,
        pairs: &[
            ("*", "*"), ("_", "_"), ("__", "__"), ("~", "~"), ("||", "||"), ("`", "`"), ("```", "```"), ("```\n", "\n```"),
            ("```js\n", "```"), ("[", "](U)"), ("[", "]"), ("![", "](U)"), ("![", "](tg://emoji?id=1)"), ("\n>", "\n"),
            ("\n>", "\n>b"), ("\n**>", "||\n"), (">", "||"),
        ],
        pieces: &["\\.", "\\-", "\\\\", "\\*", "\\_", "\\`", "\\)", "\\>", "\\\n", "\\é", "[a\\.example]", "**", "\n>"],
        may_differ: 0,
    },
    Site {
        profile: Profile::TelegramLegacy,
        pairs: &[
            ("*", "*"), ("_", "_"), ("`", "`"), ("```", "```"), ("```\n", "\n```"), ("```js\n", "```"), ("[", "](U)"),
            ("[", "]"), ("[", "](U"),
        ],
        pieces: &["\\*", "\\_", "\\`", "\\[", "\\]", "\\\\", "[U]", "**", "snake_case"],
        may_differ: 0,
    },
    Site {
        profile: Profile::TelegramHtml,
        pairs: &[
            ("<b>", "</b>"), ("<STRONG >", "</strong\n>"), ("<i>", "</>"), ("<em x y=z>", "</em>"), ("<u>", "</u>"),
            ("<ins>", "</ins>"), ("<s>", "</s>"), ("<del>", "</del>"), ("<strike>", "</strike>"), ("<code>", "</code>"),
            ("<pre>", "</pre>"), ("<code class=\"language-js\">", "</code>"), ("<tg-spoiler>", "</tg-spoiler>"),
            ("<pre><code class='language-c'>", "</code></pre>"), ("<span class=\"tg-spoiler\">", "</span>"),
            ("<a href=\"U\">", "</a>"), ("<a href = 'U'>", "</a>"), ("<a href=a.example>", "</a>"), ("<a>", "</a>"),
            ("<blockquote>", "</blockquote>"), ("<blockquote expandable>", "</blockquote>"),
            ("<tg-emoji emoji-id=\"1\">", "</tg-emoji>"), ("<tg-time unix=\"1\" format=\"wd\">", "</tg-time>"),
        ],
        pieces: &[
            "&lt;", "&gt;", "&amp;", "&quot;", "&lt", "&ltx", "&nbsp;", "&apos;", "&#60;", "&#x1F980;", "&#0;", "&#xd800;",
            "&#1114112;", "&#", "<a>U</a>", "<br>", "<span>", "</b>",
        ],
        may_differ: 0,
    },
    Site {
        profile: Profile::Discord,
        pairs: &[
            ("*", "*"), ("**", "**"), ("***", "***"), ("_", "_"), ("__", "__"), ("~~", "~~"), ("||", "||"), ("`", "`"),
            ("``", "``"), ("```", "```"), ("```\n", "\n```"), ("```js\n", "\n```"), ("[", "](U)"), ("[", "](https://a.example/)"),
            ("[", "](<U> \"t\")"), ("\n# ", "\n"), ("\n### ", ""), ("\n-# ", "\n"), ("\n> ", "\n"), ("\n>>> ", ""),
            ("\n- ", "\n- b"), ("\n1. ", "\n  "), ("\n  * ", ""),
        ],
        pieces: &[
            "\\*", "\\_", "\\`", "\\\\", "\\|", "\\[", "\\<", "\\@", "\\:", "snake_case", "U", " U ", "<U>", "@everyone", "@here",
            "<@1>", "<@&1>", "<#1>", "<t:1:R>", "<:a_b:1>", "</a b:1>", "<a@b.example>", "<+12>", "<T>", ":smile:", "¯\\_(ツ)_/¯",
        ],
        may_differ: 5,
    },
];

pub(super) fn check(renderers: &Renderers, rng: &mut Rng, cases: usize) -> Result<bool> {
    let mut passed = true;
    for site in &SITES {
        let sources = Vec::from_iter((0..cases).map(|_| site.message(rng)));
        let messages = renderers.messages(site.profile.name(), &sources)?;
        let refused = messages.iter().filter(|it| it.refused.is_some()).count();
        let mut tally = Tally::allowing(cases * site.may_differ / 1000);
        for (source, real) in sources.iter().zip(messages) {
            let reading = Reading::new(source.clone(), site.profile, &Limits::default())?;
            let [own, real] = [message_of(&reading), real].map(|it| site.comparable(it));
            let difference = (own != real).then(|| format!("{own:?}, not {real:?}"));
            tally.verdict(source, difference.as_deref());
        }
        let name = format!(
            "{} read otherwise than by its parser, which refuses {refused}",
            site.profile
        );
        passed &= tally.report(&name) && refused < cases * 3 / 4;
    }
    Ok(passed)
}

/// A span's start, its end, and its kind with its detail.
type Named = (usize, usize, String);

impl Site {
    /// Well-formed spans, and then a few marks put in or characters taken out anywhere.
    fn message(&self, rng: &mut Rng) -> String {
        let mut text = String::new();
        self.push_content(rng, &mut text, 3);
        let mut characters = Vec::from_iter(text.chars());
        for _ in 0..rng.usize(..5).saturating_sub(2) {
            let at = rng.usize(..=characters.len());
            match rng.bool() && at < characters.len() {
                true => _ = characters.remove(at),
                false => characters.insert(at, MARKS[rng.usize(..MARKS.len())].into()),
            }
        }
        String::from_iter(characters)
    }

    fn push_content(&self, rng: &mut Rng, text: &mut String, depth: usize) {
        let filled = |rng: &mut Rng, piece: &str| {
            piece.replace('U', ADDRESSES[rng.usize(..ADDRESSES.len())])
        };
        for _ in 0..rng.usize(depth / 2..=depth + 2) {
            match rng.usize(..10) {
                0..3 if depth > 0 => {
                    let (opener, closer) = self.pairs[rng.usize(..self.pairs.len())];
                    *text += &filled(rng, opener);
                    self.push_content(rng, text, depth - 1);
                    *text += &filled(rng, closer);
                }
                3 | 4 => {
                    let piece = self.pieces[rng.usize(..self.pieces.len())];
                    *text += &filled(rng, piece);
                }
                _ => *text += WORDS[rng.usize(..WORDS.len())],
            }
        }
    }

    /// The text and its spans, or nothing for a refusal. An address counts by its origin.
    fn comparable(&self, message: Message) -> Option<(String, Vec<Named>)> {
        let mut spans = Vec::new();
        for Span {
            start,
            end,
            kind,
            detail,
        } in message.spans
        {
            let name = match &*kind {
                // The tree has these as text.
                "bare-url" | "shortcode" => continue,
                "mention" if self.profile != Profile::Discord => "link tg:user".to_owned(),
                "link" => format!("link {}", origin_of(&detail)),
                _ => format!("{kind} {detail}"),
            };
            // Discord's parser cuts a style at the end of each line, so there each character counts alone.
            let characters = message.text[start..end]
                .char_indices()
                .filter(|it| !"\r\n".contains(it.1));
            match self.profile {
                Profile::Discord => {
                    spans.extend(characters.map(|(at, _)| (start + at, 0, name.clone())))
                }
                _ => spans.push((start, end, name)),
            }
        }
        spans.sort();
        message.refused.is_none().then_some((message.text, spans))
    }
}

/// TDLib writes a host in lower case, and always after two slashes.
fn origin_of(address: &str) -> String {
    let address = address
        .to_lowercase()
        .replace("tg://", "tg:")
        .replace("tg:", "tg://");
    Origin::of(&address).map_or(String::new(), |it| it.to_string())
}

fn message_of(reading: &Reading) -> Message {
    let tree = reading.reference_tree();
    let mut message = Message {
        refused: tree.refusal().map(str::to_owned),
        ..Message::default()
    };
    push_node(&mut message, tree.root());
    message
}

fn push_node(message: &mut Message, node: NodeRef<'_>) {
    let start = message.text.len();
    node.children().for_each(|child| push_node(message, child));
    let kind = match node.kind() {
        // The reader puts joiners around an escaped colon.
        Kind::Text => {
            return message
                .text
                .push_str(&node.literal().replace('\u{2060}', ""));
        }
        Kind::Document | Kind::Paragraph | Kind::Destination | Kind::Info => return,
        Kind::Link if node.is_dead_link() => return,
        Kind::Strong => "bold".to_owned(),
        Kind::Emphasis => "italic".to_owned(),
        kind => format!("{kind:?}").to_lowercase(),
    };
    let detail = node.child(Kind::Destination).or(node.child(Kind::Info));
    message.spans.push(Span {
        start,
        end: message.text.len(),
        kind,
        detail: detail.map_or("", NodeRef::literal).to_owned(),
    });
}
