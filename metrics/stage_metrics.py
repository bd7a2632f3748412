"""The DSPy metrics of our own modules. A judge and an example's labels earn the score, and exact faults lower it.

Each gives a `score` from 0 to 1 and `feedback`. While bootstrapping, it says only whether the run is fit to be a demo.
`judge` is a `dspy.LM`, or "none" for labels alone. By default it is the current model, if that is a strong one.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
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


def is_fit_for_a_demo(score: float, trace: Sequence[Any], least: float | None = None) -> bool:
    """Whether a run is good and needed no repair. A call is known as a repair by its input `attempt`."""
    was_repaired = any(inputs.get("attempt") is not None for _, inputs, _ in trace)
    return score >= (_GOOD_ENOUGH_FOR_A_DEMO if least is None else least) and not was_repaired


def _pipeline_score(row: Mapping[str, Any], pred: Any, judge: Any) -> Score:
    """Scores requirements and design. A run that rightly stops for a person is scored on its requirements alone."""
    early = requirements_score(row, pred, judge)
    should_stop = row.get("conflict") or "needs_clarification" in row.get("status", [])
    if should_stop and not (pred.get("written") or pred.get("document")):
        return early
    late = document_score(row, pred, judge)
    value = fmean([early.value, late.value], [1 - _SHARE_OF_THE_DESIGN, _SHARE_OF_THE_DESIGN])
    return Score(value, [f"Requirements: {one}" for one in early.reasons] + [f"Design: {one}" for one in late.reasons])


def _as_metric(name: str, score_of: Callable[[Mapping[str, Any], Any, Any], Score]) -> Metric:
    def metric(
        gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None, *, judge: Any = None
    ) -> Any:
        row = {field: value for field, value in (gold.items() if gold is not None else ()) if value is not None}
        value, reasons = score_of(row, pred, judge_for(judge))
        if NOTHING_TO_GO_BY in reasons:
            warnings.warn(f"{NOTHING_TO_GO_BY} Give the metric a judge, or the example a label.", stacklevel=1)
        # GEPA passes a trace too, but with the name of a predictor.
        if trace is not None and pred_name is None:
            return is_fit_for_a_demo(value, trace)
        return dspy.Prediction(score=float(value), feedback="\n".join(dict.fromkeys(reasons)) or "It is right.")

    metric.__name__, metric.__qualname__, metric.__doc__ = name, name, score_of.__doc__
    return metric


requirements_metric = _as_metric("requirements_metric", requirements_score)
document_metric = _as_metric("document_metric", document_score)
criterion_metric = _as_metric("criterion_metric", criterion_score)
pipeline_metric = _as_metric("pipeline_metric", _pipeline_score)
