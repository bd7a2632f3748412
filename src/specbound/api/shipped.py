"""The compiled program that ships for the embedded model, and how a model is told from another."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from specbound.files.structured import read_structured
from specbound.program.compiling.program_file import ProgramFile, program_from

SHIPPED = Path(str(files("specbound.program.compiling")), "local.json")


def model_name(model: Any) -> str:
    """The name that a job would give the model, found without loading it."""
    name = str(getattr(model, "model", model) or os.environ.get("SPECBOUND_MODEL") or "local")
    return f"local:{Path(name.removeprefix('local:')).name}" if name.lower().endswith(".gguf") else name


def shipped_for(model: Any) -> ProgramFile | None:
    return _read(SHIPPED) if model_name(model) == "local" and SHIPPED.exists() else None


@cache
def _read(path: Path) -> ProgramFile:
    # Prompts that were not compiled follow the source, so that editing one needs no rebuild.
    return program_from(read_structured(path), path, compiled_only=True)
