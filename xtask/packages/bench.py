"""Times the gate through each interface: `bench.py CHECKOUT [WORD]`, for the rows that have WORD.

A time is the CPU time of a process and of all that it starts, as a busy machine changes that least.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = Path(sys.argv[1]).resolve()
WORK = CHECKOUT / "target" / "packages" / "bench"
BINARY = os.environ.get("MD_GATE_BINARY") or str(Path(sys.executable).with_name("md-gate"))
REPORT = [sys.executable, str(HERE / "bench_report.py")]
JOBS = (2, 500)
MANIFEST = """
[package]
name = "user"
edition = "2024"

[workspace]

[[bin]]
name = "user"
path = "bench_report.rs"

[dependencies]
md-gate = {{ path = "{crates}/md-gate", default-features = false, features = ["cli"] }}
md-safe.path = "{crates}/md-safe"
serde = {{ version = "1", features = ["derive"] }}
serde_json = "1"
"""
OPTIMISED = ["comrak", "md-gate-judge", "memchr", "pulldown-cmark"]
MORE = ["md-gate-engine", "md-safe", "md-safe-places", "serde_json"]

# Gives what to run for a report that is `raw` or `sound`.
Interface = Callable[[str], list[str]]


def seconds(command: list[str], codes: tuple[int, ...], **env: str) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, cwd=WORK, env=os.environ | env, capture_output=True, text=True, check=False
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in codes:
        sys.exit(f"error: {command} ended with code {done.returncode}\n{done.stdout}{done.stderr}")
    spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{spent:.2f} s" if spent >= 0.1 else f"{spent:.3f} s"


def write_sample(jobs: int) -> None:
    each = (
        {
            "name": f"test shard {at}",
            "command": f"make test SHARD={at}",
            "owner": f"team {at % 7}",
            "seconds": 20 + at,
            "failed": at % 10 == 1,
            "log": f"running {at} tests\nerror: expected 3, found 4",
        }
        for at in range(jobs)
    )
    run = {
        "title": "Retry uploads that time out",
        "branch": "fix/retry",
        "url": "https://ci.example/runs/41",
        "note": "The cache was cold.",
        "jobs": list(each),
    }
    (WORK / "run.json").write_text(json.dumps(run), encoding="utf-8")


def rust(action: str, optimised: list[str]) -> Interface:
    def built(_: str) -> list[str]:
        manifest = MANIFEST.format(crates=(CHECKOUT / "crates").as_posix())
        manifest += "".join(f"[profile.dev.package.{it}]\nopt-level = 2\n" for it in optimised)
        (WORK / "Cargo.toml").write_text(manifest, encoding="utf-8")
        for source in (HERE / "bench_report.rs", CHECKOUT / "Cargo.lock"):
            shutil.copy2(source, WORK)
        cargo = ["cargo", *action.split(), "--message-format=json-render-diagnostics", "--quiet"]
        lines = subprocess.check_output(cargo, cwd=WORK, text=True).splitlines()
        return [path for line in lines if (path := json.loads(line).get("executable"))]

    return built


def configured(mode: str) -> Interface:
    def check(writing: str) -> list[str]:
        table = (
            '[[mcp]]\nenv.CI_URL = "{upstream}"\nroute = [{ path = "/run", body = "run.json" }]'
            if mode == "mcp"
            else f'[[command]]\nmode = "{mode}"\nsamples = ["run.json"]'
        )
        run = json.dumps([*REPORT, mode, writing])
        config = f'{table}\nname = "report"\nrun = {run}\nsources = []\n'
        (WORK / "check.toml").write_text(config, encoding="utf-8")
        return [BINARY, "check", "--allow-exec", "--config", "check.toml"]

    return check


def time_check(interface: Interface) -> Iterator[str]:
    for jobs in JOBS:
        write_sample(jobs)
        yield seconds(interface("raw"), (1, 101), WRITING="raw")
        yield seconds(interface("sound"), (0,), WRITING="sound")


def time_on_manual(*arguments: str) -> Iterator[str]:
    manual = b"\n".join(page.read_bytes() for page in sorted(CHECKOUT.glob("docs/*.md")))
    for size in (10_000, 2_000_000):
        text = (manual * (size // len(manual) + 1))[:size]
        (WORK / "page.md").write_bytes(text[: text.rindex(b"\n\n")])
        yield seconds([BINARY, *arguments, "page.md"], (0, 1))


def time_audit() -> Iterator[str]:
    for folder in ("gate", "crates"):
        base = ["--base", str(CHECKOUT)]
        yield seconds([BINARY, "audit", *base, str(CHECKOUT / folder)], (0, 1))


def print_table(heads: list[str], rows: dict[str, Iterator[str]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for name, cells in rows.items():
        if "".join(sys.argv[2:]) in name:
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


WORK.mkdir(parents=True, exist_ok=True)
INTERFACES: dict[str, Interface] = {
    "Rust test, unoptimised": rust("test --no-run", []),
    "Rust test, as `init` sets it up": rust("test --no-run", OPTIMISED),
    "Rust test, with more optimised": rust("test --no-run", OPTIMISED + MORE),
    "Gate binary, as `init` sets it up": rust("build", OPTIMISED),
    "Python `check`": lambda writing: [*REPORT, "check", writing],
    "JavaScript `check`": lambda writing: ["node", str(HERE / "bench-report.mjs"), writing],
    "Command, `lines`": configured("lines"),
    "Command, `once`": configured("once"),
    "MCP server": configured("mcp"),
}
print_table(
    ["Interface", *(f"{jobs} jobs, {it}" for jobs in JOBS for it in ("raw", "sound"))],
    {name: time_check(interface) for name, interface in INTERFACES.items()},
)
print_table(
    ["Command", "Small", "Large"],
    {
        "`lint`": time_on_manual("lint"),
        "`disarm`": time_on_manual("disarm"),
        "`disarm --untrusted --split 4000`": time_on_manual(
            "disarm", "--untrusted", "--split=4000"
        ),
        "`audit`": time_audit(),
    },
)
