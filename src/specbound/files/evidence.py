"""Evidence from a list of records, a table, a document or a folder of them."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from specbound.files.csv_rows import Rows, csv_rows
from specbound.files.evidence_folder import relative_name, unread_warnings, walk
from specbound.files.passages import labelled, passages
from specbound.files.sources import READERS, SAVE_AS, convert
from specbound.files.structured import STRUCTURED_SUFFIXES, read_json_lines, read_structured
from specbound.files.text import read_text
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import RECORD_KEYS, SNIPPET_KEYS, Evidence, as_evidence
from specbound.signatures.report import Finding

MAX_FILES = 5_000
_LINES = {".jsonl", ".ndjson"}
_PLAIN = {".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc"}
_READ_IN_FOLDERS = _PLAIN | _LINES | set(READERS) | STRUCTURED_SUFFIXES | set(SAVE_AS)


def read_evidence(path: Path) -> list[Evidence]:
    """Read evidence in a stable order, so that `[n]` means the same on every machine."""
    if path.is_dir():
        evidence = [item for name in _sort_files(path)[0] for item in _from_file(path / name, name)]
    else:
        evidence = _from_file(path, path.name)
    if not evidence:
        reasons = "".join(f" {finding.message}" for finding in unread_files(path))
        raise SpecboundError(f"{path} holds no evidence.{reasons} Give records with a snippet, a table, or documents.")
    return evidence


def unread_files(path: Path) -> list[Finding]:
    """A warning that names what `read_evidence` passes over in a folder, if anything."""
    hint = "Copy what matters into a folder of its own, as text, Markdown, Word, PDF, CSV or JSON."
    return unread_warnings(_sort_files(path)[1], hint) if path.is_dir() else []


def _sort_files(folder: Path) -> tuple[list[str], dict[str, list[str]]]:
    """The names of the files to read, in order, and those of the others under each reason."""
    root, names, unread = folder.resolve(), [], defaultdict(list)
    for path, reason in walk(root):
        name = path.relative_to(root).as_posix()
        if "/." in f"/{name}" or not (reason or path.stat().st_size):
            continue
        if reason or path.suffix.lower() not in _READ_IN_FOLDERS:
            unread[reason or "in another format"].append(relative_name(path, root))
        else:
            names.append(name)
        if len(names) > MAX_FILES:
            raise SpecboundError(f"{folder} holds over {MAX_FILES:,} documents. Name a smaller folder.")
    return sorted(names, key=lambda name: (name.casefold(), name)), unread


def _from_file(path: Path, name: str) -> list[Evidence]:
    suffix = path.suffix.lower()
    if suffix in _LINES:
        records = [record for _, record in read_json_lines(path)]
    elif suffix in STRUCTURED_SUFFIXES:
        records = _listed(read_structured(path))
    elif suffix in {".csv", ".tsv"}:
        records = _from_rows(csv_rows(read_text(path), path), name)
    else:
        found = enumerate(passages(convert(path).text), 1)
        records = [{"snippet": text, "source": "doc", "ref": f"{name}#{number}"} for number, text in found]
    try:
        return as_evidence(records)
    except SpecboundError as error:
        raise SpecboundError(f"{path}: {error}") from None


def _listed(data: Any) -> Any:
    """A list, one record, or an object with the list under `evidence`, as a saved result has it."""
    if not isinstance(data, dict):
        return data
    return data["written"].get("evidence") if isinstance(data.get("written"), dict) else data.get("evidence", [data])


def _from_rows(rows: Rows, name: str) -> list[dict[str, Any]]:
    if not rows:
        return []
    keys = [[cell.lower() for cell in row] for row in rows[:25]]
    named = (at for at, row in enumerate(keys) if set(row) & set(SNIPPET_KEYS))
    at = next(named, max(range(len(keys)), key=lambda at: sum(map(bool, keys[at]))))
    header = keys[at]
    column = next((column for column in SNIPPET_KEYS if column in header), None)
    # Beside a snippet, these columns describe it. In a table of figures, every cell is part of the fact.
    describing = {column, *RECORD_KEYS} if column else set()
    records = []
    for number, row in enumerate((row for row in rows[at + 1 :] if row != rows[at]), 1):
        cells = {key: cell for key, cell in zip(header, row, strict=True) if cell}
        rest = labelled(rows[at], ["" if key in describing else cell for key, cell in zip(header, row, strict=True)])
        records.append(
            {
                "snippet": " ".join(filter(None, [cells.get(column or "snippet"), rest])) or None,
                "source": cells.get("source", "doc"),
                "ref": cells.get("ref", f"{name}#{number}"),
                "confidence": cells.get("confidence", "").replace(",", ".") or None if column else None,
            }
        )
    return records
