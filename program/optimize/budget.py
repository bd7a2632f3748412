"""Holds every call of a compile to its budget, and stops the compile at an outage instead of scoring it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import dspy
from dspy.utils.callback import BaseCallback

from specbound.program.runtime.adapter import StrictJSONAdapter
from specbound.program.runtime.job import Model, current_job
from specbound.program.runtime.job_budget import spend_of
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError
from specbound.signatures.settings import ModelChoice


class Halt(BaseException):
    """Stages and DSPy's optimisers turn any `Exception` into a low score and go on. This passes through them."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass
class Allowance(BaseCallback):
    """The count of calls at which one part of a compile must stop. `spent` is the reason, once it has had to.

    As a callback, it counts the calls that an optimiser makes past our adapter, such as those of GEPA's own proposer.
    """

    ceiling: float
    spent: str | None = None

    @contextmanager
    def one_call(self) -> Iterator[None]:
        try:
            if current_job().usage.calls >= self.ceiling:
                raise BudgetSpent("its share of max_calls was spent")
            yield
        except (BudgetSpent, SpecboundError) as error:
            raise Halt(error) from None

    def on_lm_start(self, call_id: str, instance: Any, inputs: dict[str, Any]) -> None:
        if not dspy.settings.get("specbound_counted"):
            with self.one_call():
                current_job().budget.reserve("propose")

    def on_lm_end(self, call_id: str, outputs: Any, exception: BaseException | None = None) -> None:
        if dspy.settings.get("specbound_counted"):
            return
        if isinstance(exception, Exception):
            raise Halt(SpecboundError(f"The optimiser's own model failed ({type(exception).__name__}). Check it."))
        if isinstance(outputs, dspy.lm15.Response):
            current_job().budget.add("propose", spend_of(outputs))


class _Halting(StrictJSONAdapter):
    def __init__(self, allowance: Allowance) -> None:
        super().__init__()
        self.allowance = allowance

    def __call__(self, lm: Any, lm_kwargs: dict[str, Any], signature: Any, demos: list[Any], inputs: Any) -> Any:
        job = replace(current_job(), model=_model_of(lm))
        try:
            with self.allowance.one_call(), dspy.context(specbound_job=job, specbound_counted=True):
                return super().__call__(lm, lm_kwargs, signature, demos, inputs)
        except BadReply:
            if "basic_instruction" not in signature.input_fields:
                raise
            # One unreadable proposal would end all of MIPROv2's search, so it stands for the present instruction.
            return [{"proposed_instruction": inputs["basic_instruction"]}]


def lm_of(model: Model) -> Any:
    """A teacher or judge as DSPy takes it. A teacher gets the student's very calls, so its replies fit as demos."""
    lm = model.lm.copy()
    lm.specbound_model = model
    return lm


def _model_of(lm: Any) -> Model:
    job = current_job()
    is_own = job.lm is not None and lm.model == job.lm.model
    return getattr(lm, "specbound_model", None) or (job.model if is_own else job.connect(ModelChoice(model=lm)))


@contextmanager
def allowing(ceiling: float = math.inf) -> Iterator[Allowance]:
    """Run the block until the job has made this many calls. A spent budget ends it quietly; an outage raises."""
    allowance = Allowance(ceiling)
    try:
        with dspy.context(adapter=_Halting(allowance), callbacks=[*dspy.settings.callbacks, allowance]):
            yield allowance
    except Halt as halt:
        if not isinstance(halt.cause, BudgetSpent):
            raise halt.cause from halt.cause.__cause__
        allowance.spent = str(halt.cause)
    finally:
        # Rows that are still under way on other threads stop at their next call.
        allowance.ceiling = 0
