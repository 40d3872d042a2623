//! What a finding says.

use super::Case;
use super::ruling::{Reason, Ruling};
use crate::context::Placement;
use crate::flow::FieldId;
use crate::source::Allow;
use crate::{Context, Rule, Safety};

/// What was observed, and the fix.
pub(super) struct Wording {
    pub(super) observed: String,
    pub(super) fix: String,
}

pub(super) fn value(case: &Case<'_>, ruling: &Ruling) -> Wording {
    let expression = &case.flow.sites[ruling.site].expression;
    let place = place(ruling.placement);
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
            "through `{}`, which does not suit it",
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
    let remedy = match ruling.placement.innermost() {
        Context::TableCell if ruling.hole.is_one_of_cells => {
            "write each item with `md_safe::escape::cell` before they are joined, unless it is Markdown already; on the joined row it would escape the pipes between them".to_owned()
        }
        _ => remedy(ruling.placement),
    };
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

fn place(placement: Placement) -> &'static str {
    match placement.innermost() {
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

fn remedy(placement: Placement) -> String {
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
    match delimiter {
        None => format!("write it with `md_safe::escape::{escaper}`"),
        Some(delimiter) => format!(
            "remove {delimiter} and write it with `md_safe::escape::{escaper}`, which adds its own"
        ),
    }
}
