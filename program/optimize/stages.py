"""The parts of the pipeline that can be compiled: the module, its rows and its metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import dspy

from specbound.metrics.stage_metrics import (
    Metric,
    criterion_metric,
    document_metric,
    pipeline_metric,
    requirements_metric,
)
from specbound.program.optimize import rows
from specbound.program.optimize.filer import RulesFiler
from specbound.program.optimize.rows import Row
from specbound.program.pipeline import Pipeline
from specbound.program.requirements.filing import file_alone
from specbound.program.writing.markdown import with_citation
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import as_evidence
from specbound.signatures.requirements import Statement


@dataclass(frozen=True)
class Stage:
    """`part` is the module's path in the pipeline. The filer has none: it has numbers to fit, and no prompt.

    `inputs` gives the module's arguments where they are not the row's own fields, and `labels` further labels.
    """

    name: str
    dataset: str
    shape: type[rows.Labelled]
    part: str | None
    metric: Metric
    inputs: Callable[[Row], Row] | None = None
    labels: Callable[[Row], Row] = lambda row: {}

    @property
    def prefix(self) -> str:
        return f"{self.part}." if self.part else ""

    def module(self, pipeline: Pipeline) -> Any:
        return RulesFiler() if self.part is None else attrgetter(self.part)(pipeline) if self.part else pipeline

    def examples(self, labelled: Sequence[Row]) -> list[Any]:
        """A label that is None is left out, so that no optimiser takes it for an answer."""
        examples = []
        for row in labelled:
            inputs = self.inputs(row) if self.inputs else {name: row[name] for name in self.shape.inputs}
            labels = {name: value for name, value in (row | self.labels(row)).items() if value is not None}
            examples.append(dspy.Example(labels | inputs).with_inputs(*inputs))
        return examples


def _writing(row: Row) -> Row:
    contract, evidence = as_contract(row["contract"]), as_evidence(row["evidence"])
    return {"request": row["request"], "contract": contract, "evidence": evidence}


def _with_council(row: Row) -> Row:
    return _writing(row) | {"council": True}


def _one_section(row: Row) -> Row:
    contract = Contract(required_sections=[row["section"]])
    return {"request": row["goal"], "contract": contract, "evidence": as_evidence(row["evidence"]), "track": "FAST"}


def _section_labels(row: Row) -> Row:
    sentences = [with_citation(one["sentence"], f"[{one['source']}]") for one in row["passage"]]
    return {"facts": row["words"], "document": "\n\n".join([f"## {row['section']}", *sentences])}


def _sentence(row: Row) -> Row:
    return {"text": f"{row['before']} {row['sentence']}".strip()}


def _sentence_labels(row: Row) -> Row:
    return {"items": None, "facts": [{"words": item["words"]} for item in row["items"]]}


def _criterion_labels(row: Row) -> Row:
    """Only a whole criterion that would itself score well may become a demo."""
    parts = {name: row[name] for name in ("given", "when", "then")}
    is_good = all(parts.values()) and criterion_metric(row, dspy.Prediction(faults=[], **parts), trace=[])
    return {} if is_good else dict.fromkeys(parts)


def _two_statements(row: Row) -> Row:
    texts = [row["first"], row["second"]]
    kinds = [file_alone(text).kind.replace("background", "functional") for text in texts]
    fields = [
        {"text": text, "kind": kind, "start": 0, "end": len(text)} for text, kind in zip(texts, kinds, strict=True)
    ]
    return {"statements": [Statement.model_validate(one | {"id": f"S{n}"}) for n, one in enumerate(fields, 1)]}


def _pair_labels(row: Row) -> Row:
    shown = [{"id": "S1", "text": row["first"]}, {"id": "S2", "text": row["second"]}]
    conflicts = [{"first": "S1", "second": "S2", "reason": row["why"], "recommendation": ""}] if row["conflict"] else []
    return {"requirements": shown, "conflicts": conflicts, "repeats": []} if row["why"] else {}


def _choice(label: str) -> Metric:
    def right_or_wrong(gold: Any, pred: Any) -> Any:
        # Rules stand in for a model that gives no answer, and theirs must not count as the model's.
        if pred._attempt.unusable:
            return dspy.Prediction(score=0.0, feedback="The reply held no answer that could be used.")
        answer = bool(pred.conflicts) if label == "conflict" else pred[label]
        if answer == gold[label]:
            return dspy.Prediction(score=1.0, feedback="It is right.")
        told = f"{label} is {gold[label]}, not {answer}. {gold.get('why', '')}"
        return dspy.Prediction(score=0.0, feedback=told.strip())

    return right_or_wrong


_STAGES = (
    Stage("all", "requests", rows.RequestRow, "", pipeline_metric),
    Stage("finalize", "requests", rows.RequestRow, "finalizer", requirements_metric),
    Stage("write", "writing", rows.WritingRow, "writer", document_metric, _writing),
    Stage("council", "writing", rows.WritingRow, "writer", document_metric, _with_council),
    Stage("wording", "wording", rows.WordingRow, "finalizer", requirements_metric, _sentence, _sentence_labels),
    Stage("criteria", "criteria", rows.CriterionRow, "finalizer.criteria", criterion_metric, labels=_criterion_labels),
    Stage("section", "sections", rows.SectionRow, "writer", document_metric, _one_section, _section_labels),
    Stage("file", "statements", rows.StatementRow, None, _choice("kind")),
    Stage("conflict", "pairs", rows.PairRow, "finalizer.conflicts", _choice("conflict"), _two_statements, _pair_labels),
    Stage("route", "routing", rows.RoutingRow, "writer.architect.router", _choice("request_type")),
)
STAGES = {stage.name: stage for stage in _STAGES}
# The rules or the model can make these decisions, and a compile finds out which does better.
DECISIONS = ("conflict", "route")
WITHOUT_A_MODEL = ("finalize", "wording", "file", *DECISIONS)


def stage_named(name: str | None) -> Stage:
    """None is the whole program."""
    if stage := STAGES.get("all" if name is None else str(name).strip().lower()):
        return stage
    raise SpecboundError(f"There is no stage {name!r}. Use one of: {', '.join(STAGES)}.")
