"""Escapes text that a reader parses for inline syntax.

A value's neighbours are unknown, so its ends are taken to touch whatever would make them act.
"""

import re
import string
from typing import Final

from . import _patterns as patterns
from ._chars import JOINER, entity, verbatim
from ._kept import kept_markup
from ._parsers import Context, for_commonmark, for_old_marked
from ._patterns import Pattern
from ._sites import Site
from ._spot import Spot
from ._url import closable_url

_JOINER: Final = "&#8288;"
# A letter acts only as the start of `import` or `export`, or as the end of `www`.
_MARK: Final = re.compile(r"\A[ie]|[wW]\Z|[^A-Za-z0-9 ]")


class Prose:
    def __init__(self, site: Site, context: Context) -> None:
        self._site, self._context = site, context
        # Mattermost finds mentions even in a label.
        self._is_in_link = context == "label" and not site.is_old_marked
        self._leaves_urls = {patterns.WEB_URL, patterns.ANY_URL}.isdisjoint(
            site.joined + site.escaped
        )
        self._wrapped, self._escaped = self._stopped(site.wrapped), self._stopped(site.escaped)
        joined = site.joined
        if context == "html":
            # An entity takes a backslash's place there, and hides nothing from the site.
            joined += tuple(set(site.escaped) - {patterns.SCRIPT, patterns.BRACKET})
        if self._is_in_link:
            joined = tuple(set(joined) & {patterns.SHORTCODE, patterns.INLINE_DIFF})
        self._joined = self._stopped(joined)

    def _stopped(self, of_site: tuple[Pattern, ...]) -> list[Pattern]:
        left = {
            "inline": (patterns.ISSUE_NUMBER, patterns.MERGE_REQUEST),
            "html": (patterns.FORMULA,),
        }
        return [it for it in of_site if it not in left.get(self._context, ())]

    def write(self, value: str) -> str:
        """`value` has no white space at either end."""
        closing, is_title = self._site.closing, self._context == "inline"
        kept = kept_markup(value, self._site.is_old_marked) if is_title else []
        words = closing.word_ends(value, is_title)[::-1] if closing else []
        in_code = JOINER if closing and closing.reads_source else ""
        out: list[str] = []
        start = 0
        for markup_start, markup_end in [*kept, (len(value), len(value))]:
            while words and words[-1] <= markup_start:
                out += [*self._part(value, start, words[-1]), _JOINER]
                start = words.pop()
            out += self._part(value, start, markup_start)
            start = markup_start
            while words and words[-1] < markup_end:
                out += [verbatim(value[start : words[-1]]), in_code]
                start = words.pop()
            out.append(verbatim(value[start:markup_end]))
            start = markup_end
        end = Spot(value, len(value))
        if any(it.may_go_on(end) for it in self._joined):
            out.append(_JOINER)
        return "".join(out)

    def _part(self, value: str, start: int, end: int) -> list[str]:
        out: list[str] = []
        written, plain_end, closed_at = start, start, -1
        for mark in _MARK.finditer(value, start, end):
            spot = Spot(value, mark.start())
            if spot.at < written:
                continue
            # `>>` would not show where the URL ends.
            ends_url = spot.c == ">" and spot.at == closed_at
            spelled = self._escape(spot.c) if ends_url else self._spelled(spot)
            if self._leaves_urls and patterns.starts_web_url(spot):
                if plain_end <= spot.at:
                    plain_end = self._plain_end(value, spot.at, end)
                # A reader takes everything up to the next space into a bare link.
                rest = value[plain_end : plain_end + 1]
                if not (rest == " " or (rest == "" and self._is_in_link)):
                    may_close = self._site.closes_urls and self._context not in ("html", "label")
                    if url := may_close and closable_url(spot, end):
                        out += [value[written : url[0]], f"<{value[url[0] : url[1]]}>"]
                        written = closed_at = url[1]
                        continue
                    spelled = self._escape(spot.c)
            leading = _JOINER * any(it.breaks_before(spot) for it in self._joined)
            trailing = _JOINER * any(it.breaks_after(spot) for it in self._joined)
            if leading + spelled + trailing != spot.c:
                out += [value[written : spot.at], leading, spelled, trailing]
                written = spot.at + 1
        return [*out, value[written:end]]

    def _spelled(self, spot: Spot) -> str:
        if (folded := spot.folded()) is not None:
            return folded
        if self._context == "html" and spot.c in "&<>\"'":
            return entity(spot.c)
        if any(it.breaks_after(spot) for it in self._wrapped):
            return f"<span>{spot.c}</span>"
        if any(it.breaks_before(spot) or it.breaks_after(spot) for it in self._escaped):
            return self._escape(spot.c)
        if not self._site.is_old_marked:
            spelling = for_commonmark(spot, self._context, self._site.marks)
        elif spot.c == "#" and spot.is_last and self._context in ("heading", "anywhere", "inline"):
            # Old marked drops a `#` that ends a heading, escaped or not.
            spelling = "entity"
        else:
            spelling = for_old_marked(spot, self._context)
        if spelling == "literal":
            return spot.c
        return entity(spot.c) if spelling == "entity" else self._escape(spot.c)

    def _escape(self, c: str) -> str:
        """A backslash shows before a letter, and inside an HTML block."""
        return f"\\{c}" if c in string.punctuation and self._context != "html" else entity(c)

    def _plain_end(self, value: str, start: int, end: int) -> int:
        for at in range(start, end):
            if value[at] == " " or self._spelled(Spot(value, at)) != value[at]:
                return at
        return end
