"""The JSON Schema that a signature's reply must follow."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import pydantic

Schema = dict[str, Any]


def reply_type(signature: Any) -> tuple[type[pydantic.BaseModel], Schema]:
    """A model of the signature's outputs, and its schema with every reference written out."""
    return _reply_type(tuple((name, field.annotation) for name, field in signature.output_fields.items()))


@lru_cache(maxsize=256)
def _reply_type(fields: tuple[tuple[str, Any], ...]) -> tuple[type[pydantic.BaseModel], Schema]:
    definitions: dict[str, Any] = {name: (annotation, ...) for name, annotation in fields}
    model = pydantic.create_model("Reply", **definitions)
    schema = model.model_json_schema()
    return model, _closed(schema, schema.get("$defs", {}))


def _closed(schema: Schema, definitions: Mapping[str, Schema]) -> Schema:
    """Strict servers want every property required and no others, and some follow no `$ref`."""
    if "$ref" in schema:
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        schema = definitions[schema["$ref"].rpartition("/")[2]] | rest
    # llama.cpp obeys maxLength by cutting the text and reporting success, so length is checked after the reply.
    closed = {key: value for key, value in schema.items() if key not in {"title", "default", "$defs", "maxLength"}}
    if "properties" in closed:
        properties = {name: _closed(part, definitions) for name, part in closed["properties"].items()}
        closed |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    if "items" in closed:
        closed["items"] = _closed(closed["items"], definitions)
    if "anyOf" in closed:
        closed["anyOf"] = [_closed(part, definitions) for part in closed["anyOf"]]
    return closed


def reply_schema(signature: Any, limits: Mapping[str, Schema]) -> Schema:
    """The schema with this call's limits, such as the evidence numbers that exist, on the properties of those names."""
    # References in a user's own schema point at the root, so what they point at goes there.
    shared = {key: limit[key] for limit in limits.values() for key in ("$defs", "definitions") if key in limit}
    return _narrowed(reply_type(signature)[1], limits) | shared


def _narrowed(schema: Schema, limits: Mapping[str, Schema]) -> Schema:
    schema = dict(schema)
    if "items" in schema:
        schema["items"] = _narrowed(schema["items"], limits)
    if "properties" in schema:
        schema["properties"] = {
            name: _narrowed(part, limits) | limits.get(name, {}) for name, part in schema["properties"].items()
        }
    return schema


def is_strict(schema: Any) -> bool:
    """Whether a server's strict mode can take this schema. A user's own schema often has optional or open parts."""
    if not isinstance(schema, dict) or {"$ref", "allOf", "oneOf", "not", "if", "uniqueItems"} & schema.keys():
        return False
    if "anyOf" in schema:
        return all(map(is_strict, schema["anyOf"]))
    if schema.get("type") == "object":
        properties = schema.get("properties", {})
        closed = schema.get("additionalProperties") is False and set(schema.get("required", [])) == set(properties)
        return closed and all(map(is_strict, properties.values()))
    return is_strict(schema.get("items")) if schema.get("type") == "array" else "type" in schema
