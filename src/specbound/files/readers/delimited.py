"""CSV and TSV, with the wiki markup of a Jira export turned into Markdown."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from specbound.files.csv_rows import csv_cells
from specbound.files.readers.parts import Part, superscript
from specbound.files.readers.tables import tables_on
from specbound.files.text import decode

_JIRA_MARKUP: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\{(code|noformat)[^}]*\}((?s:.{0,5000}?))\{\1\}", lambda found: f"`{' '.join(found[2].split())}`"),
    (r"\{(?:color|panel|quote)[^}]*\}|![^!\s]+\.\w{3,4}(?:\|[^!\n]*)?!|^bq\. ", ""),
    (r"\{\{([^}\n]*)\}\}", r"`\1`"),
    (r"^ ?([*#]+) ", lambda found: "  " * (len(found[1]) - 1) + "- "),
    (r"^h[1-6]\. ", "## "),
    (r"\[~[^\]\n]*\]", "@someone"),
    (r"\[([^|\]\n]*)\|([^|\]\n]*)[^\]\n]*\]", r"[\1](\2)"),
    (r"(?<!\S)-(?=\w)([^\n]{1,500}?)(?<![\s-])-(?![^\s.,;])", r"~~\1~~"),
    (r"\^([^\s^]+)\^", lambda found: superscript(found[1])),
]


def read(data: bytes, path: Path) -> Iterator[Part]:
    rows = csv_cells(decode(data, path).replace("_x000D_", ""), path)  # Scripts copy this escape out of workbooks.
    if any("issue key" in (cell.strip().lower() for cell in row) for row in rows[:50]):
        rows = [[_from_jira(cell) if " " in cell else cell for cell in row] for row in rows]
    return tables_on(rows)


def _from_jira(cell: str) -> str:
    for pattern, replacement in _JIRA_MARKUP:
        cell = re.sub(pattern, replacement, cell, flags=re.MULTILINE)
    return cell
