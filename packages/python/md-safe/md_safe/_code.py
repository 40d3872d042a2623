"""Code spans and fences."""

import re
from typing import Final

from ._chars import JOINER, SPACES, lines, verbatim, with_pictures, without_tags
from ._prose import Prose
from ._sites import Site

# cmark-gfm and comrak know no span's delimiter past 80, and keep a fence's length in a byte.
_WIDEST_SPAN: Final = 63
_WIDEST_FENCE: Final = 255


def span(value: str, site: Site) -> str:
    ticks = _ticks(value)
    if not ticks:
        return _element(value, site)
    padding = " " if "`" in value else ""
    return value and f"{ticks}{padding}{verbatim(value)}{padding}{ticks}"


def span_in_cell(value: str, site: Site) -> str:
    # Readers disagree on whether `\\|` ends a cell, and old marked knows no escaped pipe at all.
    if "|" in value and ("\\|" in value or site.is_old_marked or not _ticks(value)):
        return _element(value, site)
    return span(value.replace("|", "\\|"), site)


def _ticks(value: str) -> str:
    taken = set(map(len, re.findall("`+", value)))
    return "`" * min(set(range(1, _WIDEST_SPAN + 1)) - taken, default=0)


def _element(value: str, site: Site) -> str:
    text = Prose(site, "html").write(value)
    return f"<code>{text}</code>" if site.reads_tags else text


def fence(body: str, language: str, site: Site) -> str:
    if not body.strip(SPACES):
        return ""
    name = re.split(r"[^A-Za-z0-9_+.#-]", language.strip(SPACES), maxsplit=1)[0]
    name = "" if name.lower() in site.live_fences else name
    fences = (mark + max([mark * 2, *re.findall(f"{mark}+", body)], key=len) for mark in "`~")
    delimiter = next((it for it in fences if len(it) <= _WIDEST_FENCE), "`" * _WIDEST_FENCE)
    code = "\n".join(lines(body)).removesuffix("\n")
    code = with_pictures(without_tags(code) if site.reads_hidden_text else code, "\t\n")
    code = re.sub(f"{delimiter[1:]}(?={delimiter[0]})", rf"\g<0>{JOINER}", code)
    return f"{delimiter}{name}\n{code}\n{delimiter}\n"
