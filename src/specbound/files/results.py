"""A result as the files of an output folder, and back."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from specbound.files.answers import answers_form
from specbound.files.exports import requirements_csv, requirements_markdown
from specbound.files.folder import ANSWERS, RESULT
from specbound.files.structured import parse
from specbound.files.text import read_text
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import AnyResult, parts
from specbound.signatures.requirements import Finalized


def result_files(result: AnyResult) -> dict[str, str]:
    """The text of each file, by its name in the folder."""
    finalized, written = parts(result)
    files = {RESULT: _json(result)}
    if finalized and (found := finalized.requirements):
        files["requirements.json"] = _json(found)
        files["requirements.md"] = requirements_markdown(finalized, found)
        files["requirements.csv"] = requirements_csv(finalized)
        if found.clarifications:
            files[ANSWERS] = answers_form(found.clarifications)
    if written:
        files["contract.json"] = _json(written.contract)
        if written.document is not None:
            suffix = "json" if written.contract.response_format == "json" else "md"
            files[f"{'design' if finalized else 'document'}.{suffix}"] = written.document.rstrip("\n") + "\n"
        elif written.draft.strip():
            files["draft.md"] = written.draft
    return files


def read_previous(path: Path) -> Finalized:
    """The requirements result in a `result.json`, or in the saved output of `--json`."""
    saved = parse(read_text(path), "JSON", path)
    try:
        return Finalized.model_validate(saved.get("finalized", saved) if isinstance(saved, dict) else saved)
    except ValidationError as error:
        raise SpecboundError(
            f"{path} is not a version 1 result of finalize or run ({first_fault(error)}). Name that run's {RESULT}."
        ) from None


def _json(record: BaseModel) -> str:
    return json.dumps(record.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n"
