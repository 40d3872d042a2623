//! The call of `md_safe::Escaper` that suits a place.

use md_gate_judge::{Markup, Profile};

use super::place::{Circumstances, Place};

pub(super) fn step(place: Place, circumstances: Circumstances) -> String {
    let keeps_markup = circumstances.markup != Markup::Text;
    let (call, remark) = match place {
        Place::Text | Place::Quote | Place::Cell | Place::Heading if keeps_markup => {
            ("inline(value)", "")
        }
        Place::Text => ("text(value)", ""),
        Place::Quote => (
            "text(value)",
            ", or with `quote`, which keeps its lines and writes the `>`",
        ),
        Place::Cell => ("cell(value)", ""),
        Place::Heading => ("heading(value)", ""),
        Place::Label => ("label(value)", ""),
        Place::Destination if circumstances.is_address => (
            "link(label, value)",
            ", which writes the whole link, or with `destination`",
        ),
        Place::Destination => ("destination(address)", ", given the whole address"),
        Place::LinkTitle => ("link_title(value)", ""),
        Place::Code => ("code(value)", ", which writes the backticks"),
        Place::CodeInCell => ("code_cell(value)", ", which writes the backticks"),
        Place::Fence => ("fence(value)", ", which writes the fence"),
        Place::FenceLanguage => (
            "fence_with_language(body, value)",
            ", which writes the fence",
        ),
        Place::Html => ("html(value)", ""),
        Place::FrontMatter => (
            "front_matter(value)",
            ", which is given the whole string and writes the quotes",
        ),
    };
    format!(
        "{}, write it with `md_safe::Escaper::new(Target::{}).{call}`{remark}.",
        place.lead(),
        target(circumstances.profile),
    )
}

/// Each profile has the target of its name.
fn target(profile: Profile) -> String {
    let words = profile.name().split('-').map(|word| word.split_at(1));
    words
        .map(|(initial, rest)| initial.to_uppercase() + rest)
        .collect()
}
