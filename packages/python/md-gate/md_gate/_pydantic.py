"""Types that only Pydantic understands. It is imported once the user's code has done so."""

import functools
import sys
from typing import Any

from . import _types as types


def adapter(kind: Any) -> Any:
    """`None` unless `kind` is one of Pydantic's, or has its constraints."""
    if "pydantic" not in sys.modules or kind is str or not _is_its_own(kind):
        return None
    try:
        return _adapter(kind)
    except TypeError:
        return _adapter.__wrapped__(kind)


def schema_of(adapter: Any, reference: str) -> dict[str, Any]:
    from pydantic.json_schema import GenerateJsonSchema

    class WithKeys(GenerateJsonSchema):  # type: ignore[misc, unused-ignore]
        """Pydantic leaves out the type of a key that is no string."""

        def dict_schema(self, schema: Any) -> Any:
            made = super().dict_schema(schema)
            keys = self.generate_inner(schema.get("keys_schema", {"type": "any"}))
            is_plain = keys in ({}, {"type": "string"})
            return made if is_plain else {**made, "propertyNames": keys}

    return dict(adapter.json_schema(ref_template=reference, schema_generator=WithKeys))


def _is_its_own(kind: Any) -> bool:
    packages = {type(it).__module__.partition(".")[0] for it in types.metadata(kind)}
    hooks = ("__get_pydantic_core_schema__", "__pydantic_validator__")
    is_class = isinstance(kind, type) and any(hasattr(kind, it) for it in hooks)
    return is_class or not packages.isdisjoint(("pydantic", "annotated_types"))


@functools.lru_cache(maxsize=256)
def _adapter(kind: Any) -> Any:
    return sys.modules["pydantic"].TypeAdapter(kind)
