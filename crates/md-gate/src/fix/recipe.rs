//! What an escaper does, spelled out for a language that has no md-safe.
//!
//! Backticks mark code in these sentences, so the character itself is named in words.

use md_gate_judge::{Markup, Rule};

use super::place::{Circumstances, Place};

const FOLD: &str = "Fold the value's white space and line breaks into single spaces, and trim it.";
const TEXT: &str = r"As text, write `<` as `&lt;`. Put a backslash before each backtick and each of `\ * _ ~ $ [ ] > & | # !`, before the `:` of `://` and the `.` of `www.`, before a mark that starts the value, and before the `.` or `)` of a first word such as `1.`.";
const SPARE_CODE: &str = "Leave alone a code span that is closed and holds no pipe.";
const JOINER: &str = "To keep names and addresses from linking, put a word joiner, U+2060, into the value before it is escaped: after each `@` and the first mark of `://`, before the dot of `www.`, and before the digits of `#1` and `GH-1`.";
const CODE: &str =
    "use a run of backticks of a length that the value does not have, with a space inside each end";

pub(super) fn steps(place: Place, rule: Rule, circumstances: Circumstances) -> Vec<String> {
    let own = |what: &str| format!("{}, {what}.", place.lead());
    let folded = |step: String| vec![FOLD.to_owned(), step];
    if matches!(rule, Rule::BareUrl | Rule::Mention) && place != Place::Destination {
        return vec![JOINER.to_owned()];
    }
    match place {
        Place::Text | Place::Quote | Place::Cell | Place::Heading | Place::Label => {
            let mut steps = folded(TEXT.to_owned());
            steps.extend((circumstances.markup != Markup::Text).then(|| SPARE_CODE.to_owned()));
            steps
        }
        Place::Destination if circumstances.is_address => vec![own(
            r"take only a value that starts with `https://` or `http://`, write `&` as `&amp;`, and percent-encode all but ASCII letters, digits and `- . _ ~ : / ? # @ = + , % &`",
        )],
        Place::Destination => vec![own(
            "percent-encode all but ASCII letters, digits and `- . _ ~ /`, and start the address with text of your own",
        )],
        Place::LinkTitle => folded(own(
            r#"put a backslash before each backtick and each of `\ " & |`"#,
        )),
        Place::Code => folded(own(CODE)),
        Place::CodeInCell => folded(own(&format!(r"{CODE}, and write `|` as `\|`"))),
        Place::Fence => vec![own(
            "use a fence of backticks or of tildes, whichever is shorter when it is longer than each run of them in the value",
        )],
        Place::FenceLanguage => vec![own("keep only ASCII letters, digits and `+ - .`")],
        Place::Html => folded(own(
            r#"write each backtick and each of `& < > " ' |` as a numeric entity, such as `&#60;`"#,
        )),
    }
}
