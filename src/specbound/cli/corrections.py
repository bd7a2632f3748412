"""`specbound corrections`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import specbound
from specbound.cli.terminal import show_note
from specbound.report.phrases import counted


def corrections(
    folders: Annotated[list[Path] | None, typer.Argument(help="Output folders, or folders of them.")] = None,
    traces: Annotated[bool, typer.Option("--traces", help="Also read the feedback on stored traces.")] = False,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add the rows to this MLflow dataset, and print none.")
    ] = None,
) -> int:
    """Print a row to compile on, as JSONL, for each output folder that a person has edited."""
    rows = specbound.corrections(*folders or [], traces=traces)
    if not rows:
        show_note("Nothing has been corrected yet, so there are no rows.")
    elif dataset:
        specbound.store_rows(rows, dataset)
        show_note(f"Stored {counted(len(rows), 'row')}. To compile on the dataset: --data datasets:/{dataset}")
    else:
        print("\n".join(map(json.dumps, rows)))
    return 0
