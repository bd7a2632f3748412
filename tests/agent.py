"""Answers the request files of `--model agent`, as the scripted server answers its calls."""

import json
import re
from pathlib import Path

from tests.plausible import plausible
from tests.scripted import Seen


def reply_to(text):
    """A reply from the request's text alone."""
    body, _, schema = text.rpartition("\n\n## Schema of the reply\n\n```json\n")
    instructions, _, question = body.partition("\n## Input\n\n")
    question = re.sub(r"(?ms)^[\[{]$.*?^[\]}]$", lambda laid_out: json.dumps(json.loads(laid_out[0])), question)
    schema = json.loads(schema.removesuffix("```\n"))
    messages = [{"content": instructions}, {"content": question}]
    seen = Seen({"messages": messages, "response_format": {"json_schema": {"schema": schema}}}, {}, "")
    return _whole(plausible(seen), schema)


def _whole(value, schema):
    """With the fields that a server's reply may leave to their defaults."""
    if isinstance(value, list | tuple):
        return [_whole(one, schema.get("items", {})) for one in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    empty = {"array": [], "string": "", "boolean": False}
    fields = schema["properties"].items()
    return {name: _whole(value.get(name, empty.get(part.get("type"))), part) for name, part in fields}


def answer(request, reply):
    Path(reply).write_text(json.dumps(reply_to(Path(request).read_text(encoding="utf-8"))))
