"""What acts on some sites only, and where it has to be broken."""

import string
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from ._chars import UNICODE_SPACES, is_alnum, is_letter
from ._shortcodes import SHORTCODES
from ._spot import Spot, is_ascii_alnum, is_one_of

WEB_SCHEMES: Final = ("http", "https", "ftp")
_LINKED_SCHEMES: Final = (*WEB_SCHEMES, "mailto", "xmpp", "tel")
_NUMBER: Final = r"\d|\Z"


def _never(_: Spot) -> bool:
    return False


@dataclass(frozen=True)
class Pattern:
    breaks_after: Callable[[Spot], bool]
    breaks_before: Callable[[Spot], bool] = _never
    # Given the end of the value: whether the text after it could finish the pattern.
    may_go_on: Callable[[Spot], bool] = _never


def starts_web_url(spot: Spot) -> bool:
    if spot.c == ".":
        return _follows_www(spot) or (not spot.is_first and spot.follows_tail_of("www"))
    if spot.c in "wW":
        return spot.is_last and spot.follows("ww")
    is_scheme = (spot.follows(it) or spot.follows_tail_of(it) for it in WEB_SCHEMES)
    return spot.c == ":" and spot.precedes(r"//|/?\Z") and any(is_scheme)


def _follows_www(spot: Spot) -> bool:
    return spot.back(len(spot.run_before(string.digits.__contains__))).follows("www")


def _follows_scheme(spot: Spot) -> bool:
    """Times such as `12:30` and `2024-05-01T12:30` are not schemes."""
    word = spot.run_before(lambda c: is_ascii_alnum(c) or c in ".+-")
    return word[:1].isalpha() or word != word.upper()


def _follows_domain(spot: Spot) -> bool:
    host = spot.run_before(lambda c: is_alnum(c) or c in ".-")
    name, _, ending = host.rpartition(".")
    is_in_path = spot.back(len(host)).previous == "/"
    return not is_in_path and name != "" and 2 <= len(ending) <= 4 and all(map(is_letter, ending))


def _starts_any_url(spot: Spot) -> bool:
    if spot.c == ":" and spot.is_last:
        return any(map(spot.follows_word, _LINKED_SCHEMES))
    if spot.c == ":":
        has_value = is_alnum(spot.next) or spot.next == "%"
        return spot.next == "/" or (has_value and _follows_scheme(spot))
    if spot.c != "/" or is_one_of(spot.previous, ":/"):
        return False
    if spot.is_last:
        return not is_alnum(spot.previous)
    return spot.next == "/" and not spot.precedes("/* ")


def _ends_www(spot: Spot) -> bool:
    return spot.c == "." and starts_web_url(spot)


def _starts_issue_number(spot: Spot) -> bool:
    is_prefixed = spot.c == "-" and not spot.is_first
    is_prefixed = is_prefixed and (spot.follows_word("gh") or spot.follows_tail_of("gh"))
    return (spot.c == "#" or is_prefixed) and spot.precedes(_NUMBER)


def _starts_shortcode(spot: Spot) -> bool:
    name = spot.ahead("([^:]*):") if spot.c == ":" else None
    return name is not None and name[1] in SHORTCODES


def _may_end_formula(spot: Spot) -> bool:
    return spot.c == "$" and spot.previous not in UNICODE_SPACES and not spot.precedes(r"\d")


def _starts_gitlab_reference(spot: Spot) -> bool:
    return spot.next != " " if spot.c == "~" else spot.c in "%&$" and spot.precedes(_NUMBER)


def _starts_script(spot: Spot) -> bool:
    if spot.is_first and spot.value.startswith(("import", "export")):
        return spot.value[6:7] in UNICODE_SPACES
    return spot.c == "{" or (spot.c == "<" and spot.next != " ")


WEB_URL: Final = Pattern(lambda it: it.c == ":" and starts_web_url(it), _ends_www, _follows_www)
ANY_URL: Final = Pattern(
    _starts_any_url, lambda it: _ends_www(it) or (it.c == "/" and _follows_domain(it)), _follows_www
)
OPEN_SCHEME: Final = Pattern(lambda it: it.c == ":" and it.is_last and _follows_scheme(it))
ANY_SCHEME: Final = Pattern(
    lambda it: it.c == ":" and it.precedes("//" if it.is_first else r"//|/\Z")
)
MENTION: Final = Pattern(lambda it: it.c == "@" and it.next != " ")
ISSUE_NUMBER: Final = Pattern(_starts_issue_number, may_go_on=lambda end: end.follows_word("gh"))
MERGE_REQUEST: Final = Pattern(lambda it: it.c == "!" and it.precedes(_NUMBER))
GITLAB_REFERENCE: Final = Pattern(_starts_gitlab_reference)
SHORTCODE: Final = Pattern(_starts_shortcode)
FORMULA: Final = Pattern(_may_end_formula)
INLINE_DIFF: Final = Pattern(lambda it: it.c in "{[" and is_one_of(it.next, "+-"))
BRACKET: Final = Pattern(lambda it: it.c in "[]")
QUICK_ACTION: Final = Pattern(lambda it: it.c == "/" and it.is_first)
SCRIPT: Final = Pattern(_starts_script)
