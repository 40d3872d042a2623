//! Checks that each writer keeps a page's shape and shows its values as text.

use md_safe::{Card, Inline, Table, escape};
use url::Url;

use super::Result;
use super::page::Page;
use super::renderers::Renderers;
use super::tally::Tally;

/// Harmless values, which take the place of `{a}` and `{b}` on the page to compare with.
const MARKERS: [&str; 2] = ["Qfirst", "Qsecond"];

struct Writer {
    name: &'static str,
    /// Markdown with a place for each of two values.
    template: &'static str,
    write: fn(&str) -> String,
}

macro_rules! writers {
    ($($function:ident: $template:literal,)*) => {
        [$(Writer {
            name: stringify!($function),
            template: $template,
            write: |value| escape::$function(value).to_string(),
        }),*]
    };
}

const ESCAPERS: [Writer; 11] = writers![
    text: "{a}\n\nline\n{b}\n\n- {a}\n- [l](/p) {b} end\n\n> {a}{b}[l](/p)",
    text: "**{a}** and **{b}**: end\n\n{a}{b}\n\n`c`{a} {b}`c`",
    cell: "|{a}|h|\n|-|-|\n|{b}|{a}|\n| {a}{b} | end |",
    heading: "# {a}\n\n## {a}{b}\n\nend",
    label: "[{a}](/p) [{b}{a}](/p)\n\n- [{b}](/p)",
    html: "<details><summary>{a}</summary>\n\nx <b>{b}{a}</b>\n\n</details>",
    destination: "[l]({a}) and [l](https://ok.example/{b})\n\n|h|i|\n|-|-|\n|[l]({b})|x|",
    code: "{a}\n\n- {b} and {a}\n\n# {b}",
    code_cell: "|{a}|h|\n|-|-|\n|{b}|{a}|",
    fence: "{a}\nmiddle\n\n{b}end",
    quote: "{a}middle\n\n{b}end",
];

const COMPOSITES: [Writer; 4] = [
    Writer {
        name: "link",
        template: "{a} and {b}",
        write: |value| escape::link(value, &format!("https://ok.example/{value}")).to_string(),
    },
    Writer {
        name: "fence_with_language",
        template: "{a}\n{b}end",
        write: |value| escape::fence_with_language(value, value).to_string(),
    },
    Writer {
        name: "Table",
        template: "{a}middle\n\n{b}end",
        write: |value| {
            let row = [Inline::from(value), escape::code(value).into()];
            Table::new([value, "h"]).row(row).to_string()
        },
    },
    Writer {
        name: "Card",
        template: "{a}{b}end",
        write: |value| {
            let nested = Card::new(value).code("c", value).fence(value, "");
            let card = Card::new(value).field(value, value).section(value);
            card.quote(value).card(nested).note(value).to_string()
        },
    },
];

pub(super) fn check(renderers: &Renderers, values: &[[String; 2]]) -> Result<bool> {
    // A blank value drops its delimiters, so it has no page to compare with.
    let values = values
        .iter()
        .map(|pair| pair.each_ref().map(String::as_str));
    let values: Vec<_> = values
        .filter(|pair| !pair.map(shown).contains(&String::new()))
        .collect();
    let mut passed = true;
    for writer in ESCAPERS.iter().chain(&COMPOSITES) {
        passed &= check_writer(renderers, writer, &values)?;
    }
    Ok(passed)
}

fn check_writer(renderers: &Renderers, writer: &Writer, values: &[[&str; 2]]) -> Result<bool> {
    let clean = fill(writer.template, ["{a}", "{b}"], MARKERS.map(writer.write));
    let escaped = values
        .iter()
        .map(|pair| fill(writer.template, ["{a}", "{b}"], pair.map(writer.write)));
    let controls = &values[..values.len().min(200)];
    let raw = controls.iter().map(|&pair| fill(&clean, MARKERS, pair));
    let documents: Vec<String> = [clean.clone()]
        .into_iter()
        .chain(escaped)
        .chain(raw)
        .collect();
    let pages = renderers.render(&documents)?;
    let (clean_pages, (escaped_pages, raw_pages)) = (&pages[0], pages[1..].split_at(values.len()));

    let judge = |pair: [&str; 2], renderer: &str, page: &Page| match clean_pages
        .iter()
        .find(|(name, _)| name == renderer)
    {
        Some((_, Some(clean))) => fault(page, clean, pair),
        _ => Some("the clean page is missing".into()),
    };
    let mut tally = Tally::default();
    for ((&pair, markdown), pages) in values.iter().zip(&documents[1..]).zip(escaped_pages) {
        if markdown.contains(is_control) {
            tally.fault(markdown, "a control character got through");
        }
        tally.case(markdown, pages, |renderer, page| {
            judge(pair, renderer, page)
        });
    }
    for (&pair, pages) in controls.iter().zip(raw_pages) {
        tally.control(pages, |renderer, page| judge(pair, renderer, page));
    }
    Ok(tally.report(writer.name))
}

fn fault(page: &Page, clean: &Page, values: [&str; 2]) -> Option<String> {
    if shape(page) != shape(clean) {
        return Some(format!("the shape is {}", page.shape.join(" ")));
    }
    if shown(&page.text) != shown(&fill(&clean.text, MARKERS, values)) {
        return Some(format!("the page shows {:?}", page.text));
    }
    if has_mention(&page.prose) {
        return Some("a mention or reference is live".into());
    }
    let mut links = page.links.iter().zip(&clean.links);
    let (link, _) = links.find(|(link, clean)| !is_safe_target(link, clean))?;
    Some(format!("a link goes to {link:?}"))
}

/// The page's tags, with the paragraphs of a quote counted as one.
fn shape(page: &Page) -> String {
    let shape = page.shape.join(" ");
    let parts = shape.split_inclusive("blockquote").map(|part| {
        if part.ends_with("/blockquote") {
            part.replace(" /p p ", " ")
        } else {
            part.to_owned()
        }
    });
    parts.collect()
}

/// `text` without what the writers are documented to fold.
fn shown(text: &str) -> String {
    let is_folded = |c: char| c.is_whitespace() || "\u{2060}\u{feff}\u{2424}".contains(c);
    let is_stand_in = |c: char| ('␀'..='␡').contains(&c) || is_control(c);
    let kept = text.chars().filter(|&c| !is_folded(c));
    kept.map(|c| {
        if is_stand_in(c) {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    })
    .collect()
}

fn is_control(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn has_mention(prose: &str) -> bool {
    let follows = |mark: &str, starts: fn(char) -> bool| {
        prose
            .split(mark)
            .skip(1)
            .any(|rest| rest.starts_with(starts))
    };
    follows("@", char::is_alphanumeric)
        || follows("#", |c| c.is_ascii_digit())
        || follows(" GH-", |c| c.is_ascii_digit())
}

/// Whether `link` has a safe scheme, and keeps the origin that the template gave it, if any.
fn is_safe_target(link: &str, clean: &str) -> bool {
    match (Url::parse(link), Url::parse(clean)) {
        (link, Ok(clean)) => link.is_ok_and(|link| link.origin() == clean.origin()),
        (Ok(link), Err(_)) => ["http", "https", "mailto"].contains(&link.scheme()),
        (Err(_), Err(_)) => true,
    }
}

/// Fills both places at once, so that a value is never searched for the other's name.
fn fill(template: &str, [first, second]: [&str; 2], values: [impl AsRef<str>; 2]) -> String {
    let parts = template
        .split(first)
        .map(|part| part.replace(second, values[1].as_ref()));
    parts.collect::<Vec<_>>().join(values[0].as_ref())
}
