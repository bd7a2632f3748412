"""The rows that a stage has by default: its own file, and the labelled briefs."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from specbound.program.optimize.stages import Stage

# All of a brief's criteria would be 1,200 rows, and a compile without a cap scores every test row twice.
_CRITERIA_OF_A_BRIEF = 2


def shipped_rows(stage: Stage) -> Iterator[tuple[str, Any]]:
    """Each row, with its id as its place."""
    briefs = labelled_briefs()
    if stage.name == "criteria":
        briefs = [row | {"criteria": dict(list(row["criteria"].items())[:_CRITERIA_OF_A_BRIEF])} for row in briefs]
    return ((row["id"], row) for row in [*_rows(stage.dataset), *briefs])


def labelled_briefs() -> list[dict[str, Any]]:
    """The labels, each with the text of the brief that has its id."""
    texts = {row["id"]: row["text"] for row in _rows("briefs")}
    return [row | {"text": texts[row["id"]]} for row in _rows("brief_labels")]


def _rows(name: str) -> list[dict[str, Any]]:
    text = files("specbound.datasets").joinpath(f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n") if line]
