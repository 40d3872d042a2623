//! md-safe's templates pass the gate, wherever a generated template puts its values.

use md_gate::{Formatter, NodeKind};
use md_safe::{Escaper, Markdown, Target, markdown};

use crate::{check_all, text};

/// What can be on a line. `{}` is a value.
#[rustfmt::skip]
const INLINES: &[&str] = &[
    "{}", "{} end", "Got {} and {}.", "**{}** end", "_{}_, **a**: {}", "a**{}**b", "~~{} b~~", "({}) {}!", "{}: {}",
    "`{}` end", "`a {}..{}`", "**`{}`** end", "[{}](https://ok.example/) end", "[`{}`](/a) end", "{}[a](/b){}",
    "[a](https://ok.example/{} \"{}\")", "[a](/b/{}?c={})", "see <b title=\"{}\">{}</b>", "{} - {}", "a/{}/{}.md", "C:\\{} end",
];

/// What can hold a line, at `%`.
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "%", "First\n%\nlast", "## %", "- %\n- next", "> %", "1. a\n   - %\n2. b", "> - %\n>\n> end",
    "| a | b |\n|---|---|\n| % | end |", "|%|b|\n|-|-|\n|c|d|", "<details>\n\n%\n\n</details>",
];

#[rustfmt::skip]
const WHOLE: &[&str] = &[
    "```text\n{}\n```", "1. step\n\n   ```\n   {}\n   ```\n2. end", "> ~~~{}\n> $ {} end\n> ~~~",
    "<details>\n<summary>{}</summary>\n\nend\n\n</details>", "a | b\n--|--\nc {} | {}",
    "- Jo <{}>", "![shot](data:image/png;base64,{})",
];

const TARGETS: [(&str, Target); 7] = [
    ("github", Target::Github),
    ("github-file", Target::GithubFile),
    ("commonmark", Target::Commonmark),
    ("model", Target::Model),
    ("mattermost", Target::Mattermost),
    ("gitlab", Target::Gitlab),
    ("mdx", Target::Mdx),
];

type Wrap = fn(Escaper, &str) -> Markdown;

fn formatter(profile: &str, target: Target, template: &str, wrap: Wrap) -> Formatter {
    let (md, template) = (Escaper::new(target), format!("{template}\n\nEnd.\n"));
    let name = format!("{profile} {target:?} {template:?}");
    let render = move |f: &md_gate::Fill<'_>| {
        let mut page = md.trusted("");
        for (part, field) in template.split("{}").zip(["", "first", "second", "third"]) {
            if !field.is_empty() {
                page.push(wrap(md, &f.text(field)));
            }
            page.push_trusted(part);
        }
        page.render().unwrap()
    };
    Formatter::from_fn(name, render).profile(profile)
}

/// One in `step` of all lines in all blocks, and the whole blocks. `offset` chooses which.
fn templates(step: usize, offset: usize) -> impl Iterator<Item = String> {
    let all = BLOCKS
        .iter()
        .flat_map(|block| INLINES.iter().map(|line| block.replace('%', line)));
    (all.skip(offset).step_by(step)).chain(WHOLE.iter().map(|it| it.to_string()))
}

#[track_caller]
fn assert_sound(formatters: Vec<Formatter>) {
    let outcome = check_all(formatters, &[]);
    // A label before a blank value is the template's to leave out, and in code a title keeps nothing.
    // No template shortens a value.
    let faults = outcome.findings().iter().filter(|it| {
        !["empty-value", "stale-declaration", "too-long"].contains(&text(&it["rule"]))
    });
    let faults = Vec::from_iter(faults.map(|it| {
        let [name, rule, level] = ["formatter", "rule", "level"].map(|key| text(&it[key]));
        format!(
            "{level} {rule} in {name}: {} gives {} {}",
            it["input"], it["evidence"]["output"], it["observed"]
        )
    }));
    assert!(
        faults.is_empty() && outcome.0["errors"] == serde_json::json!([]),
        "{}\n{}",
        faults.join("\n"),
        outcome.0["errors"]
    );
}

fn plain(md: Escaper, value: &str) -> Markdown {
    md.join("", [value])
}

/// `MD_SAFE_EVERY_TEMPLATE=1` tries them all, which takes minutes.
fn step() -> usize {
    std::env::var_os("MD_SAFE_EVERY_TEMPLATE").map_or(23, |_| 1)
}

#[test]
fn text_holds_in_any_place() {
    let each = TARGETS
        .iter()
        .enumerate()
        .flat_map(|(index, &(profile, target))| {
            templates(step(), 3 * index % step())
                .map(move |it| formatter(profile, target, &it, plain))
        });
    assert_sound(each.collect());
}

#[test]
fn titles_and_lines_hold_in_any_place() {
    let each = TARGETS
        .iter()
        .enumerate()
        .flat_map(|(index, &(profile, target))| {
            let all = templates(2 * step() - 1, 5 * index % step())
                .filter(|it| !["```", "~~~"].iter().any(|mark| it.contains(mark)));
            all.enumerate()
                .map(move |(number, it)| match (index + number) % 3 {
                    0 => formatter(profile, target, &it, Escaper::lines),
                    _ => formatter(profile, target, &it, Escaper::title).inline("*", "titles"),
                })
        });
    assert_sound(each.collect());
}

#[test]
fn a_body_stays_in_any_container() {
    let places = [
        "## A\n\n{}\n\n## B",
        "- a\n- {}\n- b",
        "> {}",
        "**Body**: {} (end)",
        "| a | b |\n|-|-|\n| {} | c |",
        "<details>\n\n{}\n\n</details>",
        "<table>\n<tr>\n<td>\n\n{}\n\n</td>\n</tr>\n</table>",
        "{}\n\n## Path Table\n\n```ts\ncode\n```",
        "{}\n\n```\na\n```\n\n~~~\nb\n~~~\n\n```ts\nc\n```",
    ];
    let each = TARGETS.iter().flat_map(|&(profile, target)| {
        // Mattermost has no HTML, and reads no fence in a tight list.
        let is_there = move |it: &&str| target != Target::Mattermost || !it.starts_with(['<', '-']);
        (places.into_iter().filter(is_there)).map(move |it| {
            formatter(profile, target, it, Escaper::markdown).markdown("*", "bodies")
        })
    });
    assert_sound(each.collect());
}

#[test]
fn values_that_are_joined_around_an_empty_one_stay_in_their_container() {
    let places = [
        ("- {}", NodeKind::Item),
        ("> {}", NodeKind::Quote),
        ("| a |\n|-|\n| {} |", NodeKind::Table),
        ("[{}](/a)", NodeKind::Link),
        ("See `{}`", NodeKind::Code),
        ("<div>\n{}\n</div>", NodeKind::Element),
    ];
    let each = places.map(|(template, kind)| {
        let lines: Wrap = |md, value| md.join("\n", ["Top", "", value, "", "Bottom"]);
        formatter("github", Target::Github, template, lines).rule("held", move |page| {
            let mut nodes = page.descendants().filter(|it| it.kind() == kind);
            let holds = nodes.any(|it| it.text().contains("Top") && it.text().contains("Bottom"));
            holds.then_some(()).ok_or("a line fell out".to_owned())
        })
    });
    // The separator is no way to lay out an item or a row, whatever the values are.
    let mut faults = check_all(each.into(), &[]).brief();
    faults.retain(|it| !["- run-on", "- absorbed-line"].contains(&it.as_str()));
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_sample_may_have_the_syntax_that_its_template_keeps() {
    let md = Escaper::new(Target::GithubFile);
    let of = |sample: &str, render: fn(Escaper, &str) -> Markdown| {
        let (name, samples) = (render(md, sample).to_string(), [sample.to_owned()]);
        let render = move |it: &String| render(md, it).to_string();
        Formatter::from_samples(name, render, samples).profile("github-file")
    };
    let title = |render| of("The `String` type is **new**", render).inline("*", "titles");
    assert_sound(vec![
        title(|md, it| markdown!(md, "{}\n", md.title(it))),
        title(|md, it| markdown!(md, "| a |\n|-|\n| {} |", md.title(it))),
        title(|md, it| md.trusted(&format!("- {}", md.inline(it)))),
        of("The `String` type is **new**", |md, it| {
            markdown!(md, "> {}", md.markdown(it))
        })
        .markdown("*", "bodies"),
        of("jo@doe.example", |md, it| markdown!(md, "- Jo <{it}>")),
    ]);
    // A title that was written for a paragraph has a bare pipe in its span.
    let misplaced =
        title(|md, it| md.trusted(&format!("| a | b |\n|-|-|\n| {} | c |", md.title(it))));
    crate::check(misplaced).finding(".", "structure");
}

#[test]
fn the_target_any_has_no_error_under_any_profile() {
    let page = "# {}\n\n{} end\n\n| a |\n|---|\n| {} |";
    let formatters = TARGETS.map(|(profile, _)| formatter(profile, Target::Any, page, plain));
    let outcome = check_all(formatters.into(), &[]);
    let errors = outcome
        .findings()
        .iter()
        .filter(|it| it["level"] == "error");
    let errors = Vec::from_iter(
        errors.map(|it| format!("{} {} {}", it["formatter"], it["rule"], it["input"])),
    );
    assert!(
        errors.is_empty() && outcome.0["verdict"] == "pass",
        "{errors:#?}"
    );
}

/// Each chat site, with what can be on a line, and what can hold one.
#[rustfmt::skip]
const CHATS: [(&str, Target, &[&str], &[&str]); 5] = [
    ("telegram", Target::Telegram, &[
        "{} and {}", "*{}* _{}_", "||a {}|| __{}__", "`{}` ~{}~", "[{}](https://ok.example/{})", "[a]({}) {}", "```\n{}\n```",
    ], &["%", "First\n%\nlast", ">%"]),
    ("telegram-legacy", Target::TelegramLegacy, &[
        "{} and {}", "*{}* _{}_", "*[{}] a* `{}`", "[{}](https://ok.example/) [a](https://ok.example/{})", "[{}]({})", "```\n{}\n```",
    ], &["%", "First\n%\nlast"]),
    ("telegram-html", Target::TelegramHtml, &[
        "{} and {}", "<b>{}</b> <code>{}</code>", "<a href=\"https://ok.example/{}\">{}</a>", "<a href='{}'>{}</a>", "<pre>{}</pre>",
    ], &["%", "<blockquote>%</blockquote>"]),
    ("discord", Target::Discord, &[
        "{} and {}", "**{}** _{}_", "||a {}|| *{}*", "`{}` ~~{}~~", "[{}](https://ok.example/{})", "[{}]({})", "<@{}> <{}>", "```\n{}\n```",
    ], &["%", "First\n%\nlast", "> %", "## %", "- %\n- next"]),
    ("slack", Target::Slack, &[
        "{} and {}", "*{}* _{}_", "`{}` ~{}~", "<https://ok.example/{}|{}>", "<{}|{}>", "<@{}> <{}>", "```{}```",
    ], &["%", "First\n%\nlast", "> %"]),
];

#[test]
fn text_and_titles_hold_on_chat_sites() {
    let each = CHATS.iter().flat_map(|&(profile, target, lines, blocks)| {
        let all =
            (blocks.iter()).flat_map(move |block| lines.iter().map(|it| block.replace('%', it)));
        let step = step().min(blocks.len() - 1);
        let texts = all
            .step_by(step)
            .map(move |it| formatter(profile, target, &it, plain));
        let titles = lines[..2]
            .iter()
            .map(move |it| formatter(profile, target, &format!("Title: {it}"), Escaper::title));
        texts.chain(titles.map(|it| it.inline("*", "titles")))
    });
    assert_sound(each.collect());
}
