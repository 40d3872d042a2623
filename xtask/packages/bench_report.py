"""The report that bench.py times: `bench_report.py check|once|lines|mcp raw|sound`."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import md_safe

INTERFACE, WRITING = sys.argv[1:]
md = md_safe.Escaper("model" if INTERFACE == "mcp" else "github")
fill: Callable[..., str] = str.format if WRITING == "raw" else md.format
join: Callable[[str, Iterable[str]], str] = str.join if WRITING == "raw" else md.join


def report(run: dict[str, Any]) -> str:
    rows = (
        fill("| {} | `{}` | {} | {} s |\n", it["name"], it["command"], it["owner"], it["seconds"])
        for it in run["jobs"]
    )
    logs = (
        fill("\n### Log of {}\n\n```\n{}\n```\n", it["name"], it["log"])
        for it in run["jobs"]
        if it["failed"]
    )
    return fill(
        "## Run: {}\n\n- Branch: `{}`\n- [Pipeline]({})\n\n> Note: {}\n\n"
        "| Job | Command | Owner | Time |\n|---|---|---|--:|\n{}{}",
        *(run[key] for key in ("title", "branch", "url", "note")),
        join("", rows),
        join("", logs),
    )


def serve_mcp() -> None:
    from urllib.request import urlopen

    from mcp.server import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("ci")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def last_run() -> str:
        with urlopen(f"{os.environ['CI_URL']}/run") as response:
            return report(json.load(response))

    server.run()


if INTERFACE == "check":
    import md_gate

    md_gate.check(report, samples=[json.loads(Path("run.json").read_bytes())])
elif INTERFACE == "once":
    print(report(json.load(sys.stdin)), end="")
elif INTERFACE == "lines":
    for line in sys.stdin:
        print(json.dumps({"markdown": report(json.loads(line))}), flush=True)
else:
    serve_mcp()
