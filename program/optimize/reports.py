"""What a compile or an evaluation reports, as data and in words. Words give scores as points out of 100."""

from collections.abc import Sequence
from math import ceil, sqrt
from operator import not_
from statistics import fmean, stdev
from typing import Any, Literal

from pydantic import Field

from specbound.signatures.record import Record
from specbound.signatures.usage import Usage

# With fewer rows, all may happen to differ by the same amount, and the interval then has no width.
_FEWEST_ROWS_FOR_PROOF = 10


class Estimate(Record):
    """A mean with its 95% Student's t interval. One row gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, values: Sequence[float], least: float = 0) -> "Estimate":
        from scipy.special import stdtrit  # Only loading a program should not pay for this import.

        mean = fmean(values)
        if len(values) < 2:
            return cls(mean=round(mean, 4))
        margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / sqrt(len(values))
        return cls(mean=round(mean, 4), low=round(max(least, mean - margin), 4), high=round(min(1, mean + margin), 4))

    def in_words(self, sign: str = "") -> str:
        mean = f"{100 * self.mean:{sign}.1f}"
        if self.low is None or self.high is None:
            return mean
        return f"{mean} (95% interval {100 * self.low:{sign}.1f} to {100 * self.high:{sign}.1f})"


class Comparison(Record):
    """Two programs on the same `n` rows. `gain` is the mean of the differences, row by row."""

    n: int
    baseline: Estimate
    compiled: Estimate
    gain: Estimate

    @classmethod
    def of(cls, baseline: Sequence[float], compiled: Sequence[float]) -> "Comparison | None":
        if not baseline:
            return None
        gain = Estimate.of([after - before for before, after in zip(baseline, compiled, strict=True)], least=-1)
        return cls(n=len(baseline), baseline=Estimate.of(baseline), compiled=Estimate.of(compiled), gain=gain)

    @property
    def is_proven(self) -> bool:
        return self.n >= _FEWEST_ROWS_FOR_PROOF and (self.gain.low or 0) > 0

    @property
    def rows_needed(self) -> int | None:
        """How many rows would be enough, if these are too few: for any proof, or for that of a gain of this size."""
        if self.is_proven or (self.gain.mean <= 0 and self.n >= _FEWEST_ROWS_FOR_PROOF):
            return None
        if self.n < _FEWEST_ROWS_FOR_PROOF or self.gain.low is None:
            return _FEWEST_ROWS_FOR_PROOF
        # The margin shrinks with the root of the count.
        return max(self.n + 1, ceil(self.n * (1 - self.gain.low / self.gain.mean) ** 2))

    def in_words(self, first: str = "baseline", second: str = "compiled") -> str:
        means = f"{first} {100 * self.baseline.mean:.1f}, {second} {100 * self.compiled.mean:.1f}"
        return f"{means}, gain {self.gain.in_words('+')}, n={self.n}"

    def too_few(self) -> list[str]:
        return [_too_few(self.rows_needed, self.n)] if self.rows_needed else []


class Summary(Record):
    """What an exported program keeps of a compile.

    `dev` and `test` compare the baseline with the winner on dev, and are null when no row could be scored.
    """

    stage: str
    optimizer: str
    metric: str = ""
    seed: int = 0
    teacher: str | None = None
    judge: str | None = None
    data: dict[str, str] = Field(description="A digest of each split")
    learnt_from: list[str] | None = Field(default=None, description="A digest of each train and dev row's input")
    improved: bool = Field(description="False when the baseline stayed")
    changed: list[str] = Field(description="The predictors with a new prompt")
    deciders: dict[str, Any] = Field(default_factory=dict, exclude_if=not_, description="Only in an earlier file")
    dev: Comparison | None
    test: Comparison | None
    copying: float | None = Field(default=None, description="What a copy of the input scores, on a sample of rows")
    copied_names: list[str] = Field(default_factory=list, description="From training texts, in a new instruction")
    calls: int
    seconds: float


class Trial(Record):
    """One candidate on dev. The first is the baseline."""

    score: float
    changed: list[str]
    copied_names: list[str]
    chosen: bool


class Scored(Record):
    """One row under the program, and under the baseline if there is one. The texts can quote the row."""

    id: str
    split: str
    score: float
    baseline: float | None = None
    feedback: str
    output: str = ""
    baseline_output: str | None = None


class Compilation(Summary):
    """The whole report of a compile."""

    format_version: Literal[1] = 1
    model: str
    profile: Literal["small", "strong"]
    max_calls: int | None
    predictors: list[str] = Field(description="Those that the stage called")
    trials: list[Trial]
    rows: list[Scored]
    notes: list[str]
    usage: Usage
    run_id: str | None = None
    model_uri: str | None = None

    def summary(self) -> Summary:
        return Summary(**{name: getattr(self, name) for name in Summary.model_fields})

    def in_words(self) -> list[str]:
        """The verdict first, and then its grounds."""
        tried = max(len(self.trials) - 1, 0)
        lines = [
            self._verdict(),
            f"Stage {self.stage}, {self.optimizer}, {self.model}; candidates: {tried}, calls: {self.calls}",
            f"Dev: {self.dev.in_words() if self.dev else 'not scored, n=0'}",
            f"Test: {self.test.in_words() if self.test else 'not scored, n=0'}",
        ]
        lines += self.test.too_few() if self.test else [_too_few(_FEWEST_ROWS_FOR_PROOF, 0)]
        lines.append(_scoring_in_words(self.judge, self.copying))
        return lines + [f"New prompt for {name}" for name in self.changed] + [f"Note: {note}" for note in self.notes]

    def _verdict(self) -> str:
        if self.test and self.test.gain.mean < 0:
            outcome = "It was kept, as you asked." if self.improved else "So the baseline stays."
            return f"The compiled program won on dev, but scored lower on the test rows. {outcome}"
        if self.dev is None:
            return "The budget was spent before the dev rows were scored, so the baseline stays."
        if not self.improved:
            return "No gain on dev, so the baseline stays."
        if self.test is None:
            return "The compiled program won on dev, but it was not tested."
        if self.test.is_proven:
            return "The compiled program is better on the test rows."
        return "The compiled program won on dev, but the test rows do not prove a gain."


def _too_few(needed: int, count: int) -> str:
    return f"Too few test rows to prove a gain: at least {needed} are needed, not {count}"


def _scoring_in_words(judge: str | None, copying: float | None) -> str:
    copy = "" if copying is None else f"; copying the input scores {100 * copying:.1f}"
    return f"Judge: {judge or 'none'}{copy}"


class Evaluation(Record):
    """A program's score on `n` rows of a split. `rows` has the worst first.

    `left_out` counts the rows that are not scored as test rows, because a compile of the program learnt from them.
    """

    format_version: Literal[1] = 1
    stage: str
    split: str
    model: str
    metric: str = ""
    judge: str | None = None
    n: int
    score: Estimate | None
    comparison: Comparison | None = None
    copying: float | None = None
    rows: list[Scored]
    left_out: int = 0
    stopped_reason: str | None = None
    notes: list[str] = Field(default_factory=list)
    usage: Usage
    run_id: str | None = None

    def scoring_in_words(self) -> list[str]:
        return [_scoring_in_words(self.judge, self.copying), *(f"Note: {note}" for note in self.notes)]
