//! The variables of a function at one point of a walk.

use super::text::Text;
use super::value::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The local that stands for standard output.
pub(super) const STDOUT: usize = 0;

/// A local or a field of one: `out`, `self.page.body`.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) local: usize,
    /// Empty for the local itself; otherwise as `.page.body`.
    pub(super) fields: String,
}

/// A buffer that a function's caller can see.
pub(super) enum Target {
    Stdout,
    /// A parameter's position, and the fields as in [`Place`].
    Parameter(usize, String),
}

#[derive(Clone, Default)]
pub(super) struct Locals {
    all: Vec<Rc<Local>>,
    /// Whether control cannot get here.
    pub(super) is_unreachable: bool,
}

#[derive(Clone, Default)]
pub(super) struct Local {
    name: Option<Rc<str>>,
    pub(super) value: Value,
    /// What has been appended to each of its fields.
    pub(super) appended: BTreeMap<String, Text>,
    pub(super) is_written: bool,
    /// The fields, as in [`Place`], whose content the code has tested or edited in place.
    pub(super) checked: BTreeSet<String>,
}

impl Locals {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn declare(&mut self, name: Option<&str>, value: Value) {
        self.all.push(Rc::new(Local {
            name: name.map(Rc::from),
            value,
            ..Local::default()
        }));
    }

    /// The newest local called `name` among those that are `visible`.
    pub(super) fn find(&self, name: &str, visible: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.all.len())
            .rev()
            .find(|at| self.all[*at].name.as_deref() == Some(name) && visible(*at))
    }

    pub(super) fn get(&self, at: usize) -> &Local {
        &self.all[at]
    }

    pub(super) fn get_mut(&mut self, at: usize) -> &mut Local {
        Rc::make_mut(&mut self.all[at])
    }

    /// Ends a scope, and returns its locals.
    pub(super) fn close(&mut self, length: usize) -> Vec<Rc<Local>> {
        self.all.split_off(length)
    }

    /// The state after one of `branches` has run from this one.
    pub(super) fn merge(&mut self, branches: &[Self]) {
        self.is_unreachable = branches.iter().all(|branch| branch.is_unreachable);
        for at in 0..self.all.len() {
            let before = self.all[at].clone();
            if branches
                .iter()
                .all(|branch| Rc::ptr_eq(&branch.all[at], &before))
            {
                continue;
            }
            let merged = |read: &dyn Fn(&Local) -> Value| {
                Value::either(branches.iter().map(|branch| match read(&branch.all[at]) {
                    value if branch.is_unreachable && !self.is_unreachable => {
                        value.stopped(&read(&before))
                    }
                    value => value,
                }))
            };
            let fields: BTreeSet<_> = branches
                .iter()
                .flat_map(|branch| branch.all[at].appended.keys())
                .collect();
            let appended = fields.into_iter().map(|field| {
                let text = merged(&|local| {
                    Value::Text(local.appended.get(field).cloned().unwrap_or_default())
                });
                (field.clone(), text.as_text())
            });
            self.all[at] = Rc::new(Local {
                name: before.name.clone(),
                value: merged(&|local| local.value.clone()),
                appended: appended.collect(),
                is_written: branches.iter().any(|branch| branch.all[at].is_written),
                checked: self.checked_in_all(at, branches),
            });
        }
    }

    fn checked_in_all(&self, at: usize, branches: &[Self]) -> BTreeSet<String> {
        let live = branches
            .iter()
            .filter(|branch| self.is_unreachable || !branch.is_unreachable);
        live.map(|branch| branch.all[at].checked.clone())
            .reduce(|all, one| &all & &one)
            .unwrap_or_default()
    }
}
