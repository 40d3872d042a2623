//! Follows every path through a text at once, a line at a time.

use super::inline::Inlines;
use super::line::{FenceRun, HtmlEnd, Line};
use crate::Context;
use crate::context::Placement;
use crate::flow::{Content, Hole, Piece, Text};
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

/// Paths become one again at the end of a line, so this bounds the choices within a line.
const MAX_PATHS: usize = 16;
const MAX_LINE_BYTES: usize = 2_000;
/// How many holes back distinctive syntax vouches for.
const MAX_UNPROVEN: usize = 256;

/// What a text looks like as Markdown.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) holes: Vec<Placed>,
    /// It has a compact pipe row, or a heading, a blank line and a list.
    pub(crate) is_suggestive: bool,
    /// It has a line of a config file, or a padded row: weak signs of Markdown count for nothing.
    pub(crate) is_ambiguous: bool,
    /// It has a border, a colour or a shebang.
    pub(crate) is_foreign: bool,
    /// It has a labelled row with a value, or the head of a table for one object.
    pub(crate) is_card: bool,
}

pub(crate) struct Placed {
    pub(crate) hole: Rc<Hole>,
    /// One for each way in which the code may surround it.
    pub(crate) placements: BTreeSet<Placement>,
    /// Whether a path through it also has an escaper, or syntax that little but Markdown has.
    pub(crate) is_proven: bool,
}

pub(crate) fn read(text: &Text) -> Reading {
    let mut scanner = Scanner::default();
    for mut path in scanner.follow(text, vec![Path::default()]) {
        scanner.end_line(&mut path);
    }
    scanner.finish()
}

#[derive(Default)]
struct Scanner {
    reading: Reading,
    /// Each hole in a fence, with the fence's number.
    fenced: Vec<(usize, usize)>,
    /// The holes on the later lines of a block of HTML.
    in_html: Vec<usize>,
    fences_opened: usize,
    /// A bare run that is never closed may itself close a fence that other code opened.
    certain_fences: HashSet<usize>,
}

#[derive(Clone, Default)]
struct Path {
    position: Position,
    is_proven: bool,
    /// The holes so far, while `is_proven` is false.
    unproven: Vec<usize>,
    has_title: bool,
}

/// Paths with equal positions have the same future.
#[derive(Clone, Default, PartialEq, Eq)]
struct Position {
    line: String,
    /// The offset in `line` and the number of each hole.
    holes: Vec<(usize, usize)>,
    fence: Option<(FenceRun, usize)>,
    html: Option<HtmlEnd>,
    in_table: bool,
    /// `None` on the first line.
    previous: Option<Context>,
}

impl Scanner {
    fn follow(&mut self, text: &Text, mut paths: Vec<Path>) -> Vec<Path> {
        for piece in text.pieces() {
            match piece {
                Piece::Literal(literal) => {
                    for (at, part) in literal.split('\n').enumerate() {
                        if at > 0 {
                            paths.iter_mut().for_each(|path| self.end_line(path));
                            paths = self.merge(paths);
                        }
                        paths
                            .iter_mut()
                            .for_each(|path| path.position.line.push_str(part));
                    }
                }
                Piece::Hole(hole) => self.add_hole(hole, &mut paths),
                Piece::Choice(alternatives) => {
                    let ends = alternatives
                        .iter()
                        .flat_map(|text| self.follow(text, paths.clone()))
                        .collect();
                    paths = self.merge(ends);
                }
                Piece::Stop => paths
                    .drain(..)
                    .for_each(|mut path| self.end_line(&mut path)),
                Piece::Separator => {}
            }
        }
        paths
    }

    fn add_hole(&mut self, hole: &Rc<Hole>, paths: &mut [Path]) {
        let number = self.reading.holes.len();
        self.reading.holes.push(Placed {
            hole: hole.clone(),
            placements: BTreeSet::new(),
            is_proven: false,
        });
        for path in paths {
            path.is_proven |= !hole.escapes.is_empty();
            path.position.holes.push((path.position.line.len(), number));
            // A digit lets `{}. ` start a list item. Neither can be mistaken for other syntax.
            path.position.line.push_str(match hole.source {
                Content::Constant => "",
                Content::Plain | Content::Flag | Content::Instant | Content::Delimiter => "0",
                _ => "X",
            });
        }
    }

    fn merge(&mut self, paths: Vec<Path>) -> Vec<Path> {
        let mut merged: Vec<Path> = Vec::new();
        let mut kept: Option<HashSet<usize>> = None;
        for mut path in paths {
            if path.position.line.len() > MAX_LINE_BYTES {
                self.end_line(&mut path);
                path.position.line.push('X');
            }
            if let Some(same) = merged
                .iter_mut()
                .find(|other| other.position == path.position)
            {
                same.is_proven |= path.is_proven;
                same.has_title |= path.has_title;
                same.unproven.append(&mut path.unproven);
                same.unproven.sort();
                same.unproven.dedup();
            } else if merged.len() < MAX_PATHS {
                merged.push(path);
            } else {
                // The path is given up, but not a hole that no other path has.
                let kept = kept.get_or_insert_with(|| {
                    merged
                        .iter()
                        .flat_map(|path| &path.position.holes)
                        .map(|(_, number)| *number)
                        .collect()
                });
                path.position
                    .holes
                    .retain(|(_, number)| kept.insert(*number));
                if !path.position.holes.is_empty() {
                    self.end_line(&mut path);
                }
            }
        }
        merged
    }

    fn end_line(&mut self, path: &mut Path) {
        let text = std::mem::take(&mut path.position.line);
        let holes = std::mem::take(&mut path.position.holes);
        let mut line = Line::of(&text, path.position.in_table);
        // A text that starts with ` - ` or ` | ` continues a line that other code began.
        if path.position.previous.is_none() && text.starts_with(' ') && !text.starts_with("  ") {
            line.block = Context::Prose;
        }
        match self.fence_around(&line, &mut path.position) {
            Some(fence) => {
                self.fenced
                    .extend(holes.iter().map(|(_, number)| (*number, fence)));
                path.is_proven |= line.fence_run().is_some() && line.is_distinctive();
            }
            None => self.place(&text, &line, &holes, path),
        }
        path.position.previous = Some(line.block);
        path.unproven.extend(holes.iter().map(|(_, number)| number));
        if path.is_proven {
            path.unproven
                .drain(..)
                .for_each(|number| self.reading.holes[number].is_proven = true);
        }
        path.unproven
            .drain(..path.unproven.len().saturating_sub(MAX_UNPROVEN));
    }

    /// The number of the fence that `line` opens, continues or closes.
    fn fence_around(&mut self, line: &Line<'_>, position: &mut Position) -> Option<usize> {
        match (position.fence, line.fence_run()) {
            (Some((opening, number)), run) => {
                if run.is_some_and(|run| run.closes(opening)) {
                    self.certain_fences.insert(number);
                    position.fence = None;
                }
                Some(number)
            }
            (None, Some(run)) => {
                self.fences_opened += 1;
                if run.has_info {
                    self.certain_fences.insert(self.fences_opened);
                }
                position.fence = Some((run, self.fences_opened));
                Some(self.fences_opened)
            }
            (None, None) => None,
        }
    }

    fn place(&mut self, text: &str, line: &Line<'_>, holes: &[(usize, usize)], path: &mut Path) {
        let inlines = Inlines::of(text);
        // Text that cannot be followed may hold the blank line that ends a block of HTML.
        let is_known = (holes.iter())
            .all(|(_, number)| self.reading.holes[*number].hole.source != Content::Unknown);
        let is_in_html = is_known && path.position.html.is_some();
        path.position.html = line.open_html(path.position.html).filter(|_| is_known);
        for (offset, number) in holes {
            if is_in_html {
                self.in_html.push(*number);
                continue;
            }
            let inline = inlines
                .context_at(*offset)
                .filter(|_| line.block != Context::Html);
            self.reading.holes[*number].placements.insert(Placement {
                block: line.block,
                inline,
            });
        }
        path.is_proven |= line.is_distinctive() || inlines.is_distinctive;
        path.has_title |= line.is_blank() && path.position.previous == Some(Context::Heading);
        path.position.in_table =
            line.is_delimiter_row() || path.position.in_table && line.block == Context::TableCell;
        self.reading.is_suggestive |=
            line.is_compact_row() || path.has_title && line.block == Context::ListItem;
        self.reading.is_ambiguous |= line.is_setting() || line.is_padded_row();
        self.reading.is_foreign |= line.is_foreign();
        self.reading.is_card |=
            line.heads_one_object() || line.is_labelled_row() && !holes.is_empty();
    }

    fn finish(mut self) -> Reading {
        for (number, fence) in self.fenced {
            if self.certain_fences.contains(&fence) {
                self.reading.holes[number].placements.insert(Placement {
                    block: Context::Fence,
                    inline: None,
                });
            }
        }
        // Only if every path agrees, for the reason below.
        for number in self.in_html {
            let placements = &mut self.reading.holes[number].placements;
            if placements.is_empty() {
                placements.insert(Placement {
                    block: Context::Html,
                    inline: None,
                });
            }
        }
        // Delimiters that are each written under the same condition make paths that cannot happen.
        for placed in &mut self.reading.holes {
            if !placed
                .placements
                .iter()
                .all(|placement| placement.is_code())
            {
                placed.placements.retain(|placement| !placement.is_code());
            }
        }
        self.reading
    }
}
