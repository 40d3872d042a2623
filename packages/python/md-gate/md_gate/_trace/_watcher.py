"""What the rewritten code calls, to note what it does."""

import contextlib
import inspect
import operator
import os
import re
from collections import abc
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any, Final, TypeVar

from ._record import MOST_ITEMS, NO_CALLER, Point, Record, encodable, plain
from ._scope import Store
from ._values import Path, step_into

T = TypeVar("T")
# A point, a path into the subject of a `match`, and the constants that a case takes there.
Want = tuple[int, Path, tuple[object, ...]]

_MOST_WRITTEN: Final = 2000
_LONGEST_WRITTEN: Final = 20_000

_COMPARISONS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "Is": operator.is_,
    "IsNot": operator.is_not,
    "In": lambda left, right: left in right,
    "NotIn": lambda left, right: left not in right,
}
_OF_STRINGS: Final = {
    **dict.fromkeys(("startswith", "removeprefix"), ("starts", str.startswith)),
    **dict.fromkeys(("endswith", "removesuffix"), ("ends", str.endswith)),
}
_SEEKING: Final = ("split", "rsplit", "partition", "rpartition", "find", "rfind", "count")
_MATCHING: Final = ("match", "fullmatch", "search", "findall", "finditer", "sub")
# The functions that tell something wherever they are called.
TELLING: Final = (
    *_OF_STRINGS,
    *_SEEKING,
    *_MATCHING,
    "get",
    "pop",
    "isinstance",
    "getattr",
    "model_validate",
)


class Watcher:
    """Each method gives what the code that it replaces would have."""

    # A closure that a traced call made may outlive it, and then notes nothing.
    record: Record | None = None

    def __init__(self, points: list[Point], stores: list[Store]) -> None:
        self._points, self._stores = points, stores

    @classmethod
    def note_missing(cls, key: object) -> None:
        """Code that is not traced has raised a `KeyError`, of any object that lacks the key."""
        for part in cls.record.objects if cls.record else []:
            cls([], [])._ask(part, key)

    def entered(self, at: int) -> None:
        if record := Watcher.record:
            record.ran[self._points[at]] = None
            record.calls[self._points[at], record.last_caller] = None
            record.last_caller = NO_CALLER

    def bound(self, first: int, *values: object) -> None:
        """The stores from `first` on have each taken one of `values`."""
        if record := Watcher.record:
            for at, value in enumerate(values, first):
                seen = record.values.setdefault(self._stores[at], [])
                if len(seen) < MOST_ITEMS:
                    seen.append(value)

    def ran(self, at: int) -> None:
        if record := Watcher.record:
            record.ran[self._points[at]] = None

    def wrote(self, at: int, value: T, before: str = "", after: str = "") -> T:
        if record := Watcher.record:
            record.ran[self._points[at]] = None
            is_wanted = record.wants_texts and len(record.written) < _MOST_WRITTEN
            if is_wanted and isinstance(value, str) and len(value) <= _LONGEST_WRITTEN:
                record.written[self._points[at], encodable(before + value + after)] = None
        return value

    def emitted(self, at: int, value: T, before: str, after: str) -> T:
        """A template writes `value` between two pieces of its own text."""
        if Watcher.record:
            Watcher.record.has_template_written = True
        return self.wrote(at, value, before, after)

    def passed_on(self, at: int, value: T) -> T:
        """The result of a call. If a template made it, that has the better line."""
        if Watcher.record and not Watcher.record.has_template_written:
            return self.wrote(at, value)
        self.ran(at)
        return value

    def truth(self, at: int, value: T) -> T:
        self._note(at, bool(value), "truth", value)
        return value

    def flag(self, at: int, value: T) -> T:
        """A value that may be tested later, or may be of a type that has no truth."""
        return self.truth(at, value) if isinstance(value, bool) else value

    def loop(self, at: int, items: T) -> T:
        if isinstance(items, abc.Sized):
            self._note(at, len(items) > 0, "truth", items)
        return items

    def compare(self, at: int, left: Any, right: Any, name: str) -> Any:
        result = _COMPARISONS[name](left, right)
        if name.endswith("In"):
            self._ask(right, left)
        if isinstance(result, bool):
            op = "in" if name.endswith("In") else "null" if right is None else "compare"
            self._note(at, result, op, left, right)
        return result

    def item(self, at: int, table: Any, key: Any) -> Any:
        self._look_up(at, table, key)
        return table[key]

    def member(self, at: int, get: Callable[[Any, Any], T], owner: Any, key: Any) -> T:
        """A template's `owner.key`."""
        if not (isinstance(key, str) and hasattr(owner, key)):
            self._look_up(at, owner, key)
        return get(owner, key)

    def variable(self, context: Any, get: Callable[[str], T], name: str) -> T:
        """A template's variable. The input may have been spread into its context."""
        if name not in context:
            given = context.get_all().items()
            self._ask({key: it for key, it in given if key not in context.globals_keys}, name)
        return get(name)

    def call(
        self, at: int, is_tested: bool, function: Callable[..., T], /, *given: Any, **named: Any
    ) -> T:
        result: T = self.call_through(at, is_tested, _call, function, *given, **named)
        return result

    def call_through(
        self,
        at: int,
        is_tested: bool,
        caller: Callable[..., T],
        function: Any,
        /,
        *given: Any,
        **named: Any,
    ) -> T:
        if Watcher.record:
            self._note_before(at, function, given, named)
        result = caller(function, *given, **named)
        if Watcher.record and not self._note_call(at, function, given, result) and is_tested:
            receiver = getattr(function, "__self__", None)
            self._note(at, bool(result), "call", [receiver, *given, *named.values()])
        return result

    def subject(self, value: T, cases: Iterable[Iterable[Want]]) -> T:
        """Of a `match`. As in a chain of `and`, a case ends at its first want that fails."""
        for wants in cases:
            for at, path, options in wants:
                part: Any = value
                for step in path:
                    self._ask(part, step)
                    part = step_into(part, step)
                if options and not self.compare(at, part, options, "In"):
                    break
        return value

    def _note_before(
        self, at: int, function: Any, given: tuple[Any, ...], named: dict[str, Any]
    ) -> None:
        """What a call may raise for."""
        match given:
            case [owner, str(name), *default] if function is getattr:
                self._ask(getattr(owner, "__dict__", None), name, *default)
                start = os.path.commonprefix
                names = (
                    sorted(dir(owner), key=lambda it: -len(start([it, name]))) if at >= 0 else []
                )
                self._note(
                    at, hasattr(owner, name), "lookup", name, [it for it in names if "__" not in it]
                )
            case [dict() as fields] if getattr(function, "__name__", "") == "model_validate":
                self._ask_parameters(function.__self__, fields)
            case _ if named:
                self._ask_parameters(function, named)

    def _ask_parameters(self, function: Any, given: dict[str, Any]) -> None:
        for part in Watcher.record.within(given) if Watcher.record else []:
            with contextlib.suppress(ValueError, TypeError):
                for it in inspect.signature(function).parameters.values():
                    if it.default is not it.empty and it.name not in given:
                        self._ask(part, it.name, it.default)

    def _note_call(self, at: int, function: Any, given: tuple[Any, ...], result: Any) -> bool:
        """Says whether the function is one whose meaning is known."""
        name, receiver = getattr(function, "__name__", ""), getattr(function, "__self__", None)
        if getattr(function, "__module__", None) == "re" and name in _MATCHING and given:
            receiver, given = re.compile(given[0]), given[1:]
        match receiver, given:
            case str(), [str() | tuple() as affix, *_] if name in _OF_STRINGS:
                op, holds = _OF_STRINGS[name]
                self._note(at, holds(receiver, affix), op, receiver, affix)
            case str(), [str(sought), *_] if name in _SEEKING:
                self._note(at, sought in receiver, "in", sought, receiver)
            case (re.Pattern(), [_, str(text), *_]) | (re.Pattern(), [str(text), *_]) if (
                name in _MATCHING
            ):
                is_found = result if name in _MATCHING[:3] else receiver.search(text)
                flags = "(?x)" if receiver.flags & re.VERBOSE else ""
                self._note(at, bool(is_found), "matches", text, flags + receiver.pattern)
            case Mapping(), [key, *default] if name in ("get", "pop"):
                self._look_up(at, receiver, key, *default)
                return False
            case _, [value, _] if function is isinstance:
                self._note(at, result, "type", value)
            case _:
                return False
        return True

    def _look_up(self, at: int, table: object, key: object, default: object = None) -> None:
        self._ask(table, key, default)
        if Watcher.record and isinstance(table, dict) and isinstance(key, str) and key in table:
            # The input may have been laid over some defaults.
            for part in Watcher.record.within(table):
                self._ask(part, key, table[key])
        if (
            at >= 0
            and isinstance(table, Mapping)
            and isinstance(key, str | int | tuple | os.PathLike)
        ):
            self._note(at, key in table, "lookup", key, table.keys())

    def _ask(self, table: object, key: object, default: object = None) -> None:
        record = Watcher.record
        if record and isinstance(table, dict) and isinstance(key, str) and key not in table:
            identity = (key, *islice(table, MOST_ITEMS))
            if identity not in record.asked and len(record.asked) < _MOST_WRITTEN:
                found = {"of": table, "key": key, "default": default}
                record.asked[identity] = {name: plain(it) for name, it in found.items()}

    def _note(self, at: int, outcome: bool, op: str, left: object, right: object = None) -> None:
        if (
            (record := Watcher.record)
            and at >= 0
            and (self._points[at], outcome) not in record.tests
        ):
            seen = {"op": op, "left": plain(left), "right": plain(right)}
            record.tests[self._points[at], outcome] = seen


def _call(function: Callable[..., T], /, *given: Any, **named: Any) -> T:
    return function(*given, **named)
