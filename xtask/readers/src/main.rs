//! `cargo xtask readers`: checks md-safe and the judge against the renderers that real sites use.
//!
//! Each check of md-safe also runs with md-safe left out, and fails unless every renderer then shows a fault.

#![expect(clippy::print_stderr, reason = "a task talks to its user")]

mod bodies;
mod chat_readers;
mod chat_replies;
mod chat_templates;
mod chat_values;
mod disarming;
mod generate;
mod message;
mod page;
mod promise;
mod renderers;
mod tally;
mod verdicts;
mod writers;

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fastrand::Rng;

use renderers::Renderers;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: cargo xtask readers [--seed N] [--cases N] [--documents FILE]";

struct Args {
    seed: u64,
    cases: usize,
    /// A JSON array of objects with a `markdown` string, to disarm as well.
    documents: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(&std::env::args_os().skip(1).collect::<Vec<_>>()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(args: &[OsString]) -> Result<ExitCode> {
    let args = parse(args)?;
    let given = args.documents.as_deref().map(read_documents).transpose()?;
    let renderers = Renderers::install()?;
    let mut rng = Rng::with_seed(args.seed);

    let values = generate::value_pairs(&mut rng, args.cases);
    let mut passed = writers::check(&renderers, &values)?;
    let seeded = generate::documents(&mut rng, args.cases * 3);
    passed &= disarming::check(&renderers, "seeded", &seeded)?;
    passed &= bodies::check(&renderers, &seeded[..args.cases])?;
    passed &= chat_values::check(&renderers, &values, &mut rng.clone())?;
    passed &= chat_templates::check(&renderers, &mut rng.clone(), args.cases * 2)?;
    passed &= chat_replies::check(&renderers, &seeded[..args.cases], &mut rng.clone())?;
    passed &= verdicts::check(&renderers, &verdicts::GITHUB, &mut rng, args.cases * 4)?;
    passed &= verdicts::check(
        &renderers.of_mdx(),
        &verdicts::MDX,
        &mut rng,
        args.cases * 4,
    )?;
    passed &= chat_readers::check(&renderers, &mut Rng::with_seed(args.seed), args.cases * 40)?;
    if let Some(given) = given {
        passed &= disarming::check(&renderers, "given", &given)?;
        passed &= disarming::check_left_alone(&renderers, &given)?;
    }
    Ok(ExitCode::from(u8::from(!passed)))
}

fn parse(args: &[OsString]) -> Result<Args> {
    let mut parsed = Args {
        seed: 0,
        cases: 500,
        documents: None,
    };
    for pair in args.chunks(2) {
        let [option, value] = pair else {
            return Err(USAGE.into());
        };
        let number = value.to_string_lossy();
        match option.to_str() {
            Some("--seed") => parsed.seed = number.parse().or(Err(USAGE))?,
            Some("--cases") => parsed.cases = number.parse().or(Err(USAGE))?,
            Some("--documents") => parsed.documents = Some(value.into()),
            _ => return Err(USAGE.into()),
        }
    }
    Ok(parsed)
}

fn read_documents(path: &Path) -> Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Document {
        markdown: String,
    }
    let in_file = |error: &dyn Error| format!("{}: {error}", path.display());
    let json = std::fs::read(path).map_err(|error| in_file(&error))?;
    let documents: Vec<Document> =
        serde_json::from_slice(&json).map_err(|error| in_file(&error))?;
    Ok(documents.into_iter().map(|each| each.markdown).collect())
}
