"""How a small model writes each form: a few short entries. The patterns only steer it; the gates judge the result.

A pattern must let the model stop wherever it may want to, or it runs on in search of a way out.
"""

import re
from collections.abc import Callable
from string import Formatter
from typing import Any

from specbound.signatures.prompts.writing import SectionTask
from specbound.signatures.sections import Form

Schema = dict[str, Any]

# These are written as lines, which code reads back into fields. JSON's keys would be half of what the model writes.
_LINES: dict[Form, str] = {
    "components": "{name}: {duty}",
    "tables": "{name}({key}, {columns})",
    "operations": "{call} on {component} returns {result}",
    "flow": "{sender} -> {receiver}: {says}",
}
_RECORDS: dict[Form, list[str]] = {
    "mechanisms": ["how", "component"],
    "tasks": ["task", "done_when"],
    "risks": ["risk", "response"],
    "choices": ["chosen", "instead_of", "because"],
}
# The fewest and most entries.
_SIZES: dict[Form, tuple[int, int]] = {
    "prose": (2, 5),
    "points": (2, 4),
    "steps": (2, 5),
    "components": (3, 5),
    "tables": (3, 4),
    "operations": (2, 3),
    "flow": (4, 5),
    "risks": (2, 2),
    "choices": (1, 1),
    "tasks": (2, 2),
}
_NOTHING = ""
_MOST_CITED = 6
_MOST_IN_A_DESIGN = 2  # Sentences of an overview or a rollout, which only frame the other sections.

# A full stop ends the sentence, with few exceptions: allowed before any letter, it lets the model run on.
_WORDS = r'([^."\\\x00-\x1f\[\]]|\d\.\d|\.js|e\.g\.|i\.e\.)+'
_PHRASE = rf"{_WORDS}\.?"
# With no comma or bracket to go on from, the model ends its thought.
_CLAUSE = r'([^.,;:()"\\\x00-\x1f\[\]]|\d[.,:]\d)+\.?'
_SENTENCE = rf"[A-Z]{_PHRASE}"
_NAME = r"[A-Z][A-Za-z\d-]*( [A-Za-z\d-]+){0,3}"
_IDENTIFIER = r"[a-z][a-z_]*"
_PATTERNS = {
    **dict.fromkeys(["name", "component", "sender", "receiver"], _NAME),
    "how": rf"[A-Z]{_WORDS}(\. [A-Z]{_WORDS})?\.?",
    "key": _IDENTIFIER,
    **dict.fromkeys(["says", "result"], _CLAUSE),
    "columns": rf"{_IDENTIFIER}(, {_IDENTIFIER}){{1,6}}",
    "call": r"(GET|POST|PUT|PATCH|DELETE) /[a-z_/{}-]+",
}
_CITED_LAST = re.compile(r"\.? (\[[\w-]+\])\.?\Z")
ONE_SENTENCE = {"pattern": f"^{_SENTENCE}$"}


def short_schema(task: SectionTask) -> Schema | None:
    """None for a form that has no short one."""
    if task.form == "components":
        outside = _list({"type": "string", "enum": task.outside or [""]}, 0, min(len(task.outside), 3))
        own = _list(_line(task), *_SIZES[task.form])
        return _record(users=_list(_text(_NAME), 1, 3), components=own, third_parties=outside)
    if task.form == "flow" and task.outside and task.components:
        return _flow(task)
    if task.form == "tables":
        return _list(_line(task, name=_IDENTIFIER), *_SIZES[task.form])
    if task.form in _LINES:
        return _open_ended(_line(task), _line(task), *_SIZES[task.form])
    if task.form in _RECORDS:
        record = _record(**{name: _text(_patterns(task).get(name, _PHRASE)) for name in _RECORDS[task.form]})
        return _list(record, *((len(task.requirements),) * 2 if task.requirements else _SIZES[task.form]))
    if task.form not in _SIZES:
        return None
    if task.cites:
        # The source comes last. Named first, it binds the model to a sentence that it has not thought of yet.
        sizes = int(not task.optional), min(len(task.cites), _MOST_CITED)
        return _list(_text(rf"{_SENTENCE} ({_any_of(task.cites)})\.?"), *sizes)
    fewest, most = _SIZES[task.form]
    return _list(_text(_SENTENCE), fewest, _MOST_IN_A_DESIGN if task.components else most)


def in_full(task: SectionTask, body: Any) -> Any:
    """The body with all the fields of its form. What is not a short entry is left for the form's type to judge."""
    if task.form == "components" and isinstance(body, dict):
        return body | {"components": in_full(task, body.get("components"))}
    if not isinstance(body, list):
        return body
    if task.form in _LINES:
        reader = re.compile(_pattern(task.form, lambda name: f"(?P<{name}>.+?)"))
        body = [one for one in body if one != _NOTHING]
        body = [_fields(read) if isinstance(one, str) and (read := reader.fullmatch(one)) else one for one in body]
    if task.form not in ("mechanisms", "tasks"):
        return [_CITED_LAST.sub(r" \1.", one) if task.cites and isinstance(one, str) else one for one in body]
    # Each entry is for the requirement in its place. Groundwork serves the first.
    cites = [source.cite for source in task.requirements] or task.cites[:1] * len(body)
    numbers = [int(cite.strip("[]")) for cite in cites]
    served = [{"requirement": number, "requirements": [number]} for number in numbers] + [{}] * len(body)
    return [own | one if isinstance(one, dict) else one for one, own in zip(body, served, strict=False)]


def _fields(read: re.Match[str]) -> dict[str, Any]:
    return {name: text.split(", ") if name == "columns" else text for name, text in read.groupdict().items()}


def _flow(task: SectionTask) -> Schema:
    """The user starts, and the components go on. Free to choose senders, a small model lists all that anyone does."""
    first = _line(task, sender=_any_of(task.outside[:1]), receiver=_any_of(task.components))
    everyone = [*task.components, *task.outside]
    pairs = [f"{sender} -> {receiver}" for sender in task.components for receiver in everyone if receiver != sender]
    later = first | _text(f"({_any_of(pairs)}): {_CLAUSE}")
    return _open_ended(first, later, *_SIZES["flow"])


def _open_ended(first: Schema, later: Schema, fewest: int, most: int) -> Schema:
    """The model may start one entry too many, which stays empty. Denied its comma, it would run on in the last one."""
    return _list(later, fewest, most + 1) | {"prefixItems": [first, *[later] * (most - 1), {"const": _NOTHING}]}


def _patterns(task: SectionTask) -> dict[str, str]:
    """A risk opens with the part that fails. Left free, a small model tells of troubles that the system ends."""
    parts = _any_of([*task.components, *task.outside])
    named = {"component": f"({_any_of(task.components)})", "risk": f"({parts}) {_PHRASE}"}
    return _PATTERNS | (named if task.components else {})


def _line(task: SectionTask, **own: str) -> Schema:
    patterns = _patterns(task) | own
    return _text(_pattern(task.form, lambda name: f"({patterns.get(name, _PHRASE)})")) | {
        "description": _LINES[task.form]
    }


def _pattern(form: Form, group: Callable[[str], str]) -> str:
    parts = Formatter().parse(_LINES[form])
    return "".join(_any_of([text]) + (group(name) if name else "") for text, name, *_ in parts)


def _any_of(texts: list[str]) -> str:
    """Python also escapes spaces and hyphens, which other engines refuse."""
    return "|".join(re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text) for text in texts)


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields}


def _list(items: Schema, fewest: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}
