"""Every request to a model passes through here, to be counted, held to the budgets and retried."""

import logging
import random
import re
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import Any

import dspy
from dspy import lm15

from specbound.program.runtime.model import Model
from specbound.signatures.errors import BadReply, BudgetSpent, ErrorCode, ModelUnavailable, PromptTooLong
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Spend, Usage

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 120
_OVERFLOW_SIGNS = ("context size", "context length", "context window", "exceed_context", "prompt is too long")
# Gemini and Azure report a refusal as an error.
_REFUSAL_CODES = {"SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "promptFeedback", "content_filter"}
# Anthropic reports an empty account, a spending limit and a closed account as it does a bad request.
_NO_CREDIT = re.compile(r"credit balance is too low|API usage limits|organization has been disabled", re.IGNORECASE)
# Gemini's wait, as its message words it. A user's own `dspy.LM` passes on no more of the reply than that.
_WAIT_IN_WORDS = re.compile(r"retry in (\d+(?:\.\d+)?)s\b")
_WATCH_SECONDS = 0.05
# The size of DSPy's connection pool. A call past it would wait where nothing can take it back.
_MOST_CALLS_AT_ONCE = 100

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


class RequestRefused(ModelUnavailable):
    """The server took the request itself amiss. `said` is its message, which may quote a key and is never shown."""

    said = ""


class _TooSlow(dspy.LMTimeoutError):
    """The `timeout` setting ran out."""


class _Line:
    """The calls that wait for one server, across all the jobs of this process."""

    def __init__(self, model: Model) -> None:
        self.places = threading.Semaphore(model.profile.concurrent_calls if model.embedded else _MOST_CALLS_AT_ONCE)
        self._lock = threading.Lock()
        self._next_turn = 0.0

    def wait_for_turn(self, calls_per_minute: float, deadline: float | None) -> float:
        """Return the seconds until the next turn, and take it unless it comes too late to be used."""
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._next_turn)
            if deadline is None or turn < deadline:
                self._next_turn = turn + 60 / calls_per_minute
        return turn - now


_lines: dict[str, _Line] = {}


class Meter:
    """The spend of one job. Its stages may call from many threads. `counted` names the stored replies in it."""

    def __init__(self, settings: Settings, cancelled: threading.Event | None = None) -> None:
        self.calls: list[Call] = []
        self.counted: set[Hashable] = set()
        self._is_closed = False
        self._settings = settings
        self._cancelled = cancelled
        self._deadline = time.monotonic() + settings.max_seconds if settings.max_seconds else None
        self._usage = Usage()
        self._lock = threading.Lock()

    def usage(self) -> Usage:
        with self._lock:
            return self._usage.model_copy(deep=True)

    def send(self, model: Model, lm: Any, request: Any, stage: str) -> Any:
        """Return the model's response, or raise `BudgetSpent`, `BadReply` or `ModelUnavailable`."""
        tries = timeouts = 0
        while True:
            tries += 1
            try:
                return self._send_once(model, lm, request, stage)
            except dspy.LMError as raised:
                error = _as_meant(raised)
                backoff = _FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(0.5, 1.5)
                worded = _WAIT_IN_WORDS.search(str(error))
                asked = getattr(error, "retry_after", None) or (float(worded[1]) if worded else 0)
                too_long = asked > _LONGEST_PAUSE_SECONDS and self._deadline is None
                failure = self._failure(model, error)
                can_pass = isinstance(failure, ModelUnavailable) and not failure.lasting
                # A reply that takes too long twice is slow and not lost, and every try is paid for.
                timeouts += isinstance(error, _TooSlow)
                is_last = tries > self._settings.retries or timeouts > 1 or too_long
                if is_last or not (can_pass and dspy.is_retryable_lm_error(error)):
                    # The original error can quote the key, so it is not chained.
                    raise failure from None
                self._pause(max(asked, min(backoff, _LONGEST_PAUSE_SECONDS)))

    def replay(self, stage: str, key: Hashable, spend: Spend) -> None:
        """Count a reply that an earlier run stored, once, so that a resumed job takes the same path."""
        if key not in self.counted:
            self.reserve(stage)
            self._add(stage, spend)
            self.counted.add(key)

    def close(self) -> None:
        """The job is over, so a thread of its own that is still at work sends nothing more."""
        self._is_closed = True

    def _send_once(self, model: Model, lm: Any, request: Any, stage: str) -> Any:
        line = _lines.setdefault(model.server or model.name, _Line(model))
        if per_minute := self._settings.calls_per_minute:
            self._pause(line.wait_for_turn(per_minute, self._deadline))
        while not line.places.acquire(timeout=_WATCH_SECONDS):
            self._stop_if_due()
        try:
            self.reserve(stage)
        except BudgetSpent:
            line.places.release()
            raise

        def call() -> Any:
            try:
                return lm(request, cache=False)
            finally:
                line.places.release()

        start, response, spend, failure = time.time_ns(), None, Spend(), None
        try:
            # The embedded model is as slow as the machine.
            response = self._until_stopped(call, None if model.embedded else self._settings.timeout)
            spend = spend_of(response, model)
            self._add(stage, spend)
            return response
        except Exception as error:
            failure = type(error).__name__
            if isinstance(error, _TooSlow):
                failure, spend = "LMTimeoutError", _spend_of_prompt(request, model)
                self._add(stage, spend)
            raise
        finally:
            if self._settings.trace:
                self.calls.append(Call(stage, model.name, start, time.time_ns(), spend, request, response, failure))

    def _failure(self, model: Model, error: Any) -> Exception:
        if _is_overflow(error):
            return PromptTooLong("the prompt is longer than the model's context")
        if getattr(error, "provider_code", None) in _REFUSAL_CODES:
            return BadReply("the model refused to answer")
        code = _code_of(error)
        is_lasting = code in {"input", "access"}
        if not isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError):
            return ModelUnavailable(model.explain(error), is_lasting, self.usage(), code)
        refusal = RequestRefused(model.explain(error), is_lasting, self.usage(), code)
        refusal.said = error.message
        return refusal

    def reserve(self, stage: str) -> None:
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
                raise BudgetSpent("max_cost cannot be held, as this model's price is unknown; set prices")
            if limits.max_cost is not None and (spent.cost or 0) >= limits.max_cost:
                raise BudgetSpent(f"max_cost of {limits.max_cost} was reached")
            spent.record(stage, Spend(calls=1))

    def book(self, stage: str, response: Any, model: Model | None = None) -> None:
        """Add the tokens of a reserved call that did not pass through `send`."""
        self._add(stage, spend_of(response, model))

    def _add(self, stage: str, spend: Spend) -> None:
        with self._lock:
            self._usage.record(stage, spend)

    def _stop_if_due(self, after_seconds: float = 0) -> None:
        if self._is_closed or (self._cancelled and self._cancelled.is_set()):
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

        def is_late() -> bool:
            return timeout is not None and time.monotonic() - started >= timeout

        def fetch() -> None:
            _in_our_call.set(True)
            try:
                reply.set_result(call())
            except BaseException as error:
                reply.set_exception(error)

        threading.Thread(target=copy_context().run, args=(fetch,), daemon=True).start()
        while not wait([reply], timeout=_WATCH_SECONDS).done:
            self._stop_if_due()
            if is_late():
                break
        # The socket's timeout is as long, and may come first.
        if not reply.done() or (isinstance(reply.exception(), dspy.LMTransportError) and is_late()):
            raise _TooSlow(f"no whole reply within {timeout:g} s")
        return reply.result()


def _as_meant(error: Any) -> Any:
    """DSPy goes by a message's words before its status, so it takes a limit on tokens a minute for a full context."""
    if _NO_CREDIT.search(str(error)):
        return dspy.LMBillingError(error.message)
    if error.status == 429 and not isinstance(error, dspy.LMBillingError):
        return dspy.LMRateLimitError(error.message, status=429, retry_after=error.retry_after)
    return error


def _is_overflow(error: Any) -> bool:
    is_worded = any(sign in str(error).lower() for sign in _OVERFLOW_SIGNS)
    return error.status != 429 and (is_worded or isinstance(error, dspy.ContextWindowExceededError))


def _code_of(error: Any) -> ErrorCode:
    if isinstance(error, dspy.LMAuthError | dspy.LMBillingError | dspy.LMNotConfiguredError):
        return "access"
    if isinstance(error, dspy.LMRateLimitError):
        return "rate_limit"
    if isinstance(error, dspy.LMConfigurationError | dspy.LMUnsupportedModelError) or error.status == 404:
        return "input"
    return "rejected" if isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError) else "outage"


def _spend_of_prompt(request: Any, model: Model) -> Spend:
    """A provider bills a call that was abandoned, and sends no count. Budgets get an estimate of the known part."""
    texts = [request.system or "", *(message.text or "" for message in request.messages)]
    usage = lm15.Usage(input_tokens=sum(map(len, texts)) // 4, output_tokens=0)
    unseen = lm15.Response(
        id=None, model=request.model, message=lm15.Message.assistant(""), finish_reason="error", usage=usage
    )
    return spend_of(unseen, model)


def spend_of(response: Any, model: Model | None) -> Spend:
    """The tokens of a response, and its cost: as the server billed it, which OpenRouter says, or else by price list."""
    billed = ((response.provider_data or {}).get("usage") or {}).get("cost")
    return Spend(
        prompt_tokens=response.usage.input_tokens or 0,
        completion_tokens=response.usage.output_tokens or 0,
        cost=billed if isinstance(billed, int | float) else model.price(response) if model else None,
    )
