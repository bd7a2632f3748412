"""The gates as a DSPy metric."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import dspy
from pydantic_core import to_json

from specbound.metrics.checking import CustomGate, check, ensure_satisfiable
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report
from specbound.signatures.request import joined

# What `UnderContract` adds to a prediction, beside the module's own outputs.
VERDICT_FIELDS = frozenset({"verdict", "report", "best_draft", "repairs"})
_BEST_FAILURE = 0.5
_WORST_PASS = 0.6
_COST_OF_A_WARNING = 0.05
_COST_OF_A_REPAIR = 0.1
# Text that says nothing breaks few rules, and must still score below an honest attempt with a few faults.
_WEIGHT_OF_OFF_TOPIC = 5


def graded(report: Report, repairs: int = 0) -> float:
    """From 0 to 1. Every pass outscores every failure, and within each, fewer findings score more."""
    errors = sum(_WEIGHT_OF_OFF_TOPIC if one.code == "off-topic" else 1 for one in report.errors)
    warnings = len(report.findings) - len(report.errors)
    if errors:
        return _BEST_FAILURE / (errors + _COST_OF_A_WARNING * warnings)
    return max(_WORST_PASS, 1 - _COST_OF_A_WARNING * warnings - _COST_OF_A_REPAIR * repairs)


def feedback(report: Report, text: str) -> str:
    """The findings, as a repair prompt and a reflecting optimiser both read them."""
    lines = []
    for finding in report.findings:
        words = text[finding.start : finding.end][:200]
        at = f' at "{words}"' if words else ""
        lines.append(f"- {finding.code}{at}: {finding.message} {finding.hint}".rstrip())
    lines += [f"- {one.code} was not checked: {one.reason}" for one in report.skipped]
    return "\n".join(lines) or "Every gate passed."


def judged_field(prediction: Any, field: str | None) -> str:
    """The output that holds the document: the one named, or else the last, as reasoning comes first."""
    names = [name for name in prediction.keys() if name not in VERDICT_FIELDS]  # noqa: SIM118
    if not names or (field and field not in prediction):
        raise SpecboundError(f"The prediction has no output {field!r}. Set field to one of: {', '.join(names)}.")
    return field or names[-1]


def as_document(value: Any) -> str:
    """A typed output is judged as its JSON."""
    return value if isinstance(value, str) else "" if value is None else to_json(value).decode()


def sources_in(values: Mapping[str, Any]) -> dict[str, Any]:
    """The evidence and request among a module's inputs, as `check` takes them."""
    evidence, request = values.get("evidence"), values.get("request")
    return {"evidence": [evidence] if evidence and isinstance(evidence, str) else evidence or None, "request": request}


def row_checker(contract: Any, gates: Iterable[CustomGate], select: Iterable[str] | None) -> Callable[..., Report]:
    """`check` for a text and its row, which may add its own `contract`, `evidence` and `request`."""
    terms, own = as_contract(contract), tuple(gates)
    codes = select if select is None or isinstance(select, str) else tuple(select)
    ensure_satisfiable(terms)
    return lambda text, row, **options: check(
        text, joined(terms, as_contract(row.get("contract"))), select=codes, gates=own, **sources_in(row), **options
    )


def gate_metric(
    contract: Contract | Mapping[str, Any] | None = None,
    *,
    gates: Iterable[CustomGate] = (),
    select: Iterable[str] | None = None,
    field: str | None = None,
) -> Callable[..., Any]:
    """A metric for `dspy.Evaluate`, BootstrapFewShot, MIPROv2, SIMBA and GEPA.

    It gives a graded score with the findings as feedback. While bootstrapping it gives True only for a draft that
    passed without repair. An example's own `contract`, `evidence` and `request` are used when it has them.
    """
    check_row = row_checker(contract, gates, select)

    def metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
        text = pred if isinstance(pred, str) else as_document(pred[judged_field(pred, field)]) if pred else ""
        text = text or as_document(getattr(pred, "best_draft", None))
        repairs = getattr(pred, "repairs", 0)
        report = check_row(text, {} if gold is None else gold, by_model=True)
        # Nothing breaks no prohibition, so an empty answer would otherwise be the safest.
        usable = bool(text.strip()) and not (report.passed and getattr(pred, "verdict", None) == "FAIL")
        if trace is not None and pred_name is None:
            return usable and report.passed and not repairs
        if not usable:
            return dspy.Prediction(score=0.0, feedback="There is no usable answer. Write the whole document.")
        told = feedback(report, text) + (f"\nThe first draft failed, and took {repairs} repairs." if repairs else "")
        return dspy.Prediction(score=graded(report, repairs), feedback=told)

    return metric
