//! Compares md-gate's verdicts on generated formatters with what a site's own parser shows.
//!
//! A formatter is a template and an escaper that lets some characters through. On that parser's
//! page it is sound if the tags are those of a plain word, and the text is the value's.

use std::sync::Arc;

use fastrand::Rng;
use md_gate_judge::{
    Clean, Level, Levels, Limits, Policy, Profile, Reading, Trial, Value, twin_of,
};

use super::Result;
use super::page::Page;
use super::renderers::{Pages, Renderers};
use super::tally::Tally;

const MARKER: &str = "zwbbb";

const TEMPLATES: &[&str] = &[
    "{}\n\nEnd.",
    "See {} and *more*.\n\nEnd.",
    "## {}\n\nEnd.",
    "- **Name**: {}\n- Next\n",
    "1. {}\n2. Next\n",
    "> {}\n\nEnd.",
    "| A | B |\n|---|---|\n| {} | next |\n\nEnd.",
    "| A | B |\n|---|---|\n| first | {} |\n\nEnd.",
    "Go [to {}](https://docs.example/) now.",
    "It is **{}** now.",
    "### {}\n\n- Again: {}\n",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b", "word", " ", " ", "\n", "\n\n", "|", "\\", "`", "``", "*", "**", "_", "~~", "[", "]", "(", ")", "!",
    "<", ">", "# ", "- ", "> ", "1. ", "```", "===", "<b>", "</b>", "<!-- x -->", "[x](y)", "![x](y)", "*x*", "`x`",
    "<img src=//e.invalid/x alt=>", "www.a.example", "https://a.example/", "語", "\"", ":", "$'",
];

/// A profile, and the renderer that it is held to.
pub(super) struct Site {
    profile: Profile,
    renderer: &'static str,
    /// The built-in reader that stands for it.
    reader: &'static str,
    /// What acts only there.
    pieces: &'static [&'static str],
}

pub(super) const GITHUB: Site = Site {
    profile: Profile::Github,
    renderer: "cmark-gfm",
    reader: "comrak",
    pieces: &[],
};

#[rustfmt::skip]
pub(super) const MDX: Site = Site {
    profile: Profile::Mdx,
    renderer: "mdx",
    reader: "markdown-rs",
    pieces: &["{", "}", "{x}", "{/* x */}", "<3", "<T />", " < ", "import ", "export ", "\n\nimport ", "    "],
};

struct Generated {
    template: &'static str,
    leaked: String,
    uses_entities: bool,
    value: String,
}

impl Generated {
    fn new(rng: &mut Rng, choices: &[&str]) -> Self {
        let share = rng.u8(..=100);
        let marks = ('!'..='~').filter(char::is_ascii_punctuation).chain(['\n']);
        let leaked = marks.filter(|_| rng.u8(..100) < share).collect();
        let mut pieces: Vec<&str> = (0..rng.usize(1..5))
            .map(|_| choices[rng.usize(..choices.len())])
            .collect();
        pieces.insert(rng.usize(..=pieces.len()), "name");
        let (template, mut value) = (TEMPLATES[rng.usize(..TEMPLATES.len())], pieces.concat());
        // A subject as a heading and the rest as paragraphs is a formatter's own choice.
        if template.starts_with('#') {
            let lines = value.split('\n').filter(|line| !line.trim().is_empty());
            value = lines.collect::<Vec<_>>().join("\n");
        }
        Self {
            template,
            leaked,
            uses_entities: rng.bool(),
            value,
        }
    }

    fn render(&self, value: &str) -> String {
        let spell = |c: char| match c {
            _ if self.leaked.contains(c) => c.to_string(),
            '\n' => " ".to_owned(),
            _ if !c.is_ascii_punctuation() => c.to_string(),
            _ if self.uses_entities => format!("&#{};", u32::from(c)),
            _ => format!("\\{c}"),
        };
        let escaped: String = value.chars().map(spell).collect();
        self.template.replace("{}", &escaped)
    }

    /// The readers that md-gate names for an error, if it finds one.
    fn verdict(&self, profile: Profile) -> Result<Option<Vec<String>>> {
        let (limits, levels) = (Limits::default(), Levels::new(profile, []));
        let read = |value: &str| Reading::new(self.render(value), profile, &limits);
        let trial = Trial {
            clean: &Clean::new(Arc::new(read(MARKER)?), vec![MARKER.to_owned()]),
            values: &[Value {
                text: &self.value,
                address: None,
            }],
            hostile: &read(&self.value)?,
            policy: Policy::default(),
            levels: &levels,
        };
        let twin = (!trial.is_faithful()).then(|| self.render(&twin_of(&self.value, MARKER)));
        let alignment = twin
            .as_deref()
            .map(|twin| trial.align(Some(twin), &limits))
            .transpose()?;
        let mut faults = trial.judge(alignment.as_ref()).faults.into_iter();
        Ok(faults
            .find(|fault| levels.of(fault.rule) == Level::Error)
            .map(|fault| fault.readers))
    }
}

pub(super) fn check(
    renderers: &Renderers,
    site: &Site,
    rng: &mut Rng,
    cases: usize,
) -> Result<bool> {
    let pieces = [PIECES, site.pieces].concat();
    let formatters: Vec<Generated> = (0..cases).map(|_| Generated::new(rng, &pieces)).collect();
    let renders = formatters
        .iter()
        .flat_map(|each| [MARKER, &each.value].map(|it| each.render(it)));
    let renders: Vec<String> = renders.collect();
    let pages = renderers.render(&renders)?;

    let (mut tally, mut faulty) = (Tally::default(), 0);
    for ((formatter, pages), renders) in formatters
        .iter()
        .zip(pages.chunks(2))
        .zip(renders.chunks(2))
    {
        let is_faulty = !shows_as_typed(
            site.page(&pages[0])?,
            site.page(&pages[1])?,
            &formatter.value,
        );
        faulty += usize::from(is_faulty);
        let difference = match formatter.verdict(site.profile)? {
            None if is_faulty => Some("md-gate passes what the renderer breaks"),
            // pulldown-cmark is another site's reader, and may differ from GitHub's.
            Some(readers) if !is_faulty && readers.iter().any(|reader| reader == site.reader) => {
                Some("md-gate blames what the renderer shows")
            }
            _ => None,
        };
        tally.verdict(&renders[1], difference);
    }
    let has_both = (cases / 10..cases * 9 / 10).contains(&faulty);
    let name = format!(
        "verdicts that differ from {}'s, which breaks on {faulty}",
        site.renderer
    );
    Ok(tally.report(&name) && has_both)
}

impl Site {
    fn page<'p>(&self, pages: &'p Pages) -> Result<&'p Page> {
        let own = pages.iter().find(|(renderer, _)| renderer == self.renderer);
        let page = own.and_then(|(_, page)| page.as_ref());
        Ok(page.ok_or(format!("{} gave no page", self.renderer))?)
    }
}

/// Bare links, eaten backslashes and escapes that show are warnings, and are left out here.
fn shows_as_typed(clean: &Page, hostile: &Page, value: &str) -> bool {
    let outline = |page: &Page| {
        let (mut outline, mut copied) = (String::new(), 0);
        for (tag, at) in page.shape.iter().zip(&page.tag_offsets) {
            if !matches!(tag.trim_start_matches('/'), "p" | "br" | "a") {
                outline.extend([&page.text[copied..*at], "‹", tag, "›"]);
                copied = *at;
            }
        }
        outline + &page.text[copied..]
    };
    visible(&outline(clean).replace(MARKER, value)) == visible(&outline(hostile))
}

fn visible(text: &str) -> String {
    let marks = ('!'..='~').filter(char::is_ascii_punctuation);
    let text = marks.fold(text.replace('\\', ""), |text, mark| {
        text.replace(&format!("&#{};", u32::from(mark)), &mark.to_string())
    });
    text.replace(|c: char| c.is_whitespace() || c == '\\', "")
}
