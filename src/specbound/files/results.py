"""A result as the files of an output folder, and back."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from specbound.files.answers import answers_form
from specbound.files.folder import ANSWERS, CONTRACT, DRAFT, REQUIREMENTS, REQUIREMENTS_MD, RESULT
from specbound.files.requirements_csv import requirements_csv
from specbound.files.requirements_md import is_ours, requirements_markdown
from specbound.files.structured import parse
from specbound.files.text import read_text
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import AnyResult, parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements
from specbound.signatures.written import Run

_OUR_KEYS = re.compile(r'"functional_requirements"\s*:')


def result_files(result: AnyResult) -> dict[str, str]:
    """The text of each file, by its name in the folder."""
    finalized, written = parts(result)
    files = {RESULT: _json(result)}
    if finalized and (found := finalized.requirements):
        files[REQUIREMENTS] = _json(found)
        files[REQUIREMENTS_MD] = requirements_markdown(finalized, found)
        files["requirements.csv"] = requirements_csv(finalized)
        if found.clarifications:
            files[ANSWERS] = answers_form(found.clarifications)
    if written:
        files[CONTRACT] = _json(written.contract)
        if written.document is not None:
            files[document_name(result)] = written.document.rstrip("\n") + "\n"
        elif written.draft.strip():
            files[DRAFT] = written.draft
    return files


def document_name(result: AnyResult) -> str:
    """The file that holds a result's document, or its draft if it has none."""
    finalized, written = parts(result)
    if not written or written.document is None:
        return DRAFT
    return f"{'design' if finalized else 'document'}.{'json' if written.contract.response_format == 'json' else 'md'}"


class NoRequirements(SpecboundError):
    """The result is one of `write`."""


def read_result(path: Path) -> Run | Finalized:
    """The result of `finalize` or `run` in a `result.json`, or in the saved output of `--json`."""
    return _as_result(parse(read_text(path), "JSON", path), path)


def refuse_without_result(folder: Path) -> None:
    """Refuse our `requirements.md` without its `result.json`, which alone says what was deleted or what `[n]` cites."""
    page = folder / REQUIREMENTS_MD
    if page.is_file() and not (folder / RESULT).exists() and is_ours(read_text(page)):
        raise SpecboundError(
            f"{folder / RESULT} is missing. It holds the ids and edits behind {REQUIREMENTS_MD}: restore it, and "
            f"commit it with the Markdown. Or remove {REQUIREMENTS_MD} to start anew."
        )


def saved_requirements(text: str, name: str | Path) -> Finalized | Requirements | None:
    """What a text holds if it is our own `requirements.json` or `result.json`, and None for any other request."""
    if not (text.lstrip().startswith("{") and _OUR_KEYS.search(text)):
        return None
    saved = parse(text, "JSON", name)
    if "format_version" in saved:
        return parts(_as_result(saved, name))[0]
    if "meta" not in saved:
        return None
    try:
        return Requirements.model_validate(saved)
    except ValidationError as error:
        raise SpecboundError(f"{name} is not valid as requirements ({first_fault(error)}). Correct it.") from None


def _as_result(saved: Any, name: str | Path) -> Run | Finalized:
    keys = saved if isinstance(saved, dict) else {}
    try:
        return Run.model_validate(saved) if "finalized" in keys else Finalized.model_validate(saved)
    except ValidationError as error:
        raise (NoRequirements if "verdict" in keys else SpecboundError)(
            f"{name} is not a version 1 result of finalize or run ({first_fault(error)}). Name that run's {RESULT}."
        ) from None


def _json(record: BaseModel) -> str:
    return json.dumps(record.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n"
