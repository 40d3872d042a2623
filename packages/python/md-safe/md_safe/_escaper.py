"""The escapers for one target."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from . import _native
from ._table import Align, table
from ._template import Markdown

Target = Literal[
    "github",
    "github-file",
    "gitlab",
    "mdx",
    "commonmark",
    "mattermost",
    "model",
    "any",
    "telegram",
    "telegram-legacy",
    "telegram-html",
    "discord",
    "slack",
]


class Escaper(_native.Escaper):
    """Changes only what would act on the target, in the place that each method names.

    A value may be any object. `None` is blank.
    """

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._target = target

    # These two let it be copied and pickled.
    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        super().__init__(self._target)

    def table(
        self,
        header: Iterable[object],
        rows: Iterable[object],
        align: Sequence[Align] = (),
    ) -> str:
        """A table as wide as its longest row, and a blank line. With no row it is nothing.

        A row is a list of cells, or a mapping or an object whose fields the header names.
        """
        return table(self._target, header, rows, align, self._table_cell)

    def _table_cell(self, value: object) -> str:
        if not isinstance(value, Markdown):
            return self.cell(value)
        return self.format("| {} |", value)[2:-2] if value._page else value
