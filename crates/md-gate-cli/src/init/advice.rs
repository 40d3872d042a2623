//! What `init` tells a Rust project about the ways in which it can be gated.

use super::dependency::Dependency;
use super::workspace::{GATE, Member, NEEDED_RUST, Workspace};

const REGISTRATION: &str =
    r#"md_gate::register!(md_gate::Formatter::from_fn("card", |f| card(&f.text("title"))));"#;

/// The commands that can reach the project's formatters. There is at least one.
pub(super) struct Commands {
    pub(super) test: Option<String>,
    pub(super) binary: Option<String>,
}

impl Commands {
    /// `task` is what cargo is given to run the gate binary.
    pub(super) fn new(workspace: &Workspace, task: &str) -> Self {
        let cargo = workspace
            .older_toolchain
            .as_ref()
            .map_or("cargo", |_| "cargo +stable");
        let test = (workspace.can_depend_on_md_gate() || !workspace.has_library())
            .then(|| format!("{cargo} test --workspace markdown_holds"));
        let binary = workspace.has_library().then(|| format!("{cargo} {task}"));
        Self { test, binary }
    }
}

pub(super) fn notes(workspace: &Workspace, dependency: &Dependency) -> Vec<String> {
    let about = |is_meant: &dyn Fn(&Member) -> bool, what: &str| {
        let members = workspace.members.iter().filter(|it| is_meant(it));
        let names = Vec::from_iter(members.map(|it| format!("`{}`", it.name)));
        (!names.is_empty()).then(|| format!("{}: {what}", names.join(", ")))
    };
    let notes = [
        older_rust(workspace, dependency),
        about(
            &|it| it.library.is_none(),
            "with no library, it cannot be linked into the gate binary. Use the test, or gate it as a `[[command]]`.",
        ),
        about(
            &|it| it.library.is_some() && !workspace.has_feature(it),
            &format!(
                "to have the gate binary check its public formatters, register them in {GATE}/src/main.rs."
            ),
        ),
        about(
            &|it| workspace.has_feature(it),
            "it has the feature `md-gate`. To have the gate binary check a private formatter too, register it under #[cfg(any(test, feature = \"md-gate\"))].",
        ),
        about(
            &|it| it.may_be_published,
            "`cargo publish` refuses it if it depends on md-safe, until that is in a registry.",
        ),
    ];
    notes.into_iter().flatten().collect()
}

fn older_rust(workspace: &Workspace, dependency: &Dependency) -> Option<String> {
    let reason = match (&workspace.older_toolchain, &workspace.older_member) {
        (Some(version), _) => format!("this folder's toolchain is Rust {version}"),
        (None, Some((name, version))) => format!("`{name}` builds on Rust {version}"),
        (None, None) => return None,
    };
    Some(format!(
        "{reason} and md-gate needs {NEEDED_RUST}, so `init` adds it to none of your packages. Adding it makes `cargo test` need {NEEDED_RUST}, and `cargo build` 1.85. If that is fine, run: cargo add --dev {}",
        dependency.cargo_add("md-gate")
    ))
}

pub(super) fn next_steps(
    workspace: &Workspace,
    commands: &Commands,
    dependency: &Dependency,
) -> String {
    let register = match commands.test.is_some() {
        true => format!(
            "Register a formatter in the file that defines it, and add one test:

       #[cfg(test)]
       {REGISTRATION}

       #[test]
       fn markdown_holds() {{
           md_gate::assert_all();
       }}
"
        ),
        false => format!("Register a formatter in {GATE}/src/main.rs:\n\n       {REGISTRATION}\n"),
    };
    let lacks_dependency = commands.test.is_some() && !workspace.can_depend_on_md_gate();
    let steps = [
        lacks_dependency.then(|| {
            format!(
                "Add it to your tests:   cargo add --dev {}",
                dependency.cargo_add("md-gate")
            )
        }),
        Some(register),
        (commands.test.as_ref()).map(|it| format!("Run the test:           {it}")),
        (commands.binary.as_ref()).map(|it| format!("Run the gate binary:    {it}")),
        Some(format!(
            "Get md-safe, for fixes: cargo add {}",
            dependency.cargo_add("md-safe")
        )),
    ];
    let numbered = steps.into_iter().flatten().zip(1..);
    numbered.fold("Next:\n\n".to_owned(), |text, (step, number)| {
        format!("{text}{number}. {step}\n")
    })
}
