//! Gives a formatter its input: strings named by path, and a choice at each branch.

mod invent;
mod markers;
mod sample;
mod scope;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use arbitrary::Unstructured;
pub(crate) use invent::Inventor;
pub(crate) use markers::Markers;
#[cfg(feature = "cli")]
pub(crate) use sample::Json;
pub(crate) use sample::Samples;
use scope::{Scope, Step};

use crate::declare::Declared;
use crate::template::Template;

/// The arm taken at each branch, by the branch's name. A branch that is not here takes its first.
pub(crate) type Shape = BTreeMap<String, String>;

const OPTION_ARMS: [&str; 2] = ["some", "none"];
const FLAG_ARMS: [&str; 2] = ["true", "false"];
const LENGTH_ARMS: [&str; 3] = ["2", "1", "0"];

/// One string of an input.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct InputString {
    /// Such as `rows[].title`.
    pub(crate) field: String,
    pub(crate) markers: Markers,
    pub(crate) template: Template,
    /// What it holds while another string is probed.
    pub(crate) resting: String,
}

/// A branch that a call came to.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Branch {
    pub(crate) name: String,
    pub(crate) arms: Vec<String>,
    /// The other arms are guesses that real input may never take, so a crash there is no fault.
    pub(crate) is_guess: bool,
}

/// What a call asked for.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Requests {
    pub(crate) shape: Shape,
    pub(crate) strings: Vec<InputString>,
    /// The index of each string, by its path with list positions.
    pub(crate) places: HashMap<String, usize>,
    pub(crate) branches: Vec<Branch>,
    /// Paths at which a sample has no value, so that strings there stay unknown.
    pub(crate) gaps: Vec<String>,
}

impl Requests {
    /// `text` with each marker replaced by its field's last name, which means more to a reader.
    /// Markers that are part of `input` stay.
    pub(crate) fn unmark(&self, text: &str, input: &str) -> String {
        let shown = self
            .strings
            .iter()
            .filter(|string| !input.contains(&string.markers.head));
        shown.fold(text.to_owned(), |text, string| {
            let mut names = string
                .field
                .rsplit(|c: char| !(c.is_alphanumeric() || c == '_'));
            let name = names.find(|name| name.starts_with(char::is_alphabetic));
            text.replace(
                &string.markers.head,
                name.map_or("value", |name| name.trim_matches('_')),
            )
        })
    }
}

/// How the first call with a shape is answered.
pub(crate) struct Discovery<'a> {
    pub(crate) requests: Requests,
    /// Takes the branches that the shape leaves open.
    pub(crate) chooser: Option<Unstructured<'a>>,
    /// Strings are long, for a formatter that needs a least length.
    pub(crate) padded: bool,
}

enum Mode<'a> {
    Discover(Box<RefCell<Discovery<'a>>>),
    Replay(&'a Requests, &'a [(usize, String)]),
}

/// Supplies the values of a [`Formatter::from_fn`](crate::Formatter::from_fn) closure.
///
/// The closure is called many times. Each name is a field, and the same name gives the same
/// value within one call. Every arm of every branch is taken at least once.
///
/// ```
/// use md_safe::escape;
///
/// let formatter = md_gate::Formatter::from_fn("tasks", |f| {
///     let rows = f.list("tasks", |f| {
///         let state = if f.flag("done") { "done" } else { "open" };
///         format!("- {state}: {}\n", escape::text(&f.text("title")))
///     });
///     rows.concat()
/// });
/// assert!(formatter.judge("tasks[].title", "*a*").is_ok());
/// ```
pub struct Fill<'a> {
    declared: &'a Declared,
    mode: Mode<'a>,
    scope: RefCell<Scope>,
}

impl Fill<'_> {
    /// A string that an outsider wrote.
    pub fn text(&self, name: &str) -> String {
        self.within(Step::Member(name), || self.string(|| Template::Text, None))
    }

    /// A URL that an outsider supplied. It is probed in its path, its origin and its scheme.
    pub fn address(&self, name: &str) -> String {
        self.within(Step::Member(name), || {
            self.string(|| Template::address(&self.declared.origins), None)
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

    /// None, one or two items. A field that `item` asks for is named `name[].field`, or just
    /// `name[]` if its own name is empty.
    pub fn list<T>(&self, name: &str, mut item: impl FnMut(&Self) -> T) -> Vec<T> {
        self.within(Step::Member(name), || {
            let indexes = 0..self.length("[]");
            indexes
                .map(|index| self.within(Step::Item(index), || item(self)))
                .collect()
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

    /// Answers as in the call that made `requests`, but with `values` in the given strings.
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
            declared,
            mode,
            scope: RefCell::default(),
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

    fn field(&self) -> String {
        self.scope.borrow().field().to_owned()
    }

    /// The string at the current path. `sample` is what an example holds there.
    fn string(&self, template: impl FnOnce() -> Template, sample: Option<&str>) -> String {
        let listed = self.declared.one_of(self.scope.borrow().field());
        if let Some(values) = listed {
            return values[self.choose("", values)].clone();
        }
        let scope = self.scope.borrow();
        match &self.mode {
            Mode::Replay(requests, values) => match requests.places.get(scope.place()) {
                Some(&index) => {
                    let probed = values.iter().find(|(each, _)| *each == index);
                    probed
                        .map_or(&requests.strings[index].resting, |(_, value)| value)
                        .clone()
                }
                // Only a probe made the formatter ask for this one.
                None => sample.map_or_else(|| template().holding("unplanned"), str::to_owned),
            },
            Mode::Discover(discovery) => {
                let Discovery {
                    requests, padded, ..
                } = &mut *discovery.borrow_mut();
                let next = requests.strings.len();
                let index = *requests
                    .places
                    .entry(scope.place().to_owned())
                    .or_insert(next);
                if index == next {
                    let field = scope.field();
                    let template = match (self.declared.wrap(field), template()) {
                        (Some(wrap), _) => wrap.clone(),
                        (None, Template::Text) if self.declared.is_address(field) => {
                            Template::address(&self.declared.origins)
                        }
                        (None, own) => own,
                    };
                    let markers = Markers::new(index, self.declared.charset(field));
                    let invented = || match template {
                        Template::Text if *padded => {
                            Template::padded(&markers.head).holding(&markers.head)
                        }
                        _ => template.holding(&markers.head),
                    };
                    requests.strings.push(InputString {
                        field: field.to_owned(),
                        resting: sample.map_or_else(invented, str::to_owned),
                        markers,
                        template,
                    });
                }
                requests.strings[index].resting.clone()
            }
        }
    }

    fn is_present(&self) -> bool {
        self.choose("?", &OPTION_ARMS) == 0
    }

    fn length(&self, suffix: &str) -> usize {
        LENGTH_ARMS.len() - 1 - self.choose(suffix, &LENGTH_ARMS)
    }

    /// The arm to take at the branch named by the current path and `suffix`.
    fn choose(&self, suffix: &str, arms: &[impl AsRef<str>]) -> usize {
        self.branch(suffix, arms, false)
    }

    fn branch(&self, suffix: &str, arms: &[impl AsRef<str>], is_guess: bool) -> usize {
        let name = || self.scope.borrow().branch(suffix);
        let taken = |shape: &Shape, name: &str| {
            let arm = shape.get(name)?;
            arms.iter().position(|each| each.as_ref() == arm)
        };
        match &self.mode {
            Mode::Replay(requests, _) if requests.shape.is_empty() => 0,
            Mode::Replay(requests, _) => taken(&requests.shape, &name()).unwrap_or(0),
            Mode::Discover(discovery) => {
                let Discovery {
                    requests, chooser, ..
                } = &mut *discovery.borrow_mut();
                let name = name();
                if !requests.branches.iter().any(|branch| branch.name == name) {
                    let chooser = chooser.as_mut().filter(|_| !is_guess);
                    let chosen = chooser.and_then(|chooser| chooser.choose_index(arms.len()).ok());
                    if let Some(arm @ 1..) = chosen {
                        requests
                            .shape
                            .entry(name.clone())
                            .or_insert_with(|| arms[arm].as_ref().to_owned());
                    }
                    requests.branches.push(Branch {
                        name: name.clone(),
                        arms: arms.iter().map(|arm| arm.as_ref().to_owned()).collect(),
                        is_guess,
                    });
                }
                taken(&requests.shape, &name).unwrap_or(0)
            }
        }
    }
}

impl fmt::Debug for Fill<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fill")
            .field("path", &self.field())
            .finish_non_exhaustive()
    }
}

/// The field that `arm` of the branch called `name` leaves out, if it leaves one out.
pub(crate) fn left_out<'n>(name: &'n str, arm: &str) -> Option<&'n str> {
    match name.strip_suffix('?') {
        Some(optional) if arm == OPTION_ARMS[1] => {
            Some(if optional.is_empty() { "." } else { optional })
        }
        _ => (name.ends_with("[]") && arm == LENGTH_ARMS[2]).then_some(name),
    }
}
