"""One character of a value, and what lies around it."""

import re
import string
from collections.abc import Callable

from ._chars import LINE_BREAKS, SPACES, with_pictures


def is_one_of(c: str, characters: str) -> bool:
    return c != "" and c in characters


def is_ascii_alnum(c: str) -> bool:
    return c.isascii() and c.isalnum()


class Spot:
    """It looks around by offset, as slicing for each character would take quadratic time."""

    def __init__(self, value: str, at: int) -> None:
        self.value, self.at = value, at
        self.c = value[at : at + 1]
        self.previous = value[max(at - 1, 0) : at]
        self.next = value[at + 1 : at + 2]
        self.is_first, self.is_last = not self.previous, not self.next

    def ahead(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.ASCII).match(self.value, self.at + 1)

    def precedes(self, pattern: str) -> bool:
        return self.ahead(pattern) is not None

    def follows(self, word: str) -> bool:
        """In any letter case."""
        tail = self.value[max(self.at - len(word), 0) : self.at]
        return tail.isascii() and tail.lower() == word

    def follows_word(self, word: str) -> bool:
        return self.follows(word) and not is_ascii_alnum(self.back(len(word)).previous)

    def follows_tail_of(self, word: str) -> bool:
        """Whether all before it is an end of `word`, which a neighbouring value may begin."""
        return self.at <= len(word) and self.follows(word[len(word) - self.at :])

    def back(self, count: int) -> "Spot":
        return Spot(self.value, self.at - count)

    def run_before(self, is_in_run: Callable[[str], bool]) -> str:
        start = self.at
        while start > 0 and is_in_run(self.value[start - 1]):
            start -= 1
        return self.value[start : self.at]

    def may_be_entity(self) -> bool:
        return self.precedes(r"#|\w*(;|\Z)")

    def ends_list_number(self) -> bool:
        is_spaced = self.is_last or self.next in SPACES
        return is_spaced and len(self.run_before(string.digits.__contains__)) == self.at

    def folded(self) -> str | None:
        """How a break, a tab or a control is written on one line."""
        if self.c == "\t" or self.c in LINE_BREAKS:
            return "" if is_one_of(self.previous, SPACES) else " "
        picture = with_pictures(self.c, "")
        return None if picture == self.c else picture
