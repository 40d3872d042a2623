//! Decides which text is Markdown.
//!
//! `- {}`, `# {}` and `| {} |` are also how programs write to terminals, config files and scripts.
//! So a hole counts only if something besides its own marker says that it is in Markdown.

use super::Case;
use crate::Context;
use crate::context::Placement;
use crate::escaper::Escape;
use crate::flow::{Exit, Hole, SiteId, Summary};
use crate::index::{Body, FunctionId, crate_name};
use crate::markdown::{self, Placed, Reading};
use heck::ToSnakeCase;
use quote::ToTokens;
use std::collections::HashSet;
use std::rc::Rc;

const MARKDOWN_WORDS: [&str; 4] = ["commonmark", "gfm", "markdown", "md"];
/// Words in a function's name that say what its `#`, `-` or `|` is.
const CONSTRUCT_WORDS: [&str; 4] = ["bullet", "bullets", "checklist", "heading"];
const OTHER_FORMAT_WORDS: [&str; 26] = [
    "ansi",
    "ascii",
    "box",
    "comment",
    "config",
    "console",
    "diagram",
    "diff",
    "error",
    "html",
    "ini",
    "log",
    "org",
    "plain",
    "plaintext",
    "rst",
    "script",
    "shell",
    "term",
    "terminal",
    "text",
    "toml",
    "tty",
    "usage",
    "yaml",
    "yml",
];

/// A function, and the holes of the Markdown that it writes.
pub(super) struct Writer<'a> {
    pub(super) id: FunctionId,
    pub(super) summary: &'a Summary,
    pub(super) holes: Vec<(Rc<Hole>, Placement)>,
    /// It lays out the fields of one object by hand.
    pub(super) is_card: bool,
}

/// Every function that is judged, callees first.
pub(super) fn writers<'a>(case: &Case<'a>) -> Vec<Writer<'a>> {
    let judged = case
        .flow
        .summaries
        .iter()
        .filter(|(id, _)| is_judged(case, *id));
    let drafts: Vec<_> = judged
        .map(|(id, summary)| (*id, &**summary, readings(summary)))
        .collect();

    let (mut markdown_files, mut vouched) = (HashSet::new(), HashSet::new());
    for (id, _, readings) in &drafts {
        if readings
            .iter()
            .any(|(exit, reading)| looks_like_markdown(*exit, reading))
        {
            markdown_files.insert(case.index[*id].file);
        }
        let holes = readings
            .iter()
            .filter(|(_, reading)| !reading.is_foreign)
            .flat_map(|(_, reading)| &reading.holes);
        for placed in holes.filter(|placed| placed.is_proven || case.reach.named.contains(id)) {
            markdown_files.insert(case.index[*id].file);
            // A helper's `- {}` is a list item if it is still one in its caller's Markdown.
            // Its plain text says nothing of what its other callers write.
            let placements = placed.placements.iter();
            for placement in placements.filter(|it| it.innermost() != Context::Prose) {
                let helpers = placed
                    .hole
                    .trail
                    .iter()
                    .filter(|site| case.flow.sites[**site].function != *id);
                vouched.extend(helpers.map(|site| (*site, *placement)));
            }
        }
    }

    let writers = drafts.into_iter().map(|(id, summary, readings)| {
        let mut holes = Vec::new();
        if readings
            .iter()
            .any(|(_, reading)| !reading.holes.is_empty())
        {
            let is_proven = readings
                .iter()
                .flat_map(|(_, reading)| &reading.holes)
                .any(|placed| placed.is_proven);
            let hints = Hints::of(
                case,
                id,
                markdown_files.contains(&case.index[id].file),
                is_proven,
            );
            for (exit, reading) in readings.iter().filter(|(_, reading)| !reading.is_foreign) {
                for Placed {
                    hole,
                    placements,
                    is_proven,
                } in &reading.holes
                {
                    let is_vouched = |placement| {
                        hole.trail
                            .last()
                            .is_some_and(|site| vouched.contains(&(*site, placement)))
                    };
                    let accepted = placements.iter().filter(|placement| {
                        *is_proven
                            || is_vouched(**placement)
                            || hints.accept(*exit, reading, **placement)
                    });
                    holes.extend(accepted.map(|placement| (hole.clone(), *placement)));
                }
            }
        }
        let is_card = !holes.is_empty() && readings.iter().any(|(_, reading)| reading.is_card);
        Writer {
            id,
            summary,
            holes,
            is_card,
        }
    });
    writers.collect()
}

/// An escaper's own body handles raw text by design, and errors and `Debug` are read as plain text.
fn is_judged(case: &Case<'_>, id: FunctionId) -> bool {
    let function = &case.index[id];
    let is_error = function
        .self_id()
        .is_some_and(|ty| case.index[ty].name.ends_with("Error"));
    let is_diagnostic = function.trait_name() == Some("Debug")
        || function.trait_name() == Some("Display") && is_error;
    let is_escaper = crate_name(&function.scope) == "md_safe"
        || Escape::at(&function.path(), &case.options.escapers).is_some();
    !function.is_test && !is_diagnostic && !is_escaper
}

/// Reads each output, without the holes that went on to be part of a larger one.
fn readings(summary: &Summary) -> Vec<(Exit, Reading)> {
    let holes = summary
        .outputs
        .iter()
        .flat_map(|output| output.text.holes());
    let absorbed: HashSet<SiteId> = holes
        .flat_map(|hole| hole.trail.iter().rev().skip(1).copied())
        .collect();
    let outputs = summary
        .outputs
        .iter()
        .filter(|output| output.exit != Exit::Diagnostic);
    let readings = outputs.filter_map(|output| {
        let is_final = |hole: &Hole| {
            hole.trail
                .last()
                .is_some_and(|site| output.exit != Exit::Passed || !absorbed.contains(site))
        };
        output
            .text
            .holes()
            .into_iter()
            .find(|hole| is_final(hole))?;
        let mut reading = markdown::read(&output.text);
        reading.holes.retain(|placed| is_final(&placed.hole));
        Some((output.exit, reading))
    });
    readings.collect()
}

/// What a function's surroundings say, where its text does not prove itself to be Markdown.
struct Hints {
    is_registered: bool,
    /// Its name, its type's name or their docs say Markdown.
    is_named: bool,
    /// One of the two names does.
    says_markdown: bool,
    /// It writes syntax of its own, and does not only pass a value on.
    has_markup: bool,
    /// Its file or module writes Markdown.
    is_nearby: bool,
    /// Its name says another format, or it chooses between formats.
    is_other_format: bool,
}

impl Hints {
    fn of(case: &Case<'_>, id: FunctionId, in_markdown_file: bool, has_proven_text: bool) -> Self {
        let function = &case.index[id];
        let owner = function.self_id().map(|ty| &case.index[ty]);
        let own_name = format!("{} {}", owner.map_or("", |ty| &ty.name), function.ident);
        let docs = [owner.map_or("", |ty| &ty.docs), &function.docs]
            .map(|docs| docs.split("\n\n").next().unwrap_or_default())
            .join(" ");
        let chooses_format = has_proven_text
            && matches!(function.body, Body::Block(block) if has_word(&block.to_token_stream().to_string(), &MARKDOWN_WORDS[..3]));
        let says_markdown = has_word(&own_name, &MARKDOWN_WORDS);
        Self {
            is_registered: case.reach.named.contains(&id),
            says_markdown,
            has_markup: has_proven_text,
            is_named: says_markdown
                || has_word(&own_name, &CONSTRUCT_WORDS)
                || has_word(&docs, &MARKDOWN_WORDS[..3]),
            is_nearby: in_markdown_file || has_word(&function.name, &MARKDOWN_WORDS),
            is_other_format: !says_markdown
                && (chooses_format
                    || has_word(&function.name, &OTHER_FORMAT_WORDS)
                    || has_word(&docs, &["ascii", "plain", "terminal"])),
        }
    }

    fn accept(&self, exit: Exit, reading: &Reading, placement: Placement) -> bool {
        let is_block = matches!(
            placement.block,
            Context::Heading | Context::ListItem | Context::TableCell
        );
        let is_link = matches!(
            placement.inline,
            Some(Context::LinkLabel | Context::LinkDestination)
        );
        if self.is_registered && exit != Exit::Stdout {
            return true;
        }
        let is_marked = is_block || is_link || placement.block == Context::Blockquote;
        // Such a function also has paths, prompts and messages, which it hands on or prints.
        let is_its_result = self.says_markdown && exit == Exit::Result;
        let by_name = self.is_named && is_marked
            || is_its_result && (placement.inline == Some(Context::CodeSpan) || self.has_markup);
        // Text that is handed on may be for a progress bar or a prompt.
        let by_neighbours = self.is_nearby && exit == Exit::Result && !reading.is_ambiguous;
        !self.is_other_format
            && (by_name || is_block && (by_neighbours || looks_like_markdown(exit, reading)))
    }
}

fn looks_like_markdown(exit: Exit, reading: &Reading) -> bool {
    reading.is_suggestive && !reading.is_ambiguous && !reading.is_foreign && exit != Exit::Stdout
}

pub(super) fn has_word(text: &str, words: &[&str]) -> bool {
    text.to_snake_case()
        .split('_')
        .any(|word| words.contains(&word))
}
