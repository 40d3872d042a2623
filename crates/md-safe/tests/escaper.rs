//! `Escaper`, by example. `cargo xtask readers` holds it against real renderers.

use md_safe::Target::{Commonmark, Github, GithubFile, Gitlab, Mattermost, Mdx, Model};
use md_safe::{Card, DynTable, Escaper, Table, Target, strip_controls};

/// Checks each value's spelling, in which `^` stands for a word joiner.
#[track_caller]
fn check(target: Target, write: fn(Escaper, &str) -> String, cases: &[(&str, &str)]) {
    for (value, expected) in cases {
        let written = write(Escaper::new(target), value).replace("&#8288;", "^");
        assert_eq!(written, *expected, "{target:?}");
    }
}

fn text(md: Escaper, value: &str) -> String {
    md.text(value).to_string()
}

#[test]
fn what_cannot_act_stays_as_typed() {
    let values = [
        "feat(cli): add --force (#12), thanks @ann",
        "snake_case, Foo__bar and 2 ** 3",
        "[docs] #[cfg] and &[u8] too",
        "a | b, R&D <= 3 -> ok",
        r"C:\Users\ann",
        "see https://a.example/a_b?c=1&d=2 or ann@a.example",
    ];
    for target in [GithubFile, Commonmark, Model] {
        check(target, text, &values.map(|value| (value, value)));
    }
}

#[test]
fn brackets_are_escaped_where_they_could_act() {
    let cases = [
        ("[a](b) c", r"\[a\](b) c"),
        ("a [b]", r"a \[b\]"),
        ("[a]: b", r"\[a\]: b"),
        ("[ ] a", r"\[ \] a"),
        ("a [x] b", r"a \[x\] b"),
        ("a [^1] b", r"a \[^1\] b"),
        ("a [b c", r"a \[b c"),
    ];
    check(Model, text, &cases);
}

#[test]
fn each_target_stops_what_acts_on_it() {
    let value = "*a* $b$ <c> @d #1 k:v";
    for (target, expected) in [
        (Github, r"\*a\* \$b<span>$</span> \<c> @^d #^1 k:v"),
        (GithubFile, r"\*a\* \$b<span>$</span> \<c> @d #1 k:v"),
        (Gitlab, r"\*a\* \$b\$ \<c> \@d \#1 k:v"),
        (Mdx, r"\*a\* $b$ \<c> @d #1 k:v"),
        (Commonmark, r"\*a\* $b$ \<c> @d #1 k:v"),
        (Model, r"*a* $b$ \<c> @d #1 k:v"),
        (Mattermost, r"\*a\* &#36;b&#36; &lt;c> @^d #1 k:^v"),
    ] {
        check(target, text, &[(value, expected)]);
    }
}

#[test]
fn only_a_real_shortcode_is_broken() {
    let cases = [("a :smile: 1:2:3 b", "a :^smile: 1:2:3 b")];
    check(Github, text, &cases);
    check(GithubFile, text, &[("a :de: b", "a <span>:</span>de: b")]);
    check(Gitlab, text, &[("a :de: b", r"a \:de: b")]);
}

#[test]
fn gitlab_runs_and_links_nothing() {
    let cases = [
        ("/approve a/b", r"\/approve a/b"),
        ("a !1 %2 &3 ~b 4% c", r"a \!1 \%2 \&3 \~b 4% c"),
        ("a {+b+} c", "a {^+b+} c"),
    ];
    check(Gitlab, text, &cases);
}

#[test]
fn mdx_reads_no_script() {
    let cases = [
        ("a {b} <3, 1 < 2", r"a \{b} \<3, 1 < 2"),
        ("import a", "&#105;mport a"),
        ("important", "important"),
        ("https://a.example", r"https\://a.example"),
    ];
    check(Mdx, text, &cases);
}

#[test]
fn a_model_is_given_no_hidden_text() {
    let wales = "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}";
    check(Model, text, &[("a\u{e0068}b", "a�b"), (wales, wales)]);
    assert_eq!(strip_controls("a\u{e0068}b"), "a�b");
    let card = Card::new("").fence("\u{e0068}", "").target(Model);
    assert_eq!(card.to_string(), "```\n�\n```\n\n");
}

#[test]
fn a_value_chooses_no_fence_that_is_drawn() {
    let fence = |md: Escaper, value: &str| md.fence_with_language("a", value).to_string();
    let cases = [("Mermaid", "```\na\n```\n"), ("rs", "```rs\na\n```\n")];
    check(Github, fence, &cases);
}

#[test]
fn a_model_s_value_starts_no_block() {
    let cases = [("* a", r"\* a"), ("___", r"\___"), ("~~~a", r"\~~~a")];
    check(Model, text, &cases);
}

#[test]
fn a_url_takes_in_no_escape_and_no_neighbour() {
    let cases = [
        ("https://a.example/<b> c", r"<https://a.example/>\<b> c"),
        ("www.a.example<b> c", r"www\.a.example\<b> c"),
        ("(https://a.example/b).", r"\(<https://a.example/b>)."),
    ];
    check(GithubFile, text, &cases);
    let cases = [
        ("http://a.example", "http://a.example"),
        ("http://a]", r"http\://a\]"),
    ];
    check(GithubFile, |md, value| md.label(value).to_string(), &cases);
    check(Github, text, &[("https://a.example", "https:^//a.example")]);
    check(Mattermost, text, &[("a key:", "a key:^"), ("12:", "12:")]);
}

#[test]
fn a_value_leaves_the_end_of_its_cell_or_heading_alone() {
    let cell = |md: Escaper, value: &str| md.cell(value).to_string();
    check(Model, cell, &[(r"a|b\", r"a\|b&#92;")]);
    let heading = |md: Escaper, value: &str| md.heading(value).to_string();
    check(Model, heading, &[("a #", r"a \#"), ("C#", "C#")]);
    check(Mattermost, heading, &[("C#", "C&#35;")]);
}

#[test]
fn code_in_a_cell_keeps_its_backticks_where_it_can() {
    let code = |md: Escaper, value: &str| md.code_cell(value).to_string();
    let cases = [("a|b", r"`a\|b`"), (r"a\|b", "<code>a&#92;&#124;b</code>")];
    check(Github, code, &cases);
    check(Mattermost, code, &[("a|b", "a&#124;b")]);
}

#[test]
fn a_title_keeps_code_emphasis_and_issue_numbers() {
    let cases = [
        ("`<a>`, **b** and _c_ (#1)", "`<a>`, **b** and _c_ (#1)"),
        ("*a `b", r"\*a \`b"),
        ("`a|<b>`", r"\`a\|\<b>\`"),
        ("~~a~~ [b](c) @d", r"\~\~a\~\~ \[b\](c) @^d"),
        ("# a\nb", r"\# a b"),
    ];
    check(Github, |md, value| md.inline(value).to_string(), &cases);
    let cases = [("*a*b*", "*a&#42;b*"), ("`](` a", r"\`\]&#40;\` a")];
    check(Mattermost, |md, value| md.inline(value).to_string(), &cases);
}

#[test]
fn a_title_links_an_issue_and_closes_none() {
    let inline = |md: Escaper, value: &str| md.inline(value).to_string();
    let words = "close closes closed fix fixes fixed resolve resolves resolved FIXES";
    let more = "closing fixing resolving Implement implements implemented implementing";
    for (target, words, references) in [
        (Github, words, [" #1", ": a-b/c.d#1", " gh-1"]),
        (Gitlab, words, [" #1", ": a/b/c#1", " GL-1"]),
        (Gitlab, more, [" issues #1, #2", " c#1", " AB_2-1"]),
    ] {
        for (word, reference) in words
            .split(' ')
            .flat_map(|it| references.map(|to| (it, to)))
        {
            let [value, expected] = ["", "^"].map(|it| format!("a ({word}{it}{reference})"));
            check(target, inline, &[(&value, &expected)]);
        }
    }
    let cases = [
        ("**Fixes** #1, _fix\n#2_", "**Fixes^** #1, _fix^ #2_"),
        ("a small fix", "a small fix^"),
        ("prefixes #1, fix it (#2)", "prefixes #1, fix it (#2)"),
        (
            "Fix UTF-8, fixing #1, `fix #2`",
            "Fix UTF-8, fixing #1, `fix #2`",
        ),
    ];
    check(Github, inline, &cases);
    check(GithubFile, inline, &[("fixes #1", "fixes #1")]);
    // GitLab searches the source, and takes a tracker's key for an issue.
    check(Gitlab, inline, &[("`fix #2`", "`fix\u{2060} #2`")]);
    check(Gitlab, text, &[("Fix AB-1, fix #2", r"Fix^ AB-1, fix \#2")]);
}

#[test]
fn a_link_s_title_stays_in_its_quotes() {
    let title = |md: Escaper, value: &str| md.link_title(value).to_string();
    check(Github, title, &[(r#"a\"*b"#, r"a\\&quot;*b")]);
}

#[test]
fn a_card_s_target_reaches_all_that_it_holds() {
    let card = Card::new("@a")
        .quote("@b")
        .table(&Table::new(["@c"]).target(Github).row(["@d"]))
        .card(Card::new("").note(Escaper::new(Github).inline("`e` @f")));
    let expected = "## @a\n\n> @b\n\n| @c |\n| --- |\n| @d |\n\n`e` @f\n\n";
    assert_eq!(card.clone().target(Model).to_string(), expected);
    assert_eq!(card.to_string(), expected.replace('@', "@&#8288;"));
}

#[test]
fn a_star_in_a_card_s_label_leaves_it_bold_for_a_model_too() {
    let card = Card::new("").field("a.**", "*b*").target(Model);
    assert_eq!(card.to_string(), "- **a.\\*\\***: *b*\n\n");
}

#[test]
fn a_run_time_table_loses_no_cell() {
    let table = DynTable::new(["a"]).rows([vec!["b", "c"], vec![]]);
    assert_eq!(
        table.to_string(),
        "| a |  |\n| --- | --- |\n| b | c |\n|  |  |\n\n"
    );
    assert_eq!(DynTable::new([""; 0]).row([""; 0]).to_string(), "");
}

#[test]
fn stripping_controls_keeps_lines_and_joins_nothing() {
    let stripped = strip_controls("[a]\0(b)\t\u{202e}\x0c\r\n");
    assert_eq!(stripped, "[a]␀(b)\t�␌\r\n");
}
