"""Runs a stage on rows and keeps every score, so that a search which is stopped loses none."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import dspy
from dspy.utils.callback import BaseCallback

from specbound.metrics.judge import NO_JUDGE
from specbound.metrics.likeness import NOTHING_TO_GO_BY
from specbound.metrics.stage_metrics import Metric, is_fit_for_a_demo
from specbound.program.context import side_by_side, stage, usage, using
from specbound.program.optimize.budget import Halt, allowing, lm_of
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.reports import Comparison, Scored
from specbound.program.optimize.stages import Stage, output_text
from specbound.program.runtime.job import Model
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError

# The rows on which a copy of the input is scored. Each costs a judge a call.
_COPIES, _COPIES_JUDGED = 30, 3


class _PredictorCalls(BaseCallback):
    """The predictors that one row called. DSPy's trace leaves out those whose reply could not be used."""

    def __init__(self) -> None:
        self.predictors: dict[str, Any] = {}
        self.unusable = 0

    def on_module_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        if isinstance(instance, dspy.Predict):
            self.predictors[call_id] = instance

    def on_module_end(self, call_id: str, outputs: Any, exception: BaseException | None = None) -> None:
        self.unusable += call_id in self.predictors and isinstance(exception, BadReply)


@dataclass(frozen=True)
class RowRun:
    """One row under one candidate. `called` has a predictor's path for each call."""

    candidate: Candidate
    called: list[str]
    unusable: int
    output: str
    score: float = 0
    feedback: str = ""


class StageModule(dspy.Module):
    """What an optimiser is given: it runs one stage of `pipeline`, and lists `only` these of its predictors."""

    def __init__(self, stage: Stage, start: Candidate, only: Collection[str] = ()) -> None:
        super().__init__()
        self.pipeline, self.stage, self.start, self.only = start.pipeline(), stage, start, only

    def named_parameters(self) -> list[tuple[str, Any]]:
        return [(name, one) for name, one in self.pipeline.named_parameters() if name in self.only]

    def forward(self, **inputs: Any) -> dspy.Prediction:
        calls = _PredictorCalls()
        try:
            with dspy.context(callbacks=[*dspy.settings.callbacks, calls]), using(self.start.model):
                prediction = self.stage.module(self.pipeline)(**inputs)
        except BadReply as bad:
            prediction = dspy.Prediction(unusable=f"The reply could not be used: {bad.reason}.")
        except Exception as error:  # A full disk or a gate that raises says nothing about the prompt.
            raise Halt(error) from None
        paths = {id(predictor): name for name, predictor in self.pipeline.named_predictors()}
        called = [paths[id(one)] for one in calls.predictors.values() if id(one) in paths]
        # The metric is not told which module ran, so the prediction says it, outside its fields.
        prediction._run = RowRun(self.start.with_prompts_of(self), called, calls.unusable, output_text(prediction))
        return prediction


@dataclass
class Scoreboard:
    stage: Stage
    metric: Metric
    judge: Model | None
    report: Callable[[str], None]
    runs: dict[tuple[str, str], RowRun] = field(default_factory=dict)
    # Those that have met a dev row, in the order in which they came.
    candidates: dict[str, Candidate] = field(default_factory=dict)

    @property
    def metric_name(self) -> str:
        return getattr(self.metric, "__name__", type(self.metric).__name__)

    @property
    def judge_name(self) -> str | None:
        """None also under a user's metric that has never asked the judge."""
        is_asked = self.metric is self.stage.metric or "judge" in usage().stages
        return self.judge.name if self.judge and is_asked else None

    def watching(self, metric: Metric, least_for_a_demo: float | None = None) -> Metric:
        """The metric, made to stop the compile when it raises. Its scores are kept if it is the one that decides."""

        def watched(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
            if trace is not None and pred_name is None:
                # Bootstrapping would take even a scored 0 for a yes.
                return is_fit_for_a_demo(self._scored(metric, gold, pred, trace).score, trace, least_for_a_demo)
            result = self._scored(metric, gold, pred, trace, pred_name, pred_trace)
            if metric is self.metric and pred_name is None:
                candidate = pred._run.candidate
                self.runs.setdefault((candidate.key, gold.id), replace(pred._run, **result))
                if gold.split == "dev":
                    self.candidates.setdefault(candidate.key, candidate)
            return result

        return watched

    def run(self, label: str, candidates: Sequence[Candidate], rows: Sequence[Any]) -> None:
        """The candidates take turns row by row, so a stop leaves them with the same rows done."""
        modules, metric = {one.key: StageModule(self.stage, one) for one in candidates}, self.watching(self.metric)

        def score(turn: tuple[int, str]) -> None:
            self.report(f"{label}, row {turn[0] + 1} of {len(rows)}")
            with dspy.context(trace=[]):
                metric(row := rows[turn[0]], modules[turn[1]](**row.inputs()))

        turns = [(place, key) for place, row in enumerate(rows) for key in modules if (key, row.id) not in self.runs]
        side_by_side(score, turns)

    def score_of_copying(self, rows: Sequence[Any]) -> float | None:
        """What the stage's metric gives a copy of the input. A user's metric is given only real predictions."""
        sample, scores = rows[: _COPIES_JUDGED if self.judge else _COPIES], []
        if self.metric is self.stage.metric:
            with allowing():
                copies = [(row, dspy.Prediction(**self.stage.copy(row))) for row in sample]
                scores = side_by_side(lambda pair: self._scored(self.metric, *pair).score, copies)
        return round(fmean(scores), 4) if scores else None

    def done(self, candidates: Sequence[Candidate], rows: Sequence[Any]) -> list[Any]:
        """The rows that every one of the candidates has been scored on."""
        return [row for row in rows if all((one.key, row.id) in self.runs for one in candidates)]

    def scores(self, candidate: Candidate, rows: Sequence[Any]) -> list[float]:
        return [self.runs[candidate.key, row.id].score for row in rows]

    def mean(self, candidate: Candidate, rows: Sequence[Any]) -> float:
        return fmean(self.scores(candidate, rows))

    def compared(self, baseline: Candidate, other: Candidate, rows: Sequence[Any]) -> Comparison | None:
        return Comparison.of(self.scores(baseline, rows), self.scores(other, rows))

    def scored(self, candidate: Candidate, baseline: Candidate | None, rows: Sequence[Any]) -> list[Scored]:
        scored = []
        for row in rows:
            run = self.runs[candidate.key, row.id]
            one = Scored(
                id=row.id, split=row.split, score=round(run.score, 4), feedback=run.feedback, output=run.output
            )
            if before := baseline and self.runs[baseline.key, row.id]:
                one.baseline, one.baseline_output = round(before.score, 4), before.output
            scored.append(one)
        return scored

    def called(self) -> list[str]:
        """The predictors that the stage has really used."""
        return sorted({name for run in self.runs.copy().values() for name in run.called})

    def calls_per_row(self) -> float:
        judgements = 0 if not self.judge_name else 1 if self.stage.part else 2
        return fmean([len(run.called) for run in self.runs.copy().values()] or [0]) + judgements

    def _scored(self, metric: Metric, gold: Any, pred: Any, *optional: Any) -> Any:
        """Any DSPy metric's result as a score with feedback. Most take only two or three of the five arguments."""
        if "unusable" in pred:
            return dspy.Prediction(score=0.0, feedback=pred.unusable)
        try:
            with dspy.context(specbound_judge=lm_of(self.judge) if self.judge else NO_JUDGE), stage("judge"):
                result = metric(*_as_many_as_it_takes(metric, (gold, pred, *optional)))
            score = float(result["score"] if isinstance(result, dict | dspy.Prediction) else result)
            if not 0 <= score <= 1:
                raise ValueError(f"a score is from 0 to 1, not {score}")
            told = result.get("feedback") if isinstance(result, dict | dspy.Prediction) else None
            if NOTHING_TO_GO_BY in str(told).splitlines():
                raise SpecboundError("There is no judge, and it has no label for this metric. Give it either.")
        except (Exception, Halt) as error:
            raise Halt(_with_row(error.cause if isinstance(error, Halt) else error, gold.id)) from None
        return dspy.Prediction(score=score, feedback=str(told or f"It scored {score:.2f}."))


def _with_row(error: Exception, id_: str) -> Exception:
    if isinstance(error, BudgetSpent):
        return error
    if isinstance(error, SpecboundError):
        error.args = (f"The row {id_!r} could not be scored. {error}",)
        return error
    stopped = SpecboundError(f"The metric failed on the row {id_!r} ({type(error).__name__}: {error}). Correct it.")
    stopped.__cause__ = error
    return stopped


def _as_many_as_it_takes(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    parameters = inspect.signature(function).parameters.values()
    if any(one.kind is one.VAR_POSITIONAL for one in parameters):
        return arguments
    return arguments[: sum(one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)]
