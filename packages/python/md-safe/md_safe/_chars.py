"""The classes of character that every writer treats alike."""

import re
from typing import Final

from ._letters import LETTERS

JOINER: Final = "\u2060"
NEWLINE_SYMBOL: Final = "\u2424"
LINE_BREAKS: Final = "\n\v\f\r\x85\u2028\u2029"
UNICODE_SPACES: Final = (
    f"\t {LINE_BREAKS}\xa0\u1680\u202f\u205f\u3000{''.join(map(chr, range(0x2000, 0x200B)))}"
)
# JavaScript counts the byte order mark.
SPACES: Final = UNICODE_SPACES + "\ufeff"

_LETTER: Final = re.compile(f"[{LETTERS}]")
_CONTROL: Final = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TAGS: Final = re.compile("[\U000e0000-\U000e007f]+")
_FLAGS: Final = {"gbeng\x7f", "gbsct\x7f", "gbwls\x7f"}


def is_letter(c: str) -> bool:
    return _LETTER.match(c) is not None


def is_alnum(c: str) -> bool:
    return c.isalnum() or is_letter(c)


def as_text(value: object) -> str:
    """A lone surrogate cannot be written as UTF-8, so it becomes U+FFFD."""
    text = "" if value is None else str(value)
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def lines(value: str) -> list[str]:
    return re.split(f"\r\n|[{LINE_BREAKS}]", value)


def with_pictures(text: str, kept: str) -> str:
    """An entity will not do for a control character: readers disagree on what it means."""

    def picture(control: re.Match[str]) -> str:
        if control[0] in kept:
            return control[0]
        if control[0] < " ":
            return chr(0x2400 + ord(control[0]))
        return "␡" if control[0] == "\x7f" else "\ufffd"

    return _CONTROL.sub(picture, text)


def verbatim(value: str) -> str:
    """On one line, with nothing escaped, as a code span holds it."""
    line = " ".join(lines(value)).replace("\t", " ").replace(NEWLINE_SYMBOL, " ")
    return with_pictures(line, "")


def without_tags(text: str) -> str:
    """Unicode's tag characters spell text that does not show. Three flags are made of them."""

    def shown(run: re.Match[str]) -> str:
        spelled = "".join(chr(ord(tag) - 0xE0000) for tag in run[0])
        return run[0] if spelled in _FLAGS else "\ufffd" * len(spelled)

    return _TAGS.sub(shown, text)


def entity(c: str) -> str:
    return {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}.get(c, f"&#{ord(c)};")


def strip_controls(markdown: str) -> str:
    """Finished output with a picture for each control character, bidi override and hidden tag."""
    return with_pictures(without_tags(as_text(markdown)), "\t\n\r")
