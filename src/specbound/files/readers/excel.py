"""Excel workbooks, with each cell as its format shows it."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from itertools import takewhile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from specbound.files.readers.parts import COMMENT, PICTURE, Part, StyledText, TextPart, Unread, joined, superscript
from specbound.files.readers.tables import tables_on

_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(?P<digits>(?i:general)|[0#?][0#?,.]*(?:E[+-]0+)?)|(?P<other>.)'
)


def read(data: bytes, path: Path) -> Iterator[Part]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of styles and extensions, which are not read here.
        book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet._cells]
    for sheet in sheets:
        if sheet.sheet_state != "visible":
            yield Unread(f"The hidden sheet {sheet.title!r} was not read.", "Unhide it if it belongs to the request.")
            continue
        if sum(one.sheet_state == "visible" for one in sheets) > 1:
            yield TextPart("heading", sheet.title, 1)
        yield from (PICTURE for _ in sheet._images)
        yield from _sheet(sheet, formulas[sheet.title])


def _sheet(sheet: Any, formulas: Any) -> Iterator[Part]:
    # Only the cells that the file holds: one stray format in the last row would otherwise make a million rows.
    cells = {place: cell for place, cell in sheet._cells.items() if cell.value is not None}
    formulas.reset_dimensions()
    for cell in (cell for row in formulas.rows for cell in row if cell.data_type == "f"):
        if (saved := sheet.cell(cell.row, cell.column)).value is None and saved.data_type == "n":
            message = f"The formula in {sheet.title}!{cell.coordinate} has no saved value."
            yield Unread(message, "Open the workbook in a spreadsheet program, and save it.", "error")
    hidden = {at for one in sheet.column_dimensions.values() if one.hidden for at in range(one.min, one.max + 1)}
    words: dict[int, dict[int, str]] = {}
    for (row, column), cell in sorted(cells.items()):
        if column in hidden:
            yield Unread(f"A hidden column of {sheet.title!r} was not read.", "Unhide it if it belongs to the request.")
            continue
        place = f"{sheet.title}!{cell.coordinate}"
        if cell.data_type == "e":
            yield Unread(f"{place} holds the error {cell.value}.", "Fix the formula.", "error")
        if cell.comment:
            yield COMMENT
        is_hidden = row in sheet.row_dimensions and sheet.row_dimensions[row].hidden
        shown, is_rounded = _shown(cell.value, cell.number_format)
        words.setdefault(row, {})[column] = joined(_runs(cell, shown, is_hidden))
        if is_rounded:
            message = f"{place} was read as {shown}, and holds {cell.value:.15g}."
            yield Unread(message, "Show more decimals if they matter.")
    for merged in sheet.merged_cells.ranges:
        if said := words.get(merged.min_row, {}).get(merged.min_col):
            for row in range(merged.min_row + 1, merged.max_row + 1):
                words.get(row, {})[merged.min_col] = said
    plain = {row for (row, _), cell in cells.items() if not cell.font.bold}
    headers = words.keys() - plain | {range_boundaries(one.ref)[1] for one in sheet.tables.values()}
    # One empty row or column stands for any number of them.
    rows = sorted({*words, *(row + 1 for row in words)})
    columns = sorted({column + step for row in words.values() for column in row for step in (0, 1)})
    grid = [[words.get(row, {}).get(column, "") for column in columns] for row in rows]
    yield from tables_on(grid, {at for at, row in enumerate(rows) if row in headers})


def _runs(cell: Any, shown: str, is_hidden: bool) -> Iterator[StyledText]:
    is_rich = isinstance(cell.value, CellRichText)
    for run in cell.value if is_rich else [shown]:
        font = getattr(run, "font", cell.font)
        # A workbook spells a control character, or each half of an emoji, as in `_x000D_`.
        words = unescape(str(run)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        is_raised = is_rich and font.vertAlign == "superscript"
        yield StyledText(superscript(words) if is_raised else words, is_hidden or bool(font.strike))


def _shown(value: object, number_format: str) -> tuple[str, bool]:
    """The value as its format for positive numbers shows it, and whether that rounds it."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat(), False
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value), False
    parts = list(takewhile(lambda part: part["other"] != ";", _FORMAT_PART.finditer(number_format)))
    patterns = [part["digits"] for part in parts if part["digits"]]
    if len(patterns) != 1:  # A fraction, a telephone number, or words in place of the figure.
        return f"{value:.15g}", False
    pattern = patterns[0].rstrip(",")  # Each of those commas stands for three zeros.
    scale = 2 * sum(part["other"] == "%" for part in parts) - 3 * (len(patterns[0]) - len(pattern))
    scaled = Decimal(f"{abs(value):.15g}").scaleb(scale)
    digits = _digits(scaled, pattern)
    words = "".join(digits if part["digits"] else next(filter(None, part.groups()), "") for part in parts)
    return f"{'-' if value < 0 else ''}{words}".strip(), Decimal(digits.replace(",", "")) != scaled


def _digits(value: Decimal, pattern: str) -> str:
    if "E" in pattern.upper():  # General, and exponents, which are written out.
        return f"{value.normalize():f}"
    whole, _, decimals = pattern.partition(".")
    rounded = value.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(MAX_PREC))
    integer, _, fraction = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return integer.zfill(whole.count("0")) + (f".{fraction}" if fraction else "")
