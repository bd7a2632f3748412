"""Async forms of a program's methods."""

import asyncio
import functools
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, Concatenate, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Owner = TypeVar("Owner")
Result = TypeVar("Result")


def awaitable(
    method: Callable[Concatenate[Owner, Arguments], Result],
) -> Callable[Concatenate[Owner, Arguments], Coroutine[Any, Any, Result]]:
    """Each call gets its own thread: the loop's shared pool is the host's, and has few on a small machine."""

    @functools.wraps(method, assigned=("__module__", "__annotations__"))
    async def call(owner: Owner, /, *args: Any, **arguments: Any) -> Result:
        cancelled = arguments["cancelled"] = arguments.get("cancelled") or threading.Event()
        job = functools.partial(getattr(owner, method.__name__), *args, **arguments)
        thread = ThreadPoolExecutor(1, "specbound")
        try:
            result: Result = await asyncio.get_running_loop().run_in_executor(thread, copy_context().run, job)
            return result
        except asyncio.CancelledError:
            cancelled.set()
            raise
        finally:
            thread.shutdown(wait=False)

    call.__name__ = f"a{method.__name__}"
    call.__doc__ = f"As `{method.__name__}`, without blocking the loop. Cancelling the task stops its model calls."
    return call
