//! What a finding says.

use super::Case;
use super::origin::origin;
use super::ruling::{Reason, Ruling};
use crate::flow::FieldId;
use crate::source::Allow;
use crate::{Context, Rule, Safety};
use heck::ToUpperCamelCase;

/// Names of strings that people write with code spans and issue numbers.
const TITLES: [&str; 2] = ["subject", "title"];

/// What was observed, and the fix.
pub(super) struct Wording {
    pub(super) observed: String,
    pub(super) fix: String,
}

pub(super) fn value(case: &Case<'_>, ruling: &Ruling) -> Wording {
    let expression = &case.flow.sites[ruling.site].expression;
    let place = place(ruling.placement.innermost());
    let field_name = |field: &FieldId| format!("{}::{}", case.index[field.owner].name, field.name);
    let why = match &ruling.reason {
        Reason::RawField(field) => {
            format!("unescaped, from the string field `{}`", field_name(field))
        }
        Reason::RawForeignField(name) => {
            format!("unescaped, from the field `_::{name}` of a type that the audit cannot see")
        }
        Reason::RawParameter(name) => format!("unescaped, from the string parameter `{name}`"),
        Reason::WrongEscaper(escape) => format!(
            "through {}, which does not suit it",
            escape.name(&case.options.escapers)
        ),
        Reason::PreparedField(field) => format!(
            "from the field `{}`, which may hold text that is already safe",
            field_name(field)
        ),
        Reason::UnseenCallers(name) => format!(
            "from the parameter `{name}`, and the audit cannot see what every caller passes"
        ),
        Reason::EscapedByHand => {
            "after `replace` calls, which may or may not make it safe".to_owned()
        }
        Reason::Unknown | Reason::Safe => "and could not be followed to its origin".to_owned(),
    };
    let remedy = remedy(case, ruling);
    let fix = match ruling.reason.safety() {
        Safety::Unescaped => remedy,
        _ => format!(
            "{remedy}; or, if it is safe, say why: `// md-gate: allow {expression}: REASON`"
        ),
    };
    Wording {
        observed: format!("`{expression}` reaches {place} {why}"),
        fix,
    }
}

pub(super) fn unregistered(name: &str) -> Wording {
    Wording {
        observed: format!(
            "`{name}` writes Markdown with a runtime value, and no `register!` reaches it"
        ),
        fix: "register it, or a function that calls it, with `md_gate::register!`".to_owned(),
    }
}

pub(super) fn card(name: &str) -> Wording {
    Wording {
        observed: format!("`{name}` lays out the fields of one object by hand"),
        fix: "write them with `md_safe::Card`".to_owned(),
    }
}

pub(super) fn raw(rule: Rule, expression: &str) -> Wording {
    let (shows, fix) = match rule {
        Rule::RawBool => (
            "as `true` or `false`",
            "write it in words, or with `md_safe::Card::flag`",
        ),
        _ => (
            "in the form that machines read",
            "write it for people, or with `md_safe::Card::time`",
        ),
    };
    Wording {
        observed: format!("`{expression}` shows {shows}"),
        fix: fix.to_owned(),
    }
}

pub(super) fn stale(allow: &Allow) -> Wording {
    let expression = if allow.expression.is_empty() {
        "EXPRESSION"
    } else {
        &allow.expression
    };
    let form = format!("write `// md-gate: allow {expression}: REASON`");
    let (observed, fix) = match (allow.expression.is_empty(), allow.has_reason) {
        (true, _) => (
            "this `allow` names no expression, so it excuses nothing".to_owned(),
            form,
        ),
        (false, false) => (
            format!("the `allow` for `{expression}` gives no reason, so it excuses nothing"),
            form,
        ),
        (false, true) => (
            format!("no finding in this file is about `{expression}`"),
            "remove the comment, or spell the expression as its finding does".to_owned(),
        ),
    };
    Wording { observed, fix }
}

/// A further step of a fix, for another place that the same value lands in.
pub(super) fn elsewhere(context: Context, line: usize, fix: &str) -> String {
    format!(
        "; where it reaches {}, on line {line}, {fix}",
        place(context)
    )
}

fn place(context: Context) -> &'static str {
    match context {
        Context::TableCell => "a table cell",
        Context::Heading => "a heading",
        Context::ListItem => "a list item",
        Context::LinkLabel => "a link's label",
        Context::LinkDestination => "a link's destination",
        Context::Fence => "a fenced code block",
        Context::CodeSpan => "a code span",
        Context::Blockquote => "a block quote",
        Context::Html => "raw HTML",
        Context::Prose => "prose",
    }
}

fn remedy(case: &Case<'_>, ruling: &Ruling) -> String {
    let placement = ruling.placement;
    let (escaper, delimiter) = match placement.innermost() {
        Context::TableCell => ("cell", None),
        Context::Heading => ("heading", None),
        Context::LinkLabel => ("label", None),
        Context::LinkDestination => ("destination", None),
        Context::Html => ("html", None),
        Context::ListItem | Context::Blockquote | Context::Prose => ("text", None),
        Context::Fence => ("fence", Some("the fence")),
        Context::CodeSpan if placement.block == Context::TableCell => {
            ("code_cell", Some("the backticks"))
        }
        Context::CodeSpan => ("code", Some("the backticks")),
    };
    let target = case.options.profile.to_upper_camel_case();
    let call = format!("`md_safe::Escaper::new(Target::{target}).{escaper}(value)`");
    let is_title = origin(case, ruling)
        .is_some_and(|origin| TITLES.iter().any(|word| origin.name.ends_with(word)));
    match (escaper, delimiter) {
        (_, Some(delimiter)) => {
            format!("remove {delimiter} and write it with {call}, which adds its own")
        }
        ("cell", _) if ruling.hole.is_one_of_cells => format!(
            "write each item with {call} before they are joined, unless it is Markdown already; on the joined row it would escape the pipes between them"
        ),
        ("cell" | "heading" | "text", _) if is_title => format!(
            "write it with {call}, or with `inline`, which keeps its code spans, emphasis and issue numbers"
        ),
        _ => format!("write it with {call}"),
    }
}
