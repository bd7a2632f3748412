"""Counts what one job spends, and stops it at its limits."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from specbound.signatures.errors import BudgetSpent
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Spend, Usage


@dataclass(frozen=True)
class RecordedCall:
    """One request and what came of it, kept only while tracing."""

    stage: str
    model: str
    start_ns: int
    end_ns: int
    spend: Spend
    request: Any
    response: Any
    error: str | None


class JobBudget:
    """The spend of one job. Its stages may call from many threads. `counted` names the stored replies in it."""

    def __init__(self, settings: Settings, cancelled: threading.Event | None = None) -> None:
        self.calls: list[RecordedCall] = []
        self.counted: set[Hashable] = set()
        self._is_closed = False
        self._settings = settings
        self._cancelled = cancelled
        self.deadline = time.monotonic() + settings.max_seconds if settings.max_seconds else None
        self._usage = Usage()
        self._lock = threading.Lock()

    def usage(self) -> Usage:
        with self._lock:
            return self._usage.model_copy(deep=True)

    def replay(self, stage: str, key: Hashable, spend: Spend) -> None:
        """Count a reply that an earlier run stored, once, so that a resumed job takes the same path."""
        if key not in self.counted:
            self.reserve(stage)
            self.add(stage, spend)
            self.counted.add(key)

    def close(self) -> None:
        """End the job, so that a thread of its own that is still at work sends nothing more."""
        self._is_closed = True

    def reserve(self, stage: str) -> None:
        """Count the call before it is sent, so that calls side by side cannot pass the cap together."""
        self.stop_if_due()
        limits = self._settings
        with self._lock:
            spent = self._usage
            tokens = spent.prompt_tokens + spent.completion_tokens
            if limits.max_calls is not None and spent.calls >= limits.max_calls:
                raise BudgetSpent(f"max_calls of {limits.max_calls} was reached")
            if limits.max_tokens is not None and tokens >= limits.max_tokens:
                raise BudgetSpent(f"max_tokens of {limits.max_tokens} was reached")
            if limits.max_cost is not None and spent.cost is None and tokens:
                raise BudgetSpent("max_cost cannot be held, as this model's price is unknown; set prices")
            if limits.max_cost is not None and (spent.cost or 0) >= limits.max_cost:
                raise BudgetSpent(f"max_cost of {limits.max_cost} was reached")
            spent.record(stage, Spend(calls=1))

    def add(self, stage: str, spend: Spend) -> None:
        with self._lock:
            self._usage.record(stage, spend)

    def stop_if_due(self, after_seconds: float = 0) -> None:
        if self._is_closed or (self._cancelled and self._cancelled.is_set()):
            raise BudgetSpent("the job was cancelled")
        if self.deadline is not None and time.monotonic() + after_seconds >= self.deadline:
            raise BudgetSpent(f"max_seconds of {self._settings.max_seconds:g} was reached")

    def pause(self, seconds: float) -> None:
        self.stop_if_due(seconds)
        (self._cancelled or threading.Event()).wait(seconds)


def spend_of(response: Any, price: Callable[[Any], float | None] = lambda response: None) -> Spend:
    """The tokens of a response, and its cost: as the server billed it, which OpenRouter says, or else by price list."""
    billed = ((response.provider_data or {}).get("usage") or {}).get("cost")
    return Spend(
        prompt_tokens=response.usage.input_tokens or 0,
        completion_tokens=response.usage.output_tokens or 0,
        cost=billed if isinstance(billed, int | float) else price(response),
    )
