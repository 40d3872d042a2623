"""`cargo xtask dist`: builds the wheels, md-safe's sdist and the npm tarballs."""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "packages"
BUILD_TOOLS = ["maturin==1.17.3"]
BINDINGS = ROOT / "packages" / "bindings" / "Cargo.toml"
WASM_TARGET = "wasm32-unknown-unknown"
# Optimising this crate takes longer than it saves in the packages' tests.
QUICK_BUILD = ["--config", "profile.dev.package.md-gate.opt-level=0"]
TYPE_TOOLS = ["typescript@5.9.3", "@types/node@20.9.5", "handlebars@4.7.10"]
ENTRIES = ["index", "handlebars", "precompiled"]
TYPE_OPTIONS = (
    "--allowJs --checkJs --strict --skipLibCheck --target es2022 --lib esnext,dom --types node"
)


def run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> None:
    program = shutil.which(command[0]) or sys.exit(f"error: {command[0]} is not installed")
    if code := subprocess.call([program, *command[1:]], cwd=cwd, env=env):
        sys.exit(f"error: `{' '.join(map(str, command))}` ended with code {code}")


def environment(folder: Path, *requirements: str | Path) -> Path:
    """Makes a virtual environment, and gives its folder of scripts."""
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    if not scripts.is_dir():
        run(sys.executable, "-m", "venv", folder)
    run(
        scripts / "python",
        "-m",
        "pip",
        "install",
        "-q",
        "--disable-pip-version-check",
        *requirements,
    )
    return scripts


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _staged(package: str) -> Path:
    """A copy with the licences and a README, where the tools may write."""
    folder = emptied(WORK / "stage" / package)
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "packages" / package, folder, dirs_exist_ok=True, ignore=skipped)
    for file in [*ROOT.glob("LICENSE-*"), ROOT / "README.md"]:
        shutil.copy(file, folder)
    return folder


def _build_wheel(name: str, manifest: Path, *options: str | Path) -> None:
    tools = environment(WORK / "build-tools", *BUILD_TOOLS)
    folder = _staged(f"python/{name}")
    with (folder / "pyproject.toml").open("a", encoding="utf-8") as project:
        project.write(f"manifest-path = {json.dumps(str(manifest))}\n")
    run(tools / "maturin", "build", "--locked", *options, cwd=folder)


def _add_wasm(package: Path, is_optimised: bool) -> None:
    """`WASM_RUSTC` names a compiler that has the target, where rustup cannot add it."""
    rustc = os.environ.get("WASM_RUSTC") or os.environ.get("RUSTC") or "rustc"
    asked = [rustc, "--print", "target-libdir", "--target", WASM_TARGET]
    if not Path(subprocess.check_output(asked, text=True).strip()).is_dir():
        sys.exit(f"error: md-safe's npm package needs: rustup target add {WASM_TARGET}")
    profile, folder = ("wasm", "wasm") if is_optimised else ("dev", "debug")
    options = ["--locked", "--profile", profile, "--target", WASM_TARGET]
    env = {**os.environ, "RUSTC": rustc, "CARGO_TARGET_DIR": str(WORK / "wasm")}
    run("cargo", "build", "--manifest-path", BINDINGS, *options, env=env)
    wasm = (WORK / "wasm" / WASM_TARGET / folder / "md_safe_bindings.wasm").read_bytes()
    key = "md-safe " + json.loads((package / "package.json").read_bytes())["version"]
    out = emptied(package / "wasm")
    (out / "md_safe.wasm").write_bytes(wasm)
    # Unlike Base64, hexadecimal compresses almost as well as the bytes do.
    (out / "hex.js").write_bytes(f'globalThis[Symbol.for("{key}")] = "{wasm.hex()}";\n'.encode())
    (out / "package.json").write_bytes(b'{"type": "commonjs"}')


def _pack(folder: Path, out: Path) -> None:
    run("npm", "pack", "--silent", "--pack-destination", out, cwd=folder)


def compile_javascript(package: Path, tools: Path) -> None:
    """Adds the types of the ES modules in `src`, and a CommonJS copy with types of its own."""
    # The tarball bundles what this installs, so that a user's install needs no registry.
    run("npm", "install", "--silent", "--no-package-lock", "--omit=peer", cwd=package)
    tsc = tools / "node_modules" / "typescript" / "bin" / "tsc"
    sources = [f"src/{it.name}" for it in package.glob("src/*.js") if it.stem in ENTRIES]
    for output in (
        "--module nodenext --emitDeclarationOnly --outDir types",
        "--module commonjs --esModuleInterop --outDir cjs",
    ):
        options = f"{TYPE_OPTIONS} --declaration {output}"
        run("node", tsc, *options.split(), *sources, cwd=package)
    # It tells users nothing, and stops a build that targets ES5.
    for types in (*package.glob("types/**/*.d.ts"), *package.glob("cjs/**/*.d.ts")):
        text = types.read_text(encoding="utf-8")
        types.write_text(text.replace("    #private;\n", ""), encoding="utf-8")
    manifest = json.loads((package / "package.json").read_bytes())
    inner = {"type": "commonjs", "sideEffects": manifest.get("sideEffects", True)}
    (package / "cjs" / "package.json").write_text(json.dumps(inner), encoding="utf-8")


def _add_binary(package: Path, wheel_file: Path) -> None:
    asked = ["node", "-p", "process.platform + '-' + process.arch"]
    folder = emptied(package / "bin" / subprocess.check_output(asked, text=True).strip())
    with zipfile.ZipFile(wheel_file) as wheel:
        script = next(name for name in wheel.namelist() if "/scripts/" in name)
        binary = folder / Path(script).name
        binary.write_bytes(wheel.read(script))
    binary.chmod(0o755)


def build_md_safe(out: Path, is_optimised: bool) -> None:
    # The wheel is built from the sdist, which shows that the sdist is whole.
    options = ["--sdist", "--profile", "release" if is_optimised else "dev"]
    _build_wheel("md-safe", BINDINGS, *options, "--target-dir", WORK / "python", "--out", out)
    folder = _staged("javascript/md-safe")
    compile_javascript(folder, WORK / "stage")
    _add_wasm(folder, is_optimised)
    _pack(folder, out)


def build(out: Path, is_optimised: bool) -> None:
    run("npm", "install", "--silent", "--prefix", WORK / "stage", *TYPE_TOOLS)
    build_md_safe(emptied(out), is_optimised)
    options = ["--release", "--strip"] if is_optimised else QUICK_BUILD
    manifest = ROOT / "crates" / "md-gate-cli" / "Cargo.toml"
    _build_wheel("md-gate", manifest, *options, "--out", out)
    folder = _staged("javascript/md-gate")
    compile_javascript(folder, WORK / "stage")
    _add_binary(folder, next(out.glob("md_gate-*.whl")))
    _pack(folder, out)


def join(folders: list[Path], out: Path) -> None:
    """Gathers what several machines built. `out` may be one of the folders."""
    tarballs = [list(folder.glob("md-gate-*.tgz")) for folder in folders]
    for folder, found in zip(folders, tarballs, strict=True):
        if len(found) != 1 or found[0].name != tarballs[0][0].name:
            sys.exit(f"error: {folder} has to hold one md-gate tarball, of the others' version")
    gathered = emptied(WORK / "joined")
    for folder in reversed(folders):
        for file in [*folder.glob("md_*"), *folder.glob("md-safe-*.tgz")]:
            shutil.copy(file, gathered)
    members: dict[str, tuple[tarfile.TarInfo, bytes]] = {}
    for (file,) in tarballs:
        with tarfile.open(file) as tarball:
            for member in tarball:
                if content := tarball.extractfile(member):
                    members.setdefault(member.name, (member, content.read()))
    with tarfile.open(gathered / tarballs[0][0].name, "w:gz") as tarball:
        for member, data in members.values():
            tarball.addfile(member, io.BytesIO(data))
    shutil.copytree(gathered, emptied(out), dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="cargo xtask dist", description=__doc__)
    parser.add_argument(
        "--join", nargs="+", type=Path, metavar="FOLDER", help="merge several machines' dist/"
    )
    if folders := parser.parse_args().join:
        join(folders, ROOT / "dist")
    else:
        build(ROOT / "dist", is_optimised=True)
