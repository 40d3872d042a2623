"""Follows the README and the workflows with the packages in the folder that `PACKAGES` names."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import dist
import pytest
import yaml

PACKAGES = Path(os.environ["PACKAGES"])
WORKFLOW = ".github/workflows/md-gate.yml"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these jobs run on Linux")


def shell(script, cwd, first_on_path=Path(sys.executable).parent, **env):
    path = f"{first_on_path}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=cwd,
        env={**os.environ, "PATH": path, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def read_yaml(file):
    return yaml.safe_load(file.read_bytes())


def test_npm_ci_works_after_the_readme_s_commands(tmp_path):
    shutil.copytree(PACKAGES, tmp_path / "md-gate" / "dist")
    project = dist.emptied(tmp_path / "project")
    (project / "package.json").write_text("{}")
    commands = re.search("\n(npm install .*)", (dist.ROOT / "README.md").read_text())[1]
    shell(f"{commands} && npm ci && node_modules/.bin/md-gate --version", project)
    shell("npm ci --os win32 --cpu arm64", project)
    locked = json.loads((project / "package-lock.json").read_bytes())["packages"]
    fetched = [name for name, entry in locked.items() if not entry.get("inBundle")]
    assert fetched == ["", "node_modules/md-gate", "node_modules/md-safe"]


def test_joined_packages_hold_the_binary_of_each_machine(tmp_path):
    own = next(PACKAGES.glob("md-gate-*.tgz"))
    other = dist.emptied(tmp_path / "other")
    with tarfile.open(other / own.name, "w:gz") as tarball:
        binary = tarfile.TarInfo("package/bin/aix-ppc64/md-gate")
        binary.mode = 0o755
        tarball.addfile(binary, io.BytesIO())
    dist.join([PACKAGES, other], tmp_path / "dist")
    assert sorted(os.listdir(tmp_path / "dist")) == sorted(os.listdir(PACKAGES))
    (tmp_path / "package.json").write_text("{}")
    shell("npm install ./dist/*.tgz && node_modules/.bin/md-gate --version", tmp_path)
    assert os.access(tmp_path / "node_modules/md-gate/bin/aix-ppc64/md-gate", os.X_OK)


def test_the_release_s_action_job_passes(tmp_path):
    """Its formatter is found through `PYTHONPATH` alone."""
    shutil.copytree(PACKAGES, tmp_path / "dist")
    output, summary = tmp_path / "output", tmp_path / "summary"
    runner = {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary, "RUNNER_TEMP": tmp_path}
    release = read_yaml(dist.ROOT / ".github/workflows/release.yml")
    *_, project, use = release["jobs"]["action"]["steps"]
    shell(project["run"], tmp_path, **runner)
    action = read_yaml(dist.ROOT / "action.yml")
    inputs = {
        "PACKAGE": output.read_text().strip().removeprefix("wheel="),
        "CONFIG": action["inputs"]["config"]["default"],
    }
    (step,) = action["runs"]["steps"]
    shell(step["run"], tmp_path, **runner, **inputs, **use.get("env", {}))
    assert "1 formatter" in summary.read_text()


@pytest.mark.parametrize(
    ("manifest", "text"),
    [("package.json", "{}"), ("pyproject.toml", '[project]\nname = "a"\nversion = "1"\n')],
)
def test_the_workflow_that_init_writes_passes(tmp_path, manifest, text):
    project = dist.emptied(tmp_path / "project")
    (project / manifest).write_text(text)
    advice = shell("md-gate init", project)
    shell(f"zizmor --offline --strict-collection {WORKFLOW}", project)
    shutil.copytree(PACKAGES, project / "vendor")
    if manifest == "package.json":
        shell(re.search("npm install .*", advice)[0] + " && rm -r node_modules", project)
    python = dist.environment(tmp_path / "python", "pip")
    steps = read_yaml(project / WORKFLOW)["jobs"]["md-gate"]["steps"]
    log = shell("\n".join(step.get("run", "") for step in steps), project, python)
    assert re.search("1 passed|pass 1", log)


def test_zizmor_finds_nothing_in_any_other_workflow(tmp_path):
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "a"\nedition = "2021"\n')
    (dist.emptied(tmp_path / "src") / "lib.rs").touch()
    for crate in ("md-gate", "md-safe"):
        (dist.emptied(tmp_path / "vendor/crates" / crate) / "Cargo.toml").touch()
    shell("md-gate init --path vendor", tmp_path)
    assert (tmp_path / WORKFLOW).is_file()
    pages = "".join(page.read_text() for page in dist.ROOT.glob("docs/*.md"))
    examples = [it for it in re.findall("```yaml\n(.*?)```", pages, re.DOTALL) if "uses:" in it]
    assert examples
    for number, example in enumerate(examples):
        (tmp_path / WORKFLOW).with_stem(f"docs-{number}").write_text(example)
    command = 'zizmor --offline --strict-collection . "$ROOT/.github" "$ROOT/action.yml"'
    shell(command, tmp_path, ROOT=dist.ROOT)
