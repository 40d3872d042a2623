"""Times `check` on twelve fields, against the time that the function itself takes in it."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

import md_gate
import md_safe

SAMPLE = {f"field{number}": f"word {number}" for number in range(12)}


def measure(name: str, cell: Callable[[str], str]) -> None:
    calls: list[float] = []

    def table(data: Any) -> str:
        started = time.perf_counter()
        rows = "".join(f"| {key} | {cell(value)} |\n" for key, value in data.items())
        calls.append(time.perf_counter() - started)
        return f"| Key | Value |\n|---|---|\n{rows}"

    started = time.perf_counter()
    with contextlib.suppress(AssertionError):
        md_gate.check(table, samples=[SAMPLE])
    total = time.perf_counter() - started
    print(f"Python, {name}: {total:.2f} s, {len(calls)} calls, {sum(calls) / total:.0%} in them")


measure("escaped", md_safe.Escaper("github").cell)
measure("raw", str)
