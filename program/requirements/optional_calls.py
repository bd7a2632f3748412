"""Runs a series of short calls, any of which the result can do without."""

from collections.abc import Callable, Sequence

import dspy

from specbound.metrics.repair import refuse_partial_reply
from specbound.program.context import side_by_side
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.report import Finding

_BAD_IN_A_ROW = 2


def replies_to(jobs: Sequence[Callable[[], dspy.Prediction]]) -> tuple[list[dspy.Prediction | None], list[Finding]]:
    """Each job's reply, or None. It gives up, with a finding, when the budget ends or the model keeps failing."""
    bad: list[str] = []
    findings: list[Finding] = []

    def reply_to(job: Callable[[], dspy.Prediction]) -> dspy.Prediction | None:
        try:
            reply = None if findings else refuse_partial_reply(job)
            bad.clear()
            return reply
        except BudgetSpent as spent:
            findings.append(Finding(code="not-checked", message=str(spent), hint="Raise the limit and run again."))
        except BadReply as error:
            bad.append(error.reason)
            if len(bad) >= min(_BAD_IN_A_ROW, len(jobs)):
                message = f"The model's replies could not be used: {error.reason}."
                findings.append(Finding(code="not-checked", message=message, hint="Run again, or name another model."))
        return None

    return side_by_side(reply_to, jobs), findings[:1]
