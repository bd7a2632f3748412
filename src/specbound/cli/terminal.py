"""Everything that reaches the terminal goes through here, as text and never as markup or control codes."""

import json
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from pydantic import BaseModel
from rich.console import Console, RenderableType
from rich.text import Text

from specbound.files.text import one_line, printable

Lines = Iterable[RenderableType]


def console(*, stderr: bool = False) -> Console:
    stream: Any = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")  # A legacy code page cannot show every letter.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Users' or models' text on one line."""
    return Text(printable(one_line(text)), style=style)


def show(*lines: RenderableType, stderr: bool = False) -> None:
    """Print each on a line of its own. A string is made `plain`, and only a table is fitted to the width."""
    screen = console(stderr=stderr)
    for line in lines:
        screen.print(plain(line) if isinstance(line, str) else line, soft_wrap=isinstance(line, str | Text))


def show_result(result: BaseModel | dict[str, Any], lines: Lines, *, as_json: bool, stderr: bool = False) -> None:
    """Print a command's result: as JSON, or as the lines that tell a person of it."""
    if as_json:
        show_json(result.model_dump(mode="json") if isinstance(result, BaseModel) else result)
    else:
        show(*lines, stderr=stderr)


def show_error(message: str) -> None:
    show(Text.assemble(("specbound:", "bold red"), " ", plain(message)), stderr=True)


def show_note(*messages: str) -> None:
    show(*(plain(message, "dim") for message in messages), stderr=True)


def show_json(data: Any) -> None:
    """Print JSON in ASCII, so that it is the same in every encoding and holds no control code."""
    print(json.dumps(data, indent=2))


def stage_printer() -> Callable[[str], None]:
    """A callback that prints each new stage on standard error, with the time so far."""
    started, last = time.monotonic(), None

    def show_stage(name: str) -> None:
        nonlocal last
        if name != last:
            last = name
            minutes, seconds = divmod(int(time.monotonic() - started), 60)
            show_note(f"{minutes}:{seconds:02} {name}")

    return show_stage
