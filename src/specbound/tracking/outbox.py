"""Loading MLflow takes seconds, so a command leaves its traces in a folder, and a process of their own stores them.

That holds for our own store alone. Whoever names a store may read it next, or end the machine, and so is waited for.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from specbound.disk import private_folder, replacing
from specbound.tracking.store import StoreUnavailable, default_uri, is_open, open_store, tracking_uri
from specbound.tracking.stored_trace import Trace, write

# None outside a command. Inside one, the traces that it has left so far.
_left: list[Path] | None = None


@contextmanager
def traces_stored_afterwards() -> Iterator[None]:
    """For the command line, whose process this is."""
    global _left
    _left = []
    try:
        yield
    finally:
        if _left:
            silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            # -P, or a file in the user's working directory could be imported in place of a module.
            subprocess.Popen([sys.executable, "-P", "-m", __name__], start_new_session=True, **silent)  # type: ignore[call-overload]
        _left = None


def is_in_use() -> bool:
    return _left is not None and tracking_uri() == default_uri() and not is_open()


def put(trace: Trace) -> bool:
    """Whether the trace was left here. After a delivery that failed, the command waits, and so hears of the fault."""
    if _left is None or not is_in_use():
        return False
    try:
        folder = private_folder("data", "outbox")
        if (folder / "failed").exists():
            deliver()
        with replacing(path := folder / f"{trace.id}.json") as staged:
            staged.write_text(json.dumps(asdict(trace)), encoding="utf-8")
    except OSError:
        return False
    _left.append(path)
    return True


def deliver() -> None:
    """Store every trace that is waiting. One that cannot be stored stays for the next time."""
    from filelock import FileLock
    from pydantic import TypeAdapter

    if tracking_uri() != default_uri():
        return
    folder, reader = private_folder("data", "outbox"), TypeAdapter(Trace)
    with FileLock(folder / "lock"):
        for path in sorted(folder.glob("*.json")):
            try:
                with open_store() as client:
                    write(client, reader.validate_python(json.loads(path.read_bytes())))
            except StoreUnavailable:
                (folder / "failed").touch()
                raise
            path.unlink()
        (folder / "failed").unlink(missing_ok=True)


if __name__ == "__main__":
    deliver()
