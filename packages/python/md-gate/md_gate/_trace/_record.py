"""What one traced call did, in the form that the binary reads."""

import dataclasses
import enum
import functools
import math
from collections import abc
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Any, Final

from ._scope import Entry, Store, Value

MOST_ITEMS: Final = 64
_MOST_CHARACTERS: Final = 300

# A file and a line.
Caller = tuple[str, int]
NO_CALLER: Final[Caller] = ("", 0)


@dataclasses.dataclass(eq=False)
class Point:
    kind: str
    line: int
    text: str
    parent: "Point | None"
    file: str
    # For a write, what it would write, and the variable that may only choose that among others.
    value: Value | None = None
    chooser: list[Store] = dataclasses.field(default_factory=list)
    entry: Entry | None = None
    # For a function, itself and all that lies in it.
    members: list["Point"] = dataclasses.field(default_factory=list)


@dataclasses.dataclass
class Record:
    wants_texts: bool
    data: object = None
    # The objects of the input.
    objects: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    ran: dict[Point, None] = dataclasses.field(default_factory=dict)
    tests: dict[tuple[Point, bool], dict[str, object]] = dataclasses.field(default_factory=dict)
    asked: dict[object, dict[str, object]] = dataclasses.field(default_factory=dict)
    written: dict[tuple[Point, str], None] = dataclasses.field(default_factory=dict)
    calls: dict[tuple[Point, Caller], None] = dataclasses.field(default_factory=dict)
    # The first that each took.
    values: dict[Store, list[object]] = dataclasses.field(default_factory=dict)
    # By the functions that `functools.singledispatch` chose among, the value that decided.
    dispatches: dict[Any, object] = dataclasses.field(default_factory=dict)
    # To ask for a frame would call the user's audit hook, which may be traced too.
    last_caller: Caller = NO_CALLER
    has_template_written: bool = False

    def within(self, copy: dict[str, Any]) -> list[dict[str, Any]]:
        """The objects of the input that `copy` has every member of."""
        return [it for it in self.objects if it and it.items() <= copy.items()]


def objects_of(data: object) -> Iterator[dict[str, Any]]:
    """Those of an input, with only the first item of each list."""
    if isinstance(data, dict):
        yield data
    for part in (
        data.values() if isinstance(data, dict) else data[:1] if isinstance(data, list) else ()
    ):
        yield from objects_of(part)


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def plain(value: Any, is_inner: bool = False) -> object:
    """The first level of `value`, as JSON. No iterator is used up."""
    inner = functools.partial(plain, is_inner=True)
    match value:
        case enum.Enum():
            return inner(value.value)
        case None | bool():
            return value
        case int() | float():
            return value if abs(value) < 1e300 and math.isfinite(value) else None
        case PurePath():
            return inner(str(value))
        case str():
            return encodable(value[:_MOST_CHARACTERS])
        case Mapping():
            members = () if is_inner else islice(value.items(), MOST_ITEMS)
            return {encodable(str(key)): inner(it) for key, it in members}
        case list() | tuple() | range() | abc.KeysView() | abc.ValuesView():
            # A tuple may be a table's key.
            if is_inner and isinstance(value, tuple):
                return [None if isinstance(it, tuple) else inner(it) for it in value[:MOST_ITEMS]]
            return [] if is_inner else [inner(it) for it in islice(value, MOST_ITEMS)]
        case set() | frozenset():
            # The order of a set differs from one run to the next.
            return plain(sorted(value, key=str), is_inner)
    return plain(getattr(value, "__dict__", {}), is_inner)
