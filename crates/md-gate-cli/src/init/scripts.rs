//! Writes a test and a CI job in a Python or a JavaScript project.

use std::fs::File;
use std::path::Path;

use md_gate::__private::host::{Error, read_text};
use serde_json::Value;

use super::plan::{Plan, WORKFLOW};

const PYTHON_TEST: &str = "tests/test_markdown.py";
const JAVASCRIPT_TEST: &str = "test/markdown.test.mjs";

/// What differs between the languages.
struct Setup {
    test_file: &'static str,
    test: String,
    /// The step that installs the language, and the command that installs the project.
    toolchain: &'static str,
    install: &'static str,
    add_packages: &'static str,
    run: String,
}

pub(super) fn python() -> Plan {
    plan(&Setup {
        test_file: PYTHON_TEST,
        test: include_str!("templates/test.py.txt").to_owned(),
        toolchain: "actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0\n        with:\n          python-version: \"3.x\"",
        install: "pip install --no-index --find-links vendor md-gate md-safe && pip install . pytest",
        add_packages: "pip install --no-index --find-links vendor md-gate md-safe && pip install pytest",
        run: format!("python -m pytest {PYTHON_TEST}"),
    })
}

pub(super) fn javascript() -> Result<Plan, Error> {
    const MANIFEST: &str = "package.json";
    let file = File::open(MANIFEST).map_err(|why| Error::at(MANIFEST, why))?;
    let manifest: Value = serde_json::from_str(&read_text(MANIFEST, file, None)?)
        .map_err(|why| Error::at(MANIFEST, format_args!("is not JSON: {why}")))?;
    let has_vitest =
        ["devDependencies", "dependencies"].map(|it| manifest[it]["vitest"].is_string());
    let (runner, command) = match has_vitest.contains(&true) {
        true => ("vitest", "npx vitest run"),
        false => ("node:test", "node --test"),
    };
    let has = |lock: &str| Path::new(lock).is_file();
    let (install, add_packages) = match ["pnpm-lock.yaml", "yarn.lock"].map(has) {
        [true, _] => (
            "corepack pnpm install",
            "pnpm add ./vendor/md-safe-*.tgz && pnpm add --save-dev ./vendor/md-gate-*.tgz",
        ),
        [_, true] => (
            "corepack yarn install",
            "yarn add ./vendor/md-safe-*.tgz && yarn add --dev ./vendor/md-gate-*.tgz",
        ),
        _ => (
            "npm install",
            "npm install ./vendor/md-safe-*.tgz && npm install --save-dev ./vendor/md-gate-*.tgz",
        ),
    };
    Ok(plan(&Setup {
        test_file: JAVASCRIPT_TEST,
        test: include_str!("templates/test.mjs.txt").replace("%RUNNER%", runner),
        toolchain: "actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0\n        with:\n          node-version: 22\n          package-manager-cache: false",
        install,
        add_packages,
        run: format!("{command} {JAVASCRIPT_TEST}"),
    }))
}

fn plan(setup: &Setup) -> Plan {
    let mut plan = Plan::default();
    plan.create(setup.test_file, setup.test.clone());
    let workflow = include_str!("templates/test-workflow.yml.txt")
        .replace("%TOOLCHAIN%", setup.toolchain)
        .replace("%INSTALL%", setup.install)
        .replace("%COMMAND%", &setup.run);
    plan.create(WORKFLOW, workflow);
    plan.next_steps = format!(
        "md-gate is in no registry yet. Copy the packages that `cargo xtask dist` writes into vendor/, where CI looks for them too.\n\n\
         Put your own formatter into {}, and run it:\n\n    {}\n    {}\n",
        setup.test_file, setup.add_packages, setup.run
    );
    plan
}
