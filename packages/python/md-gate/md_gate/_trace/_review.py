"""Which writes need not run, by what their values and their neighbours' were seen to hold."""

import ast
import re
from typing import Final

from ._flow import Flow
from ._record import Destination, Point, Record
from ._scope import Entry, Store, last_name
from ._sightings import Kind, Sightings
from ._values import Path

# Beside these, a value may need another escaper than it has had.
_SYNTAX: Final = re.compile(r'[`(\[<|"]')


class Review:
    """Of one write."""

    def __init__(self, write: Point, seen: Sightings, flow: Flow) -> None:
        self._write, self._seen, self._flow = write, seen, flow
        self._is_placed = any(map(_SYNTAX.search, write.constants))

    def is_cleared(self, record: Record) -> bool:
        value, destination = self._write.value, self._write.destination
        if destination and self._is_escaped_later(destination):
            return True
        if not value or (destination and destination.is_filled and value.is_alias):
            return False
        return not self._flow.holds_input(value, record, self._holds_input)

    def _is_escaped_later(self, destination: Destination) -> bool:
        """Whether raw input has gone there, and was then escaped."""
        if destination.is_filled:
            return False
        kinds = self._seen.kinds_at(destination.stores, destination.steps)
        if kinds.isdisjoint({Kind.RAW, Kind.WHOLE}) or Kind.ESCAPED in kinds:
            return False
        # Other texts there may be written in another way, or may be the lines of a fence.
        is_alone = kinds.isdisjoint({Kind.OWN, Kind.MARKDOWN})
        return is_alone or self._seen.are_records(destination.stores, destination.steps)

    def _holds_input(self, store: Store, steps: Path) -> bool | None:
        """`None` if the source has to tell."""
        kinds = self._seen.kinds_at([store], steps)
        is_escaped = bool(kinds & {Kind.ESCAPED, Kind.MARKDOWN})
        if kinds & {Kind.RAW, Kind.WHOLE, Kind.INPUT} or (is_escaped and self._is_placed):
            return True
        if Kind.HIDDEN in kinds or (not is_escaped and self._is_computed(store)):
            return None
        if is_escaped or Kind.OWN in kinds:
            return False
        # What is empty may be a list that a filter has emptied, but not among settings.
        for count in reversed(range(len(steps))):
            if around := self._seen.kinds_at([store], steps[:count]) - {Kind.EMPTY}:
                return False if around == {Kind.OWN} else None
        return None

    def _is_computed(self, store: Store) -> bool:
        """Whether its text may be only a frame or a default, around input that no call had."""
        return any(
            last_name(it.func) not in self._flow.functions
            if isinstance(it, ast.Call)
            else isinstance(it, ast.JoinedStr | ast.BinOp | ast.BoolOp)
            for it in (ast.walk(store.source) if store.source else ())
        )


def destination_of(statement: ast.stmt, function: Entry) -> Destination | None:
    scope = function.scope
    match statement:
        case ast.Return(ast.expr() as value):
            stores, path = [function.given_back], None
        case (
            ast.Assign([target], value)
            | ast.AugAssign(target, _, value)
            | ast.AnnAssign(target, _, ast.expr() as value)
            | ast.Expr(ast.Call(ast.Attribute(target, "append" | "extend" | "add"), [value]))
        ) if path := scope.path(target):
            stores = scope.stores.get(str(path[0]), [])
        case _:
            return None
    if any(map(_is_written_otherwise, ast.walk(value))):
        return None
    is_filled = isinstance(statement, ast.Assign) and any(it.is_fill for it in stores)
    return Destination(stores, path[1:] if path else (), is_filled)


def _is_written_otherwise(node: ast.AST) -> bool:
    """Each member of a record may be written in a way of its own, and a `Markdown` as it is."""
    match node:
        case ast.Call(function, _, named):
            return last_name(function)[:1].isupper() or any(it.arg != "key" for it in named)
    return isinstance(node, ast.Tuple | ast.List | ast.Dict)
