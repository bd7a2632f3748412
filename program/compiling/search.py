"""One optimiser's search: the rows that it may use, and the candidates that it has had scored on dev."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import dspy

from specbound.program.compiling.bench import Attempt, Bench
from specbound.program.compiling.rows import Row
from specbound.program.compiling.tuning import Prompt, Tuning
from specbound.program.runtime.job import Model


@dataclass
class Search:
    """It has no test rows. `rounds` is how many candidates the budget should allow; `tried` outlives any stop."""

    bench: Bench
    start: Tuning
    predictors: list[str]
    train: Sequence[Row]
    dev: Sequence[Row]
    rounds: int
    teacher: Model | None
    tried: dict[str, Tuning] = field(default_factory=dict)

    def try_out(self, tuning: Tuning) -> None:
        if tuning.key not in self.tried and tuning.key != self.start.key:
            self.bench.run(f"candidate {len(self.tried) + 1} on dev", [tuning], self.dev)
            self.tried[tuning.key] = tuning

    def attempt(self, tuning: Tuning, row: Row, taught: bool) -> Attempt:
        if row["split"] == "dev":
            # Optimisers ask for dev rows one by one. Taking them together lets a hosted model work side by side.
            self.try_out(tuning)
        return self.bench.attempt(tuning, row, self.teacher if taught else None)

    def __deepcopy__(self, memo: object) -> "Search":
        """Optimisers copy their student freely; the results are shared."""
        return self


class Student(dspy.Module):
    """A stage as DSPy's optimisers see it: only the predictors that it calls, and a prediction that is its score."""

    def __init__(self, search: Search, tuning: Tuning | None = None, *, taught: bool = False) -> None:
        super().__init__()
        self.search, self.taught = search, taught
        own = dict((tuning or search.start).pipeline.named_predictors())
        self.tuned = {name: own[name].deepcopy() for name in search.predictors}

    def named_parameters(self) -> list[tuple[str, Any]]:
        return list(self.tuned.items())

    def tuning(self) -> Tuning:
        return self.search.start.with_prompts({name: Prompt.of(predictor) for name, predictor in self.tuned.items()})

    def forward(self, row: Row) -> dspy.Prediction:
        # SIMBA samples by binding a warmer copy of the model to each predictor.
        with dspy.context(lm=self.get_lm() or dspy.settings.lm):
            attempt = self.search.attempt(self.tuning(), row, self.taught)
        steps = [step for step in attempt.steps if step.predictor in self.tuned]
        for step in steps if dspy.settings.trace is not None else []:
            outputs = step.outputs or {"error": "The reply was broken, cut off or not in the form asked for."}
            dspy.settings.trace.append((self.tuned[step.predictor], dict(step.inputs), dspy.Prediction(outputs)))
        sound = [step in attempt.sound for step in steps]
        return dspy.Prediction(score=attempt.score.value, feedback=attempt.score.feedback, sound=sound)


def examples(rows: Sequence[Row]) -> list[Any]:
    return [dspy.Example(row=row).with_inputs("row") for row in rows]


def metric(gold: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None) -> Any:
    return dspy.Prediction(score=pred.score, feedback=pred.feedback)


def sound_calls(prediction: Mapping[str, Any], trace: Sequence[Any]) -> list[Any]:
    """The part of a student's trace that may become demos."""
    return [call for call, sound in zip(trace, prediction["sound"], strict=True) if sound]
