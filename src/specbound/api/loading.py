"""A program from an exported file."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from specbound.api.inputs import SettingsLike
from specbound.api.program import Program
from specbound.api.shipped import model_name
from specbound.files.structured import parse
from specbound.files.text import one_line, printable, read_text
from specbound.program.compiling.program_file import ProgramFile, program_from
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings, as_settings


class Loaded(Program):
    """A program with the prompts and deciders of a file that has been checked."""

    def __init__(self, file: ProgramFile, *, model: Any, base_url: str | None, settings: SettingsLike) -> None:
        super().__init__(model=model, base_url=base_url, settings=with_profile(file, as_settings(settings), model))
        tuning = file.tuning()
        self._pipeline, self._deciders = tuning.pipeline, tuning.deciders


def read_program(path: str | Path, model: Any) -> ProgramFile:
    """The file never chooses the model or its server. Its deciders hold only for the model that was measured."""
    file = program_from(parse(read_text(Path(path)), "JSON", path), path)
    if file.model == model_name(model):
        return file
    logging.getLogger("specbound").warning(
        "%s was compiled for %s, not %s. Its prompts are used; its scores and deciders do not apply.",
        path,
        printable(one_line(file.model)),
        model_name(model),
    )
    return file.model_copy(update={"deciders": {}})


def with_profile(file: ProgramFile | None, settings: Settings, model: Any) -> Settings:
    """Another profile would call other predictors, and leave the compiled ones unused."""
    if file is None or settings.profile or file.model != model_name(model):
        return settings
    return settings.model_copy(update={"profile": file.profile})


def write_program(path: Path, text: str | None) -> None:
    """Write the file whole or not at all. With no text, only find out whether it could be written."""
    if path.is_dir():
        raise SpecboundError(f"{path} is a folder. Name a file, such as program.json.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".specbound-") as staging:
            if text is not None:
                staged = Path(staging, path.name)
                staged.write_bytes(text.encode("utf-8"))
                staged.replace(path)
    except OSError as error:
        raise SpecboundError(f"{path} cannot be written ({error.strerror}). Choose another path.") from None
