//! Follows a path through modules, imports, renames and globs.

use super::{Index, crate_name, crate_of, name_of};
use crate::escaper;
use crate::source::UNNAMED_CRATE;
use std::collections::HashSet;
use syn::UseTree;

impl Index<'_> {
    /// Records a `use` in `scope`. `path` is what comes before `tree`.
    pub(super) fn add_imports(&mut self, scope: &str, mut path: Vec<String>, tree: &UseTree) {
        let (ident, rename) = match tree {
            UseTree::Path(next) => {
                path.push(name_of(&next.ident));
                return self.add_imports(scope, path, &next.tree);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_imports(scope, path.clone(), tree));
            }
            UseTree::Glob(_) => {
                return self.globs.entry(scope.to_owned()).or_default().push(path);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(name_of(&rename.rename))),
        };
        if ident != "self" {
            path.push(name_of(ident));
        }
        if let Some(name) = rename.or_else(|| path.last().cloned()) {
            self.imports.insert(format!("{scope}::{name}"), path);
        }
    }

    /// The absolute path of what `path` names in `scope`. A path that leaves the audited source is
    /// resolved as far as its imports go.
    pub(crate) fn resolve(&self, scope: &str, path: &[String]) -> String {
        Resolver {
            index: self,
            active: HashSet::new(),
        }
        .path(scope, path, Role::Item)
    }
}

/// A module and a function may share a name, and only its place in a path tells which is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Container,
    Item,
}

struct Resolver<'i, 'a> {
    index: &'i Index<'a>,
    /// Names that are being looked up or were not found. Imports may be cyclic.
    active: HashSet<String>,
}

impl Resolver<'_, '_> {
    fn path(&mut self, scope: &str, path: &[String], role: Role) -> String {
        let role_at = |at: usize| {
            if at + 1 == path.len() {
                role
            } else {
                Role::Container
            }
        };
        let mut resolved = module_of(scope).to_owned();
        for (at, name) in path.iter().enumerate() {
            resolved = match name.as_str() {
                "crate" => crate_of(scope).to_owned(),
                "self" => resolved,
                "super" => module_of(parent(&resolved)).to_owned(),
                _ if at == 0 => self
                    .member(scope, name, role_at(at))
                    .unwrap_or_else(|| self.other_crate(scope, path)),
                _ => self
                    .member(&resolved, name, role_at(at))
                    .unwrap_or_else(|| format!("{resolved}::{name}")),
            };
        }
        resolved
    }

    fn member(&mut self, scope: &str, name: &str, role: Role) -> Option<String> {
        let index = self.index;
        let path = format!("{scope}::{name}");
        let is_defined = match role {
            Role::Container => index.modules.contains(&path),
            Role::Item => index.function_paths.contains_key(&path),
        };
        if is_defined
            || index.type_paths.contains_key(&path)
            || index.aliases.contains_key(&path)
            || escaper::is_in_md_safe(&path)
        {
            return Some(path);
        }
        if !self.active.insert(path.clone()) {
            return None;
        }
        let found = match index.imports.get(&path) {
            Some(import) => Some(self.path(scope, import, role)),
            None => self.through_globs(scope, name, role),
        };
        let found =
            found.or_else(|| is_body(scope).then(|| self.member(parent(scope), name, role))?);
        if found.is_some() {
            self.active.remove(&path);
        }
        found
    }

    fn through_globs(&mut self, scope: &str, name: &str, role: Role) -> Option<String> {
        // A glob's own path is not looked up through the globs beside it: that would take time
        // factorial in their number.
        let guard = format!("{scope}::*");
        let globs = self.index.globs.get(scope)?;
        if !self.active.insert(guard.clone()) {
            return None;
        }
        let found = globs.iter().find_map(|glob| {
            let module = self.path(scope, glob, Role::Container);
            self.member(&module, name, role)
        });
        self.active.remove(&guard);
        found
    }

    /// The audited crate that the first segment of `path` names, or else that segment.
    fn other_crate(&mut self, scope: &str, path: &[String]) -> String {
        let index = self.index;
        let name = &path[0];
        if let Some(found) = index
            .crates
            .iter()
            .find(|key| !key.starts_with('$') && crate_name(key) == name)
        {
            return found.clone();
        }
        // A package need not be named after its folder, so a library that has the next segment
        // is taken for it, from a binary or a test of the same package, or if it has no folder.
        let own = crate_of(scope);
        let is_candidate = |key: &&String| {
            *key != own
                && (*key == UNNAMED_CRATE || own.replace('-', "_").starts_with(&format!("${key}/")))
        };
        let is_known = matches!(
            name.as_str(),
            "std" | "core" | "alloc" | "md_safe" | "md_gate"
        ) || name.starts_with(char::is_uppercase);
        let found = path.get(1).filter(|_| !is_known).and_then(|next| {
            index.crates.iter().filter(is_candidate).find(|key| {
                index.modules.contains(&format!("{key}::{next}"))
                    || self.member(key, next, Role::Item).is_some()
            })
        });
        found.unwrap_or(name).clone()
    }
}

fn is_body(scope: &str) -> bool {
    scope.ends_with('}')
}

fn parent(scope: &str) -> &str {
    scope.rsplit_once("::").map_or(scope, |(parent, _)| parent)
}

fn module_of(mut scope: &str) -> &str {
    while is_body(scope) && scope.contains("::") {
        scope = parent(scope);
    }
    scope
}
