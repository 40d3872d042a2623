"""Addresses: bare ones, destinations and the titles beside them."""

import re
from typing import Final

from ._chars import NEWLINE_SYMBOL, entity, is_alnum
from ._letters import LETTERS
from ._patterns import WEB_SCHEMES
from ._spot import Spot, is_ascii_alnum

_MARK: Final = re.compile("[^A-Za-z0-9./-]")
# Readers disagree on whether an entity is decoded in an autolink.
_BARE_URL: Final = re.compile(rf"://(?:[\w{LETTERS}\-.~:/?#@!$'()*+,;=%]|&(?!#?[A-Za-z0-9]*;))+")
# Any colon in the first segment counts: browsers skip some characters when they read a scheme.
_UNSAFE_SCHEME: Final = re.compile(r"(?ia)(?!(https?|mailto):)[^/?#]*:")


def closable_url(colon: Spot, end: int) -> tuple[int, int] | None:
    """The URL whose scheme ends at `colon`, if `<` and `>` can go around it."""
    scheme = next(filter(colon.follows, WEB_SCHEMES), None)
    start = colon.back(len(scheme or ""))
    if scheme is None or is_alnum(start.previous) or start.previous == "\\":
        return None
    rest = _BARE_URL.match(colon.value, colon.at, end)
    if rest is None or not is_alnum(rest[0][3]):
        return None
    url = rest[0]
    length, unopened = len(url), url.count(")") - url.count("(")
    while url[length - 1] in ".,:;!?'*_~(" or (url[length - 1] == ")" and unopened > 0):
        length -= 1
        unopened -= url[length] == ")"
    return start.at, colon.at + length


def has_unsafe_scheme(url: str) -> bool:
    return _UNSAFE_SCHEME.match(url) is not None


def destination(url: str, is_old_marked: bool) -> str:
    scheme = _UNSAFE_SCHEME.match(url)

    def spelled(spot: Spot) -> str:
        c = spot.c
        may_close_emphasis = (
            c in "*$"
            or (c == "~" and spot.previous == "~")
            or (c == "_" and not is_ascii_alnum(spot.next))
        )
        if (
            c == "'"
            or (c == "&" and spot.may_be_entity())
            or (is_old_marked and may_close_emphasis)
        ):
            return entity(c)
        is_in_scheme = c == ":" and scheme is not None and spot.at < scheme.end()
        is_stray = c == "%" and not spot.precedes("[0-9A-Fa-f]{2}")
        if (is_alnum(c) or c in "-._~:/?#@!$&*+,;=%") and not (is_in_scheme or is_stray):
            return c
        return "".join(f"%{byte:02X}" for byte in c.encode())

    return _MARK.sub(lambda mark: spelled(Spot(url, mark.start())), url) or "#"


def link_title(value: str, is_old_marked: bool) -> str:
    as_entity = '"|' + (f"\\'()[]<>`*_~${NEWLINE_SYMBOL}" if is_old_marked else "")

    def spelled(spot: Spot) -> str:
        if (folded := spot.folded()) is not None:
            return folded
        if spot.c in as_entity or (spot.c == "&" and spot.may_be_entity()):
            return entity(spot.c)
        return "\\\\" if spot.c == "\\" else spot.c

    # cmark-gfm can take even an escaped backslash for an escape of the closing quote.
    padding = " " if value.endswith("\\") else ""
    return _MARK.sub(lambda mark: spelled(Spot(value, mark.start())), value) + padding
