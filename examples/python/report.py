"""A CI report, in md-gate's default mode: JSON on stdin, Markdown on stdout."""

import json
import re
import string
import sys
from typing import TypedDict


class Run(TypedDict):
    title: str
    jobs: dict[str, str]


def text(value: str) -> str:
    """One line of text that stays text, in a heading, a cell or a list item."""
    value = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", value).split())
    # A word joiner after each mark also keeps URLs and mentions from being found.
    return "".join(f"\\{c}\u2060" if c in string.punctuation else c for c in value)


def report(run: Run) -> str:
    rows = [f"| {text(name)} | {text(result)} |" for name, result in run["jobs"].items()]
    return "\n".join([f"## {text(run['title'])}", "", "| Job | Result |", "|---|---|", *rows, ""])


sys.stdout.buffer.write(report(json.load(sys.stdin.buffer)).encode())
