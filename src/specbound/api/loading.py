"""A program from an exported file, or from MLflow."""

import logging
import re
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from specbound.api.inputs import SettingsLike
from specbound.api.program import Program
from specbound.api.program_files import model_name
from specbound.files.structured import parse
from specbound.files.text import one_line, printable, read_text
from specbound.metrics.checking import code_of
from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.rules import read_additions
from specbound.program.optimize.program_file import ProgramFile, program_from
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.request import joined
from specbound.signatures.settings import Settings, as_settings
from specbound.tracking.models import is_model_uri, program_text_at

_log = logging.getLogger("specbound")


class Loaded(Program):
    """The program in a file that has been checked. Settings add to what it holds, and take nothing away."""

    def __init__(
        self, file: ProgramFile, stored: str, name: str, *, model: Any, base_url: str | None, settings: SettingsLike
    ) -> None:
        """`stored` is the file before any migration, so that a batch still knows its program after an upgrade."""
        super().__init__(model=model, base_url=base_url, settings=settings_under(file, as_settings(settings), model))
        self._file, self._stored, self._name, self._pipeline = file, stored, name, file.pipeline()

    def _as_file(self) -> ProgramFile:
        return self._file

    def setup(self) -> dict[str, Any]:
        return super().setup() | {"program": self._stored}

    def _with(self, settings: SettingsLike) -> Settings:
        return settings_under(self._file, super()._with(settings), self._model)


def name_at(path: str | Path) -> str:
    """What a program goes by: the name of its file, or of its registered model."""
    registered = re.match(r"models:/([^/@]+)", str(path))
    return registered[1] if registered else Path(path).stem


def read_program(path: str | Path, model: Any) -> tuple[ProgramFile, str]:
    """The program, and its text as Specbound wrote it. The file never chooses the model or its server."""
    text = program_text_at(str(path)) if is_model_uri(str(path)) else read_text(Path(path))
    data = parse(text, "JSON", path)
    file = program_from(data, path)
    if file.model != model_name(model):
        _log.warning(
            "%s was compiled for %s, not %s. Its prompts are used; its scores do not apply.",
            path,
            printable(one_line(file.model)),
            model_name(model),
        )
    if file.retired:
        _log.warning(
            "%s holds prompts that this Specbound cannot use, or not in full: %s. They stay in it; compile again.",
            path,
            printable(", ".join(file.retired)),
        )
    if file.deciders:
        _log.warning("%s chooses the rules or the model for some decisions. The model's profile now does that.", path)
    if gone := [f"{name}.yaml: {key}" for name, added in file.retired_rules.items() for key in added]:
        _log.warning(
            "%s extends word lists or weights that are no longer used: %s. They stay in it.",
            path,
            printable(", ".join(gone)),
        )
    return file, to_json(data, indent=2).decode() + "\n"


def settings_under(file: ProgramFile, settings: Settings, model: Any) -> Settings:
    """The settings, with the file's rules, policy and contract. They must give each gate that it names."""
    if missing := [code for code in file.gates if code not in map(code_of, settings.gates)]:
        raise SpecboundError(
            f"The program needs the gate {printable(missing[0])}, and its file holds no code. "
            "Give the function with --gate, or in the setting gates."
        )
    has_own = settings.rules or settings.document_types
    added = rule_additions(settings.model_copy(update={"rules": settings.rules or file.rules})) if has_own else {}
    held = {
        "rules": read_additions([file.rules, added]),
        "document_types": {},
        "policy": list(dict.fromkeys([*file.policy, *settings.policy])),
        "contract": joined(file.contract, settings.contract or Contract()) if file.contract else settings.contract,
        # Another profile would call other predictors, and leave the compiled ones unused.
        "profile": settings.profile or (file.profile if file.model == model_name(model) else None),
    }
    return settings.model_copy(update=held)
