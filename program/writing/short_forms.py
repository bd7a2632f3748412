"""How a small model writes each form: a few short entries. The patterns only steer it; the gates judge the result.

A pattern must let the model stop wherever it may want to, or it runs on in search of a way out.
"""

import re
from collections.abc import Callable
from string import Formatter
from typing import Any

from specbound.metrics.text.words import is_negated
from specbound.program.writing.acts import Act, act_in
from specbound.signatures.prompts.writing import SectionTask
from specbound.signatures.sections import Form

Schema = dict[str, Any]

# These are written as lines, which code reads back into fields. JSON's keys would be half of what the model writes.
_LINES: dict[Form, str] = {
    "components": "{name}: {duty}",
    "tables": "{name}({key}, {columns})",
    "operations": "{result}: {call}",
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
    "tables": (0, 5),
    "operations": (2, 4),
    "flow": (2, 5),
    "risks": (2, 2),
    "choices": (1, 1),
    "tasks": (2, 2),
}
# Asked for a list, a small model names a "system" for each feature, and none that holds the data.
_TIERS = ("front_end", "back_end", "store")
_MOST_WORKERS = 1
_MOST_AFTER_THE_USERS = 2  # Messages of a flow.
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
    # Having said what it is for, a small model seldom turns the requirement round.
    "how": rf"To {_WORDS}(\. [A-Z]{_WORDS})?\.?",
    "key": _IDENTIFIER,
    **dict.fromkeys(["says", "result"], _CLAUSE),
    "columns": rf"{_IDENTIFIER}(, {_IDENTIFIER}){{1,8}}",
    "call": r"(GET|POST|PUT|PATCH|DELETE) /[a-z_/{}-]+",
}
_CITED_LAST = re.compile(r"\.? (\[[\w-]+\])\.?\Z")
ONE_SENTENCE = {"pattern": f"^{_SENTENCE}$"}


def short_schema(task: SectionTask) -> Schema | None:
    """None for a form that has no short one."""
    if task.form == "components":
        outside = _list({"type": "string", "enum": task.outside or [""]}, 0, min(len(task.outside), 3))
        own = dict.fromkeys(_TIERS, _line(task)) | {"workers": _list(_line(task), 0, _MOST_WORKERS)}
        return _record(users=_list(_text(_NAME), 1, 4), **own, third_parties=outside)
    if task.form == "flow" and task.outside and task.components:
        return _flow(task)
    if task.form == "tables":
        return _list(_line(task, name=_IDENTIFIER), *_SIZES[task.form])
    if task.form == "operations":
        return _operations(task)
    if task.form == "flow":
        return _open_ended([_line(task)] * _SIZES["flow"][1], _SIZES["flow"][0])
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
        # Where a system has no such tier, the model writes "None: It needs no database".
        tiers = [one for one in map(body.get, _TIERS) if not is_negated(str(one).partition(":")[0])]
        own = body.get("components") or [*tiers, *body.get("workers", ())]
        return body | {"components": in_full(task, own)}
    if not isinstance(body, list):
        return body
    if task.form in _LINES:
        reader = re.compile(_pattern(task.form, lambda name: f"(?P<{name}>.+?)"))
        body = [one for one in body if one != _NOTHING]
        body = [_fields(read) if isinstance(one, str) and (read := reader.fullmatch(one)) else one for one in body]
    if task.form == "operations" and task.components:
        return [{"component": _back_end(task)} | one if isinstance(one, dict) else one for one in body]
    if task.form not in ("mechanisms", "tasks"):
        return [_CITED_LAST.sub(r" \1.", one) if task.cites and isinstance(one, str) else one for one in body]
    # Each entry is for the requirement in its place. Groundwork serves the first.
    cites = [source.cite for source in task.requirements] or task.cites[:1] * len(body)
    numbers = [int(cite.strip("[]")) for cite in cites]
    served = [{"requirement": number, "requirements": [number]} for number in numbers] + [{}] * len(body)
    return [own | one if isinstance(one, dict) else one for one, own in zip(body, served, strict=False)]


def _fields(read: re.Match[str]) -> dict[str, Any]:
    return {name: text.split(", ") if name == "columns" else text for name, text in read.groupdict().items()}


def _back_end(task: SectionTask) -> str:
    """The components stand in the order of their tiers."""
    return task.components[:2][-1]


def _acts(task: SectionTask) -> list[Act]:
    return [act for one in task.requirements if (act := act_in(one.snippet, task.outside))]


def _root(verb: str) -> str:
    """The start that "applies" shares with "apply". The model finishes the word."""
    return verb[: max(3, len(verb) - 3)] if verb.endswith("s") else verb


def _operations(task: SectionTask) -> Schema:
    """One for each thing that a user does. Starting from the call, a small model lists a GET for each table."""

    def operation(users: list[str], verb: str = "") -> Schema:
        return _line(task, result=f"Lets the ({_any_of([one.lower() for one in users])}) {_root(verb)}{_CLAUSE}")

    own = [operation([act.user], act.verb) for act in _acts(task)]
    other, (fewest, most) = operation(task.outside) if task.outside else _line(task), _SIZES["operations"]
    return _open_ended([*own, *[other] * max(most - len(own), 1)], max(len(own), fewest))


def _flow(task: SectionTask) -> Schema:
    """Each user acts in turn. Free to choose, a small model mixes up who does what, and has the store send mail."""
    back_end, stores, workers = _back_end(task), task.components[2:3], task.components[3:]

    def message(senders: list[str], receivers: list[str], verb: str = "") -> Schema:
        calls = [f"{one} -> {other}" for one in senders for other in receivers if one != other]
        return _line(task) | _text(f"({_any_of(calls)}): {_root(verb).capitalize()}{_CLAUSE}")

    own = []
    for user, verb in _acts(task) or [Act(task.outside[0], "")]:
        own += [message([user], [back_end], verb), message([back_end], stores or [user])]
    other = message([back_end, *workers], [*stores, *workers, *task.outside])
    return _open_ended([*own, *[other] * max(_SIZES["flow"][1] - len(own), _MOST_AFTER_THE_USERS)], len(own))


def _open_ended(entries: list[Schema], fewest: int) -> Schema:
    """The model may start one entry too many, which stays empty. Denied its comma, it would run on in the last one."""
    return _list(entries[-1], fewest, len(entries) + 1) | {"prefixItems": [*entries, {"const": _NOTHING}]}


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
