"""`specbound mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from specbound.cli.options import option
from specbound.signatures.errors import SpecboundError


def mcp(
    model: Annotated[
        str | None, option(metavar="NAME", help="The model of run, update and plan; agent is the client.")
    ] = None,
    base_url: Annotated[str | None, option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    program: Annotated[str | None, option(metavar="PATH", help="A compiled program.")] = None,
    settings: Annotated[str | None, option(metavar="FILE", help="Any settings, such as budgets.")] = None,
) -> int:
    """Serve a coding agent over standard input and output. It reaches only files below the current folder."""
    if not find_spec("mcp"):
        raise SpecboundError("The server needs the mcp extra. In Specbound's source folder, run pip install '.[mcp]'.")
    from specbound.mcp.server import build_server

    flags = {"model": model, "base-url": base_url, "program": program, "settings": settings}
    build_server(Path.cwd(), [f"--{name}={value}" for name, value in flags.items() if value]).run()
    return 0
