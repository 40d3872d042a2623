//! Names the `md_safe` function that mends a fault in its context.

use md_gate_judge::{Context, Kind, Placement, Rule};

pub(super) const CLIP_FIRST: &str = "Clip or wrap the value before it is escaped, as with `md_safe::clip`, and never the finished Markdown.";

pub(super) fn fix_for(rule: Rule, placement: Option<&Placement>, is_address: bool) -> String {
    let Some(placement) = placement.filter(|_| rule.takes_escaper()) else {
        return rule.fix().to_owned();
    };
    let escaper = match placement.context {
        Context::LinkDestination if is_address && rule == Rule::LiveImage => {
            return rule.fix().to_owned();
        }
        Context::LinkDestination if placement.holder == Kind::Title => "`md_safe::escape::html`",
        Context::LinkDestination => "`md_safe::escape::destination`, given the whole address",
        Context::TableCell => "`md_safe::escape::cell`",
        Context::Heading => "`md_safe::escape::heading`",
        Context::LinkLabel => "`md_safe::escape::label`",
        Context::Fence if placement.holder == Kind::Info => {
            "`md_safe::escape::fence_with_language`, which writes the fence"
        }
        Context::Fence => "`md_safe::escape::fence`, which writes the fence",
        Context::CodeSpan if placement.in_cell => {
            "`md_safe::escape::code_cell`, which writes the backticks"
        }
        Context::CodeSpan => "`md_safe::escape::code`, which writes the backticks",
        Context::Blockquote => "`md_safe::escape::quote`, which writes the `>`",
        Context::Html => "`md_safe::escape::html`",
        Context::ListItem | Context::Prose => "`md_safe::escape::text`",
    };
    format!("Write the value with {escaper}.")
}
