"""Rewrites the functions of a module, so that they tell a `Watcher` what they do."""

import ast
import contextlib
import copy
import re
from collections.abc import Iterator, Sequence
from typing import Any, Final

from ._record import Point
from ._scope import Scope, Store
from ._values import Path
from ._watcher import TELLING
from ._writes import (
    Function,
    Texts,
    builds_text,
    first_that_only_raises,
    is_empty_collection,
    leaves,
)

# Stands for the watcher until the code is compiled, so that the user's module gains no name.
WATCHER: Final = "<md-gate's watcher>"
NO_POINT: Final = -1
_PRAGMA: Final = re.compile(r"#\s*pragma[:\s]?\s*no\s*cover", re.IGNORECASE)
_ADDING: Final = ("append", "write")
_LONGEST_CONDITION: Final = 100


def hook(name: str, at: ast.AST, *given: object) -> ast.Call:
    arguments: list[Any] = [it if isinstance(it, ast.AST) else ast.Constant(it) for it in given]  # type: ignore[arg-type]
    return ast.copy_location(ast.Call(_of_watcher(name), arguments, []), at)


def _of_watcher(name: str, key: ast.expr | None = None) -> ast.expr:
    member = ast.Attribute(ast.Constant(WATCHER), name, ast.Load())
    return ast.Subscript(member, key, ast.Load()) if key else member


def _ran(at: ast.AST, point: int) -> ast.Call:
    return hook("ran", at, _of_watcher("points", ast.Constant(point)))


class Rewriter(ast.NodeTransformer):
    """Code outside any function is left as it is."""

    def __init__(self, file: str, source: str, is_quiet: bool) -> None:
        self.points: list[Point] = []
        self.stores: list[Store] = []
        self._file, self._lines = file, source.split("\n")
        self._scope: Scope | None = None
        self._methods: set[ast.AST] = set()
        self._class: ast.ClassDef | None = None
        self._outermost: set[ast.AST] = set()
        self._helpers: dict[str, Scope] = {}
        self._parent: Point | None = None
        self._function: Point | None = None
        self._texts: Texts | None = None
        self._escapers = set(re.findall(r"(?m)^(\w+)\b.*= *(?:md_safe\.)?Escaper\(", source))
        self._is_quiet = is_quiet

    def scope_of(self, function: Function) -> Scope:
        scope = Scope(function, self._file, self._helpers)
        if function in self._outermost and isinstance(function, ast.FunctionDef):
            self._helpers.update({} if function.decorator_list else {function.name: scope})
        return scope

    def line_of(self, node: Any) -> int:
        return int(node.lineno)

    def source_line(self, node: ast.AST) -> str:
        return "".join(self._lines[self.line_of(node) - 1 :][:1]).strip()

    def text_of(self, node: ast.AST, form: str = "{}") -> str:
        if form == "not ({})" and isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.text_of(node.operand)
        return form.format(ast.unparse(node)[:_LONGEST_CONDITION])

    def point(self, kind: str, node: ast.AST, text: str) -> int:
        kind = "quiet" if kind == "write" and self._is_quiet else kind
        parent = None if kind == "function" else self._parent
        point = Point(kind, self.line_of(node), text, parent, self._file)
        (point if parent is None else self._function or point).members.append(point)
        self.points.append(point)
        if kind == "write" and self._scope:
            point.value, point.chooser = self._scope.written_by(node), self._scope.chooser_of(node)
            point.span = Point.span_of(node)
            if name := self._scope.method_repeated_by(node):
                point.method = self._class, name
        return len(self.points) - 1

    def visit(self, node: ast.AST) -> Any:
        if self._texts is None and not isinstance(node, Function | ast.ClassDef):
            self._outermost.update(node.body if isinstance(node, ast.Module) else ())
            return self.generic_visit(node)
        if not (builds_text(node) and self.may_be_text(node)):
            return super().visit(node)
        at = self.point("quiet", node, self.source_line(node))
        return hook("wrote", node, at, super().visit(node))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        with self._inside(node, node.name) as at, self._excused(node.lineno, node.body[0]):
            start = [
                ast.Expr(hook("entered", node.body[0], at)),
                *self._bound(node.body[0], node.args),
            ]
            node.body = [*start, *self._block(node.body)]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        with self._inside(node, "lambda") as at:
            node.body = _after(hook("entered", node, at), self._value(node.body))
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer, self._texts, self._class = (self._texts, self._class), None, node
        self._methods.update(node.body)
        self.generic_visit(node)
        self._texts, self._class = outer
        return node

    def visit_Raise(self, node: ast.AST) -> ast.AST:
        return node

    visit_Assert = visit_Raise

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.value = node.value and self.visit(node.value)
        return node

    def visit_If(self, node: ast.If | ast.While) -> ast.AST:
        yes, no = self.text_of(node.test), self.text_of(node.test, "not ({})")
        last_line, node.test = node.body[-1].end_lineno or 0, self.test(node.test)
        node.body = self._arm(yes, node.lineno, node.body)
        if node.orelse:
            is_elif = isinstance(node.orelse[0], ast.If) and len(node.orelse) == 1
            header = node.orelse[0].lineno + 1 if is_elif else last_line + 1
            node.orelse = self._arm(no, header, node.orelse)
        return node

    visit_While = visit_If

    def visit_For(self, node: ast.For | ast.AsyncFor) -> ast.AST:
        condition = self.text_of(node.iter, "for … in {}")
        node.iter = self._loop(node.iter)
        node.body = self._bound(node.body[0], node.target) + self._arm(
            condition, node.lineno, node.body
        )
        node.orelse = self._block(node.orelse)
        return node

    visit_AsyncFor = visit_For

    def visit_With(self, node: ast.With | ast.AsyncWith) -> ast.AST:
        with self._excused(node.lineno, node.body[0]):
            node.items, node.body = list(map(self.visit, node.items)), self._block(node.body)
        return node

    visit_AsyncWith = visit_With

    def visit_Try(self, node: Any) -> Any:
        with self._excused(node.lineno, node.body[0]):
            node.body = self._block(node.body)
        for it in node.handlers:
            it.body = self._arm(
                self.text_of(it.type, "except {}") if it.type else "except", it.lineno, it.body
            )
        node.orelse, node.finalbody = self._block(node.orelse), self._block(node.finalbody)
        return node

    visit_TryStar = visit_Try

    def visit_Match(self, node: ast.Match) -> ast.AST:
        subject, cases = self.text_of(node.subject), []
        for it in node.cases:
            wants = _constants(it.pattern, ())
            cases.append(
                tuple(
                    (self.point("test", it.pattern, f"{subject} {path}"), path, options)
                    for path, options in wants
                )
            )
            it.guard = it.guard and self.test(it.guard)
            it.body = self._arm(self.text_of(it.pattern, "case {}"), it.pattern.lineno, it.body)
        node.subject = hook("subject", node.subject, self.visit(node.subject), tuple(cases))
        return node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        yes, no = self.text_of(node.test), self.text_of(node.test, "not ({})")
        node.test = self.test(node.test)
        with self.quiet(_chooses_collection(node.body, node.orelse)):
            node.body = self._value_arm(yes, node.body)
            node.orelse = self._value_arm(no, node.orelse)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        is_or, first, rest = isinstance(node.op, ast.Or), node.values[0], node.values[1:]
        condition = self.text_of(first, "not ({})" if is_or else "{}")
        later = rest[0] if len(rest) == 1 else ast.copy_location(ast.BoolOp(node.op, rest), rest[0])
        if is_or and self.may_be_text(first):
            # It is written only if it is not blank.
            at = self.point("test", first, self.text_of(first))
            tested: ast.expr = hook("truth", first, at, self.visit(first))
        else:
            tested = self.test(first)
        at = self.point("test", later, self.text_of(later))
        node.values = [tested, hook("flag", later, at, self._value_arm(condition, later))]
        return node

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> ast.AST:
        last = node.generators[-1]
        condition = (
            self.text_of(last.ifs[-1]) if last.ifs else self.text_of(last.iter, "for … in {}")
        )
        for it in node.generators:
            it.iter, it.ifs = self._loop(it.iter), list(map(self.test, it.ifs))
        if isinstance(node, ast.DictComp):
            node.value = self._value_arm(condition, node.value)
        else:
            # To pass an item on is only to filter.
            with self.quiet(isinstance(node.elt, ast.Name)):
                node.elt = self._value_arm(condition, node.elt)
        return node

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides, text = [node.left, *node.comparators], self.text_of(node)
        # The middle of a chain is worked out twice.
        if any(
            isinstance(it, ast.NamedExpr | ast.Await | ast.Yield)
            for side in sides[1:-1]
            for it in ast.walk(side)
        ):
            return self.generic_visit(node)
        each: list[ast.expr] = []
        for left, right, op in zip(sides, sides[1:], node.ops, strict=False):
            operands = [self.visit(copy.deepcopy(it)) for it in (left, right)]
            each.append(
                hook("compare", node, self.point("test", node, text), *operands, type(op).__name__)
            )
        return each[0] if len(each) == 1 else ast.copy_location(ast.BoolOp(ast.And(), each), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if not isinstance(node.ctx, ast.Load) or any(
            isinstance(it, ast.Slice) for it in ast.walk(node.slice)
        ):
            return self.generic_visit(node)
        at = self.lookup(node, node.slice)
        return hook("item", node, at, self.visit(node.value), self.visit(node.slice))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        # A sum of many parts builds one string.
        left: Any = node.left
        node.left = (self.visit_BinOp if isinstance(left, ast.BinOp) else self.visit)(left)
        node.right = self.visit(node.right)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        node.value = self.visit(node.value)
        return node

    visit_Interpolation = visit_FormattedValue

    def visit_Call(self, node: ast.Call, is_tested: bool = False) -> ast.expr:
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        at = NO_POINT
        if name in ("get", "pop") and node.args:
            at = self.lookup(node, node.args[0])
        elif name == "getattr" and len(node.args) > 1:
            at = self.lookup(node, node.args[1])
        elif is_tested or name in TELLING:
            at = self.point("test", node, self.text_of(node))
        with self.quiet(self._texts is not None and self._texts.is_silent(node)):
            node.func = self.visit(node.func)
            node.args = [self._argument(name, it) for it in node.args]
            for it in node.keywords:
                with self.quiet(it.arg == "key"):
                    it.value = self._argument(name, it.value)
        is_spread = any(it.arg is None for it in node.keywords)
        if not (is_tested or is_spread or name in TELLING):
            return node
        call = hook("call", node, at, is_tested, node.func, *node.args)
        call.keywords = node.keywords
        return call

    def lookup(self, node: ast.AST, key: ast.AST) -> int:
        return (
            NO_POINT
            if isinstance(key, ast.Constant)
            else self.point("test", node, self.text_of(node))
        )

    def test(self, node: ast.expr) -> ast.expr:
        """`node`, whose truth is asked for."""
        with self.quiet(True):
            return self._tested(node)

    def _tested(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp(_, operands):
                node.values = list(map(self.test, operands))
                return node
            case ast.UnaryOp(ast.Not(), operand):
                node.operand = self.test(operand)
                return node
            case ast.Compare() | ast.Constant():
                return self.visit(node)  # type: ignore[no-any-return]
            case ast.Call(ast.Attribute(_, name)) if name not in ("get", "pop", "strip", "lower"):
                return self.visit_Call(node, is_tested=True)
            case ast.Call(ast.Name(name), [_, *_]) if name not in (
                "len",
                "any",
                "all",
                "bool",
                "hasattr",
            ):
                return self.visit_Call(node, is_tested=True)
        return hook("truth", node, self.point("test", node, self.text_of(node)), self.visit(node))

    def _argument(self, function: str, node: ast.expr) -> Any:
        match node:
            case ast.Lambda(_, body):
                # It may be the formatter, in a test that is not itself traced.
                with self._below(self.point("arm", body, f"{function}(lambda …)")) as at:
                    self.points[at].entry = self._scope.entry(node, False) if self._scope else None
                    node.body = _after(hook("entered", body, at), self._value(body))
                return node
            case ast.GeneratorExp(item, loops) if function in ("any", "all"):
                for it in loops:
                    it.iter, it.ifs = self._loop(it.iter), list(map(self.test, it.ifs))
                node.elt = self.test(item)
                return node
            case ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call() if function in _ADDING:
                # It may be a line of its own.
                at = self.point("quiet", node, self.source_line(node))
                return hook("passed_on", node, at, self.visit(node))
        return self.visit(node)

    def _loop(self, items: ast.expr) -> ast.expr:
        at = self.point("test", items, self.text_of(items))
        # The loop's body writes the items, wherever they come from.
        with self.quiet(True):
            return hook("loop", items, at, self.visit(items))

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        raising, parent, rewritten = first_that_only_raises(block), self._parent, []
        for index, statement in enumerate(block):
            is_guard = (
                isinstance(statement, ast.If) and not statement.orelse and leaves(statement.body)
            )
            condition = self.text_of(statement.test, "not ({})") if is_guard else ""  # type: ignore[attr-defined]
            with self.quiet(index >= raising):
                rewritten.append(self.statement(statement))
            if isinstance(statement, ast.Assign):
                rewritten += self._bound(statement, *statement.targets)
            elif isinstance(statement, ast.AugAssign | ast.AnnAssign) and statement.value:
                rewritten += self._bound(statement, statement.target)
            # What follows is its `else`.
            if is_guard and index + 1 < len(block):
                at = self.point("arm", block[index + 1], condition)
                rewritten.append(ast.Expr(_ran(block[index + 1], at)))
                self._parent = self.points[at]
        self._parent = parent
        return rewritten

    def _bound(self, place: ast.AST, *targets: ast.AST) -> list[ast.stmt]:
        """Tells what the names in `targets` have just taken."""
        stores = self._scope.store_at if self._scope else {}
        names: list[Any] = [it for target in targets for it in _bound_in(target) if it in stores]
        told: list[ast.stmt] = []
        for it in names:
            seen = _of_watcher("values", _of_watcher("stores", ast.Constant(len(self.stores))))
            self.stores.append(stores[it])
            value = ast.Name(getattr(it, "arg", None) or it.id, ast.Load())
            call = ast.Call(ast.Attribute(seen, "append", ast.Load()), [value], [])
            told.append(ast.Expr(ast.copy_location(call, place)))
        return told

    def statement(self, node: Any) -> Any:
        if hasattr(node, "body") or isinstance(node, ast.Match):
            return self.visit(node)
        with self.quiet(self.has_pragma(node.lineno, node.end_lineno)):
            if self._texts and self._texts.is_written_by(node):
                node.value = self._written(node.value)
                return node
            if self._texts and self._texts.may_be_written_by(node):
                return self._doubtful(node)
        with self.quiet(True):
            return self.visit(node)

    def _doubtful(self, statement: Any) -> Any:
        at = self.point("write", statement.value, self.source_line(statement))
        self.points[at].is_doubtful = True
        with self.quiet(True):
            statement = self.visit(statement)
        statement.value = _after(_ran(statement, at), statement.value)
        return statement

    def _written(self, node: ast.expr) -> Any:
        if isinstance(node, ast.IfExp):
            # Each of its arms is a write of its own.
            return self.visit_IfExp(node)
        if isinstance(node, ast.Yield) and node.value:
            node.value = self._written(node.value)
            return node
        at = self.point("write", node, self.source_line(node))
        return hook("passed_on", node, at, self.visit(node))

    def _value(self, node: ast.expr) -> Any:
        return self._written(node) if self.may_be_text(node) else self.visit(node)

    def may_be_text(self, node: ast.AST) -> bool:
        return self._texts is not None and self._texts.may_be_text(node)

    def _arm(self, condition: str, header: int, block: list[ast.stmt]) -> list[ast.stmt]:
        """`header` is the line of its keyword."""
        with (
            self._below(self.point("arm", block[0], condition)) as at,
            self._excused(header, block[0]),
        ):
            return [ast.Expr(_ran(block[0], at)), *self._block(block)]

    def _value_arm(self, condition: str, node: ast.expr) -> ast.expr:
        with self._below(self.point("arm", node, condition)) as at:
            return _after(_ran(node, at), self._value(node))

    def has_pragma(self, first: int, last: int) -> bool:
        return any(map(_PRAGMA.search, self._lines[first - 1 : last]))

    def _excused(self, header: int, first: ast.stmt) -> contextlib.AbstractContextManager[None]:
        return self.quiet(self.has_pragma(header, first.lineno - 1))

    @contextlib.contextmanager
    def quiet(self, is_quiet: bool) -> Iterator[None]:
        outer, self._is_quiet = self._is_quiet, self._is_quiet or is_quiet
        yield
        self._is_quiet = outer

    @contextlib.contextmanager
    def _below(self, at: int) -> Iterator[int]:
        outer, self._parent = self._parent, self.points[at]
        yield at
        self._parent = outer

    @contextlib.contextmanager
    def _inside(self, node: Function, name: str) -> Iterator[int]:
        at, outer = self.point("function", node, name), (self._function, self._texts, self._scope)
        self._scope = self._scope or self.scope_of(node)
        self.points[at].entry = self._scope.entry(node, node in self._methods)
        self.points[at].method = (self._class, name) if node in self._methods else None
        self._function, self._texts = self.points[at], Texts(node, self._texts, self._escapers)
        with self._below(at):
            yield at
        self._function, self._texts, self._scope = outer


def _chooses_collection(*arms: ast.expr) -> bool:
    """Whatever goes through it later writes its items."""
    is_named = any(isinstance(it, ast.Name | ast.Attribute | ast.Subscript) for it in arms)
    return is_named and any(map(is_empty_collection, arms))


def _bound_in(target: ast.AST) -> Iterator[ast.AST]:
    if isinstance(target, ast.Name | ast.arg):
        yield target
    elif isinstance(target, ast.arguments | ast.Tuple | ast.List | ast.Starred):
        for part in ast.iter_child_nodes(target):
            yield from _bound_in(part)


def _after(ran: ast.expr, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.BoolOp(ast.Or(), [ran, value]), value)


def _constants(pattern: ast.pattern, path: Path) -> Iterator[tuple[Path, tuple[object, ...]]]:
    """The constants that `pattern` takes at each path. With none, it takes any value."""
    inner: Sequence[tuple[Any, ast.pattern]] = []
    match pattern:
        case ast.MatchValue(ast.Constant(constant)) | ast.MatchSingleton(constant):
            yield path, (constant,)
        case ast.MatchOr(options):
            each = (it for option in options for it in _constants(option, path))
            yield path, tuple(constant for at, own in each if at == path for constant in own)
        case ast.MatchAs(ast.pattern() as named):
            yield from _constants(named, path)
        case ast.MatchSequence(items):
            inner = list(enumerate(items))
        case ast.MatchClass(_, _, names, values):
            inner = list(zip(names, values, strict=True))
        case ast.MatchMapping(keys, values):
            pairs = zip(keys, values, strict=True)
            inner = [(key.value, it) for key, it in pairs if isinstance(key, ast.Constant)]
    for step, part in inner:
        yield (*path, step), ()
        yield from _constants(part, (*path, step))
