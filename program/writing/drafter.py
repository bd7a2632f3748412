"""The one drafter. It holds the model's reply to the sections, forms and names that were asked for."""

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
from specbound.program.writing.short_forms import Schema, in_full, short_schema
from specbound.signatures.prompts.writing import DraftDesign, DraftSections, SectionTask
from specbound.signatures.sections import BODY_TYPES

_REPLY_TOKENS = 400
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
        fields = {task.key: _type_of(task) for task in write}
        config: dict[str, Any] = {}
        predictor = self.design if inputs["contract"].request_type == "DESIGN_ARCH" else self.draft
        if profile().name == "small":
            if predictor is self.design and not predictor.demos:
                inputs["demos"] = _examples("design")
            elif write[0].form == "tasks":
                inputs["demos"] = _examples("plan")
            config["max_tokens"] = _REPLY_TOKENS * len(write)
            # At temperature 0 it would only say the same again.
            config |= {"temperature": _REPAIR_TEMPERATURE, "seed": attempt} if attempt else {}
        reply = TypedDict("Sections", fields)  # type: ignore[misc]
        said = predictor(**inputs, attempt=attempt, write=list(write), narrow={"sections": reply}, config=config)
        return dspy.Prediction(sections={task.key: in_full(task, said.sections[task.key]) for task in write})


@cache
def _examples(name: str) -> Any:
    return read_yaml(Path(__file__).parent / "data" / f"example_{name}.yaml")


def held(annotation: Any, limits: Mapping[str, Schema], **own: Any) -> Any:
    """The type, with limits on the properties of these names. They steer the writing; code checks the result."""
    return Annotated[annotation, WithJsonSchema(_limited(TypeAdapter(annotation).json_schema(), limits) | own)]


def _type_of(task: SectionTask) -> Any:
    if profile().name == "small" and (short := short_schema(task)):
        return Annotated[Any, WithJsonSchema(short)]
    return Annotated[BODY_TYPES[task.form], WithJsonSchema(_schema_of(task))]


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
    return dict(_limited(TypeAdapter(BODY_TYPES[task.form]).json_schema(), limits)) | own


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
    return inlined
