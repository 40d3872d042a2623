"""Which function each call in the routes enters, by the calls that were traced."""

import ast
import builtins
import contextlib
import functools
import inspect
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from types import BuiltinMethodType, MethodType
from typing import Final, cast

from ._graph import UNTOLD, Graph, Stop
from ._modules import Module, module_in
from ._record import Caller
from ._routes import Routes
from ._scope import Entry, given_to, last_name
from ._writes import Function, is_logging

_TEMPLATES: Final = ("format", "join", "title", "lines", "markdown", "table")
_CLIENT: Final = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_CHANGING: Final = {*dir(list), *dir(dict), *dir(set), "appendleft"}
_SENDING: Final = re.compile("print|write|echo|emit|send")


class Calls:
    def __init__(self, routes: Routes, value_of: Callable[[ast.expr], object]) -> None:
        self._routes, self._value_of = routes, value_of
        # The calls of md-safe.
        self.escaped: set[Stop] = set()
        self.modules: dict[str, Module] = {}
        self._entries: dict[Function, Entry] = {}
        # The functions that were entered, by the names that call them.
        self._named: defaultdict[str, list[Function]] = defaultdict(list)
        # What was seen to enter one, and the `page` of such a `page.row()`.
        self._callees: set[ast.expr] = set()
        self._owners = {"self"}
        self._text_of = functools.cache(ast.unparse)

    def add(self, calls: list[tuple[Entry, Caller]]) -> None:
        for entry, _ in calls:
            file = entry.scope.file
            if file not in self.modules:
                self.modules[file] = module_in(file)
                for name, first in self.modules[file].renamed.items():
                    self._routes.graph.sources[name].append(first)
            for function in self._functions_of(entry):
                if function not in self._entries:
                    self._add_function(function, entry, self.modules[file])
        for entry, caller in calls:
            for function in self._functions_of(entry):
                self._add_caller(function, entry.name, caller)

    def entered_by(self, callee: ast.expr) -> list[Function]:
        """Nothing for a class, as its object holds what it was given."""
        if isinstance(callee, ast.Lambda):
            return [callee]
        name = last_name(callee)
        known = [it for module in self.modules.values() for it in module.named.get(name, ())]
        entered = [it for it in known if it in self._entries]
        is_plain = not isinstance(callee, ast.Attribute) or self._is_owned(callee)
        return entered if callee in self._callees or (is_plain and entered == known) else []

    def graph(self, idle: set[Stop]) -> Graph:
        """The routes, with those through calls. The `idle` calls seem to send nothing."""
        graph = self._routes.graph.copy()
        for call in self._routes.calls:
            if self._add_if_md_safe(graph, call):
                continue
            name, entered = last_name(call.func), self.entered_by(call.func)
            for function in self._named.get(name, ()) if entered or name[:1].isupper() else ():
                for parameter, value in self._passed(function, call):
                    graph.sources[self._routes.variable(function, parameter)].append(value)
            if name == "map" and call.args:
                entered = self.entered_by(call.args[0])
            graph.sources[call] += entered
            # The same call may be given a list at another time.
            if not (entered and name not in _CHANGING) and not is_logging(call):
                self._add_library_call(graph, call, call in idle or bool(entered))
        return graph

    def _add_if_md_safe(self, graph: Graph, call: ast.Call) -> bool:
        md_safe, callee = sys.modules["md_safe"], self._value_of(call.func)
        name, owner = last_name(call.func), None
        if isinstance(call.func, ast.Attribute):
            owner = self._value_of(call.func.value)
        # Only its type is asked for, as a lazy proxy may raise for any attribute.
        elif type(callee) in (MethodType, BuiltinMethodType):
            name, owner = cast(MethodType, callee).__name__, cast(MethodType, callee).__self__
        maker = getattr(getattr(call.func, "value", None), "func", call)
        is_escaper = issubclass(type(owner), md_safe.Escaper) or last_name(maker) == "Escaper"
        operands = (call.func, *call.args)
        if is_escaper:
            self.escaped.add(call)
            # An escaper may be the wrong one for its place.
            graph.starts += [] if name in _TEMPLATES else [call]
            if name in ("format", "join", "finish"):
                graph.ends += [it for it in call.args[:1] if type(it).__name__ != "TemplateStr"]
        elif any(
            last_name(it) == "Markdown" or self._value_of(it) is md_safe.Markdown for it in operands
        ):
            graph.ends += call.args
            return True
        return is_escaper

    def _add_library_call(self, graph: Graph, call: ast.Call, is_idle: bool) -> None:
        name, is_method = last_name(call.func), isinstance(call.func, ast.Attribute)
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        # The key only chooses.
        given = given_to(call)[name == "get" :]
        is_built_in = hasattr(str if is_method else builtins, name)
        is_sent = _SENDING.search(name) or (self._routes.calls[call] and name not in _CHANGING)
        # An object of the program's own tells by itself what it holds.
        is_own = is_sent and self._is_owned(call.func) and not self.entered_by(call.func)
        has_receiver = not is_own and (is_method or not is_built_in)
        graph.sources[call] += [*given, receiver] if has_receiver else given
        graph.fills[receiver] += given if not is_built_in and name != "get" else []
        # It may be a function such as `operator.add`, or a class whose members take its arguments.
        graph.fills[call.args[0] if call.args else None] += (
            given[1:] if self._routes.calls[call] else []
        )
        for member, value in zip(self._members_of(call.func), call.args, strict=False):
            graph.sources[member].append(value)
        graph.starts += [] if is_built_in else [call]
        graph.ends += [call] if is_own or (is_sent and not is_idle) else []

    def _members_of(self, callee: ast.expr) -> list[str]:
        with contextlib.suppress(ValueError, TypeError):
            if issubclass(type(kind := self._value_of(callee)), type):
                return list(inspect.signature(cast(type, kind)).parameters)
        return []

    def _is_owned(self, callee: ast.expr) -> bool:
        return isinstance(callee, ast.Attribute) and self._text_of(callee.value) in self._owners

    def _functions_of(self, entry: Entry) -> list[Function]:
        named = self.modules[entry.scope.file].named[entry.name]
        return [it for it in named if it.lineno in entry.lines and it.end_lineno == entry.lines[-1]]

    def _add_function(self, function: Function, entry: Entry, module: Module) -> None:
        self._entries[function] = entry
        kind, constructed = module.classes.get(function, ("", set()))
        self._routes.add(function, entry.scope, constructed)
        self._named[entry.name].append(function)
        if entry.name == "__init__":
            self._named[kind].append(function)

    def _add_caller(self, function: Function, name: str, caller: Caller) -> None:
        module, routes = self.modules.get(os.path.abspath(caller[0])), self._routes
        followed = (
            (it for it in module.expressions.values() if it in routes.scopes) if module else ()
        )
        nodes = [it for it in followed if it.lineno <= caller[1] <= (it.end_lineno or 0)]
        calls = [it for it in nodes if isinstance(it, ast.Call) and it in routes.calls]
        sites = [it.func for it in calls if function in self._named.get(last_name(it.func), ())]
        reads = [it for it in nodes if isinstance(it, ast.Attribute) and it.attr == name]
        decorators = map(last_name, getattr(function, "decorator_list", ()))
        if sites:
            self._callees.update(sites)
            owners = (it.value for it in sites if isinstance(it, ast.Attribute))
            self._owners.update(map(self._text_of, owners))
        elif reads and any(it.endswith("property") for it in decorators):
            routes.graph.sources.update((it, [function]) for it in reads)
            routes.graph.sources[routes.variable(function, "self")] += (it.value for it in reads)
        else:
            # A table, an operator or a library stands between them.
            names: list[Stop] = [it for it in nodes if isinstance(it, ast.Name | ast.Call)]
            operands = names or ([] if caller[0].startswith(_CLIENT) else [UNTOLD])
            for parameter in self._entries[function].parameters:
                routes.graph.sources[routes.variable(function, parameter)] += operands
                routes.graph.starts.append(routes.variable(function, parameter))
            if not (calls and any(it is function or last_name(it) == name for it in nodes)):
                routes.graph.ends.append(function)

    def _passed(self, function: Function, call: ast.Call) -> Iterable[tuple[str, Stop]]:
        entry = self._entries[function]
        names, named = entry.positional, {it.arg: it.value for it in call.keywords}
        receiver = getattr(call.func, "value", None)
        if entry.is_method and names:
            yield names[0], receiver or call
            names = names[1:]
        is_plain = (
            not entry.starred
            and None not in named
            and not any(isinstance(it, ast.Starred) for it in call.args)
            # `Base.row(self, it)` passes one more argument.
            and not (entry.is_method and receiver and last_name(receiver)[:1].isupper())
        )
        if is_plain:
            yield from zip(names, call.args, strict=False)
            yield from ((name, it) for name, it in named.items() if name)
        else:
            yield from ((name, it) for name in entry.parameters for it in given_to(call))
