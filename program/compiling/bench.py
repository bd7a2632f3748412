"""Runs a stage on rows under any tuning. Nothing is run twice, so optimisers share each other's results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import dspy

from specbound.program.compiling.calls import Halt, Outputs, RowCalls, RowMeter
from specbound.program.compiling.rows import Row
from specbound.program.compiling.scores import Score
from specbound.program.compiling.stages import Outcome, Stage, Step
from specbound.program.compiling.tuning import Tuning
from specbound.program.context import side_by_side
from specbound.program.runtime.job import Model, current_job
from specbound.signatures.errors import BadReply

_ROWS_AT_ONCE = 8


@dataclass(frozen=True)
class Attempt:
    """One row under one tuning."""

    row: Row
    score: Score
    steps: Sequence[Step]
    sound: Sequence[Step]


class Bench:
    def __init__(self, stage: Stage, report: Callable[[str], None]) -> None:
        self.stage = stage
        self.report = report
        self._attempts: dict[tuple[object, ...], Attempt] = {}
        self._answered: dict[str, Outputs] = {}

    def attempt(self, tuning: Tuning, row: Row, teacher: Model | None = None) -> Attempt:
        """A teacher answers the very calls that the student would get, so its replies fit as demos."""
        sample = dspy.settings.lm and dspy.settings.lm.kwargs.get("rollout_id")
        key = (tuning.key, row["id"], teacher is not None, sample)
        if key not in self._attempts:
            self._attempts[key] = self._play(tuning, row, teacher)
        return self._attempts[key]

    def run(self, label: str, tunings: Sequence[Tuning], rows: Sequence[Row]) -> None:
        """The tunings take turns on a few rows at a time, so a stop leaves them with the same rows done."""
        size = _ROWS_AT_ONCE if len(tunings) == 1 else max(1, min(_ROWS_AT_ONCE, len(rows) // 4))
        for first in range(0, len(rows), size):
            block = rows[first : first + size]
            if len(self.done(tunings, block)) < len(block):
                self.report(f"{label}, row {first + 1} of {len(rows)}")
                for tuning in tunings:
                    side_by_side(partial(self.attempt, tuning), block)

    def done(self, tunings: Sequence[Tuning], rows: Sequence[Row]) -> list[Row]:
        """The rows that every one of the tunings has been scored on."""
        return [row for row in rows if all((one.key, row["id"], False, None) in self._attempts for one in tunings)]

    def results(self, tuning: Tuning, rows: Sequence[Row]) -> list[Attempt]:
        return [self._attempts[tuning.key, row["id"], False, None] for row in rows]

    def scores(self, tuning: Tuning, rows: Sequence[Row]) -> list[float]:
        return [attempt.score.value for attempt in self.results(tuning, rows)]

    def called(self) -> list[str]:
        """The predictors that the stage has really used, whether or not their replies could be read."""
        return list(dict.fromkeys(step.predictor for one in self._in_order() for step in one.steps))

    def calls_per_row(self) -> float:
        return fmean([len(attempt.steps) for attempt in self._in_order()] or [0])

    def _in_order(self) -> list[Attempt]:
        """Threads finish in any order, and a resumed run must take the same path."""
        return sorted(self._attempts.copy().values(), key=lambda attempt: attempt.row["id"])

    def _play(self, tuning: Tuning, row: Row, teacher: Model | None) -> Attempt:
        pipeline = tuning.pipeline
        names = {id(predictor.demos): name for name, predictor in pipeline.named_predictors()}
        calls = RowCalls(dspy.settings.adapter.allowance, teacher, names, self._answered)
        job = replace(current_job(), meter=RowMeter(calls), deciders=tuning.deciders, stage=self.stage.name)
        try:
            with dspy.context(specbound_job=job, adapter=calls, trace=None):
                outcome = self.stage.play(pipeline, row, calls.steps)
        except BadReply as bad:
            outcome = Outcome(Score(0, f"The reply could not be used: {bad.reason}."))
        except Exception as error:  # A full disk or a fault of ours says nothing about the prompt.
            raise Halt(error) from None
        return Attempt(row, outcome.score, calls.steps, outcome.sound)
