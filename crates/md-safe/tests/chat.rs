//! Telegram, Discord and Slack. `cargo xtask readers` asks the sites' own parsers.
//!
//! In what is expected, `J` is a word joiner, `S` a soft hyphen and `H` a hair space.
#![cfg(test)]

use md_safe::Target::{Discord, Slack, Telegram, TelegramHtml, TelegramLegacy};
use md_safe::{Card, Error, Escaper, Markdown, Table, Target, markdown};

fn shown(text: impl ToString) -> String {
    let invisible = [('\u{2060}', "J"), ('\u{ad}', "S"), ('\u{200a}', "H")];
    (invisible.iter()).fold(text.to_string(), |text, (c, name)| text.replace(*c, name))
}

fn page(target: Target, template: &str, value: &str) -> Markdown {
    let md = Escaper::new(target);
    md.finish(&template.replace("{}", &md.mark(value))).unwrap()
}

#[track_caller]
fn check(target: Target, cases: &[[&str; 3]]) {
    for [template, value, expected] in cases {
        let text = page(target, template, value).render().unwrap();
        assert_eq!(shown(text), *expected, "{template:?} with {value:?}");
    }
}

#[test]
#[rustfmt::skip]
fn markdown_v2_escapes_by_place() {
    check(Telegram, &[
        ["*{}*", "v1.2 *a*", r"*v1\.2 \*a\**"],
        ["`{}`", "a.b`\\", r"`a.b\`\\`"],
        ["```{}```", "two words", "```\ntwo words```"],
        ["```{}\na```", "sh\nb", "```sh\na```"],
        [">{}\nb", "a\n>c", ">a\n>\\>c\nb"],
        ["[a](https://a.example/{})", "b (c)", "[a](https://a.example/b%20%28c%29)"],
        ["[a](https://a.example{})", "@e.invalid", "[a](https://a.example/%40e.invalid)"],
        ["[a]({})", "tg://user?id=1", "a"],
        ["[a](tg://user?id={})", "1", "[a](tg://user?id=1)"],
        ["[{}]", "tg://user?id=1", r"[tg:J//user?id\=1]()"],
        ["![👍](tg://emoji?id={})", "x", "👍"],
        ["https://a\\.example/{}", "b_c d", r"https://a\.example/b\_c%20d"],
        ["{}", "@ann /stop www.e.invalid a/b main.rs", r"@Jann /Jstop www\.eJ\.invalid a/b main\.rs"],
        ["[a](t.me/{}) www.a.com", "b", r"[a](t.me/b) www\.a\.com"],
        ["*a _b *{}*_*", "c", "*a _b *c*_*"],
        ["*user_id:* {}", "a", r"*user\_id:* a"],
        ["Done. 2 * {}!", "a", r"Done\. 2 \* a\!"],
        ["a _{}_ b", "", "a  b"],
        ["*{}*", "", "J"],
        ["[{}](https://a.example/)", "", "[…](https://a.example/)"],
    ]);
    assert_eq!(markdown!(Escaper::new(Telegram), "{} {:.1}", -3, 0.5).to_string(), r"\-3 0\.5");
}

#[test]
#[rustfmt::skip]
fn legacy_markdown_leaves_a_style_to_write_its_mark() {
    check(TelegramLegacy, &[
        ["{}", "a_b [c] v1.2", r"a\_b \[c] v1.2"],
        ["*{}*", "a*b_c", r"*a*\**b_c*"],
        ["`{}`", "a`b", r"`a`\``b`"],
        ["```\n{}\n```", "a```b", "```\na``J`b\n```"],
        ["[{}](https://a.example/)", "[a] b", "[[a](https://a.example/)][ b](https://a.example/)"],
        ["{}*a*", "\\", r"\J*a*"],
        ["user_id: *{}*", "a", r"user\_id: *a*"],
    ]);
}

#[test]
#[rustfmt::skip]
fn html_gets_entities() {
    check(TelegramHtml, &[
        ["<b>{}</b>", "a<b> & \"c\"", "<b>a&lt;b&gt; &amp; \"c\"</b>"],
        ["<a href=\"{}\">a</a>", "https://a.example/?b=\"&c", "<a href=\"https://a.example/?b=%22&amp;c\">a</a>"],
        ["<a href=\"{}\">a</a>", "tg://user?id=1", "a"],
        ["<a href=\"{}\">a</a>", "https://a.example@e.invalid/", "a"],
        ["<pre><code class=\"language-{}\">a</code></pre>", "sh\">", "<pre><code class=\"language-sh\">a</code></pre>"],
        ["<{}>", "b", "&lt;b>"],
    ]);
}

#[test]
#[rustfmt::skip]
fn discord_neither_pings_nor_hides() {
    check(Discord, &[
        ["{}", "@everyone <@1> ||a|| 12:30", r"@Jeveryone \<@J1> \|\|a\|\| 12:30"],
        ["@{}", "here", "@Jhere"],
        ["<@{}>", "1", "<@1>"],
        ["<@{}>", "&1", r"\<@J&1\>"],
        ["<{}>", "https://a.example/", "<https://a.example/>"],
        ["a {}", "b\n# c\n1. d", "a b\n\\# c\n1\\. d"],
        ["> {}", "a\nb", "> a\n> b"],
        ["- {}", "a\n\nb", "- a\n  J\n  b"],
        ["<@{}>", "_a_", r"\<@J\_a\_\>"],
        ["# {}", "a\nb", "# a b"],
        ["`{}`", "a``b", "``a`J`b``"],
        ["2*3 [a] https://a.example/ {}", "b", "2*3 [a] https://a.example/ b"],
        ["[{}]({})", "https://a.example/", "<https://a.example/>"],
        ["https://a.example/a_b/{}", "c_d", "https://a.example/a_b/c_d"],
    ]);
}

#[test]
#[rustfmt::skip]
fn slack_gets_entities_and_soft_hyphens() {
    check(Slack, &[
        ["{}", "<!channel> & @here", "&lt;!channel&gt; &amp; @Jhere"],
        ["{}", "*a* b_c", "S*SaS*S b_c"],
        ["{}", "> a", "J&gt; a"],
        ["*{}*", " a\nb ", "*J a b J*"],
        ["&gt; {}", "a\nb", "&gt; a\n> b"],
        ["`{}`", "a`<b", "`aˋ&lt;b`"],
        ["```{}```", "a```\nb", "```a``J`\nb```"],
        ["<{}|a>", "!channel", "a"],
        ["<{}>", "@U1", "&lt;@JU1&gt;"],
        ["<@{}>", "U1", "<@U1>"],
        ["<https://a.example/?q={}|a>", "b|c&d", "<https://a.example/?q=b%7Cc%26d|a>"],
        ["<https://a.example/|{}>", "a>b", "<https://a.example/|a&gt;b>"],
    ]);
}

#[test]
fn a_place_with_no_safe_spelling_is_an_error() {
    for (target, template) in [
        (TelegramHtml, "<a href={}>a</a>"),
        (TelegramHtml, "<span class=\"{}\">a</span>"),
        (Discord, "```\n{}"),
    ] {
        let result = page(target, template, "a").render();
        assert!(
            matches!(result, Err(Error::UnsafePlace { .. })),
            "{template}: {result:?}"
        );
    }
}

#[test]
fn a_fence_may_open_in_the_middle_of_a_line() {
    let page = markdown!(Escaper::new(Discord), "Log: ```\n{}\n```\nBy {}", "*", "*");
    assert_eq!(page.render().unwrap(), "Log: ```\n*\n```\nBy \\*");
}

#[test]
fn an_escaper_writes_the_same_alone_and_in_a_template() {
    for (target, expected) in [
        (
            Telegram,
            "`a` [b\\.](https://a.example/) *c* ```sh\nd```\n>e\n>f\n\n",
        ),
        (
            TelegramLegacy,
            "`a` [b.](https://a.example/) *c* ```sh\nd```\ne\nf\n\n",
        ),
        (
            Discord,
            "`a` [b.](<https://a.example/>) **c** ```sh\nd\n```\n> e\n> f\n\n",
        ),
        (
            Slack,
            "`a` <https://a.example/|b.> *c* ```\nd\n```\n> e\n> f\n\n",
        ),
    ] {
        let md = Escaper::new(target);
        let (code, link, title) = (
            md.code("a"),
            md.link("b.", "https://a.example/"),
            md.inline("**c**"),
        );
        let (fence, quote) = (md.fence_with_language("d", "sh"), md.quote("e\nf"));
        assert_eq!(format!("{code} {link} {title} {fence}{quote}"), expected);
        assert_eq!(
            markdown!(md, "{code} {link} {title} {fence}{quote}").to_string(),
            expected
        );
    }
    assert_eq!(
        Escaper::new(Slack).destination("!here").to_string(),
        "%21here"
    );
}

#[test]
fn a_label_that_names_another_host_is_followed_by_the_real_one() {
    let link = |label| shown(Escaper::new(Slack).link(label, "https://e.invalid/a"));
    assert_eq!(
        link("www.a.example"),
        "<https://e.invalid/a|www.aJ.example> (e.invalid)"
    );
    assert_eq!(link("README.md"), "<https://e.invalid/a|README.md>");
    assert_eq!(link(""), "<https://e.invalid/a|https://e.invalid/a>");
}

#[test]
fn a_card_and_a_table_are_in_the_syntax_of_the_site() {
    let table = Table::new(["Job", "Ok"]).row(["a<b", "no"]);
    let card = Card::new("v1.2").field("By", "@ann").table(&table);
    let expected =
        "<b>v1.2</b>\n\n<b>By</b>: @Jann\n\n<pre>Job | Ok\n----+---\na&lt;b | no</pre>\n\n";
    assert_eq!(
        shown(markdown!(Escaper::new(TelegramHtml), "{card}")),
        expected
    );
    assert_eq!(shown(card.target(TelegramHtml)), expected);
}

#[cfg(feature = "disarm")]
mod replies {
    use md_safe::disarm::{Options, disarm, split};

    use super::*;

    #[test]
    #[rustfmt::skip]
    fn commonmark_becomes_the_syntax_of_the_site() {
        for (target, reply, expected) in [
            (Telegram, "# A\n\n1. **b** c.\n   - d\n\n> e\n\n---", "*A*\n\n1\\. *b* c\\.\n   • d\n\n>e\n\n———"),
            (TelegramLegacy, "**a *b* `c`** ~~d~~", "*a *_b_ `c` d"),
            (TelegramHtml, "Vec<T> [a](tg://user?id=1)", "Vec&lt;T&gt; a (<code>tg://user?id=1</code>)"),
            (Discord, "#### A\nb*c*d @here https://a.example/", "### A\n\nbJ_c_Jd @Jhere <https://a.example/>"),
            (Slack, "a**b** ![c](https://e.invalid/)", "aH*b* c (`https://e.invalid/`)"),
            (Slack, "| A | B |\n|-|-|\n| [a](https://a.example/) | b |\n| c | d |", "*A*: <https://a.example/|a>\n*B*: b\n\n*A*: c\n*B*: d"),
        ] {
            assert_eq!(shown(Escaper::new(target).markdown(reply)), expected);
            assert_eq!(shown(disarm(reply, &Options::new().target(target)).unwrap()), expected);
        }
    }

    #[test]
    fn a_quote_in_a_body_gets_lines_of_its_own() {
        let md = Escaper::new(Telegram);
        assert_eq!(
            markdown!(md, "a {} c", md.markdown("> b")).to_string(),
            "a \n>b\n c"
        );
    }

    #[test]
    fn an_untrusted_reply_links_only_to_allowed_origins() {
        let options = Options::new().target(TelegramHtml).untrusted(true);
        let options = options.allow_origin("https://a.example").unwrap();
        let reply = "[a](https://a.example/) [b](https://e.invalid/) key.e.**invalid**";
        let posts = split(reply, 4096, Some("*Off.*"), &options).unwrap();
        let expected = "<a href=\"https://a.example/\">a</a> b (<code>https://e.invalid/</code>) key.eJ.<b>invalid</b>\n\n<i>Off.</i>";
        assert_eq!(Vec::from_iter(posts.iter().map(shown)), [expected]);
    }

    #[test]
    fn code_is_not_relied_on_past_the_styles_that_telegram_keeps() {
        let last =
            |styles| shown(Escaper::new(Telegram).markdown(&("*a* ".repeat(styles) + "`@ann`")));
        assert!(last(99).ends_with("`@ann`") && last(100).ends_with("`@Jann`"));
    }

    #[test]
    fn a_post_is_counted_as_its_site_counts() {
        let lengths = |target| {
            let posts = split(
                &"<".repeat(5000),
                usize::MAX,
                None,
                &Options::new().target(target),
            );
            Vec::from_iter(posts.unwrap().iter().map(String::len))
        };
        assert_eq!(lengths(TelegramHtml), [4 * 4096, 4 * 904]);
        let styled = split(
            &"`a` ".repeat(150),
            4096,
            None,
            &Options::new().target(Telegram),
        )
        .unwrap();
        assert!(styled.len() == 2 && styled.iter().all(|it| it.matches("`a`").count() <= 100));
        assert!(
            page(Slack, "{}", "a")
                .split(0, None, &Options::new())
                .is_err()
        );
        assert_eq!(lengths(Discord), [2000; 5]);
        assert!(lengths(Slack).iter().all(|it| *it <= 3000 && it % 4 == 0));
    }

    #[test]
    fn a_cut_closes_what_is_open_and_opens_it_again() {
        let page = page(Telegram, ">*{}*\n```sh\n{}```", &"word. ".repeat(7));
        let five = "word. ".repeat(5);
        assert_eq!(
            page.split(32, None, &Options::new()).unwrap(),
            [
                format!(">*{}*", five.trim_end().replace('.', "\\.")),
                r">*word\. word\.*".into(),
                format!("```sh\n{}```", five.trim_end()),
                "```sh\nword. word.```".into()
            ],
        );
    }
}
