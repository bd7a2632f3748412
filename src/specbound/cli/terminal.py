"""Everything that reaches the terminal goes through here, as text and never as markup or control codes."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from rich.console import Console
from rich.text import Text

from specbound.files.text import one_line, printable


def console(*, stderr: bool = False) -> Console:
    stream: Any = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")  # A legacy code page cannot show every letter.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Users' or models' text on one line."""
    return Text(printable(one_line(text)), style=style)


def show_error(message: str) -> None:
    console(stderr=True).print(Text("specbound:", "bold red"), plain(message), soft_wrap=True)


def show_note(message: str) -> None:
    console(stderr=True).print(plain(message, "dim"), soft_wrap=True)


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
