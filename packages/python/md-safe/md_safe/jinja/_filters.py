"""Filters and string methods that keep a template's text apart from its values, or say they cannot."""

import functools
import inspect
import re
import string
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import Any, Final, NoReturn

import jinja2
import jinja2.filters
import jinja2.sandbox

from .._template import Markdown, Own
from ._text import (
    Text,
    around_values,
    is_own,
    joined,
    recased,
    replaced,
    separated,
    stripped,
)

Function = Callable[..., Any]

# What would show as typed, if the author's text were escaped as a value.
_SYNTAX: Final = re.compile(r"[*`|\n]|~~|\]\(|<[A-Za-z/!]|^[#>+-]+ |^_|_$")


class Filters(dict[str, Function]):
    """Gives each filter with its guard, whenever it was added."""

    def __getitem__(self, name: str) -> Function:
        return _guarded(f"the filter `{name}`", super().__getitem__(name))

    def get(self, name: str, default: Any = None) -> Any:
        return default if super().get(name) is None else self[name]


def _guarded(name: str, function: Function) -> Function:
    if getattr(function, "is_safe_for_markdown", False):
        return function
    at = int(hasattr(function, "jinja_pass_arg"))

    async def awaited(subject: object, result: Awaitable[object]) -> object:
        return _checked(name, subject, await result)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> object:
        result = function(*args, **kwargs)
        subject = args[at] if len(args) > at else None
        if not isinstance(result, str) and inspect.isawaitable(result):
            return awaited(subject, result)
        return _checked(name, subject, result)

    return call


def safe(function: Function) -> Function:
    vars(function)["is_safe_for_markdown"] = True
    return function


def _checked(name: str, subject: object, result: object) -> object:
    if isinstance(result, Text | Markdown):
        return result
    if hasattr(result, "__html__") and not hasattr(subject, "__html__"):
        _refuse(name, "it writes HTML of its own. A filter can return `md.format(…)` instead")
    if isinstance(result, str) and _holds_syntax(subject):
        _refuse(name, "it would mix the template's Markdown with values. Apply it to the values")
    return result


def _holds_syntax(text: object) -> bool:
    if not isinstance(text, Text):
        return isinstance(text, Markdown)
    # A lone literal, as in `"*.py" | count_files`, is an argument and not yet Markdown.
    if not text._is_block and is_own(text):
        return False
    if any(isinstance(part, Markdown) for part in text._parts):
        return True
    return bool(_SYNTAX.search("".join(it if isinstance(it, Own) else "a" for it in text._parts)))


def _refuse(name: str, why: str) -> NoReturn:
    raise jinja2.TemplateRuntimeError(f"md-safe cannot make {name} safe: {why}.")


def _kept(subject: object, result: Text) -> Text:
    result._is_block = getattr(subject, "_is_block", False)
    return result


def _unchanged(value: object) -> Text:
    """The page is escaped once, when it is finished."""
    return _kept(value, joined([value]))


def _upper(s: object) -> Text:
    return _kept(s, recased(s, str.upper))


def _lower(s: object) -> Text:
    return _kept(s, recased(s, str.lower))


def _trim(value: object, chars: str | None = None) -> Text:
    return _kept(value, stripped(value, chars))


def _replace(s: object, old: object, new: object, count: int | None = None) -> str:
    if count is None or count < 0:
        return _kept(s, replaced(s, str(old), new))
    return str(s).replace(str(old), str(new), count)


def _indent(s: object, width: int | str = 4, first: bool = False, blank: bool = False) -> str:
    if not isinstance(s, Text | Markdown) or not (isinstance(width, int) or is_own(width)):
        return jinja2.filters.do_indent(str.__str__(str(s)), width, first, blank)
    spaces = width if isinstance(width, int) else str.__str__(width)
    return _kept(s, around_values(s, lambda it: jinja2.filters.do_indent(it, spaces, first, blank)))


@jinja2.pass_environment
def _join(
    environment: jinja2.Environment, value: Any, d: object = "", attribute: str | int | None = None
) -> Text | Awaitable[object]:
    async def collected() -> object:
        return _join(environment, [it async for it in value], d, attribute)

    if isinstance(value, AsyncIterable) and environment.is_async:
        return collected()
    if attribute is not None:
        value = map(jinja2.filters.make_attrgetter(environment, attribute), value)
    return separated(d, value)


@jinja2.pass_eval_context
def _tojson(context: jinja2.nodes.EvalContext, value: object, indent: int | None = None) -> str:
    return str.__str__(jinja2.filters.do_tojson(context, value, indent))


def _writes_html(name: str) -> Function:
    return lambda *_, **__: _refuse(f"the filter `{name}`", "it writes HTML from a value")


BUILT_IN: Final[dict[str, Function]] = {
    **dict.fromkeys(["e", "escape", "forceescape", "safe", "string"], _unchanged),
    "indent": _indent,
    "join": _join,
    "lower": _lower,
    "replace": _replace,
    "tojson": _tojson,
    "trim": _trim,
    "upper": _upper,
    "urlize": _writes_html("urlize"),
    "xmlattr": _writes_html("xmlattr"),
}


def _format(environment: jinja2.Environment, text: Text, /, *args: Any, **kwargs: Any) -> str:
    is_sandboxed = isinstance(environment, jinja2.sandbox.SandboxedEnvironment)
    reader = jinja2.sandbox.SandboxedFormatter(environment) if is_sandboxed else string.Formatter()
    plain = reader.vformat(text, args, kwargs)
    if not is_own(text):
        return plain
    numbers = iter(range(len(args)))

    def read(template: str) -> list[object]:
        parts: list[object] = []
        for own, name, spec, conversion in reader.parse(template):
            parts.append(Own(own))
            if name is not None:
                found = reader.get_field(name or str(next(numbers)), args, kwargs)[0]
                value = reader.convert_field(found, conversion)
                is_whole = isinstance(value, Text | Markdown) and not spec
                parts.append(value if is_whole else format(value, joined(read(spec or ""))))
        return parts

    return joined(read(text))


_METHODS: Final[dict[str, Function]] = {
    "join": separated,
    "lower": _lower,
    "lstrip": lambda s, chars=None: _kept(s, stripped(s, chars, right=False)),
    "replace": _replace,
    "rstrip": lambda s, chars=None: _kept(s, stripped(s, chars, left=False)),
    "strip": _trim,
    "upper": _upper,
}


def method(environment: jinja2.Environment, subject: str, name: str, found: Any) -> Any:
    """What stands in for `found`, which is an attribute of a string."""
    if not callable(found) or isinstance(found, jinja2.Undefined):
        return found
    is_plain = name not in ("join", "replace") and not isinstance(subject, Text | Markdown)
    if is_plain or name.startswith(("is", "starts", "ends")):
        return found
    if name == "format" and isinstance(subject, Text):
        own: Function = lambda *args, **kwargs: _format(environment, *args, **kwargs)
    else:
        own = _METHODS.get(name) or (lambda _, *args, **kwargs: found(*args, **kwargs))
    return lambda *args, **kwargs: _guarded(f"the method `{name}`", own)(subject, *args, **kwargs)
