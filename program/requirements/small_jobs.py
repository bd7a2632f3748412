"""Runs a series of short calls, any of which the result can do without."""

from collections.abc import Callable, Sequence

import dspy

from specbound.metrics.repair import whole_reply
from specbound.program.requirements.findings import needs_person
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.report import Finding

_BAD_IN_A_ROW = 2


def in_turn(jobs: Sequence[Callable[[], dspy.Prediction]]) -> tuple[list[dspy.Prediction | None], list[Finding]]:
    """Each job's reply, or None. It gives up, with a finding, when the budget ends or the model keeps failing."""
    replies: list[dspy.Prediction | None] = [None] * len(jobs)
    bad: list[str] = []
    for place, job in enumerate(jobs):
        try:
            replies[place], bad = whole_reply(job), []
        except BudgetSpent as spent:
            return replies, [needs_person("not-checked", str(spent), "Raise the limit and run again.")]
        except BadReply as error:
            bad.append(error.reason)
            if len(bad) == min(_BAD_IN_A_ROW, len(jobs)):
                message = f"The model's replies could not be used: {error.reason}."
                return replies, [needs_person("not-checked", message, "Run again, or name another model.")]
    return replies, []
