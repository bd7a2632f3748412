"""The compiled program that ships for the embedded model, and how a model is told from another."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from specbound.files.structured import read_structured
from specbound.program.optimize.program_file import ProgramFile, as_entries, program_from
from specbound.program.pipeline import Pipeline

SHIPPED = Path(str(files("specbound.program.optimize")), "local.json")


def model_name(model: Any) -> str:
    """The name that a job would give the model, found without loading it."""
    name = str(getattr(model, "model", model) or os.environ.get("SPECBOUND_MODEL") or "local")
    return f"local:{Path(name.removeprefix('local:')).name}" if name.lower().endswith(".gguf") else name


def shipped_for(model: Any) -> ProgramFile | None:
    return _read(SHIPPED) if model_name(model) == "local" else None


@cache
def _read(path: Path) -> ProgramFile:
    """The file holds only the prompts that a compile changed, so that editing another needs no rebuild."""
    data = read_structured(path)
    return program_from(data | {"predictors": as_entries(Pipeline()) | data["predictors"]}, path)
