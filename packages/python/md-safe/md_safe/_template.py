"""Reads format strings and t-strings for the native module, which writes the page."""

import functools
import itertools
import string
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Self

if sys.version_info >= (3, 14):
    from string.templatelib import Template

    _T_STRINGS: tuple[type[Any], ...] = (Template,)
else:
    _T_STRINGS: tuple[type[Any], ...] = ()

# Which argument a field shows, or how to get its value from the arguments.
_Key = int | str | Callable[[Sequence[object], Mapping[str, object]], object] | None

_FORMATTER: Final = string.Formatter()
new_str: Final = str.__new__


class Markdown(str):
    """Markdown that a template or a table does not escape again.

    `Markdown(text)` trusts `text`. A template's result also keeps its values apart, so that another
    template can write them for their final place. Any method of `str` gives a plain string.
    """

    __slots__ = ("_page",)
    _page: Any

    def __new__(cls, source: object = "") -> "Self":
        markdown = new_str(cls, source)
        markdown._page = source._page if isinstance(source, Markdown) else None
        return markdown

    def __reduce__(self) -> tuple[Any, ...]:
        marked = self._page and _native.Escaper("any").mark(self)
        return _restored, (type(self), str(self), marked, self._page.target if marked else "any")


def _restored(kind: type[Markdown], text: str, marked: str | None, target: str = "any") -> Markdown:
    markdown = kind(text)
    markdown._page = marked and _native.Escaper(target).finish(marked)._page
    return markdown


class Own(str):
    """A part of the template itself."""

    __slots__ = ()


class Parted:
    """A value that is made of a template's own text and of other values."""

    _parts: tuple[str, ...]


def any_fields(template: object) -> _native.Fields:
    if isinstance(template, _T_STRINGS):
        return _native.Fields([("", lambda *_: template)])
    if isinstance(template, Markdown):
        raise TypeError("the template is finished Markdown: pass it as a value of `{}`")
    if isinstance(template, str):
        return fields(str(template))
    raise TypeError(f"the template is of type {type(template).__name__}, not a string")


@functools.lru_cache(maxsize=512)
def fields(template: str) -> _native.Fields:
    numbers = itertools.count()
    ways: set[bool] = set()

    def numbered(name: str) -> str:
        is_automatic = name[:1] in ("", ".", "[")
        if is_automatic or name[0].isdigit():
            ways.add(is_automatic)
        if len(ways) > 1:
            raise ValueError("the template numbers some fields, and leaves others unnumbered")
        return f"{next(numbers)}{name}" if is_automatic else name

    def key(name: str, spec: str, conversion: str | None) -> _Key:
        name = numbered(name)
        if not spec and not conversion and (name.isidentifier() or name.isdecimal()):
            return int(name) if name.isdecimal() else name
        inner = [(text, it is not None and key(it, *how)) for text, it, *how in _parsed(spec)]

        def value(args: Sequence[object], kwargs: Mapping[str, object]) -> object:
            def get(it: Any) -> object:
                return it(args, kwargs) if callable(it) else _FORMATTER.get_value(it, args, kwargs)

            found = _FORMATTER.get_field(name, args, kwargs)[0]
            spec = "".join(text + ("" if it is False else f"{get(it)}") for text, it in inner)
            return _formatted(found, conversion, spec)

        return value

    return _native.Fields(
        [(text, None if it is None else key(it, *how)) for text, it, *how in _parsed(template)]
    )


def _parsed(template: str) -> Iterator[Any]:
    return iter(_FORMATTER.parse(template))


def parts(value: Any) -> Iterator[object]:
    """The strings and fragments that show a value of any other type."""
    if isinstance(value, Parted):
        yield from (Markdown(it) if isinstance(it, Own) else it for it in value._parts)
    elif isinstance(value, _T_STRINGS):
        for part in value:
            if isinstance(part, str):
                yield Markdown(part)
            else:
                yield _formatted(part.value, part.conversion, part.format_spec)
    else:
        yield str.__str__(format(value))


def _formatted(value: object, conversion: str | None, spec: str) -> object:
    if conversion and not (conversion == "s" and isinstance(value, Markdown)):
        value = _FORMATTER.convert_field(value, conversion)
    if not spec:
        return value
    text = format("" if value is None else value, spec)
    if not isinstance(value, Markdown) or not value:
        return text
    before, found, after = text.partition(value)
    if not found:
        raise ValueError(
            f"the format {spec!r} would cut finished Markdown: clip its values instead"
        )
    padded = Parted()
    padded._parts = (before, value, after)
    return padded
