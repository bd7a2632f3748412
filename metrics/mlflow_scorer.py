"""The gates as a scorer for `mlflow.genai.evaluate`."""

from collections.abc import Iterable, Mapping
from typing import Any

from mlflow.entities import Feedback
from mlflow.genai import scorer
from pydantic_core import to_jsonable_python

from specbound.metrics.checking import Gate, check, ensure_satisfiable
from specbound.metrics.scoring import as_document, feedback, graded, sources_in
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.request import joined
from specbound.signatures.written import Written


def gate_scorer(
    contract: Contract | Mapping[str, Any] | None = None,
    *,
    gates: Iterable[Gate] = (),
    select: Iterable[str] | None = None,
) -> Any:
    """A scorer that gives `gates_passed`, with the findings as its rationale, and the graded `gates_score`.

    An output is a text, or a result of `write` or `run`. A row's inputs or expectations may hold its own `contract`,
    `evidence` and `request`.
    """
    terms, own = as_contract(contract), tuple(gates)
    codes = select if select is None or isinstance(select, str) else tuple(select)
    ensure_satisfiable(terms)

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
        whole = joined(terms, as_contract(row.get("contract")))
        report = check(text, whole, select=codes, gates=own, rendered=rendered, **sources_in(row))
        answered = bool(text.strip())
        why = feedback(report, text) if answered else "There is no answer."
        return [
            Feedback(name="gates_passed", value=answered and report.passed, rationale=why),
            Feedback(name="gates_score", value=graded(report) if answered else 0.0),
        ]

    return scorer(score, name="gates")
