"""Runs one of Specbound's commands for a tool, and passes its progress on."""

import os
import re
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryFile

import anyio
from anyio.streams.buffered import BufferedByteReceiveStream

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
    env = os.environ | {"COLUMNS": "200", "TTY_COMPATIBLE": "0", "PYTHONIOENCODING": "utf-8"}
    notes, stage = b"", "starting"
    with TemporaryFile() as printed:
        async with await anyio.open_process(command, stdin=DEVNULL, stdout=printed, cwd=folder, env=env) as process:
            assert process.stderr
            errors = BufferedByteReceiveStream(process.stderr)
            with suppress(anyio.IncompleteRead):
                for step in count(1):
                    await report(step, stage)
                    with anyio.move_on_after(_HEARTBEAT_SECONDS):
                        line = await errors.receive_until(b"\n", sys.maxsize)
                        if begun := _STAGE.fullmatch(line):
                            stage = begun[1].decode(errors="replace")
                        else:
                            notes += line + b"\n"
            status = await process.wait()
        printed.seek(0)
        return status, (printed.read() + notes + errors.buffer).decode(errors="replace")
