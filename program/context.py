"""All that a stage may ask of its surroundings. Each answer holds under a plain `dspy.configure` too.

The API puts a `Host` in DSPy's context, to count calls and to reach other models. Modules keep no state of their own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from typing import Protocol, TypeVar

import dspy

from specbound.program.profile import PROFILES, Decision, Profile
from specbound.signatures.settings import ModelChoice, Settings
from specbound.signatures.usage import Usage
from specbound.signatures.waiting import together

Item = TypeVar("Item")
Result = TypeVar("Result")


class Host(Protocol):
    @property
    def model_name(self) -> str: ...
    @property
    def profile(self) -> Profile: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def usage(self) -> Usage: ...
    @property
    def deciders(self) -> Mapping[str, bool]: ...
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


def decides(decision: Decision) -> bool:
    """Whether the language model makes this decision, in place of rules and the small models."""
    measured = host.deciders if (host := _host()) else {}
    return has_model() and measured.get(decision, decision in profile().decides)


def settings() -> Settings:
    return host.settings if (host := _host()) else Settings()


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


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item], *, workers: int | None = None) -> list[Result]:
    """Do `work` on each item in this context, as many at once as the profile allows, keeping their order."""
    items = list(items)
    workers = min(workers or profile().concurrent_calls, len(items))
    if workers <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(workers)
    try:
        return together([pool.submit(copy_context().run, work, item).result for item in items])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
