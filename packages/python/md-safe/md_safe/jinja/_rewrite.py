"""A pass over a template's syntax tree, after which it marks every value that it writes."""

from typing import Final

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

# Filters, as a sandbox checks every call. No template can spell these names.
LITERAL: Final = "md-safe literal"
CONCAT: Final = "md-safe concat"
SHOWN: Final = "md-safe shown"
FINALIZE: Final = "md-safe finalize"


class Rewrite(NodeTransformer):
    def __init__(self, finalizes: bool) -> None:
        self._finalizes = finalizes

    def visit_Const(self, node: nodes.Const) -> nodes.Expr:
        return _filtered(node, LITERAL) if isinstance(node.value, str) else node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Compare:
        """A literal that is only compared stays one, so that md-gate can read it."""
        node.expr = self._unless_literal(node.expr)
        for operand in node.ops:
            operand.expr = self._unless_literal(operand.expr)
        return node

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Getitem:
        node.node, node.arg = self.visit(node.node), self._unless_literal(node.arg)
        return node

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

    def visit_For(self, node: nodes.For) -> nodes.Stmt:
        """A recursive loop writes its text without an expression, and a filter block catches that."""
        self.generic_visit(node)
        shown = nodes.Filter(None, SHOWN, [], [], None, None, lineno=node.lineno)
        return nodes.FilterBlock([node], shown, lineno=node.lineno) if node.recursive else node

    def visit_CallBlock(self, node: nodes.CallBlock) -> nodes.Scope:
        """Jinja2 writes the call's result as it is, so this becomes a macro and an expression."""
        name, lineno = "_md_safe_caller", node.lineno
        body = nodes.Macro(name, node.args, node.defaults, node.body)
        node.call.kwargs.append(nodes.Keyword("caller", nodes.Name(name, "load")))
        scope = nodes.Scope([body, nodes.Output([node.call])])
        self.generic_visit(scope.set_lineno(lineno))
        return scope

    def visit_ScopedEvalContextModifier(self, node: nodes.ScopedEvalContextModifier) -> nodes.Node:
        """`{% autoescape %}` has nothing left to do."""
        self.generic_visit(node)
        node.options = [it for it in node.options if it.key != "autoescape"]
        return node

    def visit_MarkSafe(self, node: nodes.MarkSafe) -> nodes.Node:
        self.generic_visit(node)
        return node.expr

    def _unless_literal(self, node: nodes.Expr) -> nodes.Expr:
        return node if isinstance(node, nodes.Const) else self.visit(node)

    def _shown(self, node: nodes.Expr) -> nodes.Expr:
        if isinstance(node, nodes.TemplateData):
            return node
        value: nodes.Expr = self.visit(node)
        return _filtered(_filtered(value, FINALIZE) if self._finalizes else value, SHOWN)


def _filtered(node: nodes.Expr, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)
