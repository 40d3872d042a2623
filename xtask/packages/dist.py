"""`cargo xtask dist`: builds the wheels and the npm tarballs for this machine."""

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
BUILD_TOOLS = ["maturin==1.9.6", "flit_core==3.12.0"]
# Optimising this crate takes longer than it saves in the packages' tests.
QUICK_BUILD = ["--config", "profile.dev.package.md-gate.opt-level=0"]
TYPE_TOOLS = ["typescript@5.9.3", "@types/node@20.9.5"]
TYPE_OPTIONS = (
    "--allowJs --checkJs --strict --skipLibCheck --target es2022 --lib esnext --types node"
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


def _build_wheels(out: Path, cargo_options: list[str]) -> None:
    tools = environment(WORK / "build-tools", *BUILD_TOOLS)
    manifest = ROOT / "crates" / "md-gate-cli" / "Cargo.toml"
    folder = _staged("python/md-gate")
    with (folder / "pyproject.toml").open("a", encoding="utf-8") as project:
        project.write(f"manifest-path = {json.dumps(str(manifest))}\n")
    run(tools / "maturin", "build", "--locked", *cargo_options, "--out", out, cwd=folder)
    run(tools / "python", "-m", "flit_core.wheel", "--outdir", out, _staged("python/md-safe"))


def _pack(folder: Path, out: Path) -> None:
    run("npm", "pack", "--silent", "--pack-destination", out, cwd=folder)


def compile_javascript(package: Path, tools: Path) -> None:
    """Adds the types of the ES modules in `src`, and a CommonJS copy with types of its own."""
    # The tarball bundles what this installs, so that a user's install needs no registry.
    run("npm", "install", "--silent", "--no-package-lock", "--omit=peer", cwd=package)
    tsc = tools / "node_modules" / "typescript" / "bin" / "tsc"
    for output in (
        "--module nodenext --emitDeclarationOnly --outDir types",
        "--module commonjs --esModuleInterop --outDir cjs",
    ):
        options = f"{TYPE_OPTIONS} --declaration {output}"
        run("node", tsc, *options.split(), "src/index.js", cwd=package)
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


def build(out: Path, is_optimised: bool) -> None:
    _build_wheels(emptied(out), ["--release", "--strip"] if is_optimised else QUICK_BUILD)
    run("npm", "install", "--silent", "--prefix", WORK / "stage", *TYPE_TOOLS)
    for name in ("md-gate", "md-safe"):
        folder = _staged(f"javascript/{name}")
        compile_javascript(folder, WORK / "stage")
        if name == "md-gate":
            _add_binary(folder, next(out.glob("md_gate-*.whl")))
        _pack(folder, out)
    # flit leaves its wheel for the owner alone.
    for package in out.iterdir():
        package.chmod(0o644)


def join(folders: list[Path], out: Path) -> None:
    """Gathers what several machines built. `out` may be one of the folders."""
    tarballs = [list(folder.glob("md-gate-*.tgz")) for folder in folders]
    for folder, found in zip(folders, tarballs, strict=True):
        if len(found) != 1 or found[0].name != tarballs[0][0].name:
            sys.exit(f"error: {folder} has to hold one md-gate tarball, of the others' version")
    gathered = emptied(WORK / "joined")
    for folder in reversed(folders):
        for file in [*folder.glob("md_*.whl"), *folder.glob("md-safe-*.tgz")]:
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
