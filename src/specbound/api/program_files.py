"""Program files on disk: the one that ships for the embedded model, and writing a new one."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from specbound.disk import replacing
from specbound.files.structured import read_structured
from specbound.metrics.checking import code_of
from specbound.metrics.text.rules import additions_in_force
from specbound.program.optimize.program_file import ProgramFile, as_entries, program_from
from specbound.program.pipeline import Pipeline
from specbound.program.runtime.job import Job
from specbound.signatures.errors import SpecboundError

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


def file_of(pipeline: Pipeline, job: Job) -> ProgramFile:
    """A pipeline's prompts, with the model and the terms of the job that is under way."""
    return ProgramFile(
        predictors=as_entries(pipeline),
        model=job.model_name,
        profile=job.profile.name,
        rules={name: added for name, added in additions_in_force().items() if added},
        policy=job.settings.policy,
        contract=job.settings.contract,
        gates=[code_of(gate) for gate in job.settings.gates],
    )


def write_program(path: Path, text: str | None) -> None:
    """Write the file whole or not at all. With no text, only find out whether it could be written."""
    if path.is_dir():
        raise SpecboundError(f"{path} is a folder. Name a file, such as program.json.")
    try:
        with replacing(path) as staged:
            if text is not None:
                staged.write_bytes(text.encode("utf-8"))
    except OSError as error:
        raise SpecboundError(f"{path} cannot be written ({error.strerror}). Choose another path.") from None
