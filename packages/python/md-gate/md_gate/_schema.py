"""The JSON Schema of an annotation."""

import enum
from collections.abc import Mapping
from typing import Any, Literal

from . import _pydantic
from . import _types as types

Schema = dict[str, Any]

# Any value, but only where a sample has one.
ONLY_SAMPLED: Schema = {"x-only-sampled": True}


class UnknownType(Exception):
    pass


class Schemas:
    def __init__(self, names: Mapping[str, Any], has_samples: bool) -> None:
        """Without samples, a record's field that may be anything is tried as a string."""
        self._names, self._has_samples = names, has_samples
        self._definitions: dict[str, Schema] = {}
        self._keys: dict[Any, str] = {}
        # How many records are being described.
        self._depth = 0

    def document(self, root: Mapping[str, Any]) -> Schema:
        return {**root, "$defs": self._definitions}

    def of_object(self, fields: Mapping[str, Any], required: set[str]) -> Schema:
        return {
            "type": "object",
            "properties": {name: self.of_known(kind, name) for name, kind in fields.items()},
            "required": [name for name in fields if name in required],
        }

    def of_known(self, kind: Any, name: str) -> Schema:
        """Made-up keys would only crash a function that takes a `dict` for a record."""
        origin, is_bare = types.parts(kind)[0], types.is_bare_map(kind)
        if self._has_samples and origin is Any:
            return {} if self._depth else ONLY_SAMPLED
        try:
            if (origin is Any or is_bare) and not self._depth:
                raise UnknownType(f"the shape of `{name}` is not known")
            schema = self._of(kind, name)
        except UnknownType:
            if self._has_samples:
                return ONLY_SAMPLED
            raise
        is_record = origin in types.MAPS and self._has_samples and (is_bare or not self._depth)
        return {**schema, "x-keeps-keys": True} if is_record else schema

    def of_unsampled(self, kind: Any, name: str) -> Schema:
        """For a parameter that a call can do without, and that no sample has."""
        had_samples, self._has_samples = self._has_samples, False
        self._depth += 1
        schema = self.of_known(kind, name)
        self._depth -= 1
        self._has_samples = had_samples
        return schema

    def _of(self, kind: Any, name: str) -> Schema:
        origin, arguments = types.parts(kind)
        if adapter := _pydantic.adapter(kind) or _pydantic.adapter(origin):
            key = f"pydantic{len(self._definitions)}"
            self._definitions[key] = _pydantic.schema_of(adapter, f"#/$defs/{key}/$defs/{{model}}")
            return {"$ref": f"#/$defs/{key}"}
        if origin is Any:
            return {"type": "string"}
        if origin in types.PLAIN:
            return {"type": types.PLAIN[origin]}
        if origin in types.SPELLED:
            return {"type": "string", **types.SPELLED[origin][0]}
        if origin in types.UNIONS:
            return {"anyOf": [self.of_known(it, name) for it in arguments]}
        if origin is Literal:
            return {"enum": list(arguments)}
        if isinstance(origin, enum.EnumMeta):
            return {"enum": list(origin)}
        if types.is_fixed_tuple(origin, arguments):
            items = [self.of_known(it, name) for it in arguments]
            size = {"minItems": len(items), "maxItems": len(items)}
            return {"type": "array", "prefixItems": items, **size}
        if origin in types.LISTS:
            return {"type": "array", "items": self.of_known((*arguments, Any)[0], f"{name}[]")}
        if origin in types.MAPS:
            return self._of_map(*(arguments or (str, Any)), name=name)
        if types.is_record(origin):
            return self._reference(origin)
        raise UnknownType(f"the gate cannot make a {getattr(kind, '__name__', kind)} for `{name}`")

    def _of_map(self, key: Any, value: Any, *, name: str) -> Schema:
        values, keys = self.of_known(value, f"{name}{{}}"), self._of(key, name)
        names = {} if keys == {"type": "string"} else {"propertyNames": keys}
        return {"type": "object", "additionalProperties": values, **names}

    def _reference(self, kind: Any) -> Schema:
        if kind not in self._keys:
            fields = self._fields(kind)
            key = self._keys[kind] = f"type{len(self._keys)}"
            self._depth += 1
            schema = self.of_object(fields, _required(kind, fields))
            self._depth -= 1
            # A sample has a named tuple as a list.
            is_list = self._has_samples and issubclass(kind, tuple)
            row = {"type": "array", "prefixItems": list(schema["properties"].values())}
            self._definitions[key] = row if is_list else schema
        return {"$ref": f"#/$defs/{self._keys[kind]}"}

    def _fields(self, record: Any) -> dict[str, Any]:
        try:
            return types.fields(record, self._names)
        except NameError as error:
            raise UnknownType(f"a field of {record.__name__} has no type here ({error})") from None


def _required(record: Any, fields: Mapping[str, Any]) -> set[str]:
    """With postponed annotations, `__required_keys__` does not see a `NotRequired`."""
    if not types.is_typed_dict(record):
        return set(fields) - types.defaults(record)
    marks = {
        name: getattr(getattr(it, "__origin__", 0), "_name", "") for name, it in fields.items()
    }
    required = {*record.__required_keys__, *(it for it in marks if marks[it] == "Required")}
    return {name for name in required if marks[name] != "NotRequired"}
