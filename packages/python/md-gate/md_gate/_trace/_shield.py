"""Which writes can get to the page only through md-safe, and so need not run.

It searches back from the formatter's result, and stops at each call of md-safe.
"""

import ast
import functools
import linecache
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

from ._record import Caller, Point, Record
from ._routes import Routes, Stop, escapers_in
from ._scope import Entry, Scope, given_to, last_name
from ._values import Path
from ._writes import Function


class _Module:
    """Parsed again, as the rewriter has changed its own tree."""

    def __init__(self, source: str) -> None:
        tree = ast.parse(source)
        self.escapers = escapers_in(source, tree)
        self.named: defaultdict[str, list[Function]] = defaultdict(list)
        self.expressions: dict[object, ast.expr] = {}
        self.classes: dict[ast.AST, str] = {}
        for node in ast.walk(tree):
            if isinstance(node, Function):
                self.named[getattr(node, "name", "<lambda>")].append(node)
            if isinstance(node, ast.expr):
                self.expressions.setdefault(Point.span_of(node), node)
            elif isinstance(node, ast.ClassDef):
                self.classes.update(dict.fromkeys(node.body, node.name))


_module = functools.lru_cache(maxsize=256)(_Module)


class Shield:
    def __init__(self, is_number: Callable[[Scope, Path, Record], bool]) -> None:
        self._is_number, self._routes = is_number, Routes()
        self.writes: set[Point] = set()
        # Those that were found to have another way.
        self.others: set[Point] = set()
        # Those of each write.
        self._parts: dict[Point, set[ast.AST]] = {}
        self._modules: dict[str, _Module] = {}
        self._ran: set[Point] = set()
        self._callers: dict[tuple[Point, Caller], None] = {}
        self._learnt = 0
        self._functions: dict[Function, Entry] = {}
        # By the names that call them.
        self._named: defaultdict[str, list[Function]] = defaultdict(list)
        # What has had a method or a function that is followed, such as `page` of `page.row()`.
        self._owners = {"self"}
        self._callees: set[ast.expr] = set()
        self._text_of = functools.cache(ast.unparse)

    def learn(self, record: Record) -> None:
        known = len(self._ran) + len(self._callers)
        self._ran.update(record.ran)
        self._callers.update(record.calls)
        if len(self._ran) + len(self._callers) == known or "md_safe" not in sys.modules:
            return
        self._add_calls(list(self._callers)[self._learnt :])
        self._learnt = len(self._callers)
        if self._routes.escaped:
            # A write that never ran is reported itself, and what feeds it can wait.
            unrun = (parts for it, parts in self._parts.items() if it not in self._ran)
            exposed = self._exposed(set().union(*unrun), record)
            # A search that met no md-safe has missed the way by which the page leaves.
            told = {} if exposed.isdisjoint(self._routes.escaped) else self._parts
            bringing = set(filter(self._routes.may_bring_text, exposed))
            self.others = {
                it for it in told if not bringing.isdisjoint(self._with_effects(told[it]))
            }
            self.writes = told.keys() - self.others

    def _add_calls(self, calls: list[tuple[Point, Caller]]) -> None:
        # A Jinja2 template has no file of Python, and counts as a library.
        own = [(it, it.entry, at) for it, at in calls if it.entry and it.entry.scope.file]
        for point, entry, _ in own:
            if point.file not in self._modules:
                self._modules[point.file] = _module("".join(linecache.getlines(point.file)))
            module = self._modules[point.file]
            for function in self._functions_of(entry):
                if function not in self._functions:
                    self._add(function, entry, module)
            for it in point.members:
                if it not in self._parts and (node := module.expressions.get(it.span)):
                    self._parts[it] = set(ast.walk(node))
        for _, entry, caller in own:
            for function in self._functions_of(entry):
                self._note_caller(function, entry.name, caller)

    def _functions_of(self, entry: Entry) -> list[Function]:
        named = self._modules[entry.scope.file].named[entry.name]
        return [it for it in named if it.lineno in entry.lines and it.end_lineno == entry.lines[-1]]

    def _add(self, function: Function, entry: Entry, module: _Module) -> None:
        self._functions[function] = entry
        self._routes.add(function, entry.scope, module.escapers)
        self._named[entry.name].append(function)
        if entry.name == "__init__":
            self._named[module.classes.get(function, "")].append(function)

    def _note_caller(self, function: Function, name: str, caller: Caller) -> None:
        module, routes = self._modules.get(os.path.abspath(caller[0])), self._routes
        all_nodes = module.expressions.values() if module else ()
        nodes = [it for it in all_nodes if it.lineno <= caller[1] <= (it.end_lineno or 0)]
        calls = [it for it in nodes if isinstance(it, ast.Call) and it in routes.calls]
        sites = [it for it in calls if function in self._named.get(last_name(it.func), ())]
        owners = (it.func.value for it in sites if isinstance(it.func, ast.Attribute))
        self._callees.update(it.func for it in sites if last_name(it.func) == name)
        self._owners.update(map(self._text_of, owners))
        if sites:
            return
        reads = [it for it in nodes if isinstance(it, ast.Attribute) and it.attr == name]
        if reads and "property" in " ".join(
            map(last_name, getattr(function, "decorator_list", ()))
        ):
            for it in reads:
                routes.sources[it] = [name]
                routes.sources[routes.variable(function, "self")].append(it.value)
            return
        # A table or a library stands between them.
        for parameter in ast.walk(function.args):
            if isinstance(parameter, ast.arg):
                variable = routes.variable(function, parameter.arg)
                routes.sources[variable] += [it for at in calls for it in (at.func, *given_to(at))]
        mentions = (it for it in nodes if it is function or last_name(it) == name)
        if not any(it in routes.scopes for it in mentions) or not calls and name == "<lambda>":
            routes.ends.append(routes.result(function))

    def _with_effects(self, parts: set[ast.AST]) -> Iterable[ast.AST]:
        """Even a constant may choose which value a function writes."""
        yield from parts
        for call in parts:
            if isinstance(call, ast.Call) and self._routes.calls.get(call):
                for function in self._named.get(last_name(call.func), ()):
                    yield from ast.walk(function) if self._is_followed(call.func) else ()

    def _exposed(self, unrun: set[Stop], record: Record) -> set[Stop]:
        sources, fills, waiting = self._with_calls()
        takers: defaultdict[Stop, list[Stop]] = defaultdict(list)
        for taker, parts in sources.items():
            for it in self._without_self(taker, parts):
                takers[it].append(taker)
        exposed: set[Stop] = set()
        # What may be another name for something exposed, so that to fill it is to fill that.
        aliases: set[Stop] = set()
        for stop in waiting:
            if stop in exposed:
                continue
            exposed.add(stop)
            if stop in unrun:
                waiting += unrun.intersection(sources[stop])
                continue
            parts = self._without_self(stop, sources[stop])
            if self._reads_number(stop, record):
                # Only what has not run can put text there.
                parts = [it for it in sources[parts[0]] if it in unrun]
            waiting += parts
            names = [stop]
            for it in names:
                if it not in aliases:
                    aliases.add(it)
                    names += takers[it]
                    waiting += fills[it]
        return exposed

    def _with_calls(
        self,
    ) -> tuple[defaultdict[Stop, list[Stop]], defaultdict[Stop, list[Stop]], list[Stop]]:
        """The sources, the fills and the ends, now that it is known which calls are followed."""
        routes = self._routes
        sources = defaultdict(list, {stop: [*it] for stop, it in routes.sources.items()})
        pairs, ends = [*routes.fills], [*routes.ends]
        doubtful = (self._parts[it] for it in self._parts if it.is_doubtful and it not in self._ran)
        idle = set().union(*doubtful)
        for call in routes.calls:
            name, is_followed = last_name(call.func), self._is_followed(call.func)
            for function in self._named.get(name, ()) if is_followed or name[:1].isupper() else ():
                for parameter, value in self._passed(function, call):
                    sources[routes.variable(function, parameter)].append(value)
            if is_followed:
                sources[call].append(name)
            elif name == "map" and any(map(self._is_followed, call.args[:1])):
                sources[call].append(call.args[0])
            else:
                operands, filled, is_sent = routes.of_library(call)
                # An object of the program's own tells by itself what it holds.
                sources[call] += (
                    given_to(call) if is_sent and self._is_owned(call.func) else operands
                )
                pairs += filled
                is_builders = isinstance(call.func, ast.Attribute) and self._is_owned(call.func)
                ends += [call] if is_sent and (is_builders or call not in idle) else []
        fills: defaultdict[Stop, list[Stop]] = defaultdict(list)
        for whole, value in pairs:
            fills[whole].append(value)
        return sources, fills, ends

    def _is_followed(self, callee: ast.expr) -> bool:
        """A class is not, as its object holds what it was given."""
        if isinstance(callee, ast.Lambda) or callee in self._callees:
            return True
        name = last_name(callee)
        known = [it for module in self._modules.values() for it in module.named.get(name, ())]
        return bool(known) and all(it in self._functions for it in known) and self._is_owned(callee)

    def _is_owned(self, callee: ast.expr) -> bool:
        return not isinstance(callee, ast.Attribute) or self._text_of(callee.value) in self._owners

    def _passed(self, function: Function, call: ast.Call) -> Iterable[tuple[str, Stop]]:
        entry = self._functions[function]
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

    def _without_self(self, stop: Stop, parts: list[Stop]) -> list[Stop]:
        """What `__init__` has stored under a name comes from no other member."""
        match stop:
            case ast.Attribute(ast.Name("self"), name) if name in self._routes.constructed:
                return parts[:1]
        return parts

    def _reads_number(self, stop: Stop, record: Record) -> bool:
        if not isinstance(stop, ast.Name | ast.Attribute | ast.Subscript):
            return False
        scope = self._routes.scopes[stop]
        path = scope.path(stop)
        return bool(path and isinstance(path[-1], str) and self._is_number(scope, path, record))
