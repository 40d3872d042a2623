"""What a variable was seen to hold. Nothing here runs a property or uses up an iterator."""

import datetime
import numbers
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Final

# A name, and the attributes or keys that lead from it to a value.
Path = tuple[str | int, ...]

_NO_TEXT: Final = (numbers.Number, datetime.date, datetime.time, datetime.timedelta)
_LISTS: Final = (list, tuple, set, frozenset)
_TEXTS: Final = (str, PurePath)
_CODE: Final = (type, ModuleType, FunctionType)
_MOST_PARTS: Final = 500
_WORD: Final = re.compile(r"[^\W_]+")
# With a space at each end.
_SHORTEST_WORD: Final = 4


def step_into(whole: object, step: str | int) -> object:
    if isinstance(whole, Mapping):
        return whole.get(step)
    if isinstance(step, str):
        return getattr(whole, "__dict__", {}).get(step)
    return whole[step] if isinstance(whole, list | tuple) and 0 <= step < len(whole) else None


def follow(value: object, steps: Path) -> object:
    for step in steps:
        # Any part of a date is a number too.
        value = value if isinstance(value, _NO_TEXT) else step_into(value, step)
    return value


def kinds_of(value: object) -> set[str]:
    """Whether it is a "number", a "record" or "other". For a list, what its items are."""

    def kind(it: object) -> str:
        if isinstance(it, _NO_TEXT):
            return "number"
        is_record = isinstance(it, Mapping) or hasattr(it, "__dict__")
        return "record" if is_record and not isinstance(it, str) else "other"

    items = value if isinstance(value, _LISTS) else [value]
    return {kind(it) for it in islice(items, _MOST_PARTS) if it is not None}


class Words:
    """Tells whether a value shows a string of the input."""

    def __init__(self) -> None:
        self._data: object = None
        self._words: set[str] | None = None
        # Under some input these showed none, so under another they can only by chance.
        self._fixed: set[str] = set()
        # By id, the objects of this call that show none.
        self._searched: dict[int, object] = {}

    def take(self, data: object) -> None:
        self._data, self._words, self._searched = data, None, {}

    def are_in(self, value: object) -> bool:
        met: dict[int, object] = {}
        for text in _strings(value, self._searched, met) - self._fixed:
            if self._words is None:
                words = map(_spaced, _strings(self._data, {}, {}))
                self._words = {it for it in words if len(it) >= _SHORTEST_WORD}
            if any(map(_spaced(text).__contains__, self._words)):
                return True
            self._fixed.add(text)
        self._searched.update(met)
        return False


def _spaced(text: str) -> str:
    """So that a word is found in any case, but not inside another."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


def _strings(value: object, passed: dict[int, object], met: dict[int, object]) -> set[str]:
    """Passes over the objects in `passed`, and adds the others to `met`."""
    parts, found = [value], set()
    for part in islice(parts, _MOST_PARTS):
        if isinstance(part, _TEXTS):
            found.add(str(part))
        elif id(part) not in passed and id(part) not in met and not isinstance(part, _CODE):
            met[id(part)] = part
            if isinstance(part, _LISTS):
                parts += islice(part, _MOST_PARTS)
            else:
                members = part if isinstance(part, dict) else getattr(part, "__dict__", {})
                parts += islice(members.values(), _MOST_PARTS)
    if len(parts) > _MOST_PARTS:
        met.clear()
    return found
