"""Tells from a call that ran whether a line that did not would write only numbers."""

import datetime
import numbers
from collections.abc import Iterable, Mapping
from types import FrameType
from typing import Final

# A local name, and the attributes or keys that lead from it to a value.
Path = tuple[str | int, ...]

_NO_TEXT: Final = (numbers.Number, datetime.date, datetime.time, datetime.timedelta)


def are_numbers(paths: Iterable[Path], frames: list[FrameType]) -> bool:
    """Whether each of `paths` led to one, in each of a function's `frames` where it led anywhere."""
    for name, *steps in paths:
        values = [_follow(_local(it, str(name)), steps) for it in frames]
        values = [it for it in values if it is not None]
        if not values or not all(map(_is_number, values)):
            return False
    return True


def step_into(whole: object, step: str | int) -> object:
    if isinstance(whole, Mapping):
        return whole.get(step)
    if isinstance(step, str):
        return getattr(whole, "__dict__", {}).get(step)
    return whole[step] if isinstance(whole, list | tuple) and 0 <= step < len(whole) else None


def _local(frame: FrameType, name: str) -> object:
    names = frame.f_locals
    # Jinja2 looks a variable up in the branch that needs it.
    if name.startswith("l_0_") and "__jinja_template__" in frame.f_globals and "context" in names:
        return names["context"].get(name.removeprefix("l_0_"), names.get(name))
    return names.get(name)


def _follow(value: object, steps: list[str | int]) -> object:
    for step in steps:
        # Any part of a date is a number too.
        value = value if isinstance(value, _NO_TEXT) else step_into(value, step)
    return value


def _is_number(value: object) -> bool:
    if isinstance(value, list | tuple | set):
        return bool(value) and all(isinstance(it, _NO_TEXT) for it in value)
    return isinstance(value, _NO_TEXT)
