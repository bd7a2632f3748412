"""The one verify-and-repair loop. Our stages and users' own modules both run on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.report import Finding, Report

Value = TypeVar("Value")


@dataclass(frozen=True)
class Trial(Generic[Value]):
    """One step's outcome. After an unusable reply, `value` is None and `bad_reply` says why."""

    step: str
    value: Value | None
    report: Report
    bad_reply: BadReply | None = None

    @property
    def passed(self) -> bool:
        return self.value is not None and self.report.passed


@dataclass
class Settled(Generic[Value]):
    """Every trial, in order. `stopped_reason` is set when a budget ended the loop."""

    trials: list[Trial[Value]] = field(default_factory=list)
    stopped_reason: str | None = None
    best: Trial[Value] | None = None

    @property
    def passed(self) -> bool:
        return self.best is not None and self.best.passed


# A step sees the loop so far. It returns a new value, or None when it has nothing to offer.
Step = tuple[str, Callable[[Settled[Value]], Value | None]]


def count_faults(report: Report) -> tuple[float, ...]:
    return len(report.errors), len(report.findings)


def settle(
    steps: Iterable[Step[Value]],
    judge: Callable[[Value], Report],
    *,
    done: Callable[[Report], bool] = lambda report: report.passed,
    badness: Callable[[Report], tuple[float, ...]] = count_faults,
) -> Settled[Value]:
    """Take the steps in order, judging each result in full, until one is `done`. The least bad value is kept."""
    settled: Settled[Value] = Settled()
    for name, step in steps:
        try:
            if (value := step(settled)) is None:
                continue
            trial = Trial(name, value, judge(value))
        except BadReply as bad:
            finding = Finding(code="bad-reply", message=bad.reason, hint="Send one whole JSON object.")
            settled.trials.append(Trial(name, None, Report(findings=[finding]), bad))
            continue
        except BudgetSpent as spent:
            settled.stopped_reason = str(spent)
            break
        settled.trials.append(trial)
        finished = done(trial.report)
        if finished or settled.best is None or badness(trial.report) <= badness(settled.best.report):
            settled.best = trial
        if finished:
            break
    return settled
