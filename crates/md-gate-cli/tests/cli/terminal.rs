//! The terminal report, word for word. `UPDATE_SNAPSHOTS=1` writes the files again.

use std::path::Path;

use crate::{LEAKY, Project};

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/snapshots")
        .join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    assert_eq!(text, std::fs::read_to_string(file).unwrap());
}

#[test]
fn a_raw_cell_is_one_cause_with_a_recipe() {
    let run = Project::with_command(LEAKY)
        .run("check --allow-exec")
        .exits(1);
    assert_snapshot("recipe.txt", &run.stdout);
}

#[test]
fn a_command_in_rust_is_told_the_escaper_and_verbose_shows_every_witness() {
    let project = Project::with_command(LEAKY);
    project.append("md-gate.toml", "language = \"rust\"\n");
    let run = project
        .run("check --allow-exec --profile model --verbose")
        .exits(1);
    assert_snapshot("verbose.txt", &run.stdout);
}
