"""The JSON Schema that a signature's reply must follow."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

import jsonref
import pydantic
from pydantic_core import to_jsonable_python

Schema = dict[str, Any]

# What OpenAI and Anthropic publish of their strict modes. Limits of size are left for the server to refuse.
_NUMBER_BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_BOUNDS = _NUMBER_BOUNDS | {"minItems", "maxItems", "uniqueItems", "prefixItems", "minLength", "maxLength", "pattern"}
_STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "anyOf", "enum", "const"}
_STRICT_KEYWORDS = _STRUCTURE | _NUMBER_BOUNDS | {"title", "description", "format", "pattern", "minItems", "maxItems"}
_FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}


class ReplyType(NamedTuple):
    """A signature's outputs as a model, and its schema with every reference written out.

    `note` gives the schema in a prompt. `format` and `claude_format` give it as a request's `response_format`.
    """

    model: type[pydantic.BaseModel]
    schema: Schema
    note: str
    format: Schema | None
    claude_format: Schema | None


def reply_type(signature: Any) -> ReplyType:
    fields = tuple((name, field.rebuild_annotation()) for name, field in signature.output_fields.items())
    return _reply_type(fields, repr(fields))


@lru_cache(maxsize=256)
def _reply_type(fields: tuple[tuple[str, Any], ...], spelling: str) -> ReplyType:
    """`spelling` is in the key because Python takes the same choices in another order for the same type."""
    definitions: dict[str, Any] = {name: (annotation, ...) for name, annotation in fields}
    model = pydantic.create_model("Reply", **definitions)
    # Some servers follow no `$ref`.
    whole = jsonref.replace_refs(model.model_json_schema(), loader=_refuse_outside, merge_props=True, proxies=False)
    schema = _each_part(whole, _closed)
    text = json.dumps(to_jsonable_python(schema, fallback=str), ensure_ascii=False).encode("utf-8", "replace").decode()
    note = f"Reply with one JSON object that follows this schema:\n{text}"
    return ReplyType(model, schema, note, _as_format(schema), _as_format(for_claude(schema)))


def _as_format(schema: Schema | None) -> Schema | None:
    return schema and {"type": "json_schema", "name": "reply", "schema": schema, "strict": is_strict(schema)}


def _refuse_outside(address: str) -> NoReturn:
    raise ValueError(f"a schema may refer only to its own parts, not to {address}")


def _closed(part: Schema) -> Schema:
    """Strict servers want every property required, and no others."""
    if "properties" in part:
        part = part | {"required": list(part["properties"]), "additionalProperties": False}
    # llama.cpp obeys maxLength by cutting the text and reporting success, so length is checked after the reply.
    return {key: part[key] for key in part if key not in {"title", "default", "$defs", "maxLength"}}


def _each_part(schema: Any, change: Callable[[Schema], Schema]) -> Any:
    if not isinstance(schema, dict):
        return schema
    changed = change(schema)
    if "properties" in changed:
        changed["properties"] = {name: _each_part(part, change) for name, part in changed["properties"].items()}
    if "items" in changed:
        changed["items"] = _each_part(changed["items"], change)
    if "anyOf" in changed:
        changed["anyOf"] = [_each_part(part, change) for part in changed["anyOf"]]
    return changed


def is_strict(part: Any) -> bool:
    """Whether a server's strict mode can take this schema. A user's own schema often has optional or open parts."""
    if not isinstance(part, dict) or part.keys() - _STRICT_KEYWORDS or part.get("format", "date") not in _FORMATS:
        return False
    if "anyOf" in part:
        return part.keys() <= {"anyOf", "title", "description"} and all(map(is_strict, part["anyOf"]))
    if "object" in part.get("type", ""):
        properties = part.get("properties", {})
        is_closed = part.get("additionalProperties") is False and {*part.get("required", ())} == {*properties}
        return is_closed and all(map(is_strict, properties.values()))
    return "type" in part and ("array" not in part["type"] or is_strict(part.get("items")))


def for_claude(schema: Schema) -> Schema | None:
    """The schema with its bounds as words, as Claude refuses them. None where Claude cannot take it at all."""
    return worded if is_strict(worded := _each_part(schema, _bounds_in_words)) else None


def _bounds_in_words(part: Schema) -> Schema:
    worded = {key: value for key, value in part.items() if key not in _BOUNDS}
    if bounds := {key: value for key, value in part.items() if key in _BOUNDS}:
        worded["description"] = f"{part.get('description', '')} It must meet: {json.dumps(bounds)}".strip()
    return worded | ({"minItems": 1} if part.get("minItems") else {})
