"""The routes that text can take through some functions, as far as their source can tell.

A member and a name of a module are each known by their name alone.
"""

import ast
import re
from collections.abc import Iterable
from typing import Final

from ._graph import Graph, Stop
from ._scope import Scope, last_name
from ._writes import NO_TEXT, Function, formats_number

_RAISED: Final = "raise"
_TEMPLATES: Final = ("format", "join", "title", "lines", "markdown", "table")
_ESCAPER: Final = re.compile(r"(\w+) *[:=][^=\n(]*\bEscaper\b")


class Routes:
    def __init__(self) -> None:
        self.graph = Graph()
        self._sources, self._fills = self.graph.sources, self.graph.fills
        # The calls of md-safe, and the others, each with whether its result is dropped.
        self.escaped: set[Stop] = set()
        self.calls: dict[ast.Call, bool] = {}
        self.scopes: dict[ast.AST, Scope] = {}
        # The members that an `__init__` stores.
        self._constructed: set[str] = set()

    def add(self, function: Function, scope: Scope, escapers: set[str]) -> None:
        nodes = [it for it in ast.walk(function) if it not in self.scopes]
        self.scopes.update(dict.fromkeys(nodes, scope))
        dropped = {it.value for it in nodes if isinstance(it, ast.Expr)}
        dropped |= {it.value for it in dropped if isinstance(it, ast.Await)}
        for node in nodes:
            if isinstance(node, ast.Call):
                self._add_call(node, node in dropped, escapers)
            elif isinstance(node, ast.expr):
                self._sources[node] += self._parts(node)
            self._add_stores(node)

    def variable(self, node: ast.AST, name: str) -> Stop:
        scope = self.scopes[node]
        return (scope, name) if name in scope.names else name

    def _parts(self, node: ast.expr) -> Iterable[Stop]:
        match node:
            case ast.Name(name):
                return [self.variable(node, name)]
            # It comes from no other member.
            case ast.Attribute(ast.Name("self"), name) if name in self._constructed:
                return [name]
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                return [name, whole]
            case ast.Compare() | ast.UnaryOp() | ast.BinOp(_, ast.Sub()):
                return []
            case ast.BinOp(ast.Constant(str()), ast.Mult()):
                return []
            case ast.FormattedValue() | ast.BinOp() if formats_number(node):
                return []
            case ast.IfExp(_, first, second) | ast.DictComp(first, second):
                return [first, second]
            case ast.Subscript(it) | ast.ListComp(it) | ast.SetComp(it) | ast.GeneratorExp(it):
                return [it]
        return [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr)]

    def _add_call(self, call: ast.Call, is_dropped: bool, escapers: set[str]) -> None:
        name, receiver = last_name(call.func), getattr(call.func, "value", None)
        if receiver and last_name(getattr(receiver, "func", receiver)) in escapers:
            self.escaped.add(call)
            # An escaper may be the wrong one for its place.
            self.graph.starts += [] if name in _TEMPLATES else [call]
            if name in ("format", "join", "finish"):
                forms = call.args[:1]
                self.graph.ends += [it for it in forms if type(it).__name__ != "TemplateStr"]
        elif name == "Markdown":
            self.graph.ends += call.args
        elif name not in NO_TEXT - {"find", "sum"}:
            self.calls[call] = is_dropped

    def _add_stores(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._store(target, value)
            # It adds to a list, which may have other names.
            case ast.AugAssign(target, _, value):
                self._store(target, value)
                self._fills[target].append(value)
            case (
                ast.AnnAssign(target, _, ast.expr() as value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.AsyncFor(target, value)
                | ast.comprehension(target, value)
                | ast.withitem(value, ast.expr() as target)
            ):
                self._store(target, value)
            case ast.keyword(str(name), value):
                self._sources[name].append(value)
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant):
                        self._sources[key.value].append(value)
            case ast.Match(subject, cases):
                for it in (it for case in cases for it in ast.walk(case.pattern)):
                    if bound := getattr(it, "name", None) or getattr(it, "rest", None):
                        self._sources[self.variable(node, bound)].append(subject)
            case ast.Raise(ast.expr() as error):
                self._sources[_RAISED].append(error)
            case ast.ExceptHandler(_, str(name)):
                self._sources[self.variable(node, name)].append(_RAISED)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self._sources[self.variable(node, name)].append(node)
                for it in ast.walk(node):
                    if isinstance(it, ast.Return | ast.Yield | ast.YieldFrom) and it.value:
                        self._sources[node].append(it.value)
                    elif name == "__init__" and type(getattr(it, "ctx", None)) is ast.Store:
                        self._constructed.add(getattr(it, "attr", ""))

    def _store(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self._sources[self.variable(target, name)].append(value)
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                self._sources[name].append(value)
                self._fills[whole].append(value)
            case ast.Subscript(whole, key):
                self._fills[whole] += [value, key]
            case _:
                for part in ast.iter_child_nodes(target):
                    if isinstance(part, ast.expr):
                        self._store(part, value)


def escapers_in(source: str, tree: ast.AST) -> set[str]:
    """The last names of what holds an `Escaper`, or is used as one."""
    names = {"Escaper", *_ESCAPER.findall(source)}
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(it, "format"), [ast.Constant(str(form)), *_]):
                names.add(last_name(it) if "{" in form else "")
    return names - {""}
