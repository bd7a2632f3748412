"""A request to a coding agent, as a Markdown file that ends with the reply's schema."""

import json
import re
from typing import Any

from specbound.program.runtime.reply_schema import Schema
from specbound.signatures.waiting import OpenRequest

# An agent's tools cut a long line short when they show a file.
_LONG_LINE = 1000
_ONE_LINE_INPUT = re.compile(r"(?m)(?<=>\n)[\[{].*(?=\n</\w+>$)")
_FRESH_CONTEXT = (
    "A fresh context should answer this review: a subagent or a new session that did not write the document. "
    "Give it this file and nothing else."
)


def request_text(request: Any, schema: Schema, files: OpenRequest) -> str:
    *examples, question = [_ONE_LINE_INPUT.sub(_broken_up, message.text or "") for message in request.messages]
    question = question.replace(_one_line(schema), "(see below)")
    parts = [
        "# Request from Specbound",
        f"Read all of this file. Write your reply, one JSON object and nothing else, to:\n{files.reply}",
    ]
    if files.needs_fresh_context:
        parts.append(_FRESH_CONTEXT)
    if request.system:
        parts += ["## Instructions", request.system]
    for number, text in enumerate(examples):
        parts += ["## Example reply" if number % 2 else "## Example input", text]
    fenced = _in_lines(schema).replace("```", r"\u0060" * 3)
    parts += ["## Input", question, "## Schema of the reply", f"```json\n{fenced}\n```"]
    return "\n\n".join(parts) + "\n"


def _broken_up(line: re.Match[str]) -> str:
    try:
        value = json.loads(line[0])
    except (ValueError, RecursionError):
        return line[0]
    return _in_lines(value) if _one_line(value) == line[0] else line[0]


def _in_lines(value: Any, indent: str = "") -> str:
    """JSON that takes more lines only where one would be long."""
    if len(whole := _one_line(value)) <= _LONG_LINE or not isinstance(value, list | dict):
        return whole
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _in_lines(one, inner) for one in value) + f"\n{indent}]"
    entries = (f"{inner}{_one_line(key)}: {_in_lines(one, inner)}" for key, one in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
