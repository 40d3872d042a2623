"""Finds the source of a Jinja2 template, which does not keep it."""

import ast
import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Source(NamedTuple):
    text: str
    file: str
    first_line: int = 1


def source_of(template: Any, last_compiled: str, modules: Mapping[str, str]) -> Source | None:
    """`modules` are the user's own, each with its text."""
    text, file = _loaded(template), template.root_render_func.__code__.co_filename
    if text is not None and os.path.isfile(file):
        return Source(text, os.path.abspath(file))
    if text is None and _is_source(last_compiled, template):
        text = last_compiled
    for it in _in_code(modules):
        if it.text == text or (text is None and _is_source(it.text, template)):
            return it
    return (
        None if text is None else Source(text, _file_with(text, modules) or template.name or file)
    )


def _loaded(template: Any) -> str | None:
    environment = template.environment
    if template.name and environment.loader:
        with contextlib.suppress(OSError, LookupError, RuntimeError):
            return str(environment.loader.get_source(environment, template.name)[0])
    return None


def _is_source(text: str, template: Any) -> bool:
    with contextlib.suppress(Exception):
        module = template.environment.compile(text, template.name)
        return template.root_render_func.__code__ in module.co_consts
    return False


def _in_code(modules: Mapping[str, str]) -> Iterator[Source]:
    for file, module in modules.items():
        for node in ast.walk(ast.parse(module)) if "{{" in module else ():
            match node:
                case ast.Constant(str(text)) if "{{" in text:
                    # A backslash after the quotes puts its first line lower.
                    last = node.end_lineno or node.lineno
                    lines = min(text.count("\n"), last - node.lineno)
                    yield Source(text, os.path.abspath(file), last - lines)


def _file_with(text: str, modules: Mapping[str, str]) -> str | None:
    """The program may have read it by itself, from a file near its code."""
    content = text.encode(errors="replace")
    folders = dict.fromkeys(Path(it).absolute().parent for it in modules)
    files = (it for folder in folders for pattern in ("*", "*/*") for it in folder.glob(pattern))
    alike = (it for it in files if it.is_file() and it.stat().st_size == len(content))
    return next((str(it) for it in alike if it.read_bytes() == content), None)
