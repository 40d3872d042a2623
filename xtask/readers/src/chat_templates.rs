//! With harmless values, a generated template that a chat site accepts looks as it did without md-safe.

use fastrand::Rng;
use md_safe::{Escaper, Target};

use super::Result;
use super::chat_values::{SITES, styled};
use super::renderers::Renderers;
use super::tally::Tally;

const TEXT: &[&str] = &[
    "{}", "{}", "{}", " ", " ", "\n", "a", ", ", "@ann", "12:30", "é", ":smile:",
];

/// Each holds others at `%`.
#[rustfmt::skip]
fn forms(target: Target) -> &'static [&'static str] {
    match target {
        Target::Telegram => &[
            "*%*", "_%_", "__%__", "~%~", "||%||", " `{} *` ", " ```{}``` ", " ```sh\n{} _\n``` ", "\n>%\n", "\\.%\\*", "[a%](https://ok.example/{})",
            "[a%](t.me/{})", "https://ok\\.example/{} ", "![a](tg://emoji?id=1)%",
        ],
        Target::TelegramLegacy => &[
            "*%*", "_%_", " `{} *` ", " ```{}``` ", " ```sh\n{} _\n``` ", "\\_%.", "[a%](https://ok.example/{})", "https://ok.example/{} ", "\\%",
        ],
        Target::TelegramHtml => &[
            "<b>%</b>", "<I>%</>", "<code>%</code>", "<pre>%</pre>", "<blockquote expandable>%</blockquote>", "&amp;%& > &nbsp; &#33;",
            "<a href='https://ok.example/?a={}&b'>a%</a>", "<span class=tg-spoiler>%</span>",
        ],
        _ => &[
            "**a%**", " *a%* ", " _a%a_ ", "__a%__", "~~a%~~", "||a%||", "`{} *`", "```{} a```", "```sh\n{}\n```", "\n> a%\n", "\n# a%\n",
            "\n- a%\n", "\n1. a%\n", "[%]", "[{}](https://ok.example/{})", " https://ok.example/a_b/{} ", "<https://ok.example/{}>",
            "<@1> <t:1:R>%", "2 * 3 < 4%", " a_b %", "\\*%",
        ],
    }
}

fn template(rng: &mut Rng, forms: &[&str], depth: usize) -> String {
    let mut part = || match depth > 0 && rng.bool() {
        true => forms[rng.usize(..forms.len())].replace('%', &template(rng, forms, depth - 1)),
        false => TEXT[rng.usize(..TEXT.len())].to_owned(),
    };
    [part(), part(), part()].concat()
}

pub(super) fn check(renderers: &Renderers, rng: &mut Rng, cases: usize) -> Result<bool> {
    let mut passed = true;
    for (profile, target) in SITES {
        let (md, mut sources) = (Escaper::new(target), Vec::new());
        for _ in 0..cases {
            let template = template(rng, forms(target), 2);
            let page = md.finish(&template.replace("{}", &md.mark("v")))?;
            sources.extend([template.replace("{}", "v"), page.to_string()]);
        }
        let (messages, mut tally) = (renderers.messages(profile, &sources)?, Tally::default());
        for (sources, messages) in sources.chunks(2).zip(messages.chunks(2)) {
            if messages[0].refused.is_none() {
                let is_same = styled(&messages[0]) == styled(&messages[1]);
                let fault = (!is_same).then(|| format!("it differs from {:?}", sources[0]));
                tally.verdict(&sources[1], fault.as_deref());
            }
        }
        passed &= tally.report(&format!("templates on {profile}"));
    }
    Ok(passed)
}
