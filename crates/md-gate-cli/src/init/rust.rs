//! Sets up `cargo xtask md-gate` in a package or a workspace.

use std::path::Path;

use md_gate::__private::host::Error;
use toml_edit::{Array, Item, value};

use super::dependency::{self, Dependency};
use super::members::{self, GATE, Member, members};
use super::plan::{Plan, WORKFLOW};
use super::toml_file::TomlFile;

const FEATURE: &str = "md-gate";
/// A run is mostly parsing and judging, which are many times slower unoptimised.
const OPTIMISED: [&str; 5] = [
    "comrak",
    "md-gate",
    "md-gate-judge",
    "memchr",
    "pulldown-cmark",
];

pub(super) fn plan(dependency: &Dependency, packages: &[String]) -> Result<Plan, Error> {
    let mut root = TomlFile::open(Path::new("Cargo.toml"))?;
    let members = members(&root, packages)?;
    let mut plan = Plan::default();

    for member in &members {
        if member.folder.as_os_str().is_empty() {
            add_gate_dependency(&mut root, member, dependency)?;
        } else {
            let mut manifest = TomlFile::open(&member.folder.join("Cargo.toml"))?;
            add_gate_dependency(&mut manifest, member, dependency)?;
            plan.save(manifest);
        }
        if member.library.is_none() {
            plan.notes.push(format!(
                "`{}` has no library, so the gate cannot link it. Register its formatters under #[cfg(test)], and call md_gate::assert_all() in a test.",
                member.name
            ));
        }
    }
    add_gate_crate(&mut plan, &members, dependency)?;
    members::enrol(&mut root, GATE)?;
    let command = add_task(&mut plan, &mut root)?;
    for package in OPTIMISED {
        root.add(
            &["profile", "dev", "package", package],
            "opt-level",
            value(2),
        )?;
    }
    plan.save(root);
    plan.create(
        WORKFLOW,
        include_str!("templates/workflow.yml.txt").replace("%COMMAND%", command),
    );

    plan.next_steps = include_str!("templates/next-steps.txt")
        .replace("%COMMAND%", command)
        .replace("%MD_SAFE%", &dependency.cargo_add("md-safe"));
    Ok(plan)
}

/// For tests, and behind a feature for the gate, which so reaches private formatters.
fn add_gate_dependency(
    manifest: &mut TomlFile,
    member: &Member,
    dependency: &Dependency,
) -> Result<(), Error> {
    let dependency = dependency.entry("md-gate", &member.folder);
    if member.library.is_some() {
        let mut optional = dependency.clone();
        optional.insert("optional", true.into());
        optional.fmt();
        manifest.add(&["dependencies"], "md-gate", value(optional))?;
        let is_optional = manifest
            .get(&["dependencies", "md-gate", "optional"])
            .and_then(Item::as_bool)
            == Some(true);
        manifest.add(
            &["features"],
            FEATURE,
            value(Array::from_iter(is_optional.then_some("dep:md-gate"))),
        )?;
    }
    manifest.add(&["dev-dependencies"], "md-gate", value(dependency))
}

fn add_gate_crate(
    plan: &mut Plan,
    members: &[Member],
    dependency: &Dependency,
) -> Result<(), Error> {
    let folder = Path::new(GATE);
    let mut manifest = TomlFile::open_or(
        &folder.join("Cargo.toml"),
        include_str!("templates/gate-manifest.txt"),
    )?;
    let is_ours = manifest.get(&["package", "name"]).and_then(Item::as_str) == Some(GATE);
    if !is_ours {
        return Err(Error::at(
            GATE,
            "holds another package; move it, and run `md-gate init` again",
        ));
    }
    for package in ["md-gate", "md-safe"] {
        manifest.add(
            &["dependencies"],
            package,
            value(dependency.entry(package, folder)),
        )?;
    }
    let main = format!("{GATE}/src/main.rs");
    let existing = std::fs::read_to_string(&main).ok();
    let mut uses = String::new();
    for (member, library) in members
        .iter()
        .filter_map(|member| Some((member, member.library.as_ref()?)))
    {
        let mut dependency = dependency::by_path(&Path::new("..").join(&member.folder));
        dependency.insert("features", Array::from_iter([FEATURE]).into());
        dependency.fmt();
        manifest.add(&["dependencies"], &member.name, value(dependency))?;
        uses += &format!("use {library} as _;\n");
        if existing
            .as_ref()
            .is_some_and(|text| !text.contains(&format!("use {library}")))
        {
            plan.notes.push(format!(
                "add `use {library} as _;` to {main}, or its formatters are not linked."
            ));
        }
    }
    plan.save(manifest);
    plan.create(
        &main,
        include_str!("templates/gate-main.txt").replace("%USES%", &uses),
    );
    Ok(())
}

/// Gives the command that runs the gate. An xtask of the user's own is left alone.
fn add_task(plan: &mut Plan, root: &mut TomlFile) -> Result<&'static str, Error> {
    let legacy = Path::new(".cargo/config");
    let mut config = TomlFile::open_or(
        if legacy.is_file() {
            legacy
        } else {
            Path::new(".cargo/config.toml")
        },
        "",
    )?;
    let has_xtask = Path::new("xtask").exists() || config.get(&["alias", "xtask"]).is_some();
    let knows_the_gate =
        std::fs::read_to_string("xtask/src/main.rs").is_ok_and(|text| text.contains(GATE));
    let command = if !has_xtask || knows_the_gate {
        plan.create(
            "xtask/Cargo.toml",
            include_str!("templates/xtask-manifest.txt").to_owned(),
        );
        plan.create(
            "xtask/src/main.rs",
            include_str!("templates/xtask-main.txt").to_owned(),
        );
        members::enrol(root, "xtask")?;
        config.add(&["alias"], "xtask", value("run --quiet --package xtask --"))?;
        "cargo xtask md-gate"
    } else {
        config.add(
            &["alias"],
            "md-gate",
            value(format!("run --quiet --package {GATE} --")),
        )?;
        plan.notes.push(format!(
            "your xtask is left as it is, and the gate runs as `cargo md-gate`. For `cargo xtask md-gate`, have that task run `cargo run --package {GATE} -- ARGS` in the workspace root."
        ));
        "cargo md-gate"
    };
    plan.save(config);
    Ok(command)
}
