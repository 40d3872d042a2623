"""What the variables held in the calls whose input had marks."""

import enum
import functools
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import PurePath

from ._scope import Store
from ._values import MOST_PARTS, Path, follow, is_inert, kinds_of, members_of

_WORD = re.compile(r"[^\W\d_][^\W_]{2,}")
# The tag or the code span of the marks, as it was given.
_RAW_MARK = re.compile(r"\S{0,30}?(?<!\\)(<t>|`q`)")


class Kind(enum.Enum):
    # Input that nothing has escaped yet, and that something does before the page.
    RAW = enum.auto()
    # A string of the input and no more, which gets to the page as it is, as in a fence.
    WHOLE = enum.auto()
    # Any other that may be unescaped.
    INPUT = enum.auto()
    ESCAPED = enum.auto()
    MARKDOWN = enum.auto()
    # The program's own text.
    OWN = enum.auto()
    EMPTY = enum.auto()
    HIDDEN = enum.auto()


class _Key(str):
    """Of a dict. It counts only if it is data."""


class Sightings:
    def __init__(self) -> None:
        self._calls: list[tuple[Mapping[Store, Iterable[object]], _Texts]] = []

    def add(
        self, values: Mapping[Store, Iterable[object]], data: object, marks: str, page: str
    ) -> None:
        self._calls.append((values, _Texts(data, marks.lower(), page.lower())))

    def kinds_at(self, stores: Iterable[Store], steps: Path) -> set[Kind]:
        """Of all that `stores` have held at `steps`."""
        kinds: set[Kind] = set()
        of_texts: dict[str, Kind] = {}
        for values, texts in self._calls:
            for value in (it for store in stores for it in values.get(store, ())):
                for leaf in _leaves(follow(value, steps), MOST_PARTS):
                    if isinstance(leaf, Kind):
                        kinds.add(leaf)
                    elif isinstance(leaf, _Key):
                        kinds |= (
                            set() if leaf in texts.names else {texts.kind_of(leaf)} - {Kind.OWN}
                        )
                    # What one input lacked, another can only have by chance.
                    elif of_texts.get(leaf) != Kind.OWN:
                        of_texts[leaf] = texts.kind_of(leaf)
        return kinds.union(of_texts.values())

    def are_records(self, stores: Iterable[Store], steps: Path) -> bool:
        seen = (it for values, _ in self._calls for store in stores for it in values.get(store, ()))
        return set().union(*(kinds_of(follow(it, steps)) for it in seen)) == {"record"}


class _Texts:
    """Tells the kind of a string, by the input and the page of one call."""

    def __init__(self, data: object, marks: str, page: str) -> None:
        self._marks, self._page = marks, page
        # The two markers of each string that has marks.
        self._marked: list[tuple[str, str]] = []
        # The words of the other strings, and those of all.
        self._unmarked: set[str] = set()
        self._words: set[str] = set()
        leaves = [it for it in _leaves(data, None) if isinstance(it, str)]
        self.names = {it for it in leaves if isinstance(it, _Key) and marks not in it.lower()}
        self._texts = {it.lower() for it in leaves}
        for text in self._texts:
            before, _, after = map(_WORD.findall, text.partition(marks))
            if before and after:
                self._marked.append((before[-1], after[0]))
            else:
                self._unmarked.update(before)
            self._words.update(before, after)
        self.kind_of = functools.cache(self._kind_of)

    def _kind_of(self, text: str) -> Kind:
        rest = text = text.lower()
        marked = [(head, tail) for head, tail in self._marked if head in text or tail in text]
        for head, tail in marked:
            after_head = self._page.split(head)[1:]
            if head + self._marks in text and not any(map(_RAW_MARK.match, after_head)):
                return Kind.RAW
            if text in self._texts:
                return Kind.WHOLE
            is_code = "`" in text.partition(head)[0] and text in self._page
            escaped = (
                f"(?s){head}.*?{tail}" if is_code else f"{head}(?!{_RAW_MARK.pattern}).*?{tail}"
            )
            rest = re.sub(escaped, " ", rest)
        is_left = any(it in rest for markers in marked for it in markers)
        words = self._unmarked if marked else self._words
        # A word may have been cut.
        each = ((it, word) for word in _WORD.findall(rest) for it in words)
        is_left |= text in self._marks and any(map(str.isalpha, text))
        if is_left or any(it.startswith(word) or it in word for it, word in each):
            return Kind.INPUT
        return Kind.ESCAPED if marked else Kind.OWN


def _leaves(value: object, most: int | None) -> list[str | Kind]:
    """Its strings at any depth, and the kinds of its other parts."""
    parts, met = [value], set()
    leaves: list[str | Kind] = []
    for part in parts:
        if most and len(parts) > most:
            return [*leaves, Kind.HIDDEN]
        if type(part).__name__ == "Markdown" and type(part).__module__.startswith("md_safe"):
            leaves.append(Kind.MARKDOWN)
        elif isinstance(part, str | PurePath):
            leaves.append(str(part) or Kind.EMPTY)
        elif part is None:
            leaves.append(Kind.EMPTY)
        elif id(part) not in met:
            met.add(id(part))
            members = members_of(part)
            parts += members or ()
            keys = islice(part, MOST_PARTS) if isinstance(part, dict) else ()
            leaves += (_Key(it) for it in keys if isinstance(it, str))
            if not members:
                leaves += [] if is_inert(part) else [Kind.HIDDEN if members is None else Kind.EMPTY]
    return leaves
