"""The modules that write: one drafts the sections of any document, and one edits it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import dspy
from pydantic import WithJsonSchema

from specbound.metrics.document_types import DESIGN, PLAN, SKETCH
from specbound.metrics.text.rules import read_yaml
from specbound.program.context import profile
from specbound.program.predictor import BoundPredict
from specbound.signatures.prompts.writing import (
    DraftDesign,
    DraftJson,
    DraftPlan,
    DraftSections,
    DraftSketch,
    EditDocument,
    Lock,
    SectionTask,
)
from specbound.signatures.sections import Section

_PREDICTORS = {DESIGN: "design", SKETCH: "sketch", PLAN: "plan"}
_EXAMPLES = Path(__file__).parent / "data"
_TASKS_IN_A_SECTION = 3
_REPAIR_TEMPERATURE = 0.5
_DEEPEST_SCHEMA = 12
_DEFINITIONS = ("$defs", "definitions")


class Drafter(dspy.Module):
    """Takes the inputs of `DraftSections`, and returns its `sections`. Each kind of document has its own prompt."""

    def __init__(self) -> None:
        super().__init__()
        self.draft = BoundPredict(DraftSections)
        self.design = BoundPredict(DraftDesign)
        self.sketch = BoundPredict(DraftSketch)
        self.plan = BoundPredict(DraftPlan)
        self.json = BoundPredict(DraftJson)

    def forward(self, contract: Lock, write: Sequence[SectionTask], **inputs: Any) -> dspy.Prediction:
        required = sum(source.source == "requirement" for source in inputs.get("evidence", []))
        is_plan = contract.request_type == PLAN
        config = _sampling(inputs.get("attempt"), 1 + required // _TASKS_IN_A_SECTION if is_plan else len(write))
        if contract.response_format == "json":
            given = {name: inputs[name] for name in inputs.keys() & DraftJson.input_fields.keys()}
            value = self.json(
                contract=contract, **given, narrow={"document": _json_type(contract)}, config=config
            ).document
            return dspy.Prediction(sections=[Section(title="", text=json.dumps(value, indent=2, ensure_ascii=False))])
        template = profile().design_template if contract.request_type == DESIGN else contract.request_type
        name = "draft" if template == SKETCH and contract.completeness else _PREDICTORS.get(template or "", "draft")
        predictor = getattr(self, name)
        return predictor(contract=contract, write=list(write), **inputs, demos=_demos(predictor, name), config=config)


class Editor(dspy.Module):
    """Takes the inputs of `EditDocument`, and returns its `edits`."""

    def __init__(self) -> None:
        super().__init__()
        self.edit = BoundPredict(EditDocument)

    def forward(self, **inputs: Any) -> dspy.Prediction:
        config = _sampling((inputs.get("attempt") or 1) - 1, 2)
        return self.edit(**inputs, demos=_demos(self.edit, "edit"), config=config)


def _demos(predictor: Any, name: str) -> list[Any]:
    """Those of a compile, or else the shipped example for a model that needs one."""
    example = _EXAMPLES / f"example_{name}.yaml"
    compiled = predictor.predictors()[0].demos
    return compiled or ([read_yaml(example)] if profile().needs_examples and example.exists() else [])


def _sampling(attempt: int | None, sections: int) -> dict[str, Any]:
    """A model that must be held to a length runs at temperature 0, where it would only say the same again."""
    if (tokens := profile().section_tokens) is None:
        return {}
    return {"max_tokens": tokens * sections} | (
        {"temperature": _REPAIR_TEMPERATURE, "seed": attempt} if attempt else {}
    )


def _json_type(contract: Lock) -> Any:
    """Inside `allOf`, the caller's optional properties stay optional."""
    keys = contract.required_sections
    schema = contract.json_schema or {"type": "object", "properties": {key: {} for key in keys}, "required": keys}
    return Annotated[Any, WithJsonSchema({"allOf": [_written_out(schema, schema)]})]


def _written_out(schema: Any, root: Any, depth: int = 0) -> Any:
    """The schema without references, since it is about to stand inside another."""
    if isinstance(schema, list):
        return [_written_out(part, root, depth) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(pointer := schema.get("$ref"), str):
        target = root
        for step in pointer.split("/")[1:]:
            target = target.get(step, {}) if isinstance(target, dict) else {}
        return _written_out(target, root, depth + 1) if depth < _DEEPEST_SCHEMA else {}
    skipped = _DEFINITIONS if schema is root else ()
    return {key: _written_out(part, root, depth) for key, part in schema.items() if key not in skipped}
