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
from .._template import Markdown, Own
from . import _rewrite
from ._filters import BUILT_IN, Filters, Function, method, safe
from ._text import Finished, joined, marked, unmarked

# Outside a render, what a macro or a block gives goes to the program, and so has to be finished.
_IS_RENDERING: Final = contextvars.ContextVar("md_safe.jinja", default=False)
# A global of each template that has been through the pass.
_PROOF: Final = "marks_its_values"


@contextlib.contextmanager
def _rendering() -> Iterator[None]:
    token = _IS_RENDERING.set(True)
    try:
        yield
    finally:
        _IS_RENDERING.reset(token)


def _page(pieces: Iterable[str]) -> str:
    """A piece is marked text, but for what `concat` gave, which a recursive loop writes as it is."""
    pieces = list(pieces)
    if not set(map(type, pieces)) <= {str}:
        pieces = [it if type(it) is str else marked(it) for it in pieces]
    return "".join(pieces)


class _Module(TemplateModule):
    _md: Escaper

    def __str__(self) -> str:
        return self._md.finish(_page(self._body_stream))

    def __html__(self) -> Any:
        return str(self)


class _Template(jinja2.Template):
    """A value's place is known only when the page is whole, so `generate` gives one piece."""

    environment: "Environment"

    def render(self, *args: Any, **kwargs: Any) -> Markdown:
        if self.environment.is_async:
            return Markdown(super().render(*args, **kwargs))
        context = self.new_context(dict(*args, **kwargs))
        try:
            with _rendering():
                page = _page(self.root_render_func(context))
        except Exception:  # noqa: BLE001 - It raises it again, with the template's lines.
            self.environment.handle_exception()
        return self.environment._md.finish(page)

    async def render_async(self, *args: Any, **kwargs: Any) -> Markdown:
        with _rendering():
            pieces = [it async for it in super().generate_async(*args, **kwargs)]
        return self.environment._md.finish(_page(pieces))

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
        hidden: dict[str, Function] = {
            # Jinja2 would run a filter that takes no context as it compiles, and lose the type.
            _rewrite.LITERAL: jinja2.pass_context(lambda _, text: literal(text)),
            _rewrite.CONCAT: jinja2.pass_context(lambda _, values: joined(values)),
            _rewrite.SHOWN: marked,
        }
        self.filters = Filters(self.filters | BUILT_IN)
        self.filters.update({name: safe(it) for name, it in hidden.items()})
        self.filters.update(
            md_title=_marking(md.title), md_lines=_marking(md.lines), markdown=_marking(md.markdown)
        )

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, False if name == "autoescape" else value)

    def concat(self, pieces: Iterable[str]) -> str:
        if _IS_RENDERING.get():
            return unmarked(_page(pieces))
        with _rendering():
            page = _page(pieces)
        finished = Finished(self._md.finish(page))
        finished._text = unmarked(page)
        return finished

    def get_template(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        return _rewritten(super().get_template(*args, **kwargs))

    def select_template(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        return _rewritten(super().select_template(*args, **kwargs))

    def get_or_select_template(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        return _rewritten(super().get_or_select_template(*args, **kwargs))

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
        code = jinja2.Environment._generate(bare, tree.set_environment(bare), *args, **kwargs)
        return f"{code}\n{_PROOF} = True"


class SandboxedEnvironment(Environment, jinja2.sandbox.SandboxedEnvironment):
    """For templates that you do not trust with your program."""


def _rewritten(template: jinja2.Template) -> jinja2.Template:
    if _PROOF not in template.root_render_func.__globals__:
        raise jinja2.TemplateRuntimeError(
            f"md-safe cannot make the template {template.name!r} safe: another environment compiled"
            " it. Load it by name, and give this environment a bytecode cache of its own."
        )
    return template


def _marking(write: Function) -> Function:
    return jinja2.pass_context(lambda _, value: write(value))
