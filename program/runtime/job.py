"""One call of `finalize`, `write` or `run`: its model, settings and spend.

Modules keep no state between calls. They find the job in DSPy's context, which also reaches the optimisers' workers.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import dspy

from specbound.program import context
from specbound.program.profile import Profile
from specbound.program.runtime.job_budget import JobBudget
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import ModelChoice, Settings, carried_by
from specbound.signatures.usage import Usage


@dataclass(frozen=True)
class Model:
    """A language model, with its profile, its price and the wording of its errors. `lm` is None for "none"."""

    name: str
    lm: Any
    profile: Profile
    embedded: bool = False
    server: str = ""
    # Turns an error of the model's client into one line with cause and remedy, free of keys.
    explain: Callable[[Exception], str] = str
    # The cost of a response in US dollars, where its price is known.
    price: Callable[[Any], float | None] = lambda response: None
    # The options of `lm` that the user's settings gave. They are sent, or the call fails.
    chosen: frozenset[str] = frozenset()
    # Anthropic caches a prompt only up to a mark in it. Other servers find a shared opening themselves.
    needs_cache_mark: bool = False


@dataclass(frozen=True)
class Job:
    model: Model
    settings: Settings
    budget: JobBudget
    connect: Callable[[ModelChoice], Model]
    stage: str = "other"

    @property
    def lm(self) -> Any:
        return self.model.lm

    @property
    def model_name(self) -> str:
        return self.model.name

    @property
    def profile(self) -> Profile:
        return self.model.profile

    @property
    def usage(self) -> Usage:
        """The spend so far."""
        return self.budget.usage()

    def at_stage(self, name: str) -> AbstractContextManager[object]:
        if self.settings.on_stage and name != self.stage:
            self.settings.on_stage(name)
        return dspy.context(specbound_job=replace(self, stage=name))  # type: ignore[no-any-return]

    def on_model(self, choice: ModelChoice) -> AbstractContextManager[object]:
        job = replace(self, model=self.connect(choice))
        return dspy.context(specbound_job=job, lm=job.lm)  # type: ignore[no-any-return]


def current_job() -> Job:
    job: Job | None = dspy.settings.get("specbound_job")
    if job is None:
        raise SpecboundError("This module needs a job. Call it through specbound.finalize, write or run.")
    return job


def job_for(lm: Any) -> Job:
    """The current job. Under a plain `dspy.configure`, a call is a job of its own, and the model does the retrying."""
    job: Job | None = dspy.settings.get("specbound_job")
    if job:
        return job
    model = getattr(lm, "opened", None) or Model(lm.model, lm, context.profile())
    settings = carried_by(lm).model_copy(update={"retries": 0})
    return Job(model, settings, JobBudget(settings), lambda choice: model)
