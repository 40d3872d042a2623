"""Strings that remember which of their parts a template's author wrote.

Any other string is a value. So whatever loses track of the parts escapes too much, never too little.
"""

import html
import itertools
import re
import urllib.parse
from collections.abc import Callable, Iterable
from typing import Any, Final, SupportsIndex, final

from .._escaper import Escaper
from .._template import Markdown, Own, Parted

_FIELD: Final = re.compile(r"%(?P<key>\([^)]*\))?[^a-zA-Z%]*[hlL]?.", re.DOTALL)
_GAP: Final = "\ufdd0"
_MARK: Final = re.compile("([\ufdd0-\ufdd3][^\ufddf]*\ufddf)")
# What may stand between the pieces of a value, however many it has.
_BREAK: Final = re.compile(r"(?:<br ?/?>|&#?\w+;)+| *\n[\s>]*")
_MD: Final = Escaper("any")


@final
class Text(str, Parted):
    """As a string it is what plain Jinja2 would have, so that tests and filters see no difference."""

    _is_block = False

    # Jinja2's sandbox makes a string of the same type from anything.
    def __new__(cls, value: str = "") -> "Text":
        return joined([str.__str__(value)])

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return joined([self, other]) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined([other, self]) if isinstance(other, str) else NotImplemented

    def __mul__(self, count: SupportsIndex) -> str:
        return joined([self] * count)

    __rmul__ = __mul__

    def __mod__(self, args: Any) -> str:
        plain = str.__mod__(self, args)
        if not is_own(self):
            return plain
        values = iter(args if isinstance(args, tuple) else [args])
        parts: list[object] = []
        at = 0
        for field in _FIELD.finditer(self):
            parts.append(Own(self[at : field.start()]))
            at = field.end()
            if field[0] == "%%":
                parts.append(Own("%"))
            elif field["key"]:
                is_bare = field[0] == f"%{field['key']}s"
                parts.append(args[field["key"][1:-1]] if is_bare else field[0] % args)
            else:
                taken = tuple(itertools.islice(values, 1 + field[0].count("*")))
                parts.append(taken[0] if field[0] == "%s" else field[0] % taken)
        return joined([*parts, Own(self[at:])])


class Finished(Markdown):
    """What a macro or a block gives when the program itself calls it."""

    _text: Text

    def __reduce__(self) -> tuple[Any, ...]:
        return Markdown(self).__reduce__()


def parts_of(value: object) -> tuple[str, ...]:
    if isinstance(value, Text):
        return value._parts
    if isinstance(value, Finished):
        return value._text._parts
    if isinstance(value, Own | Markdown):
        return (value,)
    text = str(value)
    return (text if type(text) is str else str.__str__(text),)


def joined(values: Iterable[object]) -> Text:
    parts = tuple(part for value in values for part in parts_of(value))
    text = str.__new__(Text, "".join(parts))
    text._parts = parts
    return text


def marked(value: object) -> str:
    """What a template writes for `value`."""
    if type(value) is str:
        return _MD.mark(value)
    return "".join([it if type(it) is Own else _MD.mark(it) for it in parts_of(value)])


def unmarked(page: str) -> Text:
    """What a macro or a block has written, for the template to work on."""

    def value(mark: str) -> str:
        if mark[0] != "\ufdd0":
            return _MD.finish(mark)
        return urllib.parse.unquote(mark[1:-1].replace("\ufdde", "%"))

    text = joined(value(it) if at % 2 else Own(it) for at, it in enumerate(_MARK.split(page)))
    text._is_block = True
    return text


def separated(separator: object, values: Iterable[object]) -> Text:
    return joined([it for value in values for it in (separator, value)][1:])


def is_own(text: object) -> bool:
    return all(isinstance(part, Own) for part in parts_of(text))


def recased(text: object, change: Callable[[str], str]) -> Text:
    return joined(
        _MD.finish(change(_MD.mark(it))) if isinstance(it, Markdown) else _like(it, change(it))
        for it in parts_of(text)
    )


def _like(part: str, text: str) -> str:
    return Own(text) if isinstance(part, Own) else text


def replaced(text: object, old: str, new: object) -> Text:
    """A value chooses where `new` lands in it, so there `new` is text unless it is a break."""
    typed = str.__str__(str(new))

    def change(part: str) -> object:
        if isinstance(part, Markdown):
            return part
        pieces = part.split(old) if old else ["", *part, ""]
        if isinstance(part, Own):
            return separated(new, map(Own, pieces))
        # The template's author escaped by hand, which is now done for them.
        if is_own(new) and typed != old and old in (html.unescape(typed), typed.removeprefix("\\")):
            return part
        return separated(new, pieces) if _BREAK.fullmatch(typed) else typed.join(pieces)

    return joined(map(change, parts_of(text)))


def stripped(text: object, chars: str | None, left: bool = True, right: bool = True) -> Text:
    parts = list(parts_of(text))
    ends = [(str.lstrip, range(len(parts)))] * left + [
        (str.rstrip, range(len(parts))[::-1])
    ] * right
    for strip, order in ends:
        for at in order:
            if not isinstance(parts[at], Markdown):
                parts[at] = _like(parts[at], strip(parts[at], chars))
            if parts[at]:
                break
    return joined(parts)


def around_values(text: object, change: Callable[[str], str]) -> Text:
    """Changes only the author's text, in which each value stands as one character."""
    parts = parts_of(text)
    own = change("".join(it if isinstance(it, Own) else _GAP for it in parts)).split(_GAP)
    values = [it for it in parts if not isinstance(it, Own)]
    return joined(it for pair in zip(map(Own, own), [*values, Own()], strict=True) for it in pair)
