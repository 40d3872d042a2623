//! What an escaper does, spelled out for a language that has no md-safe.
//!
//! Backticks mark code in these sentences, so the character itself is named in words.

use md_gate_judge::{Markup, Rule};

use super::place::{Circumstances, Place};

const FOLD: &str = "Fold the value's white space and line breaks into single spaces, and trim it.";
const SPARE_CODE: &str = "Leave alone a code span that is closed and holds no pipe.";
const NO_CODE: &str = "Leave out the backticks in the cell, as no code span can hold a pipe there.";
const CODE: &str =
    "use a run of backticks of a length that the value does not have, with a space inside each end";
const FENCE: &str = "use a fence of backticks or of tildes, whichever is shorter when it is longer than each run of them in the value";

pub(super) fn steps(place: Place, rule: Rule, circumstances: Circumstances) -> Vec<String> {
    let own = |what: &str| format!("{}, {what}.", place.lead());
    let folded = |step: String| vec![FOLD.to_owned(), step];
    let recipe = circumstances.profile.recipe();
    let owned = |steps: &[&str]| Vec::from_iter(steps.iter().map(|step| (*step).to_owned()));
    let is_sites_doing = matches!(
        rule,
        Rule::BareUrl | Rule::Mention | Rule::Action | Rule::Emoji | Rule::InlineDiff
    );
    let is_escaped = place.is_url() || recipe.escapes_names && place != Place::Html;
    if is_sites_doing && !is_escaped {
        return owned(recipe.names);
    }
    let steps = match place {
        Place::Text | Place::Quote | Place::Cell | Place::Heading | Place::Label => {
            let mut steps = owned(&[&[FOLD], recipe.text].concat());
            steps.extend((circumstances.markup != Markup::Text).then(|| SPARE_CODE.to_owned()));
            steps
        }
        _ if place.is_url() && circumstances.is_address => vec![own(&format!(
            "take only a value that starts with `https://` or `http://`, write {}a `%` that no two hex digits follow as `%25`, and percent-encode all but ASCII letters, digits and `- . _ ~ : / ? # @ = + , % &`",
            if recipe.decodes_address {
                "`&` as `&amp;` and "
            } else {
                ""
            },
        ))],
        Place::Destination | Place::ImageAddress | Place::HtmlAddress => vec![own(
            "percent-encode all but ASCII letters, digits and `- . _ ~ /`, and start the address with text of your own",
        )],
        Place::LinkTitle => folded(own(
            r#"write each backtick and each of `\ " & | ( ) < > [ ]` as a numeric entity, such as `&#34;`"#,
        )),
        Place::Code => folded(own(recipe.code.unwrap_or(CODE))),
        Place::CodeInCell if !recipe.escapes_pipe_in_code => {
            owned(&[&[NO_CODE, FOLD], recipe.text, recipe.names].concat())
        }
        Place::CodeInCell => folded(own(&format!(
            r"{CODE}, put U+2060 between a backslash and a pipe, and write `|` as `\|`"
        ))),
        Place::Fence => vec![own(recipe.code.unwrap_or(FENCE))],
        Place::FenceLanguage if rule == Rule::LiveFence => vec![format!(
            "Leave the language out if it is one of `{}`, in any letter case.",
            circumstances.profile.live_fences().join(" ")
        )],
        Place::FrontMatter => vec![own(
            "write the whole string in double quotes, as JSON does when it leaves non-ASCII characters as they are",
        )],
        Place::FenceLanguage => vec![own("keep only ASCII letters, digits and `+ - .`")],
        Place::Html => folded(own(
            r#"write each backtick and each of `& < > " ' | {` as a numeric entity, such as `&#60;`"#,
        )),
    };
    [owned(recipe.first), steps].concat()
}
