"""A job among async code: awaiting it, following its events, and awaiting the caller's own functions from it."""

import asyncio
import functools
import inspect
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from specbound.signatures.events import Event, EventKind, EventValue, listener
from specbound.signatures.usage import Usage

Arguments = ParamSpec("Arguments")
Owner = TypeVar("Owner")
Result = TypeVar("Result")

_WATCH_SECONDS = 0.05


@dataclass
class _Caller:
    """The task that awaits a job."""

    usage: Callable[[], Usage] = Usage
    context: Context = field(default_factory=copy_context)
    loop: asyncio.AbstractEventLoop | None = None
    has_left: bool = False


_caller: ContextVar[_Caller | None] = ContextVar("caller", default=None)


def awaitable(
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Coroutine[Any, Any, Result]]:
    """The async form of a program's method."""

    @functools.wraps(method, assigned=("__module__", "__annotations__"))
    async def call(owner: Owner, /, *args: Any, **arguments: Any) -> Result:
        result: Result = await _in_thread(
            functools.partial(getattr(owner, method.__name__), *args, **arguments), _Caller()
        )
        return result

    call.__name__ = f"a{method.__name__}"
    call.__doc__ = f"As `{method.__name__}`, without blocking the loop. Cancelling the task stops its model calls."
    return call


async def _in_thread(job: functools.partial[Any], caller: _Caller) -> Any:
    """Each job gets its own thread: the loop's shared pool is the host's, and has few on a small machine."""
    cancelled = job.keywords.get("cancelled") or threading.Event()
    caller.loop, context = asyncio.get_running_loop(), copy_context()
    context.run(_caller.set, caller)
    thread = ThreadPoolExecutor(1, "specbound")
    try:
        return await caller.loop.run_in_executor(thread, context.run, functools.partial(job, cancelled=cancelled))
    except asyncio.CancelledError as error:
        cancelled.set()
        caller.has_left = True
        # Not a subclass, as `asyncio.timeout` knows only this very type.
        error.usage = caller.usage()  # type: ignore[attr-defined]
        raise
    finally:
        thread.shutdown(wait=False)


def share_usage(usage: Callable[[], Usage]) -> None:
    """Let the task that awaits this job read its spend. A job that a callback starts does not take its place."""
    if (caller := _caller.get()) and caller.usage is Usage:
        caller.usage = usage


def awaited(value: Any) -> Any:
    """What a callback or a retriever returned. An async one runs on its caller's loop, where its clients live."""
    if not inspect.isawaitable(value):
        return value

    async def outcome() -> Any:
        return await value

    caller = _caller.get()
    if not (caller and caller.loop):
        with ThreadPoolExecutor(1) as thread:  # This thread may have a running loop, as in a notebook.
            return thread.submit(copy_context().run, asyncio.run, outcome()).result()
    if caller.has_left:
        getattr(value, "close", lambda: None)()
        return None
    future = caller.context.copy().run(asyncio.run_coroutine_threadsafe, outcome(), caller.loop)
    while not caller.has_left:
        if wait([future], timeout=_WATCH_SECONDS).done:
            return future.result()
    future.cancel()
    return None


class Events:
    """An async iterator of a job's events. The job starts with the iteration, and stops if that is closed early."""

    def __init__(self, job: functools.partial[Any]) -> None:
        self._caller = _Caller()
        self._events = _events_of(job, self._caller)

    @property
    def usage(self) -> Usage:
        """The spend so far, also after an error or a cancellation."""
        return self._caller.usage()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        return await anext(self._events)

    async def aclose(self) -> None:
        await self._events.aclose()


async def _events_of(job: functools.partial[Any], caller: _Caller) -> AsyncGenerator[Event, None]:
    loop, queue, context = asyncio.get_running_loop(), asyncio.Queue[Event | None](), copy_context()

    def listen(kind: EventKind, value: EventValue) -> None:
        if not caller.has_left:
            # The job goes on working on its own records.
            as_now = value if isinstance(value, str) else value.model_copy(deep=True)
            loop.call_soon_threadsafe(queue.put_nowait, Event(kind=kind, value=as_now, usage=caller.usage()))

    context.run(listener.set, listen)
    task = loop.create_task(_in_thread(job, caller), context=context)
    task.add_done_callback(lambda _: queue.put_nowait(None))
    try:
        while event := await queue.get():
            yield event
        yield Event(kind="result", value=task.result(), usage=caller.usage())
    except asyncio.CancelledError as error:
        error.usage = caller.usage()  # type: ignore[attr-defined]
        raise
    finally:
        task.cancel()
