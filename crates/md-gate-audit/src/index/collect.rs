//! Walks the files and fills the index.

use super::{
    Body, Function, FunctionId, Index, Owner, Type, TypeId, attributes, crate_of, name_of, segments,
};
use crate::source::{Layout, Parsed, beside};
use std::collections::{BTreeMap, HashSet};
use std::mem::replace;
use syn::visit::{self, Visit};
use syn::{Attribute, Visibility};

pub(super) fn collect<'a>(files: &'a [Parsed<'_>]) -> Index<'a> {
    let paths: HashSet<&str> = files.iter().map(|file| file.path).collect();
    let layout = |path: &str| Layout::of(path, |path| paths.contains(path));
    let mut collector = Collector::default();
    for (at, file) in files.iter().enumerate() {
        let Layout { module, is_test } = layout(file.path);
        collector.index.crates.insert(crate_of(&module).to_owned());
        collector
            .index
            .modules
            .extend(ancestors(&module).map(str::to_owned));
        collector.file = at;
        collector.position = Position {
            names: module.split("::").skip(1).map(str::to_owned).collect(),
            scope: module,
            is_test: is_test || attributes::is_test(&file.syntax.attrs),
            ..Position::default()
        };
        collector.visit_file(&file.syntax);
        for relative in std::mem::take(&mut collector.test_paths) {
            collector
                .test_modules
                .insert(layout(&beside(file.path, &relative)).module);
        }
    }
    for function in &mut collector.index.functions {
        function.is_test |=
            ancestors(&function.scope).any(|module| collector.test_modules.contains(module));
    }
    collector.index
}

#[derive(Default)]
struct Collector<'a> {
    index: Index<'a>,
    file: usize,
    position: Position<'a>,
    /// Modules declared under `#[cfg(test)]`, whose files do not say so themselves.
    test_modules: HashSet<String>,
    /// The `#[path]` of such modules in the current file.
    test_paths: Vec<String>,
}

#[derive(Clone, Default)]
struct Position<'a> {
    scope: String,
    /// The modules, types and functions around this point.
    names: Vec<String>,
    owner: Option<Owner<'a>>,
    is_test: bool,
}

impl<'a> Collector<'a> {
    fn path_of(&self, ident: &syn::Ident) -> String {
        format!("{}::{}", self.position.scope, name_of(ident))
    }

    fn inside(&self, name: String, attributes: &[Attribute]) -> Position<'a> {
        let mut position = self.position.clone();
        position.names.push(name);
        position.is_test |= attributes::is_test(attributes);
        position
    }

    fn within(&mut self, position: Position<'a>, visit: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.position, position);
        visit(self);
        self.position = outer;
    }

    fn add_function(
        &mut self,
        attributes: &[Attribute],
        visibility: &Visibility,
        ident: &'a syn::Ident,
        signature: Option<&'a syn::Signature>,
        body: Body<'a>,
    ) {
        let id = FunctionId(self.index.functions.len());
        let mut inner = self.inside(name_of(ident), attributes);
        inner.scope = format!("{}::{{{}}}", inner.scope, id.0);
        let owner = inner.owner.take();
        if owner.is_some() {
            self.index
                .methods
                .entry(name_of(ident))
                .or_default()
                .push(id);
        } else if !inner.is_test || !self.index.function_paths.contains_key(&self.path_of(ident)) {
            self.index.function_paths.insert(self.path_of(ident), id);
        }
        self.index.functions.push(Function {
            file: self.file,
            ident,
            name: inner.names.join("::"),
            scope: inner.scope.clone(),
            signature,
            body,
            docs: attributes::strings(attributes, "doc"),
            is_public: matches!(visibility, Visibility::Public(_))
                || owner
                    .as_ref()
                    .is_some_and(|owner| owner.trait_name.is_some()),
            is_test: inner.is_test,
            owner,
        });
        self.within(inner, |this| match body {
            Body::Block(block) => this.visit_block(block),
            Body::Constant(_, expr) => this.visit_expr(expr),
        });
    }

    fn add_type(
        &mut self,
        attributes: &[Attribute],
        ident: &syn::Ident,
        generics: &'a syn::Generics,
        fields: BTreeMap<String, &'a syn::Field>,
        is_enum: bool,
    ) {
        self.index
            .type_paths
            .insert(self.path_of(ident), TypeId(self.index.types.len()));
        self.index.types.push(Type {
            name: name_of(ident),
            scope: self.position.scope.clone(),
            generics,
            docs: attributes::strings(attributes, "doc"),
            fields,
            is_derived_from_input: attributes::derives_from_input(attributes),
            is_enum,
        });
    }
}

impl<'a> Visit<'a> for Collector<'a> {
    fn visit_item_mod(&mut self, item: &'a syn::ItemMod) {
        let mut inner = self.inside(name_of(&item.ident), &item.attrs);
        inner.scope = self.path_of(&item.ident);
        self.index.modules.insert(inner.scope.clone());
        if inner.is_test && item.content.is_none() {
            self.test_modules.insert(inner.scope.clone());
            self.test_paths.extend(
                attributes::strings(&item.attrs, "path")
                    .lines()
                    .map(str::to_owned),
            );
        }
        self.within(inner, |this| visit::visit_item_mod(this, item));
    }

    fn visit_item_impl(&mut self, item: &'a syn::ItemImpl) {
        let mut self_type = &*item.self_ty;
        while let syn::Type::Reference(reference) = self_type {
            self_type = &reference.elem;
        }
        let trait_name = item
            .trait_
            .as_ref()
            .and_then(|(path, _)| segments(path).pop());
        let name = match self_type {
            syn::Type::Path(ty)
                if !item
                    .generics
                    .type_params()
                    .any(|param| ty.path.is_ident(&param.ident)) =>
            {
                segments(&ty.path).pop()
            }
            _ => trait_name.clone(),
        };
        let mut inner = self.inside(name.unwrap_or_else(|| "impl".to_owned()), &item.attrs);
        inner.owner = Some(Owner {
            self_type: Some(self_type),
            id: None,
            generics: &item.generics,
            trait_name,
        });
        self.within(inner, |this| visit::visit_item_impl(this, item));
    }

    fn visit_item_trait(&mut self, item: &'a syn::ItemTrait) {
        let mut inner = self.inside(name_of(&item.ident), &item.attrs);
        inner.owner = Some(Owner {
            self_type: None,
            id: None,
            generics: &item.generics,
            trait_name: Some(name_of(&item.ident)),
        });
        self.within(inner, |this| visit::visit_item_trait(this, item));
    }

    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.add_function(
            &item.attrs,
            &item.vis,
            &item.sig.ident,
            Some(&item.sig),
            Body::Block(&item.block),
        );
    }

    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        self.add_function(
            &item.attrs,
            &item.vis,
            &item.sig.ident,
            Some(&item.sig),
            Body::Block(&item.block),
        );
    }

    fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
        if let Some(block) = &item.default {
            self.add_function(
                &item.attrs,
                &Visibility::Inherited,
                &item.sig.ident,
                Some(&item.sig),
                Body::Block(block),
            );
        }
    }

    fn visit_item_const(&mut self, item: &'a syn::ItemConst) {
        let body = Body::Constant(&item.ty, &item.expr);
        self.add_function(&item.attrs, &item.vis, &item.ident, None, body);
    }

    fn visit_impl_item_const(&mut self, item: &'a syn::ImplItemConst) {
        let body = Body::Constant(&item.ty, &item.expr);
        self.add_function(&item.attrs, &item.vis, &item.ident, None, body);
    }

    fn visit_item_static(&mut self, item: &'a syn::ItemStatic) {
        let body = Body::Constant(&item.ty, &item.expr);
        self.add_function(&item.attrs, &item.vis, &item.ident, None, body);
    }

    fn visit_item_struct(&mut self, item: &'a syn::ItemStruct) {
        self.add_type(
            &item.attrs,
            &item.ident,
            &item.generics,
            named(&item.fields).collect(),
            false,
        );
    }

    fn visit_item_enum(&mut self, item: &'a syn::ItemEnum) {
        let fields = item.variants.iter().flat_map(|variant| {
            named(&variant.fields)
                .map(|(name, field)| (format!("{}.{name}", name_of(&variant.ident)), field))
        });
        self.add_type(
            &item.attrs,
            &item.ident,
            &item.generics,
            fields.collect(),
            true,
        );
    }

    fn visit_item_type(&mut self, item: &'a syn::ItemType) {
        self.index.aliases.insert(
            self.path_of(&item.ident),
            (self.position.scope.clone(), &item.ty),
        );
    }

    fn visit_item_use(&mut self, item: &'a syn::ItemUse) {
        self.index
            .add_imports(&self.position.scope, Vec::new(), &item.tree);
    }

    fn visit_item_extern_crate(&mut self, item: &'a syn::ItemExternCrate) {
        if let Some((_, rename)) = &item.rename {
            self.index
                .imports
                .insert(self.path_of(rename), vec![name_of(&item.ident)]);
        }
    }

    fn visit_macro(&mut self, mac: &'a syn::Macro) {
        self.index.macro_calls.push((
            self.position.scope.clone(),
            segments(&mac.path),
            mac.tokens.clone(),
        ));
    }
}

fn named(fields: &syn::Fields) -> impl Iterator<Item = (String, &syn::Field)> {
    fields.iter().enumerate().map(|(at, field)| {
        (
            field.ident.as_ref().map_or_else(|| at.to_string(), name_of),
            field,
        )
    })
}

/// `a::b::c`, `a::b`, `a`.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once("::")?.0))
}
