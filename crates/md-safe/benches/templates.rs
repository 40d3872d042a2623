//! `cargo bench --package md-safe --features disarm`: what a template costs beside the same page with
//! escapers placed by hand, and how its time grows. It fails if a ratio is past its bound.

#![allow(clippy::print_stdout)]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use md_safe::disarm::{Limit, Options};
use md_safe::{Escaper, Markdown, Target, markdown};

const MD: Escaper = Escaper::new(Target::Github);
const MOST_BESIDE_HAND: f64 = 3.0;
/// Ten times the input may take this much longer for each byte, as it outgrows the caches.
const MOST_GROWTH: f64 = 2.5;

const ENGLISH: &str = "Fix a crash when the file isn't there (it was moved), and say so. ";
const CHINESE: &str = "修复文件不存在时的崩溃（已被移动），并给出提示。";
const HOSTILE: &str = "a|b *c* `d` [e](f) <g> @h\n```\n";

/// Two ways to write a page.
type Ways<'a> = [&'a dyn Fn() -> String; 2];

fn main() -> ExitCode {
    let mut holds = true;
    for (name, text) in [
        ("English", ENGLISH),
        ("Chinese", CHINESE),
        ("hostile", HOSTILE),
    ] {
        for (size, value) in [("short", text.trim().to_owned()), ("long", text.repeat(60))] {
            let value = value.as_str();
            let pages: [(&str, Ways<'_>); 3] = [
                ("row", [&|| row(value).into(), &|| row_by_hand(value)]),
                (
                    "100 rows",
                    [&|| table(value, 100), &|| table_by_hand(value)],
                ),
                ("card", [&|| card(value), &|| card_by_hand(value)]),
            ];
            for (page, ways) in pages {
                let [template, by_hand] = best(ways);
                let ratio = template / by_hand;
                println!("{page}, {size} {name}: {template:.2} µs, {ratio:.2} times by hand");
                holds &= ratio <= MOST_BESIDE_HAND;
            }
        }
    }

    let repeated = |text: &str, bytes: usize| text.repeat(bytes / text.len());
    let many = |separator, value: &str, bytes: usize| {
        MD.join(separator, vec![value; bytes / 20]).to_string()
    };
    let grown: [(&str, &dyn Fn(usize) -> String); 11] = [
        ("a value on Telegram", &|bytes| {
            let md = Escaper::new(Target::TelegramLegacy);
            markdown!(
                md,
                "*{0}* [{0}](https://a.example/)",
                repeated(HOSTILE, bytes / 2)
            )
            .into()
        }),
        ("rows on Discord", &|bytes| {
            let md = Escaper::new(Target::Discord);
            md.join("** [a] _b **", vec![HOSTILE; bytes / 40]).into()
        }),
        ("a reply for Slack, split", &|bytes| {
            let page = Escaper::new(Target::Slack).markdown(&repeated(HOSTILE, bytes));
            let options = Options::new().limit(Limit::InputSize, usize::MAX);
            page.split(3000, None, &options).expect("no limit").concat()
        }),
        ("one value", &|bytes| card(&repeated(HOSTILE, bytes))),
        ("rows", &|bytes| table(HOSTILE, bytes / 100)),
        ("values on one line", &|bytes| {
            many(", ", "a*b [c] www.d", bytes)
        }),
        ("blank values", &|bytes| many("** and **", "", bytes)),
        ("values in one URL", &|bytes| many("://a/", "b c", bytes)),
        ("code spans", &|bytes| many("`, `", "a`b", bytes)),
        ("marks", &|bytes| {
            MD.finish(&MD.mark(repeated(HOSTILE, bytes)))
                .map_or(String::new(), String::from)
        }),
        ("a body", &|bytes| {
            MD.markdown(&repeated("- *a* <b> ![c](d) @e\n\n```\nf\n```\n\n", bytes))
                .into()
        }),
    ];
    for (name, page) in grown {
        let [small, large] = best([&|| page(1_000_000), &|| page(10_000_000)]);
        let growth = large / small / 10.0;
        println!(
            "{name}: {:.0} ms for 10 MB, {growth:.2} times that of 1 MB for each byte",
            large / 1e3
        );
        holds &= growth <= MOST_GROWTH;
    }
    ExitCode::from(u8::from(!holds))
}

/// The least time of each, in µs. They take turns, so that a busy machine slows both.
fn best(ways: Ways<'_>) -> [f64; 2] {
    let (mut best, start, mut rounds) = ([f64::MAX; 2], Instant::now(), 0);
    while rounds < 3 || start.elapsed() < Duration::from_millis(300) {
        for (best, way) in best.iter_mut().zip(ways) {
            let (batch, mut calls) = (Instant::now(), 0);
            while calls == 0 || batch.elapsed() < Duration::from_micros(200) {
                let more = calls.max(1);
                (0..more).for_each(|_| drop(black_box(way())));
                calls += more;
            }
            *best = best.min(batch.elapsed().as_secs_f64() * 1e6 / f64::from(calls));
        }
        rounds += 1;
    }
    best
}

const HEADER: &str = "| Title | Commit | Link |\n|---|---|---|\n";

fn row(title: &str) -> Markdown {
    let (sha, path) = black_box(("4be1c07", "pull/12"));
    markdown!(
        MD,
        "| {title} | `{sha}` | [open](https://git.example/{path}) |\n"
    )
}

fn row_by_hand(title: &str) -> String {
    let (sha, path) = black_box(("4be1c07", "pull/12"));
    let (title, sha, path) = (MD.cell(title), MD.code_cell(sha), MD.destination(path));
    format!("| {title} | {sha} | [open](https://git.example/{path}) |\n")
}

fn table(title: &str, rows: usize) -> String {
    let mut page = MD.trusted(HEADER);
    page.extend((0..rows).map(|_| row(title)));
    page.into()
}

fn table_by_hand(title: &str) -> String {
    (0..100).fold(HEADER.to_owned(), |page, _| page + &row_by_hand(title))
}

fn card(text: &str) -> String {
    markdown!(
        MD,
        "## {text}\n\n- **Note**: {text}\n- [{text}](/a)\n\n```\n{text}\n```\n"
    )
    .into()
}

fn card_by_hand(text: &str) -> String {
    let (heading, note, label, log) = (
        MD.heading(text),
        MD.text(text),
        MD.label(text),
        MD.fence(text),
    );
    format!("## {heading}\n\n- **Note**: {note}\n- [{label}](/a)\n\n{log}")
}
