//! A formatter's own profile, and the places that a site reads in another language.

use md_gate::Formatter;
use md_safe::{Escaper, Target};

use crate::{check, check_all, single};

const MD: Escaper = Escaper::new(Target::Github);

#[test]
fn a_formatter_s_profile_wins_over_the_run_s_and_binds_no_other() {
    let note = |name| Formatter::from_fn(name, |f| MD.text(&f.text("body")).to_string());
    let formatters = vec![
        note("a"),
        note("b").profile("gitlab"),
        note("c").profile("mdx"),
    ];
    let outcome = check_all(formatters, &["--profile", "github"]);
    let errors = outcome
        .findings()
        .iter()
        .filter(|it| it["level"] == "error");
    let errors = errors.map(|it| {
        format!(
            "{} {}",
            crate::text(&it["formatter"]),
            crate::text(&it["rule"])
        )
    });
    let errors: Vec<String> = errors.collect();
    assert!(
        errors.contains(&"b action".into()) && errors.contains(&"c expression".into()),
        "{errors:?}"
    );
    assert!(outcome.findings().iter().all(|it| it["formatter"] != "a"));
    assert_eq!(outcome.0["formatters"][1]["profile"], "gitlab");
}

#[test]
fn an_unknown_profile_is_refused_with_the_known_ones() {
    let outcome = check(single(|value| MD.text(value).to_string()).profile("gitlob"));
    let errors = outcome.0["errors"].to_string();
    assert!(
        errors.contains("gitlob") && errors.contains("gitlab"),
        "{errors}"
    );
}

#[test]
fn a_value_in_a_fence_that_is_drawn_is_unresolved() {
    let diagram = || {
        single(|value| {
            md_safe::escape::fence_with_language(&format!("a --> {value}"), "mermaid").to_string()
        })
    };
    let outcome = check(diagram());
    let field = &outcome.0["formatters"][0]["fields"][0];
    assert_eq!(field["status"], "unresolved");
    assert!(crate::text(&field["reason"]).contains("mermaid"), "{field}");
    for resolved in [
        diagram().charset("value", "a-z0-9_"),
        diagram().profile("commonmark"),
    ] {
        assert_eq!(check(resolved).fields("pass"), ["value"]);
    }
}

#[test]
fn a_value_that_names_a_fence_s_language_may_not_choose_one_that_is_drawn() {
    let chosen = single(|value| md_safe::escape::fence_with_language("code", value).to_string());
    assert_eq!(check(chosen).brief(), ["value live-fence"]);
}

#[test]
fn an_emoji_in_a_heading_does_not_kill_the_link_to_it() {
    let contents = single(|name| {
        let id = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let name = Escaper::new(Target::Commonmark).label(name);
        format!("- [{name}](#job-{id})\n\n## <a id=\"job-{id}\"></a>Job {name}\n")
    });
    let found = check(contents).brief();
    assert!(found.contains(&"value emoji".into()), "{found:?}");
    assert!(!found.contains(&"value dead-fragment".into()), "{found:?}");
}

#[test]
fn a_value_that_swallows_an_anchor_is_not_told_to_make_another_slug() {
    let contents = single(|name| {
        let id = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let links = format!("[First](#first)\n\n[{name}](#job-{id})");
        format!("{links}\n\n## First\n\n## Job {name}<a id=\"job-{id}\"></a>\n")
    });
    let found = check(contents).brief();
    assert!(found.contains(&"value structure".into()), "{found:?}");
    assert!(!found.contains(&"value dead-fragment".into()), "{found:?}");
}

const GITLAB: Escaper = Escaper::new(Target::Gitlab);

#[test]
fn a_quick_action_runs_inside_details() {
    let folded = |write: fn(&str) -> String| {
        let page = move |value: &str| format!("<details>\n\n{}\n\n</details>\n", write(value));
        check(single(page).profile("gitlab"))
    };
    let outcome = folded(|value| GITLAB.text(value).to_string().replacen("\\/", "/", 1));
    outcome.finding("value", "action");
    folded(|value| GITLAB.text(value).to_string()).assert_clean();
    folded(|value| GITLAB.fence(value).to_string()).assert_clean();
}

#[test]
fn a_fence_that_is_longer_than_each_run_is_closed_on_gitlab_by_runs_that_cr_parts() {
    for (mark, shortest) in [('`', 3), ('`', 6), ('~', 3)] {
        let fenced = move |value: &str| {
            let longest = value.split(|c| c != mark).map(str::len).max().unwrap();
            let fence = mark.to_string().repeat(shortest.max(longest + 1));
            md_safe::strip_controls(&format!("{fence}\n{value}\n{fence}\n\nEnd.")).into_owned()
        };
        let outcome = check(single(fenced).profile("gitlab"));
        let input = &outcome.finding("value", "structure")["input"];
        assert!(crate::text(input).contains('\r'), "{input}");
    }
}

#[test]
fn a_slash_after_cr_starts_a_line_on_gitlab() {
    let guarded = single(|value| {
        let written = GITLAB.text(value).to_string();
        match value.starts_with('\r') {
            true => format!("\r{}", written.replacen("\\/", "/", 1)),
            false => written,
        }
    });
    check(guarded.profile("gitlab")).finding("value", "action");
}

#[test]
fn a_title_is_not_blamed_for_the_link_beside_it() {
    let pages = [
        "- @ [`abc1234`](https://git.example/x)\n",
        "- @ [abc1234](https://git.example/x)\n",
        "- [`abc1234`](https://git.example/x) @\n",
        "- @ ([**abc**](https://git.example/x)) ![`ci`](https://git.example/y)\n",
        "- @ `abc1234` *by* **ann**\n",
    ];
    for (profile, target) in [
        ("github-file", Target::GithubFile),
        ("github", Target::Github),
    ] {
        for page in pages {
            let md = Escaper::new(target);
            let entry = single(move |value| page.replace('@', &md.inline(value).to_string()));
            let outcome = check(entry.profile(profile).inline("value", "a subject"));
            assert!(
                outcome.findings().is_empty(),
                "{profile} {page}{:#}",
                outcome.0["findings"]
            );
        }
    }
}

#[test]
fn a_body_that_is_converted_for_a_chat_loses_no_text() {
    for (profile, target) in [
        ("discord", Target::Discord),
        ("slack", Target::Slack),
        ("telegram", Target::Telegram),
        ("telegram-legacy", Target::TelegramLegacy),
        ("telegram-html", Target::TelegramHtml),
    ] {
        let md = Escaper::new(target);
        let found = |reply: Formatter| {
            check(reply.profile(profile).markdown("value", "a model's reply")).brief()
        };
        let reply = single(move |value| {
            md_safe::markdown!(md, "Reply\n{}\n\nEnd", md.markdown(value)).to_string()
        });
        assert_eq!(found(reply), ["value too-long"], "{profile}");
        let alone = single(move |value| md.markdown(value).to_string());
        assert_eq!(
            found(alone),
            ["value too-long", "value empty-value"],
            "{profile}"
        );
    }
}

#[test]
fn a_link_that_is_closed_and_opened_again_around_a_bracket_is_no_fault() {
    let md = Escaper::new(Target::TelegramLegacy);
    let link =
        single(move |it| md_safe::markdown!(md, "[{it}](https://docs.example/{it})").to_string());
    assert_eq!(
        check(link.profile("telegram-legacy")).brief(),
        ["value too-long"]
    );
}

#[test]
fn values_that_are_too_long_only_together_are_found() {
    let message = |most: usize| {
        let md = Escaper::new(Target::Telegram);
        let render = Formatter::from_fn("subject", move |f| {
            let [title, body] = ["title", "body"].map(|it| f.text(it));
            let [title, body] = [&title, &body].map(|it| md_safe::clip(it, most));
            md_safe::markdown!(md, "{title}\n{body}").to_string()
        });
        check(render.profile("telegram"))
    };
    let outcome = message(3000);
    assert_eq!(outcome.brief(), ["body too-long"]);
    let with = outcome.findings()[0]["with"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(with.iter().map(|it| &it["field"])),
        ["title"]
    );
    message(2000).assert_clean();
}
