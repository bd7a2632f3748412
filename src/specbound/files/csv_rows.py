"""Rows of cells, from CSV and TSV."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from specbound.files.text import MAX_FILE_BYTES
from specbound.signatures.errors import SpecboundError

Rows = list[list[str]]

_SEPARATORS = ",;\t|"
_SAMPLE_CHARS = 100_000
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ \t]*(?:\r\n?|\n)', re.IGNORECASE)


def csv_rows(text: str, path: Path) -> Rows:
    return tidy(csv_cells(text, path))


def csv_cells(text: str, path: Path) -> Rows:
    """The rows as they are written, the empty ones too."""
    csv.field_size_limit(MAX_FILE_BYTES)
    if declared := _EXCEL_SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        # csv.Sniffer is misled by a title row and by prose cells, and backlogs have both.
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:_SAMPLE_CHARS], candidate))
    # An open quote swallows the empty row that is added here.
    *rows, last = _split(f"{text}\n\n", separator)
    if last:
        raise SpecboundError(f"{path}: a quote in row {len(rows) + 1} is never closed. Close it, or double it.")
    return rows


def _split(text: str, separator: str) -> Rows:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many rows share the commonest width above one, and that width."""
    widths = Counter(len(row) for row in _split(text, separator) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def tidy(rows: Rows) -> Rows:
    """Equally wide rows of trimmed cells, without empty rows and columns."""
    rows = [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    return [[row[index] if index < len(row) else "" for index in used] for row in rows]
