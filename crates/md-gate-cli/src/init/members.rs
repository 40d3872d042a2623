//! The packages of the workspace in the working directory.

use std::path::{Path, PathBuf};

use md_gate::__private::host::Error;
use toml_edit::{Array, Item, value};
use wildmatch::WildMatch;

use super::toml_file::TomlFile;

/// The member that `init` adds.
pub(super) const GATE: &str = "markdown-gate";

pub(super) struct Member {
    pub(super) name: String,
    /// Empty for the root package.
    pub(super) folder: PathBuf,
    /// The name by which Rust code knows its library.
    pub(super) library: Option<String>,
}

/// The packages to gate: those in `wanted`, or else all but the tooling.
pub(super) fn members(root: &TomlFile, wanted: &[String]) -> Result<Vec<Member>, Error> {
    refuse_inner_package(root)?;
    let excluded = listed(root, "exclude");
    let mut folders: Vec<PathBuf> = listed(root, "members")
        .into_iter()
        .flat_map(expand)
        .collect();
    folders.retain(|folder| {
        folder.join("Cargo.toml").is_file() && !excluded.iter().any(|each| folder.starts_with(each))
    });
    folders.push(PathBuf::new());
    folders.sort();
    folders.dedup();

    let mut members = Vec::new();
    for folder in folders {
        members.extend(member(folder)?);
    }
    if let Some(unknown) = wanted
        .iter()
        .find(|name| members.iter().all(|member| member.name != **name))
    {
        return Err(Error::new(format_args!(
            "the workspace has no package `{unknown}` that can be gated"
        )));
    }
    members.retain(|member| wanted.is_empty() || wanted.contains(&member.name));
    Ok(members)
}

/// Makes `folder` a member, and the package a workspace if it is none yet.
pub(super) fn enrol(root: &mut TomlFile, folder: &str) -> Result<(), Error> {
    if listed(root, "members")
        .iter()
        .any(|pattern| WildMatch::new(pattern).matches(folder))
    {
        return Ok(());
    }
    let list = root
        .table(&["workspace"])?
        .entry("members")
        .or_insert(value(Array::new()));
    let list = list
        .as_array_mut()
        .ok_or_else(|| Error::at("Cargo.toml", "`workspace.members` is not an array"))?;
    // In a list of one member a line, the new one gets a line too, below any comment on the last.
    let prefix = list
        .iter()
        .last()
        .and_then(|last| last.decor().prefix()?.as_str())
        .unwrap_or_default();
    match prefix
        .rsplit_once('\n')
        .map(|(_, indent)| indent.to_owned())
    {
        Some(indent) => {
            let comment = list
                .trailing()
                .as_str()
                .unwrap_or_default()
                .trim_end()
                .to_owned();
            list.push_formatted(
                toml_edit::Value::from(folder).decorated(format!("{comment}\n{indent}"), ""),
            );
            list.set_trailing("\n");
            list.set_trailing_comma(true);
        }
        None => list.push(folder),
    }
    Ok(())
}

fn member(folder: PathBuf) -> Result<Option<Member>, Error> {
    let manifest = TomlFile::open(&folder.join("Cargo.toml"))?;
    let text = |keys: &[&str]| manifest.get(keys).and_then(Item::as_str);
    let is_macro = manifest.get(&["lib", "proc-macro"]).and_then(Item::as_bool) == Some(true);
    let name =
        text(&["package", "name"]).filter(|name| !is_macro && ![GATE, "xtask"].contains(name));
    let types = manifest
        .get(&["lib", "crate-type"])
        .and_then(Item::as_array);
    let is_linkable = types.is_none_or(|types| {
        types
            .iter()
            .any(|each| matches!(each.as_str(), Some("lib" | "rlib" | "dylib")))
    });
    let has_library =
        is_linkable && (manifest.get(&["lib"]).is_some() || folder.join("src/lib.rs").is_file());
    Ok(name.map(|name| Member {
        name: name.to_owned(),
        library: has_library.then(|| text(&["lib", "name"]).unwrap_or(name).replace('-', "_")),
        folder,
    }))
}

fn listed<'m>(manifest: &'m TomlFile, key: &str) -> Vec<&'m str> {
    let list = manifest.get(&["workspace", key]).and_then(Item::as_array);
    list.into_iter()
        .flatten()
        .filter_map(toml_edit::Value::as_str)
        .collect()
}

/// The folders that a pattern such as `crates/*` names.
fn expand(pattern: &str) -> Vec<PathBuf> {
    let parts = pattern.split('/').filter(|part| !matches!(*part, "" | "."));
    parts.fold(vec![PathBuf::new()], |folders, part| {
        let glob = WildMatch::new(part);
        let below = |folder: &PathBuf| {
            let names = Path::new(".")
                .join(folder)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name());
            names
                .filter(|name| glob.matches(&name.to_string_lossy()))
                .map(|name| folder.join(name))
                .collect::<Vec<_>>()
        };
        folders.iter().flat_map(below).collect()
    })
}

/// A second `[workspace]` inside a workspace would break both.
fn refuse_inner_package(root: &TomlFile) -> Result<(), Error> {
    let here = std::env::current_dir().map_err(|why| Error::at("the working directory", why))?;
    let claims_us = |folder: &&Path| {
        TomlFile::open(&folder.join("Cargo.toml")).is_ok_and(|outer| {
            outer.get(&["workspace"]).is_some()
                && !listed(&outer, "exclude")
                    .iter()
                    .any(|each| here.starts_with(folder.join(each)))
        })
    };
    match here.ancestors().skip(1).find(claims_us) {
        Some(outer) if root.get(&["workspace"]).is_none() => Err(Error::new(format_args!(
            "this package lies in the workspace at {}; run `md-gate init` there",
            outer.display()
        ))),
        _ => Ok(()),
    }
}
