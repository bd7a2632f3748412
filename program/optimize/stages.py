"""The parts of the pipeline that can be compiled: the module, its rows and its metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import dspy

from specbound.metrics import criterion_scores, document_scores, requirement_scores
from specbound.metrics.requirement_lists import RequirementList
from specbound.metrics.stage_metrics import (
    Metric,
    criterion_metric,
    document_metric,
    pipeline_metric,
    requirements_metric,
)
from specbound.program.optimize.rows import CriterionRow, Labelled, RequestRow, Row, WritingRow
from specbound.program.pipeline import Pipeline
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import as_evidence


@dataclass(frozen=True)
class Stage:
    """`part` is the module's path in the pipeline. `labels` are the fields by which a row scores without a judge.

    `copy` gives the outputs of a module that only copies the row's input.
    """

    name: str
    dataset: str
    shape: type[Labelled]
    part: str
    metric: Metric
    labels: tuple[str, ...]
    copy: Callable[[Row], Row]

    def module(self, pipeline: Pipeline) -> Any:
        return attrgetter(self.part)(pipeline) if self.part else pipeline

    def examples(self, rows: Sequence[Row]) -> list[Any]:
        """A label that is None is left out, so that no optimiser takes it for an answer."""
        given = ({name: value for name, value in row.items() if value is not None} for row in rows)
        return [dspy.Example(row).with_inputs(*self.shape.inputs) for row in given]


def _copied_request(row: Row) -> Row:
    return {"requirements": requirement_scores.copied_requirements(row["text"]), "document": row["text"]}


def _copied_task(row: Row) -> Row:
    return {"document": document_scores.copied_document(row["request"], as_evidence(row["evidence"]))}


def _copied_requirement(row: Row) -> Row:
    return dict.fromkeys(criterion_scores.PARTS, row["requirement"])


_REQUEST_LABELS = requirement_scores.LABELS
_STAGES = (
    Stage("all", "requests", RequestRow, "", pipeline_metric, (*_REQUEST_LABELS, "document"), _copied_request),
    Stage("finalize", "requests", RequestRow, "finalizer", requirements_metric, _REQUEST_LABELS, _copied_request),
    Stage("write", "writing", WritingRow, "writer", document_metric, document_scores.LABELS, _copied_task),
    Stage(
        "criteria",
        "criteria",
        CriterionRow,
        "finalizer.criteria",
        criterion_metric,
        ("then", "words"),
        _copied_requirement,
    ),
)
STAGES = {stage.name: stage for stage in _STAGES}
# Each stage that is gone, with the one that takes its rows.
_SUCCESSORS = dict.fromkeys(["wording", "file", "conflict"], "finalize") | dict.fromkeys(
    ["council", "section", "route"], "write"
)


def stage_named(name: str | None) -> Stage:
    """None is the whole program."""
    key = "all" if name is None else str(name).strip().lower()
    if key in _SUCCESSORS:
        raise SpecboundError(f"The stage {key} was removed. Give the same rows to the stage {_SUCCESSORS[key]}.")
    if key not in STAGES:
        raise SpecboundError(f"There is no stage {name!r}. Use one of: {', '.join(STAGES)}.")
    return STAGES[key]


def output_text(prediction: Any) -> str:
    """What a stage wrote, for a person to read."""
    parts = [str(RequirementList.of(prediction.finalized))] if prediction.get("finalized") else []
    if prediction.get("written"):
        parts.append(prediction.written.draft)
    if "then" in prediction:
        parts.append(criterion_scores.as_sentence([prediction[name] for name in criterion_scores.PARTS]))
    return "\n\n".join(parts)
