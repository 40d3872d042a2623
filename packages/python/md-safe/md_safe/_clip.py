"""Shortening a value."""

import re
from typing import Final

from ._chars import UNICODE_SPACES, as_text

# Combining accents, the zero-width joiner, variation selectors, skin tones and emoji tags.
_EXTENDER: Final = re.compile(
    "[\u0300-\u036f\u200d\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f"
    "\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)
_FLAG_LETTERS: Final = "".join(map(chr, range(0x1F1E6, 0x1F200)))


def clip(value: object, max_chars: int) -> str:
    """The value, or its start and `…` within `max_chars` characters. Clip first, then escape.

    The cut never falls inside an escape or an emoji, nor before a combining accent.
    """
    text = as_text(value)
    if max_chars < 1:
        return ""
    if len(text) <= max_chars:
        return text
    cut = max_chars - 1
    while cut > 0 and (text[cut - 1] == "\u200d" or _EXTENDER.match(text, cut)):
        cut -= 1
    kept = _in_pairs(text[:cut], _FLAG_LETTERS)
    kept = _in_pairs(re.sub(r"&[A-Za-z0-9#]{0,5}\Z", "", kept), "\\")
    return kept.rstrip(UNICODE_SPACES) + "…"


def _in_pairs(text: str, halves: str) -> str:
    return text[:-1] if (len(text) - len(text.rstrip(halves))) % 2 else text
