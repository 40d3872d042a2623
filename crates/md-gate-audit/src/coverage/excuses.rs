//! Code that need not run: what the marks of coverage tools leave out, and the text of errors.

use crate::index::{Function, segments};
use crate::source::{Layout, Parsed};
use quote::ToTokens;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use syn::Attribute;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

#[derive(Default)]
pub(super) struct Excuses {
    /// For each file.
    lines: Vec<Vec<RangeInclusive<usize>>>,
    /// Each ends with `::`.
    modules: Vec<String>,
    error_types: HashSet<String>,
    /// The module that is being read.
    scope: String,
}

/// Whether `line` has lcov's or grcov's mark of this `kind`: `LINE`, `START` or `STOP`.
pub(super) fn has_mark(line: &str, kind: &str) -> bool {
    let comment = line.find("//").or_else(|| line.find("/*"));
    let comment = comment.map_or("", |at| &line[at..]);
    let comment = comment.to_ascii_uppercase().replace('-', "_");
    (["LCOV", "GRCOV"].iter()).any(|tool| comment.contains(&format!("{tool}_EXCL_{kind}")))
}

impl Excuses {
    pub(super) fn of(files: &[Parsed<'_>]) -> Self {
        let (mut excuses, paths) = (
            Self::default(),
            HashSet::<_>::from_iter(files.iter().map(|it| it.path)),
        );
        for file in files {
            let mut stretches = Vec::new();
            let mut lines = file.lines.iter().zip(1..);
            while let Some((_, first)) = lines.find(|(line, _)| has_mark(line, "START")) {
                let last = lines.find(|(line, _)| has_mark(line, "STOP"));
                stretches.push(first..=last.map_or(usize::MAX, |(_, number)| number));
            }
            excuses.lines.push(stretches);
            excuses.scope = Layout::of(file.path, |path| paths.contains(path)).module + "::";
            if is_off(&file.syntax.attrs) {
                excuses.modules.push(excuses.scope.clone());
            }
            excuses.visit_file(&file.syntax);
        }
        excuses
    }

    /// Whether `line` of `function` is excused.
    pub(super) fn cover(&self, function: &Function<'_>, line: usize) -> bool {
        // The gate itself displays the error with which a formatter rejects an input.
        let owner = function.name.rsplit("::").nth(1).unwrap_or_default();
        let is_error = owner.ends_with("Error") || self.error_types.contains(owner);
        (is_error && function.trait_name() == Some("Display"))
            || self.lines[function.file]
                .iter()
                .any(|it| it.contains(&line))
            || self.modules.iter().any(|it| function.scope.starts_with(it))
    }

    fn note(&mut self, attributes: &[Attribute], node: &impl Spanned) {
        if let Some(lines) = self.lines.last_mut().filter(|_| is_off(attributes)) {
            lines.push(node.span().start().line..=node.span().end().line);
        }
    }
}

/// `#[coverage(off)]`, under any `cfg_attr`.
fn is_off(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|it| {
        (it.path().is_ident("coverage") || it.path().is_ident("cfg_attr"))
            && (it.meta.to_token_stream().to_string().replace(' ', "")).contains("coverage(off)")
    })
}

impl Visit<'_> for Excuses {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let inner = format!("{}{}::", self.scope, item.ident);
        self.modules
            .extend(is_off(&item.attrs).then(|| inner.clone()));
        let outer = std::mem::replace(&mut self.scope, inner);
        visit::visit_item_mod(self, item);
        self.scope = outer;
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (Some((path, _)), syn::Type::Path(ty)) = (&item.trait_, &*item.self_ty)
            && segments(path).pop().is_some_and(|it| it.ends_with("Error"))
        {
            self.error_types.extend(segments(&ty.path).pop());
        }
        self.note(&item.attrs, item);
        visit::visit_item_impl(self, item);
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.note(&item.attrs, item);
        visit::visit_item_fn(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.note(&item.attrs, item);
        visit::visit_impl_item_fn(self, item);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        self.note(&item.attrs, item);
        visit::visit_trait_item_fn(self, item);
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        self.note(&closure.attrs, closure);
        visit::visit_expr_closure(self, closure);
    }
}
