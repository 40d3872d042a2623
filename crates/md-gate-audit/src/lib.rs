//! The analysis behind `md-gate audit`: it reads Rust source and finds the values that reach
//! Markdown unescaped, and the formatters that nobody registered.
//!
//! This crate is internal to md-gate and makes no promise about its API. It does no IO, and never
//! builds or runs the code that it reads.
//!
//! ```
//! use md_gate_audit::{Context, Options, Rule, SourceFile, audit};
//!
//! let file = SourceFile {
//!     path: "src/lib.rs".into(),
//!     text: r#"pub fn docs(name: &str) -> String { format!("[{name}](/docs)") }"#.into(),
//! };
//! let findings = audit(&[file], &Options::default()).findings;
//! let raw = findings.iter().find(|finding| finding.rule == Rule::UnescapedValue).unwrap();
//! assert_eq!((&*raw.expression, raw.context), ("name", Some(Context::LinkLabel)));
//! ```
//!
//! Data flows one way. `source` parses the files, `index` names their items, `flow` works out what
//! text each function builds, `markdown` places the holes of that text, and `judge` rules on them.
//! For the gate binary, `coverage` finds the code that writes a value and never ran.

mod context;
mod coverage;
mod escaper;
mod flow;
mod index;
mod input;
mod judge;
mod markdown;
mod output;
mod source;

pub use context::{Context, UnknownContext};
pub use coverage::{Entered, Region, Unreached};
pub use input::{Escaper, Options, SourceFile};
pub use output::{Audit, Finding, Freedom, Function, Hole, Origin, ParseError, Rule, Safety};

use std::collections::BTreeMap;

/// Room for the deepest syntax that `source` accepts, in an unoptimised build. Only the pages
/// that a run touches are ever backed by memory.
const STACK_BYTES: usize = 512 << 20;

/// Audits `files` together, so that a value or a registration can be followed from one to another.
///
/// The result does not depend on the order of `files`.
///
/// # Panics
///
/// If the operating system refuses to start a thread.
pub fn audit(files: &[SourceFile], options: &Options) -> Audit {
    on_own_thread(|| run(files, options))
}

/// The functions of `files` that ran, going by the `regions` of each path.
///
/// # Errors
///
/// If a file in which code ran cannot be parsed.
///
/// # Panics
///
/// If the operating system refuses to start a thread.
pub fn entered(
    files: &[SourceFile],
    regions: &BTreeMap<String, Vec<Region>>,
) -> Result<Vec<Entered>, ParseError> {
    on_own_thread(|| coverage::entered(files, regions))
}

fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // A thread of its own gives the parser a stack of known size, and frees the copy of the source
    // that proc-macro2 keeps in a thread-local.
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .name("audit".into())
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .expect("the audit's thread should start")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn run(files: &[SourceFile], options: &Options) -> Audit {
    let (parsed, parse_errors) = source::parse_all(files);
    let index = index::Index::of(&parsed);
    let flow = flow::follow(&index, &options.escapers);
    Audit {
        parse_errors,
        ..judge::judge(&parsed, &index, &flow, options)
    }
}
