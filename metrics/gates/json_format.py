"""JSON that parses and meets its schema."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from specbound.metrics.gates.context import NOWHERE, CheckContext, Faults, GateFault
from specbound.metrics.gates.files import language_of
from specbound.metrics.text.blocks import MAX_NESTING
from specbound.metrics.text.spans import Span
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError

_MOST_FAULTS = 50
_MEET_SCHEMA = "Change the value to meet json_schema."
_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*+"|(NaN|-?Infinity)')


def wants_json(contract: Contract) -> bool:
    return contract.response_format == "json" or (contract.response_format is None and contract.json_schema is not None)


def load_json(text: str) -> Any:
    """Parse JSON as its standard has it, so without NaN and Infinity."""

    def refuse(constant: str) -> None:
        position = next(match.start() for match in _CONSTANT.finditer(text) if match[1])
        raise json.JSONDecodeError(f"{constant} is not a JSON value", text, position)

    try:
        return json.loads(re.sub(r"\A\ufeff", " ", text), parse_constant=refuse)
    except json.JSONDecodeError:
        raise
    except RecursionError:
        raise SpecboundError(f"The JSON is nested more than {MAX_NESTING} levels deep; flatten it.") from None
    except ValueError:
        raise SpecboundError("The JSON holds an integer with thousands of digits; write it as a string.") from None


def _references(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from (schema[key] for key in ("$ref", "$dynamicRef") if isinstance(schema.get(key), str))
        schema = [value for key, value in schema.items() if key not in ("const", "enum", "default", "examples")]
    if isinstance(schema, list):
        for part in schema:
            yield from _references(part)


def schema_validator(schema: dict[str, Any]) -> Any:
    """A validator that resolves references inside the schema, and never fetches one."""
    # These take a tenth of a second to load, and few contracts need them.
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for
    from referencing import Registry

    try:
        kind = validator_for(schema, Draft202012Validator) if isinstance(schema.get("$schema"), str) else None
        kind = kind or Draft202012Validator
        kind.check_schema(schema)
        outside = [reference for reference in _references(schema) if not reference.startswith("#")]
    except SchemaError as error:
        raise SpecboundError(f"json_schema is not a valid schema at {error.json_path}: {error.message}.") from None
    except RecursionError:
        raise SpecboundError("json_schema is nested too deeply; flatten it with $defs.") from None
    if outside:
        raise SpecboundError(f"json_schema refers to {outside[0]!r}, which is never fetched; copy it into $defs.")
    return kind(schema, registry=Registry())


def _schema_faults(schema: dict[str, Any] | None, value: Any) -> list[tuple[tuple[str | int, ...], str]]:
    if not schema:
        return []
    from referencing.exceptions import Unresolvable

    try:
        errors = list(islice(schema_validator(schema).iter_errors(value), _MOST_FAULTS))
    except Unresolvable as error:
        raise SpecboundError(f"json_schema refers to {error.ref!r}, which it does not define; add it.") from None
    except RecursionError:
        raise SpecboundError("json_schema refers to itself without end; remove the cycle.") from None
    return [
        (tuple(error.absolute_path), f"The JSON breaks its schema at {error.json_path}: {error.message[:200]}.")
        for error in errors
    ]


def _syntax_fault(error: json.JSONDecodeError) -> tuple[str, Span]:
    end = len(error.doc.rstrip())
    start = max(0, min(error.pos, end - 1))
    token = re.match(r"[\w`-]{1,40}|.", error.doc[start:end])
    return f"This is not valid JSON: {error.msg.removesuffix(' at')}.", (start, start + (token.end() if token else 0))


def invalid_json(context: CheckContext) -> Faults:
    r"""The text is not the JSON that the contract asks for.

    In format `json` the whole text must parse, with no fence around it, and meet `json_schema`. In format `hybrid`
    every `json` fence must parse, and one of them must meet `json_schema` if there is one.

    given: {contract: {response_format: json, json_schema: {properties: {retries: {type: integer}}}}}
    flagged: "{\"retries\": \"3\"}"
    accepted: "{\"retries\": 3}"
    """
    document, schema = context.document, context.contract.json_schema
    if wants_json(context.contract):
        try:
            faults = _schema_faults(schema, load_json(document.text))
        except json.JSONDecodeError as error:
            message, span = _syntax_fault(error)
            yield GateFault(message, "Give one JSON value and nothing else: no fence, comment or trailing comma.", span)
            return
        places = {block.path: document.lines_of(block) for block in document.blocks}
        yield from (GateFault(message, _MEET_SCHEMA, places.get(path, NOWHERE)) for path, message in faults)
    elif context.contract.response_format == "hybrid":
        yield from _hybrid_faults(context)


def _hybrid_faults(context: CheckContext) -> Faults:
    schema = context.contract.json_schema
    fences = [block for block in context.code if language_of(block) == "json"]
    attempts = []
    for block in fences:
        try:
            faults = _schema_faults(schema, load_json(context.document.plain[block.low : block.high]))
            attempts.append([GateFault(message, _MEET_SCHEMA, context.span(block)) for _, message in faults])
        except json.JSONDecodeError as error:
            message, span = _syntax_fault(error)
            yield GateFault(message, "Correct the JSON in this block.", context.span(block, span))
    if schema and not fences:
        yield GateFault("There is no json block to meet json_schema.", "Add the data in a fenced block marked json.")
    yield from min(attempts, key=len, default=[])
