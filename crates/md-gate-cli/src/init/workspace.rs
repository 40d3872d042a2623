//! The packages of the workspace in the working directory, as Cargo sees them.

use std::path::{Path, PathBuf};
use std::process::Command;

use md_gate::__private::host::Error;
use serde::Deserialize;

/// The crate that `init` adds.
pub(super) const GATE: &str = "markdown-gate";
/// The oldest Rust that builds md-gate.
pub(super) const NEEDED_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

pub(super) struct Workspace {
    /// The packages to gate.
    pub(super) members: Vec<Member>,
    /// Any member that promises a Rust older than md-gate's, with that version.
    pub(super) older_member: Option<(String, String)>,
    /// The version of this folder's toolchain, if it is older than md-gate's.
    pub(super) older_toolchain: Option<String>,
}

impl Workspace {
    /// Cargo reads every dev-dependency's manifest, so a newer one can stop even `cargo build`.
    pub(super) fn can_depend_on_md_gate(&self) -> bool {
        self.older_member.is_none() && self.older_toolchain.is_none()
    }

    pub(super) fn has_library(&self) -> bool {
        self.members.iter().any(|it| it.library.is_some())
    }

    /// A registry refuses a package with an optional dependency that it does not have.
    pub(super) fn has_feature(&self, member: &Member) -> bool {
        self.can_depend_on_md_gate() && member.library.is_some() && !member.may_be_published
    }
}

pub(super) struct Member {
    pub(super) name: String,
    /// Empty for the root package.
    pub(super) folder: PathBuf,
    /// The name by which Rust code knows its library.
    pub(super) library: Option<String>,
    pub(super) may_be_published: bool,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    /// The registries that it may go to. `None` for any.
    publish: Option<Vec<String>>,
    rust_version: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// Its members are those in `wanted`, or else all but the tooling.
pub(super) fn read(wanted: &[String]) -> Result<Workspace, Error> {
    let Metadata {
        packages,
        workspace_root,
    } = metadata()?;
    if workspace_root.canonicalize().ok() != Path::new(".").canonicalize().ok() {
        return Err(Error::new(format_args!(
            "this package lies in the workspace at {}; run `md-gate init` there",
            workspace_root.display()
        )));
    }
    let members = packages
        .iter()
        .filter_map(|package| member(package, &workspace_root));
    let mut members = Vec::from_iter(members);
    if let Some(unknown) = wanted
        .iter()
        .find(|name| members.iter().all(|member| member.name != **name))
    {
        return Err(Error::new(format_args!(
            "the workspace has no package `{unknown}` that can be gated"
        )));
    }
    members.retain(|member| wanted.is_empty() || wanted.contains(&member.name));
    members.sort_by(|a, b| a.folder.cmp(&b.folder));
    let older_member = packages.iter().find_map(|package| {
        let version = package.rust_version.clone().filter(|it| is_older(it))?;
        Some((package.name.clone(), version))
    });
    let toolchain = cargo(&["--version"])?;
    let toolchain = toolchain.split(' ').nth(1).filter(|it| is_older(it));
    Ok(Workspace {
        members,
        older_member,
        older_toolchain: toolchain.map(str::to_owned),
    })
}

fn is_older(version: &str) -> bool {
    let numbers =
        |text: &str| Vec::from_iter(text.split('.').map_while(|it| it.parse::<u32>().ok()));
    numbers(version) < numbers(NEEDED_RUST)
}

/// It resolves no dependency, and so writes no lock file.
fn metadata() -> Result<Metadata, Error> {
    let text = cargo(&["metadata", "--no-deps", "--format-version", "1"])?;
    serde_json::from_str(&text).map_err(|why| Error::at("`cargo metadata` failed", why))
}

fn cargo(args: &[&str]) -> Result<String, Error> {
    let failed =
        |why: &dyn std::fmt::Display| Error::at(format_args!("`cargo {}` failed", args[0]), why);
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(args)
        .output()
        .map_err(|why| failed(&why))?;
    match output.status.success() {
        true => String::from_utf8(output.stdout).map_err(|why| failed(&why)),
        false => {
            let said = String::from_utf8_lossy(&output.stderr);
            Err(failed(&Vec::from_iter(said.split_whitespace()).join(" ")))
        }
    }
}

fn member(package: &Package, root: &Path) -> Option<Member> {
    let of_kind = |kinds: &[&str]| {
        let is_wanted = |target: &&Target| target.kind.iter().any(|it| kinds.contains(&&**it));
        package.targets.iter().find(is_wanted)
    };
    let is_tooling =
        [GATE, "xtask"].contains(&&*package.name) || of_kind(&["proc-macro"]).is_some();
    let folder = package.manifest_path.parent()?.strip_prefix(root).ok()?;
    (!is_tooling).then(|| Member {
        name: package.name.clone(),
        folder: folder.to_owned(),
        library: of_kind(&["lib", "rlib", "dylib"]).map(|it| it.name.replace('-', "_")),
        may_be_published: package.publish.as_ref().is_none_or(|it| !it.is_empty()),
    })
}
