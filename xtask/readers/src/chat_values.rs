//! md-safe's values, on the parsers of chat sites: each shows as typed, in its place's styles.

use std::collections::BTreeSet;

use fastrand::Rng;
use md_safe::{Escaper, Target};

use super::Result;
use super::message::Message;
use super::renderers::Renderers;
use super::tally::Tally;

pub(super) const SITES: [(&str, Target); 4] = [
    ("telegram", Target::Telegram),
    ("telegram-legacy", Target::TelegramLegacy),
    ("telegram-html", Target::TelegramHtml),
    ("discord", Target::Discord),
];

#[rustfmt::skip]
pub(super) const SYNTAX: &[&str] = &[
    "||", "||a||", "> ", ">>> ", "-# ", "# ", "- ", "1. ", "\n", "@everyone", "@here", "@", "everyone", "<@1>", "<@&1>",
    "<#1>", "<t:1>", "<:a:1>", "<!here>", "[a](tg://user?id=1)", "tg://user?id=1", "<tg-spoiler>", "&lt", "__a__",
    "discord.gg/a", "https://e.invalid/", "_", "*", "`", "```", "\\", "]", "smile", ":", "", " ", "😀",
];

/// `{}` is a value that shows, and `{u}` one in a link's address.
#[rustfmt::skip]
pub(super) fn templates(target: Target) -> &'static [&'static str] {
    match target {
        Target::Telegram => &[
            "{}", "{}{}", "a {} b\n{}", "*{}* _{}_", "__{}__~{}~", "||{}|| _a_{}_b_", "*_{} {}_*", "`{}` `a {}`", "`{}``{}`",
            "```\n{}\n```{}", "```{}```{}", "```sh\n$ {}```", ">{}\n>*{}*\nend", "**>{}\n>a||", "[{}](https://ok.example/{u})",
            "[a]({u}) {}", "\\[{}\\] a\\\\{}", "[{}] {}", "[{}](tg://user?id=1)",
        ],
        Target::TelegramLegacy => &[
            "{}", "{}{}", "a {} b\n{}", "*{}* _{}_", "{}*a*{}`b`", "*[{}] a_{}*", "`{}` `a {}`", "`{}` {}", "```\n{}\n```{}",
            "```{}```{}", "```sh\n$ {}```", "[{}](https://ok.example/{u})", "[a]({u}) {}", "C:\\{}_a_", "[{}] {}",
        ],
        Target::TelegramHtml => &[
            "{}", "a &amp; {} &{}", "<b>{}</b><i>{}</i>", "<code>{}</code>", "<pre>{}\n{}</pre>", "<blockquote>{}</blockquote>",
            "<pre><code class=\"language-sh\">{}</code></pre>", "<a href=\"https://ok.example/{u}\">{}</a>",
            "<a href='{u}' title='{u}'>a</a>{}", "<span class=\"tg-spoiler\">{}</span>",
        ],
        _ => &[
            "{}", "{}{}", "a {} b\n{}", "**{}** _{}_", "__{}__ ~~{}~~", "||{}|| *{}*", "***{} {}***", "`{}` ``a {}``", "`{}` {}",
            "```\n{}\n```{}", "```{}```{}", "```sh\n$ {}```", "> {}\n> **{}**\nend", "# {}\n-# {}", "- {}\n  - {}\n1. a",
            "[{}](https://ok.example/{u})", "[a](<https://ok.example/{u}>) {}", "[{}] ({})", "C:\\{} @{}", "{}_{}", "a <{} > ` {}",
            "#{}\n{} - a", "{}:{}", "[a](https://ok.example/ \"{u}\") {}",
        ],
    }
}

type Writer = fn(Escaper, &str, &str) -> String;

const WRITERS: [Writer; 8] = [
    |md, a, b| format!("a {} {}", md.text(a), md.cell(b)),
    |md, a, b| format!("{}\n{} a", md.heading(a), md.html(b)),
    |md, a, b| format!("a {} {}", md.code(a), md.code_cell(b)),
    |md, a, b| format!("{}{} a", md.fence(a), md.text(b)),
    |md, a, b| format!("{}{}a", md.fence_with_language(a, "sh"), md.quote(b)),
    |md, a, b| match md == Escaper::new(Target::TelegramHtml) {
        true => format!(
            "<a href=\"https://ok.example/{}\">{}</a>",
            md.destination(b),
            md.label(a)
        ),
        false => format!(
            "[a{}](https://ok.example/{})",
            md.label(a),
            md.destination(b)
        ),
    },
    |md, a, _| format!("a {}", md.link(&format!("a{a}"), "https://ok.example/")),
    |md, a, b| {
        md_safe::markdown!(
            md,
            "{}{} {} a",
            md.quote(a),
            md.code(b),
            md.link("a", "https://ok.example/")
        )
        .into()
    },
];

/// Harmless values, which no parser changes.
const STAND_INS: [&str; 2] = ["Q", "Z"];

pub(super) fn check(renderers: &Renderers, pairs: &[[String; 2]], rng: &mut Rng) -> Result<bool> {
    let mut mixed = |value: &String| {
        let parts = (0..rng.usize(..4)).map(|_| SYNTAX[rng.usize(..SYNTAX.len())]);
        let parts = String::from_iter(parts);
        [value.clone(), parts.clone() + value, parts][rng.usize(..3)].replace(['Q', 'Z'], "")
    };
    let pairs = Vec::from_iter(pairs.iter().map(|it| it.each_ref().map(&mut mixed)));
    let mut passed = true;
    for (profile, target) in SITES {
        let md = Escaper::new(target);
        // For each place: what it was before md-safe, with a raw value, and then with each pair.
        let mut sources = Vec::new();
        for template in templates(target) {
            let raw = |values: [&str; 2]| {
                fill(template, values, String::new(), |page, text, _| {
                    page.push_str(text)
                })
            };
            sources.extend([raw(STAND_INS), raw(["*`<b>\n> ||", "_]<"])]);
            sources.extend(pairs.iter().map(|[a, b]| {
                let page = fill(
                    template,
                    [a, b],
                    md.trusted(""),
                    |page, text, is_own| match is_own {
                        true => page.push_trusted(text),
                        false => page.push(text),
                    },
                );
                page.to_string()
            }));
        }
        for write in WRITERS {
            sources.extend([write(md, STAND_INS[0], STAND_INS[1]), String::new()]);
            sources.extend(pairs.iter().map(|[a, b]| write(md, a, b)));
        }
        let messages = renderers.messages(profile, &sources)?;
        let (mut tally, mut raw_faults) = (Tally::default(), 0);
        for (sources, messages) in
            (sources.chunks(pairs.len() + 2)).zip(messages.chunks(pairs.len() + 2))
        {
            let clean = &messages[0];
            raw_faults += usize::from(
                !sources[1].is_empty()
                    && fault(clean, &messages[1], ["*`<b>\n> ||", "_]<"]).is_some(),
            );
            for ((source, message), [a, b]) in sources.iter().zip(messages).skip(2).zip(&pairs) {
                let fault = fault(clean, message, [a, b])
                    // md-gate: allow it: it goes to a terminal
                    .map(|it| format!("{it}, from {:?} with {a:?} and {b:?}", sources[0]));
                tally.verdict(source, fault.as_deref());
            }
        }
        if raw_faults == 0 {
            tally.fault("", "no fault shows without md-safe");
        }
        passed &= tally.report(&format!("values on {profile}"));
    }
    Ok(passed)
}

fn fill<P>(template: &str, values: [&str; 2], mut page: P, push: impl Fn(&mut P, &str, bool)) -> P {
    for (index, part) in template.split('{').enumerate() {
        let own = part.split_once('}').map_or(part, |it| it.1);
        if index > 0 {
            push(&mut page, values[(index - 1) % 2], false);
        }
        push(&mut page, own, true);
    }
    page
}

/// Whether `c` shows, and is not one that md-safe adds or takes away.
pub(super) fn counts(c: char) -> bool {
    !c.is_whitespace() && !"\u{2060}\u{feff}\u{2424}…".contains(c)
}

/// A character, with the kinds of its spans.
type Styled<'a> = (char, BTreeSet<&'a str>);

/// Each character that counts.
pub(super) fn styled(message: &Message) -> Vec<Styled<'_>> {
    let kinds = |at| {
        let around = message
            .spans
            .iter()
            .filter(move |it| (it.start..it.end).contains(&at));
        around.map(|it| it.kind.as_str()).collect()
    };
    // A label that names another host is followed by the link's.
    let text = message.text.trim_end_matches(" (ok.example)");
    // Legacy Markdown's `label` has no other spelling of a bracket.
    let chars = text
        .char_indices()
        .map(|(at, c)| (at, if c == '］' { ']' } else { c }))
        .filter(|it| counts(it.1));
    chars.map(|(at, c)| (c, kinds(at))).collect()
}

fn fault(clean: &Message, message: &Message, values: [&str; 2]) -> Option<String> {
    if let Some(refusal) = clean.refused.as_ref().or(message.refused.as_ref()) {
        return Some(refusal.clone());
    }
    let mut expected = Vec::new();
    for (c, kinds) in styled(clean) {
        let value = STAND_INS.iter().position(|it| it.starts_with(c));
        let text = value.map_or(c.to_string(), |it| {
            values[it].replace(['\u{b}', '\u{c}', '\u{85}'], "")
        });
        let text = md_safe::strip_controls(&text).into_owned();
        expected.extend(
            text.chars()
                .filter(|&it| counts(it))
                .map(|it| (it, kinds.clone())),
        );
    }
    let shown = styled(message);
    let text = |chars: &[Styled<'_>]| String::from_iter(chars.iter().map(|it| it.0));
    // A link whose host a value chose may be dropped, or followed by that host.
    let is_free = !clean
        .spans
        .iter()
        .any(|it| it.detail.contains("ok.example"));
    let strays = |((c, wanted), (_, found)): &(&Styled<'_>, &Styled<'_>)| {
        // Legacy Markdown leaves a style to write its mark.

        !wanted.is_subset(found) && !"*_`]".contains(*c)
            || found
                .difference(wanted)
                .any(|it| !(is_free && *it == "link" && *c == 'a'))
    };
    let mut links = message.spans.iter().filter(|it| it.kind == "link");
    if message.text.trim().is_empty() || text(&shown) != text(&expected) {
        Some(format!("it shows {:?}", message.text))
    } else if let Some((wanted, found)) = expected.iter().zip(&shown).find(strays) {
        Some(format!("{found:?} should be {wanted:?}"))
    } else {
        let moved = links.find(|it| !is_free && !it.detail.starts_with("https://ok.example/"));
        moved.map(|it| format!("a link leads to {}", it.detail))
    }
}
