"""What the binary is told about a function."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from types import CodeType, FrameType
from typing import Any, TypedDict

from ._inputs import Inputs
from ._instances import plain
from ._names import Names, function_of, names_of, namesakes
from ._trace import Tracer

Reader = Callable[[str], str | Mapping[str, str]]


class Options(TypedDict, total=False):
    """The keywords of `check`. Those from `profile` on are the config's, for one formatter."""

    samples: Sequence[object]
    schema: Mapping[str, object]
    # Arguments that are passed as they are, by their parameters' names.
    fixed: Mapping[str, object]
    # What the baseline, the corpus and the config call it. Default: `function` or `Class.method`.
    name: str
    # The exceptions by which the function refuses an input. Any other is a crash.
    rejects: type[BaseException] | Sequence[type[BaseException]]
    # Files that count as the user's own, though they are installed or are not Python.
    sources: Sequence[str | os.PathLike[str]]
    # The site's renderer, as the only judge: a function from text to HTML or to
    # `{"refused": "why"}`, or the words of a command that answers in `lines` mode.
    reader: Reader | Sequence[str]
    profile: str
    trusted: Mapping[str, str]
    markdown: Mapping[str, str]
    inline: Mapping[str, str]
    wrap: Mapping[str, str]
    charset: Mapping[str, str]
    one_of: Mapping[str, Sequence[str]]
    address: Sequence[str]
    origins: Sequence[str]
    maps: Sequence[str]
    calls: int
    seconds: float
    fail_unresolved: bool | Sequence[str]


class Request:
    def __init__(self, render: Callable[..., Any], options: Options, test: FrameType) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"`check` has no option {min(unknown)!r}; it has: {known}")
        for key in ("samples", "sources", "address", "origins", "maps"):
            if not isinstance(options.get(key, []), list | tuple):
                raise TypeError(f"`{key}` has to be a list")
        rest: dict[str, Any] = dict(options)
        samples, fixed = rest.pop("samples", []), rest.pop("fixed", {})
        if not isinstance(fixed, Mapping):
            raise TypeError("`fixed` has to be a dict")
        rejects = rest.pop("rejects", ())
        self.render = render
        self.rejects = tuple(rejects) if isinstance(rejects, list | tuple) else (rejects,)
        if not all(isinstance(it, type) and issubclass(it, BaseException) for it in self.rejects):
            raise TypeError("`rejects` has to be a class of exception, or a list of them")
        self.reader = rest.pop("reader", None)
        self.inputs = Inputs(render, samples, rest.pop("schema", None), fixed, test.f_locals)
        code = _code_of(render) or test.f_code
        sources = [os.path.abspath(it) for it in rest.pop("sources", [])]
        self.tracer = Tracer(
            code,
            self.inputs.filled,
            sources,
            is_in_test=code.co_filename == test.f_code.co_filename,
        )
        name = rest.pop("name", None)
        names = names_of(render, code, test) if name is None else Names(name, name, "")
        message = {
            **names._asdict(),
            "language": "python",
            "folder": os.getcwd(),
            "test": {"file": os.path.abspath(test.f_code.co_filename), "line": test.f_lineno},
            "function": {"file": os.path.abspath(code.co_filename), "line": code.co_firstlineno},
            "sources": list(dict.fromkeys(sources)),
            "is_traced": self.tracer.is_usable,
            "samples": self.inputs.samples,
            "schema": self.inputs.schema,
            "notes": self.inputs.notes,
            "reader": _described(self.reader),
            "options": rest,
        }
        message = plain(message)
        others = namesakes(render, {**message, "fixed": repr(fixed)})
        self.line = json.dumps({**message, "namesakes": others}, allow_nan=False)
        self.test = message["test"]


def _described(reader: object) -> str | list[str] | None:
    """A function by its name, and a command by its words."""
    if reader is None:
        return None
    if callable(reader):
        return str(getattr(reader, "__name__", "reader"))
    if isinstance(reader, list | tuple) and reader:
        return [os.fspath(word) for word in reader]
    raise TypeError("`reader` has to be a function, or a list of a program and its arguments")


def _code_of(render: object) -> CodeType | None:
    return getattr(function_of(render), "__code__", None)
