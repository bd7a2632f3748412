"""Runs one of Specbound's commands for a tool, and passes its progress on."""

import os
import re
import sys
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from pathlib import Path
from subprocess import DEVNULL

import anyio
from anyio.abc import ByteReceiveStream

_STAGE = re.compile(rb"\d+:\d\d (.+?)\r?")
# One model call can take minutes, and a client gives up on a tool that is silent for one.
_HEARTBEAT_SECONDS = 10


async def run_command(
    arguments: Sequence[str | Path], folder: Path, report: Callable[[int, str], Awaitable[None]]
) -> tuple[int, str]:
    """The exit status, and all that was printed but progress.

    A process of its own ends when the agent cancels the call, and gives back a model's memory.
    """
    command = [sys.executable, "-P", "-m", "specbound", *map(str, arguments)]
    screen = {"COLUMNS": "200", "TTY_COMPATIBLE": "0", "PYTHONIOENCODING": "utf-8"}
    printed, notes, steps, stage = list[bytes](), list[bytes](), count(1), "starting"

    async def keep_alive() -> None:
        while True:
            await anyio.sleep(_HEARTBEAT_SECONDS)
            await report(next(steps), stage)

    async def follow(errors: ByteReceiveStream) -> None:
        nonlocal stage
        rest = b""
        async for chunk in errors:
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                if begun := _STAGE.fullmatch(line):
                    stage = begun[1].decode(errors="replace")
                    await report(next(steps), stage)
                else:
                    notes.append(line + b"\n")
        notes.append(rest)

    async with (
        await anyio.open_process(command, stdin=DEVNULL, cwd=folder, env=os.environ | screen) as process,
        anyio.create_task_group() as heartbeat,
    ):
        assert process.stdout and process.stderr
        heartbeat.start_soon(keep_alive)
        async with anyio.create_task_group() as readers:
            readers.start_soon(follow, process.stderr)
            printed += [chunk async for chunk in process.stdout]
        status = await process.wait()
        heartbeat.cancel_scope.cancel()
    return status, b"".join([*printed, *notes]).decode(errors="replace")
