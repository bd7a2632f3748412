"""`specbound export`."""

from pathlib import Path
from typing import Annotated

import typer

from specbound.api import specs
from specbound.cli.options import Json, option
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.spec_tools.reading import Tool


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder, or another tool's.")],
    to: Annotated[Tool, option("--to", help="The tool that is to take it.")],
    out: Annotated[
        Path | None, option("--out", "-o", metavar="PATH", help="The folder to write. Default: where the tool looks.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Write requirements, design and tasks as a Spec Kit, Kiro or OpenSpec folder. No file is overwritten."""
    files, notes = specs.export_with_notes(folder, to, out)
    if as_json:
        show_json({"files": list(map(str, files))})
    else:
        console().print(*map(plain, files), sep="\n", soft_wrap=True)
    for note in notes:
        show_note(note)
    return 0
