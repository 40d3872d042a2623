"""Renders a template with a mark for each value, and then finishes the page."""

import contextlib
import contextvars
import copy
import functools
from collections.abc import AsyncGenerator, Iterable, Iterator
from typing import Any, Final

import jinja2
import jinja2.sandbox
from jinja2.environment import TemplateModule

from .._escaper import Escaper
from .._template import Markdown
from . import _rewrite
from ._filters import BUILT_IN, Filters, Function, method, safe
from ._text import Finished, Own, joined, parts_of

# Outside a render, what a macro or a block gives goes to the program, and so has to be finished.
_IS_RENDERING: Final = contextvars.ContextVar("md_safe.jinja", default=False)


class _Piece(str):
    """What a template writes. As a string it is marked, so it is inert whoever joins it."""

    parts: tuple[str, ...]

    def __str__(self) -> str:
        return self


def _piece(md: Escaper, value: object) -> _Piece:
    if isinstance(value, _Piece):
        return value
    parts = parts_of(value)
    piece = _Piece("".join([it if type(it) is Own else md.mark(it) for it in parts]))
    piece.parts = parts
    return piece


@contextlib.contextmanager
def _rendering() -> Iterator[None]:
    token = _IS_RENDERING.set(True)
    try:
        yield
    finally:
        _IS_RENDERING.reset(token)


class _Module(TemplateModule):
    _md: Escaper

    def __str__(self) -> str:
        return self._md.finish("".join(_piece(self._md, it) for it in self._body_stream))

    def __html__(self) -> Any:
        return str(self)


class _Template(jinja2.Template):
    """A value's place is known only when the page is whole, so `generate` gives one piece."""

    environment: "Environment"

    def render(self, *args: Any, **kwargs: Any) -> Markdown:
        with _rendering():
            return self._finished(super().render(*args, **kwargs))

    async def render_async(self, *args: Any, **kwargs: Any) -> Markdown:
        with _rendering():
            return self._finished(await super().render_async(*args, **kwargs))

    def generate(self, *args: Any, **kwargs: Any) -> Iterator[str]:
        yield self.render(*args, **kwargs)

    async def generate_async(self, *args: Any, **kwargs: Any) -> AsyncGenerator[str, object]:
        yield await self.render_async(*args, **kwargs)

    def make_module(self, *args: Any, **kwargs: Any) -> TemplateModule:
        with _rendering():
            return self._own(super().make_module(*args, **kwargs))

    async def make_module_async(self, *args: Any, **kwargs: Any) -> TemplateModule:
        with _rendering():
            return self._own(await super().make_module_async(*args, **kwargs))

    def _own(self, module: TemplateModule) -> TemplateModule:
        module.__class__ = _Module
        vars(module)["_md"] = self.environment._md
        return module

    def _finished(self, text: str) -> Markdown:
        md = self.environment._md
        return text if isinstance(text, Markdown) else md.finish(_piece(md, text))


class Environment(jinja2.Environment):
    """Takes Jinja2's own options. `autoescape` has no effect, as the page is always escaped.

    The filters `md_title`, `md_lines` and `markdown` mark one value as `md`'s methods do.
    """

    template_class = _Template

    def __init__(self, md: Escaper, **options: Any) -> None:
        if not isinstance(md, Escaper):
            raise TypeError('the first argument is an escaper, such as md_safe.Escaper("github")')
        super().__init__(**options)
        self._md = md
        literal = functools.lru_cache(4096)(lambda text: joined([Own(text)]))
        data = functools.lru_cache(4096)(lambda text: _piece(md, Own(text)))
        # Jinja2 would run a filter that takes no context as it compiles, and lose the type.
        hidden: dict[str, Function] = {
            _rewrite.LITERAL: lambda _, text: literal(text),
            _rewrite.DATA: lambda _, text: data(text),
            _rewrite.CONCAT: lambda _, values: joined(values),
            _rewrite.SHOWN: lambda _, value: _piece(md, value),
        }
        self.filters = Filters(self.filters | BUILT_IN)
        self.filters.update({name: safe(jinja2.pass_context(it)) for name, it in hidden.items()})
        self.filters.update(
            md_title=_marking(md.title), md_lines=_marking(md.lines), markdown=_marking(md.markdown)
        )

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, False if name == "autoescape" else value)

    def concat(self, pieces: Iterable[object]) -> str:
        is_inside = _IS_RENDERING.get()
        if is_inside:
            pieces = list(pieces)
        else:
            with _rendering():
                pieces = list(pieces)
        text = joined(part for it in pieces for part in _piece(self._md, it).parts)
        text._is_block = True
        if is_inside:
            return text
        finished = Finished(self._md.finish(_piece(self._md, text)))
        finished._text = text
        return finished

    def getattr(self, obj: Any, attribute: str) -> Any:
        found = super().getattr(obj, attribute)
        return method(self, obj, attribute, found) if isinstance(obj, str) else found

    def _generate(self, source: jinja2.nodes.Template, *args: Any, **kwargs: Any) -> str:
        """Compiles with an environment that does not finalize, as the tree does that itself."""
        bare = copy.copy(self)
        bare.finalize = None
        if self.finalize:
            self.filters[_rewrite.FINALIZE] = self.finalize
        tree = _rewrite.Rewrite(bool(self.finalize)).visit(source)
        return jinja2.Environment._generate(bare, tree.set_environment(bare), *args, **kwargs)


class SandboxedEnvironment(Environment, jinja2.sandbox.SandboxedEnvironment):
    """For templates that you do not trust with your program."""


def _marking(write: Function) -> Function:
    return jinja2.pass_context(lambda _, value: write(value))
