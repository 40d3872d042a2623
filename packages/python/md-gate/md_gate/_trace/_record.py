"""What one traced call did, in the form that the binary reads."""

import dataclasses
import enum
import math
from collections import abc
from collections.abc import Iterable, Iterator, Mapping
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
    # By its class and name, the method that it is, or that it only calls with no value.
    method: tuple[object, str] | None = None
    entry: Entry | None = None
    # For a write, where its expression starts and ends.
    span: object = None
    # It seems to write nothing, and counts only if its value is found to have a way to the page.
    is_doubtful: bool = False
    # For a function, itself and all that lies in it.
    members: list["Point"] = dataclasses.field(default_factory=list)

    @staticmethod
    def span_of(node: Any) -> object:
        return type(node), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


@dataclasses.dataclass
class Record:
    wants_texts: bool
    data: object = None
    # The objects of the input.
    objects: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    ran: dict[Point, None] = dataclasses.field(default_factory=dict)
    tests: dict[tuple[Point, bool], dict[str, object]] = dataclasses.field(default_factory=dict)
    calls: dict[tuple[Point, Caller], None] = dataclasses.field(default_factory=dict)
    asked: dict[object, dict[str, object]] = dataclasses.field(default_factory=dict)
    # The variables that a template was not given.
    lacking: set[str] = dataclasses.field(default_factory=set)
    written: dict[tuple[Point, str], None] = dataclasses.field(default_factory=dict)
    # The last that each took.
    values: Mapping[Store, Iterable[object]] = dataclasses.field(default_factory=dict)
    # By the functions that `functools.singledispatch` chose among, the value that decided.
    dispatches: dict[Any, object] = dataclasses.field(default_factory=dict)
    # To ask for a frame calls the user's audit hook, which may be traced too.
    is_asking_for_frame: bool = False
    has_template_written: bool = False

    # By its id, a table with the objects of the input that it has every member of.
    _copies: dict[int, tuple[object, list[dict[str, Any]]]] = dataclasses.field(
        default_factory=dict
    )

    def within(self, copy: dict[str, Any]) -> list[dict[str, Any]]:
        """The objects of the input that `copy` had every member of when this was first asked."""
        if id(copy) not in self._copies:
            members = copy.items()
            self._copies[id(copy)] = (
                copy,
                [it for it in self.objects if it and it.items() <= members],
            )
        return self._copies[id(copy)][1]


def objects_of(data: object) -> Iterator[dict[str, Any]]:
    """Those of an input, with only the first item of each list."""
    if isinstance(data, dict):
        yield data
    for part in (
        data.values() if isinstance(data, dict) else data[:1] if isinstance(data, list) else ()
    ):
        yield from objects_of(part)


def encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def plain(value: Any, is_inner: bool = False) -> object:
    """The first level of `value`, as JSON, and of an object only its keys. No iterator is used up."""
    # The usual kinds come first, as this runs for each operand.
    if (kind := type(value)) is str:
        return encodable(value[:_MOST_CHARACTERS])
    if value is None or kind is bool:
        return value
    match value:
        case enum.Enum():
            return plain(value.value, True)
        case int() | float():
            return value if abs(value) < 1e300 and math.isfinite(value) else None
        case PurePath():
            return plain(str(value))
        case str():
            return encodable(value[:_MOST_CHARACTERS])
        case dict() | Mapping():
            keys = () if is_inner else islice(value, MOST_ITEMS)
            return dict.fromkeys(map(encodable, map(str, keys)))
        case list() | tuple() | range() | abc.KeysView() | abc.ValuesView():
            # A tuple may be a table's key.
            if is_inner and isinstance(value, tuple):
                return [
                    None if isinstance(it, tuple) else plain(it, True) for it in value[:MOST_ITEMS]
                ]
            return [] if is_inner else [plain(it, True) for it in islice(value, MOST_ITEMS)]
        case set() | frozenset():
            # The order of a set differs from one run to the next.
            return plain(sorted(value, key=str), is_inner)
    return plain(getattr(value, "__dict__", {}), is_inner)
