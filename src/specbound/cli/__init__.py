"""The command line. A command's module imports DSPy and MLflow only inside functions, to keep the help quick."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from typing import Annotated, NoReturn

import typer

from specbound.cli.options import with_groups_expanded
from specbound.cli.terminal import show_error
from specbound.cli.waiting import exit_when_waiting
from specbound.signatures.changes import EditClash
from specbound.signatures.errors import SpecboundError
from specbound.tracking.outbox import traces_stored_afterwards

# The modules of this package, and the functions in each that are commands.
COMMANDS = {
    "run": ["run", "finalize"],
    "write": ["write"],
    "check": ["check"],
    "changes": ["update", "diff"],
    "tasks": ["plan", "trace", "export"],
    "coding_agent": ["skill", "mcp"],
    "batch": ["batch"],
    "compiling": ["compile", "eval"],
    "stored": ["audit", "corrections"],
    "schema": ["schema"],
}


def run_process() -> NoReturn:
    """The `specbound` program. The process is ours alone, so its garbage collector may be set for one short job."""
    # By default it scans everything that DSPy loaded again and again, for a fifth of a large job's time.
    gc.set_threshold(10_000)
    status = main()
    gc.freeze()  # Nor need it do so once more on the way out.
    sys.exit(status)


def main(args: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Every failure becomes one line."""
    args = list(sys.argv[1:] if args is None else args) or ["--help"]
    # MLflow prints links to a server's pages, which would spoil a command's JSON.
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    try:
        with traces_stored_afterwards():
            status: int = _app(args[0])(args, prog_name="specbound", standalone_mode=False) or 0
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


def _app(asked: str) -> typer.Typer:
    """Build the command line with only the command that was asked for, so that `check` pays for no other."""
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit status: 0 done, 1 needs a person, 2 could not run, 3 waits for the agent's replies.",
    )
    modules = {name: module for module, names in COMMANDS.items() for name in names}
    for name in [asked] if asked in modules else modules:
        command = getattr(import_module(f"specbound.cli.{modules[name]}"), name)
        app.command(name)(exit_when_waiting(with_groups_expanded(command)))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"specbound {metadata.version('specbound')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Turn a rough request into validated requirements and a document that passes its contract."""


def _explain(error: Exception) -> str:
    if isinstance(error, SpecboundError):
        return str(error)
    if isinstance(error, typer.TyperException):
        command = getattr(getattr(error, "ctx", None), "command_path", "specbound")
        return f"{error.format_message()} See '{command} --help'."
    return f"Unexpected {type(error).__name__}: {str(error)[:300]}. Set SPECBOUND_DEBUG=1 for the traceback."
