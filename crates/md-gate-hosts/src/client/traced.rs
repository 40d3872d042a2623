//! What a tracer tells of a call.

use std::path::{Path, PathBuf};

use md_gate_engine::{Code, Location, Point, PointKind, SourceFile, Trace};
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct Traced {
    /// Those of the functions that were entered for the first time.
    #[serde(default)]
    points: Vec<NewPoint>,
    #[serde(default)]
    unfollowed: Vec<Unfollowed>,
    /// All the writes whose values get to the page only through md-safe, as far as is known now.
    #[serde(default)]
    shielded: Vec<usize>,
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

/// Each process numbers the points in the order in which it meets them.
#[derive(Default)]
pub(crate) struct Numbering {
    /// By this process's number, the index in the formatter's code.
    indexes: Vec<usize>,
    /// Those that only earlier processes have told of.
    earlier: Vec<usize>,
}

impl Numbering {
    /// For a process that takes the place of those which told of `code`.
    pub(crate) fn after(code: &Code) -> Self {
        Self {
            indexes: Vec::new(),
            earlier: (0..code.lock().points.len()).collect(),
        }
    }

    fn add(&mut self, point: Point, points: &mut Vec<Point>) {
        let known = self.earlier.iter().position(|it| points[*it] == point);
        let index = known.map_or(points.len(), |at| self.earlier.remove(at));
        points.extend(known.is_none().then_some(point));
        self.indexes.push(index);
    }
}

impl Traced {
    /// Adds what is new to `code`, with paths from the folder `project`.
    pub(crate) fn into_trace(
        self,
        code: &Code,
        numbering: &mut Numbering,
        project: &Path,
    ) -> Trace {
        let shown = |file: &Path| {
            file.strip_prefix(project)
                .unwrap_or(file)
                .display()
                .to_string()
        };
        let mut code = code.lock();
        for it in self.points {
            let point = Point {
                location: Location::new(&shown(&it.file), it.line.max(1)),
                parent: it.parent.and_then(|it| numbering.indexes.get(it).copied()),
                kind: it.kind,
                text: it.text,
            };
            numbering.add(point, &mut code.points);
        }
        let shielded = self.shielded.iter();
        code.shielded = (shielded.filter_map(|it| numbering.indexes.get(*it).copied())).collect();
        for it in self.unfollowed {
            let (name, text) = (shown(&it.file), it.text.unwrap_or_default());
            code.add_unfollowed(SourceFile { name, text });
        }
        self.trace.renumbered(&numbering.indexes)
    }
}
