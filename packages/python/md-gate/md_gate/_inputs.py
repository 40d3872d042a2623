"""How the gate's JSON becomes a function's arguments."""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any

from . import _types as types
from ._instances import instance, plain
from ._schema import Schema, Schemas, UnknownType

STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class Inputs:
    """The JSON is the one argument, or an object with a key for each parameter.

    Samples and a schema need not describe the parameters that a call can do without. Those are
    then keys beside an empty one, which holds the rest and adds nothing to its fields' names.
    """

    def __init__(
        self,
        render: Callable[..., Any],
        samples: Sequence[object],
        schema: Mapping[str, Any] | None,
        fixed: Mapping[str, object],
        names: Mapping[str, Any],
    ) -> None:
        is_described = bool(samples) or schema is not None
        self._signature, self._names = inspect.signature(render), names
        self._fixed = dict(fixed)
        parameters = self._signature.parameters
        self._rest = next((it.name for it in parameters.values() if it.kind is it.VAR_KEYWORD), "")
        if not self._rest and (unknown := fixed.keys() - parameters.keys()):
            raise TypeError(f"`fixed` has `{min(unknown)}`, which is no parameter of the function")
        held = {*fixed, *(render.keywords if isinstance(render, functools.partial) else ())}
        free = [it for it in parameters.values() if it.name not in held]
        self._types = {it.name: self._type_of(it, render, is_described) for it in free}
        self.filled = self._types.keys()
        named = [it for it in free if it.kind not in STARRED]
        chosen = [
            it.name
            for it in named
            if it.default is it.empty or not (is_described or self._types[it.name] is Any)
        ]
        if not chosen and is_described and named:
            chosen = [named[0].name]
        if not (chosen or is_described or any(it.annotation is not it.empty for it in free)):
            raise TypeError("the function has no parameter for the gate to fill")
        # A lone string is named, so that a finding says which it is.
        is_named = schema is None and all(isinstance(it, Mapping) for it in samples)
        is_whole = len(chosen) == 1 and not (is_named and _is_string(self._types[chosen[0]]))
        self._whole = chosen[0] if is_whole else None
        if not named and samples and not is_named:
            self._whole = next((it.name for it in free), None)

        samples = plain(samples)
        given = {key for it in samples if isinstance(it, dict) for key in it}
        given |= set(_properties(schema))
        others = [it for it in free if it.name not in (*chosen, self._whole)]
        if schema is not None and self._whole is None:
            others = [it for it in others if it.name not in given]
        self.notes: list[str] = []
        self._beside: dict[str, str] = {}
        schemas = Schemas(names, bool(samples))
        supplied = given if self._whole is None else set()
        optional = {it.name: self._optional(it, schemas, it.name in supplied) for it in others}
        more = {name: it for name, it in optional.items() if it is not None}
        root = schema if schema is not None else self._required(chosen, schemas)
        if schema is None and self._whole is None:
            root = {**root, "properties": {**root["properties"], **more}}
        elif more:
            self._beside = {f"({it})" if it in given else it: it for it in more}
            # With an id of its own, the user's schema keeps the meaning of its pointers.
            own = dict(root if schema is None else {"$id": "urn:md-gate:input", **root})
            own.pop("$schema", None)
            properties = {key: more[name] for key, name in self._beside.items()}
            root = {"type": "object", "properties": {"": own, **properties}, "required": [""]}
        self.schema = root if root is schema else schemas.document(root)
        self.samples = [{"": it} for it in samples] if self._beside else samples

    def _type_of(self, parameter: Parameter, render: Any, is_optional: bool) -> Any:
        kind: Any = Any
        if parameter.annotation is not parameter.empty:
            module = inspect.getmodule(getattr(render, "func", render))
            holder = type("Holder", (), {"__annotations__": {"it": parameter.annotation}})
            try:
                scope = vars(module) if module else {}
                kind = typing.get_type_hints(holder, scope, self._names, include_extras=True)["it"]
            except NameError as error:
                if not is_optional:
                    raise TypeError(
                        f"`{parameter.name}` has no type at run time: {error}"
                    ) from None
        if parameter.kind not in STARRED:
            return kind
        if getattr(typing.get_origin(kind), "_name", None) == "Unpack":
            return typing.get_args(kind)[0]
        return tuple[kind, ...] if parameter.kind is parameter.VAR_POSITIONAL else dict[str, kind]

    def _required(self, chosen: list[str], schemas: Schemas) -> Schema:
        try:
            if self._whole is not None:
                return schemas.of_known(self._types[self._whole], self._whole)
            return schemas.of_object({it: self._types[it] for it in chosen}, set(chosen))
        except UnknownType as error:
            remedy = "annotate it, pass `samples` or `schema`, or give it a value with `fixed`"
            raise TypeError(f"{error}: {remedy}") from None

    def _optional(self, parameter: Parameter, schemas: Schemas, is_given: bool) -> Schema | None:
        """`None` if it keeps its default."""
        name, kind = parameter.name, self._types[parameter.name]
        arms = types.parts(kind)[1] if types.parts(kind)[0] in types.UNIONS else ()
        is_guessed = kind in (Any, tuple[Any, ...]) or any(map(types.is_bare_map, (kind, *arms)))
        if is_given:
            return schemas.of_known(kind, name)
        if kind is Any and (kind := types.like(parameter.default)) is None:
            default = type(parameter.default).__name__
            self.notes.append(f"`{name}` is not filled: the gate cannot make a {default}")
            return None
        try:
            schema = schemas.of_unsampled(kind, name)
        except UnknownType as error:
            raise TypeError(f"{error}: give it a value with `fixed`") from None
        return {**schema, "x-guessed": True} if is_guessed else schema

    def arguments(self, data: Any) -> inspect.BoundArguments:
        beside = {name: data[key] for key, name in self._beside.items() if key in data}
        data = data[""] if self._beside else data
        given = data if self._whole is None else {self._whole: data}
        if not isinstance(given, dict):
            raise TypeError(f"the input is no object with the keys {', '.join(self._types)}")
        values: dict[str, Any] = {}
        keywords: dict[str, Any] = {}
        for name, value in {**given, **beside}.items():
            if name in self._types:
                values[name] = instance(self._types[name], value, self._names)
            elif self._rest or name in self._signature.parameters:
                keywords[name] = value
            else:
                raise TypeError(f"the function has no parameter `{name}`")
        if taken := values.get(self._rest, {}).keys() & self._signature.parameters.keys():
            raise TypeError(f"`{min(taken)}` is a parameter, and so no key of `{self._rest}`")
        for name, value in {**keywords, **self._fixed}.items():
            is_parameter = name in self._signature.parameters
            (values if is_parameter else values.setdefault(self._rest, {}))[name] = value
        arguments = self._signature.bind_partial()
        arguments.arguments.update(values)
        # `*args` follows every named parameter, also one that is left out.
        arguments.apply_defaults()
        return arguments


def _is_string(kind: Any) -> bool:
    return kind is str or (types.metadata(kind) != () and typing.get_args(kind)[0] is str)


def _properties(schema: Mapping[str, Any] | None) -> Mapping[str, Any]:
    properties = schema.get("properties") if isinstance(schema, Mapping) else None
    return properties if isinstance(properties, Mapping) else {}
