"""Which writes need not run, as md-safe stands between the input and the page."""

import ast
import functools
import sys
from collections.abc import Callable, Iterator

from ._calls import Calls
from ._graph import UNTOLD, Stop
from ._modules import globals_in
from ._record import Caller, Point, Record
from ._routes import Routes
from ._scope import Scope, Store
from ._values import Path, follow


class Shield:
    def __init__(self, is_number: Callable[[Scope, Path, Record], bool]) -> None:
        self._is_number, self._routes = is_number, Routes()
        self._calls = Calls(self._routes, self._value_of)
        self.writes: set[Point] = set()
        # Those that were found to have a way round md-safe.
        self.others: set[Point] = set()
        # The expressions in each write.
        self._parts: dict[Point, set[Stop]] = {}
        self._ran: set[Point] = set()
        self._callers: dict[tuple[Point, Caller], None] = {}
        self._added = 0
        self._globals_in = functools.cache(globals_in)
        # The last value that each was seen to take.
        self._values: dict[Store, object] = {}

    def learn(self, record: Record) -> None:
        known = len(self._ran) + len(self._callers)
        self._ran.update(record.ran)
        self._callers.update(record.calls)
        has_templates = hasattr(sys.modules.get("md_safe"), "Markdown")
        if len(self._ran) + len(self._callers) > known and has_templates:
            self._add(list(self._callers)[self._added :])
            self._added = len(self._callers)
            self._values.update(
                (store, it) for store in record.values for it in record.values[store]
            )
            self._search(record)

    def _add(self, calls: list[tuple[Point, Caller]]) -> None:
        # A Jinja2 template has no file of Python, and counts as a library.
        own = [(it, it.entry, at) for it, at in calls if it.entry and it.entry.scope.file]
        self._calls.add([(entry, caller) for _, entry, caller in own])
        for it in (it for function, *_ in own for it in function.members if it not in self._parts):
            if node := self._calls.modules[it.file].expressions.get(it.span):
                self._parts[it] = set(ast.walk(node))

    def _search(self, record: Record) -> None:
        unrun = {it: parts for it, parts in self._parts.items() if it not in self._ran}
        graph = self._calls.graph(set().union(*(unrun[it] for it in unrun if it.is_doubtful)))
        if not self._calls.escaped:
            return
        exposed = graph.exposed(
            set().union(*unrun.values()), lambda it: self._reads_number(it, record)
        )
        # A search that met no md-safe has missed the way by which the page leaves.
        if exposed.isdisjoint(self._calls.escaped) or UNTOLD in exposed:
            self.writes, self.others = set(), set()
            return
        leaking, each = exposed & graph.raw(), self._parts.items()
        self.others = {
            it for it, parts in each if not leaking.isdisjoint(self._with_effects(parts))
        }
        self.writes = self._parts.keys() - self.others

    def _with_effects(self, parts: set[Stop]) -> Iterator[Stop]:
        """Even a constant may choose which value a function writes."""
        yield from parts
        for call in parts:
            if isinstance(call, ast.Call) and self._routes.calls.get(call):
                for function in self._calls.entered_by(call.func):
                    yield from ast.walk(function)

    def _value_of(self, node: ast.expr) -> object:
        """`None` unless it has only one that is known."""
        scope = self._routes.scopes[node]
        if not (path := scope.path(node)):
            return None
        if (name := str(path[0])) not in scope.names:
            return follow(self._globals_in(scope.file).get(name), path[1:])
        stores = scope.stores.get(name, ())
        seen = [follow(self._values.get(it), path[1:]) for it in stores if not it.is_fill]
        return seen[0] if len(set(map(type, seen))) == 1 else None

    def _reads_number(self, stop: Stop, record: Record) -> bool:
        if not isinstance(stop, ast.Attribute | ast.Subscript):
            return False
        scope = self._routes.scopes[stop]
        path = scope.path(stop)
        return bool(path and isinstance(path[-1], str) and self._is_number(scope, path, record))
