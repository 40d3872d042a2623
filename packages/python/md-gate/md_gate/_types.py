"""What the gate knows about annotations."""

import dataclasses
import functools
import types
import typing
from collections import abc, deque
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any, Final
from uuid import UUID

UNIONS: Final = (typing.Union, types.UnionType)
PLAIN: Final = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
MAPS: Final = (dict, abc.Mapping, abc.MutableMapping)
LISTS: Final[dict[Any, Callable[[Any], object]]] = {
    **{kind: kind for kind in (list, tuple, set, frozenset, deque)},
    **dict.fromkeys((abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection), list),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
    abc.Iterator: iter,
}
# Each type that JSON has as a string: its schema's keywords, and how it is read.
SPELLED: Final[dict[Any, tuple[dict[str, str], Callable[[str], object]]]] = {
    datetime: ({"format": "date-time"}, lambda it: datetime.fromisoformat(_with_offset(it))),
    date: ({"format": "date"}, date.fromisoformat),
    time: ({"format": "time"}, lambda it: time.fromisoformat(_with_offset(it))),
    UUID: ({"format": "uuid"}, UUID),
    Decimal: ({"pattern": r"^-?[0-9]+(\.[0-9]+)?$", "default": "1"}, Decimal),
    Path: ({}, Path),
    PurePath: ({}, PurePath),
}


def _with_offset(text: str) -> str:
    """Python 3.10 does not read a `Z`."""
    return text.replace("Z", "+00:00")


def parts(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    """The class or the form, and its arguments. An alias or a `NewType` counts as what it names."""
    if hasattr(kind, "__supertype__"):
        return parts(kind.__supertype__)
    if hasattr(kind, "__value__"):
        return parts(kind.__value__)
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if getattr(origin, "_name", None) in ("Required", "NotRequired") or origin is typing.Annotated:
        return parts(arguments[0])
    is_open = origin is object or isinstance(origin, typing.TypeVar)
    return (Any if is_open else type(None) if origin is None else origin), arguments


def metadata(kind: Any) -> tuple[Any, ...]:
    """What `Annotated` adds to a type."""
    return typing.get_args(kind)[1:] if typing.get_origin(kind) is typing.Annotated else ()


def like(default: object) -> Any:
    """The type of a parameter that has only a default. `None` if that is no data."""
    if default is None:
        return str
    if type(default) in (list, tuple, set, frozenset):
        return list[str]
    return (
        dict[str, str]
        if type(default) is dict
        else type(default)
        if type(default) in PLAIN
        else None
    )


def is_bare_map(kind: Any) -> bool:
    """Nothing is said of its values, so it may well be a record."""
    origin, arguments = parts(kind)
    return origin in MAPS and (not arguments or parts(arguments[1])[0] is Any)


def is_pydantic(kind: Any) -> bool:
    return hasattr(kind, "model_json_schema")


def is_typed_dict(kind: Any) -> bool:
    return hasattr(kind, "__required_keys__")


def is_record(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or is_typed_dict(kind) or hasattr(kind, "_fields")


def fields(record: Any, names: Mapping[str, Any]) -> dict[str, Any]:
    """`names` are the test's locals, where the class and its neighbours may be defined."""
    return _fields(record, tuple((key, it) for key, it in names.items() if isinstance(it, type)))


@functools.lru_cache(maxsize=256)
def _fields(record: Any, local: tuple[tuple[str, type], ...]) -> dict[str, Any]:
    hints = typing.get_type_hints(
        record, localns={record.__name__: record, **dict(local)}, include_extras=True
    )
    if dataclasses.is_dataclass(record):
        return {it.name: hints[it.name] for it in dataclasses.fields(record) if it.init}
    return hints


def is_fixed_tuple(origin: Any, arguments: tuple[Any, ...]) -> bool:
    return origin is tuple and bool(arguments) and arguments[-1] is not ...


def defaults(record: Any) -> set[str]:
    """The fields of a dataclass or a named tuple that may be left out."""
    if not dataclasses.is_dataclass(record):
        return set(record._field_defaults)
    return {
        it.name
        for it in dataclasses.fields(record)
        if it.default is not dataclasses.MISSING or it.default_factory is not dataclasses.MISSING
    }
