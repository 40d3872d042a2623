"""How the gate's JSON becomes a function's arguments."""

import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._instances import instance
from ._schema import Schemas, UnknownType


class Inputs:
    """The JSON is the one argument, or an object with a key for each parameter."""

    def __init__(
        self,
        render: Callable[..., Any],
        samples: Sequence[object],
        schema: Mapping[str, object] | None,
        names: Mapping[str, Any],
    ) -> None:
        is_described = bool(samples) or schema is not None
        self._signature, self._names = inspect.signature(render), names
        named = [
            it
            for it in self._signature.parameters.values()
            if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)
        ]
        required = [it.name for it in named if it.default is it.empty]
        self._types = {it.name: self._type_of(it, render, is_described) for it in named}
        filled = {
            name: kind
            for name, kind in self._types.items()
            if name in required or not (is_described or kind is Any)
        }
        if not named or not (filled or is_described):
            raise TypeError("the function has no parameter for the gate to fill")
        filled = filled or {named[0].name: self._types[named[0].name]}
        # A lone string is named, so that a finding says which it is.
        is_named = schema is None and all(isinstance(it, Mapping) for it in samples)
        is_whole = len(filled) == 1 and not (is_named and list(filled.values()) == [str])
        self._whole = next(iter(filled)) if is_whole else None
        self.schema = schema if schema is not None else self._schema(filled, bool(samples))

    def _type_of(self, parameter: inspect.Parameter, render: Any, is_optional: bool) -> Any:
        if parameter.annotation is parameter.empty:
            return Any
        module = inspect.getmodule(getattr(render, "func", render))
        holder = type("Holder", (), {"__annotations__": {"it": parameter.annotation}})
        try:
            return typing.get_type_hints(holder, vars(module) if module else {}, self._names)["it"]
        except NameError as error:
            if is_optional:
                return Any
            raise TypeError(f"`{parameter.name}` has no type at run time: {error}") from None

    def _schema(self, filled: dict[str, Any], has_samples: bool) -> Mapping[str, object] | None:
        schemas = Schemas(self._names, has_samples)
        try:
            if self._whole is None:
                return schemas.document(schemas.of_object(filled, set(filled)))
            return schemas.document(schemas.of_known(filled[self._whole], self._whole))
        except UnknownType as error:
            if has_samples:
                return None
            raise TypeError(f"{error}: annotate it, or pass `samples` or `schema`") from None

    def arguments(self, data: Any) -> inspect.BoundArguments:
        given = data if self._whole is None else {self._whole: data}
        if not isinstance(given, dict):
            raise TypeError(f"the input is no object with the keys {', '.join(self._types)}")
        arguments = self._signature.bind_partial()
        for name, value in given.items():
            if name not in self._types:
                raise TypeError(f"the function has no parameter `{name}`")
            arguments.arguments[name] = instance(self._types[name], value, self._names)
        return arguments
