"""The one verify-and-repair loop. Our stages and users' own modules both run on it."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import dspy
from dspy.utils.callback import BaseCallback

from specbound.signatures.errors import BadReply, BudgetSpent, CutOff
from specbound.signatures.report import Finding, Report

Value = TypeVar("Value")


@dataclass(frozen=True)
class RepairTrial(Generic[Value]):
    """One step's outcome. After an unusable reply, `value` is None and `bad_reply` says why."""

    step: str
    value: Value | None
    report: Report
    bad_reply: BadReply | None = None

    @property
    def passed(self) -> bool:
        return self.value is not None and self.report.passed


@dataclass
class RepairHistory(Generic[Value]):
    """Every trial, in order. `stopped_reason` is set when a budget ended the loop."""

    trials: list[RepairTrial[Value]] = field(default_factory=list)
    stopped_reason: str | None = None
    best: RepairTrial[Value] | None = None

    @property
    def passed(self) -> bool:
        return self.best is not None and self.best.passed


# A step sees the loop so far. It returns a new value, or None when it has nothing to offer.
Step = tuple[str, Callable[[RepairHistory[Value]], Value | None]]


def count_faults(report: Report) -> tuple[float, ...]:
    return len(report.errors), len(report.findings)


def repair_loop(
    steps: Iterable[Step[Value]],
    check: Callable[[Value], Report],
    *,
    done: Callable[[Report], bool] = lambda report: report.passed,
    badness: Callable[[Report], tuple[float, ...]] = count_faults,
) -> RepairHistory[Value]:
    """Take the steps in order, checking each result in full, until one is `done`. The least bad value is kept."""
    history: RepairHistory[Value] = RepairHistory()
    for name, step in steps:
        try:
            if (value := refuse_partial_reply(partial(step, history))) is None:
                continue
            trial = RepairTrial(name, value, check(value))
        except BadReply as bad:
            finding = Finding(code="bad-reply", message=bad.reason, hint="Send one whole JSON object.")
            history.trials.append(RepairTrial(name, None, Report(findings=[finding]), bad))
            continue
        except BudgetSpent as spent:
            history.stopped_reason = str(spent)
            break
        history.trials.append(trial)
        finished = done(trial.report)
        if finished or history.best is None or badness(trial.report) <= badness(history.best.report):
            history.best = trial
        if finished:
            break
    return history


class _CutOffWatch(BaseCallback):
    """DSPy accepts a cut-off reply if what arrived can be parsed."""

    cut_off = False

    def on_lm_end(self, call_id: str, outputs: Any, exception: Any = None) -> None:
        self.cut_off = getattr(outputs, "finish_reason", None) in {"length", "content_filter"} or self.cut_off

    def on_adapter_parse_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        """A server may report a cut as a normal end, and DSPy then closes the open JSON itself."""
        reply = inputs["completion"].strip().removeprefix("```json").lstrip()
        if isinstance(instance, dspy.JSONAdapter) and reply.startswith("{"):
            try:
                json.JSONDecoder(strict=False).raw_decode(reply)
            except ValueError:
                self.cut_off = True


def refuse_partial_reply(call: Callable[[], Value]) -> Value:
    """The result of a DSPy call, or `BadReply` if a reply behind it was cut off or could not be read."""
    watch = _CutOffWatch()
    try:
        # The innermost call answers for its own replies: its caller may have dealt with a bad one.
        others = [one for one in dspy.settings.callbacks if not isinstance(one, _CutOffWatch)]
        with dspy.context(callbacks=[*others, watch]):
            prediction = call()
    except dspy.AdapterParseError as error:
        raise BadReply("the reply could not be read", error.lm_response or "") from None
    if watch.cut_off:
        raise CutOff("the reply was cut off or broken")
    return prediction
