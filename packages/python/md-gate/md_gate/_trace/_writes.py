"""Which code would write a value into text, as far as its source can tell."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Final

NO_TEXT: Final = frozenset(
    ("abs", "all", "any", "bool", "divmod", "float", "hash", "id", "int", "isinstance", "len")
    + ("ord", "range", "round", "sum", "count", "endswith", "find", "index", "startswith")
    + ("isoformat", "strftime", "timestamp", "total_seconds", "hexdigest")
    + ("strptime", "fromisoformat", "fromtimestamp", "timedelta", "Decimal")
)
# `find` may give an element, and `sum` a list.
NEVER_TEXT: Final = NO_TEXT - {"find", "sum"}
_NUMBERS: Final = {"int", "float", "bool", "decimal", "date", "datetime", "timedelta"}
_HOLDERS: Final = {"none", "optional", "list", "tuple", "set", "sequence", "iterable", "typing"}
_LOGGING: Final = ("debug", "info", "warning", "warn", "error", "exception", "critical", "log")
# The name of a function that is called for what it adds to a page.
_ADDING: Final = re.compile(
    "add|append|extend|insert|write|print|echo|emit|push|put|send|render|format|set"
    "|line|row|cell|text|paragraph|head|section|table|item"
)
_NUMBER_SPEC: Final = re.compile(r"%%|%(\(\w+\))?[-+ #.\d]*[diouxXeEfFgG]")
_BINDING: Final = (ast.MatchAs, ast.MatchStar, ast.ExceptHandler, ast.FunctionDef)
_EXITS: Final = (ast.Return, ast.Yield, ast.YieldFrom, ast.Break, ast.Continue)

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Texts:
    """What is known of the names of one function."""

    def __init__(self, function: Function, outer: "Texts | None", escapers: set[str]) -> None:
        self._escapers = escapers
        nodes = list(ast.walk(function))
        self._returns_value = any(isinstance(it, ast.Return) and it.value for it in nodes)
        self._numbers = {name for node in nodes for name in _numbers_named(node)}
        stores = [it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store]
        stores += [it.arg for it in nodes if isinstance(it, ast.arg)]
        stores += [it.name for it in nodes if isinstance(it, _BINDING) and it.name]
        for node in nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) if _is_fixed(value):
                    stores.remove(name)
        # A module's own names hold no part of the input.
        self._open: set[str] = set(stores).union(outer._open if outer else ()) - self._numbers
        body = [] if isinstance(function, ast.Lambda) else function.body
        calls = [it for it in body if isinstance(it, ast.Assign) and isinstance(it.value, ast.Call)]
        # By name, the first line where it surely takes the result of a call.
        self._results = {ast.unparse(it.targets[0]): it.lineno for it in reversed(calls)}
        self._pages: set[str] = set(outer._pages if outer else ()).union(*map(_pages_named, nodes))
        self._used = {name for node in nodes for name in self._used_as_text(node)}

    def _used_as_text(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                yield from names
            case ast.For(_, used) | ast.Match(used) | ast.withitem(used):
                yield from _names(used)
            case ast.stmt() if self._takes_text(node):
                yield from _names(node)

    def may_be_text(self, node: ast.AST | None) -> bool:
        """Whether `node` may be, or hold, a string that the source does not fix."""
        match node:
            case ast.Name(name):
                return name in self._open
            case ast.Attribute(whole, name):
                return not name.isupper() and self.may_be_text(whole)
            case ast.FormattedValue() | ast.BinOp() if formats_number(node):
                return False
            case ast.Subscript(value) | ast.Starred(value) | ast.FormattedValue(value):
                return self.may_be_text(value)
            case (
                ast.Await(value) | ast.Yield(value) | ast.YieldFrom(value) | ast.NamedExpr(_, value)
            ):
                return self.may_be_text(value)
            case ast.BinOp(left, ast.Add() | ast.Mod(), right):
                is_sum = self._is_number(left) or self._is_number(right)
                return not is_sum and self._any(left, right)
            case ast.IfExp(_, first, second):
                return self._any(first, second)
            case ast.JoinedStr(parts) | ast.BoolOp(_, parts) | ast.List(parts) | ast.Tuple(parts):
                return self._any(*parts)
            case ast.Dict(keys, values):
                return self._any(*keys, *values)
            case ast.ListComp(it) | ast.GeneratorExp(it) | ast.SetComp(it) | ast.DictComp(_, it):
                return self.may_be_text(it)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in NO_TEXT:
                return False
            case ast.Call(function, arguments, keywords) if not self.is_silent(node):
                receiver = function.value if isinstance(function, ast.Attribute) else function
                return self._any(receiver, *arguments, *(it.value for it in keywords))
        return False

    def is_written_by(self, statement: ast.stmt) -> bool:
        match statement:
            # It is only measured, tested or logged.
            case ast.Assign([ast.Name(name)]) if name not in self._used:
                return False
            case ast.Assign([ast.Name(name)], value) if ast.unparse(selected_from(value)) == name:
                return False
            # A cache keeps what a call gave.
            case ast.Assign(
                [ast.Subscript(ast.Attribute() | ast.Name() as store, ast.Name() | ast.Tuple())],
                ast.Call() as call,
            ) if not set(_names(store)) & self._open - {"self"}:
                return builds_text(call)
            # It is tidied before anything can have escaped it.
            case ast.Assign([ast.Name(name)], ast.Call() as call) if self._results.get(
                name, call.lineno
            ) >= call.lineno and set(_names(call)) & self._open == {name}:
                return builds_text(call)
        return self._takes_text(statement)

    def may_be_written_by(self, statement: ast.stmt) -> bool:
        """Whether only a name says that it writes nothing."""
        match statement:
            case ast.Expr(ast.Call(_, arguments, keywords) as call) if not self.is_silent(call):
                return self._any(*arguments, *(it.value for it in keywords))
            case ast.Assign([ast.Name(name)], value) if name in self._numbers:
                return self.may_be_text(value)
        return False

    def _takes_text(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Expr(ast.Call(_, arguments, keywords) as call):
                # A list that gains a constant is no value.
                given = [*arguments, *(it.value for it in keywords if it.arg != "file")]
                receiver, _, name = ast.unparse(call.func).rpartition(".")
                is_local = not receiver or bool(set(_names(call.func)) & self._open)
                adds = (is_local and _ADDING.search(name.lower())) or set(
                    _names(call)
                ) & self._pages
                return (
                    bool(adds)
                    and not self.is_silent(call)
                    and (receiver == "self" or self._any(*given))
                )
            # An MCP server logs through its context.
            case ast.Expr(
                ast.Await(ast.Call(ast.Attribute(ast.Name("ctx" | "context"), name)))
            ) if name in _LOGGING:
                return False
            case ast.AugAssign(target) | ast.Assign([target]) if self._is_number(target):
                return False
            case ast.Expr() | ast.Return() | ast.Assign() | ast.AugAssign() | ast.AnnAssign():
                return self.may_be_text(statement.value)
        return False

    def is_silent(self, call: ast.Call) -> bool:
        """Whether it only logs, or is a template of md-safe."""
        match call:
            case _ if any(self._is_trusted(it) for it in ast.walk(call)):
                return False
            case ast.Call(ast.Name("print"), _, keywords):
                files = [ast.unparse(it.value) for it in keywords if it.arg == "file"]
                return "stderr" in files[0] if files else self._returns_value
            case ast.Call(ast.Attribute(ast.Name(name), "format"), [template, *_]) if (
                name in self._escapers and not self.may_be_text(template)
            ):
                return True
            case ast.Call(ast.Attribute(_, "format"), [ast.Constant(str(template)), *_]):
                return "{" in template
            case ast.Call(ast.Attribute(_, "format"), [template]):
                return type(template).__name__ == "TemplateStr"
        return is_logging(call)

    def _is_trusted(self, node: ast.AST) -> bool:
        match node:
            case ast.Call(ast.Name("Markdown") | ast.Attribute(_, "Markdown"), [text]):
                return self.may_be_text(text)
        return False

    def _any(self, *nodes: ast.AST | None) -> bool:
        return any(map(self.may_be_text, nodes))

    def _is_number(self, node: ast.AST) -> bool:
        match node:
            case ast.Constant(int() | float()):
                return True
            case ast.Name(name):
                return name in self._numbers
        return False


def is_logging(call: ast.Call) -> bool:
    match call:
        case ast.Call(ast.Attribute(receiver, name)) if name in _LOGGING:
            return any(it in ast.unparse(receiver).lower() for it in ("log", "warnings"))
        case ast.Call(ast.Attribute(ast.Attribute(_, "stderr"))):
            return True
    return False


def formats_number(node: ast.AST) -> bool:
    """Whether it would raise for text."""
    match node:
        case ast.FormattedValue(_, _, ast.JoinedStr([*_, ast.Constant(str(spec))])):
            return spec.endswith(tuple("bdefgnox%,_"))
        case ast.BinOp(
            ast.Constant(str(form))
            | ast.Call(ast.Name("_" | "gettext"), [ast.Constant(str(form))]),
            ast.Mod(),
        ):
            return "%" not in _NUMBER_SPEC.sub("", form)
    return False


def builds_text(node: ast.AST) -> bool:
    match node:
        case ast.JoinedStr() | ast.BinOp(_, ast.Add() | ast.Mod()):
            return True
        case ast.Call(ast.Attribute(_, "format" | "format_map" | "join" | "substitute")):
            return True
    return False


def first_that_only_raises(block: Sequence[ast.stmt]) -> int:
    """The index from which `block` can only end in a `raise`, or else its length."""
    start = len(block)
    if block and (isinstance(block[-1], ast.Raise) or _is_exit(block[-1])):
        while start and not any(isinstance(it, _EXITS) for it in ast.walk(block[start - 1])):
            start -= 1
    return start


def is_empty_collection(node: ast.expr) -> bool:
    return ast.unparse(node) in ("[]", "{}", "()", "set()")


def leaves(block: Sequence[ast.stmt]) -> bool:
    return isinstance(block[-1], ast.Return | ast.Raise | ast.Break | ast.Continue)


def _is_exit(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("sys"), "exit"))):
            return True
    return False


def _pages_named(node: ast.AST) -> set[str]:
    """The names that text is gathered in."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "write" | "getvalue")):
            return set() if name.isupper() else {name}
        case ast.Call(ast.Attribute(_, "join"), [ast.Name(name)]):
            return {name}
    return set()


def selected_from(node: ast.expr) -> ast.expr:
    """The list that `node` only filters or sorts, or else itself."""
    match node:
        case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(each), items)]) if (
            item == each
        ):
            return selected_from(items)
        case ast.Call(ast.Name("sorted" | "reversed" | "list" | "filter"), [*_, items]):
            return selected_from(items)
    return node


def _names(node: ast.AST) -> Iterator[str]:
    return (it.id for it in ast.walk(node) if isinstance(it, ast.Name) and type(it.ctx) is ast.Load)


def _is_fixed(node: ast.AST) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_fixed(node.body) and _is_fixed(node.orelse)
    return isinstance(node, ast.Constant)


def _is_of_numbers(annotation: ast.expr) -> bool:
    words = set(re.findall(r"\w+", ast.unparse(annotation).lower()))
    return bool(words & _NUMBERS) and words <= _NUMBERS | _HOLDERS


def _numbers_named(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.arg(name, ast.expr() as kind) | ast.AnnAssign(ast.Name(name), kind) if (
            _is_of_numbers(kind)
        ):
            yield name
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
            for target, value in zip(names, values, strict=False):
                yield from _numbers_named(ast.Assign([target], value))
        case ast.Assign([_, _, *_] as names, value):
            for target in names:
                yield from _numbers_named(ast.Assign([target], value))
        case (
            ast.Assign([ast.Name(name)], ast.Constant(int() | float()))
            | ast.Assign([ast.Name(name)], ast.Call(ast.Name("len" | "sum" | "int" | "round")))
            | ast.Assign([ast.Name(name)], ast.BinOp(_, ast.Sub() | ast.Div() | ast.FloorDiv()))
            | ast.Assign([ast.Name(name)], ast.Compare())
            | ast.For(ast.Name(name), ast.Call(ast.Name("range")))
            | ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("enumerate")))
        ):
            yield name
