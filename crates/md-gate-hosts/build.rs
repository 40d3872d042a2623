//! Lists the tracers of the Python and npm packages, which the binary also loads into MCP servers.

use std::path::PathBuf;
use std::{env, fs, io};

const PARTS: [&str; 3] = [
    "python/md-gate/md_gate/_trace",
    "javascript/md-gate/src",
    "javascript/md-gate/package.json",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_BINARY").is_none() {
        return Ok(());
    }
    let packages = env::current_dir()?.join("../../packages");
    let (mut open, mut rows) = (Vec::from(PARTS.map(PathBuf::from)), Vec::new());
    for part in PARTS {
        println!("cargo::rerun-if-changed={}", packages.join(part).display());
    }
    while let Some(name) = open.pop() {
        let path = packages.join(&name);
        if path.is_file() {
            rows.push(format!("({name:?}, include_str!({path:?})),"));
        } else if !name.ends_with("__pycache__") {
            for entry in fs::read_dir(path)? {
                open.push(name.join(entry?.file_name()));
            }
        }
    }
    rows.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("tracers.rs"), format!("&[{}]", rows.concat()))
}
