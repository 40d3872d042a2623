//! Shows a render as its readers saw it, in HTML that can do nothing.
//!
//! It is built from the neutral tree out of fixed tags. A link, an image or a tag of the
//! document becomes a labelled picture of one, and its address stays text.

use md_gate_judge::{Kind, Limits, NodeRef, Profile, Reading};

use crate::report::printable;

pub(super) fn preview(markdown: &str, profile: Profile) -> String {
    // Low enough to walk by recursion.
    let limits = Limits {
        nesting: 100,
        ..Limits::default()
    };
    let mut html = String::new();
    match Reading::new(markdown.to_owned(), profile, &limits) {
        Ok(reading) => push_node(&mut html, reading.reference_tree().root()),
        Err(limit) => html += &text(&limit.to_string()),
    }
    match profile.keeps_line_breaks() {
        true => format!("<div class=lines>{html}</div>"),
        false => html,
    }
}

/// `value` as the text of an element or a quoted attribute, with its line breaks.
pub(super) fn text(value: &str) -> String {
    let lines: Vec<String> = value.split('\n').map(printable).collect();
    lines
        .join("\n")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace("::", ":&#58;")
}

fn push_node(html: &mut String, node: NodeRef<'_>) {
    let (start, end) = match node.kind() {
        Kind::Paragraph | Kind::Footnote => ("<div class=p>", "</div>"),
        Kind::Heading => ("<div class=h>", "</div>"),
        Kind::Quote | Kind::Alert => ("<blockquote>", "</blockquote>"),
        Kind::List => ("<ul>", "</ul>"),
        Kind::Item => ("<li>", "</li>"),
        Kind::TaskBox => ("☐ ", ""),
        Kind::Table => ("<div class=table>", "</div>"),
        Kind::Row => ("<div class=row>", "</div>"),
        Kind::Cell => ("<div class=cell>", "</div>"),
        Kind::Fence | Kind::IndentedCode => ("<pre>", "</pre>"),
        Kind::Rule => ("<hr>", ""),
        Kind::FootnoteMark => ("<sup>note</sup>", ""),
        Kind::Emphasis => ("<em>", "</em>"),
        Kind::Strong => ("<strong>", "</strong>"),
        Kind::Strike => ("<del>", "</del>"),
        Kind::Underline => ("<u>", "</u>"),
        Kind::Spoiler => ("<mark>", "</mark>"),
        Kind::Subtext => ("<small>", "</small>"),
        Kind::Mention | Kind::Widget => ("<span class=link>", "</span>"),
        Kind::Code => ("<code>", "</code>"),
        Kind::Link => ("<span class=link>", "</span>"),
        Kind::Image => ("<span class=image>", "</span>"),
        Kind::Break => ("<br>", ""),
        Kind::Destination => ("<span class='unseen to'>", "</span>"),
        Kind::Tag => ("<span class='unseen tag'>", "</span>"),
        Kind::Comment => ("<span class='unseen comment'>", "</span>"),
        Kind::Expression
        | Kind::FrontMatter
        | Kind::Info
        | Kind::Title
        | Kind::AttributeName
        | Kind::AttributeValue
            if !node.literal().is_empty() =>
        {
            ("<span class=unseen>", "</span>")
        }
        _ => ("", ""),
    };
    *html += start;
    *html += &text(node.literal());
    // A link's address reads better after its label.
    let (addresses, others): (Vec<_>, Vec<_>) = node
        .children()
        .partition(|child| child.kind() == Kind::Destination);
    others
        .into_iter()
        .chain(addresses)
        .for_each(|child| push_node(html, child));
    *html += end;
}
