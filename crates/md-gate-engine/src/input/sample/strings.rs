//! The ways to fill a string that a schema describes, so that it stays valid under a probe.

use std::sync::Arc;

use super::schema::Kind;
use super::tree::Text;
use super::{Json, Validator};
use crate::declare::Charset;
use crate::form::Form;
use crate::input::{Markers, Room};
use crate::pattern::{Characters, Part, Pattern};

const MOST_PARTS: usize = 4;
/// A string is padded to its least length, up to this.
const MOST_PADDING: usize = 100_000;

pub(super) struct Strings<'k, 's> {
    kind: &'k Kind<'s>,
    validator: Option<&'k dyn Validator>,
    patterns: Vec<(&'s str, Option<Pattern>)>,
}

impl<'k, 's> Strings<'k, 's> {
    pub(super) fn new(kind: &'k Kind<'s>, validator: Option<&'k dyn Validator>) -> Self {
        let patterns = kind.all("pattern").filter_map(Json::as_str);
        Self {
            kind,
            validator,
            patterns: patterns.map(|it| (it, Pattern::parse(it))).collect(),
        }
    }

    /// The keyword whose value means nothing here.
    pub(super) fn unread(&self) -> Option<&'static str> {
        const FREE: [&str; 4] = ["password", "binary", "path", "uri-reference"];
        let is_known = |it: &str| Form::of_format(it).is_some() || FREE.contains(&it);
        match self.read().count() {
            count if count < self.patterns.len() => Some("pattern"),
            0 if self.format().is_some_and(|it| !is_known(it)) => Some("format"),
            _ => None,
        }
    }

    /// `None` if it may hold any.
    pub(super) fn characters(&self) -> Option<Characters> {
        self.read().find_map(Pattern::characters)
    }

    /// One for each part of the string that is probed, and never none.
    pub(super) fn texts(&self, given: Option<&str>) -> Vec<Text> {
        let is_valid = |it: &String| self.is_valid(it);
        let example = self.kind.example().and_then(Json::as_str);
        let given = (given.map(str::to_owned)).or(example.map(str::to_owned).filter(is_valid));
        let text = |form, room: Room| Text {
            given: given.clone(),
            form,
            room: (room != *Room::ANY).then(|| Arc::new(room)),
            is_untyped: !self.kind.vouches()
                || !self.patterns.is_empty()
                || self.format().is_some(),
        };
        let fixed = |usual: Option<String>| {
            let mut all = usual.into_iter().chain(self.read().map(Pattern::example));
            let first = all.next().unwrap_or_default();
            let valid = Some(first.clone()).into_iter().chain(all).find(is_valid);
            vec![text(
                Some(Form::Fixed(valid.unwrap_or(first))),
                Room::default(),
            )]
        };
        let address = given.as_deref().and_then(Form::address_like);
        match (self.format().and_then(Form::of_format)).or(address.clone()) {
            Some(Form::Fixed(usual)) => return fixed(Some(usual)),
            Some(form) if self.matches(&address.unwrap_or(form.clone()).holding("zwbcd")) => {
                let ending = form.holding("\0").split('\0').skip(1).collect();
                let room = Room {
                    ending,
                    ..self.room(&Part::ANY)
                };
                return vec![text(Some(form), room)];
            }
            _ if self.read().next().is_none() => {
                return vec![text(None, self.room(&Part::ANY))];
            }
            _ => {}
        }
        let each = self.parts().into_iter().map(|part| {
            let is_bare = part.before.is_empty() && part.after.is_empty();
            let form = (!is_bare).then(|| Form::around(&part.before, &part.after));
            text(form.or(Some(Form::Text)), self.room(&part))
        });
        Some(Vec::from_iter(each))
            .filter(|all| !all.is_empty())
            .unwrap_or_else(|| fixed(None))
    }

    /// The first that takes a marker, and those that take marks.
    fn parts(&self) -> Vec<Part> {
        let each = Vec::from_iter(self.read().map(Pattern::parts));
        // As for a string that has to start with one word and end with another.
        let firsts = each.iter().filter_map(|parts| parts.first());
        let joined = firsts.fold(Part::ANY, |all, it| all.between(&it.before, &it.after));
        let joined = (each.len() > 1).then_some(joined);
        let mut chosen: Vec<Part> = Vec::new();
        for part in each.into_iter().flatten().chain(joined) {
            let Some(plain) = self.filled(&part, "").filter(|it| self.matches(it)) else {
                continue;
            };
            let has =
                |c: &char| (part.characters.iter()).all(|set| set.iter().any(|it| it.contains(c)));
            let marks = Vec::from_iter(('\0'..='~').filter(|c| !c.is_alphanumeric()).filter(has));
            let bare = Part {
                before: String::new(),
                after: String::new(),
                ..part.clone()
            };
            // A value without fixed text is also probed at its edges, and tried with literals.
            let is_taken = |mark: String| {
                let [with, without] = [&part, &bare].map(|it| self.filled(it, &mark));
                with.is_none_or(|it| !self.matches(&it))
                    || without.is_some_and(|it| self.matches(&it))
            };
            let mut tries = marks.iter().map(char::to_string).chain([String::new()]);
            let is_known = |(pattern, _): &(&str, _)| {
                (self.validator).is_some_and(|it| it.matches(pattern, &plain).is_some())
            };
            let is_bare = self.patterns.iter().all(is_known) && tries.all(is_taken);
            let part = if is_bare { bare } else { part };
            if (chosen.is_empty() || !marks.is_empty()) && !chosen.contains(&part) {
                chosen.push(part);
            }
        }
        if chosen.contains(&Part::ANY) {
            return vec![Part::ANY];
        }
        chosen.drain(..chosen.len().saturating_sub(MOST_PARTS));
        chosen
    }

    /// A value with a marker in `part`, and `mark` inside that. `None` if no marker fits.
    fn filled(&self, part: &Part, mark: &str) -> Option<String> {
        let (room, form) = (self.room(part), Form::around(&part.before, &part.after));
        let left = room.left(&form.holding(""));
        let alphabet = room.alphabet.as_ref();
        if alphabet.is_some() != part.characters.is_some() || !Markers::fit(alphabet, left) {
            return None;
        }
        let mut word = Markers::new(0, alphabet, left).head;
        if let Some((at, c)) = word.char_indices().nth(1).filter(|_| !mark.is_empty()) {
            word.replace_range(at..at + c.len_utf8(), mark);
        }
        Some(room.padded(&form.holding(&word)).into_owned())
    }

    fn room(&self, part: &Part) -> Room {
        let fixed = part.before.chars().count() + part.after.chars().count();
        let least = self
            .kind
            .counts("minLength")
            .chain([part.lengths.start() + fixed]);
        let most =
            (self.kind.counts("maxLength")).chain([part.lengths.end().saturating_add(fixed)]);
        Room {
            lengths: least.max().unwrap_or(0).min(MOST_PADDING)..=most.min().unwrap_or(usize::MAX),
            alphabet: part.characters.clone().and_then(Charset::of),
            ending: part.after.clone(),
        }
    }

    fn format(&self) -> Option<&'s str> {
        self.kind.get("format")?.as_str()
    }

    fn read(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter_map(|(_, read)| read.as_ref())
    }

    fn is_valid(&self, text: &str) -> bool {
        self.room(&Part::ANY).holds(text) && self.matches(text)
    }

    /// Unless a pattern is known not to.
    fn matches(&self, text: &str) -> bool {
        let verdict = |pattern| self.validator?.matches(pattern, text);
        self.patterns.iter().all(|it| verdict(it.0) != Some(false))
    }
}
