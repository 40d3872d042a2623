"""What a variable was seen to hold. Nothing here runs a property or uses up an iterator."""

import datetime
import numbers
import re
from collections.abc import Iterator, Mapping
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


def items_of(value: object) -> list[object]:
    return list(islice(value, _MOST_PARTS)) if isinstance(value, _LISTS) else [value]


def are_numbers(value: object) -> set[bool]:
    """For it, or for each of its items. A null says nothing."""
    return {isinstance(it, _NO_TEXT) for it in items_of(value) if it is not None}


def has_methods(value: object) -> bool:
    members = (it for kind in type(value).__mro__ for it in vars(kind).items())
    return any(
        isinstance(it, FunctionType | property) and (name == "__str__" or name[0] != "_")
        for name, it in members
    )


class Words:
    """Tells whether a value shows a string of the input."""

    def __init__(self) -> None:
        self._data: object = None
        self._words: set[str] | None = None
        self._whole: tuple[str, str] | None = None
        # Under some input these showed none, so under another they can only by chance.
        self._fixed: set[str] = set()

    def take(self, data: object) -> None:
        self._data, self._words, self._whole = data, None, None

    def has_piece(self, text: str) -> bool:
        """Whether it is whole words of the input, with nothing added."""
        if self._whole is None:
            whole = "\n".join(strings_in(self._data)).lower()
            self._whole = whole, _spaced(whole)
        whole, words = self._whole
        return text.lower() in whole and len(it := _spaced(text)) >= _SHORTEST_WORD and it in words

    def are_in(self, value: object) -> bool:
        for text in set(strings_in(value)) - self._fixed:
            if self._words is None:
                words = map(_spaced, strings_in(self._data))
                self._words = {it for it in words if len(it) >= _SHORTEST_WORD}
            if any(map(_spaced(text).__contains__, self._words)):
                return True
            self._fixed.add(text)
        return False


def _spaced(text: str) -> str:
    """So that a word is found in any case, but not inside another."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


def strings_in(value: object) -> Iterator[str]:
    parts = [value]
    for part in islice(parts, _MOST_PARTS):
        if isinstance(part, _TEXTS):
            yield str(part)
        elif isinstance(part, re.Match):
            parts.append(part[0])
        elif isinstance(part, _LISTS):
            parts += islice(part, _MOST_PARTS)
        elif not isinstance(part, _CODE):
            members = part if isinstance(part, dict) else getattr(part, "__dict__", {})
            parts += islice(members.values(), _MOST_PARTS)
