"""Excel workbooks, with each cell as its format shows it."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from specbound.files.readers.parts import PICTURE, Part, StyledText, TextPart, Unread, joined, superscript
from specbound.files.readers.sheets import tables_on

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
        yield from [PICTURE] * len(sheet._images)
        yield from _sheet(sheet, formulas[sheet.title])


def _sheet(sheet: Any, formulas: Any) -> Iterator[Part]:
    # Only the cells that the file holds: one stray format in the last row would otherwise make a million rows.
    cells = {place: cell for place, cell in sheet._cells.items() if cell.value is not None}
    formulas.reset_dimensions()
    for cell in (cell for row in formulas.rows for cell in row):
        if (
            cell.data_type == "f"
            and sheet._cells[cell.row, cell.column].data_type == "n"
            and (cell.row, cell.column) not in cells
        ):
            message = f"The formula in {sheet.title}!{cell.coordinate} has no saved value."
            yield Unread(message, "Open the workbook in a spreadsheet program, and save it.", "error")
    hidden = {at for one in sheet.column_dimensions.values() if one.hidden for at in range(one.min, one.max + 1)}
    words: dict[int, dict[int, str]] = {}
    for (row, column), cell in sorted(cells.items()):
        if column in hidden:
            yield Unread(f"A hidden column of {sheet.title!r} was not read.", "Unhide it if it belongs to the request.")
            continue
        if cell.data_type == "e":
            yield Unread(f"{sheet.title}!{cell.coordinate} holds the error {cell.value}.", "Fix the formula.", "error")
        if cell.comment:
            yield Unread("A comment was not read.", "If it holds a requirement, move it into the text.")
        runs = _runs(cell)
        is_hidden = row in sheet.row_dimensions and sheet.row_dimensions[row].hidden
        words.setdefault(row, {})[column] = joined(
            StyledText(_unescaped(run.words), run.struck or is_hidden) for run in runs
        )
        if isinstance(cell.value, float) and not _shows_exactly(cell.value, cell.number_format):
            message = f"{sheet.title}!{cell.coordinate} was read as {runs[0].words}, and holds {cell.value:.15g}."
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


def _unescaped(words: str) -> str:
    """A workbook spells a control character, or each half of an emoji, as in `_x000D_`."""
    return str(unescape(words)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _runs(cell: Any) -> list[StyledText]:
    if not isinstance(cell.value, CellRichText):
        return [StyledText(_shown(cell.value, cell.number_format), bool(cell.font.strike))]
    fonts = [getattr(part, "font", cell.font) for part in cell.value]
    return [
        StyledText(superscript(str(part)) if font.vertAlign == "superscript" else str(part), bool(font.strike))
        for part, font in zip(cell.value, fonts, strict=True)
    ]


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    parts, scaled = _applied(value, number_format)
    patterns = [part for part in parts if part["digits"]]
    if len(patterns) != 1:  # A fraction, a telephone number, or words in place of the figure.
        return f"{value:.15g}"
    words = (
        _digits(abs(scaled), part["digits"]) if part["digits"] else next(filter(None, part.groups()), "")
        for part in parts
    )
    return (("-" if value < 0 else "") + "".join(words)).strip()


def _applied(value: float, number_format: str) -> tuple[list[re.Match[str]], Decimal]:
    """The parts of the format for positive numbers, and the value that its digits stand for."""
    parts = list(_FORMAT_PART.finditer(number_format))
    parts = parts[: next((at for at, part in enumerate(parts) if part["other"] == ";"), len(parts))]
    thousands = sum(len(part["digits"]) - len(part["digits"].rstrip(",")) for part in parts if part["digits"])
    return parts, Decimal(f"{value:.15g}") * 100 ** sum(part["other"] == "%" for part in parts) / 1000**thousands


def _digits(value: Decimal, pattern: str) -> str:
    if "E" in pattern.upper():  # General, and exponents, which are written out.
        return f"{value.normalize():f}"
    whole, _, decimals = pattern.rstrip(",").partition(".")
    rounded = value.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP)
    integer, _, fraction = f"{rounded:{',' if ',' in whole else ''}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return integer.zfill(whole.count("0")) + (f".{fraction}" if fraction else "")


def _shows_exactly(value: float, number_format: str) -> bool:
    parts, scaled = _applied(value, number_format)
    shown = [_digits(abs(scaled), part["digits"]) for part in parts if part["digits"]]
    return len(shown) != 1 or Decimal(shown[0].replace(",", "")) == abs(scaled)
