"""The code spans and emphasis that a title keeps: the plain forms, on which readers agree."""

import re
from typing import Final

from ._chars import SPACES, is_alnum

_RUN: Final = re.compile(r"`+|\*+|_+")
# Three backticks could open a fence.
_CODE_SPAN: Final = re.compile(r"(``?)(?!`).*?(?<!`)\1(?!`)", re.DOTALL)
_WIDEST_EMPHASIS: Final = 3


def kept_markup(value: str, is_old_marked: bool) -> list[tuple[int, int]]:
    kept: list[tuple[int, int]] = []
    openers: dict[str, tuple[int, int]] = {}
    end = 0
    while run := _RUN.search(value, end):
        mark, (start, end) = run[0], run.span()
        before, after = value[max(start - 1, 0) : start], value[end : end + 1]
        if mark[0] == "`":
            if span := _CODE_SPAN.match(value, start):
                end = span.end()
                # Old marked would end an emphasis or an earlier link inside the span.
                if is_old_marked:
                    openers.clear()
                if _holds_anywhere(span) and not (is_old_marked and "](" in span[0]):
                    kept.append(span.span())
        elif _faces(after, before, "("):
            openers.pop(mark, None)
            if len(mark) <= _WIDEST_EMPHASIS:
                openers[mark] = run.span()
        elif _faces(before, after, ").,:;!?") and mark in openers:
            kept += [openers[mark], run.span()]
            while mark in openers:
                openers.popitem()
    return sorted(kept)


def _holds_anywhere(span: re.Match[str]) -> bool:
    """No spelling of a pipe is right both in a cell and out of one. Wide spans come apart."""
    code = span[0][1:-1]
    is_at_edge = span.start() == 0 or span.end() == len(span.string)
    return not ("|" in code or (is_at_edge and "`" in code))


def _faces(inner: str, outer: str, punctuation: str) -> bool:
    """Whether a delimiter can apply only to the text on its inner side."""
    if outer in ("", " "):
        return inner not in SPACES + "*_"
    return outer in punctuation and is_alnum(inner)
