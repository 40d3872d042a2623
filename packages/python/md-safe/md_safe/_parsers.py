"""How each kind of parser needs a character to be written."""

import re
import string
import unicodedata
from typing import Final, Literal

from ._chars import NEWLINE_SYMBOL, SPACES, is_alnum
from ._spot import Spot, is_ascii_alnum, is_one_of

# "anywhere" is text, a cell or a heading. "inline" is the same, with a title's markup kept.
Context = Literal["text", "cell", "heading", "anywhere", "inline", "label", "html"]
Spelling = Literal["literal", "backslash", "entity"]

# A longer run of marks is escaped unseen, so that the time stays linear.
_LONGEST_RUN: Final = 4
# A backtick or a `<` could hide one half of a pair of brackets from the reader.
_ENDS_PAIR: Final = "[]`<"
_PLAIN_PAIR: Final = re.compile(r"\[(?![\^!]|[xX]\])([^\[\]`<]*)\](?![(\[]|\Z)")


def for_commonmark(spot: Spot, context: Context, marks: str) -> Spelling:
    may_start_line = context in ("text", "anywhere", "inline", "html")
    if not ((may_start_line and _starts_block(spot)) or _acts(spot, context, marks)):
        return "literal"
    # To cmark-gfm even an escaped backslash escapes the pipe after it.
    may_end_cell = spot.is_last and context in ("cell", "anywhere", "inline")
    return "entity" if spot.c == "\\" and may_end_cell else "backslash"


def _acts(spot: Spot, context: Context, marks: str) -> bool:
    match spot.c:
        case "`":
            return True
        case "[" | "]":
            return context == "label" or not _is_in_plain_pair(spot)
        case "\\":
            return spot.is_last or spot.next in string.punctuation
        case "<":
            return spot.precedes(r"[A-Za-z/!?]|(?:(?![<>@(),:;])[!-~])*(@|\Z)")
        case "&":
            return spot.may_be_entity()
        case "|":
            return context not in ("text", "heading")
        case "#":
            may_close = spot.is_last and context in ("heading", "anywhere", "inline")
            return may_close and spot.value.rstrip("#")[-1:] in SPACES
        # These would join brackets beside the value, as a link, an image or a footnote.
        case "(":
            return spot.is_first and context != "label"
        case "!":
            return spot.is_last and context != "label"
        case "^":
            return spot.is_first and context == "label"
    return spot.c in marks and _may_delimit(spot)


def _starts_block(spot: Spot) -> bool:
    if spot.c in ".)":
        return spot.ends_list_number()
    if spot.is_first and spot.c in "#-+=*_":
        return spot.value.lstrip(spot.c)[:1] in SPACES + "|:"
    return spot.is_first and spot.c in ">|:~"


def _may_delimit(spot: Spot) -> bool:
    before = spot.value[max(spot.at - _LONGEST_RUN, 0) : spot.at].rstrip(spot.c)[-1:]
    after = spot.value[spot.at + 1 : spot.at + 1 + _LONGEST_RUN].lstrip(spot.c)[:1]
    return not (
        before == after == " " or (spot.c == "_" and _is_letter(before) and _is_letter(after))
    )


def _is_letter(c: str) -> bool:
    """Enclosed letters are alphabetic to Unicode, and punctuation to a reader."""
    return is_alnum(c) and unicodedata.category(c) != "So"


def _is_in_plain_pair(spot: Spot) -> bool:
    """As in `#[cfg] x`, which only a definition could make a link."""
    start = spot.at
    if spot.c == "]":
        start -= len(spot.run_before(lambda c: c not in _ENDS_PAIR)) + 1
    pair = _PLAIN_PAIR.match(spot.value, start) if start >= 0 else None
    if pair is None:
        return False
    return start > 0 or not (spot.value[pair.end()] == ":" or not pair[1].strip(SPACES))


def for_old_marked(spot: Spot, context: Context) -> Spelling:
    """A backslash where every reader honours one, and an entity elsewhere."""
    c, is_first, is_last = spot.c, spot.is_first, spot.is_last
    leads_block = is_first and not is_alnum(spot.value.lstrip(c)[:1])
    needs_entity = (
        c in "$|" + NEWLINE_SYMBOL
        or (context == "label" and (c in "[]`" or (c == "^" and is_first)))
        or (context == "inline" and c == "*")
        or (context == "heading" and c == "}" and is_last)
        or (c in "`*~" and is_last)
        or (c == "_" and not (is_alnum(spot.previous) and is_ascii_alnum(spot.next)))
        or (c == "\\" and not (is_alnum(spot.next) or spot.next == " "))
        or (c == "<" and spot.next != " ")
        or (c == "&" and spot.may_be_entity())
        or (c == "(" and (is_first or is_one_of(spot.previous, "]")))
        or (c == ":" and is_first)
        or (c == "=" and leads_block)
    )
    needs_backslash = (
        c in "`*~[]"
        or (c == "!" and is_last)
        or (c in "#>" and is_first)
        or (c in "-+" and leads_block)
        or (c in ".)" and spot.ends_list_number())
    )
    return "entity" if needs_entity else "backslash" if needs_backslash else "literal"
