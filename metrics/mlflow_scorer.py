"""The gates as a scorer for `mlflow.genai.evaluate`."""

from collections.abc import Iterable, Mapping
from typing import Any

from mlflow.entities import Feedback
from mlflow.genai import scorer
from pydantic_core import to_jsonable_python

from specbound.metrics.checking import CustomGate
from specbound.metrics.scoring import as_document, feedback, graded, row_checker
from specbound.signatures.contract import Contract
from specbound.signatures.written import Written


def gate_scorer(
    contract: Contract | Mapping[str, Any] | None = None,
    *,
    gates: Iterable[CustomGate] = (),
    select: Iterable[str] | None = None,
) -> Any:
    """A scorer that gives `gates_passed`, with the findings as its rationale, and the graded `gates_score`.

    An output is a text, or a result of `write` or `run`. A row's inputs or expectations may hold its own `contract`,
    `evidence` and `request`.
    """
    check_row = row_checker(contract, gates, select)

    def score(inputs: Any, outputs: Any, expectations: Any) -> list[Any]:
        row, result = {**(inputs or {}), **(expectations or {})}, to_jsonable_python(outputs, fallback=dict)
        result = result.get("written", result) if isinstance(result, dict) else result
        if isinstance(result, dict) and {"verdict", "draft"} <= result.keys():
            written = Written.model_validate(result)
            # A failed draft is no answer.
            text, row = written.document or "", {"evidence": written.evidence, **row}
            rendered = written.provenance.rendered
        else:
            text, rendered = as_document(result), []
        report = check_row(text, row, rendered=rendered)
        answered = bool(text.strip())
        why = feedback(report, text) if answered else "There is no answer."
        return [
            Feedback(name="gates_passed", value=answered and report.passed, rationale=why),
            Feedback(name="gates_score", value=graded(report) if answered else 0.0),
        ]

    return scorer(score, name="gates")
