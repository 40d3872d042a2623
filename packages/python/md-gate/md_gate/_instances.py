"""Real instances from JSON, and JSON from the instances that are given as samples."""

import contextlib
import dataclasses
import enum
import json
import os
from collections import abc
from collections.abc import Mapping
from typing import Any, Literal

from . import _pydantic
from . import _types as types


def instance(kind: Any, data: Any, names: Mapping[str, Any]) -> Any:
    """Raises `ValueError` or `TypeError` if `data` is no `kind`."""
    origin, arguments = types.parts(kind)
    if adapter := _pydantic.adapter(kind) or _pydantic.adapter(origin):
        return adapter.validate_json(json.dumps(data))
    if origin in types.UNIONS:
        # A record that lacks none of the keys goes before one that would ignore some.
        for arm in sorted(arguments, key=lambda it: _ignored_keys(it, data, names)):
            with contextlib.suppress(ValueError, TypeError):
                return instance(arm, data, names)
    elif origin is Literal:
        for choice in arguments:
            if getattr(choice, "value", choice) == data:
                return choice
    elif origin in types.PLAIN:
        if type(data) is origin or (origin is float and type(data) is int):
            return float(data) if origin is float else data
    elif origin in types.SPELLED:
        if isinstance(data, str):
            return types.SPELLED[origin][1](data)
    elif isinstance(origin, enum.EnumMeta):
        return origin(data)
    elif origin in types.LISTS or (types.is_record(origin) and isinstance(data, list)):
        if isinstance(data, list):
            return _sequence(origin, arguments, data, names)
    elif origin in types.MAPS or types.is_record(origin):
        if isinstance(data, dict):
            return _object(origin, arguments, data, names)
    else:
        return data
    raise TypeError(f"{data!r:.40} is no {kind}")


def _sequence(origin: Any, arguments: Any, data: list[Any], names: Mapping[str, Any]) -> Any:
    if origin not in types.LISTS:
        return _object(origin, (), dict(zip(types.fields(origin, names), data, strict=True)), names)
    is_fixed = types.is_fixed_tuple(origin, arguments)
    kinds = arguments if is_fixed else [(*arguments, Any)[0]] * len(data)
    return types.LISTS[origin]([instance(*it, names) for it in zip(kinds, data, strict=True)])


def _object(origin: Any, arguments: Any, data: dict[str, Any], names: Mapping[str, Any]) -> Any:
    if origin in types.MAPS:
        key, value = arguments or (Any, Any)
        return {_key(key, name, names): instance(value, it, names) for name, it in data.items()}
    fields = types.fields(origin, names)
    return origin(**{name: instance(fields.get(name, Any), it, names) for name, it in data.items()})


def _key(kind: Any, written: str, names: Mapping[str, Any]) -> Any:
    try:
        return instance(kind, written, names)
    except (ValueError, TypeError):
        return instance(kind, json.loads(written), names)


def _ignored_keys(kind: Any, data: Any, names: Mapping[str, Any]) -> int:
    origin = types.parts(kind)[0]
    if not isinstance(data, dict):
        return 0
    if types.is_pydantic(origin):
        return len(data.keys() - origin.model_fields.keys())
    return len(data.keys() - types.fields(origin, names).keys()) if types.is_record(origin) else 0


def plain(value: Any) -> Any:
    """As `json.dumps` can write it, with each key as a string."""
    if isinstance(value, abc.Mapping):
        keys = (it if isinstance(it, str) else json.dumps(it) for it in map(plain, value))
        return dict(zip(keys, map(plain, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return [plain(it) for it in value]
    return (
        value
        if isinstance(value, tuple(types.PLAIN)) and not isinstance(value, enum.Enum)
        else plain(_to_json(value))
    )


def _to_json(value: Any) -> object:
    if types.is_pydantic(value):
        return value.model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(value):
        return {it.name: getattr(value, it.name) for it in dataclasses.fields(value) if it.init}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, (*types.SPELLED, os.PathLike)):
        return value.isoformat() if hasattr(value, "isoformat") else str(value)
    if adapter := _pydantic.adapter(type(value)):
        return adapter.dump_python(value, mode="json")
    if isinstance(value, abc.Collection) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(
        f"a {type(value).__name__} cannot be written as JSON: "
        "gate a function that makes it from plain data"
    )
