"""The parts of the pipeline that can be compiled: the module, its rows and its metric."""

from collections.abc import Callable, Iterable, Sequence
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
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.filer import RulesFiler, refitted
from specbound.program.optimize.rows import Row
from specbound.program.pipeline import Pipeline
from specbound.program.profile import Decision
from specbound.program.requirements.filing import file_by_rules
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import as_evidence
from specbound.signatures.requirements import Statement


@dataclass(frozen=True)
class Stage:
    """`part` is the module's path in the pipeline. `inputs` gives its arguments for a row, and `labels` further labels.

    A stage with a `decision` can be left to rules. One with `refit` has numbers to fit, and no prompt.
    """

    name: str
    dataset: str
    shape: type[rows.Labelled]
    part: str
    metric: Metric
    inputs: Callable[[Row], Row]
    labels: Callable[[Row], Row] = lambda row: {}
    decision: Decision | None = None
    refit: Callable[[Candidate, Sequence[Row]], Iterable[Candidate]] | None = None
    needs_model: bool = True

    @property
    def prefix(self) -> str:
        return self.part and f"{self.part}."

    def module(self, pipeline: Pipeline) -> Any:
        return RulesFiler() if self.refit else attrgetter(self.part)(pipeline) if self.part else pipeline

    def examples(self, labelled: Sequence[Row]) -> list[Any]:
        """A label that is None is left out, so that no optimiser takes it for an answer."""
        fields = [(row | self.labels(row), self.inputs(row)) for row in labelled]
        return [
            dspy.Example({name: value for name, value in labels.items() if value is not None} | inputs).with_inputs(
                *inputs
            )
            for labels, inputs in fields
        ]


def _given(*names: str) -> Callable[[Row], Row]:
    return lambda row: {name: row[name] for name in names}


def _writing(row: Row) -> Row:
    return {
        "request": row["request"],
        "contract": as_contract(row["contract"]),
        "evidence": as_evidence(row["evidence"]),
    }


def _one_section(row: Row) -> Row:
    contract = Contract(required_sections=[row["section"]])
    return {"request": row["goal"], "contract": contract, "evidence": as_evidence(row["evidence"]), "track": "FAST"}


def _sentence_labels(row: Row) -> Row:
    return {"items": None, "facts": [{"words": item["words"]} for item in row["items"]]}


def _criterion_labels(row: Row) -> Row:
    """Only a whole criterion that would itself score well may become a demo."""
    parts = {name: row[name] for name in ("given", "when", "then")}
    is_good = all(parts.values()) and criterion_metric(row, dspy.Prediction(faults=[], **parts), trace=[])
    return {} if is_good else dict.fromkeys(parts)


def _two_statements(row: Row) -> Row:
    texts = [row["first"], row["second"]]
    kinds = [filed.kind.replace("background", "functional") for filed in file_by_rules([(text, "") for text in texts])]
    fields = [
        {"text": text, "kind": kind, "start": 0, "end": len(text)} for text, kind in zip(texts, kinds, strict=True)
    ]
    return {"statements": [Statement.model_validate(one | {"id": f"S{n}"}) for n, one in enumerate(fields, 1)]}


def _pair_labels(row: Row) -> Row:
    pair = {"number": 1, "first": row["first"], "second": row["second"]}
    verdict = {"number": 1, "reason": row["why"], "conflict": row["conflict"], "recommendation": ""}
    return {"pairs": [pair], "verdicts": [verdict]} if row["why"] else {}


def _choice(label: str, answer: Callable[[Any], object]) -> Metric:
    def right_or_wrong(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
        # Rules stand in for a model that gives no answer, and theirs must not count as the model's.
        if pred._attempt.unusable:
            return dspy.Prediction(score=0.0, feedback="The reply held no answer that could be used.")
        if answer(pred) == gold[label]:
            return dspy.Prediction(score=1.0, feedback="It is right.")
        told = f"{label} is {gold[label]}, not {answer(pred)}. {gold.get('why', '')}"
        return dspy.Prediction(score=0.0, feedback=told.strip())

    return right_or_wrong


STAGES = {
    stage.name: stage
    for stage in (
        Stage("all", "requests", rows.RequestRow, "", pipeline_metric, _given("text")),
        Stage(
            "finalize", "requests", rows.RequestRow, "finalizer", requirements_metric, _given("text"), needs_model=False
        ),
        Stage("write", "writing", rows.WritingRow, "writer", document_metric, _writing),
        Stage(
            "council",
            "writing",
            rows.WritingRow,
            "writer",
            document_metric,
            lambda row: _writing(row) | {"council": True},
        ),
        Stage(
            "wording",
            "wording",
            rows.WordingRow,
            "finalizer",
            requirements_metric,
            lambda row: {"text": f"{row['before']} {row['sentence']}".strip()},
            _sentence_labels,
            needs_model=False,
        ),
        Stage(
            "criteria",
            "criteria",
            rows.CriterionRow,
            "finalizer.criteria",
            criterion_metric,
            _given("requirement"),
            _criterion_labels,
        ),
        Stage(
            "section",
            "sections",
            rows.SectionRow,
            "writer",
            document_metric,
            _one_section,
            lambda row: {"facts": row["words"]},
        ),
        Stage(
            "file",
            "statements",
            rows.StatementRow,
            "",
            _choice("kind", attrgetter("kind")),
            _given("text"),
            refit=refitted,
            needs_model=False,
        ),
        Stage(
            "conflict",
            "pairs",
            rows.PairRow,
            "finalizer.conflicts",
            _choice("conflict", lambda pred: bool(pred.conflicts)),
            _two_statements,
            _pair_labels,
            decision="conflict",
            needs_model=False,
        ),
        Stage(
            "route",
            "routing",
            rows.RoutingRow,
            "writer.architect.router",
            _choice("request_type", attrgetter("request_type")),
            _given("request"),
            decision="route",
            needs_model=False,
        ),
    )
}


def stage_named(name: str | None) -> Stage:
    """None is the whole program."""
    if stage := STAGES.get("all" if name is None else str(name).strip().lower()):
        return stage
    raise SpecboundError(f"There is no stage {name!r}. Use one of: {', '.join(STAGES)}.")
