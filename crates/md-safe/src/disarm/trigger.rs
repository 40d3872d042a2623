//! The places where some reader could start something live, found by spelling alone.

use std::ops::Range;

use super::autolink::Autolinks;
use super::definition::Definition;
use super::html::Tags;
use super::kind::Kind;
use super::{Options, bare, entity, layout, line, mention, spans};
use crate::chars::JOINER;

pub(super) struct Trigger {
    pub(super) kind: Kind,
    pub(super) start: usize,
    /// Where one more character makes it inert.
    pub(super) weak_point: usize,
}

/// Every trigger outside the code that all readers agree on, by rising weak point.
pub(super) fn find(text: &str, options: &Options) -> Vec<Trigger> {
    let mut finder = Finder {
        text,
        options,
        found: Vec::new(),
        possible_references: Vec::new(),
        label: Label::Closed,
        has_foreign_definition: false,
        passes_raw: false,
    };
    for stretch in layout::stretches(text, options.is_for_commonmark) {
        finder.scan(&stretch);
    }
    let mut found = finder.found;
    if finder.has_foreign_definition {
        found.extend(finder.possible_references);
    }
    crate::order::sort(&mut found, |trigger| [trigger.weak_point, 0]);
    found.dedup_by_key(|trigger| trigger.weak_point);
    found
}

/// `text` with each of `triggers` made inert, whether it is read as code, prose or HTML.
pub(super) fn break_all(text: &str, triggers: &[Trigger]) -> String {
    let mut broken = String::with_capacity(text.len() + triggers.len() * JOINER.len_utf8());
    let mut copied = 0;
    for trigger in triggers {
        let kept = match trigger.kind {
            Kind::MentionInUrl => trigger.start.max(copied),
            _ => trigger.weak_point,
        };
        broken.push_str(&text[copied..kept]);
        match trigger.kind {
            Kind::MentionInUrl => broken.push_str("%40"),
            // To marked 0.3, anything but a space can be part of an autolink.
            Kind::Autolink => broken.push(' '),
            _ => broken.push(JOINER),
        }
        copied = trigger.weak_point;
    }
    broken + &text[copied..]
}

struct Finder<'a> {
    text: &'a str,
    options: &'a Options,
    found: Vec<Trigger>,
    /// Each `![` that is an image only if a definition gives it a URL.
    possible_references: Vec<Trigger>,
    label: Label,
    has_foreign_definition: bool,
    passes_raw: bool,
}

/// The state of a `[` that began a line, and so may begin a definition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Closed,
    Open,
    /// marked 0.3 has ended the label at a `\]`, and the other readers go on.
    PastEscapedBracket,
}

impl Finder<'_> {
    fn scan(&mut self, stretch: &layout::Stretch) {
        let base = stretch.range.start;
        let text = &self.text[stretch.range.clone()];
        let code = if stretch.may_be_html {
            Vec::new()
        } else {
            spans::agreed(text)
        };
        let prose = || gaps(&code, text.len());

        self.scan_brackets(text, base, &code);
        let links_stay = !self.options.untrusted;
        let mut tags = Tags::new(text, links_stay, self.passes_raw || stretch.may_be_html);
        let mut autolinks = Autolinks::new(text);
        for at in prose().flat_map(|gap| offsets_of(text, gap, b"<")) {
            if self.forbids_link(base + at + 1) && autolinks.starts_at(at) {
                self.add(Kind::Autolink, base + at);
            } else if let Some(kind) = tags.judge(at) {
                self.add(kind, base + at);
            }
        }
        self.passes_raw |= tags.stops_escaping;

        for at in prose().flat_map(|gap| offsets_of(text, gap, b"&")) {
            if entity::spells_control(&text[at + 1..]) {
                self.add(Kind::Entity, base + at);
            }
        }
        for gap in prose().filter(|_| self.options.quiets_mentions) {
            let offset = base + gap.start;
            let mentions = mention::find(&text[gap]).into_iter();
            self.found.extend(mentions.map(|(kind, mark)| Trigger {
                kind,
                start: offset + mark.start,
                weak_point: offset + mark.end,
            }));
        }
        for gap in prose() {
            bare::find(
                self.text,
                base + gap.start..base + gap.end,
                self.options,
                |address| {
                    if self.options.distrusts(&self.text[address.start..]) {
                        self.found.push(Trigger {
                            kind: Kind::Address,
                            start: address.start,
                            weak_point: address.weak_point,
                        });
                    }
                },
            );
        }
    }

    fn scan_brackets(&mut self, text: &str, base: usize, code: &[Range<usize>]) {
        let last_paren = text.rfind(')').unwrap_or(0);
        let is_foreign_target = |finder: &Self, close: usize| {
            close < last_paren
                && text[close..].starts_with("](")
                && !finder.allows(base + close + 2)
        };
        let brackets = gaps(code, text.len()).flat_map(|gap| offsets_of(text, gap, b"[]"));
        let brackets: Vec<usize> = brackets.collect();
        if brackets.is_empty() && self.label == Label::Closed {
            return;
        }
        let last_foreign_target = brackets
            .iter()
            .rev()
            .find(|&&at| is_foreign_target(self, at));
        let mut labels = line::label_offsets(text).peekable();
        let mut seen_opener = false;

        for &at in &brackets {
            let before = &text[..at];
            if text[at..].starts_with(']') {
                if seen_opener && is_foreign_target(self, at) && self.forbids_link(base + at + 2) {
                    self.add(Kind::Link, base + at);
                }
                self.close_label(base + at);
                continue;
            }
            while labels.next_if(|&start| start < at).is_some() {}
            if labels.peek() == Some(&at) {
                self.label = Label::Open;
            }
            seen_opener |= !line::escapes_next(before);
            if before
                .strip_suffix('!')
                .is_some_and(|rest| !line::escapes_next(rest))
            {
                let is_inline = match settled_label_end(&text[at..]) {
                    Some(length) => is_foreign_target(self, at + length),
                    None => last_foreign_target.is_some_and(|&target| target > at),
                };
                let images = if is_inline {
                    &mut self.found
                } else {
                    &mut self.possible_references
                };
                images.push(Trigger::after_first_byte(Kind::Image, base + at - 1));
            }
        }
        // A definition is found before any code span, so its label can end inside one.
        if self.label != Label::Closed {
            for span in code {
                let closers = offsets_of(text, span.clone(), b"]");
                closers.for_each(|at| self.close_label(base + at));
            }
        }
    }

    fn close_label(&mut self, at: usize) {
        let is_escaped = line::escapes_next(&self.text[..at]);
        let ends_label;
        (ends_label, self.label) = match self.label {
            Label::Closed => return,
            label if is_escaped => (label == Label::Open, Label::PastEscapedBracket),
            _ => (true, Label::Closed),
        };
        let definition = ends_label
            .then(|| Definition::after(self.text, at))
            .flatten();
        if let Some(definition) = definition.filter(|it| !self.allows(it.url_start)) {
            self.has_foreign_definition = true;
            if self.forbids_link(definition.url_start) {
                self.add(Kind::Link, at);
            }
        }
    }

    fn forbids_link(&self, url_start: usize) -> bool {
        self.options.distrusts(&self.text[url_start..]) && !self.allows(url_start)
    }

    fn allows(&self, url_start: usize) -> bool {
        self.options
            .allowed_prefix(&self.text[url_start..])
            .is_some()
    }

    fn add(&mut self, kind: Kind, start: usize) {
        self.found.push(Trigger::after_first_byte(kind, start));
    }
}

impl Trigger {
    fn after_first_byte(kind: Kind, start: usize) -> Self {
        Self {
            kind,
            start,
            weak_point: start + 1,
        }
    }
}

/// Where the label that starts `text` ends, if no reader could run it on to a later `]`.
fn settled_label_end(text: &str) -> Option<usize> {
    let end = 1 + text[1..].find(['[', ']', '`', '<', '\\'])?;
    let after = text[end..].strip_prefix(']')?;
    let next_bracket = after.matches(['[', ']']).next();
    (next_bracket != Some("]")).then_some(end)
}

/// The parts of `0..length` that `ranges`, which are in order, leave out.
fn gaps(ranges: &[Range<usize>], length: usize) -> impl Iterator<Item = Range<usize>> + '_ {
    let starts = std::iter::once(0).chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end)
}

fn offsets_of<'a, const N: usize>(
    text: &'a str,
    range: Range<usize>,
    marks: &'a [u8; N],
) -> impl Iterator<Item = usize> + 'a {
    range.filter(move |&at| marks.contains(&text.as_bytes()[at]))
}
