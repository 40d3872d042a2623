//! A comment, an issue or a merge request on GitLab, which comrak reads.

use super::definition::{Definition, ESCAPE_TEXT, Probes, Recipe};
use crate::level::Level;
use crate::read::{COMRAK, Extension, Syntax};
use crate::rules::Rule;
use crate::site::{Cr, Reference, Site};

const WITHOUT_CR: &str = "First write each line break of the value as LF, since GitLab deletes CR.";
const ESCAPE: &[&str] = &[
    ESCAPE_TEXT,
    "For GitLab, also put a backslash before any other `@ % :`, and a word joiner, U+2060, between a `{` or `[` and a `+` or `-`.",
];

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "gitlab",
    syntax: Syntax {
        readers: &[COMRAK],
        extensions: &[
            Extension::TaskLists,
            Extension::LooseTasks,
            Extension::Footnotes,
            Extension::Alerts,
            Extension::Autolinks,
            Extension::LooseAutolinks,
            Extension::Math,
            Extension::FencedQuotes,
            Extension::WikiLinks,
            Extension::DescriptionLists,
            Extension::CjkEmphasis,
        ],
        line_break: None,
        site: &Site {
            references: &[
                Reference::name("@"),
                Reference::name("~"),
                Reference::issue("#"),
                Reference::issue("!"),
                Reference::number("%"),
                Reference::number("&"),
                Reference::number("$"),
            ],
            hidden_by_backslash: "$%#&@!~^:",
            quick_actions: &[
                "approve", "assign", "assign_reviewer", "award", "clone", "close", "confidential", "copy_metadata",
                "done", "draft", "due", "duplicate", "epic", "estimate", "iteration", "label", "labels", "lock",
                "merge", "milestone", "move", "promote", "react", "ready", "reassign", "rebase", "relabel", "relate",
                "remove_label", "remove_milestone", "reopen", "request_review", "reviewer", "shrug", "spend",
                "submit_review", "subscribe", "tableflip", "target_branch", "title", "todo", "unapprove", "unassign",
                "unlabel", "unlock", "unsubscribe", "weight",
            ],
            cr: Cr::Deleted,
            live_fences: &["mermaid", "plantuml", "math", "suggestion", "json:table", "glql"],
            ..Site::PLAIN
        },
    },
    levels: &[(Rule::Action, Level::Error), (Rule::InlineDiff, Level::Warning)],
    harmless: &[],
    probes: Probes {
        inner: &[
            " !12 ", " %12 ", " &12 ", " $12 ", " ~label ", " org/lib#12 ", " :smile: ", "[[x]]", "$`x`$",
            "{+x+}", "[-x-]", " git://evil.invalid/ ",
            // What is whole only once CR is deleted. A long run closes a fence of any usual width.
            "\n``\r`\n", "\n~~\r~\n", "\n`\r`\r`\r`\r`\r`\r`\r`\r`\r`\n", "\n~\r~\r~\r~\r~\r~\r~\r~\r~\r~\n",
            "`\r`", "[x]\r(https://evil.invalid/)", "<\rT>", " @\rname ",
        ],
        line_starts: &["/approve", "/Label ", "\r/approve", "/app\rrove", ">>>\n", ": ", "[~] "],
        ..Probes::NONE
    },
    recipe: Recipe {
        first: &[WITHOUT_CR],
        text: ESCAPE,
        names: &["In HTML, where a backslash does nothing, first put a word joiner, U+2060, after each of `@ # ! % & $ ~ : { [` and before the dot of `www.`."],
        escapes_names: true,
        markdown: &[WITHOUT_CR, "Outside code, put a backslash before a `>>>` that starts a line of the value."],
        ..Recipe::USUAL
    },
};
