"""Evidence from a list of records, a table, a document or a folder of them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median_high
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
_HEADER_SEARCH_ROWS = 25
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
        records = list(_from_rows(rows, name)) if (rows := csv_rows(read_text(path), path)) else []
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


def _from_rows(rows: Rows, name: str) -> Iterator[dict[str, Any]]:
    header = _header(rows[:_HEADER_SEARCH_ROWS])
    keys = [cell.lower() for cell in header]
    column = next((key for key in SNIPPET_KEYS if key in keys), "")
    # Beside a snippet, these columns describe it. In a table of figures, every cell is part of the fact.
    describing = {column, *RECORD_KEYS} if column else set()
    for number, row in enumerate((row for row in rows[rows.index(header) :] if row != header), 1):
        cells = {key: cell for key, cell in zip(keys, row, strict=True) if key and cell}
        rest = labelled(header, ["" if key in describing else cell for key, cell in zip(keys, row, strict=True)])
        yield {
            "snippet": f"{cells.get(column, '')} {rest}".strip(),
            "source": cells.get("source", "doc"),
            "ref": cells.get("ref", f"{name}#{number}"),
            "confidence": cells.get("confidence", "").replace(",", ".") if column else None,
        }


def _header(rows: Rows) -> list[str]:
    """The first row that is as full as most, or that names keys of a record. One such word may be a value."""
    widths = [sum(map(bool, row[1:])) for row in rows]  # The corner above a column of labels is often empty.
    keys = {*SNIPPET_KEYS, *RECORD_KEYS}
    named = (row for row in rows if len(keys.intersection(map(str.lower, row))) >= min(2, len(row)))
    return next(named, None) or next(
        row for row, width in zip(rows, widths, strict=True) if width >= median_high(widths)
    )
