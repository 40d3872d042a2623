"""Whether a line that never ran only moves data, to a write that did run.

It does if the place that it fills held data, and never finished text, on the arms that ran.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from ._record import MOST_MADE, Record
from ._scope import Move, Part, Store
from ._values import Path, Words, follow, has_methods, items_of, strings_in

_MOST_VALUES: Final = 8


class Moves:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._held: defaultdict[tuple[Store, Path], set[str]] = defaultdict(set)

    def is_data(self, move: Move, part: Part, record: Record) -> bool:
        # Records that each arm picks from one object were there before, whatever was escaped since.
        picks = [it.picks_from for it in move.arms]
        is_choice = None not in picks and len(set().union(*filter(None, picks))) == 1
        for store in move.arms:
            self._held[store, part.steps].update(self._kinds(store, part.steps, is_choice, record))
        each = {store: self._held[store, part.steps] for store in move.arms}
        held = set().union(*each.values())
        if part.does == "builds" or "finished" in held:
            return False
        if held - {"fixed"} == {"fixed record"}:
            # Another arm was given all that this one is, and no input came of it.
            ran = [it.values[0] for it, kinds in each.items() if kinds and it is not move.own]
            if any(part.others <= it.local_paths() for it in ran):
                return True
        if part.does == "calls":
            return "record" in held and held <= {"record", "fixed record"}
        if part.value.local_paths() and not part.others:
            return bool(held)
        # Text that no escaper takes may be safe only for the field that it came from.
        is_bare = any("raw" in it and "escaped later" not in it for it in each.values())
        return not is_bare and bool(held & {"raw", "record", "object"})

    def _kinds(self, store: Store, steps: Path, is_choice: bool, record: Record) -> Iterator[str]:
        # A text that comes again may have been escaped in between, on its first way to the page.
        met: set[str] = set()
        seen = zip(record.values.get(store, [])[:_MOST_VALUES], record.times[store], strict=False)
        for value, time in seen:
            for item in items_of(follow(value, steps))[:_MOST_VALUES]:
                texts = set(strings_in(item))
                raw = set(filter(self._words.has_piece, texts))
                fresh = set() if is_choice and not isinstance(item, str) else raw - met
                is_lazy = ("map",) in store.values[0].paths
                if (
                    (raw and is_lazy)
                    or any(_was_made(it, time, record) for it in fresh)
                    or self._words.are_in(texts - raw)
                ):
                    yield "finished"
                met |= raw
                if callable(item):
                    yield "object"
                elif isinstance(item, dict | re.Match) or (
                    hasattr(item, "__dict__") and not isinstance(item, str)
                ):
                    # An object may write itself, in a way that only its class knows.
                    yield "fixed record" if not raw else "object" if has_methods(item) else "record"
                elif item is not None:
                    yield "raw" if raw else "fixed"
                    if any(_goes_to_call(it, time, record) for it in raw):
                        yield "escaped later"


def _goes_to_call(text: str, time: int, record: Record) -> bool:
    """Before any text is built around it."""
    return next((is_call for it, is_call in record.made[time:] if text in it), False)


def _was_made(text: str, time: int, record: Record) -> bool:
    """A harmless value comes out of an escaper unchanged, so only its history tells."""
    earlier = record.made[:time]
    return time >= MOST_MADE or any(
        text in it if is_call else text == it for it, is_call in earlier
    )
