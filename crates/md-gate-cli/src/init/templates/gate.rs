//! Builds and runs the gate binary, with coverage counters in this project's own crates.
//!
//! Cargo has no stable way to give a flag to some crates only, so this program stands in front of
//! the compiler. `RUSTFLAGS` stay as they are, and no other crate is built again.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Set while cargo calls this program. It holds the wrapper that you had set, if any.
const NEXT_WRAPPER: &str = "MD_GATE_RUSTC_WRAPPER";
/// Marks the crates that get counters. It also makes cargo store them apart from their usual builds.
const MARK: &str = "codegen-units=251";
/// The second lets the gate read its counters while it runs.
const FLAGS: [&str; 2] = [
    "-Cinstrument-coverage",
    "-Cllvm-args=-runtime-counter-relocation",
];
/// There, that takes sections which start at a page.
const APPLE_FLAG: &str = "-Clink-arg=-Wl,-sectalign,__DATA,__llvm_prf_cnts,0x4000,-sectalign,__DATA,__llvm_prf_bits,0x4000,-sectalign,__DATA,__llvm_prf_data,0x4000";

/// The command that runs the gate. `package` is how cargo, in `root`, is told which one that is.
pub(crate) fn command(root: &Path, package: [&str; 2]) -> io::Result<Command> {
    let cargo = |subcommand| {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.arg(subcommand).args(package).current_dir(root);
        cargo
    };
    let tree = cargo("tree")
        .args([
            "--edges=normal,no-proc-macro",
            "--prefix=none",
            "--color=never",
        ])
        .output()?;
    // If that failed, `cargo run` says why.
    let own = own_packages(&String::from_utf8_lossy(&tree.stdout), root);
    let folders = env::join_paths(own.iter().map(|(_, folder)| folder));
    let wrapper = env::var_os("RUSTC_WRAPPER").or_else(|| env::var_os("CARGO_BUILD_RUSTC_WRAPPER"));
    let mut run = cargo("run");
    for (name, _) in &own {
        run.arg(format!("--config=profile.dev.package.{name}.{MARK}"));
    }
    run.env("MD_GATE_COVERAGE", folders.unwrap_or_default())
        .env(NEXT_WRAPPER, wrapper.unwrap_or_default())
        .env("RUSTC_WRAPPER", env::current_exe()?)
        // The gate gives its child a temporary file. Any other process would leave one behind.
        .env(
            "LLVM_PROFILE_FILE",
            if cfg!(windows) { "NUL" } else { "/dev/null" },
        )
        .arg("--");
    Ok(run)
}

/// The compiler's command, if cargo has called this program in its place.
pub(crate) fn compiler() -> Option<Command> {
    let wrapper = env::var_os(NEXT_WRAPPER)?;
    let mut args = Vec::from_iter(env::args_os().skip(1));
    if args.iter().any(|it| it == MARK) && has_profiler(&args) {
        args.extend(FLAGS.map(OsString::from));
        args.extend(cfg!(target_vendor = "apple").then(|| APPLE_FLAG.into()));
    }
    let mut words = [wrapper]
        .into_iter()
        .filter(|it| !it.is_empty())
        .chain(args);
    let mut command = Command::new(words.next()?);
    command.args(words);
    Some(command)
}

/// The packages below `root` in the output of `cargo tree`, without those of md-gate itself.
fn own_packages(tree: &str, root: &Path) -> Vec<(String, PathBuf)> {
    let local = tree.lines().filter_map(|line| {
        let (package, folder) = line.trim_end_matches(" (*)").split_once(" (")?;
        let folder = Path::new(folder.strip_suffix(')')?).canonicalize().ok()?;
        Some((package.split(' ').next()?.to_owned(), folder))
    });
    let mut local = Vec::from_iter(local);
    let md_gate = local.iter().find(|(name, _)| name == "md-gate");
    let tools = md_gate.and_then(|(_, folder)| Some(folder.parent()?.to_owned()));
    let root = root.canonicalize().unwrap_or_default();
    local.retain(|(_, folder)| folder.starts_with(&root) && folder.parent() != tools.as_deref());
    local.sort();
    local.dedup();
    local
}

/// Tries the flag on an empty crate, with the compiler, target and sysroot of `args`.
fn has_profiler(args: &[OsString]) -> bool {
    let mut trial = Command::new(&args[0]);
    // A workspace's own wrapper comes before the compiler.
    trial.args(
        args[1..]
            .iter()
            .take_while(|it| !it.to_string_lossy().starts_with('-')),
    );
    for (before, arg) in args.iter().zip(&args[1..]) {
        let names_toolchain = |option: &&str| {
            before == *option || arg.to_string_lossy().split('=').next() == Some(option)
        };
        trial.args(
            ["--target", "--sysroot"]
                .iter()
                .any(names_toolchain)
                .then_some(arg),
        );
    }
    trial.args([FLAGS[0], "--crate-type=lib", "--emit=dep-info=-", "-"]);
    (trial.stdin(Stdio::null()).output()).is_ok_and(|it| it.status.success())
}
