"""What the rewritten code calls, to note what it does."""

import contextlib
import functools
import inspect
import operator
import os
import re
import sys
from collections import abc, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from types import FrameType
from typing import Any, ClassVar, Final, TypeVar

from ._record import MOST_ITEMS, NO_CALLER, Caller, Point, Record, encodable, plain
from ._scope import Store
from ._values import Path, step_into

T = TypeVar("T")
# A point, a path into the subject of a `match`, and the constants that a case takes there.
Want = tuple[int, Path, tuple[object, ...]]

# The global by which the code of a Jinja2 template knows it.
TEMPLATE: Final = "__jinja_template__"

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
_KEYS: Final = (str, int, tuple, os.PathLike)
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

    # A closure that a traced call made may outlive it. What it notes then is dropped.
    record: Record | None = None
    # Rewritten code fills these by itself, as a call of a method costs several times as much.
    _ran: ClassVar[dict[Point, None]] = {}
    ran = _ran.setdefault
    values: ClassVar[defaultdict[Store, deque[object]]] = defaultdict(
        functools.partial(deque, (), MOST_ITEMS)
    )

    def __init__(self, points: list[Point], stores: list[Store]) -> None:
        self.points, self.stores = points, stores

    @classmethod
    def begin(cls, record: Record) -> None:
        cls._ran.clear()
        cls.values.clear()
        cls.record = record

    @classmethod
    def end(cls) -> None:
        if cls.record:
            cls.record.ran.update(cls._ran)
            cls.record.values = cls.values.copy()
        cls.record = None
        cls.values.clear()

    @classmethod
    def note_missing(cls, key: object) -> None:
        """Code that is not traced has raised a `KeyError`, of any object that lacks the key."""
        for part in cls.record.objects if cls.record else []:
            cls([], [])._ask(part, key)

    def entered(self, at: int) -> None:
        if (record := Watcher.record) and not record.is_asking_for_frame:
            self._ran[self.points[at]] = None
            record.is_asking_for_frame = True
            try:
                record.calls[self.points[at], _caller_of(sys._getframe(1))] = None
            finally:
                record.is_asking_for_frame = False

    def wrote(self, at: int, value: T, before: str = "", after: str = "") -> T:
        self._ran[self.points[at]] = None
        record = Watcher.record
        is_wanted = record and record.wants_texts and len(record.written) < _MOST_WRITTEN
        if record and is_wanted and isinstance(value, str) and len(value) <= _LONGEST_WRITTEN:
            record.written[self.points[at], encodable(before + value + after)] = None
        return value

    def emitted(self, at: int, value: T, before: str, after: str) -> T:
        """A template writes `value` between two pieces of its own text."""
        self._ran[self.points[at]] = None
        if (record := Watcher.record) and record.wants_texts:
            record.has_template_written = True
            self.wrote(at, value, before, after)
        return value

    def passed_on(self, at: int, value: T) -> T:
        """The result of a call. If a template made it, that has the better line."""
        self._ran[self.points[at]] = None
        if (record := Watcher.record) and record.wants_texts and not record.has_template_written:
            self.wrote(at, value)
        return value

    def truth(self, at: int, value: T) -> T:
        outcome = bool(value)
        if (record := Watcher.record) and (self.points[at], outcome) not in record.tests:
            self._note(at, outcome, "truth", value)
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
        if (is_in := name in ("In", "NotIn")) and result is (name == "NotIn"):
            self._ask(right, left)
        record = Watcher.record
        if record and type(result) is bool and (self.points[at], result) not in record.tests:
            op = "in" if is_in else "null" if right is None else "compare"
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
        if (record := Watcher.record) and name not in record.lacking and name not in context:
            record.lacking.add(name)
            given = context.get_all().items()
            self._ask({key: it for key, it in given if key not in context.globals_keys}, name)
        return get(name)

    def call(
        self, at: int, is_tested: bool, function: Callable[..., T], /, *given: Any, **named: Any
    ) -> T:
        # Most calls that tell anything are of these two.
        if function is isinstance:
            result = function(*given)
            self._note(at, bool(result), "type", given[0])
        elif type(table := getattr(function, "__self__", None)) is dict and function == table.get:
            result = function(*given, **named)
            self._look_up(at, table, *given)
            if is_tested:
                self._note(at, bool(result), "call", [table, *given])
        else:
            result = self.call_through(at, is_tested, _call, function, *given, **named)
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
            self._note_before(Watcher.record, at, function, given, named)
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
        self, record: Record, at: int, function: Any, given: tuple[Any, ...], named: dict[str, Any]
    ) -> None:
        """What a call may raise for."""
        match given:
            case [owner, str(name), *default] if function is getattr:
                self._ask(getattr(owner, "__dict__", None), name, *default)
                is_there = hasattr(owner, name)
                if at >= 0 and (self.points[at], is_there) not in record.tests:
                    start, names = os.path.commonprefix, [it for it in dir(owner) if "__" not in it]
                    names.sort(key=lambda it: -len(start([it, name])))
                    self._note(at, is_there, "lookup", name, names)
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
            case _:
                return False
        return True

    def _look_up(self, at: int, table: Any, key: Any, default: object = None) -> None:
        is_dict = isinstance(table, dict)
        if is_dict and isinstance(key, str) and (record := Watcher.record):
            if key not in table:
                self._ask(table, key, default)
            else:
                # The input may have been laid over some defaults.
                for part in record.within(table):
                    if key not in part:
                        self._ask(part, key, table[key])
        if at >= 0 and (is_dict or isinstance(table, Mapping)) and isinstance(key, _KEYS):
            self._note(at, key in table, "lookup", key, table.keys())

    def _ask(self, table: object, key: object, default: object = None) -> None:
        record = Watcher.record
        if record and isinstance(table, dict) and isinstance(key, str) and key not in table:
            identity = (key, *islice(table, MOST_ITEMS))
            if identity not in record.asked and len(record.asked) < _MOST_WRITTEN:
                found = {"of": plain(table), "key": plain(key), "default": plain(default)}
                record.asked[identity] = found

    def _note(self, at: int, outcome: bool, op: str, left: object, right: object = None) -> None:
        if (
            (record := Watcher.record)
            and at >= 0
            and (self.points[at], outcome) not in record.tests
        ):
            seen = {"op": op, "left": plain(left), "right": plain(right)}
            record.tests[self.points[at], outcome] = seen


def _caller_of(frame: FrameType) -> Caller:
    """A template's caller is the code that asked for it to be rendered."""
    caller = frame.f_back
    while caller and caller.f_globals is globals():
        caller = caller.f_back
    while (
        caller
        and TEMPLATE in frame.f_globals
        and (TEMPLATE in caller.f_globals or caller.f_globals.get("__package__") == "jinja2")
    ):
        caller = caller.f_back
    return (caller.f_code.co_filename, caller.f_lineno) if caller else NO_CALLER


def _call(function: Callable[..., T], /, *given: Any, **named: Any) -> T:
    return function(*given, **named)
