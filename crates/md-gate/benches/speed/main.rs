//! `cargo xtask bench [FORMATTERS]`. Every figure is a count, or a ratio of two timings from this one run.
#![expect(clippy::print_stdout, reason = "the figures are its output")]

mod entities;
mod growth;
mod workload;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use md_gate::__private::host::{CheckArgs, FieldStatus, Report, check_quietly};
use md_gate::Formatter;
use md_gate_judge::{
    Clean, Levels, Limits, Policy, Profile, Reading, Trial, Value, parse_only, twin_of,
};
use md_safe::disarm::{Options, disarm};
use workload::{FIELDS, Record, marker, probes, render, reply};

const FORMATTERS: usize = 600;
/// The two sides of a short timing take this many turns, so that both meet the same noise.
const TURNS: usize = 360;
/// So do `check` and the plain loop, with this many formatters in a turn.
const BATCH: usize = 20;

fn main() {
    let formatters = std::env::args()
        .find_map(|arg| arg.parse().ok())
        .unwrap_or(FORMATTERS);
    let size = |padding| render(&Record::with(0, &marker(0)), 0, padding).len();
    let padding = (1..)
        .find(|padding| size(*padding) >= 10 * size(0))
        .unwrap_or(1);
    println!(
        "{formatters} formatters of {FIELDS} fields; {} bytes of output, or {} when large\n",
        size(0),
        size(padding)
    );
    println!("| Figure | Measured | Target | Timings |\n|---|--:|--:|---|");
    let row = |figure: &str, (above, below): (f64, f64), target: &str| {
        println!(
            "| {figure} | {:.2}× | {target} | {above:.3} s / {below:.3} s |",
            above / below
        );
    };

    // This goes first, so that the peak is its own.
    let wide = |fields, threads| check(vec![entities::wide(fields)], threads);
    let (hundred, mut thousand) = (wide(100, 1), 0.0);
    let waited = (
        on_the_clock(|| thousand = wide(1000, 1)),
        on_the_clock(|| _ = wide(1000, 2)),
    );
    row("1,000 fields, against 100", (thousand, hundred), "≤ 15×");
    row("1,000 fields on one thread, against two", waited, "");
    println!(
        "| Peak memory, with 1,000 fields | {} | < 150 MB | |",
        peak_megabytes()
    );

    for (name, most, formatter) in growth::with_call_targets() {
        let calls = report(vec![formatter], 1).formatters[0]
            .renders
            .unwrap_or(0);
        println!("| Calls: {name} | {calls} | ≤ {most} | |");
    }
    let faulty = |count| seconds(|| drop(report(vec![growth::faulty_fields(count)], 1)));
    row(
        "200 faulty fields, against 20",
        (faulty(200), faulty(20)),
        "≤ 12×",
    );
    let rows = |count| check(vec![growth::sampled(1, count)], 1);
    row(
        "A sample of 1,000 rows, against 100",
        (rows(1000), rows(100)),
        "≤ 12×",
    );

    let records = |count, padding| -> Vec<Formatter> {
        let record = |index| {
            Formatter::of(format!("f{index}"), move |it: &Record| {
                render(it, index, padding)
            })
        };
        (0..count).map(record).collect()
    };
    let with_entities = |count| -> Vec<Formatter> { (0..count).map(entities::formatter).collect() };
    let mut one_thread = 0.0;
    let waited = (
        on_the_clock(|| one_thread = check(records(formatters, 0), 1)),
        on_the_clock(|| _ = check(records(formatters, 0), 2)),
    );
    let against_plain =
        |name: &str, some: &dyn Fn(usize) -> Vec<Formatter>, plain_loop: fn(usize)| {
            let batches = (0..formatters.div_ceil(BATCH)).map(|_| {
                let plain = seconds(|| (0..BATCH * FIELDS).for_each(plain_loop));
                (plain, check(some(BATCH), 1))
            });
            let timings = batches.fold((0.0, 0.0), |sum, batch| (sum.0 + batch.0, sum.1 + batch.1));
            row(
                &format!("The plain loop, against `check` on one thread: {name}"),
                timings,
                "≥ 4×",
            );
        };
    against_plain("records", &|count| records(count, 0), plain_loop);
    against_plain("entities", &with_entities, plain_loop_with_entities);
    row(
        "A judged render, against its render and two parses",
        in_turns(judged_loop, plain_loop),
        "≤ 1.4×",
    );
    row("One thread, against two", waited, "≥ 1.8×");
    let tenth = check(records(formatters / 10, 0), 1);
    row("Ten times the formatters", (one_thread, tenth), "≤ 12×");
    let large = check(records(formatters / 10, padding), 1);
    row("Ten times the output", (large, tenth), "≤ 12×");

    let text = reply();
    for (figure, untrusted) in [
        ("`disarm`, against two parses", false),
        ("`disarm --untrusted`, against two parses", true),
    ] {
        let options = Options::new().untrusted(untrusted);
        let disarming = |_| {
            drop(black_box(
                disarm(&text, &options).expect("the reply is small"),
            ))
        };
        row(
            figure,
            in_turns(disarming, |_| parse_only(&text, Profile::Github)),
            "≤ 3×",
        );
    }
}

fn report(formatters: Vec<Formatter>, threads: usize) -> Report {
    #[derive(Parser)]
    struct Args {
        #[command(flatten)]
        check: CheckArgs,
    }
    let args = Args::parse_from(["bench", "--jobs", &threads.to_string()]);
    check_quietly(&args.check, formatters).expect("there is no config to be wrong")
}

/// The seconds that it takes to find `formatters` sound.
fn check(formatters: Vec<Formatter>, threads: usize) -> f64 {
    seconds(|| {
        let report = report(formatters, threads);
        let mut fields = report.formatters.iter().flat_map(|each| &each.fields);
        assert!(
            report.errors.is_empty() && fields.all(|field| field.status == FieldStatus::Pass),
            "{:?} {:?}",
            report.findings.first(),
            report.errors
        );
    })
}

/// Each probe in one field of one formatter, rendered and parsed, with nothing judged.
fn plain_loop(turn: usize) {
    let (formatter, field) = (turn / FIELDS, turn % FIELDS);
    for probe in probes(field) {
        parse_only(
            &render(&Record::with(field, &probe), formatter, 0),
            Profile::Github,
        );
    }
}

fn plain_loop_with_entities(turn: usize) {
    let (formatter, field) = (turn / FIELDS, turn % FIELDS);
    for probe in probes(field) {
        let mut values = std::array::from_fn(marker);
        values[field] = probe;
        parse_only(&entities::page(formatter, &values), Profile::Github);
    }
}

/// The plain loop, with each render judged in full.
fn judged_loop(turn: usize) {
    let (formatter, field) = (turn / FIELDS, turn % FIELDS);
    let read = |text: &str| {
        let markdown = render(&Record::with(field, text), formatter, 0);
        Reading::new(markdown, Profile::Github, &Limits::default()).expect("the output is small")
    };
    let levels = Levels::new(Profile::Github, []);
    let clean = Clean::new(Arc::new(read(&marker(field))), vec![marker(field)]);
    for probe in probes(field) {
        let values = &[Value {
            text: &probe,
            address: None,
        }];
        let trial = Trial {
            clean: &clean,
            values,
            hostile: &read(&probe),
            policy: Policy::default(),
            levels: &levels,
        };
        let twin = (!trial.is_faithful()).then(|| {
            render(
                &Record::with(field, &twin_of(&probe, &marker(field))),
                formatter,
                0,
            )
        });
        let alignment = twin.as_deref().map(|twin| {
            (trial.align(Some(twin), &Limits::default())).expect("the output is small")
        });
        black_box(trial.judge(alignment.as_ref()));
    }
}

fn in_turns(first: impl Fn(usize), second: impl Fn(usize)) -> (f64, f64) {
    let turns = (0..TURNS).map(|turn| (seconds(|| first(turn)), seconds(|| second(turn))));
    turns.fold((0.0, 0.0), |sum, turn| (sum.0 + turn.0, sum.1 + turn.1))
}

/// Of CPU time, which other programs change far less than the time on the clock.
#[cfg(target_os = "linux")]
fn seconds(work: impl FnOnce()) -> f64 {
    let now = || rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    let started = now();
    work();
    let spent = now() - started;
    spent.tv_sec as f64 + spent.tv_nsec as f64 / 1e9
}

#[cfg(not(target_os = "linux"))]
use on_the_clock as seconds;

fn on_the_clock(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The process's peak resident size so far, where Linux tells it.
fn peak_megabytes() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes = peak.and_then(|it| it.trim().trim_end_matches(" kB").parse::<u64>().ok());
    kilobytes.map_or("unknown".to_owned(), |it| format!("{} MB", it / 1024))
}
