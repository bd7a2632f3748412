"""`specbound diff`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from specbound.api import changes
from specbound.cli.changes import changes_markdown, changes_text
from specbound.cli.options import Json, option
from specbound.cli.terminal import console, show_json


def diff(
    old: Annotated[Path, typer.Argument(help="A result.json, an output folder, a spec folder or a request.")],
    new: Annotated[Path, typer.Argument(help="The same, after the change.")],
    form: Annotated[Literal["text", "markdown"], option("--format", help="markdown suits a pull request.")] = "text",
    as_json: Json = False,
) -> int:
    """Show which requirements changed, and the sections and tasks that rest on them, with no model."""
    found = changes.diff(old, new)
    if as_json:
        show_json(found.model_dump(mode="json"))
    else:
        console().print(changes_markdown(found) if form == "markdown" else changes_text(found), soft_wrap=True)
    return 0
