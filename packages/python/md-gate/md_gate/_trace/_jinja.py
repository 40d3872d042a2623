"""Follows a Jinja2 template, through the Python that it is compiled to."""

import ast
import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, Final

from ._copies import Copies
from ._rewrite import Rewriter, hook
from ._scope import Entry, Scope
from ._values import Path
from ._writes import Function

_COUNTING: Final = ("length", "count", "int", "float", "round", "sum", "abs", "filesizeformat")


class _TemplateScope(Scope):
    WHOLE = "context"

    def path(self, node: ast.AST | None) -> Path | None:
        match node:
            case ast.Call(ast.Name("resolve"), [ast.Constant(str(name))]):
                return ("context", name)
            case ast.Call(
                ast.Attribute(ast.Name("environment"), "getattr" | "getitem"),
                [whole, ast.Constant(str() | int() as step)],
            ) if path := self.path(whole):
                return (*path, step)
            # `undefined(name="a") if l_0_a is missing else l_0_a`
            case ast.IfExp(ast.Compare(_, _, [ast.Name("missing")]), _, variable):
                return self.path(variable)
        return super().path(node)

    def entry(self, function: Function, is_method: bool) -> Entry:
        entry = super().entry(function, is_method)
        entry.is_template = "context" in entry.parameters
        return entry


class _TemplateRewriter(Rewriter):
    """Each point has the template's line, and only `{{ … }}` is a write."""

    def __init__(self, template: Any, source: str, file: str, is_quiet: bool) -> None:
        super().__init__(file, source, is_quiet)
        self._template = template
        self._counting: set[str] = set()
        self._beside: dict[ast.AST, tuple[str, str]] = {}

    def scope_of(self, function: Function) -> Scope:
        # Its lines are those of no file.
        return _TemplateScope(function, "", {})

    def line_of(self, node: Any) -> int:
        return int(self._template.get_corresponding_lineno(node.lineno))

    def text_of(self, node: ast.AST, form: str = "{}") -> str:
        return (
            self.source_line(node)
            if form.startswith("for")
            else form.format(self.source_line(node))
        )

    def visit(self, node: ast.AST) -> Any:
        for holder in ast.walk(node) if isinstance(node, ast.Module) else []:
            match holder:
                case ast.Assign(
                    [ast.Name(name)], ast.Subscript(ast.Attribute(_, "filters"), ast.Constant(it))
                ) if it in _COUNTING:
                    self._counting.add(name)
            for pieces in (getattr(holder, it, None) for it in ("body", "orelse", "elts")):
                if isinstance(pieces, list):
                    self._note_beside([_output_of(it) for it in pieces])
        return super().visit(node)

    def _note_beside(self, pieces: list[ast.AST]) -> None:
        texts = ["", *(str(it.value) if isinstance(it, ast.Constant) else "" for it in pieces), ""]
        self._beside.update((it, (texts[at], texts[at + 2])) for at, it in enumerate(pieces))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        function = len(self.points)
        super().visit_FunctionDef(node)
        self.points[function].text = self._template.name or "the template"
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def may_be_text(self, node: ast.AST) -> bool:
        return False

    def statement(self, node: Any) -> Any:
        is_plumbing = isinstance(node, ast.Try) or (
            isinstance(node, ast.If) and _is_plumbing(node.test)
        )
        return self.generic_visit(node) if is_plumbing else self.visit(node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self.generic_visit(node) if _is_plumbing(node.test) else super().visit_IfExp(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        return node if _is_plumbing(node) else super().visit_Compare(node)

    def visit_Call(self, node: ast.Call, is_tested: bool = False) -> ast.expr:
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("environment"), "getattr" | "getitem"), [owner, key]
            ):
                at = self.lookup(node, key)
                return hook("member", node, at, node.func, self.visit(owner), self.visit(key))
            case ast.Call(ast.Attribute(ast.Name("context"), "call"), [function, *given]):
                # `context.call(name.startswith, "a")`
                at = self.point("test", node, self.text_of(node))
                operands = [self.visit(it) for it in (function, *given)]
                call = hook("call_through", node, at, is_tested, node.func, *operands)
                call.keywords = node.keywords
                return call
            case ast.Call(ast.Name("resolve"), [key]):
                return hook("variable", node, ast.Name("context", ast.Load()), node.func, key)
            case ast.Call(ast.Name("str" | "escape")) if node in self._beside:
                is_number = getattr(getattr(node.args[0], "func", None), "id", "") in self._counting
                with self.quiet(is_number or self.has_pragma(node.lineno, node.lineno)):
                    at = self.point("write", node, self.source_line(node))
                return hook("emitted", node, at, self.generic_visit(node), *self._beside[node])
        return super().visit_Call(node, is_tested)

    def test(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Call(ast.Attribute(ast.Name("environment"))):
                return hook(
                    "truth", node, self.point("test", node, self.text_of(node)), self.visit(node)
                )
        return super().test(node)

    def has_pragma(self, first: int, last: int) -> bool:
        line = self._template.get_corresponding_lineno(first)
        return first <= last and super().has_pragma(line, line)


def _output_of(node: ast.AST) -> ast.AST:
    match node:
        case ast.Expr(
            ast.Yield(ast.expr() as piece) | ast.Call(ast.Attribute(_, "append"), [piece])
        ):
            return piece
    return node


def _is_plumbing(test: ast.expr) -> bool:
    """Jinja2 has written it, and not the user."""
    match test:
        case ast.Constant() | ast.Compare(_, _, [ast.Name("missing")]):
            return True
        case ast.Compare(ast.Name("parent_template")) | ast.Attribute(_, "autoescape"):
            return True
    return False


@contextlib.contextmanager
def noting_templates(
    on_source: Callable[[object], None], on_template: Callable[[Any], None]
) -> Iterator[None]:
    """Tells of each source that Jinja2 compiles meanwhile, and of each template that it makes."""
    jinja = sys.modules.get("jinja2")
    if not (jinja and hasattr(jinja, "Template")):
        yield
        return
    compile_, make = jinja.Environment.compile, vars(jinja.Template)["_from_namespace"]

    def compiled(environment: Any, source: object, *given: Any, **named: Any) -> Any:
        on_source(source)
        return compile_(environment, source, *given, **named)

    def made(*given: Any) -> Any:
        on_template(template := make.__func__(*given))
        return template

    jinja.Environment.compile, jinja.Template._from_namespace = compiled, classmethod(made)
    try:
        yield
    finally:
        jinja.Environment.compile, jinja.Template._from_namespace = compile_, make


def copies_of(template: Any, source: str, file: str, first_line: int) -> Copies:
    environment, code = template.environment, template.root_render_func.__code__
    # A subclass may keep what it has compiled, whatever it is asked for.
    kinds = (type(environment), sys.modules["jinja2"].Environment)
    each = (it.compile(environment, source, template.name, code.co_filename, True) for it in kinds)
    python = next(it for it in each if isinstance(it, str))
    # Its values are escaped wherever they go.
    is_safe = any(it.__module__.startswith("md_safe") for it in type(environment).__mro__)
    rewriter = _TemplateRewriter(template, source, file, is_safe)
    copies = Copies(python, code.co_filename, rewriter)
    for point in rewriter.points:
        point.line += first_line - 1
    return copies
