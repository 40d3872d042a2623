"""Follows the README and each job page in a new project, and compares what they print.

A block whose first line is a comment with a file's name is that file. A `diff` block changes the
one file that has its old lines. In a `console` block each `$` line is run, and must print the lines
below it, where `...` stands for any text, or on a line of its own for any lines.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import dist
import pytest

PACKAGES = Path(os.environ["PACKAGES"])
WORK = dist.WORK / "manual"
PAGES = [page for page in dist.ROOT.glob("docs/*.md") if "```console" in page.read_text()]
MANIFEST = """[package]
name = "tracker"
edition = "2024"

[dependencies]
serde = { version = "1", features = ["derive"] }

[workspace]
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the commands are for Linux")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def run(command, project):
    env = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CARGO_TARGET_DIR": str(WORK / "target"),
        "CARGO_PROFILE_DEV_DEBUG": "false",
        "NO_COLOR": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, shell=True, cwd=project, env=env, check=False, **output)


def new_project(page):
    """It lies beside a checkout, and has what the README installs for the page's languages."""
    checkout = dist.emptied(WORK / "md-gate")
    for name in ("Cargo.toml", "crates"):
        (checkout / name).symlink_to(dist.ROOT / name)
    (checkout / "dist").symlink_to(PACKAGES)
    project = dist.emptied(WORK / "project")
    run("git init", project)
    languages = {language for language, _ in blocks(page)}
    installers = []
    if "rust" in languages:
        (project / "Cargo.toml").write_text(MANIFEST)
        (dist.emptied(project / "src") / "lib.rs").touch()
        shutil.copy(dist.ROOT / "Cargo.lock", project)
        installers.append("cargo add")
    if "js" in languages:
        (project / "package.json").write_text("{}")
        installers.append("npm install")
    if "python" in languages:
        (project / "pyproject.toml").write_text("[tool.pytest.ini_options]")
        installers.append("pip install")
    for line in (dist.ROOT / "README.md").read_text().splitlines():
        if line.startswith(tuple(installers)):
            done = run(line, project)
            assert done.returncode == 0, done.stdout
    return project


def apply(diff, files):
    lines = [line or " " for line in diff.splitlines()]
    old, new = ("".join(f"{it[1:]}\n" for it in lines if it[0] != other) for other in "+-")
    (file,) = [it for it in files if old in it.read_text()]
    file.write_text(file.read_text().replace(old, new))


def matches(shown, printed):
    def pattern(line):
        if line == "...":
            return r"(?:.*\n)*?"
        return ".*".join(map(re.escape, line.split("..."))) + r"\n"

    printed = "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch("".join(map(pattern, shown.splitlines())), printed)


@pytest.mark.parametrize("page", [dist.ROOT / "README.md", *sorted(PAGES)], ids=lambda it: it.name)
def test_a_page_shows_what_its_commands_print(page):
    project, files, wrong = new_project(page), [], []
    for language, block in blocks(page):
        if name := re.match(r"(?:#|//) ([\w/.-]+\.\w+)\n", block):
            files.append(project / name[1])
            files[-1].write_text(block)
        elif language == "diff":
            apply(block, files)
        elif language == "console":
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                command, shown = step.split("\n", 1)
                done = run(command, project)
                fails = bool(re.search(r"error\[|::error", shown))
                if fails != bool(done.returncode) or not matches(shown, done.stdout):
                    wrong.append(f"$ {command}  # exit {done.returncode}\n{done.stdout}")
    if wrong:
        pytest.fail("the page differs from:\n" + "\n".join(wrong), pytrace=False)
