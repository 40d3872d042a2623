"""Times md-safe against `html.escape`, and a template against escapers that are placed by hand."""

import html
import json
import time
from collections.abc import Callable
from pathlib import Path

import jinja2
import md_safe.jinja

VALUES: dict[str, str] = json.loads(Path(__file__).with_name("values.json").read_bytes())
HEAD = "| Title | Commit | Author |\n|---|---|---|\n"
md = md_safe.Escaper("github")


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    """They take turns, and the best of each counts, as the machine's speed drifts."""
    best = [float("inf")] * 2
    end = time.perf_counter() + 2
    while time.perf_counter() < end:
        for at, work in enumerate((ours, theirs)):
            started = time.perf_counter()
            work()
            best[at] = min(best[at], time.perf_counter() - started)
    print(
        f"Python, {name}: {best[0] / best[1]:.2f}x ({best[0] * 1e6:.0f} / {best[1] * 1e6:.0f} µs)"
    )


def text(name: str, value: str, count: int) -> None:
    # A string keeps its UTF-8 once it has been asked for it, so each call gets a new one.
    def each(escape: Callable[[str], str]) -> Callable[[], object]:
        return lambda: [escape(head + tail) for head, tail in halves]

    halves = [(value[:1], value[1:])] * count
    compare(f"text against html.escape, {name}", each(md.text), each(html.escape))


def tables(language: str, title: str) -> None:
    rows = [(f"{title} {at}", f"{at:07x}", "ann") for at in range(100)]

    def by_hand() -> str:
        lines = (f"| {md.cell(a)} | {md.code_cell(b)} | {md.cell(c)} |\n" for a, b, c in rows)
        return HEAD + "".join(lines)

    def by_rows() -> str:
        return HEAD + "".join(md.format("| {} | `{}` | {} |\n", *row) for row in rows)

    def by_fragments() -> str:
        lines = (md.format("| {} | `{}` | {} |\n", *row) for row in rows)
        return md.format(HEAD + "{}", md.join("", lines))

    loop = HEAD + "{%% for a, b, c in rows %%}| {{ %s }} | %s | {{ %s }} |\n{%% endfor %%}"
    ours = md_safe.jinja.Environment(md).from_string(loop % ("a", "`{{ b }}`", "c"))
    plain = jinja2.Environment()
    plain.filters.update(cell=md.cell, code=md.code_cell)
    theirs = plain.from_string(loop % ("a | cell", "{{ b | code }}", "c | cell"))
    compare(f"100 rows, each a template, {language}", by_rows, by_hand)
    compare(f"100 rows, nested in a page, {language}", by_fragments, by_hand)
    compare(
        f"100 rows in Jinja2, {language}",
        lambda: ours.render(rows=rows),
        lambda: theirs.render(rows=rows),
    )


for language in ("English", "Chinese"):
    short, long = VALUES[f"{language} title"], VALUES[f"{language} paragraph"]
    text(f"short {language}", short, 200)
    text(f"long {language}", long * (10_000 // len(long)), 5)
    tables(language, short)
one = VALUES["English paragraph"] * (1_000_000 // len(VALUES["English paragraph"]))
ten = one * 10
compare("10 MB against 1 MB", lambda: md.format("- {}", ten), lambda: md.format("- {}", one))
