"""`cargo xtask packages`: installs the packages as a user would, and runs their tests."""

import argparse
import os
import shutil
from pathlib import Path

from dist import ROOT, TYPE_TOOLS, WORK, build, emptied, environment, run

PYTHON_TOOLS = [
    "pytest==8.4.2",
    "pytest-cov==7.0.0",
    "pydantic==2.12.5",
    "mcp==2.4.1",
    "jinja2==3.1.6",
    "pyyaml==6.0.5",
    "Markdown==3.11",
    "pipx==1.22.0",
    "zizmor==1.34.0",
]
JAVASCRIPT_TOOLS = [
    "vitest@3.2.4",
    "@vitest/coverage-v8@3.2.4",
    "vite@6.4.1",
    "tsx@4.23.18",
    "handlebars@4.7.10",
    "zod@4.2.1",
    "ts-json-schema-generator@2.4.0",
    "jest@30.5.2",
    "jest-environment-jsdom@30.5.2",
    "esbuild@0.28.2",
    "mdast-util-to-markdown@2.2.6",
    "mdast-util-gfm-table@2.0.1",
    "marked@18.4.2",
    "markdown-it@15.0.3",
    "publint@0.3.25",
    "@arethetypeswrong/cli@0.18.5",
    *TYPE_TOOLS,
]


def install(packages: Path) -> tuple[Path, Path]:
    """Gives a Python, and a project that has the tests, the examples and the npm packages."""
    scripts = environment(WORK / "users-python", *PYTHON_TOOLS)
    environment(scripts.parent, "--force-reinstall", "--no-index", *packages.glob("*.whl"))
    project = emptied(WORK / "users-project")
    for folder in (
        "adapters",
        "examples",
        "packages/python/tests",
        "packages/javascript/tests",
        "xtask/packages",
    ):
        shutil.copytree(ROOT / folder, project / folder)
    (project / "package.json").write_text('{"type": "module"}', encoding="utf-8")
    run("npm", "install", "--silent", *JAVASCRIPT_TOOLS, *packages.glob("*.tgz"), cwd=project)
    return scripts / "python", project


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask packages", description=__doc__)
    parser.add_argument("task", nargs="?", choices=["dist", "bench"], help="test or time dist/")
    task = parser.parse_args().task
    packages = ROOT / "dist" if task else WORK / "unoptimised"
    if task is None:
        build(packages, is_optimised=False)
    elif not packages.is_dir():
        parser.error("run `cargo xtask dist` first")
    os.environ.pop("MD_GATE_BINARY", None)
    python, project = install(packages)
    if task == "bench":
        run(python, "xtask/packages/bench.py", ROOT, cwd=project)
        run(python, "xtask/packages/bench_md_safe.py", cwd=project)
        run("node", "xtask/packages/bench-md-safe.mjs", cwd=project)
        return
    run(python, "-m", "pytest", "-q", "packages/python/tests", "examples/python", cwd=project)
    tests = [
        *project.glob("packages/javascript/tests/*.test.js"),
        *project.glob("examples/*/*.test.mjs"),
    ]
    run("node", "--test", "--test-reporter=spec", *tests, cwd=project)
    run("npx", "vitest", "run", "in-vitest.spec", cwd=project)
    for tarball in packages.glob("*.tgz"):
        run("npx", "--no", "publint", "run", tarball, "--strict", cwd=project)
        # `precompiled` is for bundlers alone.
        options = ["--no-definitely-typed", "--exclude-entrypoints", "precompiled"]
        run("npx", "--no", "attw", tarball, *options, cwd=project)
    installs = ["-p", "no:cacheprovider", "xtask/packages"]
    run(python, "-m", "pytest", "-q", *installs, env={**os.environ, "PACKAGES": str(packages)})


if __name__ == "__main__":
    main()
