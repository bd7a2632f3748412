"""The cells of any table in a text, with what labels them: Markdown, and pasted CSV or TSV."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[ >|:+-]*-[ |:+-]*")
_CELLS = {sign: re.compile(rf'(?:^|(?<=[{sign}]))(?: *"[^"]*"|\\.|[^{sign}])*') for sign in "|\t;,"}
# Commas also stand in sentences and in code, where a space or the line's end follows them.
_CSV_HEADER = re.compile(r'"?\w[\w #()/-]*+"?(?:[,;]"?\w[\w #()/-]*+"?)++')
_LONGEST_NAME = 60


class TableCell(NamedTuple):
    """Cell number `at` of `row`, under the title `column`, which is empty in a table's first row."""

    start: int
    text: str
    column: str
    row: list[str]
    at: int


def cells(text: str) -> Iterator[TableCell]:
    """Each cell that is not empty, without its padding, quotes and backticks."""
    sign, names, end = "", list[str](), 0
    for line in _LINE.finditer(text):
        goes_on = bool(sign) and sign in line[0] and text.count("\n", end, line.start()) <= 1
        end = line.end()
        if goes_on and _RULE.fullmatch(line[0]):
            continue
        if not goes_on or (sign != "|" and "|" in line[0]):
            sign, names = next((sign for sign in _CELLS if sign in line[0]), ""), []
        if not sign or (not names and sign in ";," and not _CSV_HEADER.fullmatch(line[0])):
            sign = ""
            continue
        found = list(_CELLS[sign].finditer(line[0]))
        row = [one[0].strip().strip('"`') for one in found]
        for at, (one, words) in enumerate(zip(found, row, strict=True)):
            if words:
                yield TableCell(
                    line.start() + one.start() + one[0].index(words), words, "".join(names[at : at + 1]), row, at
                )
        if not names and any(row):  # Markdown needs a header, so a table that marks none has an empty one.
            names = [name if len(name) <= _LONGEST_NAME else "" for name in row]
