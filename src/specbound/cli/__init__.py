"""The command line. Exit status: 0 done, 1 needs a person, 2 could not run, 3 waits for the agent, 130 interrupted."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from specbound.cli.app import build_app
from specbound.cli.terminal import show_error
from specbound.signatures.changes import EditClash
from specbound.signatures.errors import SpecboundError
from specbound.tracking.outbox import traces_stored_afterwards


def run_process() -> NoReturn:
    """The `specbound` program. The process is ours alone, so its garbage collector may be set for one short job."""
    # By default it scans everything that DSPy loaded again and again, for a fifth of a large job's time.
    gc.set_threshold(10_000)
    status = main()
    gc.freeze()  # Nor need it do so once more on the way out.
    sys.exit(status)


def main(args: Sequence[str] | None = None) -> int:
    """Run a command, and turn every failure into one line."""
    args = list(sys.argv[1:] if args is None else args) or ["--help"]
    # MLflow prints links to a server's pages, which would spoil a command's JSON.
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    try:
        with traces_stored_afterwards():
            status: int = build_app(args[0])(args, prog_name="specbound", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except Exception as error:  # Python's own status for a crash is 1, which here means "needs a person".
        if os.environ.get("SPECBOUND_DEBUG"):
            raise
        show_error(_explain(error))
        return 1 if isinstance(error, EditClash) else 2
    if status == 130:
        show_error("Interrupted.")
    return status


def _explain(error: Exception) -> str:
    if isinstance(error, SpecboundError):
        return str(error)
    if isinstance(error, typer.TyperException):
        command = getattr(getattr(error, "ctx", None), "command_path", "specbound")
        return f"{error.format_message()} See '{command} --help'."
    return f"Unexpected {type(error).__name__}: {str(error)[:300]}. Set SPECBOUND_DEBUG=1 for the traceback."
