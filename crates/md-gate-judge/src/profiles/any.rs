//! A site that is unknown. Its own renderer may take the place of the readers here.

use super::commonmark;
use super::definition::{Definition, Probes, Recipe};

#[rustfmt::skip]
pub(super) const PROFILE: Definition = Definition {
    name: "any",
    probes: Probes {
        inner: &[
            // Template languages, which a site runs before its parser.
            "{{", "{{ x }}", "{% x %}", "{{< x >}}", "{x}", "${x}",
            // Attributes.
            "\n{: onclick=\"x\"}\n", "*x*{: onclick=\"x\"}",
            // Styles of other dialects.
            " ==x== ", " ^x^ ", " +x+ ", " -x- ", " /x/ ", "||x||", "$$x$$", "[[x]]", "[b]x[/b]", "[x|https://evil.invalid/]",
            // For a site that refuses a stray mark.
            " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ ",
        ],
        line_starts: &["!!! note ", "::: x ", ": ", "= ", "^", "{: onclick=\"x\"}", "--8<-- \"x\"", "*[x]: "],
        ..Probes::NONE
    },
    recipe: Recipe {
        text: &["Write each ASCII punctuation mark as a numeric entity, such as `&#42;`."],
        in_code: Some("If the site acts on some marks even in code, as Jekyll does on `{{` and `{%`, put a word joiner, U+2060, between them."),
        ..Recipe::USUAL
    },
    ..commonmark::PROFILE
};
