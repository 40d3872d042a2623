//! Each fix, followed once as it is written, leaves no finding.

mod follow;

use std::path::Path;

use md_gate_engine::Language;
use md_gate_io::config::Config;
use md_gate_judge::Profile;
use md_safe::{Escaper, Target, clip, strip_controls};

use crate::Formatter;
use crate::gate::{self, DEFAULT_CASES, Options};
use crate::report::{Report, human};

/// A page with `@` for a place, and that place with `{}` for the raw value.
const PLACES: &[(&str, &str)] = &[
    ("@\n\nEnd.", "{}"),
    ("- **Name**: @\n- Next", "{}"),
    ("By @ now.", "**{}**"),
    ("> @\n\nEnd.", "{}"),
    ("## @\n\nText.", "{}"),
    ("| A | B |\n|---|---|\n| @ | b |", "{}"),
    ("See [@](https://docs.example/).", "{}"),
    ("See @.", "[it]({})"),
    ("See @.", "[it](https://docs.example/{})"),
    ("See [it](https://docs.example/ \"@\").", "{}"),
    ("<p><a href=\"@\">it</a></p>", "{}"),
    ("See <a href=\"@\">it</a>.", "https://docs.example/{}"),
    ("Run @ now.", "`{}`"),
    ("| A | B |\n|---|---|\n| @ | b |", "`{}`"),
    ("@\nEnd.", "```\n{}\n```\n"),
    ("- Log:\n\n  @\n- Next", "```\n  {}\n  ```\n"),
    ("@\nEnd.", "```{}\ncode\n```\n"),
    ("---\ntitle: @\n---\n\nEnd.", "{}"),
    ("+++\ntitle = @\n+++\n\nEnd.", "\"{}\""),
    (
        "<details>\n<summary>@</summary>\n\nText.\n\n</details>",
        "{}",
    ),
];

/// Those places that `profile` has, in its own syntax.
#[rustfmt::skip]
fn places_of(profile: Profile) -> Vec<(&'static str, &'static str)> {
    const IN_EACH_CHAT: &[(&str, &str)] = &[("@\n\nEnd", "{}"), ("Name: @ now", "{}")];
    const CODE: &[(&str, &str)] = &[("Run @ now", "`{}`"), ("@\nEnd", "```\n{}\n```")];
    const LINKS: &[(&str, &str)] = &[
        ("See [@](https://docs.example/)", "{}"), ("See @ now", "[it]({})"), ("See [it](@)", "https://docs.example/{}"),
    ];
    const STYLES: &[(&str, &str)] = &[("By @ now", "*{}*"), ("By @ now", "_{}_")];
    const QUOTE: &[(&str, &str)] = &[("> @\nEnd", "{}")];
    match profile {
        Profile::Telegram => [IN_EACH_CHAT, CODE, LINKS, STYLES, QUOTE, &[("By @ now", "||{}||")]].concat(),
        Profile::TelegramLegacy => [IN_EACH_CHAT, CODE, LINKS, STYLES].concat(),
        Profile::TelegramHtml => [IN_EACH_CHAT, &[
            ("Run @ now", "<code>{}</code>"), ("@\nEnd", "<pre>{}</pre>"), ("By @ now", "<b>{}</b>"),
            ("See <a href=\"https://docs.example/\">@</a>", "{}"), ("See @ now", "<a href=\"{}\">it</a>"),
            ("See <a href=\"@\">it</a>", "https://docs.example/{}"), ("<blockquote>@</blockquote>End", "{}"),
        ]].concat(),
        Profile::Discord => [IN_EACH_CHAT, CODE, LINKS, STYLES, QUOTE, &[
            ("@ now", "**{}**"), ("## @\nEnd", "{}"), ("- @\n- Next", "{}"),
        ]].concat(),
        Profile::Slack => [IN_EACH_CHAT, CODE, STYLES, QUOTE, &[
            ("See <https://docs.example/|@>", "{}"), ("See @ now", "<{}|it>"), ("See <@|it>", "https://docs.example/{}"),
        ]].concat(),
        // It shows a tag as text.
        Profile::Mattermost => PLACES.iter().copied().filter(|it| !it.0.contains("href")).collect(),
        _ => PLACES.to_vec(),
    }
}

const MD: Escaper = Escaper::new(Target::Github);

fn check(formatter: Formatter, language: Language, profile: Profile) -> Report {
    let options = Options {
        profile: Some(profile),
        cases: DEFAULT_CASES,
        no_baseline: true,
        ..Options::default()
    };
    let config = Config::load(None, Path::new("."), None).unwrap();
    let formatter = md_gate_engine::Formatter {
        language,
        ..formatter.0
    };
    gate::run(&config, vec![formatter], &options, Vec::new())
}

fn single(render: impl Fn(&str) -> String + Send + Sync + 'static) -> Formatter {
    Formatter::from_fn("f", move |f| render(&f.text("value")))
}

fn fixes(report: &Report) -> String {
    assert!(report.summary.errors + report.summary.warnings > 0);
    let each = report.causes.iter().map(|cause| cause.fix.as_str());
    each.collect::<Vec<_>>().join(" ")
}

fn what_is_left(report: &Report) -> String {
    match report.findings.is_empty() && report.errors.is_empty() {
        true => String::new(),
        false => human::render(report, human::Style::default()),
    }
}

/// Takes the fix, the page, the place and the value.
type Follow = fn(&str, &str, &str, &str) -> String;

fn assert_each_place_is_mended(language: Language, profile: Profile, ways: &[Follow]) {
    let left = places_of(profile).into_iter().map(|(page, place)| {
        let raw = single(move |value| page.replace('@', &place.replace("{}", value)));
        let report = check(raw, language, profile);
        assert!(!report.causes.is_empty(), "{profile}: {page}");
        let fix = fixes(&report);
        assert_eq!(
            fix.contains("md_safe::"),
            language == Language::Rust,
            "{fix}"
        );
        let left = ways.iter().map(|&follow| {
            let fix = fix.clone();
            let mended = single(move |value| follow(&fix, page, place, value));
            what_is_left(&check(mended, language, profile))
        });
        left.collect::<String>()
    });
    let left: String = left.collect();
    assert!(left.is_empty(), "{profile}: {left}");
}

#[test]
#[ignore = "gates each place three times"]
fn the_template_and_the_escaper_that_are_named_mend_each_place() {
    for &profile in Profile::ALL {
        let ways = [follow::template, follow::page];
        let count = 1 + usize::from(profile.recipe().has_one_escape);
        assert_each_place_is_mended(Language::Rust, profile, &ways[..count]);
    }
}

#[test]
#[ignore = "gates each place twice"]
fn the_recipe_mends_each_place() {
    (Profile::ALL.iter())
        .for_each(|it| assert_each_place_is_mended(Language::Other, *it, &[follow::page]));
}

#[test]
fn a_field_that_shows_in_three_places_gets_the_escaper_of_each() {
    let raw = single(|v| format!("| A |\n|---|\n| {v} |\n\n{v}\n\n```\n{v}\n```\n"));
    let fix = fixes(&check(raw, Language::Rust, Profile::Github));
    for call in [".cell(value)", ".text(value)", ".fence(value)"] {
        assert!(fix.contains(call), "{fix}");
    }
    let one_raw = single(|v| format!("## {}\n\nRun `{v}`.\n", MD.heading(v)));
    let fix = fixes(&check(one_raw, Language::Rust, Profile::Github));
    assert!(
        fix.contains(".code(value)") && !fix.contains("heading"),
        "{fix}"
    );
}

#[test]
fn the_template_comes_first_and_once_in_each_language() {
    for (language, form) in [
        (
            Language::Rust,
            "`md_safe::markdown!(Escaper::new(Target::Gitlab), \"…\")`",
        ),
        (
            Language::Python,
            "`md_safe.Escaper(\"gitlab\").format(\"…\", value)`",
        ),
        (Language::JavaScript, "`new Escaper(\"gitlab\").format`"),
    ] {
        let raw = single(|v| format!("## {v}\n\nRun `{v}`.\n"));
        let fix = fixes(&check(raw, language, Profile::Gitlab));
        let (first, rest) = fix.split_once(". Or escape by hand. ").expect(&fix);
        assert!(first.ends_with(form) && !rest.contains(form), "{fix}");
    }
}

#[test]
fn a_code_span_in_a_heading_gets_the_fix_of_a_code_span_alone() {
    let raw = single(|v| format!("## From the `{v}` branch\n\nPush to `{v}` again.\n"));
    let fix = fixes(&check(raw, Language::Rust, Profile::Github));
    assert!(fix.contains(".code(value)"), "{fix}");
    assert!(!fix.contains("heading") && !fix.contains("Cut"), "{fix}");
}

#[test]
fn an_address_that_no_markdown_link_holds_is_not_told_to_write_one() {
    for page in [
        "<p><a href=\"@\">it</a></p>",
        "See <a href=\"@\">it</a>.",
        "<img src=\"@\">",
        "![it](@)",
    ] {
        let raw = single(|value| page.replace('@', value));
        let fix = fixes(&check(raw, Language::Rust, Profile::Github));
        assert!(
            fix.contains(".destination(") && !fix.contains("link("),
            "{page}: {fix}"
        );
    }
}

fn lines(value: &str, separator: &str) -> String {
    let each = value
        .split(['\n', '\r'])
        .map(|line| MD.text(line).to_string());
    let each: Vec<String> = each.filter(|line| !line.is_empty()).collect();
    each.join(separator)
}

/// As JavaScript's `replace`, as far as the probes go.
fn replace_with_patterns(value: &str) -> String {
    let pasted = value.replace("$'", "\n\nEnd of report.");
    format!("Note {pasted}\n\nEnd of report.")
}

type Render = fn(&str) -> String;

/// Words of the fix, a formatter that escapes and is faulty all the same, and the mended one.
const OTHER_CAUSES: &[(&str, Render, Render)] = &[
    (
        "Indent each later line",
        |v| format!("- Note {}\n- Next", lines(v, "\n\n")),
        |v| format!("- Note {}\n- Next", lines(v, "\n\n  ")),
    ),
    (
        "Start each later line with `>`",
        |v| format!("> Note {}\n\nEnd.", lines(v, "\n\n")),
        |v| format!("> Note {}\n\nEnd.", lines(v, "\n> \n> ")),
    ),
    (
        "Start each row with a pipe",
        |v| format!("A | B\n--|--\n{} | b", MD.cell(v)),
        |v| format!("| A | B\n|--|--\n| {} | b", MD.cell(v)),
    ),
    (
        "before it is escaped",
        |v| format!("| A | B |\n|-|-|\n|{:.40}|b|", MD.cell(v).to_string()),
        |v| format!("| A | B |\n|-|-|\n|{}|b|", MD.cell(&clip(v, 40))),
    ),
    (
        "never cut finished Markdown",
        |v| format!("{:.300}\n\nEnd.", MD.fence(v).to_string()),
        |v| format!("{}\n\nEnd.", MD.fence(&clip(v, 280))),
    ),
    (
        "replacement string",
        |v| {
            replace_with_patterns(
                &MD.text(v)
                    .to_string()
                    .replace("<span>$</span>'", "$'")
                    .replace("\\$'", "$'"),
            )
        },
        |v| format!("Note {}\n\nEnd of report.", MD.text(v)),
    ),
    (
        "Close the block",
        |v| format!("<details>\n\n{}", MD.text(v)),
        |v| format!("<details>\n\n{}\n\n</details>", MD.text(v)),
    ),
    (
        "Escape the value once",
        |v| format!("Note {}", MD.text(&MD.text(v).to_string())),
        |v| format!("Note {}", MD.text(v)),
    ),
    (
        "between two characters",
        |v| format!("Note {}", MD.text(&v[..v.len().min(100)])),
        |v| format!("Note {}", MD.text(&clip(v, 100))),
    ),
    (
        "strip_controls",
        |v| format!("Note {}", MD.text(v).to_string().replace('␛', "\u{1b}")),
        |v| {
            strip_controls(&format!(
                "Note {}",
                MD.text(v).to_string().replace('␛', "\u{1b}")
            ))
            .into()
        },
    ),
];

#[test]
fn a_formatter_that_escapes_is_told_its_real_cause() {
    for (words, faulty, mended) in OTHER_CAUSES {
        let run = |render: Render| check(single(render), Language::Rust, Profile::Github);
        let fix = fixes(&run(*faulty));
        assert!(
            fix.contains(words) && !fix.contains("Escaper"),
            "{words}: {fix}"
        );
        let left = what_is_left(&run(*mended));
        assert!(left.is_empty(), "{words}: {left}");
    }
}

#[test]
fn the_fix_for_a_declared_field_keeps_its_markup() {
    let declared: [fn(Formatter) -> Formatter; 2] = [
        |it| it.inline("value", "a title"),
        |it| it.markdown("value", "a body"),
    ];
    let pages = [
        (
            Profile::Github,
            "@\n\n**See** [more](https://docs.example/).",
        ),
        (Profile::Github, "- @\n- Next"),
        (Profile::Gitlab, "@\n\nEnd."),
        (Profile::Mdx, "@\n\nEnd."),
    ];
    for (declare, (profile, page)) in declared
        .into_iter()
        .flat_map(|it| pages.map(|page| (it, page)))
    {
        let raw = || declare(single(|value| page.replace('@', value)));
        let fix = fixes(&check(raw(), Language::Rust, profile));
        // A body has no escaper, so its other way is the recipe.
        let by_hand = match fix.contains("by hand") {
            true => fix.clone(),
            false => fixes(&check(raw(), Language::Other, profile)),
        };
        let ways: [(Follow, _); 2] = [(follow::template, fix), (follow::page, by_hand)];
        for (follow, fix) in ways {
            assert!(follow(&fix, page, "{}", "a `b` *c*").contains("a `b` *c*"));
            let mended = declare(single(move |value| follow(&fix, page, "{}", value)));
            let left = what_is_left(&check(mended, Language::Rust, profile));
            assert!(left.is_empty(), "{profile}: {left}");
        }
    }
}

#[test]
fn the_template_mends_a_declared_field_in_each_chat() {
    const PAGE: &str = "News\n\n@\n\nEnd";
    let declared: [fn(Formatter) -> Formatter; 2] = [
        |it| it.inline("value", "a title"),
        |it| it.markdown("value", "a body"),
    ];
    let mut left = String::new();
    for &profile in Profile::ALL.iter().filter(|it| it.is_chat()) {
        for declare in declared {
            let raw = declare(single(|value| PAGE.replace('@', value)));
            let fix = fixes(&check(raw, Language::Rust, profile));
            let mended = declare(single(move |value| {
                follow::template(&fix, PAGE, "{}", value)
            }));
            left += &what_is_left(&check(mended, Language::Rust, profile));
        }
    }
    assert!(left.is_empty(), "{left}");
}

#[test]
fn a_message_that_is_cut_to_size_after_escaping_is_refused() {
    const MD: Escaper = Escaper::new(Target::Telegram);
    let run = |render: Render| check(single(render), Language::Rust, Profile::Telegram);
    let fix = fixes(&run(|v| format!("Note {:.4091}", MD.text(v).to_string())));
    assert!(fix.contains("never cut finished Markdown"), "{fix}");
    let left = what_is_left(&run(|v| format!("Note {}", MD.text(&clip(v, 2000)))));
    assert!(left.is_empty(), "{left}");
}

#[test]
fn the_fix_for_text_heeds_the_declared_origins() {
    const PAGE: &str = "[Home](https://docs.example/) and @ more";
    let declare = |it: Formatter| it.origins(["https://docs.example"]);
    for profile in [Profile::GithubFile, Profile::Model, Profile::Commonmark] {
        let raw = declare(single(|value| PAGE.replace('@', value)));
        let fix = fixes(&check(raw, Language::Rust, profile));
        let mended = declare(single(move |value| follow::page(&fix, PAGE, "{}", value)));
        let left = what_is_left(&check(mended, Language::Rust, profile));
        assert!(left.is_empty(), "{profile}: {left}");
    }
}

#[test]
fn an_emoji_that_needs_the_formatters_colon_is_mended_with_that_colon() {
    const FILE: Escaper = Escaper::new(Target::GithubFile);
    let run = |render: Render| check(single(render), Language::Rust, Profile::GithubFile);
    let fix = fixes(&run(|v| format!("On {}: done", FILE.text(v))));
    assert!(
        fix.contains("escape the two as one string") && !fix.contains("link("),
        "{fix}"
    );
    let left = what_is_left(&run(|v| format!("On {} done", FILE.text(&format!("{v}:")))));
    assert!(left.is_empty(), "{left}");
}
