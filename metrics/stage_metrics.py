"""The DSPy metrics of our own modules. A judge and an example's labels earn the score, and exact faults lower it.

Each gives a `score` from 0 to 1 and `feedback`. While bootstrapping, it says only whether the run is fit to be a demo.
`judge` is a `dspy.LM`, or "none" for labels alone. By default it is the current model, if that is a strong one.
"""

import warnings
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, TypeAlias

import dspy

from specbound.metrics.criterion_scores import criterion_score
from specbound.metrics.document_scores import document_score
from specbound.metrics.judge import Score, judge_for
from specbound.metrics.likeness import NOTHING_TO_GO_BY
from specbound.metrics.requirement_scores import requirements_score

Metric: TypeAlias = Callable[..., Any]

_GOOD_ENOUGH_FOR_A_DEMO = 0.6
_SHARE_OF_THE_DESIGN = 0.4


def requirements_metric(
    gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None, *, judge: Any = None
) -> Any:
    """Scores the `finalized` of a `Finalizer` or `Pipeline`, or any module's `requirements`."""
    return _result(requirements_score(_fields(gold), pred, judge_for(judge)), trace, pred_name)


def document_metric(
    gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None, *, judge: Any = None
) -> Any:
    """Scores the `written` of a `Writer` or `Pipeline`, or any module's `document`."""
    return _result(document_score(_fields(gold), pred, judge_for(judge)), trace, pred_name)


def criterion_metric(
    gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None, *, judge: Any = None
) -> Any:
    """Scores the `given`, `when` and `then` of one acceptance criterion."""
    return _result(criterion_score(_fields(gold), pred, judge_for(judge)), trace, pred_name)


def pipeline_metric(
    gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None, *, judge: Any = None
) -> Any:
    """Scores requirements and design. A run that rightly stops for a person is scored on its requirements alone."""
    row, lm = _fields(gold), judge_for(judge)
    early = requirements_score(row, pred, lm)
    should_stop = row.get("conflict") or "needs_clarification" in row.get("status", [])
    if should_stop and not (pred.get("written") or pred.get("document")):
        return _result(early, trace, pred_name)
    late = document_score(row, pred, lm)
    value = fmean([early.value, late.value], [1 - _SHARE_OF_THE_DESIGN, _SHARE_OF_THE_DESIGN])
    reasons = [f"Requirements: {one}" for one in early.reasons] + [f"Design: {one}" for one in late.reasons]
    return _result(Score(value, reasons), trace, pred_name)


def is_fit_for_a_demo(score: float, trace: Sequence[Any], least: float | None = None) -> bool:
    """A good run that needed no repair. Every predictor of ours is given the `attempt` that it is to repair."""
    was_repaired = any(inputs.get("attempt") is not None for _, inputs, _ in trace)
    return score >= (_GOOD_ENOUGH_FOR_A_DEMO if least is None else least) and not was_repaired


def _fields(gold: Any) -> dict[str, Any]:
    return {name: value for name, value in (gold.items() if gold is not None else ()) if value is not None}


def _result(score: Score, trace: Sequence[Any] | None, pred_name: Any) -> Any:
    if NOTHING_TO_GO_BY in score.reasons:
        warnings.warn(f"{NOTHING_TO_GO_BY} Give the metric a judge, or the example a label.", stacklevel=1)
    # GEPA passes a trace too, but with the name of a predictor.
    if trace is not None and pred_name is None:
        return is_fit_for_a_demo(score.value, trace)
    return dspy.Prediction(score=float(score.value), feedback="\n".join(dict.fromkeys(score.reasons)) or "It is right.")
