"""All that a stage may ask of its surroundings. Each answer holds under a plain `dspy.configure` too.

The API, or a model from `specbound.lm`, puts a `Host` in DSPy's context, to count calls and to reach other models.
Modules keep no state of their own.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import copy_context
from functools import wraps
from typing import Any, Protocol, TypeVar, cast

import dspy

from specbound.program.profile import PROFILES, Profile
from specbound.signatures.settings import ModelChoice, Settings, carried_by
from specbound.signatures.usage import Usage
from specbound.signatures.waiting import in_turn

Item = TypeVar("Item")
Result = TypeVar("Result")
Forward = TypeVar("Forward", bound=Callable[..., Any])


class Host(Protocol):
    @property
    def model_name(self) -> str: ...
    @property
    def profile(self) -> Profile: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def usage(self) -> Usage: ...
    def at_stage(self, name: str) -> AbstractContextManager[object]: ...
    def on_model(self, choice: ModelChoice) -> AbstractContextManager[object]: ...


def _host() -> Host | None:
    host: Host | None = dspy.settings.get("specbound_job")
    return host


def has_model() -> bool:
    return dspy.settings.lm is not None


def model_name() -> str:
    return host.model_name if (host := _host()) else getattr(dspy.settings.lm, "model", "none")


def profile() -> Profile:
    """A model from `specbound.lm` carries its profile. Any other is taken to be strong."""
    if host := _host():
        return host.profile
    return getattr(dspy.settings.lm, "profile", PROFILES["strong" if has_model() else "small"])


def model_decides() -> bool:
    """Whether the language model decides what words mean, in place of the small fitted models."""
    return has_model() and profile().judges_meaning


def settings() -> Settings:
    return host.settings if (host := _host()) else carried_by(dspy.settings.lm)


def usage() -> Usage:
    """The job's spend so far. Outside a job, calls are DSPy's to count."""
    return host.usage if (host := _host()) else Usage()


def stage(name: str) -> AbstractContextManager[object]:
    """Report progress, and book the calls inside to this name."""
    return host.at_stage(name) if (host := _host()) else nullcontext()


@contextmanager
def using(choice: ModelChoice | None) -> Iterator[None]:
    """Send the calls inside to another model, on the same budget. None keeps the current one."""
    host = _host()
    with host.on_model(choice) if host and choice else nullcontext():
        yield


@contextmanager
def running_on(own: Any) -> Iterator[None]:
    """Run on the model that `set_lm` gave, if any. Outside a job, a model from `specbound.lm` opens one."""
    if is_taken_up(own):
        own = None
    host, lm = _host(), own or dspy.settings.lm
    with ExitStack() as stack:
        if own:
            stack.enter_context(dspy.context(lm=own, specbound_own_lm=own))
        if host and own:
            stack.enter_context(host.on_model(ModelChoice(model=own)))
        elif not host and hasattr(lm, "open_job"):
            stack.enter_context(lm.open_job(lm))
        yield


def is_taken_up(lm: Any) -> bool:
    """Whether an outer module runs on this model already. A role's model may then stand in for it."""
    return lm is not None and lm is dspy.settings.get("specbound_own_lm")


def on_its_model(forward: Forward) -> Forward:
    """For a public module's `forward`, whose stages ask for the model before any predictor is called."""

    @wraps(forward)
    def run(module: Any, *args: Any, **inputs: Any) -> Any:
        models = [predictor.lm for predictor in module.predictors()]
        is_own = all(models) or not (_host() or has_model())
        with running_on(next(filter(None, models), None) if is_own else None):
            return forward(module, *args, **inputs)

    return cast(Forward, run)


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item], *, workers: int | None = None) -> list[Result]:
    """Do `work` on each item in this context, as many at once as the profile allows, keeping their order."""
    items = list(items)
    workers = min(workers or profile().concurrent_calls, len(items))
    if workers <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(workers)
    try:
        return in_turn([pool.submit(copy_context().run, work, item).result for item in items])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
