"""`specbound skill` and `specbound mcp`."""

from importlib.resources import files
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Annotated

from specbound.cli.options import option
from specbound.cli.terminal import show
from specbound.disk import replacing
from specbound.signatures.errors import SpecboundError

# The format wants a skill's folder to have the skill's name.
_NAME, _FILE = "specbound", "SKILL.md"


def skill(
    to: Annotated[
        Path | None, option(metavar="DIR", help="Install it in your agent's folder of skills, such as .claude/skills.")
    ] = None,
) -> int:
    """Print the SKILL.md that teaches a coding agent to be the model, or install it."""
    text = files("specbound").joinpath(_FILE).read_bytes()
    if to is None:
        print(text.decode(), end="")
        return 0
    path = (to if to.resolve().name == _NAME else to / _NAME) / _FILE
    said = f"Wrote {path}."
    try:
        if path.exists() and (earlier := path.read_bytes()) != text:
            kept = next(one for number in count(1) if not (one := path.with_name(f"{_FILE}.{number}.bak")).exists())
            kept.write_bytes(earlier)
            said += f" The earlier one is in {kept}."
        with replacing(path) as staged:
            staged.write_bytes(text)
    except OSError as error:
        raise SpecboundError(f"{path} cannot be written ({error.strerror}). Name another folder.") from None
    show(said)
    return 0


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
