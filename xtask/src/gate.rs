//! `cargo xtask md-gate`: runs the gate binary in `gate/` with this repository's config.

use std::ffi::OsString;

use crate::{TaskResult, cargo, exit_code_of};

const DEFAULTS: [(&str, &str); 2] = [("--config", "gate/md-gate.toml"), ("--base", ".")];

pub(crate) fn run(args: &[OsString]) -> TaskResult {
    let mut gate = cargo();
    gate.args(["run", "--quiet", "--package", "gate", "--"]);
    gate.args(args);
    if args.first().is_none_or(|first| first != "help") {
        for (option, value) in DEFAULTS {
            if !has_option(args, option) {
                gate.args([option, value]);
            }
        }
    }
    exit_code_of(&mut gate)
}

fn has_option(args: &[OsString], option: &str) -> bool {
    args.iter()
        .filter_map(|arg| arg.to_str())
        .any(|arg| arg.split('=').next() == Some(option))
}
