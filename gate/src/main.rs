//! This repository's own gate. Run it with `cargo xtask md-gate`.

mod escaper;
mod published;
mod report;
mod tracker;
mod writers;

fn main() -> std::process::ExitCode {
    md_gate::main()
}
