"""The table of commands. A command's module imports DSPy and MLflow only inside functions, to keep the help quick."""

from importlib import import_module, metadata
from typing import Annotated

import typer

from specbound.cli.waiting import exit_when_waiting

# Each name is a module of this package with a function of the same name.
COMMANDS = [
    "run",
    "finalize",
    "write",
    "check",
    "update",
    "diff",
    "plan",
    "trace",
    "export",
    "skill",
    "mcp",
    "corrections",
    "compile",
    "eval",
    "batch",
    "audit",
    "schema",
]


def build_app(asked: str) -> typer.Typer:
    """Build the command line with only the command that was asked for, so that `check` pays for no other."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit status: 0 done, 1 needs a person, 2 could not run, 3 waits for the agent's replies.",
    )
    app.callback()(_root)
    for name in [asked] if asked in COMMANDS else COMMANDS:
        app.command(name)(exit_when_waiting(getattr(import_module(f"specbound.cli.{name}"), name)))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"specbound {metadata.version('specbound')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn a rough request into validated requirements and a document that passes its contract."""
