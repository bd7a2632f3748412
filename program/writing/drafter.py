"""The one drafter. It holds the model's reply to the sections, forms and names that were asked for."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import dspy
from pydantic import TypeAdapter, WithJsonSchema
from typing_extensions import TypedDict

from specbound.metrics.text.rules import read_yaml
from specbound.program.context import profile
from specbound.program.predictor import BoundPredict
from specbound.signatures.prompts.writing import DraftDesign, DraftSections, SectionTask
from specbound.signatures.sections import BODY_TYPES, Form

Schema = dict[str, Any]

# Left alone, a small model runs on. These are the fewest and most entries that it may write.
_SMALL_SIZES: dict[Form, tuple[int, int]] = {
    "prose": (2, 3),
    "points": (2, 3),
    "steps": (2, 5),
    "tables": (2, 4),
    "operations": (2, 3),
    "flow": (4, 6),
    "risks": (2, 2),
    "choices": (1, 1),
    "tasks": (2, 2),
}
# A full stop inside a sentence is that of a figure or a name, such as 2.5 or Node.js.
_WORDS = r'[^."\n\[\]{}]+((\.\d|\.js|e\.g\.|i\.e\.)[^."\n\[\]{}]*)*'
ONE_SENTENCE = {"pattern": rf"^[A-Z]{_WORDS}\.$"}
_PHRASE = {"pattern": rf"^{_WORDS}\.?$"}
_NAME = {"type": "string", "pattern": r"^[A-Z][A-Za-z\d-]*( [A-Za-z\d-]+){0,3}$"}
_IDENTIFIER = {"type": "string", "pattern": r"^[a-z][a-z_]*$"}
# An empty entry spares the model a field.
_SMALL_FIELDS: dict[Form, dict[str, Schema]] = {
    "components": {
        "users": {"minItems": 1, "maxItems": 3, "items": _NAME},
        "components": {"minItems": 2, "maxItems": 4},
        "name": _NAME,
        "duty": ONE_SENTENCE,
    },
    "tables": {
        "name": _IDENTIFIER,
        "key": _IDENTIFIER,
        "columns": {"minItems": 2, "maxItems": 6, "items": _IDENTIFIER},
        "refers_to": {},
    },
    "mechanisms": {"how": ONE_SENTENCE},
    "operations": {"call": {"pattern": r"^(GET|POST|PUT|PATCH|DELETE) /[a-z_/{}-]+$"}, "result": _PHRASE},
    "flow": {"says": _PHRASE},
    "risks": {"risk": _PHRASE, "response": _PHRASE},
    "choices": {"chosen": _PHRASE, "instead_of": _PHRASE, "because": _PHRASE},
    "tasks": {"name": {}, "task": ONE_SENTENCE, "after": {}, "done_when": _PHRASE},
}
_MOST_CITED = 6
_REPLY_TOKENS = 700
_REPAIR_TEMPERATURE = 0.5
_DEEPEST_SCHEMA = 12
_DEFINITIONS = ("$defs", "definitions")


class Drafter(dspy.Module):
    """Takes the inputs of `DraftSections`, and returns `sections`: each body under its task's key."""

    def __init__(self) -> None:
        super().__init__()
        self.draft = BoundPredict(DraftSections)
        self.design = BoundPredict(DraftDesign)

    def forward(self, write: Sequence[SectionTask], attempt: int | None = None, **inputs: Any) -> dspy.Prediction:
        fields = {task.key: Annotated[BODY_TYPES[task.form], WithJsonSchema(_schema_of(task))] for task in write}
        config: dict[str, Any] = {}
        predictor = self.design if inputs["contract"].request_type == "DESIGN_ARCH" else self.draft
        if profile().name == "small":
            if predictor is self.design and not predictor.demos:
                inputs["demos"] = [_example("design")]
            elif write[0].form == "tasks":
                inputs["demos"] = [_example("plan")]
            config["max_tokens"] = _REPLY_TOKENS * len(write)
            # At temperature 0 it would only say the same again.
            config |= {"temperature": _REPAIR_TEMPERATURE, "seed": attempt} if attempt else {}
        reply = TypedDict("Sections", fields)  # type: ignore[misc]
        return predictor(**inputs, attempt=attempt, write=list(write), narrow={"sections": reply}, config=config)


@cache
def _example(name: str) -> Any:
    example = read_yaml(Path(__file__).parent / "data" / f"example_{name}.yaml")
    for entry in (one for section in example["sections"].values() for one in section if isinstance(one, dict)):
        entry |= {"requirement": int(entry["requirement"])} if "requirement" in entry else {}
        entry |= {"requirements": list(map(int, entry["requirements"]))} if "requirements" in entry else {}
    return example


def held(annotation: Any, limits: Mapping[str, Schema], **own: Any) -> Any:
    """The type, with limits on the properties of these names. They steer the writing; code checks the result."""
    return Annotated[annotation, WithJsonSchema(_limited(TypeAdapter(annotation).json_schema(), limits) | own)]


def _schema_of(task: SectionTask) -> Schema:
    if task.form == "json":
        # Inside `allOf`, the caller's optional properties stay optional.
        return {"allOf": [_limited(task.json_schema or {"type": "object"}, {})]}
    cites = (task.form == "tasks" and task.cites) or [source.cite for source in task.requirements]
    numbers = [int(cite.strip("[]")) for cite in cites]
    limits: dict[str, Schema] = {}
    if numbers:
        limits |= {"requirement": {"enum": numbers}, "requirements": {"items": {"type": "integer", "enum": numbers}}}
    if task.components:
        limits["component"] = {"enum": task.components}
        limits |= {end: {"enum": [*task.outside, *task.components]} for end in ("sender", "receiver")}
    own: Schema = {"minItems": task.count, "maxItems": task.count} if task.count else {}
    if profile().name == "small":
        limits |= _SMALL_FIELDS.get(task.form, {})
        limits["third_parties"] = {"maxItems": min(len(task.outside), 3), "items": {"enum": task.outside or [""]}}
        limits["requirements"] = limits.get("requirements", {}) | {"minItems": 1, "maxItems": 1}
        own = _small_list(task) | own
    return _limited(TypeAdapter(BODY_TYPES[task.form]).json_schema(), limits) | own


def _small_list(task: SectionTask) -> Schema:
    if task.form not in _SMALL_SIZES:
        return {}
    fewest, most = _SMALL_SIZES[task.form]
    if task.form not in ("prose", "points", "steps"):
        return {"minItems": fewest, "maxItems": most}
    sentence = ONE_SENTENCE
    if task.cites:
        # Naming the source first keeps the sentence to it.
        sentence = {"pattern": rf"^({'|'.join(map(re.escape, task.cites))}) {_WORDS}\.$"}
        fewest, most = int(not task.optional), min(len(task.cites), _MOST_CITED)
    return {"minItems": fewest, "maxItems": most, "items": {"type": "string", **sentence}}


def _limited(schema: Any, limits: Mapping[str, Schema], root: Any = None, depth: int = 0) -> Any:
    """The schema with its references written out, since it is about to stand inside another."""
    root = root or schema
    if isinstance(schema, list):
        return [_limited(part, limits, root, depth) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(pointer := schema.get("$ref"), str):
        target = root
        for step in pointer.split("/")[1:]:
            target = target.get(step, {}) if isinstance(target, dict) else {}
        return _limited(target, limits, root, depth + 1) if depth < _DEEPEST_SCHEMA else {}
    inlined = {key: _limited(part, limits, root, depth) for key, part in schema.items() if key not in _DEFINITIONS}
    for name in limits.keys() & inlined.get("properties", {}).keys():
        inlined["properties"][name] |= limits[name]
        if not limits[name]:
            del inlined["properties"][name]
    return inlined
