"""The words that close an issue, as in `fixes #12`. A joiner after the word leaves the link."""

import re
from dataclasses import dataclass
from typing import Final

from ._chars import SPACES

_GAP: Final = re.compile(rf"[*_]*([{SPACES}:][{SPACES}:*_]*(issues?[{SPACES}]+)?|\Z)")
_NUMBER: Final = re.compile(r"(?ai)[\w./-]*#(\d|\Z)|https?:|\Z")


@dataclass(frozen=True)
class Closing:
    words: str
    key: str
    reads_source: bool

    def word_ends(self, value: str, keeps_numbers: bool) -> list[int]:
        """Where each word ends that closes an issue, or could with the text after the value."""
        if not (keeps_numbers or self.reads_source):
            return []
        forms = [re.compile(self.key), *[_NUMBER] * keeps_numbers]
        words = re.finditer(f"(?ai)(?<![a-z0-9])({self.words})(?![a-z0-9])", value)
        gaps = filter(None, (_GAP.match(value, word.end()) for word in words))
        return [gap.start() for gap in gaps if any(it.match(value, gap.end()) for it in forms)]


ON_GITHUB: Final = Closing("close[sd]?|fix(e[sd])?|resolve[sd]?", r"(?ai)gh-(\d|\Z)", False)
ON_GITLAB: Final = Closing(
    "(clos|resolv)(e[sd]?|ing)|fix(e[sd]|ing)?|implement(s|ed|ing)?",
    r"[A-Z][A-Z0-9_]+-([0-9]|\Z)",
    reads_source=True,
)
