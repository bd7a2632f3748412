"""A result as the files of an output folder, and back."""

import json
from collections.abc import Iterable
from pathlib import Path, PurePosixPath, PureWindowsPath

from pydantic import BaseModel, ValidationError

from specbound.files.answers import answers_form
from specbound.files.exports import requirements_csv, requirements_markdown
from specbound.files.folder import ANSWERS, DELIVERABLE, REPORT, RESULT
from specbound.files.structured import parse
from specbound.files.text import read_text
from specbound.report import report_html
from specbound.report.wording import Result, parts
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized

_MAX_NAME_BYTES = 200


def result_files(result: Result) -> dict[str, str]:
    """The text of each file, by its name in the folder."""
    finalized, written = parts(result)
    files = {RESULT: _json(result), REPORT: report_html(result)}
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


def deliverable_files(named: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The files in a document, by their names in the folder. A model chose the names, so none is trusted."""
    files: dict[str, str] = {}
    taken: list[PurePosixPath] = []
    for name, text in named:
        path = PurePosixPath(name.replace("\\", "/"))
        folded = PurePosixPath(str(path).casefold())
        if not _stays_inside(path):
            fault = "would leave the folder, or is not a plain file name"
        elif any(folded.is_relative_to(other) or other.is_relative_to(folded) for other in taken):
            fault = "clashes with another file's"
        else:
            files[f"{DELIVERABLE}/{path}"] = text
            taken.append(folded)
            continue
        raise SpecboundError(f"The name {name!r} {fault}, so no file was unpacked. Copy them from the document.")
    return files


def _stays_inside(path: PurePosixPath) -> bool:
    name = str(path)
    odd_part = any(not part.strip(". ") or part.lower() == ".git" for part in path.parts)
    plain = name.isprintable() and ":" not in name and len(name.encode()) <= _MAX_NAME_BYTES
    return bool(path.parts) and plain and not odd_part and not name.startswith("~") and not PureWindowsPath(name).anchor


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
