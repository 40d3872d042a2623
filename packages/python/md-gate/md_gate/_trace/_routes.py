"""The routes that text can take through some functions, as far as their source can tell.

A member, a name of a module and a function's result are each known by their name alone.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Final

from ._scope import Scope, given_to, last_name
from ._writes import NO_TEXT, Function, formats_number, is_logging

# An expression, a variable with its scope, or a name.
Stop = Hashable

_RAISED: Final = "raise"
_CHANGING: Final = {*dir(list), *dir(dict), *dir(set), "appendleft"}
_TEMPLATES: Final = ("format", "join", "title", "lines", "markdown", "table")
_SENDING: Final = re.compile("print|write|echo|emit|send")
_ESCAPER: Final = re.compile(r"(\w+) *[:=][^=\n(]*\bEscaper\b")


class Routes:
    def __init__(self) -> None:
        self.sources: defaultdict[Stop, list[Stop]] = defaultdict(list)
        # A list or an object, and what is put into it.
        self.fills: list[tuple[Stop, Stop]] = []
        # What becomes Markdown as it is, or leaves the code that is followed.
        self.ends: list[Stop] = []
        # All but those of md-safe, each with whether its result is dropped.
        self.calls: dict[ast.Call, bool] = {}
        self.scopes: dict[ast.AST, Scope] = {}
        # The members that an `__init__` stores.
        self.constructed: set[str] = set()
        # The calls of md-safe.
        self.escaped: set[Stop] = set()

    def add(self, function: Function, scope: Scope, escapers: set[str]) -> None:
        nodes = [it for it in ast.walk(function) if it not in self.scopes]
        self.scopes.update(dict.fromkeys(nodes, scope))
        dropped = {it.value for it in nodes if isinstance(it, ast.Expr)}
        dropped |= {it.value for it in dropped if isinstance(it, ast.Await)}
        for node in nodes:
            if isinstance(node, ast.Call):
                self._add_call(node, node in dropped, escapers)
            elif isinstance(node, ast.expr):
                self.sources[node] += self._parts(node)
            self._add_stores(node)

    def variable(self, node: ast.AST, name: str) -> Stop:
        scope = self.scopes[node]
        return (scope, name) if name in scope.names else name

    def may_bring_text(self, node: Stop) -> bool:
        """By itself, and not through its parts. An escaper may be the wrong one for its place."""
        if not isinstance(node, ast.Call):
            return isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        name = last_name(node.func)
        return name not in _TEMPLATES if node in self.escaped else not hasattr(str, name)

    def result(self, function: Function) -> Stop:
        return function if isinstance(function, ast.Lambda) else function.name

    def _parts(self, node: ast.expr) -> Iterable[Stop]:
        match node:
            case ast.Name(name):
                return [self.variable(node, name)]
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
            if name in ("format", "join", "finish"):
                self.ends += [it for it in call.args[:1] if type(it).__name__ != "TemplateStr"]
        elif name == "Markdown":
            self.ends += call.args
        elif name not in NO_TEXT - {"find", "sum"} and not is_logging(call):
            self.calls[call] = is_dropped

    def of_library(self, call: ast.Call) -> tuple[list[Stop], list[tuple[Stop, Stop]], bool]:
        """For a function that is not followed: what its result may hold, what it may fill, and
        whether it may send its operands anywhere."""
        name, given = last_name(call.func), given_to(call)
        is_method = isinstance(call.func, ast.Attribute)
        receiver = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        # The key only chooses.
        given = given[1:] if name == "get" else given
        is_kept = is_method and not hasattr(str, name) and name != "get"
        is_sent = _SENDING.search(name) or self.calls[call] and name not in _CHANGING
        return (
            [*given, *([receiver] if is_method or not hasattr(builtins, name) else [])],
            [(receiver, it) for it in given if is_kept],
            bool(is_sent),
        )

    def _add_stores(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._store(target, value)
            case (
                ast.AnnAssign(target, _, ast.expr() as value)
                | ast.AugAssign(target, _, value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.AsyncFor(target, value)
                | ast.comprehension(target, value)
                | ast.withitem(value, ast.expr() as target)
            ):
                self._store(target, value)
                # `+=` adds to a list, which may have other names.
                self.fills += [(target, value)] if isinstance(node, ast.AugAssign) else []
            case ast.keyword(str(name), value):
                self.sources[name].append(value)
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant):
                        self.sources[key.value].append(value)
            case ast.Match(subject, cases):
                for it in (it for case in cases for it in ast.walk(case.pattern)):
                    if bound := getattr(it, "name", None) or getattr(it, "rest", None):
                        self.sources[self.variable(node, bound)].append(subject)
            case ast.Raise(ast.expr() as error):
                self.sources[_RAISED].append(error)
            case ast.ExceptHandler(_, str(name)):
                self.sources[self.variable(node, name)].append(_RAISED)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self.sources[self.variable(node, name)].append(name)
                for it in ast.walk(node):
                    if isinstance(it, ast.Return | ast.Yield | ast.YieldFrom) and it.value:
                        self.sources[name].append(it.value)
                    elif name == "__init__" and type(getattr(it, "ctx", None)) is ast.Store:
                        self.constructed.add(getattr(it, "attr", ""))

    def _store(self, target: ast.expr, value: ast.expr) -> None:
        match target:
            case ast.Name(name):
                self.sources[self.variable(target, name)].append(value)
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                self.sources[name].append(value)
                self.fills.append((whole, value))
            case ast.Subscript(whole, key):
                self.fills += [(whole, value), (whole, key)]
            case _:
                for part in ast.iter_child_nodes(target):
                    if isinstance(part, ast.expr):
                        self._store(part, value)


def escapers_in(source: str, tree: ast.AST) -> set[str]:
    """The last names of what holds an `Escaper`, or is used as one."""
    names = {"Escaper", *_ESCAPER.findall(source)}
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(it, "format"), [ast.Constant(str(form)), *_]) if (
                "{" in form
            ):
                names.add(last_name(it))
    return names - {""}
