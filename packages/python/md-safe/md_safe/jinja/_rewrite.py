"""A pass over a template's syntax tree, after which its own text is known by its type."""

from typing import Final

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

# Filters, as a sandbox checks every call. No template can spell these names.
LITERAL: Final = "md-safe literal"
CONCAT: Final = "md-safe concat"
DATA: Final = "md-safe data"
SHOWN: Final = "md-safe shown"
FINALIZE: Final = "md-safe finalize"


class Rewrite(NodeTransformer):
    def __init__(self, finalizes: bool) -> None:
        self._finalizes = finalizes

    def visit_Const(self, node: nodes.Const) -> nodes.Expr:
        return _filtered(node, LITERAL) if isinstance(node.value, str) else node

    def visit_TemplateData(self, node: nodes.TemplateData) -> nodes.Expr:
        return _filtered(nodes.Const(node.data, lineno=node.lineno), LITERAL)

    def visit_Concat(self, node: nodes.Concat) -> nodes.Expr:
        self.generic_visit(node)
        return _filtered(nodes.Tuple(node.nodes, "load", lineno=node.lineno), CONCAT)

    def visit_Output(self, node: nodes.Output) -> nodes.Output:
        node.nodes = [self._shown(child) for child in node.nodes]
        return node

    def visit_FilterBlock(self, node: nodes.FilterBlock) -> nodes.FilterBlock:
        self.generic_visit(node)
        node.filter = _filtered(node.filter, SHOWN)
        return node

    def visit_CallBlock(self, node: nodes.CallBlock) -> nodes.FilterBlock:
        """Jinja2 writes what the call returns as it is, and only a filter block can catch that."""
        self.generic_visit(node)
        shown = nodes.Filter(None, SHOWN, [], [], None, None, lineno=node.lineno)
        return nodes.FilterBlock([node], shown, lineno=node.lineno)

    def visit_ScopedEvalContextModifier(self, node: nodes.ScopedEvalContextModifier) -> nodes.Node:
        """`{% autoescape %}` has nothing left to do."""
        self.generic_visit(node)
        node.options = [it for it in node.options if it.key != "autoescape"]
        return node

    def visit_MarkSafe(self, node: nodes.MarkSafe) -> nodes.Node:
        self.generic_visit(node)
        return node.expr

    def _shown(self, node: nodes.Expr) -> nodes.Expr:
        if isinstance(node, nodes.TemplateData):
            return _filtered(nodes.Const(node.data, lineno=node.lineno), DATA)
        value: nodes.Expr = self.visit(node)
        return _filtered(_filtered(value, FINALIZE) if self._finalizes else value, SHOWN)


def _filtered(node: nodes.Expr, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)
