//! No files of a crate import each other in a circle.
//!
//! A file imports the files that define the items it names. A re-export is followed to the
//! definition, and is not itself an import.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree, Visibility};

#[test]
fn md_gate_has_no_import_circle() {
    assert_no_circle("md-gate");
}

#[test]
fn the_engine_and_its_hosts_have_no_import_circle() {
    for package in ["md-gate-engine", "md-gate-io", "md-gate-hosts"] {
        assert_no_circle(package);
    }
}

#[test]
fn md_gate_judge_has_no_import_circle() {
    assert_no_circle("md-gate-judge");
}

#[test]
fn md_safe_has_no_import_circle() {
    assert_no_circle("md-safe");
}

type Segments = Vec<String>;
type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each `use` binds.
    bound: BTreeMap<String, Segments>,
    named: Vec<Segments>,
}

fn assert_no_circle(package: &str) {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/{package}/src"));
    let mut modules = Modules::new();
    add_file(&mut modules, &src, Vec::new());
    let mut imports = BTreeSet::new();
    for (at, module) in &modules {
        let files = module.named.iter();
        let files = files.filter_map(|path| defining_file(&modules, at, path, true));
        imports.extend(files.map(|file| (module.file.as_path(), file)));
    }
    imports.retain(|(from, to)| from != to);
    assert!(!imports.is_empty(), "no import was found in {package}");
    // A file that imports nothing which is left lies on no circle.
    loop {
        let importers: BTreeSet<&Path> = imports.iter().map(|it| it.0).collect();
        let count = imports.len();
        imports.retain(|it| importers.contains(it.1));
        if imports.len() == count {
            break;
        }
    }
    let circular = imports.iter().filter(|(a, b)| leads_to(&imports, b, a));
    let lines = circular.map(|(a, b)| format!("\n{a:?} -> {b:?}"));
    let lines: String = lines.collect();
    assert!(lines.is_empty(), "these imports hold a circle:{lines}");
}

fn leads_to(imports: &BTreeSet<(&Path, &Path)>, start: &Path, goal: &Path) -> bool {
    let (mut pending, mut seen) = (vec![start], BTreeSet::new());
    while let Some(file) = pending.pop() {
        let imported = imports.iter().filter(|it| it.0 == file).map(|it| it.1);
        pending.extend(imported.filter(|next| seen.insert(*next)));
    }
    seen.contains(goal)
}

fn add_file(modules: &mut Modules, src: &Path, at: Segments) {
    let stem = PathBuf::from_iter(&at);
    let files = [
        stem.with_extension("rs"),
        stem.join("mod.rs"),
        stem.join("lib.rs"),
    ];
    let file = files.iter().find(|file| src.join(file).is_file()).unwrap();
    let syntax = syn::parse_file(&std::fs::read_to_string(src.join(file)).unwrap()).unwrap();
    add_items(modules, src, at, file, &syntax.items);
}

fn add_items(modules: &mut Modules, src: &Path, at: Segments, file: &Path, items: &[Item]) {
    let mut module = Module {
        file: file.to_owned(),
        ..Module::default()
    };
    for item in items {
        match item {
            Item::Mod(child) if child.ident == "tests" => {}
            Item::Mod(child) => {
                let at = [at.as_slice(), &[child.ident.to_string()]].concat();
                match &child.content {
                    Some((_, items)) => add_items(modules, src, at, file, items),
                    None => add_file(modules, src, at),
                }
            }
            Item::Use(item) => {
                let bound = bindings(&item.tree, &[]);
                if matches!(item.vis, Visibility::Inherited) {
                    module.named.extend(bound.iter().map(|it| it.1.clone()));
                }
                module.bound.extend(bound);
            }
            other => add_paths(other.to_token_stream(), &mut module.named),
        }
    }
    modules.insert(at, module);
}

fn bindings(tree: &UseTree, prefix: &[String]) -> Vec<(String, Segments)> {
    let below = |name: &dyn ToString| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => bindings(&path.tree, &below(&path.ident)),
        UseTree::Name(name) if name.ident == "self" => {
            vec![(prefix.last().unwrap().clone(), prefix.to_vec())]
        }
        UseTree::Name(name) => vec![(name.ident.to_string(), below(&name.ident))],
        UseTree::Rename(name) => vec![(name.rename.to_string(), below(&name.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), below(&"*"))],
        UseTree::Group(group) => (group.items.iter())
            .flat_map(|tree| bindings(tree, prefix))
            .collect(),
    }
}

/// Reads tokens and not syntax, so that the arguments of macros count.
fn add_paths(tokens: TokenStream, paths: &mut Vec<Segments>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |at: Option<usize>, mark: char| {
        let token = at.and_then(|at| tokens.get(at));
        matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
    };
    let mut path = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let next_is = |step, mark| is(Some(at + step), mark);
        match token {
            TokenTree::Group(group) => add_paths(group.stream(), paths),
            TokenTree::Ident(name) if next_is(1, ':') && next_is(2, ':') && !next_is(3, '<') => {
                path.push(name.to_string());
            }
            TokenTree::Ident(name) => {
                let is_member = is(at.checked_sub(1), '.') || next_is(1, ':') && !next_is(2, ':');
                if !is_member || !path.is_empty() {
                    path.push(name.to_string());
                    paths.push(std::mem::take(&mut path));
                }
            }
            _ => {}
        }
    }
}

/// `None` for a module, and for a name that is local or from another crate.
fn defining_file<'m>(
    modules: &'m Modules,
    at: &[String],
    path: &[String],
    is_start: bool,
) -> Option<&'m Path> {
    let (first, rest) = path.split_first()?;
    let (module, child) = (&modules[at], [at, &path[..1]].concat());
    let is_child = modules.contains_key(&child);
    match (first.as_str(), module.bound.get(first)) {
        ("crate", _) => defining_file(modules, &[], rest, false),
        ("super", _) => defining_file(modules, at.split_last()?.1, rest, false),
        ("self", _) => defining_file(modules, at, rest, false),
        (_, bound) if is_child && (bound.is_none() || !rest.is_empty()) => {
            defining_file(modules, &child, rest, false)
        }
        (_, Some(bound)) if is_child || bound[0] != *first => {
            defining_file(modules, at, &[bound, rest].concat(), true)
        }
        (_, Some(_)) => None,
        (_, None) => (!is_start).then_some(&module.file),
    }
}
