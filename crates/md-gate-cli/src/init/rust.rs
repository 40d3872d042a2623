//! Sets up a test and `cargo xtask md-gate` in a package or a workspace.
//!
//! The two crates that it adds are workspaces of their own. So the project's `cargo run`,
//! `cargo test --workspace` and `cargo package` see what they saw before.

use std::path::Path;

use md_gate::__private::host::Error;
use toml_edit::{Array, Item, value};
use wildmatch::WildMatch;

use super::advice::{self, Commands};
use super::dependency::{self, Dependency};
use super::plan::{Plan, WORKFLOW};
use super::toml_file::TomlFile;
use super::workspace::{self, GATE, Member, Workspace};

const FEATURE: &str = "md-gate";
/// A run is mostly parsing and judging, which are many times slower unoptimised.
/// md-gate itself is left out: it would take longer to build than all of these, and gain little.
const OPTIMISED: [&str; 4] = ["comrak", "md-gate-judge", "memchr", "pulldown-cmark"];

pub(super) fn plan(dependency: &Dependency, packages: &[String]) -> Result<Plan, Error> {
    let mut root = TomlFile::open(Path::new("Cargo.toml"))?;
    let workspace = workspace::read(packages)?;
    let mut plan = Plan::default();
    plan.notes = advice::notes(&workspace, dependency);

    if workspace.can_depend_on_md_gate() {
        for member in &workspace.members {
            let has_feature = workspace.has_feature(member);
            if member.folder.as_os_str().is_empty() {
                add_gate_dependency(&mut root, member, has_feature, dependency)?;
            } else {
                let mut manifest = TomlFile::open(&member.folder.join("Cargo.toml"))?;
                add_gate_dependency(&mut manifest, member, has_feature, dependency)?;
                plan.save(manifest);
            }
        }
        optimise(&mut root)?;
    }
    if root.get(&["patch"]).is_some() && !Path::new(GATE).exists() {
        plan.notes.push(format!(
            "copy your `[patch]` tables to {GATE}/Cargo.toml, which does not inherit them."
        ));
    }
    add_gate_crate(&mut plan, &workspace, dependency)?;
    for folder in [GATE, ".cargo", ".github"] {
        keep_out(&mut root, folder)?;
    }
    let task = add_task(&mut plan, &mut root)?;
    plan.save(root);

    let commands = Commands::new(&workspace, task);
    add_workflow(&mut plan, &commands, dependency);
    if workspace.can_depend_on_md_gate() && dependency.lies_outside() {
        plan.notes.push("each CI job that runs cargo now needs the checkout that `--path` names. `--git URL` needs none.".to_owned());
    }
    plan.next_steps = advice::next_steps(&workspace, &commands, dependency);
    Ok(plan)
}

fn add_workflow(plan: &mut Plan, commands: &Commands, dependency: &Dependency) {
    const REPORTS: &str =
        r#"check --format github --format markdown --output "$GITHUB_STEP_SUMMARY""#;
    let binary = commands.binary.as_ref().map(|it| format!("{it} {REPORTS}"));
    let runs = commands.test.iter().chain(&binary);
    if let (Ok(existing), Some(test)) = (std::fs::read_to_string(WORKFLOW), &commands.test)
        && !existing.contains("cargo test")
        && !existing.contains(test)
    {
        plan.notes.push(format!("{WORKFLOW} does not run `{test}`, and the gate binary does not see what tests register."));
    }
    match dependency.workflow_steps() {
        Ok(checkout) => {
            let start = include_str!("templates/workflow.yml.txt").to_owned() + &checkout;
            plan.create(
                WORKFLOW,
                runs.fold(start, |text, run| text + "      - run: " + run + "\n"),
            );
        }
        Err(why) => plan.notes.push(why.to_owned()),
    }
}

/// Keeps a wild entry of `workspace.members` from claiming a new `folder`.
fn keep_out(root: &mut TomlFile, folder: &str) -> Result<(), Error> {
    let members = root.get(&["workspace", "members"]).and_then(Item::as_array);
    let patterns = Vec::from_iter(members.into_iter().flatten().filter_map(|it| it.as_str()));
    if !Path::new(folder).exists()
        && patterns
            .iter()
            .any(|it| WildMatch::new(it.trim_start_matches("./")).matches(folder))
    {
        root.add_to_list(&["workspace"], "exclude", folder)?;
    }
    Ok(())
}

/// For tests, and behind a feature for the gate, which so reaches private formatters.
fn add_gate_dependency(
    manifest: &mut TomlFile,
    member: &Member,
    has_feature: bool,
    dependency: &Dependency,
) -> Result<(), Error> {
    let dependency = dependency.entry("md-gate", &member.folder);
    if has_feature {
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
    workspace: &Workspace,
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
    manifest.add_to_list(&["dependencies", "md-gate"], "features", "coverage")?;
    if !folder.exists() {
        optimise(&mut manifest)?;
        plan.create(&format!("{GATE}/.gitignore"), "/target\n".to_owned());
        // So that it starts from the versions that the project uses.
        if let Ok(lock) = std::fs::read_to_string("Cargo.lock") {
            plan.create(&format!("{GATE}/Cargo.lock"), lock);
        }
    }
    let main = format!("{GATE}/src/main.rs");
    let existing = std::fs::read_to_string(&main).ok();
    let mut uses = String::new();
    for (member, library) in workspace
        .members
        .iter()
        .filter_map(|member| Some((member, member.library.as_ref()?)))
    {
        let mut dependency = dependency::by_path(&Path::new("..").join(&member.folder));
        if workspace.has_feature(member) {
            dependency.insert("features", Array::from_iter([FEATURE]).into());
        }
        dependency.fmt();
        manifest.add(&["dependencies"], &member.name, value(dependency))?;
        if workspace.has_feature(member)
            && manifest
                .get(&["dependencies", &member.name, "features"])
                .is_none()
        {
            plan.notes.push(format!("give `{}` the feature `{FEATURE}` in {GATE}/Cargo.toml, or its formatters are not seen.", member.name));
        }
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

/// Gives the arguments of cargo that run the gate. An xtask of the user's own is left alone.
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
    let alias_of = |folder| format!("run --quiet --manifest-path {folder}/Cargo.toml --");
    let alias = config.get(&["alias", "xtask"]);
    let is_free = !Path::new("xtask").exists()
        && alias.is_none_or(|it| it.as_str() == Some(&alias_of("xtask")));
    let main = std::fs::read_to_string("xtask/src/main.rs").unwrap_or_default();
    let task = if is_free || main.contains(GATE) {
        if is_free || main.contains("mod gate;") {
            add_xtask(plan, "xtask", "..");
        } else {
            plan.notes.push("your xtask runs the gate without coverage. Move `xtask/` away, and run `md-gate init` again.".to_owned());
        }
        keep_out(root, "xtask")?;
        config.add(&["alias"], "xtask", value(alias_of("xtask")))?;
        "xtask md-gate"
    } else {
        let folder = &format!("{GATE}/xtask");
        add_xtask(plan, folder, "../..");
        let alias = alias_of(folder) + " md-gate";
        let known = config.get(&["alias", "md-gate"]);
        if known.is_some_and(|it| it.as_str() != Some(&alias)) {
            plan.notes.push(format!(
                "for coverage, set the alias `md-gate` to \"{alias}\"."
            ));
        }
        config.add(&["alias"], "md-gate", value(alias))?;
        plan.notes.push("your xtask is left as it is, and the gate runs as `cargo md-gate`. For `cargo xtask md-gate`, have that task run `cargo md-gate ARGS` in the workspace root.".to_owned());
        "md-gate"
    };
    plan.save(config);
    Ok(task)
}

/// `root` is the way back from `folder`.
fn add_xtask(plan: &mut Plan, folder: &str, root: &str) {
    let main = include_str!("templates/xtask-main.txt").replace("%ROOT%", root);
    for (file, text) in [
        ("Cargo.toml", include_str!("templates/xtask-manifest.txt")),
        ("src/main.rs", &main),
        ("src/gate.rs", include_str!("templates/gate.rs")),
        (".gitignore", "/Cargo.lock\n/target\n"),
    ] {
        plan.create(&format!("{folder}/{file}"), text.to_owned());
    }
}

fn optimise(manifest: &mut TomlFile) -> Result<(), Error> {
    let add = |package| {
        manifest.add(
            &["profile", "dev", "package", package],
            "opt-level",
            value(2),
        )
    };
    OPTIMISED.into_iter().try_for_each(add)
}
