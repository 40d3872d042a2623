"""The rewritten copy of each function of one source."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType

from ._record import Point
from ._rewrite import WATCHER, Rewriter
from ._watcher import Watcher


class Copies:
    def __init__(self, source: str, file: str, rewriter: Rewriter) -> None:
        """Raises `SyntaxError` if `source` is no Python."""
        with warnings.catch_warnings():
            # The user has heard them when the module was loaded.
            warnings.simplefilter("ignore")
            self._originals = _by_place(compile(source, file, "exec", dont_inherit=True))
            tree = ast.fix_missing_locations(rewriter.visit(ast.parse(source)))
            module = compile(tree, file, "exec", dont_inherit=True)
        module = _with_watcher(module, Watcher(rewriter.points, rewriter.stores))
        self._copies = _by_place(module)
        self._functions = {
            (it.entry.name, it.entry.lines.start): it for it in rewriter.points if it.entry
        }
        self.ids = set(map(id, _nested(module)))

    def point_of(self, code: CodeType) -> Point | None:
        return self._functions.get((code.co_name, code.co_firstlineno))

    def of(self, code: CodeType) -> CodeType | None:
        """`None` if `code` was not compiled from this source."""
        place = (code.co_name, code.co_firstlineno)
        originals, copies = self._originals[place], self._copies[place]
        # pytest has rewritten a function that holds an `assert`, so that it equals none.
        index = originals.index(code) if len(originals) > 1 and code in originals else 0
        if index < len(copies) and copies[index].co_freevars == code.co_freevars:
            return copies[index]
        return None


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _by_place(module: CodeType) -> defaultdict[tuple[str, int], list[CodeType]]:
    found = defaultdict(list)
    for code in _nested(module):
        found[code.co_name, code.co_firstlineno].append(code)
    return found


def _with_watcher(code: CodeType, watcher: Watcher) -> CodeType:
    def replaced(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _with_watcher(constant, watcher)
        return watcher if isinstance(constant, str) and constant == WATCHER else constant

    return code.replace(co_consts=tuple(map(replaced, code.co_consts)))
