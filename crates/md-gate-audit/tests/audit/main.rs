//! Each case is Rust source, and what the audit must say about it.

mod allows;
mod contexts;
mod escapers;
mod evidence;
mod helpers;
mod house_style;
mod limits;
mod prose;
mod registration;
mod reporting;
mod values;

use md_gate_audit::{Audit, Finding, Options, Rule, SourceFile, audit};

/// Declared at the end of each fixture's first file.
const PRELUDE: &str = "
pub struct Issue {
    pub title: String, pub url: String, pub count: u32, pub open: bool, pub age: Duration,
    pub labels: Vec<String>, pub note: Option<String>, pub extra: BTreeMap<String, u64>,
}";

/// Audits a fixture, in which a line `//- PATH` starts a file. Without one, it is `src/lib.rs`.
fn run(fixture: &str, options: &Options) -> Audit {
    let file = |path: &str, text: &str| SourceFile {
        path: path.to_owned(),
        text: text.to_owned(),
    };
    let mut files: Vec<_> = fixture
        .split("//- ")
        .skip(1)
        .filter_map(|part| part.split_once('\n'))
        .map(|(path, text)| file(path, text))
        .collect();
    if files.is_empty() {
        files.push(file("src/lib.rs", fixture));
    }
    files[0].text += PRELUDE;
    audit(&files, options)
}

/// Compares the findings, each as `RULE [CONTEXT] EXPRESSION`. Most fixtures register nothing, so
/// `unregistered` counts only in those that mention a `register!`.
#[track_caller]
fn check_with(options: &Options, fixture: &str, expected: &[&str]) {
    let audit = run(fixture, options);
    assert_eq!(audit.parse_errors, []);
    let counts =
        |finding: &&Finding| finding.rule != Rule::Unregistered || fixture.contains("register!");
    let found = audit
        .findings
        .iter()
        .filter(counts)
        .map(|finding| match finding.context {
            Some(context) => format!("{} {context} {}", finding.rule.name(), finding.expression),
            None => format!("{} {}", finding.rule.name(), finding.expression),
        });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    check_with(&Options::default(), fixture, expected);
}

/// One test for each `name: fixture => [findings];`.
macro_rules! cases {
    ($($name:ident: $fixture:expr => $expected:expr;)*) => {
        $(#[test]
        fn $name() {
            crate::check(&$fixture, &$expected);
        })*
    };
}
use cases;

/// A function that has written a heading to `out`, and so is known to write Markdown, and then
/// runs `body` on an issue `i`.
fn in_report(body: &str) -> String {
    format!(
        "use md_safe::escape;
        pub fn report(i: &Issue) -> String {{
            let mut out = String::from(\"## Report\\n\\n\");
            {body}
            out
        }}"
    )
}
