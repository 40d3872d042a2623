//! Gives a formatter its input: strings named by path, and a choice at each branch.

mod branch;
mod guess;
mod invent;
mod markers;
mod requests;
mod room;
mod sample;
mod scope;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use arbitrary::Unstructured;
pub use branch::Shape;
pub(crate) use branch::{
    Basis, EQUAL, LONG_LENGTHS, MIXED, MOST_ITEMS, Presence, SAMPLE, held_fields, is_held,
    is_replacing, presence,
};
use branch::{Branch, FLAG_ARMS, HELD, INSTEAD, Length, NONE, OPTION, SOME, Size};
pub use guess::guessed_texts;
pub(crate) use guess::{
    Guess, MOST_CHARACTERS, Part, Supply, Unit, arms_to, between, has_supplies, held, held_at,
    is_form, is_guessed, lies_in, shared, wholly_held, with_guesses,
};
pub use invent::Inventor;
pub(crate) use markers::Found;
pub use markers::Markers;
pub use requests::Requests;
pub(crate) use requests::{Gap, InputString, Scouting};
pub(crate) use room::Room;
pub use sample::{DEEPEST, Json, NotJson, Samples, Unusable, Validator, resolve};
use scope::{Scope, Step};

use crate::declare::Declared;
use crate::form::Form;

/// How the first call with a shape is answered.
pub(crate) struct Discovery<'a> {
    pub requests: Requests,
    /// Takes the branches that the shape leaves open.
    pub(crate) chooser: Option<Unstructured<'a>>,
    /// Strings are long, for a formatter that needs a least length.
    pub padded: bool,
}

enum Mode<'a> {
    Discover(Box<RefCell<Discovery<'a>>>),
    Replay(&'a Requests, &'a [(usize, String)]),
}

impl Mode<'_> {
    fn with_shape<T>(&self, read: impl FnOnce(&Shape) -> T) -> T {
        match self {
            Self::Replay(requests, _) => read(&requests.shape),
            Self::Discover(discovery) => read(&discovery.borrow().requests.shape),
        }
    }
}

/// Supplies the values of a `Formatter::from_fn` closure.
///
/// The closure is called many times. Each name is a field, and the same name gives the same
/// value within one call. Every arm of every branch is taken at least once.
pub struct Fill<'a> {
    declared: &'a Declared,
    mode: Mode<'a>,
    scope: RefCell<Scope>,
    /// As [`InputString::is_repeat`], for the strings that are asked for now.
    is_repeat: Cell<bool>,
    is_untyped: Cell<bool>,
    room: Cell<Option<Arc<Room>>>,
    /// The shape puts a value of its own at some path.
    has_supplies: bool,
    /// The shape holds some field at a literal, or at another's value.
    has_holds: bool,
}

impl Fill<'_> {
    /// A string that an outsider wrote.
    pub fn text(&self, name: &str) -> String {
        self.within(Step::Member(name), || self.string(|| Form::Text, None))
    }

    /// A URL that an outsider supplied. It is probed in its path, its origin and its scheme.
    pub fn address(&self, name: &str) -> String {
        self.within(Step::Member(name), || {
            self.string(|| Form::address(&self.declared.origins), None)
        })
    }

    /// `true` in some calls and `false` in others.
    pub fn flag(&self, name: &str) -> bool {
        self.within(Step::Member(name), || self.choose("", &FLAG_ARMS) == 0)
    }

    /// `Some` of what `make` gives in some calls, and `None` in others.
    pub fn optional<T>(&self, name: &str, make: impl FnOnce(&Self) -> T) -> Option<T> {
        self.within(Step::Member(name), || self.is_present())
            .then(|| make(self))
    }

    /// None, one, two or many items. A field that `item` asks for is named `name[].field`, or
    /// just `name[]` if its own name is empty.
    pub fn list<T>(&self, name: &str, mut item: impl FnMut(&Self) -> T) -> Vec<T> {
        self.within(Step::Member(name), || {
            let length = self.length("[]", &Size::ANY);
            let each = (0..length.count).map(|index| {
                let step = Step::Item(length.position(index));
                self.item(step, length.is_inner(index), || item(self))
            });
            each.collect()
        })
    }

    /// Each of `options` in turn.
    ///
    /// # Panics
    ///
    /// If there are no options.
    pub fn pick<T>(&self, name: &str, options: impl IntoIterator<Item = T>) -> T {
        let mut options: Vec<T> = options.into_iter().collect();
        assert!(
            !options.is_empty(),
            "`pick(\"{name}\", …)` needs at least one option"
        );
        let arms: Vec<String> = (0..options.len()).map(|index| index.to_string()).collect();
        options.swap_remove(self.within(Step::Member(name), || self.choose("", &arms)))
    }
}

impl<'a> Fill<'a> {
    pub(crate) fn discovering(declared: &'a Declared, discovery: Discovery<'a>) -> Self {
        Self::new(declared, Mode::Discover(Box::new(RefCell::new(discovery))))
    }

    /// Answers as in the call that made `requests`, but with `values` in the given strings,
    /// which are in order.
    pub(crate) fn replaying(
        declared: &'a Declared,
        requests: &'a Requests,
        values: &'a [(usize, String)],
    ) -> Self {
        Self::new(declared, Mode::Replay(requests, values))
    }

    pub(crate) fn into_requests(self) -> Requests {
        match self.mode {
            Mode::Discover(discovery) => discovery.into_inner().requests,
            Mode::Replay(requests, _) => requests.clone(),
        }
    }

    fn new(declared: &'a Declared, mode: Mode<'a>) -> Self {
        Self {
            has_supplies: mode.with_shape(has_supplies),
            has_holds: mode.with_shape(|shape| {
                (shape.keys()).any(|it| is_held(it) || it.ends_with(guess::SHARED))
            }),
            declared,
            mode,
            scope: RefCell::default(),
            is_repeat: Cell::new(false),
            is_untyped: Cell::new(false),
            room: Cell::new(None),
        }
    }

    /// The shape, if this is the first call with it, in which nothing is hostile.
    #[doc(hidden)]
    pub fn first_call_with(&self) -> Option<Shape> {
        Some(self.discovery()?.requests.shape.clone())
    }

    /// Whether the call was refused just as the first with its shape was.
    #[doc(hidden)]
    pub fn ends_as_first_call(&self, is_refused: bool) -> bool {
        match &self.mode {
            Mode::Discover(discovery) => {
                discovery.borrow_mut().requests.is_refused = is_refused;
                true
            }
            Mode::Replay(requests, _) => requests.is_refused == is_refused,
        }
    }

    fn discovery(&self) -> Option<std::cell::RefMut<'_, Discovery<'a>>> {
        match &self.mode {
            Mode::Discover(discovery) => Some(discovery.borrow_mut()),
            Mode::Replay(..) => None,
        }
    }

    fn within<T>(&self, step: Step<'_>, inside: impl FnOnce() -> T) -> T {
        let mark = self.scope.borrow_mut().enter(step);
        let result = inside();
        self.scope.borrow_mut().leave(mark);
        result
    }

    fn item<T>(&self, step: Step<'_>, is_repeat: bool, inside: impl FnOnce() -> T) -> T {
        let outer = self.is_repeat.get();
        self.is_repeat.set(outer || is_repeat);
        let result = self.within(step, inside);
        self.is_repeat.set(outer);
        result
    }

    /// Which arm the branches at the current path take, if they lie in an item of a mixed list.
    fn turn(&self) -> Option<usize> {
        let scope = self.scope.borrow();
        self.mode.with_shape(|shape| {
            let mixed = shape.iter().filter(|(_, arm)| *arm == MIXED);
            mixed
                .filter_map(|(list, _)| scope.position_in(list))
                .next_back()
        })
    }

    fn path_len(&self) -> usize {
        self.scope.borrow().path_len()
    }

    /// Names what lies inside as if it lay at the first `path_len` bytes of the current path,
    /// so that the levels of a deep tree share their fields and branches.
    fn folded<T>(&self, path_len: usize, inside: impl FnOnce() -> T) -> T {
        let rest = self.scope.borrow_mut().fold(path_len);
        let result = inside();
        self.scope.borrow_mut().unfold(&rest);
        result
    }

    fn field(&self) -> String {
        self.scope.borrow().field().to_owned()
    }

    /// The string at the current path. `sample` is what an example holds there.
    fn string(&self, form: impl FnOnce() -> Form, sample: Option<&str>) -> String {
        let text = self.value_of_string(form, sample);
        self.note_part(|| Some(Part::Text(text.clone())));
        text
    }

    fn value_of_string(&self, form: impl FnOnce() -> Form, sample: Option<&str>) -> String {
        let listed = self.declared.one_of(self.scope.borrow().field());
        if let Some(values) = listed {
            // A sample keeps its own value, which the rest of it may depend on.
            let own = values.iter().position(|it| Some(&**it) == sample);
            let mut values = Vec::from_iter(values);
            values.rotate_left(own.unwrap_or(0));
            return values[self.choose("", &values)].clone();
        }
        let hold = |suffix: &str| {
            let name = |scope: &Scope| [scope.field(), suffix].concat();
            (self.has_holds).then(|| self.arm(name, |arm| arm.map(str::to_owned)))?
        };
        let is_here = |positions: String| {
            let own = self.scope.borrow().position();
            positions.split(' ').any(|it| it.parse() == Ok(own))
        };
        if let Some(literal) = hold(HELD)
            && hold(guess::HELD_AT)
                .map_or_else(|| self.turn().is_none_or(|it| it % 2 == 0), is_here)
        {
            return literal;
        }
        let shared = hold(guess::SHARED).map(|it| it + guess::SHARED);
        let scope = self.scope.borrow();
        let place = shared.as_deref().unwrap_or(scope.place());
        match &self.mode {
            Mode::Replay(requests, values) => match requests.places.get(place) {
                Some(&index) => {
                    let probed = values.binary_search_by_key(&index, |(each, _)| *each);
                    (probed.map_or(&requests.strings[index].resting, |at| &values[at].1)).clone()
                }
                // Only a probe made the formatter ask for this one.
                None => sample.map_or_else(|| form().holding("unplanned"), str::to_owned),
            },
            Mode::Discover(discovery) => {
                let Discovery {
                    requests, padded, ..
                } = &mut *discovery.borrow_mut();
                let next = requests.strings.len();
                let index = *requests.places.entry(place.to_owned()).or_insert(next);
                if index == next {
                    let field = scope.field();
                    let (room, own) = (self.room.take(), form());
                    let charset = self.declared.charset(field);
                    let markers = Markers::within(index, charset, room.as_deref(), &own);
                    let own = match (self.declared.wrap(field), own) {
                        (Some(wrap), _) => wrap.clone(),
                        (None, Form::Text) if self.declared.is_address(field) => {
                            Form::address(&self.declared.origins)
                        }
                        (None, own) => own,
                    };
                    let guessed = guess::form_in(&requests.shape, field, &own, markers.head.len());
                    let is_guessed = guessed.is_some();
                    let marks = requests
                        .scouting
                        .as_ref()
                        .and_then(|it| it.value(field, &markers))
                        .filter(|it| room.iter().all(|room| room.takes(it)));
                    let sample = sample.filter(|_| !is_guessed && marks.is_none());
                    let form = guessed.unwrap_or(own);
                    let word = marks.as_ref().unwrap_or(&markers.head);
                    let invented = || match form {
                        Form::Text if *padded && room.is_none() => {
                            Form::padded(&markers.head).holding(word)
                        }
                        _ => form.holding(word),
                    };
                    requests.strings.push(InputString {
                        field: field.to_owned(),
                        position: scope.position(),
                        resting: sample.map_or_else(invented, str::to_owned),
                        markers,
                        form,
                        room,
                        is_sampled: sample.is_some(),
                        is_untyped: self.is_untyped.get() || is_guessed,
                        is_repeat: self.is_repeat.get(),
                    });
                }
                requests.strings[index].resting.clone()
            }
        }
    }

    fn is_present(&self) -> bool {
        self.choose(OPTION, &[SOME, NONE]) == 0
    }

    /// `suffix` is `[]` for a list, and `{}` for a map.
    fn length(&self, suffix: &str, size: &Size) -> Length {
        self.note_branch(suffix, || size.arms(suffix == "[]"));
        let length = self.arm(|scope| scope.branch(suffix), |arm| size.length(arm));
        self.note_part(|| (suffix == "[]").then_some(Part::List(length.count)));
        length
    }

    /// The arm to take at the branch named by the current path and `suffix`.
    #[doc(hidden)]
    pub fn choose(&self, suffix: &str, arms: &[impl AsRef<str>]) -> usize {
        let arms = arms.iter().map(|arm| (arm.as_ref(), Basis::Vouched));
        self.branch(suffix, arms)
    }

    /// `usual`, unless the formatter's code has led to another number for `name`.
    #[doc(hidden)]
    pub fn number_or(&self, name: &str, usual: u16) -> u16 {
        self.within(Step::Member(name), || {
            let number = self.arm(|scope| scope.branch(""), |arm| arm?.parse().ok());
            let number = number.unwrap_or(usual);
            self.note_part(|| Some(Part::Number(number.into())));
            number
        })
    }

    /// Which of `others` takes the place of the part called `name`, if any does.
    #[doc(hidden)]
    pub fn instead(&self, name: &str, others: &[&str]) -> Option<usize> {
        let others = others.iter().map(|arm| (*arm, Basis::Likely));
        let arms = [(NONE, Basis::Vouched)].into_iter().chain(others);
        self.branch(&[name, INSTEAD].concat(), arms).checked_sub(1)
    }

    fn branch<'n>(
        &self,
        suffix: &str,
        mut arms: impl Iterator<Item = (&'n str, Basis)> + Clone,
    ) -> usize {
        let owned = |(arm, basis): (&str, Basis)| (arm.to_owned(), basis);
        self.note_branch(suffix, || arms.clone().map(owned).collect());
        let count = arms.clone().count();
        let position = |taken: Option<&str>| {
            let taken = taken?;
            arms.position(|(arm, _)| arm == taken)
        };
        let taken = self.arm(|scope| scope.branch(suffix), position);
        taken
            .or_else(|| self.turn()?.checked_rem(count))
            .unwrap_or(0)
    }

    /// Gives `read` what the shape has under `name`.
    fn arm<T>(
        &self,
        name: impl FnOnce(&Scope) -> String,
        read: impl FnOnce(Option<&str>) -> T,
    ) -> T {
        self.mode.with_shape(|shape| match shape.is_empty() {
            true => read(None),
            false => read(shape.get(&name(&self.scope.borrow())).map(String::as_str)),
        })
    }

    /// One of `usual`, or any other number that the shape has at the current path.
    fn number(&self, usual: &[impl AsRef<str>]) -> String {
        let arms = usual
            .iter()
            .map(|it| (it.as_ref().to_owned(), Basis::Guess));
        self.note_branch("", || arms.collect());
        let is_number = |arm: &&str| arm.parse::<f64>().is_ok();
        let first = &usual[self.turn().unwrap_or(0) % usual.len().min(3)];
        let taken = |arm: Option<&str>| arm.filter(is_number).unwrap_or(first.as_ref()).to_owned();
        self.arm(|scope| scope.branch(""), taken)
    }

    /// Notes what is at the current path, if the call is a scout's.
    fn note_part(&self, part: impl FnOnce() -> Option<Part>) {
        if let Some(mut discovery) = self.discovery()
            && discovery.requests.scouting.is_some()
            && !self.is_repeat.get()
            && let Some(part) = part().map(|it| (self.field(), it))
            && discovery.requests.parts.last() != Some(&part)
        {
            discovery.requests.parts.push(part);
        }
    }

    /// The items of a sample share a branch, and each may have another first arm.
    fn note_branch(&self, suffix: &str, arms: impl FnOnce() -> Vec<(String, Basis)>) {
        let Some(mut discovery) = self.discovery() else {
            return;
        };
        let Discovery {
            requests, chooser, ..
        } = &mut *discovery;
        let (name, mut arms) = (self.scope.borrow().branch(suffix), arms());
        let next = requests.branches.len();
        let index = *requests.branch_indexes.entry(name.clone()).or_insert(next);
        if index == next {
            let vouched = arms.iter().filter(|(_, basis)| *basis == Basis::Vouched);
            let vouched: Vec<&String> = vouched.map(|(arm, _)| arm).collect();
            let chosen = (chooser.as_mut()).and_then(|it| it.choose_index(vouched.len()).ok());
            if let Some(arm @ 1..) = chosen {
                let entry = requests.shape.entry(name.clone());
                entry.or_insert_with(|| vouched[arm].clone());
            }
            requests.branches.push(Branch {
                name: name.clone(),
                others: Vec::new(),
            });
        }
        let taken = requests.shape.get(&name).cloned();
        let taken = taken.or_else(|| Some(arms.first()?.0.clone()));
        let others = &mut requests.branches[index].others;
        arms.retain(|(arm, _)| {
            Some(arm) != taken.as_ref() && others.iter().all(|(known, _)| known != arm)
        });
        others.append(&mut arms);
    }
}

impl fmt::Debug for Fill<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fill")
            .field("path", &self.field())
            .finish_non_exhaustive()
    }
}
