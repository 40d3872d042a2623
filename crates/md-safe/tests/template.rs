//! Templates, by example. The gate and `cargo xtask readers` try them on generated ones.
#![forbid(unsafe_code)]

use md_safe::Target::{Any, Github, GithubFile, Mattermost, Mdx};
use md_safe::{Error, Escaper, Markdown, Table, Target, Value, markdown};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

const MD: Escaper = Escaper::new(Github);

/// `template` with the next value, or the last, for each `{}`.
fn fill(md: Escaper, template: &str, values: &[impl Value]) -> Markdown {
    let mut parts = template.split("{}");
    let mut page = md.trusted(parts.next().unwrap_or_default());
    for (index, part) in parts.enumerate() {
        page.push(&values[index.min(values.len() - 1)]);
        page.push_trusted(part);
    }
    page
}

/// Checks each page, in which `^` stands for a word joiner.
#[track_caller]
fn check<V: Value>(
    target: Target,
    wrap: fn(Escaper, &'static str) -> V,
    cases: &[(&str, &'static str, &str)],
) {
    let md = Escaper::new(target);
    let wrong = cases.iter().filter_map(|(template, value, expected)| {
        let page = fill(md, template, &[wrap(md, value)]).to_string();
        let page = page.replace("&#8288;", "^").replace('\u{2060}', "^");
        (page != *expected)
            .then(|| format!("{template:?} with {value:?}: {page:?}, not {expected:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn text(_: Escaper, value: &str) -> &str {
    value
}

#[test]
#[rustfmt::skip]
fn a_value_that_cannot_act_where_it_stands_stays_byte_for_byte() {
    for (template, values) in [
        ("- {} and more\n", &["*.rs", "~1.2", "_private", "a*b", "arr[0]", "a|b", "done!", "5$", "C:\\dir\\"][..]),
        ("Got {} here\n", &["# a", "- a", "1. a", "> a", "(a)", "<3", "R&D", ": a", "*.rs *.md", "$HOME $USER", " a  "]),
        ("| {} |\n", &["_pytest/_code/my_code.py", "src/*a/*b.rs"]),
        ("- **Files**: {}\n", &["*.rs", "done!", "one"]),
        ("**{}**: a, (**{}**)\n", &["foo()", "1. a", "- a", "(a)", "标题"]),
        ("## {}\n", &["1. Start", "- a", "C#", "a|b", "Done!"]),
        ("| {} | b |\n", &["- a", "1. a", "# a", "a   ", "   ", ""]),
        ("`{}` a\n", &["*a* <b> [c](d) @e", "a|b", "a\\"]),
        ("``{}`` a\n", &["a`b"]),
        ("```\n{}\n```\n", &["a ``` b\n\n\t<b>\n", ""]),
        ("```{}\na\n```\n", &["c++", ""]),
        ("[{}](/a)\n", &["a|b", "@ann #1", "1. a"]),
        ("[a]({})\n", &["https://a.example/A_(b)?c=1&d#e", "../a", "#a", "mailto:a@b.example"]),
        ("[a](https://a.example/{})\n", &["a:b/c", "", "a?b=1"]),
        ("See https://a.example/{} now\n", &["a_b/c-d.e"]),
        ("[a](https://a.example{})\n", &["/a", ":8080", ""]),
        ("{}. step\n   more\n", &["1", "12"]),
        ("- [{}] task\n", &["x", " "]),
        ("#{} by @{}\n", &["12"]),
        ("{}\n", &["one\ntwo\n\nthree"]),
        ("{}## Title\n", &[""]),
        ("Ann <{}>\n", &["a.b@c.example", "https://a.example/b"]),
        ("<summary>{}</summary>\n", &["Don't \"stop\"", "Q & A"]),
        ("<img width={} alt=\"{}\">\n", &["50%"]),
        ("---\ntitle: {}\n---\n", &["A title", "2024-05-01"]),
    ] {
        for value in values {
            assert_eq!(fill(MD, template, &[value]).to_string(), template.replace("{}", value));
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_value_is_escaped_for_its_place_and_its_neighbours() {
    check(Github, text, &[
        ("{}\n", "# a", "\\# a\n"),
        ("| {} |\n", "a|b\nc", "| a\\|b c |\n"),
        ("a | b\n-|-\nc | {}\n", "d|e", "a | b\n-|-\nc | d\\|e\n"),
        ("# {}\n", "a #", "# a \\#^\n"),
        ("{}[a](/b)", "c!", "c\\![a](/b)"),
        ("[a]{}\n", "(b)", "[a]\\(b)\n"),
        ("- {} and {}\n", "a*b", "- a\\*b and a\\*b\n"),
        ("{} a*\n", "*b", "\\*b a*\n"),
        ("{}\n", "a*b", "a\\*b\n"),
        ("C:\\{} a", "(b)", "C:\\\\(b) a"),
        ("&{}; a", "lt", "&^lt; a"),
        ("Vec<{}>", "b", "Vec&lt;b>"),
        ("- <{}>", "https://a.example/b&amp;c", "- <https://a.example/b&amp%3Bc>"),
        ("- <{}>", "https://a.example/my file\n\nb", "- <https://a.example/my%20file%0A%0Ab>"),
        ("-{}\n", " a", "-a\n"),
        ("**{}**的", "标题。", "**标题。^**的"),
        ("**{}** a", " b ", "**b** a"),
        ("[{}](/a)", "b](c)", "[b\\](c)](/a)"),
        ("[a](/b '{}')", "c'd", "[a](/b 'c&#39;d')"),
        ("<b title='{}'>{}</b>", "'<i>", "<b title='&#39;&lt;i&gt;'>'\\<i></b>"),
        ("<td width={}>", "1 a=b", "<td width=\"1 a=b\">"),
        ("<!-- {} -->", "a-->", "<!-- a&#45;&#45;&gt; -->"),
        ("    - {}\n", "<b>", "    - \\<b>\n"),
    ]);
    check(GithubFile, text, &[
        ("---\ntitle: {}\n---\n", "a: \"b\"\nc", "---\ntitle: \"a: \\\"b\\\" c\"\n---\n"),
        ("---\ntags: [a, {}]\n---\n", "1.0", "---\ntags: [a, \"1.0\"]\n---\n"),
        ("---\na: |\n  {}\n# {}\n---\n", "b\nc: d", "---\na: |\n  b c: d\n# b c: d\n---\n"),
        ("+++\ntitle = 'A {}'\n+++\n", "b's", "+++\ntitle = \"A b's\"\n+++\n"),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_is_widened_and_later_lines_stay_in_their_containers() {
    check(Github, text, &[
        ("`a {}` b", "`c`", "`` a `c` `` b"),
        ("| `a\\|{}` |", "b|c", "| `a\\|b\\|c` |"),
        ("[`{}`](/a)", "b]: c", "[<code>b&#93;: c</code>](/a)"),
        ("```\n{}\n```\n", "a\n```\nb", "````\na\n```\nb\n````\n"),
        ("```\n{}```\n", "a", "```\na\n```\n"),
        ("```\n{}```\n", "a\n", "```\na\n```\n"),
        ("1. a\n\n   ~~~\n   {}\n   ~~~\n", "b\n\nc", "1. a\n\n   ~~~\n   b\n\n   c\n   ~~~\n"),
        ("a\n\n    {}\n", "<b>\nc", "a\n\n    <b>\n    c\n"),
        ("```{}\na\n```", "mermaid", "```text\na\n```"),
        ("> - {}\n", "a\n# b\n\n\nc", "> - a\n>   \\# b\n>\n>   c\n"),
        ("- **{}**\n", "a\n\nb", "- **a b**\n"),
        ("<pre>{}</pre>", "a\n\n  <b>", "<pre>a\n\n  &lt;b&gt;</pre>"),
    ]);
    check(Github, Escaper::lines, &[("- {}\n", "a\nb", "- a  \n  b\n"), ("| {} |", "a|\nb", "| a\\|<br>b |")]);
    check(Mattermost, text, &[
        ("```\n{}\n```", "[a]\n\nb", "```\n[a]\n\nb\n```"),
        ("- ```\n  {}\n  ```", "[a]\n\nb", "- ```\n  ^[a]\n  ^\n  b\n  ```"),
    ]);
    check(Mdx, Escaper::lines, &[("| {} |", "a\nb", "| a<br />b |")]);
}

#[test]
#[rustfmt::skip]
fn a_blank_value_takes_its_delimiters_with_it() {
    check(Github, text, &[
        ("a **{}** b", "", "a  b"),
        ("a **_`{}`_** ~~{} {}~~.", " ", "a  ."),
        ("**{} a**", "", "**a**"),
        ("[**{}**](/a) [a]({})", "", "[…](/a) [a](#)"),
        ("a!{}[b](/c)", "", "a!^[b](/c)"),
        ("{} - a", "", "^ - a"),
        ("a\n- {}\n", "", "a\n- ^\n"),
        ("```\n**{}**\n```", "", "```\n****\n```"),
        ("<div>\n{}\n</div>", "", "<div>\n</div>"),
    ]);
}

#[test]
fn an_empty_item_among_fragments_is_a_blank_line() {
    let pages: [&[&str]; 4] = [
        &["text", "", "---"],
        &["<details>", "<summary>a</summary>", "", "- b"],
        &["# a", "", "* b", "", ""],
        &["", "> a", "", "> b", "", "c"],
    ];
    for (lines, separator) in pages.iter().flat_map(|it| [(it, "\n"), (it, "\r\n")]) {
        let items = (lines.iter()).map(|it| (!it.is_empty()).then(|| MD.trusted(it)));
        assert_eq!(MD.join(separator, items).to_string(), lines.join(separator));
    }
    let items = [Some(MD.trusted("a")), None];
    assert_eq!(MD.join("\n- ", items).to_string(), "a\n- \u{2060}");
}

#[test]
#[rustfmt::skip]
fn an_empty_value_among_values_ends_nothing_that_holds_them() {
    check(Github, |md, values| md.join("\n", values.split(',')), &[
        ("{}", "a,,b,", "a\n\nb\n"),
        ("x\n- {}", "a,,", "x\n- a\n\n"),
        ("- {}\nText", "a,", "- a\n\nText"),
        ("- {}", "a,,,b", "- a\nb"),
        ("> {}", ",b", "> ^\nb"),
        ("> {}\n> c", "a,", "> a\n> c"),
        ("| h |\n|-|\n| {} |", "a,,b", "| h |\n|-|\n| a\nb |"),
        ("[{}](/c)", "a,,b", "[a\nb](/c)"),
        ("[c](/c \"{}\")", "a,,b", "[c](/c \"a\nb\")"),
        ("**{}**", ",a,,b,", "**^\na\nb\n^**"),
        ("`{}`", "a,,*b*", "`a  *b*`"),
        ("<div>\n{}\n</div>", "a,,b", "<div>\na\nb\n</div>"),
        ("<div>\r\n{}\r\n</div>", "", "<div>\r\n</div>"),
        ("<p title=\"{}\">", "a,,b", "<p title=\"a\nb\">"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_title_keeps_a_span_with_a_pipe_outside_a_table() {
    check(Github, Escaper::title, &[
        ("- {}", "The `a|b` type", "- The `a|b` type"),
        ("## {}", "The `a|b` type", "## The `a|b` type"),
        ("| {} |", "The `a|b` type", r"| The \`a\|b\` type |"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_value_chooses_no_more_of_a_url_than_the_template_leaves_it() {
    check(Github, text, &[
        ("[a]({})", "javascript:b c", "[a](javascript%3Ab%20c)"),
        ("[a]({}://b)", "javascript", "[a](./://b)"),
        ("<a href=\"{}\">a</a>", "data:\"", "<a href=\"data%3A%22\">a</a>"),
        ("<a href={}>a</a>", "javascript:b", "<a href=\"javascript%3Ab\">a</a>"),
        ("[a]: {}\n", "vbscript:b", "[a]: vbscript%3Ab\n"),
        ("[a](/{})", "/e.invalid", "[a](/./e.invalid)"),
        ("[a](/{}/e.invalid)", "", "[a](/./e.invalid)"),
        ("[a](https://a.example{})", ".e.invalid", "[a](https://a.example/.e.invalid)"),
        ("[a](https://{}.a.example/)", "e.invalid/", "[a](https://e.invalid%2F.a.example/)"),
        ("[a](/b?q={}&c)", "d&e#f", "[a](/b?q=d%26e%23f&c)"),
        ("https://a.example/{} b", "c *d*", "https://a.example/c%20%2Ad%2A b"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_title_keeps_its_code_and_emphasis() {
    check(Github, Escaper::title, &[
        ("- {} by a\n", "Fix `<T>` in *all* <b> (#12)", "- Fix `<T>` in *all* \\<b> (#12) by a\n"),
        ("[{}](/a)", "Fix `a` [b]", "[Fix `a` \\[b\\]](/a)"),
        ("`{}`", "*a*", "`*a*`"),
    ]);
}

#[test]
fn a_fragment_is_escaped_once_for_where_it_ends_up() {
    let row = markdown!(MD, "| {} | {} |", markdown!(MD, "`{}`", "a|b"), "c*d*");
    let rows = MD.join("\n", [&row, &row]);
    let line = "| `a\\|b` | c\\*d\\* |\n";
    assert_eq!(
        markdown!(MD, "| x | y |\n|-|-|\n{rows}\n").to_string(),
        format!("| x | y |\n|-|-|\n{line}{line}")
    );

    let (code, link) = (MD.code("a|b"), MD.link("<c>", "/d e"));
    let row = markdown!(MD, "| {} | {code} | {link} |", MD.text("<b|"));
    assert_eq!(row.to_string(), "| \\<b\\| | `a\\|b` | [\\<c>](/d%20e) |");
    let table = Table::new(["<a>"]).row(["b"]);
    assert_eq!(markdown!(MD, "{table}").to_string(), table.to_string());
}

#[test]
fn the_macro_takes_what_format_takes() {
    macro_rules! alike {
        ($($argument:tt)*) => {
            assert_eq!(markdown!(MD, $($argument)*).to_string(), format!($($argument)*))
        };
    }
    let (name, width, r#type, page) = (String::from("ann"), 7, 'x', std::path::Path::new("p"));
    alike!("no values {{}}");
    alike!("a {name} {0} {} {1} {n} {type} {}.", 1, "b", n = -2.5,);
    alike!(
        "| {name:>width$} | {:^+9.2} | {:.*} | {0:<0$} | {:#06x} |",
        3,
        2,
        1.0,
        255
    );
    alike!(
        "a {name:?} {page:?} {:}>5} {name:.2} {:e} {}.",
        "b",
        10.0,
        page.display()
    );
    alike!(r#"a "{}" \n"#, std::cmp::max::<u8>(1, 2) == 2);
    alike!(
        "a\t\x41\u{1_F600}\
            {} b",
        &name[1..]
    );
    let bold = markdown!(MD, "**{}**", "a|b");
    assert_eq!(
        markdown!(MD, "| {bold:>9} |").to_string(),
        "|   **a\\|b** |"
    );
    let mut calls = 0..;
    assert_eq!(
        markdown!(MD, "{0:?} {0:?}", calls.next()).to_string(),
        "Some(0) Some(0)"
    );
}

#[test]
fn a_place_that_cannot_be_made_safe_is_an_error_that_names_it() {
    for (target, template, cause) in [
        (Github, "<script>\n\na = '{}'\n</script>", "a script"),
        (Github, "<div>\n<style>\n\n{}\n\n</style>", "a script"),
        (Github, "a <b onclick=\"{}\">", "a script"),
        (Github, "[a](javascript:{})", "a script"),
        (Github, "<h{}>a", "the name"),
        (Github, "<div {}>", "the name"),
        (Github, "```\n{}\n", "never closed"),
        (GithubFile, "---\n{}: a\n---\n", "a key"),
        (Mdx, "a {'{}'}", "MDX"),
        (Mdx, "<Tab a={\"{}\"} />", "MDX"),
        (Mdx, "export const a = '{}'", "MDX"),
    ] {
        let page = fill(Escaper::new(target), template, &["word"]);
        let error = page.render().expect_err(template).to_string();
        assert!(error.contains(cause) && error.contains("{}"), "{error}");
        assert_eq!(page.to_string(), template.replace("{}", "\u{fffd}"));
    }
}

#[test]
fn a_code_span_that_starts_in_an_expression_is_an_error() {
    let page = fill(Escaper::new(Mdx), "{`{}}{}`", &["a", "b"]);
    assert!(page.render().is_err());
    assert_eq!(page.to_string(), "{`\u{fffd}}\u{fffd}`");
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_can_neither_forge_nor_damage_a_mark(value in "[\u{fdd0}-\u{fddf}\0-\x7f\u{202e}é]{0,12}") {
        let value = value.clone() + &MD.mark(MD.title(&value)) + &value;
        let fragment = markdown!(MD, "| `{value}` | {} |", MD.lines(&value));
        let finished = MD.finish(&MD.mark(&fragment)).unwrap();
        assert_eq!(finished.render(), fragment.render());
        assert!(!MD.mark(&value).contains(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()));
    }

    #[test]
    fn any_template_has_a_page(
        template in r#"(\{\}|\{\}|[-*_`~>|#<\[\]()!\\:"= \n\t\ra1é{}]|```|---\n|<a |</|<!--|://){0,24}"#,
        value in r#"([-*_`~>|#<\[\]()!\\: \n\ta1é]|```){0,6}"#,
    ) {
        for md in [Github, Mattermost, Mdx].map(Escaper::new) {
            let values = [md.join("", [&value]), md.title(&value), md.lines(&value)];
            #[cfg(feature = "disarm")]
            let values = [&[md.markdown(&value)], &values[..]].concat();
            for start in 0..values.len() {
                assert!(!fill(md, &template, &values[start..]).to_string().contains('\0'));
            }
        }
    }
}

#[test]
fn a_mark_that_was_cut_is_an_error() {
    let mark: Vec<char> = MD.mark("a <b").chars().collect();
    for cut in [&mark[..3], &mark[1..], &mark[2..4]] {
        let error = MD
            .finish(&format!("a\n{}", String::from_iter(cut)))
            .unwrap_err();
        assert!(
            matches!(error, Error::DamagedMark { line: 2, .. }),
            "{error}"
        );
    }
    let shouted = MD.finish(&MD.mark("a <b").to_uppercase()).unwrap();
    assert_eq!(shouted.to_string(), "A \\<B");
}

#[test]
#[rustfmt::skip]
fn an_unknown_site_gets_only_the_escapes_that_all_have() {
    check(Any, text, &[("{} a", "/b ~c {{ <d>", "&#47;b &#126;c &#123;&#123; &lt;d> a")]);
}

#[test]
#[rustfmt::skip]
fn a_formula_does_not_end_in_a_code_span() {
    check(Target::Gitlab, text, &[
        ("- {} `x$`", "a $x", "- a \\$x `x$`"),
        ("- {} `{}`", "$x and y$z", "- \\$x and y\\$z `$x and y$z`"),
        ("- {} `x`", "a $x", "- a $x `x`"),
    ]);
    check(Github, text, &[("- {} `x$`", "a $x", "- a $x `x$`")]);
    let page = fill(Escaper::new(Target::Gitlab), "- {} `{}`", &["a $x", "x$ c"]);
    assert_eq!(page.to_string(), "- a \\$x `x$ c`");
}

#[cfg(feature = "disarm")]
mod body {
    use md_safe::Target::Gitlab;

    use super::*;

    #[test]
    fn it_keeps_its_markdown() {
        let body = "# A\n\nOrder *data* at [b](https://a.example/), #12.\n\n- one\n  - `<two>`\n\n    code\n\n\
            ```rust\n@a ![b](c)\n```\n\n<details><summary>Log</summary>\n\n*a*\n\n</details>\n\n<!-- note -->\n\n| a |\n|-|\n";
        assert_eq!(MD.markdown(body).to_string(), body);
    }

    #[test]
    fn its_code_stays_as_typed_wherever_the_site_sees_code() {
        let code = "@a ![b](c) <img src=d>";
        for body in [
            format!("<details>\n<summary>Log</summary>\n\n```\n{code}\n```\n\n</details>"),
            format!("<details>\n\nRun `{code}`\n\n</details>"),
            format!("```js title=\"a\"\n{code}\n```\n\n```\n{code}\n```"),
            format!("1. Run:\n\n   ```\n   a\n\n\n   {code}\n   ```"),
        ] {
            assert_eq!(MD.markdown(&body).to_string(), body);
        }
        // Mattermost's reader takes all of this for HTML.
        let body = format!("<details>\n\n```\n{code}\n```\n\n</details>");
        assert!(
            !Escaper::new(Any)
                .markdown(&body)
                .to_string()
                .contains("<img")
        );
    }

    #[test]
    #[rustfmt::skip]
    fn it_neither_fetches_nor_notifies_nor_acts() {
        check(Github, Escaper::markdown, &[
            ("{}", "![a](b) @c fixes #1", "&#33;[a](b) @^c fixes^ #1"),
            ("{}", "[a](javascript:b) <b style=c>d</b>", "[a]&#40;javascript:b) &lt;b style=c>d&lt;/b>"),
            ("{}", "```suggestion\na\n```", "```\na\n```"),
            ("{}", "[a] [b][a]\n\n[a]: /c 'd'", "[a](/c \"d\") [b](/c \"d\")"),
        ]);
        check(Gitlab, Escaper::markdown, &[("{}", "a\n/close", "a\n&#47;close")]);
        check(Mattermost, Escaper::markdown, &[("{}", "https://e.invalid [a](/b)", "https:^//e.invalid [a](/b)")]);
        check(Mdx, Escaper::markdown, &[("{}", "import {a} <b>\n\n    {c}", "&#105;mport &#123;a} &lt;b>\n\n```\n{c}\n```")]);
    }

    #[test]
    #[rustfmt::skip]
    fn it_stays_in_its_container() {
        check(Github, Escaper::markdown, &[
            ("{}\n\n## B", "````\na\n```", "````\na\n```\n````\n\n## B"),
            ("{}\n\n## B", "<!-- a", "&lt;!-- a\n\n## B"),
            ("{}", "<pre>\n</PRE>\n\na", "&lt;pre>\n&lt;/PRE>\n\na"),
            ("{}", "[a]:\n```\nb\n```", "[a]&#58;\n```\nb\n```"),
            ("{}", "1` [x] </details>`", "&#49;` [x] </details>`"),
            ("{}", "</details><b>a</b><table>", "&lt;/details><b>a</b>&lt;table>"),
            ("{}", "> <details>\n\n</details>", "> &lt;details>\n\n&lt;/details>"),
            ("- {}\n- b", "a\n\n\tcode", "- a\n\n  ```\n  code\n  ```\n- b"),
            ("Body: {} (end)", "- a\n- b", "Body:\n\n- a\n- b\n\n(end)"),
            ("Body: {} `b`", "*a* `", "Body: *a* &#96; `b`"),
            ("{}\n---\n", "a\nb", "a\nb\n\n---\n"),
            ("Body:\n{}\n", ":-", "Body:\n^:-\n"),
            ("a | b\n{}\n", "-: | -", "a | b\n^-: \\| -\n"),
            ("<details>\n{}\n</details>", "*a*", "<details>\n\n*a*\n\n</details>"),
            ("| {} |", "`a|b`\n\n[c](/d)", "| `a\\|b`<br>[c](/d) |"),
        ]);
    }
}

#[test]
#[rustfmt::skip]
fn an_unknown_site_may_be_python_markdown_or_kramdown() {
    check(Any, text, &[
        ("{}\n", "!!! note", "\\!!! note\n"),
        ("- {}\n- b\n", "a\n\nc", "- a\n  c\n- b\n"),
        ("> {}\n", "a\n\nc", "> a\n>\n> c\n"),
        ("See [{}](a)\n", "^b", "See [&#94;b](a)\n"),
        ("Run `{}`\n", "a``b", "Run ``` a``b ```\n"),
        ("Run `{}` `{}!`\n", "  a", "Run `a` `a!`\n"),
    ]);
}
