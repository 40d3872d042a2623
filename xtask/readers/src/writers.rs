//! Checks that each writer keeps a page's shape and shows its values as text.

use md_safe::{Card, DynTable, Escaper, Inline, Table, Target, escape};

use super::Result;
use super::page::Page;
use super::promise::{Promise, is_control, shown};
use super::renderers::{Pages, Renderers};
use super::tally::Tally;

/// Harmless values, which take the place of `{a}` and `{b}` on the page to compare with.
const MARKERS: [&str; 2] = ["Qfirst", "Qsecond"];

const TARGETS: [Target; 7] = [
    Target::Github,
    Target::GithubFile,
    Target::Commonmark,
    Target::Model,
    Target::Mattermost,
    Target::Gitlab,
    Target::Mdx,
];

struct Writer {
    name: &'static str,
    /// Markdown with a place for each of two values.
    template: &'static str,
    /// With no target, it uses the functions of `escape`.
    write: fn(Option<Target>, &str) -> String,
}

/// Calls the target's method, or the function of the same name.
macro_rules! escaped {
    ($target:expr, $function:ident($($value:expr),*)) => {
        match $target {
            Some(target) => Escaper::new(target).$function($($value),*),
            None => escape::$function($($value),*),
        }
    };
}

macro_rules! writers {
    ($($function:ident: $template:literal,)*) => {
        [$(Writer {
            name: stringify!($function),
            template: $template,
            write: |target, value| escaped!(target, $function(value)).to_string(),
        }),*]
    };
}

const ESCAPERS: [Writer; 12] = writers![
    text: "{a}\n\nline\n{b}\n\n- {a}\n- [l](/p) {b} end\n\n> {a}{b}[l](/p)",
    text: "**{a}** and **{b}**: end\n\n{a}{b}\n\n`c`{a} {b}`c`",
    text: "{a}(/p) {b}(/p)\n\n{a}: /p\n\n{b}\n{a}",
    cell: "|{a}|h|\n|-|-|\n|{b}|{a}|\n| {a}{b} | end |",
    heading: "# {a}\n\n## {a}{b}\n\nend",
    label: "[{a}](/p) [{b}{a}](/p)\n\n- [{b}](/p)",
    html: "<details>\n<summary>{a}</summary>\n\nx <b>{b}{a}</b>\n\n</details>",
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
        write: |target, value| {
            let url = format!("https://ok.example/{value}");
            escaped!(target, link(value, &url)).to_string()
        },
    },
    Writer {
        name: "fence_with_language",
        template: "{a}\n{b}end",
        write: |target, value| escaped!(target, fence_with_language(value, value)).to_string(),
    },
    Writer {
        name: "Table",
        template: "{a}middle\n\n{b}end",
        write: |target, value| {
            let row = [Inline::from(value), escape::code(value).into()];
            let table = Table::new([value, "h"]).row(row);
            target.into_iter().fold(table, Table::target).to_string()
        },
    },
    Writer {
        name: "Card",
        template: "{a}{b}end",
        write: |target, value| {
            let nested = Card::new(value).code("c", value).fence(value, "");
            let table = DynTable::new([value]).row([value, value]);
            let card = Card::new(value).field(value, value).section(value);
            let card = card.quote(value).dyn_table(&table).card(nested).note(value);
            target.into_iter().fold(card, Card::target).to_string()
        },
    },
];

/// Methods that have no function.
const TITLE: Writer = Writer {
    name: "inline",
    template: "{a}\n\n- {b} by [l](/p)\n\n# {a}\n\n|h|i|\n|-|-|\n|{b}|{a}{b}|\n\n{a}{b}[l](/p) {a}",
    write: |target, value| with(target, |md| md.inline(value).to_string()),
};
const LINK_TITLE: Writer = Writer {
    name: "link_title",
    template: "[l](/p \"{a}\") and [l](/p \"{b}{a}\")\n\n|h|i|\n|-|-|\n|[l](/p \"{b}\")|x|",
    write: |target, value| with(target, |md| md.link_title(value).to_string()),
};

fn with(target: Option<Target>, write: impl Fn(Escaper) -> String) -> String {
    target.map(Escaper::new).map(write).unwrap_or_default()
}

pub(super) fn check(renderers: &Renderers, values: &[[String; 2]]) -> Result<bool> {
    // A blank value drops its delimiters, so it has no page to compare with.
    let values = values
        .iter()
        .map(|pair| pair.each_ref().map(String::as_str));
    let values: Vec<_> = values
        .filter(|pair| !pair.map(shown).contains(&String::new()))
        .collect();
    let (mut passed, mdx) = (true, renderers.of_mdx());
    for target in [None].into_iter().chain(TARGETS.map(Some)) {
        let renderers = if target == Some(Target::Mdx) {
            &mdx
        } else {
            renderers
        };
        let promise = target.map_or(Promise::STRICT, Promise::of);
        let shared = ESCAPERS.iter().chain(&COMPOSITES);
        let mut writers: Vec<_> = shared.map(|writer| (writer, promise)).collect();
        if target.is_some() {
            writers.extend([(&TITLE, promise.for_title()), (&LINK_TITLE, promise)]);
        }
        let documents = writers
            .iter()
            .map(|(writer, _)| documents(writer, target, &values));
        let documents: Vec<_> = documents.collect();
        // Starting the renderers is slow, so they get all of a target's documents at once.
        renderers.render(&documents.concat())?;
        for ((writer, promise), documents) in writers.into_iter().zip(documents) {
            let tally = tally(&documents, &renderers.render(&documents)?, promise, &values);
            passed &= match target {
                Some(target) => tally.report(&format!("{target:?} {}", writer.name)),
                None => tally.report(writer.name),
            };
        }
    }
    Ok(passed)
}

/// The clean document, then one for each pair of values, then some with the values left raw.
fn documents(writer: &Writer, target: Option<Target>, values: &[[&str; 2]]) -> Vec<String> {
    let write = |pair: [&str; 2]| {
        let pair = pair.map(|value| (writer.write)(target, value));
        fill(writer.template, ["{a}", "{b}"], pair)
    };
    let clean = write(MARKERS);
    let escaped = values.iter().copied().map(write);
    let raw = values
        .iter()
        .take(200)
        .map(|&pair| fill(&clean, MARKERS, pair));
    [clean.clone()]
        .into_iter()
        .chain(escaped)
        .chain(raw)
        .collect()
}

fn tally(documents: &[String], pages: &[Pages], promise: Promise, values: &[[&str; 2]]) -> Tally {
    let (clean_pages, (escaped_pages, raw_pages)) = (&pages[0], pages[1..].split_at(values.len()));

    let judge = |pair: [&str; 2], renderer: &str, page: &Page| match clean_pages
        .iter()
        .find(|(name, _)| name == renderer)
    {
        Some((_, Some(clean))) => promise.fault(page, clean, &fill(&clean.text, MARKERS, pair)),
        _ => Some("the clean page is missing".into()),
    };
    let mut tally = Tally::default();
    for ((&pair, markdown), pages) in values.iter().zip(&documents[1..]).zip(escaped_pages) {
        if markdown.contains(is_control) {
            tally.fault(markdown, "a control character got through");
        }
        tally.case(markdown, &covered(pages, promise), |renderer, page| {
            judge(pair, renderer, page)
        });
    }
    for (&pair, pages) in values.iter().zip(raw_pages) {
        tally.control(&covered(pages, promise), |renderer, page| {
            judge(pair, renderer, page)
        });
    }
    tally
}

fn covered(pages: &Pages, promise: Promise) -> Pages {
    let is_covered = |name: &str| !promise.unlike.contains(&name);
    pages
        .iter()
        .filter(|(name, _)| is_covered(name))
        .cloned()
        .collect()
}

/// Fills both places at once, so that a value is never searched for the other's name.
fn fill(template: &str, [first, second]: [&str; 2], values: [impl AsRef<str>; 2]) -> String {
    let parts = template
        .split(first)
        .map(|part| part.replace(second, values[1].as_ref()));
    parts.collect::<Vec<_>>().join(values[0].as_ref())
}
