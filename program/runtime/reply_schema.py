"""The JSON Schema that a signature's reply must follow."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import pydantic

Schema = dict[str, Any]

# What OpenAI and Anthropic publish of their strict modes. A request past these is refused, not loosened.
_NUMBER_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_BOUNDS = _NUMBER_BOUNDS | {"minItems", "maxItems", "uniqueItems", "prefixItems", "minLength", "maxLength", "pattern"}
_STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "const"}
_STRICT_KEYWORDS = _STRUCTURE | _NUMBER_BOUNDS | {"title", "description", "format", "pattern", "minItems", "maxItems"}
_FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')
_DEEPEST = 10
_MOST_PROPERTIES = 5_000
_MOST_CHOICES = 1_000
_MOST_LITERAL_CHARACTERS = 15_000
_MOST_UNIONS = 16


def reply_type(signature: Any) -> tuple[type[pydantic.BaseModel], Schema]:
    """A model of the signature's outputs, and its schema with every reference written out."""
    return _reply_type(tuple((name, field.rebuild_annotation()) for name, field in signature.output_fields.items()))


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


def is_strict(schema: Schema) -> bool:
    """Whether a server's strict mode can take this schema. A user's own schema often has optional or open parts."""
    parts = list(_parts(schema, 0))
    if not all(depth <= _DEEPEST and _is_strict_part(part) for depth, part in parts):
        return False
    names = [name for _, part in parts for name in part.get("properties", ())]
    choices = [choice for _, part in parts for choice in part.get("enum", ())]
    literals = [str(literal) for literal in (*names, *choices, *(part.get("const", "") for _, part in parts))]
    return (
        len(names) <= _MOST_PROPERTIES
        and len(choices) <= _MOST_CHOICES
        and sum(map(len, literals)) <= _MOST_LITERAL_CHARACTERS
        and not any(_NEEDS_ESCAPE.search(literal) for literal in literals)
    )


def _parts(schema: Any, depth: int) -> Iterator[tuple[int, Any]]:
    yield depth, schema
    if isinstance(schema, dict):
        for part in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
            yield from _parts(part, depth + 1)
        for part in schema.get("anyOf", ()):
            yield from _parts(part, depth)


def _is_strict_part(part: Any) -> bool:
    if not isinstance(part, dict) or part.keys() - _STRICT_KEYWORDS or part.get("format", "date") not in _FORMATS:
        return False
    if "anyOf" in part:
        return part.keys() <= {"anyOf", "title", "description"}
    types = part["type"] if isinstance(part.get("type"), list) else [part.get("type")]
    is_closed = part.get("additionalProperties") is False and {*part.get("required", ())} == {
        *part.get("properties", ())
    }
    return None not in types and ("object" not in types or is_closed) and ("array" not in types or "items" in part)


def for_claude(schema: Schema) -> Schema | None:
    """Claude refuses bounds, so they become words in a description. None where it cannot take the schema at all."""
    worded: Schema = _bounds_in_words(schema)
    if not is_strict(worded):
        return None
    unions = sum("anyOf" in part or isinstance(part["type"], list) for _, part in _parts(worded, 0))
    return worded if unions <= _MOST_UNIONS else None


def _bounds_in_words(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    worded = {key: value for key, value in schema.items() if key not in _BOUNDS}
    if bounds := {key: value for key, value in schema.items() if key in _BOUNDS}:
        worded["description"] = f"{schema.get('description', '')} It must meet: {json.dumps(bounds)}".strip()
    if schema.get("minItems"):
        worded["minItems"] = 1
    if "properties" in schema:
        worded["properties"] = {name: _bounds_in_words(part) for name, part in schema["properties"].items()}
    if "items" in schema:
        worded["items"] = _bounds_in_words(schema["items"])
    if "anyOf" in schema:
        worded["anyOf"] = [_bounds_in_words(part) for part in schema["anyOf"]]
    return worded
