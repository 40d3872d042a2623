//! The call of md-safe that suits a place, in each language that has it.

use md_gate_judge::{Markup, Profile};

use super::place::{Circumstances, Place};
use crate::language::Language;

/// The sentences that name the template form. They are the same for every place of a field.
pub(super) fn template(circumstances: Circumstances) -> Vec<String> {
    let (profile, language) = (profile_for_text(circumstances), circumstances.language);
    let form = match language {
        Language::Python => format!(
            "Make the string a template, with {}.",
            method(profile, "format(\"…\", value)", language)
        ),
        Language::JavaScript => format!(
            "Tag the template literal with {}.",
            method(profile, "format", language)
        ),
        _ => format!(
            "Make the string a template, with `md_safe::markdown!(Escaper::new(Target::{}), \"…\")`.",
            target(profile)
        ),
    };
    let kept = match (circumstances.markup, language) {
        (Markup::Text, _) => None,
        (Markup::Markdown, Language::Rust) => Some(
            "Pass the value through the escaper's `markdown`, which needs the feature `disarm`.",
        ),
        (Markup::Markdown, _) => Some("Pass the value through the escaper's `markdown`."),
        _ => Some("Pass the value through the escaper's `title`."),
    };
    let reason = (profile != circumstances.profile)
        .then_some("That target keeps a URL from linking to itself, which `origins` forbids.");
    let rest = kept.into_iter().chain(reason).map(str::to_owned);
    std::iter::once(form).chain(rest).collect()
}

/// The sentence that has the language's template engine write through md-safe.
pub(super) fn engine(circumstances: Circumstances) -> Option<String> {
    let profile = profile_for_text(circumstances);
    match circumstances.language {
        Language::Python => Some(format!(
            "Load the Jinja2 template, as it is, from `md_safe.jinja.Environment(md_safe.Escaper(\"{profile}\"))`."
        )),
        Language::JavaScript => Some(format!(
            "Compile the Handlebars template, as it is, with `compile(Handlebars, new Escaper(\"{profile}\"), source)` of `md-safe/handlebars`."
        )),
        Language::Rust | Language::Other => None,
    }
}

/// The sentence that names the escaper of one place.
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
        Place::Destination | Place::ImageAddress => {
            ("destination(address)", ", given the whole address")
        }
        Place::HtmlAddress => (
            "destination(address)",
            ", given the whole address, between quotes",
        ),
        Place::LinkTitle => ("link_title(value)", ""),
        Place::Code => ("code(value)", ", which writes the delimiters"),
        Place::CodeInCell => ("code_cell(value)", ", which writes the backticks"),
        Place::Fence => ("fence(value)", ", which writes the fence"),
        Place::FenceLanguage if circumstances.language == Language::Rust => (
            "fence_with_language(body, value)",
            ", which writes the fence",
        ),
        Place::FenceLanguage => ("fence(body, value)", ", which writes the fence"),
        Place::Html => ("html(value)", ""),
        Place::FrontMatter => (
            "front_matter(value)",
            ", which is given the whole string and writes the quotes",
        ),
    };
    let is_text = matches!(
        place,
        Place::Text | Place::Quote | Place::Cell | Place::Heading
    );
    let profile = match is_text {
        true => profile_for_text(circumstances),
        false => circumstances.profile,
    };
    let code = method(profile, call, circumstances.language);
    format!("{}, write it with {code}{remark}.", place.lead())
}

/// The profile whose target keeps text from breaking the declared origins.
fn profile_for_text(circumstances: Circumstances) -> Profile {
    match circumstances.profile {
        Profile::GithubFile | Profile::Model | Profile::Commonmark if circumstances.has_origins => {
            Profile::Github
        }
        own => own,
    }
}

fn method(profile: Profile, call: &str, language: Language) -> String {
    match language {
        Language::Python => format!("`md_safe.Escaper(\"{profile}\").{call}`"),
        Language::JavaScript => format!(
            "md-safe's `new Escaper(\"{profile}\").{}`",
            camel_case(call)
        ),
        _ => format!(
            "`md_safe::Escaper::new(Target::{}).{call}`",
            target(profile)
        ),
    }
}

/// Whether `step` names one of the calls above.
pub fn calls_escaper(step: &str) -> bool {
    step.contains("Escaper")
}

/// How `language` names what Rust calls `md_safe::{item}`, if it has that.
pub(super) fn name_of(item: &str, language: Language) -> Option<String> {
    let is_in_each = matches!(item, "clip" | "strip_controls");
    match language {
        Language::Rust => Some(format!("`md_safe::{item}`")),
        Language::Python if is_in_each => Some(format!("`md_safe.{item}`")),
        Language::JavaScript if is_in_each => Some(format!("md-safe's `{}`", camel_case(item))),
        _ => None,
    }
}

fn camel_case(name: &str) -> String {
    name.split_once('_')
        .map_or(name.to_owned(), |(first, rest)| {
            first.to_owned() + &capitalised(rest.split('_'))
        })
}

/// Each profile has the target of its name.
fn target(profile: Profile) -> String {
    capitalised(profile.name().split('-'))
}

fn capitalised<'w>(words: impl Iterator<Item = &'w str>) -> String {
    (words.map(|word| word.split_at(1)))
        .map(|(initial, rest)| initial.to_uppercase() + rest)
        .collect()
}
