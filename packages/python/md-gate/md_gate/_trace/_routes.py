"""The routes that text can take through some functions, as far as their source can tell.

A member and a name of a module are each known by their name alone.
"""

import ast
from collections.abc import Iterable
from typing import Final

from ._graph import Graph, Stop
from ._scope import Scope, given_to, last_name
from ._writes import NEVER_TEXT, Function, formats_number

_RAISED: Final = "raise"


class Routes:
    def __init__(self) -> None:
        self.graph = Graph()
        self._sources, self._fills = self.graph.sources, self.graph.fills
        # Each with whether its result is dropped.
        self.calls: dict[ast.Call, bool] = {}
        self.scopes: dict[ast.AST, Scope] = {}

    def add(self, function: Function, scope: Scope, constructed: set[str]) -> None:
        """`constructed` are the members of `self` that come from no other member."""
        nodes = [it for it in ast.walk(function) if it not in self.scopes]
        self.scopes.update(dict.fromkeys(nodes, scope))
        dropped = {it.value for it in nodes if isinstance(it, ast.Expr)}
        dropped |= {it.value for it in dropped if isinstance(it, ast.Await)}
        for node in nodes:
            match node:
                case ast.Call(ast.Name("locals" | "vars"), []):
                    self._sources[node] += [(scope, it) for it in scope.names]
                case ast.Call(callee) if last_name(callee) not in NEVER_TEXT:
                    self.calls[node] = node in dropped
                case ast.Attribute(ast.Name("self"), name) if name in constructed:
                    self._sources[node].append(name)
                case ast.expr() if not isinstance(node, ast.Call):
                    self._sources[node] += self._parts(node)
            self._add_stores(node)

    def variable(self, node: ast.AST, name: str) -> Stop:
        scope = self.scopes[node]
        return (scope, name) if name in scope.names else name

    def _parts(self, node: ast.expr) -> Iterable[Stop]:
        match node:
            case ast.Name(name):
                return [self.variable(node, name)]
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                return [name, whole]
            case ast.Compare() | ast.UnaryOp() | ast.BinOp(ast.Constant(str()), ast.Mult()):
                return []
            case ast.FormattedValue() | ast.BinOp() if formats_number(node):
                return []
            case ast.IfExp(_, first, second) | ast.DictComp(first, second):
                return [first, second]
            case ast.Subscript(it) | ast.ListComp(it) | ast.SetComp(it) | ast.GeneratorExp(it):
                return [it]
        return [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr)]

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
            # An error may quote what a call was given.
            case ast.Try(body, handlers):
                calls = (it for line in body for it in ast.walk(line) if isinstance(it, ast.Call))
                given = [it for call in calls for it in given_to(call)]
                for caught in filter(None, (it.name for it in handlers)):
                    self._sources[self.variable(node, caught)] += [_RAISED, *given]
            case ast.arguments(only, others, _, named, named_defaults, _, defaults):
                pairs = zip(reversed([*only, *others]), reversed(defaults), strict=False)
                for parameter, default in (*pairs, *zip(named, named_defaults, strict=True)):
                    self._sources[self.variable(node, parameter.arg)] += filter(None, [default])
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self._sources[self.variable(node, name)].append(node)
                for it in ast.walk(node):
                    if isinstance(it, ast.Return | ast.Yield | ast.YieldFrom) and it.value:
                        self._sources[node].append(it.value)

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
