"""`functools.singledispatch` is a branch on a type, with an arm for each registered function."""

import inspect
from collections.abc import Callable
from types import CodeType, FrameType

from ._record import Point, Record, plain

Registered = tuple[tuple[type, CodeType], ...]


def dispatched(frame: FrameType) -> tuple[Registered, object]:
    """The functions that a call of `dispatch` chooses among, and the value that decides."""
    registry = frame.f_locals["registry"].items()
    codes = ((kind, getattr(inspect.unwrap(it), "__code__", None)) for kind, it in registry)
    given = frame.f_back.f_locals.get("args") if frame.f_back else None
    return tuple((kind, it) for kind, it in codes if it), given[0] if given else None


class Overloads:
    def __init__(self, point_of: Callable[[CodeType], Point | None]) -> None:
        self._point_of = point_of
        self._choices: dict[tuple[tuple[type, Point], ...], Point] = {}
        # By overload, the points that have run once it is entered.
        self._stand_ins: dict[Point, list[Point]] = {}

    def add_to(self, record: Record) -> None:
        for registered, value in record.dispatches.items():
            own = tuple((kind, it) for kind, code in registered if (it := self._point_of(code)))
            if not own:
                continue
            if own not in self._choices:
                self._choices[own] = self._choice(own)
            choice = self._choices[own]
            record.ran[choice] = None
            record.tests[choice.members[1], False] = {"op": "type", "left": plain(value)}
        for overload, points in self._stand_ins.items():
            record.ran.update(dict.fromkeys(points if overload in record.ran else []))

    def _choice(self, overloads: tuple[tuple[type, Point], ...]) -> Point:
        base = overloads[0][1]
        choice = Point("function", base.line, base.text, None, base.file)
        choice.members += [choice, Point("test", base.line, base.text, choice, base.file)]
        for kind, it in overloads:
            condition = "any other type" if kind is object else f"isinstance(…, {kind.__name__})"
            arm = Point("arm", it.line, condition, choice, it.file)
            writes = [write for write in it.members if write.kind == "write"][:1]
            points = [arm, *(Point("write", it.line, it.text, arm, it.file) for it in writes)]
            choice.members += points
            self._stand_ins.setdefault(it, []).extend(points)
        return choice
