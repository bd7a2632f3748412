"""Hands a stage's real module to DSPy, and keeps every score, so that a search which is stopped loses none."""

import inspect
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from types import MethodType
from typing import Any

import dspy
from dspy.utils.callback import BaseCallback

from specbound.metrics.stage_metrics import Metric
from specbound.metrics.text.rules import holding
from specbound.program.context import using
from specbound.program.optimize.budget import Halt
from specbound.program.optimize.candidate import Candidate, Prompt
from specbound.program.optimize.demos import calls_to_learn_from
from specbound.program.optimize.reports import Scored
from specbound.program.optimize.stages import Stage
from specbound.program.runtime.job import current_job
from specbound.signatures.errors import BadReply, SpecboundError
from specbound.signatures.waiting import AGENT, together

_ROWS_AT_ONCE = 8

# DSPy logs the mean of each block of rows, which would pass for a result.
logging.getLogger("dspy.evaluate.evaluate").addFilter(lambda record: not dspy.settings.get("specbound_job"))


class _Calls(BaseCallback):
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
class Attempt:
    """One row under one candidate. `called` has a predictor's path for each call."""

    candidate: Candidate
    called: list[str]
    unusable: int
    score: float = 0
    feedback: str = ""


@dataclass
class Scoreboard:
    stage: Stage
    metric: Metric
    report: Callable[[str], None]
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)
    # Those that have met a dev row, in the order in which they came.
    candidates: dict[str, Candidate] = field(default_factory=dict)

    def module(self, candidate: Candidate, only: Collection[str] | None = None) -> Any:
        """The stage's own module, with these prompts. With `only`, an optimiser finds no other predictor in it."""
        stage, prefix = self.stage, self.stage.prefix
        module = stage.module(candidate.pipeline())

        def named_parameters(self: Any) -> list[tuple[str, Any]]:
            return [pair for pair in type(self).named_parameters(self) if only is None or prefix + pair[0] in only]

        def forward(self: Any, **inputs: Any) -> Any:
            paths = {id(predictor): prefix + name for name, predictor in type(self).named_parameters(self)}
            calls, job = _Calls(), replace(current_job(), deciders=candidate.by_model, stage=stage.name)
            callbacks = [*dspy.settings.callbacks, calls]
            try:
                with (
                    holding(candidate.rules),
                    dspy.context(specbound_job=job, callbacks=callbacks),
                    using(candidate.model),
                ):
                    prediction = type(self).forward(self, **inputs)
            except BadReply as bad:
                prediction = dspy.Prediction(unusable=f"The reply could not be used: {bad.reason}.")
            except Exception as error:  # A full disk or a gate that raises says nothing about the prompt.
                raise Halt(error) from None
            called = [paths[id(one)] for one in calls.predictors.values() if id(one) in paths]
            prediction._attempt = Attempt(with_prompts_of(self, candidate, prefix), called, calls.unusable)
            return prediction

        # Bound to the instance, so that they follow each copy that an optimiser makes.
        module.named_parameters, module.forward = MethodType(named_parameters, module), MethodType(forward, module)
        return module

    def watching(self, metric: Metric) -> Metric:
        """The metric, made to stop the compile when it raises. Its scores are kept if it is the one that judges."""

        def watched(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
            with holding(pred._attempt.candidate.rules):
                result = _scored(metric, gold, pred, trace, pred_name, pred_trace)
            if trace is not None and pred_name is None:
                # Bootstrapping makes a demo of each call left in the trace, and takes even a scored 0 for a yes.
                trace[:] = calls_to_learn_from(gold, pred, trace, result.score)
                return bool(trace)
            if metric is self.metric and pred_name is None:
                self._keep(gold, replace(pred._attempt, score=result.score, feedback=result.feedback))
            return result

        return watched

    def _keep(self, row: Any, attempt: Attempt) -> None:
        candidate = attempt.candidate
        self.attempts.setdefault((candidate.key, row.id), attempt)
        if row.split == "dev":
            self.candidates.setdefault(candidate.key, candidate)

    def run(self, label: str, candidates: Sequence[Candidate], rows: Sequence[Any]) -> None:
        """The candidates take turns on a few rows at a time, so a stop leaves them with the same rows done."""
        size = _ROWS_AT_ONCE if len(candidates) == 1 else max(1, min(_ROWS_AT_ONCE, len(rows) // 4))
        threads, modules = current_job().profile.concurrent_calls, [self.module(one) for one in candidates]
        if current_job().model_name == AGENT:
            # DSPy gives up a block at its first wait, so each row is a block, and all of them wait together.
            size, threads = 1, 1

        def score(first: int, candidate: Candidate, module: Any) -> None:
            if block := [row for row in rows[first : first + size] if not self.done([candidate], [row])]:
                self.report(f"{label}, row {first + 1} of {len(rows)}")
                dspy.Evaluate(devset=block, num_threads=threads, timeout=0)(module, self.watching(self.metric))

        turns = list(zip(candidates, modules, strict=True))
        together(partial(score, first, *turn) for first in range(0, len(rows), size) for turn in turns)

    def done(self, candidates: Sequence[Candidate], rows: Sequence[Any]) -> list[Any]:
        """The rows that every one of the candidates has been scored on."""
        return [row for row in rows if all((one.key, row.id) in self.attempts for one in candidates)]

    def scores(self, candidate: Candidate, rows: Sequence[Any]) -> list[float]:
        return [self.attempts[candidate.key, row.id].score for row in rows]

    def scored(self, candidate: Candidate, baseline: Candidate | None, rows: Sequence[Any]) -> list[Scored]:
        return [
            Scored(
                id=row.id,
                split=row.split,
                score=round(self.attempts[candidate.key, row.id].score, 4),
                baseline=round(self.attempts[baseline.key, row.id].score, 4) if baseline else None,
                feedback=self.attempts[candidate.key, row.id].feedback,
            )
            for row in rows
        ]

    def called(self) -> list[str]:
        """The predictors that the stage has really used."""
        return sorted({name for attempt in self.attempts.copy().values() for name in attempt.called})

    def calls_per_row(self) -> float:
        return fmean([len(attempt.called) for attempt in self.attempts.copy().values()] or [0])


def with_prompts_of(module: Any, candidate: Candidate, prefix: str) -> Candidate:
    return candidate.with_prompts({prefix + name: Prompt.of(one) for name, one in module.named_predictors()})


def _scored(metric: Metric, gold: Any, pred: Any, *optional: Any) -> Any:
    """Any DSPy metric's result as a score with feedback. Most take only two or three of the five arguments."""
    if "unusable" in pred:
        return dspy.Prediction(score=0.0, feedback=pred.unusable)
    try:
        result = metric(*_as_many_as_it_takes(metric, (gold, pred, *optional)))
        score = float(result["score"] if isinstance(result, dict | dspy.Prediction) else result)
        if not 0 <= score <= 1:
            raise ValueError(f"a score is from 0 to 1, not {score}")
    except Exception as error:
        stopped = SpecboundError(
            f"The metric failed on the row {gold.id!r} ({type(error).__name__}: {error}). Mend it."
        )
        stopped.__cause__ = error
        raise Halt(stopped) from None
    told = result.get("feedback") if isinstance(result, dict | dspy.Prediction) else None
    return dspy.Prediction(score=score, feedback=str(told or f"It scored {score:.2f}."))


def _as_many_as_it_takes(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    parameters = inspect.signature(function).parameters.values()
    if any(one.kind is one.VAR_POSITIONAL for one in parameters):
        return arguments
    return arguments[: sum(one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)]
