"""Reads a table whose rows are lists of cells or records."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from . import _native

Align = Literal["left", "center", "right"] | None


def table(
    target: str,
    header: Iterable[object],
    rows: Iterable[object],
    align: Iterable[Align],
    write: Callable[[object], str],
) -> str:
    names = _listed(header, "header")
    alignments = [str(it or "none") for it in _listed(align, "align")]
    body = [_cells(row, names, f"rows[{at}]") for at, row in enumerate(_listed(rows, "rows"))]
    cells = [[write(it) for it in row] for row in (names, *body)]
    return _native.table(target, cells, alignments)


def _listed(value: object, what: str) -> list[Any]:
    if isinstance(value, str | bytes | bytearray) or not isinstance(value, Iterable):
        raise TypeError(f"{what} is of type {type(value).__name__}: put it in a list")
    return list(value)


def _cells(row: Any, names: list[Any], what: str) -> list[object]:
    if isinstance(row, Mapping):
        return _picked(row, names, what)
    # A Pydantic model iterates over pairs, which are not its cells.
    is_model = dataclasses.is_dataclass(row) or hasattr(type(row), "__fields_set__")
    has_fields = hasattr(row, "__dict__") or hasattr(row, "__slots__")
    if is_model or (has_fields and not isinstance(row, Iterable)):
        own = [it for it in dir(row) if not it.startswith("_")]
        shown = {it: getattr(row, it) for it in map(str, names) if hasattr(row, it)}
        return _picked(dict.fromkeys(own) | shown, names, what)
    # A named tuple or a database's row is both, and goes by name if the header lets it.
    cells = _listed(row, what)
    fields = row.keys() if hasattr(row, "keys") else getattr(row, "_fields", ())
    record = dict(zip(fields, cells, strict=False))
    return [record[it] for it in names] if record and all(it in record for it in names) else cells


def _picked(record: Mapping[Any, object], names: list[Any], what: str) -> list[object]:
    """A field may be absent. A header that misses the record's spelling would lose its data."""
    missing = [name for name in names if name not in record]
    for name in missing:
        others = [it for it in record if it not in names]
        if len(missing) < len(names):
            others = [it for it in others if _loosely(it) == _loosely(name)]
        if others:
            raise ValueError(f"{what} has no field {name!r}, but has {repr(others)[1:-1]}")
    return [record.get(name) for name in names]


def _loosely(name: object) -> str:
    return re.sub("[ _-]", "", str(name).lower())
