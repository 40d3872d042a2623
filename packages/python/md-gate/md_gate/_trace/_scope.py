"""Where the variables of a function get their values, as far as its source can tell."""

import ast
import dataclasses
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from ._values import Path
from ._writes import (
    NEVER_TEXT,
    Function,
    builds_text,
    formats_number,
    is_empty_collection,
    is_logging,
    selected_from,
)

# What the source cannot account for, and what a call fetches from elsewhere.
UNKNOWN: Final[Path] = ("?",)
FETCHED: Final[Path] = ("()",)
# Starts the path of a call's result. The call's index in its scope follows.
CALLED: Final = "("
# Stands for any attribute of `self`.
ANY_MEMBER: Final = "."

_RESULTS: Final = (ast.Return, ast.Yield, ast.YieldFrom)
_SELF: Final[Path] = ("self",)
_PURE: Final = {*dir(str), "str", "repr", "list", "tuple", "sorted", "items", "keys", "values"}
_ADDING: Final = ("add", "append", "extend", "insert", "setdefault", "update", "write")


@dataclasses.dataclass(eq=False)
class Value:
    """An expression, by the paths that it reads."""

    scope: "Scope"
    paths: tuple[Path, ...]
    # It is its one path, and nothing more.
    is_alias: bool = False


@dataclasses.dataclass(eq=False)
class Store:
    """One place that puts values into a variable, or into a member such as `.title`."""

    values: list[Value]
    # It adds to an object, and binds no name.
    is_fill: bool = False


@dataclasses.dataclass
class Site:
    """A call."""

    name: str
    lines: range
    receiver: Value | None
    # `None` if one is spread.
    arguments: list[Value] | None
    keywords: dict[str, Value]
    # All that it is given, but for what is in `keywords`.
    unnamed: Value


@dataclasses.dataclass
class Entry:
    """How a function takes its arguments."""

    scope: "Scope"
    name: str
    lines: range
    parameters: dict[str, Store]
    positional: list[str]
    starred: list[str]
    is_method: bool
    # What it hands to anything but its own variables.
    handed: list[Value]
    results: Value
    takes_class: bool
    is_template: bool = False

    def is_called_by(self, site: Site) -> bool:
        if self.is_template:
            return site.name == "render"
        if self.name == "__init__" and site.name[:1].isupper():
            return True
        # `Base.row(self, it)` passes one more argument.
        is_bound = site.receiver and not str([*site.receiver.paths, " "][0][-1])[:1].isupper()
        return site.name == self.name and bool(is_bound or self.takes_class or not self.is_method)

    def given(self, name: str, site: Site) -> list[Value]:
        """What the parameter `name` takes at `site`."""
        if self.is_template:
            return [site.unnamed] if name == "context" else []
        if self.is_method and [name] == self.positional[:1]:
            return [site.receiver] if site.receiver and site.name == self.name else []
        if name in self.starred:
            return [Value(it.scope, it.paths) for it in (site.unnamed, *site.keywords.values())]
        if name in site.keywords:
            return [site.keywords[name]]
        if site.arguments is None:
            return [site.unnamed]
        pairs = zip(self.positional[self.is_method :], site.arguments, strict=False)
        return [value for it, value in pairs if it == name]


class Scope:
    """An outermost function. Those inside it share its names."""

    # Its members are stored by their own names, so of itself nothing is known.
    WHOLE = "self"

    def __init__(self, function: Function, file: str, helpers: Mapping[str, "Scope"]) -> None:
        """`helpers` will be the plain functions of its module."""
        self.file, self._helpers = file, helpers
        self._function, nodes = function, list(ast.walk(function))
        self.nodes = nodes
        self._parameters = {it.arg for it in nodes if isinstance(it, ast.arg)}
        self._read = {
            it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Load
        }
        self.names = _bound(nodes)
        self.stores: defaultdict[str, list[Store]] = defaultdict(list)
        # By the name or the parameter that stands there.
        self.store_at: dict[ast.AST, Store] = {}
        self.sites: list[Site] = []
        # A call or a target, its first name, and what is handed to it.
        self.handed: list[tuple[ast.AST, str, Value]] = []
        # What it stores in the names of a module.
        self.kept: list[Value] = []
        self._chosen: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._dropped = {it.value for it in nodes if isinstance(it, ast.Expr)}
        # Each call of a plain name or of a `.method` of `self`: that name, and its operands.
        self._calls: list[tuple[str, tuple[Path, ...]]] = []
        # An object that is made for one call has no name here, by which it could be filled.
        calls = (it for it in nodes if isinstance(it, ast.Call))
        self._lent = {
            it
            for call in calls
            if getattr(call.func, "attr", "") not in _ADDING
            for it in given_to(call)
            if isinstance(it, ast.Call) and last_name(it.func)[:1].isupper()
        }
        # One that stands in for an argument is a default.
        for it in nodes:
            match it:
                case ast.BoolOp(ast.Or(), [ast.Name(name), ast.Call() as default]) if (
                    name in self._parameters
                ):
                    self._lent.add(default)
        self._plain_lists = _plain_lists(nodes)
        self._tables = _tables(nodes) - self._parameters
        for node in nodes:
            self._note(node)
        self._results = self._results_in(nodes).paths

    def path(self, node: ast.AST | None) -> Path | None:
        match node:
            case ast.Name(name):
                return (name,)
            case ast.Attribute(whole, step) | ast.Subscript(
                whole, ast.Constant(str() | int() as step)
            ) if path := self.path(whole):
                return (*path, step)
        return None

    def value(self, *nodes: ast.AST) -> Value:
        paths = tuple(dict.fromkeys(it for node in nodes for it in self._paths(node)))
        return Value(self, paths, len(nodes) == 1 and paths == (self.path(nodes[0]),))

    def _results_in(self, nodes: list[ast.AST]) -> Value:
        results = (it.value for it in nodes if isinstance(it, _RESULTS) and it.value)
        return Value(self, self.value(*results).paths)

    def method_of(self, call: Path) -> str | None:
        name = self._calls[int(call[1])][0]
        return name[1:] if name.startswith(".") else None

    def result_of(self, call: Path) -> Value:
        """A function that picks an icon for a value does not write that value."""
        name, operands = self._calls[int(call[1])]
        helper = None if name in self.names else self._helpers.get(name)
        if helper is None or helper._may_give_argument:
            return Value(self, operands)
        return Value(helper, helper._results)

    @functools.cached_property
    def _may_give_argument(self) -> bool:
        """In its result, or by an effect."""
        is_filling = any(it.is_fill for stores in self.stores.values() for it in stores)
        if is_filling or self.kept or any(not isinstance(it, ast.Constant) for it in self._dropped):
            return True
        paths = list(self._results)
        for path in paths:
            if path[0] in self._parameters:
                return True
            if path[0] == CALLED:
                sources: Iterable[Path] = self._calls[int(path[1])][1]
            else:
                stores = self.stores.get(str(path[0]), ())
                sources = (it for store in stores for value in store.values for it in value.paths)
            paths += set(sources).difference(paths)
        return False

    def entry(self, function: Function, is_method: bool) -> Entry:
        given, decorators = function.args, getattr(function, "decorator_list", [])
        positional = [*given.posonlyargs, *given.args]
        starred = [it for it in (given.vararg, given.kwarg) if it]
        first = min(it.lineno for it in (function, *decorators))
        nodes = self.nodes if function is self._function else list(ast.walk(function))
        named = [*positional, *starred, *given.kwonlyargs]
        inside, own = set(nodes), _bound(nodes) - {it.arg for it in named}
        return Entry(
            self,
            getattr(function, "name", "<lambda>"),
            range(first, (function.end_lineno or first) + 1),
            {it.arg: self.store_at[it] for it in named if it in self.store_at},
            [it.arg for it in positional],
            [it.arg for it in starred],
            is_method and "staticmethod" not in map(ast.unparse, decorators),
            [it for at, root, it in self.handed if at in inside and root not in own],
            self._results_in(nodes if is_method else []),
            "classmethod" in map(ast.unparse, decorators),
        )

    def written_by(self, node: ast.AST) -> Value:
        """A builder holds the page so far, but only what it is given is new."""
        match node:
            case ast.Call(ast.Attribute(page, name), [_, *_] as given) if (
                node in self._dropped
                and (name.startswith(_ADDING) or any(map(builds_text, given)))
                and self.path(page) != _SELF
            ):
                return self.value(*given_to(node), *([page] if isinstance(page, ast.Call) else []))
        return self.value(node)

    def method_repeated_by(self, node: ast.AST) -> str | None:
        """The name of a method of `self` that it calls for its effect, with only flags."""
        match node:
            case ast.Call(ast.Attribute(ast.Name("self"), name)) if node in self._dropped:
                flags = (isinstance(getattr(it, "value", 0), bool) for it in given_to(node))
                return name if all(flags) else None
        return None

    def chooser_of(self, node: ast.AST) -> list[Store]:
        """The variable that takes `node`, if all that it ever takes are parts of one other."""
        for name, options in self._chosen.items():
            if node in options and name not in self._parameters:
                paths = [
                    self.path(selected_from(it)) for it in options if not is_empty_collection(it)
                ]
                if len({it and it[0] for it in paths} - {name}) == 1 and all(paths):
                    return self.stores[name]
        return []

    def _note(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign(target, value)
            case (
                ast.AnnAssign(target, _, ast.expr() as value)
                | ast.AugAssign(target, _, value)
                | ast.NamedExpr(target, value)
            ):
                self._assign(target, value)
            case (
                ast.For(target, items)
                | ast.AsyncFor(target, items)
                | ast.comprehension(target, items)
            ):
                self._bind(target, Value(self, self.value(items).paths))
            case ast.withitem(manager, target):
                self._drop(manager)
                if target:
                    self._bind(
                        target,
                        Value(
                            self, (UNKNOWN,) if _is_fresh(manager) else self.value(manager).paths
                        ),
                    )
            case ast.Expr(ast.Await(call) | call):
                self._drop(call)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                self._note_call(node, name)
            case ast.arguments(only, others, starred, named, named_defaults, rest, defaults):
                usual = self.value(*defaults, *filter(None, named_defaults))
                for parameter in filter(None, (*only, *others, starred, *named, rest)):
                    self._store(parameter.arg, parameter, Value(self, usual.paths))
            case ast.Lambda(parameters, body):
                # Whatever it is given to calls it.
                for it in ast.walk(parameters) if node is not self._function else ():
                    if isinstance(it, ast.arg):
                        self._store(it.arg, None, Value(self, (UNKNOWN,)))
                for effect in _effects(body):
                    self._drop(effect)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                own = {it.arg for it in ast.walk(node) if isinstance(it, ast.arg)}
                names = dict.fromkeys(it.id for it in ast.walk(node) if isinstance(it, ast.Name))
                self._store(name, None, Value(self, tuple((it,) for it in names if it not in own)))
            case (
                ast.MatchAs(_, str(name))
                | ast.MatchStar(str(name))
                | ast.MatchMapping(_, _, str(name))
                | ast.ExceptHandler(_, str(name))
            ):
                self._store(name, None, Value(self, (UNKNOWN,)))

    def _note_call(self, call: ast.Call, name: str) -> None:
        receiver = getattr(call.func, "value", None)
        spread = [it.value for it in call.keywords if it.arg is None]
        is_spread = spread or any(isinstance(it, ast.Starred) for it in call.args)
        site = Site(
            name,
            range(call.lineno, (call.end_lineno or call.lineno) + 1),
            Value(self, (_SELF,), True)
            if self.path(receiver) == _SELF
            else receiver and self.value(receiver),
            None if is_spread else [self.value(it) for it in call.args],
            {it.arg: self.value(it.value) for it in call.keywords if it.arg},
            Value(self, self.value(*call.args, *spread).paths),
        )
        self.sites.append(site)
        if receiver and name in _ADDING:
            self._keep(receiver, self.value(*given_to(call)))

    def _assign(self, target: ast.expr, node: ast.expr) -> None:
        value, name = self.value(node), getattr(target, "id", None)
        # Other code can fill it under another name.
        if _is_fresh(node) and name not in self._parameters and name not in self._plain_lists:
            value = Value(self, (UNKNOWN,))
        if name:
            self._chosen[name] += _options(node)
        if name in self.names - self._read:
            self._drop(node)
        self._bind(target, value)

    def _bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._store(name, target, value)
                if name in self.names:
                    return
                self.kept.append(value)
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._bind(
                        getattr(part, "value", part) if isinstance(part, ast.Starred) else part,
                        Value(self, value.paths),
                    )
                return
            case ast.Subscript(_, key):
                self._keep(target, Value(self, value.paths + self.value(key).paths))
            case _:
                self._keep(target, value)
        self.handed.append((target, _root(target), value))

    def _drop(self, call: ast.expr) -> None:
        """A call that is made for its effect may put what it is given into any of its operands."""
        if not isinstance(call, ast.Call) or is_logging(call):
            return
        given = given_to(call)
        receiver = getattr(call.func, "value", None)
        if receiver and self.path(receiver) != _SELF:
            self._fill(receiver, self.value(*given))
        self.handed.append((call, _root(call), self.value(call.func, *given)))
        for it in given if getattr(call.func, "attr", "") not in _ADDING else []:
            if it is given[0] or getattr(it, "id", None) in self.names - self._parameters:
                self._fill(
                    it, self.value(call.func, *(other for other in given if other is not it))
                )

    def _keep(self, target: ast.expr, value: Value) -> None:
        self._fill(target, value)
        if _root(target) not in self.names:
            self.kept.append(value)

    def _fill(self, target: ast.expr, value: Value) -> None:
        """What goes into `a.b.c` is also in `a`, and in the `b` and the `c` of any other name."""
        store = Store([Value(self, value.paths)], is_fill=True)
        match target:
            case ast.Name("self") | ast.Attribute(_, "__dict__"):
                self.stores[ANY_MEMBER].append(store)
            case ast.Name(name):
                self.stores[name].append(store)
            case ast.Attribute(whole, step) | ast.Subscript(whole, ast.Constant(step)):
                self.stores[f".{step!s}"].append(store)
                if self.path(whole) != _SELF:
                    self._fill(whole, value)
            case (
                ast.Subscript(whole)
                | ast.Call(ast.Attribute(whole))
                | ast.Call(ast.Name("vars"), [whole])
            ):
                self._fill(whole, value)

    def _store(self, name: str, node: ast.AST | None, value: Value) -> None:
        self.stores[name].append(store := Store([value]))
        if node:
            self.store_at[node] = store

    def _paths(self, node: ast.AST) -> Iterator[Path]:
        inner = list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(self.WHOLE):
                yield UNKNOWN
            case ast.expr() if path := self.path(node):
                yield path
                return
            case ast.Compare() | ast.UnaryOp():
                return
            case ast.FormattedValue() | ast.BinOp() if formats_number(node):
                return
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in NEVER_TEXT:
                return
            case ast.IfExp(_, first, second):
                inner = [first, second]
            case (
                ast.Subscript(part)
                | ast.ListComp(part)
                | ast.SetComp(part)
                | ast.GeneratorExp(part)
            ):
                inner = [part]
            case ast.BinOp(ast.Constant(str()), ast.Mult()):
                return
            # The key only chooses.
            case ast.Call(ast.Attribute(table, "get"), [_, *default]) if self._is_table(table):
                inner = [table, *default]
            case ast.Call(function):
                name = last_name(function)
                inner = [getattr(function, "value", function), *given_to(node)]
                if name not in _PURE:
                    # It may be a builder, which other code fills.
                    is_made = isinstance(function, ast.Name) or name[:1].isupper()
                    is_builder = is_made and not given_to(node) and node not in self._lent
                    yield UNKNOWN if is_builder else FETCHED
                is_own = isinstance(function, ast.Attribute) and self.path(inner[0]) == _SELF
                if is_own or isinstance(function, ast.Name):
                    name, inner = (f".{name}", inner[1:]) if is_own else (name, inner)
                    operands = tuple(path for it in inner for path in self._paths(it))
                    self._calls.append((name, operands))
                    yield (CALLED, len(self._calls) - 1)
                    return
        for it in inner:
            yield from self._paths(it)

    def _is_table(self, node: ast.expr) -> bool:
        name = last_name(node)
        is_local = isinstance(node, ast.Name) and name in self._tables
        return isinstance(node, ast.Dict) or name.isupper() or is_local


def _tables(nodes: list[ast.AST]) -> set[str]:
    """The names that are given a dict where they stand."""
    names = set()
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Dict()) | ast.AnnAssign(
                ast.Name(name), _, ast.Dict()
            ):
                names.add(name)
    return names


def _plain_lists(nodes: list[ast.AST]) -> set[str]:
    """The lists of texts that have no other name."""
    uses: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(use, "append"), [ast.Constant() | ast.JoinedStr()]):
                uses.add(use)
            case ast.Call(ast.Attribute(ast.Constant(), "join") | ast.Name("len"), [use]):
                uses.add(use)
            case ast.If(use) | ast.IfExp(use) | ast.Assign([use], ast.List([])):
                uses.add(use)
    names = [it for it in nodes if isinstance(it, ast.Name)]
    return {it.id for it in names} - {it.id for it in names if it not in uses}


def last_name(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


def _root(node: ast.AST) -> str:
    inner = getattr(node, "value", getattr(node, "func", None))
    return _root(inner) if isinstance(inner, ast.AST) else getattr(node, "id", "")


def given_to(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(it.value for it in call.keywords)]


def _effects(body: ast.expr) -> list[ast.expr]:
    """A lambda has no statements, so it writes `store(it) or page()`."""
    match body:
        case ast.BoolOp(_, [*first, _]) | ast.Subscript(ast.Tuple(first) | ast.List(first)):
            return [*first]
    return []


def _options(node: ast.expr) -> list[ast.expr]:
    return [*_options(node.body), *_options(node.orelse)] if isinstance(node, ast.IfExp) else [node]


def _is_fresh(node: ast.AST | None) -> bool:
    parts = [*getattr(node, "elts", ()), *(node.values if isinstance(node, ast.Dict) else ())]
    return (isinstance(node, ast.expr) and is_empty_collection(node)) or any(map(_is_fresh, parts))


def _bound(nodes: list[ast.AST]) -> set[str]:
    names = {it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store}
    names |= {it.arg for it in nodes if isinstance(it, ast.arg)}
    names |= {getattr(it, "name", None) or "" for it in nodes[1:]}
    return names.difference(*(it.names for it in nodes if isinstance(it, ast.Global)))
