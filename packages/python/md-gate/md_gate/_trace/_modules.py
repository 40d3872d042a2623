"""What the routes need of a whole module."""

import ast
import functools
import linecache
import os
import sys
from collections import defaultdict

from ._record import Point
from ._writes import Function


class Module:
    """Parsed again, as the rewriter has changed its own tree."""

    def __init__(self, source: str) -> None:
        self.named: defaultdict[str, list[Function]] = defaultdict(list)
        self.expressions: dict[object, ast.expr] = {}
        # By method, the name of its class, and the members that come from no other member.
        self.classes: dict[ast.AST, tuple[str, set[str]]] = {}
        # By the name that an import gives, the name that it had.
        self.renamed: dict[str, str] = {}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, Function):
                self.named[getattr(node, "name", "<lambda>")].append(node)
            if isinstance(node, ast.expr):
                self.expressions.setdefault(Point.span_of(node), node)
            elif isinstance(node, ast.ClassDef):
                self.classes.update(dict.fromkeys(node.body, (node.name, _constructed(node))))
            elif isinstance(node, ast.alias) and node.asname:
                self.renamed[node.asname] = node.name


_parsed = functools.lru_cache(maxsize=256)(Module)


def module_in(file: str) -> Module:
    return _parsed("".join(linecache.getlines(file)))


def globals_in(file: str) -> dict[str, object]:
    every = (getattr(it, "__dict__", {}) for it in list(sys.modules.values()))
    return next((it for it in every if os.path.abspath(it.get("__file__") or "") == file), {})


def _constructed(kind: ast.ClassDef) -> set[str]:
    """The members that its `__init__` stores, if it stores none under a name made at run time."""
    names = {getattr(it, "attr", getattr(it, "id", "")) for it in ast.walk(kind)}
    if not names.isdisjoint({"__dict__", "setattr", "vars"}):
        return set()
    parts = (
        it for own in kind.body if getattr(own, "name", "") == "__init__" for it in ast.walk(own)
    )
    return {it.attr for it in parts if isinstance(it, ast.Attribute) and type(it.ctx) is ast.Store}
