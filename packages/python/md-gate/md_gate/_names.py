"""What tells one check from another in the baseline and the corpus."""

import functools
import inspect
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple

Message = dict[str, Any]


class Names(NamedTuple):
    name: str
    # Without its class, as stores of the first release have it.
    short_name: str
    # The module and the functions that it is defined in.
    scope: str


class _Check(NamedTuple):
    render: object
    state: str | None
    message: Message


_earlier: list[_Check] = []


def function_of(render: Any) -> Any:
    render = _without_arguments(render)
    return inspect.unwrap(render if inspect.isroutine(render) else type(render).__call__)


def names_of(render: Callable[..., Any], code: CodeType, test: FrameType) -> Names:
    short = code.co_name if code.co_name.isidentifier() else test.f_code.co_name
    owner = _class_of(_without_arguments(render))
    defined = owner or function_of(render)
    outer, _, own = getattr(defined, "__qualname__", "").rpartition(".<locals>.")
    module = getattr(defined, "__module__", None)
    # The name of the test's own module depends on how it is run.
    is_own = module == test.f_globals.get("__name__")
    scope = ".".join(filter(None, [None if is_own else module, outer]))
    prefix = own if owner else own.rpartition(".")[0]
    return Names(f"{prefix}.{short}" if prefix else short, short, scope)


def namesakes(render: object, message: Message) -> list[Message]:
    """Notes a check, and gives the other checks of its short name that this process has made."""
    new = _Check(render, _state_of(render), message)
    alike = [it for it in _earlier if it.message["short_name"] == message["short_name"]]
    others = [it.message for it in alike if not _is_repeated(it, new)]
    if len(others) == len(alike):
        _earlier.append(new)
    return [{key: it[key] for key in ("name", "scope", "test")} for it in others]


def _is_repeated(old: _Check, new: _Check) -> bool:
    is_same = old.render == new.render or (old.state is not None and old.state == new.state)
    return is_same and {**old.message, "test": None} == {**new.message, "test": None}


def _state_of(render: object) -> str | None:
    """The same for one method of two equal instances."""
    if inspect.ismethod(render) and hasattr(render.__self__, "__dict__"):
        return repr((render.__func__, vars(render.__self__)))
    return None


def _without_arguments(render: Any) -> Any:
    while isinstance(render, functools.partial):
        render = render.func
    return render


def _class_of(render: object) -> type | None:
    """The instance's own, as two classes may inherit one method."""
    if inspect.ismethod(render):
        return render.__self__ if isinstance(render.__self__, type) else type(render.__self__)
    return None if inspect.isroutine(render) else type(render)
