"""The escapers for one target."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import get_args

from . import _code, _url
from ._chars import SPACES, as_text, lines, verbatim, without_tags
from ._parsers import Context
from ._prose import Prose
from ._sites import SITES, Target
from ._table import Align, table


class Markdown(str):
    """A table's cell that is escaped already, such as `Markdown(md.link(label, url))`."""


class Escaper:
    """Changes only what would act on the target, in the place that each method names.

    A value may be any object. `None` is blank.
    """

    def __init__(self, target: Target) -> None:
        if target not in SITES:
            raise ValueError(f"unknown target {target!r}, expected one of: {', '.join(SITES)}")
        self._site = SITES[target]
        self._writers = _writers_for(target)

    def text(self, value: object) -> str:
        """For a paragraph, a list item or emphasis."""
        return self._prose(value, "text")

    def cell(self, value: object) -> str:
        return self._prose(value, "cell")

    def heading(self, value: object) -> str:
        return self._prose(value, "heading")

    def inline(self, value: object) -> str:
        """For a title in any of those three. It keeps code spans, emphasis and issue numbers."""
        return self._prose(value, "inline")

    def label(self, value: object) -> str:
        """For between a link's `[` and `]`."""
        return self._prose(_trimmed(value) or "…", "label")

    def html(self, value: object) -> str:
        """For an element, a comment or a quoted attribute."""
        return self._prose(value, "html")

    def code(self, value: object) -> str:
        """A code span, with its backticks."""
        return _code.span(self._visible(value), self._site)

    def code_cell(self, value: object) -> str:
        """A code span for a table's cell, with its backticks."""
        return _code.span_in_cell(self._visible(value), self._site)

    def fence(self, body: object, language: object = "") -> str:
        """A code block, for the margin. A language that the target would draw is left out."""
        return _code.fence(as_text(body), as_text(language), self._site)

    def quote(self, body: object) -> str:
        """A block quote that keeps the value's lines, and a blank line."""
        text = re.sub("\n{3,}", "\n\n", "\n".join(map(self.text, lines(_trimmed(body)))))
        return text and "".join(f"> {it}\n" if it else ">\n" for it in text.split("\n")) + "\n"

    def link(self, label: object, url: object) -> str:
        """A whole link. With a blank or unsafe URL it is only the label."""
        address = _trimmed(url)
        shown = _trimmed(label) or address
        if not address or _url.has_unsafe_scheme(address):
            return self._prose(shown, "anywhere")
        return f"[{self.label(shown)}]({self.destination(address)})"

    def destination(self, url: object) -> str:
        """For between `(` and `)`. A scheme but http, https and mailto has its colon encoded."""
        return _url.destination(_trimmed(url), self._site.is_old_marked)

    def link_title(self, value: object) -> str:
        """For between a link's double quotes."""
        return _url.link_title(self._visible(value), self._site.is_old_marked)

    def front_matter(self, value: object) -> str:
        """A string in YAML or TOML, with its quotes."""
        escaped = re.sub(r'["\\]', r"\\\g<0>", self._visible(value))
        printable = re.sub("[\ufffe\uffff]", "\ufffd", escaped)
        return f'"{verbatim(printable)}"'

    def table(
        self,
        header: Iterable[object],
        rows: Iterable[object],
        align: Sequence[Align] = (),
    ) -> str:
        """A table as wide as its longest row, and a blank line. With no row it is nothing.

        A row is a list of cells, or a mapping or an object whose fields the header names.
        """
        return table(header, rows, align, self._table_cell)

    def _table_cell(self, value: object) -> str:
        return value if isinstance(value, Markdown) else self.cell(value)

    def _prose(self, value: object, context: Context) -> str:
        return self._writers[context].write(self._visible(value))

    def _visible(self, value: object) -> str:
        return without_tags(_trimmed(value)) if self._site.reads_hidden_text else _trimmed(value)


@functools.cache
def _writers_for(target: Target) -> dict[Context, Prose]:
    return {context: Prose(SITES[target], context) for context in get_args(Context)}


def _trimmed(value: object) -> str:
    return as_text(value).strip(SPACES)
