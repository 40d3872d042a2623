"""The installed command, on programs that use the installed md-safe."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# It holds the adapters and the examples, and the readers are installed in it.
PROJECT = Path(__file__).parents[3]
FORMATTER = r"""
import json, re, sys, md_safe
def cell(text):
    return re.sub(r"(?i)#(?=\d+(?![\d;]))|(?<=GH)-", "\\g<0>\u2060", md.cell(text))
md = md_safe.Escaper("mattermost")
for line in sys.stdin.buffer:
    parts = re.split(f"({sys.argv[1]})", json.loads(line)["note"])
    note = "".join(part if at % 2 else cell(part) for at, part in enumerate(parts))
    print(json.dumps({"markdown": f"| Key | Note |\n|---|---|\n| {note} | one |\n"}), flush=True)
"""
pytestmark = pytest.mark.skipif(os.name == "nt", reason="the example runs python3")


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory(dir=PROJECT) as name:
        yield Path(name)


def check(folder, *options):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command, env = ["md-gate", "check", "--allow-exec", *options], {**os.environ, "PATH": path}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)


def findings_with_readers(folder, leaked):
    """The table's cell is escaped, but for the characters that `leaked` matches."""
    run = json.dumps(["python3", "format.py", leaked])
    config = f'[[command]]\nname = "a"\nrun = {run}\nmode = "lines"\nsamples = ["a.json"]\n'
    for name in "marked", "markdown-it":
        shutil.copy(PROJECT / "adapters" / f"{name}.mjs", folder)
        config += f'[[reader]]\nname = "{name}"\nrun = ["node", "{name}.mjs"]\nmode = "lines"\n'
    (folder / "md-gate.toml").write_text(config)
    (folder / "format.py").write_text(FORMATTER)
    (folder / "a.json").write_text('{"note": "hello"}')
    done = check(folder, "--format", "json")
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == bool(findings), done.stderr
    return findings


def test_a_line_separator_in_a_cell_is_found_through_marked_only(folder):
    findings = findings_with_readers(folder, r"\u2028")
    assert all(it["readers"] == ["marked"] for it in findings), findings
    assert ("structure", "a\u2028b") in [(it["rule"], it["input"]) for it in findings]


def test_outside_readers_agree_on_a_pipe_and_raise_no_false_alarm(folder):
    assert findings_with_readers(folder, "(?!)") == []
    found = next(it for it in findings_with_readers(folder, r"\|") if it["rule"] == "structure")
    assert found["readers"] == ["comrak", "pulldown-cmark", "marked", "markdown-it"]


def test_the_mcp_example_passes_and_fails_without_its_escaper(folder):
    shutil.copytree(PROJECT / "examples" / "mcp", folder, dirs_exist_ok=True)
    done = check(folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 errors and 0 warnings in 1 formatter (2 fields, 0 unresolved)" in done.stdout
    server = folder / "server.py"
    server.write_text(server.read_text().replace("md.heading", ""))
    done = check(folder)
    assert done.returncode == 1
    assert "`/issues/*.title`, heading" in done.stdout
    assert 'md_safe.Escaper("model")' in done.stdout
