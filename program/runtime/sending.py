"""Sends one request to a model: in its turn, within the job's budget and the timeout, and again if that may help."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import Any, cast

import dspy
from dspy import lm15
from pyrate_limiter import GCRA, Decision, InMemoryStateStore, Rate, StateStore
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from specbound.program.runtime.job import Job, Model
from specbound.program.runtime.job_budget import RecordedCall, spend_of
from specbound.program.runtime.provider_errors import TemporaryFailure, as_our_error
from specbound.program.runtime.replies import prompt_length
from specbound.signatures.errors import BudgetSpent
from specbound.signatures.usage import Spend

_LONGEST_PAUSE_SECONDS = 120
_WATCH_SECONDS = 0.05
# The size of DSPy's connection pool. A call past it would wait where nothing can take it back.
_MOST_CALLS_AT_ONCE = 100
_BACKOFF = wait_exponential(max=_LONGEST_PAUSE_SECONDS, multiplier=0.5)

# DSPy logs advice about a cut-off reply, which a job reports in its result. The host's own calls still log it.
_in_our_call = ContextVar("in_our_call", default=False)
logging.getLogger("dspy.clients.lm").addFilter(lambda record: not _in_our_call.get())


class _TooSlow(dspy.LMTimeoutError):
    """The `timeout` setting ran out."""


class _ServerQueue:
    """The calls that wait for one server, across all the jobs of this process."""

    def __init__(self, model: Model) -> None:
        self.places = threading.Semaphore(model.profile.concurrent_calls if model.embedded else _MOST_CALLS_AT_ONCE)
        self._turns: StateStore = InMemoryStateStore()

    def book_turn(self, calls_per_minute: float, deadline: float | None) -> float:
        """Return the seconds until the next free turn, and book it unless it comes after the deadline.

        Booking ahead serves calls in their order. The limiter counts in whole units, which here are microseconds.
        """
        rates, turn = [Rate(1, max(round(60e6 / calls_per_minute), 1))], time.monotonic_ns() // 1000
        now = turn
        while deadline is None or turn < deadline * 1e6:
            decision = cast(Decision, self._turns.check(GCRA(), rates, turn, 1))
            if not decision.retry_after_ms:
                break
            turn += decision.retry_after_ms
        return (turn - now) / 1e6


_queues: dict[str, _ServerQueue] = {}


def send(job: Job, lm: Any, request: Any) -> Any:
    """Return the model's response, or raise `BudgetSpent`, `BadReply` or `ModelUnavailable`."""
    timeouts = 0

    def attempt() -> Any:
        nonlocal timeouts
        try:
            return _send_once(job, lm, request)
        except dspy.LMError as error:
            timeouts += isinstance(error, _TooSlow)
            # The original error can quote the key, so it is not chained.
            raise as_our_error(error, job.model, job.usage) from None

    def gives_up(state: RetryCallState) -> bool:
        waits_too_long = state.upcoming_sleep > _LONGEST_PAUSE_SECONDS and job.budget.deadline is None
        # A reply that takes too long twice is slow and not lost, and every try is paid for.
        return timeouts > 1 or waits_too_long or state.attempt_number > job.settings.retries

    retry = retry_if_exception_type(TemporaryFailure)
    return Retrying(retry=retry, wait=_pause_seconds, stop=gives_up, sleep=job.budget.pause, reraise=True)(attempt)


def _pause_seconds(state: Any) -> float:
    failure: TemporaryFailure = state.outcome.exception()
    return max(failure.wait, min(_BACKOFF(state) * random.uniform(0.5, 1.5), _LONGEST_PAUSE_SECONDS))


def _send_once(job: Job, lm: Any, request: Any) -> Any:
    model, budget = job.model, job.budget
    queue = _queues.setdefault(model.server or model.name, _ServerQueue(model))
    if per_minute := job.settings.calls_per_minute:
        budget.pause(queue.book_turn(per_minute, budget.deadline))
    while not queue.places.acquire(timeout=_WATCH_SECONDS):
        budget.stop_if_due()
    try:
        budget.reserve(job.stage)
    except BudgetSpent:
        queue.places.release()
        raise
    start, response, spend, failure = time.time_ns(), None, Spend(), None
    try:
        response = _called_in_time(job, lm, request, queue.places.release)
        spend = spend_of(response, model.price)
        return response
    except _TooSlow:
        failure, spend = "LMTimeoutError", spend_of(_estimated_response(request), model.price)
        raise
    except Exception as error:
        failure = type(error).__name__
        raise
    finally:
        budget.add(job.stage, spend)
        if job.settings.trace:
            budget.calls.append(
                RecordedCall(job.stage, model.name, start, time.time_ns(), spend, request, response, failure)
            )


def _called_in_time(job: Job, lm: Any, request: Any, on_end: Callable[[], None]) -> Any:
    """A socket's timeout bounds each read and not the whole reply, so a time limit needs a thread to abandon."""
    reply: Future[Any] = Future()
    reply.add_done_callback(lambda _: on_end())
    # The embedded model is as slow as the machine.
    deadline = time.monotonic() + (math.inf if job.model.embedded else job.settings.timeout)

    def fetch() -> None:
        _in_our_call.set(True)
        try:
            reply.set_result(lm(request, cache=False))
        except BaseException as error:
            reply.set_exception(error)

    threading.Thread(target=copy_context().run, args=(fetch,), daemon=True).start()
    while not wait([reply], timeout=_WATCH_SECONDS).done and time.monotonic() < deadline:
        job.budget.stop_if_due()
    # The socket's timeout is as long, and may come first.
    if not reply.done() or (isinstance(reply.exception(), dspy.LMTransportError) and time.monotonic() >= deadline):
        job.budget.stop_if_due()
        raise _TooSlow(f"no whole reply within {job.settings.timeout:g} s")
    return reply.result()


def _estimated_response(request: Any) -> Any:
    """A provider bills a call that was abandoned, and sends no count. Budgets get an estimate of the known part."""
    usage = lm15.Usage(input_tokens=prompt_length(request) // 4, output_tokens=0)
    nothing = lm15.Message.assistant("")
    return lm15.Response(id=None, model=request.model, message=nothing, finish_reason="error", usage=usage)
