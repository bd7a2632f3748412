"""Every call of a compile goes through this adapter, so that none escapes the count and no outage is scored."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import dspy
from pydantic_core import to_jsonable_python

from specbound.program.compiling.stages import Step
from specbound.program.compiling.tuning import digest
from specbound.program.runtime.adapter import WholeReplies
from specbound.program.runtime.job import Model, current_job
from specbound.program.runtime.meter import Meter
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Usage

Outputs = list[dict[str, Any]]


class Halt(BaseException):
    """Stages and DSPy's optimisers turn any `Exception` into a low score and go on. This passes through them."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(cause)
        self.cause = cause


@dataclass
class Allowance:
    """The count of calls at which one part of a compile must stop. `spent` is the reason, once it has had to."""

    meter: Meter
    ceiling: float
    spent: str | None = None


@dataclass
class Calls(WholeReplies):
    """Sends each call to `model`, or else to the job's."""

    allowance: Allowance
    model: Model | None

    def __post_init__(self) -> None:
        super().__init__()

    def send(self, stage: str, lm: Any, *call: Any) -> Outputs:
        job, meter = current_job(), self.allowance.meter
        if meter.usage().calls >= self.allowance.ceiling:
            raise Halt(BudgetSpent("its share of max_calls was spent"))
        if self.model:
            sampling = {key: lm.kwargs[key] for key in ("rollout_id", "temperature") if "rollout_id" in lm.kwargs}
            lm = self.model.lm.copy(**sampling)
        try:
            with dspy.context(specbound_job=replace(job, model=self.model or job.model, meter=meter, stage=stage)):
                return super().__call__(lm, *call)
        except (BudgetSpent, SpecboundError) as error:
            raise Halt(error) from None


class Proposals(Calls):
    """The optimisers' own calls, which write instructions."""

    def __call__(self, lm: Any, lm_kwargs: dict[str, Any], signature: Any, demos: list[Any], inputs: Any) -> Outputs:
        try:
            return self.send("propose", lm, lm_kwargs, signature, demos, inputs)
        except BadReply:
            if "basic_instruction" not in signature.input_fields:
                raise
            # One unreadable proposal would end all of MIPROv2's search, so it stands for the present instruction.
            return [{"proposed_instruction": inputs["basic_instruction"]}]


@dataclass
class RowCalls(Calls):
    """The calls for one row. `names` gives a predictor's path for the id of its list of demos.

    Candidates share most of their prompts, so a call that is in `answered` is not paid for again.
    """

    names: Mapping[int, str]
    answered: dict[str, Outputs]
    steps: list[Step] = field(default_factory=list)

    def __call__(self, lm: Any, lm_kwargs: dict[str, Any], signature: Any, demos: list[Any], inputs: Any) -> Outputs:
        name, job = self.names[id(demos)], current_job()
        model, given = self.model or job.model, to_jsonable_python(inputs, fallback=str)
        asked = [signature.instructions, [dict(demo.items()) for demo in demos], given, lm_kwargs]
        key = digest([model.name, model.server, model.profile.name, lm.kwargs.get("rollout_id"), name, asked])
        try:
            if key not in self.answered:
                self.answered[key] = self.send(job.stage, lm, lm_kwargs, signature, demos, inputs)
        except BadReply:
            self.steps.append(Step(name, given, None))
            raise
        self.steps.append(Step(name, given, to_jsonable_python(self.answered[key][0])))
        return deepcopy(self.answered[key])


class RowMeter(Meter):
    """What a row's stages see of the spend: their own calls, paid for or not, and none of another row's."""

    def __init__(self, calls: RowCalls) -> None:
        super().__init__(Settings())
        self._steps = calls.steps

    def usage(self) -> Usage:
        return Usage(calls=len(self._steps))


@contextmanager
def allowing(ceiling: float, teacher: Model | None = None) -> Iterator[Allowance]:
    """Run the block until the job has made this many calls. A spent budget ends it quietly; an outage raises."""
    allowance = Allowance(current_job().meter, ceiling)
    try:
        with dspy.context(adapter=Proposals(allowance, teacher)):
            yield allowance
    except Halt as halt:
        if not isinstance(halt.cause, BudgetSpent):
            raise halt.cause from None
        allowance.spent = str(halt.cause)
    finally:
        # Rows that are still under way on other threads stop at their next call.
        allowance.ceiling = 0
