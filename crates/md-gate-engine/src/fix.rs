//! Puts a fault's remedy into words, for the value's place and the formatter's language.

mod md_safe;
mod place;
mod recipe;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};

pub use self::md_safe::calls_escaper;
use md_gate_judge::{Fault, Kind, Markup, Remedy, Rule};
pub(crate) use place::{Circumstances, Place};

use crate::language::Language;
use crate::location::Location;

const CONTAIN_MARKDOWN: &str = "Trim the value, and read it with a Markdown parser. Put a backslash before a horizontal rule on its first line, each `<` that starts HTML and each link that has an unsafe scheme, until it finds none. Then close a fence that is left open.";
const CONVERT_MARKDOWN: &str = "Parse the value as Markdown, and write its styles, code and links in the site's own syntax. Escape the text between them as follows.";

const JOIN_TEMPLATES: &str = "Join templates with the escaper's `join`. Any other way, or a string method such as `replace`, gives a plain string, which the next template escapes again.";
const KEEP_FRAGMENT: &str =
    "Leave out `.to_string()` if another template takes the result, or that escapes it again.";
const KEEP_URL: &str = "A line that only builds a URL stays as it is: make a template of the line that puts the URL into the link.";
const WHOLE_BLOCK: &str = "A template has to hold the whole code block, with a fence around it: one line of a block alone is escaped as text.";
const LINE_LEAD: &str = "With that escaper as `md`, ";

/// The sentences of the fix. Those that several faults of a field share are equal.
/// `characters` are all that get through with faults of this kind.
pub(crate) fn steps(
    fault: &Fault,
    characters: &BTreeSet<char>,
    circumstances: Circumstances,
) -> Vec<String> {
    if fault.remedy == Remedy::KEEP_FROM_MDX && circumstances.language != Language::Other {
        return md_safe::template(circumstances);
    }
    let (Remedy::Escape, Some(placement)) = (fault.remedy, &fault.placement) else {
        let is_escaped_twice = fault.remedy == Rule::OverEscaped.remedy();
        let join = join_templates(circumstances.language).filter(|_| is_escaped_twice);
        let remedy = in_words(fault.remedy, circumstances.language);
        return std::iter::once(remedy).chain(join).collect();
    };
    let place = Place::of(placement);
    let keep_lines = placement.container().map(|container| {
        let instead = (circumstances.profile.recipe().fence_in_item)
            .filter(|_| (place, container) == (Place::Fence, Kind::Item));
        (instead.unwrap_or(Remedy::keep_lines_in(container).text())).to_owned()
    });
    let only_breaks = characters.contains(&'\n') && characters.iter().all(|c| c.is_whitespace());
    let own = |step: &str| vec![step.to_owned()];
    let (mut steps, has_lines) = match (place, circumstances.markup, circumstances.language) {
        (Place::Text | Place::Quote, Markup::Markdown, Language::Other)
            if circumstances.profile.is_chat() =>
        {
            let all = std::iter::once(&CONVERT_MARKDOWN).chain(circumstances.profile.recipe().text);
            (all.map(ToString::to_string).collect(), false)
        }
        (Place::Text | Place::Quote, Markup::Markdown, Language::Other) => {
            let more = circumstances.profile.recipe().markdown.iter();
            let all = std::iter::once(&CONTAIN_MARKDOWN).chain(more);
            (all.map(ToString::to_string).collect(), true)
        }
        (Place::Text | Place::Quote | Place::Cell, Markup::Markdown, language)
            if language != Language::Other =>
        {
            (md_safe::template(circumstances), false)
        }
        (Place::Text | Place::Quote, ..) if only_breaks && keep_lines.is_some() => {
            (own("Trim each line of the value."), true)
        }
        (.., Language::Other) => (recipe::steps(place, fault.rule, circumstances), false),
        _ if !circumstances.profile.recipe().has_one_escape => {
            (md_safe::template(circumstances), false)
        }
        _ => {
            let by_hand = [
                "Or escape by hand.".to_owned(),
                md_safe::step(place, circumstances),
            ];
            (
                [md_safe::template(circumstances), by_hand.into()].concat(),
                false,
            )
        }
    };
    steps.extend(keep_lines.filter(|_| has_lines || place == Place::Fence));
    let is_code = matches!(place, Place::Code | Place::CodeInCell | Place::Fence);
    let in_code = circumstances.profile.recipe().in_code.filter(|_| is_code);
    steps.extend(in_code.map(str::to_owned));
    steps
}

/// A remedy for a value in no known place.
pub fn in_words(remedy: Remedy, language: Language) -> String {
    let is_about_controls = remedy == Remedy::StripControls;
    let helper = is_about_controls
        .then_some("strip_controls")
        .or(remedy.helper());
    match helper.and_then(|helper| md_safe::name_of(helper, language)) {
        Some(name) if is_about_controls => format!("Pass the finished output through {name}."),
        Some(name) => format!("{} See {name}.", remedy.text()),
        None => remedy.text().to_owned(),
    }
}

/// Whether `step` ends in a line of source, which no sentence can follow.
pub fn shows_line(step: &str) -> bool {
    step.starts_with(LINE_LEAD)
}

/// If `steps` start with the template form, says how that applies to `lines`, which write the value.
pub(crate) fn fit_to_lines(
    steps: &mut Vec<String>,
    lines: &BTreeMap<Location, String>,
    place: Option<Place>,
    circumstances: Circumstances,
) {
    const MOST_LINES: usize = 3;
    const GATHERING: [&str; 4] = [".map(", " for ", ".push(", ".append("];
    const BEFORE_URL: [&str; 7] = ["](", "]:", "<{", "<${", "<http", "href=", "src="];
    if !steps.starts_with(&md_safe::template(circumstances)) {
        return;
    }
    let is_engines =
        |(at, line): (&Location, &String)| rewrite::is_engines_template(&at.file, line);
    if let Some(step) = md_safe::engine(circumstances).filter(|_| lines.iter().any(is_engines)) {
        let replaced = usize::from(lines.iter().all(is_engines));
        steps.splice(..replaced, [step]);
    }
    if circumstances.markup != Markup::Text {
        return;
    }
    // A template would escape a URL as text, and the link's own would then encode those escapes.
    let is_in_url = matches!(
        place,
        Some(Place::Destination | Place::ImageAddress | Place::HtmlAddress)
    );
    let builds_url = |line: &str| is_in_url && !BEFORE_URL.iter().any(|it| line.contains(it));
    let lacks_fence = |line: &str| {
        place == Some(Place::Fence)
            && !["``", "~~~"]
                .iter()
                .any(|it| line.replace('\\', "").contains(it))
    };
    let rewritten = lines.iter().filter_map(|(at, line)| {
        let new = rewrite::in_template_form(Language::of_file(&at.file), line)?;
        Some(match builds_url(line) {
            true => KEEP_URL.to_owned(),
            false if lacks_fence(line) => WHOLE_BLOCK.to_owned(),
            false => format!("{LINE_LEAD}{at} becomes: {new}"),
        })
    });
    let rewritten = Vec::from_iter(rewritten.take(MOST_LINES));
    let makes_string = |it: &String| it.contains("markdown!") && it.contains(").to_string()");
    steps.extend(
        rewritten
            .iter()
            .any(makes_string)
            .then(|| KEEP_FRAGMENT.to_owned()),
    );
    let gathers = |line: &String| GATHERING.iter().any(|it| line.contains(it));
    steps.extend(join_templates(circumstances.language).filter(|_| lines.values().any(gathers)));
    steps.extend(rewritten);
}

fn join_templates(language: Language) -> Option<String> {
    matches!(language, Language::Python | Language::JavaScript).then(|| JOIN_TEMPLATES.to_owned())
}

#[cfg(test)]
mod tests {
    use md_gate_judge::Profile;

    use super::*;

    fn fix_for(line: &str, place: Place) -> String {
        let circumstances = Circumstances {
            language: Language::Rust,
            profile: Profile::Github,
            markup: Markup::Text,
            is_address: false,
            has_origins: false,
        };
        let mut steps = md_safe::template(circumstances);
        let lines = [(Location::new("a.rs", 1), line.to_owned())];
        fit_to_lines(&mut steps, &lines.into(), Some(place), circumstances);
        steps.join(" ")
    }

    #[test]
    fn a_line_that_only_builds_a_url_is_not_made_a_template() {
        let fix = fix_for(r#"format!("{repo}/commit/{hash}")"#, Place::Destination);
        assert!(fix.ends_with(KEEP_URL), "{fix}");
        let typed = r#"let url: Option<String> = Some(format!("{repo}/{hash}"));"#;
        assert!(fix_for(typed, Place::Destination).ends_with(KEEP_URL));
        let fix = fix_for(r#"format!("[See]({url})")"#, Place::Destination);
        assert!(fix.contains("becomes") && !fix.contains(KEEP_URL), "{fix}");
    }

    #[test]
    fn a_line_inside_a_code_block_is_not_made_a_template_alone() {
        let fix = |line| fix_for(line, Place::Fence);
        assert!(fix(r#"writeln!(out, "    By: {name}")"#).ends_with(WHOLE_BLOCK));
        assert!(fix(r#"format!("```\n{log}\n```")"#).contains("becomes"));
    }

    #[test]
    fn a_template_that_becomes_a_string_comes_with_a_warning() {
        let has_warning = |line| fix_for(line, Place::Text).contains(KEEP_FRAGMENT);
        assert!(has_warning(r#"let scope = format!("**{scope}:**");"#));
        assert!(!has_warning(r#"println!("**{scope}:**");"#));
    }
}
