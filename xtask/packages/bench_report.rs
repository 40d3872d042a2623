//! As bench_report.py, for a test and a gate binary. `WRITING` is `raw` or `sound`.

use md_gate::Formatter;
use md_safe::{Escaper, Target, markdown};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Run {
    title: String,
    branch: String,
    url: String,
    note: String,
    jobs: Vec<Job>,
}

#[derive(Serialize, Deserialize)]
struct Job {
    name: String,
    command: String,
    owner: String,
    seconds: u32,
    failed: bool,
    log: String,
}

const MD: Escaper = Escaper::new(Target::Github);

macro_rules! report {
    ($name:ident, $join:expr, $fill:ident $(, $md:ident)?) => {
        fn $name(run: &Run) -> String {
            let rows = run.jobs.iter().map(|it| {
                $fill!($($md,)? "| {} | `{}` | {} | {} s |\n", it.name, it.command, it.owner, it.seconds)
            });
            let failed = run.jobs.iter().filter(|it| it.failed);
            let logs = failed.map(|it| $fill!($($md,)? "\n### Log of {}\n\n```\n{}\n```\n", it.name, it.log));
            let page = $fill!(
                $($md,)?
                "## Run: {}\n\n- Branch: `{}`\n- [Pipeline]({})\n\n> Note: {}\n\n\
                 | Job | Command | Owner | Time |\n|---|---|---|--:|\n{}{}",
                run.title, run.branch, run.url, run.note, $join(rows), $join(logs),
            );
            page.to_string()
        }
    };
}

report!(raw, String::from_iter, format);
report!(sound, joined, markdown, MD);

fn joined(parts: impl Iterator<Item = md_safe::Markdown>) -> md_safe::Markdown {
    MD.join("", parts)
}

md_gate::register!({
    let is_raw = std::env::var("WRITING").is_ok_and(|it| it == "raw");
    let sample = std::fs::read("run.json").expect("bench.py writes it");
    let sample: Run = serde_json::from_slice(&sample).expect("it is a run");
    Formatter::from_samples("report", if is_raw { raw } else { sound }, [sample])
});

#[test]
fn markdown_holds() {
    md_gate::assert_all();
}

fn main() -> std::process::ExitCode {
    md_gate::main()
}
