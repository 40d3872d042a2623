"""`cargo xtask dist`: builds the wheels and the npm tarballs for this machine."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "packages"
BUILD_TOOLS = ["maturin==1.9.6", "flit_core==3.12.0"]
# Optimising this crate takes longer than it saves in the packages' tests.
QUICK_BUILD = ["--config", "profile.dev.package.md-gate.opt-level=0"]
TYPE_TOOLS = ["typescript@5.9.3", "@types/node@20.9.5"]
TYPE_OPTIONS = "--allowJs --checkJs --strict --skipLibCheck --target esnext --module nodenext"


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
    source = ROOT / "packages" / package
    if source.is_dir():
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, folder, dirs_exist_ok=True, ignore=skipped)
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


def _build_tarballs(out: Path) -> None:
    run("npm", "install", "--silent", "--prefix", WORK / "stage", *TYPE_TOOLS)
    for name in ("md-gate", "md-safe"):
        folder = _staged(f"javascript/{name}")
        output = ["--declaration", "--emitDeclarationOnly", "--outDir", "types", "--types", "node"]
        tsc = WORK / "stage" / "node_modules" / "typescript" / "bin" / "tsc"
        run("node", tsc, *TYPE_OPTIONS.split(), *output, "src/index.js", cwd=folder)
        _pack(folder, out)


def _build_binary_tarball(out: Path) -> None:
    """It holds the same binary as the wheel."""
    asked = ["node", "-p", "process.platform + ' ' + process.arch"]
    system, processor = subprocess.check_output(asked, text=True).split()
    folder = _staged(f"javascript/md-gate-{system}-{processor}")
    with zipfile.ZipFile(next(out.glob("md_gate-*.whl"))) as wheel:
        script = next(name for name in wheel.namelist() if "/scripts/" in name)
        binary = folder / Path(script).name
        binary.write_bytes(wheel.read(script))
    binary.chmod(0o755)
    main = json.loads((ROOT / "packages/javascript/md-gate/package.json").read_bytes())
    manifest = {
        "name": folder.name,
        "version": main["optionalDependencies"][folder.name],
        "description": f"The binary of md-gate for {system} on {processor}",
        "license": main["license"],
        "os": [system],
        "cpu": [processor],
        "preferUnplugged": True,
    }
    (folder / "package.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    _pack(folder, out)


def build(out: Path, is_optimised: bool) -> None:
    _build_wheels(emptied(out), ["--release", "--strip"] if is_optimised else QUICK_BUILD)
    _build_tarballs(out)
    _build_binary_tarball(out)
    # flit leaves its wheel for the owner alone.
    for package in out.iterdir():
        package.chmod(0o644)


if __name__ == "__main__":
    build(ROOT / "dist", is_optimised=True)
