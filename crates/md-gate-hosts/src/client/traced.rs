//! What a client adds to its answer to a traced call.

use std::path::{Path, PathBuf};

use md_gate_engine::{Code, Location, Point, PointKind, SourceFile, Trace};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Traced {
    /// Those of the functions that were entered for the first time.
    #[serde(default)]
    points: Vec<NewPoint>,
    #[serde(default)]
    unfollowed: Vec<Unfollowed>,
    #[serde(flatten)]
    trace: Trace,
}

#[derive(Deserialize)]
struct NewPoint {
    file: PathBuf,
    line: usize,
    parent: Option<usize>,
    kind: PointKind,
    #[serde(default)]
    text: String,
}

#[derive(Deserialize)]
struct Unfollowed {
    file: PathBuf,
    text: Option<String>,
}

impl Traced {
    /// Adds what is new to `code`, with paths from the folder `project`.
    pub(super) fn into_trace(self, code: &Code, project: &Path) -> Trace {
        let shown = |file: &Path| {
            file.strip_prefix(project)
                .unwrap_or(file)
                .display()
                .to_string()
        };
        let mut code = code.lock();
        code.points.extend(self.points.into_iter().map(|it| Point {
            location: Location::new(&shown(&it.file), it.line.max(1)),
            parent: it.parent,
            kind: it.kind,
            text: it.text,
        }));
        code.unfollowed
            .extend(self.unfollowed.into_iter().map(|it| SourceFile {
                name: shown(&it.file),
                text: it.text.unwrap_or_default(),
            }));
        self.trace
    }
}
