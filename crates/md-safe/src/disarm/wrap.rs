//! Puts the construct around each trigger into a code span.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::fence::Opener;
use super::kind::{Found, Kind};
use super::line::{self, Start};
use super::parser::{self, ParserInput};
use super::trigger::Trigger;
use super::{Error, Options, bare};
use crate::chars;

/// `text` with what a CommonMark reader makes of each trigger in backticks.
pub(super) fn in_code_spans(
    text: &str,
    triggers: &[Trigger],
    options: &Options,
    found: &mut Found,
) -> Result<String, Error> {
    let source = ParserInput::new(text);
    let events = source.events();
    let mut plan = Plan {
        text,
        triggers,
        options,
        found,
        targets: Vec::new(),
        prose: None,
        loose_backticks: 0,
        missing_closer: None,
    };
    for (_, definition) in events.reference_definitions().iter() {
        if options.distrusts(&definition.dest) {
            plan.add_if_triggered(definition.span.clone());
        }
    }
    let definitions = std::mem::take(&mut plan.targets);
    parser::walk(events, &options.limits, |event, range| {
        plan.visit(&event, range)
    })?;

    let mut targets = plan.targets;
    targets.extend(definitions);
    crate::order::sort(&mut targets, |target| [target.range.start, 0]);
    let mut wrapped = write(text, &targets);
    if let Some(marker) = plan.missing_closer {
        if !wrapped.ends_with('\n') {
            wrapped.push('\n');
        }
        wrapped.extend([marker, "\n"]);
    }
    Ok(wrapped)
}

struct Target {
    range: Range<usize>,
    /// A bit for each length of backtick run before it that could pair with its delimiter.
    loose_backticks: u64,
}

struct Plan<'a> {
    text: &'a str,
    triggers: &'a [Trigger],
    options: &'a Options,
    found: &'a mut Found,
    targets: Vec<Target>,
    /// The run of text events so far.
    prose: Option<Range<usize>>,
    loose_backticks: u64,
    /// The marker of a last fence that is left open, which not every reader takes for code.
    missing_closer: Option<&'a str>,
}

impl<'a> Plan<'a> {
    fn visit(&mut self, event: &Event<'_>, range: Range<usize>) {
        let is_wrapped = self
            .targets
            .last()
            .is_some_and(|last| range.start < last.range.end);
        if let Event::Text(_) = event {
            if !is_wrapped {
                self.prose.get_or_insert(range.clone()).end = range.end;
            }
            return;
        }
        let is_code = matches!(event, Event::End(TagEnd::CodeBlock));
        if let Some(prose) = self.prose.take().filter(|_| !is_code) {
            self.add_addresses(prose);
        }
        if is_wrapped {
            return;
        }
        match event {
            Event::Start(Tag::Image {
                link_type,
                dest_url,
                ..
            }) => {
                self.add_link(Kind::Image, *link_type, dest_url, range);
            }
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            }) if self.options.distrusts(dest_url) => {
                self.add_link(Kind::Link, *link_type, dest_url, range);
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.add_if_triggered(range),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => self.note_fence(range),
            Event::Start(Tag::Paragraph) => self.loose_backticks = 0,
            _ => {}
        }
    }

    fn triggers_in(&self, range: &Range<usize>) -> &'a [Trigger] {
        let from = self
            .triggers
            .partition_point(|t| t.weak_point <= range.start);
        let to = self.triggers.partition_point(|t| t.weak_point < range.end);
        self.triggers.get(from..to).unwrap_or_default()
    }

    fn add(&mut self, kind: Kind, range: Range<usize>) {
        self.found.add(kind);
        let loose_backticks = self.loose_backticks;
        self.targets.push(Target {
            range,
            loose_backticks,
        });
    }

    fn add_if_triggered(&mut self, range: Range<usize>) {
        if let Some(first) = self.triggers_in(&range).first() {
            self.add(first.kind, range);
        }
    }

    fn add_link(&mut self, kind: Kind, link_type: LinkType, url: &str, mut range: Range<usize>) {
        if link_type == LinkType::Collapsed && self.text[range.end..].starts_with("[]") {
            range.end += 2;
        }
        let inside = self.triggers_in(&range);
        if !self.options.allows(url) || !inside.is_empty() {
            self.found.image |= inside.iter().any(|trigger| trigger.kind.is_image());
            self.add(kind, range);
        }
    }

    fn add_addresses(&mut self, prose: Range<usize>) {
        let mut covered = prose.start;
        for trigger in self.triggers_in(&prose) {
            if trigger.kind == Kind::Address && trigger.weak_point > covered {
                let start = trigger.start.max(covered);
                self.loose_backticks |= run_lengths(&self.text[covered..start]);
                let length = bare::length(&self.text[start..prose.end]);
                covered = trigger.weak_point.max(start + length);
                self.add(Kind::Address, start..covered);
            }
        }
        self.loose_backticks |= run_lengths(&self.text[covered..prose.end]);
    }

    fn note_fence(&mut self, range: Range<usize>) {
        let mut lines = self.text[range.clone()].lines();
        let starts_line = range.start == 0 || self.text[..range.start].ends_with('\n');
        if range.end != self.text.len() || !starts_line {
            return;
        }
        let opener = lines.next().and_then(|line| Opener::of(&Start::of(line)));
        let (Some(trigger), Some(opener)) = (self.triggers_in(&range).first(), opener) else {
            return;
        };
        if !lines.any(|line| line.contains(opener.marker)) {
            self.found.add(trigger.kind);
            self.missing_closer = Some(opener.marker);
        }
    }
}

/// A bit for each length of backtick run in `text`.
fn run_lengths(text: &str) -> u64 {
    chars::runs(text, b'`').fold(0, |lengths, length| lengths | 1 << length.min(63))
}

fn write(text: &str, targets: &[Target]) -> String {
    let mut out = String::with_capacity(text.len() + 4 * targets.len());
    let mut copied = 0;
    for target in targets {
        let mut start = target.range.start.max(copied);
        // A backslash would escape the first backtick.
        start -= usize::from(line::escapes_next(&text[copied..start]));
        let Some(source) = text.get(start..target.range.end) else {
            continue;
        };
        out.push_str(&text[copied..start]);
        // Not every reader lets a span run over lines, so each line gets its own.
        for line in source.split_inclusive(['\n', '\r']) {
            let rest = line.trim_start_matches([' ', '\t', '>']);
            let code = rest.trim_ascii_end();
            out.push_str(&line[..line.len() - rest.len()]);
            write_span(&mut out, code, target.loose_backticks);
            out.push_str(&rest[code.len()..]);
        }
        copied = target.range.end;
        if out.ends_with('`') && text[copied..].starts_with('`') {
            out.push(' ');
        }
    }
    out + &text[copied..]
}

fn write_span(out: &mut String, code: &str, loose_backticks: u64) {
    if code.is_empty() {
        return;
    }
    let taken = loose_backticks | run_lengths(code) | 1;
    let delimiter = "`".repeat(taken.trailing_ones() as usize);
    let padding = if code.contains('`') || delimiter.len() > 2 {
        " "
    } else {
        ""
    };
    if out.ends_with('`') {
        out.push(' ');
    }
    out.extend([&delimiter, padding, code, padding, &delimiter]);
}
