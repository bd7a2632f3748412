"""Every request to a model passes through here, to be counted, held to the budgets and retried."""

import logging
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import dspy
from dspy.clients.backend_selection import resolve
from dspy.clients.costs import estimate_cost
from dspy.utils.exceptions import is_retryable_lm_error

from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable, PromptTooLong
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Spend, Usage

if TYPE_CHECKING:
    from specbound.program.runtime.job import Model

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 120
_OVERFLOW_SIGNS = ("context size", "context length", "context window", "exceed_context", "prompt is too long")
# Gemini and Azure report a refusal as an error.
_REFUSAL_CODES = {"SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "promptFeedback", "content_filter"}
_WATCH_SECONDS = 0.05

# DSPy logs advice about a cut-off reply, which a job reports in its result. The host's own calls still log it.
_in_our_call = ContextVar("in_our_call", default=False)
logging.getLogger("dspy.clients.lm").addFilter(lambda record: not _in_our_call.get())


@dataclass(frozen=True)
class Call:
    """One request and what came of it, kept only while tracing."""

    stage: str
    model: str
    start_ns: int
    end_ns: int
    spend: Spend
    request: Any
    response: Any
    error: str | None


class RateLimit:
    """Spaces out the calls to one server, across all the jobs of this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next_turn: dict[str, float] = {}

    def wait_for(self, server: str, calls_per_minute: float, deadline: float | None) -> float:
        """Return the seconds until the next turn, and take it unless it comes too late to be used."""
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turn.get(server, now))
            if deadline is None or turn < deadline:
                self._next_turn[server] = turn + 60 / calls_per_minute
        return turn - now


_RATE_LIMIT = RateLimit()


class Meter:
    """The spend of one job. Its stages may call from many threads."""

    def __init__(self, settings: Settings, cancelled: threading.Event | None = None) -> None:
        self.calls: list[Call] = []
        self._settings = settings
        self._cancelled = cancelled
        self._deadline = time.monotonic() + settings.max_seconds if settings.max_seconds else None
        self._usage = Usage()
        self._lock = threading.Lock()

    def usage(self) -> Usage:
        with self._lock:
            return self._usage.model_copy(deep=True)

    def send(self, model: "Model", lm: Any, request: Any, stage: str) -> Any:
        """Return the model's response, or raise `BudgetSpent`, `BadReply` or `SpecboundError`."""
        tries = 0
        while True:
            tries += 1
            try:
                return self._send_once(model, lm, request, stage)
            except dspy.LMError as error:
                said = str(error).lower()
                if isinstance(error, dspy.ContextWindowExceededError) or any(sign in said for sign in _OVERFLOW_SIGNS):
                    raise PromptTooLong("the prompt is longer than the model's context") from None
                if getattr(error, "provider_code", None) in _REFUSAL_CODES:
                    raise BadReply("the model refused to answer") from None
                backoff = _FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(0.5, 1.5)
                asked = getattr(error, "retry_after", None) or 0
                too_long = asked > _LONGEST_PAUSE_SECONDS and self._deadline is None
                if tries > self._settings.retries or too_long or not is_retryable_lm_error(error):
                    # The original error can quote the key, so it is not chained.
                    raise ModelUnavailable(model.explain(error), _is_lasting(error), self.usage()) from None
                self._pause(max(asked, min(backoff, _LONGEST_PAUSE_SECONDS)))

    def replay(self, response: Any, stage: str) -> None:
        """Count a stored reply as it was counted at first, so that a resumed job takes the same path."""
        self._reserve(stage)
        self._book(stage, _tokens(response))

    def _send_once(self, model: "Model", lm: Any, request: Any, stage: str) -> Any:
        if per_minute := self._settings.calls_per_minute:
            self._pause(_RATE_LIMIT.wait_for(model.server or model.name, per_minute, self._deadline))
        self._reserve(stage)
        start, response, spend, failure = time.time_ns(), None, Spend(), None
        try:
            # The embedded model is as slow as the machine, and calls queue for it.
            timeout = None if model.embedded else self._settings.timeout
            response = self._until_stopped(lambda: lm(request, cache=False), timeout)
            spend = _tokens(response)
            spend.cost = None if model.server else _price(lm, request, response)
            self._book(stage, spend)
            return response
        except Exception as error:
            failure = type(error).__name__
            raise
        finally:
            if self._settings.trace:
                self.calls.append(Call(stage, model.name, start, time.time_ns(), spend, request, response, failure))

    def _reserve(self, stage: str) -> None:
        """Count the call before it is sent, so that calls side by side cannot pass the cap together."""
        self._stop_if_due()
        limits = self._settings
        with self._lock:
            spent = self._usage
            tokens = spent.prompt_tokens + spent.completion_tokens
            if limits.max_calls is not None and spent.calls >= limits.max_calls:
                raise BudgetSpent(f"max_calls of {limits.max_calls} was reached")
            if limits.max_tokens is not None and tokens >= limits.max_tokens:
                raise BudgetSpent(f"max_tokens of {limits.max_tokens} was reached")
            if limits.max_cost is not None and spent.cost is None and tokens:
                raise BudgetSpent("max_cost cannot be held, as this model's price is unknown; use max_tokens")
            if limits.max_cost is not None and (spent.cost or 0) >= limits.max_cost:
                raise BudgetSpent(f"max_cost of {limits.max_cost} was reached")
            spent.record(stage, Spend(calls=1))

    def _book(self, stage: str, spend: Spend) -> None:
        with self._lock:
            self._usage.record(stage, spend)

    def _stop_if_due(self, after_seconds: float = 0) -> None:
        if self._cancelled and self._cancelled.is_set():
            raise BudgetSpent("the job was cancelled")
        if self._deadline is not None and time.monotonic() + after_seconds >= self._deadline:
            raise BudgetSpent(f"max_seconds of {self._settings.max_seconds:g} was reached")

    def _pause(self, seconds: float) -> None:
        self._stop_if_due(seconds)
        (self._cancelled or threading.Event()).wait(seconds)

    def _until_stopped(self, call: Callable[[], Any], timeout: float | None) -> Any:
        """A socket's timeout bounds each read and not the whole reply, so a time limit needs a thread to abandon."""
        reply: Future[Any] = Future()
        started = time.monotonic()

        def fetch() -> None:
            _in_our_call.set(True)
            try:
                reply.set_result(call())
            except BaseException as error:
                reply.set_exception(error)

        threading.Thread(target=copy_context().run, args=(fetch,), daemon=True).start()
        while not wait([reply], timeout=_WATCH_SECONDS).done:
            self._stop_if_due()
            if timeout and time.monotonic() - started > timeout:
                raise dspy.LMTimeoutError(f"no whole reply within {timeout:g} s")
        return reply.result()


def _is_lasting(error: Exception) -> bool:
    lasting = (dspy.LMAuthError, dspy.LMBillingError, dspy.LMConfigurationError, dspy.LMUnsupportedModelError)
    return isinstance(error, lasting) or getattr(error, "status", None) == 404


def _tokens(response: Any) -> Spend:
    usage = response.usage
    return Spend(prompt_tokens=usage.input_tokens or 0, completion_tokens=usage.output_tokens or 0)


def _price(lm: Any, request: Any, response: Any) -> float | None:
    try:
        route = resolve(lm)
        provider, name = route.provider, route.model
    except (dspy.lm15.LM15Error, dspy.LMError, AttributeError):  # The user's LM has an engine of its own.
        provider, _, name = lm.model.partition("/")
    cost: float | None = estimate_cost(response, provider=provider, requested_model=name, request=request)[0]
    return cost
