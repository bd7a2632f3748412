"""How a small model writes each form: a few entries, each as one line that code reads back into its fields.

JSON's keys and quotes would be nearly half of what it writes. The patterns only steer it; the gates judge the result.
"""

import re
from string import Formatter
from typing import Any

from specbound.signatures.prompts.writing import SectionTask
from specbound.signatures.sections import Form

Schema = dict[str, Any]

_LINES: dict[Form, str] = {
    "components": "{name}: {duty}",
    "tables": "{table}({key}, {columns})",
    "mechanisms": "[{requirement}] {means} in {component}: {how}",
    "operations": "{call} on {component} -> {result}",
    "flow": "{sender} -> {receiver}: {says}",
    "risks": "{risk} -> {response}",
    "choices": "{chosen}, not {instead_of}, because {because}",
    "tasks": "[{requirements}] {task} Done when: {done_when}",
}
# Left alone, it runs on. These are the fewest and most entries that it may write.
_SIZES: dict[Form, tuple[int, int]] = {
    "prose": (2, 2),
    "points": (2, 3),
    "steps": (2, 5),
    "components": (3, 4),
    "tables": (2, 4),
    "operations": (2, 3),
    "flow": (4, 6),
    "risks": (2, 2),
    "choices": (1, 1),
    "tasks": (2, 2),
}
_MOST_CITED = 6
_MOST_ROLLOUT_STEPS = 3
# Naming the kind of mechanism first makes the sentence after it specific. The kind itself is not shown.
_MEANS = ("insert", "query", "update", "unique constraint", "index", "scheduled job", "role check", "queue", "setting")

# A full stop inside a sentence is that of a figure or a name, such as 2.5 or Node.js.
_WORDS = r'[^."\n\[\]{}>]+((\.\d|\.js|e\.g\.|i\.e\.)[^."\n\[\]{}>]*)*'
_SENTENCE = rf"[A-Z]{_WORDS}\."
_NAME = r"[A-Z][A-Za-z\d-]*( [A-Za-z\d-]+){0,3}"
_IDENTIFIER = r"[a-z][a-z_]*"
_PATTERNS = {
    **dict.fromkeys(["duty", "how", "task"], _SENTENCE),
    **dict.fromkeys(["name", "component", "sender", "receiver"], _NAME),
    **dict.fromkeys(["table", "key"], _IDENTIFIER),
    **dict.fromkeys(["chosen", "instead_of"], r'[^.,"\n\[\]{}]+'),
    "columns": rf"{_IDENTIFIER}(, {_IDENTIFIER}){{1,5}}",
    "call": r"(GET|POST|PUT|PATCH|DELETE) /[a-z_/{}-]+",
    "means": "|".join(_MEANS),
}
ONE_SENTENCE = {"pattern": f"^{_SENTENCE}$"}


def short_schema(task: SectionTask) -> Schema | None:
    """None for a form that has no short one."""
    if task.form in _LINES:
        return _components(task) if task.form == "components" else _lines(task)
    if task.form not in _SIZES:
        return None
    if task.cites:
        # Naming the source first keeps the sentence to it.
        sizes = int(not task.optional), min(len(task.cites), _MOST_CITED)
        return _list(_text(rf"({_any_of(task.cites)}) {_WORDS}\."), *sizes)
    fewest, most = _SIZES[task.form]
    return _list(_text(_SENTENCE), fewest, _MOST_ROLLOUT_STEPS if task.components and most > 3 else most)


def in_full(task: SectionTask, body: Any) -> Any:
    """The body with each line as its fields. What is not such a line is left for the form's type to judge."""
    if task.form == "components" and isinstance(body, dict):
        return body | {"components": in_full(task, body.get("components"))}
    if task.form not in _LINES or not isinstance(body, list):
        return body
    reader = re.compile(_pattern(task.form, {}, lambda name, _: f"(?P<{name}>.+?)"))
    return [_fields(read) if isinstance(one, str) and (read := reader.fullmatch(one)) else one for one in body]


def _fields(read: re.Match[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"name" if name == "table" else name: text for name, text in read.groupdict().items()}
    return fields | {name: fields[name].split(", ") for name in fields.keys() & {"columns", "requirements"}}


def _components(task: SectionTask) -> Schema:
    outside = _list({"type": "string", "enum": task.outside or [""]}, 0, min(len(task.outside), 3))
    parts = {"users": _list(_text(_NAME), 1, 3), "components": _lines(task), "third_parties": outside}
    return {"type": "object", "properties": parts}


def _lines(task: SectionTask) -> Schema:
    def line(**own: str) -> Schema:
        pattern = _pattern(task.form, _PATTERNS | known | own, lambda _, pattern: f"({pattern})")
        return _text(pattern) | {"description": _LINES[task.form]}

    known = {"requirements": _any_of([cite.strip("[]") for cite in task.cites]) or r"\d+"}
    if task.components:
        known |= dict.fromkeys(["component", "sender"], _any_of(task.components))
        known["receiver"] = _any_of([*task.outside, *task.components])
    if task.requirements and task.form in ("mechanisms", "tasks"):
        numbers = [source.cite.strip("[]") for source in task.requirements]
        each = [line(requirement=number, requirements=number) for number in numbers]
        return _list(each[0], len(each), len(each)) | {"prefixItems": each}
    # One user or device starts a flow. Given the choice at every step, a small model lists all that users do.
    opening = {"prefixItems": [line(sender=_any_of(task.outside))]} if task.form == "flow" and task.outside else {}
    return _list(line(), *_SIZES[task.form]) | opening


def _pattern(form: Form, patterns: dict[str, str], group: Any) -> str:
    parts = Formatter().parse(_LINES[form])
    return "".join(
        _any_of([text]) + (group(name, patterns.get(name, _WORDS)) if name else "") for text, name, *_ in parts
    )


def _any_of(texts: list[str]) -> str:
    """Python also escapes spaces and hyphens, which other engines refuse."""
    return "|".join(re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text) for text in texts)


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _list(items: Schema, fewest: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}
