//! Tells the crate whether it is optimised, so that a slow run can say what would speed it up.

fn main() {
    let level = std::env::var("OPT_LEVEL").unwrap_or_default();
    println!("cargo::rustc-env=MD_GATE_OPT_LEVEL={level}");
    println!("cargo::rerun-if-changed=build.rs");
}
