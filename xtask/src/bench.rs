//! `cargo xtask bench`: builds and runs the benchmark in `crates/md-gate/benches`.

use std::ffi::OsString;

use crate::{TaskResult, cargo, exit_code_of};

pub(crate) fn run(args: &[OsString]) -> TaskResult {
    exit_code_of(
        cargo()
            .args([
                "bench",
                "--quiet",
                "--package",
                "md-gate",
                "--bench",
                "speed",
                "--",
            ])
            .args(args),
    )
}
