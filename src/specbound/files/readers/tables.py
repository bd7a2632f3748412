"""Where a table starts and ends, which row names its columns, and whether it only places text on a page."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

from specbound.files.csv_rows import Rows, tidy
from specbound.files.readers.parts import Part, TablePart, TextPart, Unread
from specbound.files.text import one_line
from specbound.program.reading.structure import DEMAND, ID, column_role, tag_meaning
from specbound.program.reading.tables import is_card
from specbound.signatures.source import BOLD_DEPTH

_HEADER_SEARCH_ROWS = 25
_MOST_TITLE_ROWS = 2


def table(cells: list[list[list[Part]]], is_headed: bool) -> Iterator[Part]:
    """A table whose cells hold parts. One with a single column, or that frames tables or headings, only places text."""
    # A merged cell stands in several rows.
    parts = [part for cell in {id(cell): cell for row in cells for cell in row}.values() for part in cell]
    rows = tidy([["\n".join(_cell_lines(cell)) for cell in row] for row in cells])
    # A row of a real table may hold a low heading, or a bold line.
    depths = [part.depth for part in parts if isinstance(part, TextPart) and part.shape == "heading"]
    has_sections = any(depth < (3 if rows[1:] else BOLD_DEPTH) for depth in depths)
    frames = has_sections or any(isinstance(part, TablePart) for part in parts)
    if rows and len(rows[0]) > 1 and (not frames or is_card(rows) or _named_header(rows) is not None):
        yield from (part for part in parts if isinstance(part, Unread))
        yield TablePart(rows, is_headed)
    else:
        yield from parts


def own_elements(holder: Any, *tags: str) -> Iterator[Any]:
    """The rows of a table or the cells of a row, in whatever they are wrapped, but none of a table inside it."""
    return (one for one in holder.iter(*tags) if next(one.iterancestors(holder.tag)) is holder)


def _cell_lines(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, TablePart):
            yield from (f"  - {': '.join(one_line(cell) for cell in row if cell)}" for row in part.rows)
        elif isinstance(part, TextPart) and part.words:
            yield f"{'  ' * part.depth}{part.mark} {part.words}" if part.shape == "item" else part.words


def tables_on(sheet: Rows, marked: Container[int] = ()) -> Iterator[TablePart]:
    """Find the tables under and beside each other on a sheet. `marked` are the rows that are styled as headers."""
    width = max(map(len, sheet), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in sheet]
    for start, end in pairwise([0, *_later_starts(rows, marked), len(rows)]):
        yield from (TablePart(tidy(side), is_headed=True) for side in _side_by_side(rows[start:end]))


def _later_starts(rows: Rows, marked: Container[int]) -> Iterator[int]:
    header: list[str] = []
    for above, at in pairwise([0, *(at for at, row in enumerate(rows) if _filled(row) > 1)]):
        row = rows[at]
        if not header:
            header = row if _are_names(row, 8) and not any(cell.endswith(":") for cell in row) else []
        elif header not in (row, rows[above]) and any(map(any, rows[at + 1 : at + 3])):
            gap = [index for index in range(above, at) if not any(rows[index])]
            if _is_next_header(row, header, rows[above], is_apart=bool(gap), is_marked=at in marked):
                yield max(gap[0] if gap else at, at - _MOST_TITLE_ROWS - 1)
                header = row


def _is_next_header(row: list[str], header: list[str], last: list[str], *, is_apart: bool, is_marked: bool) -> bool:
    """Whether a row starts another table. A gap before it is not enough, as it may only be the next entry."""
    names = list(filter(None, row))
    earlier = {name.lower() for name in header}
    known = [name for name in names if column_role(name) or name.lower() in earlier]
    if not (is_apart or len(known) == len(names)) or not _are_names(names, 4) or any(map(tag_meaning, names)):
        return False
    if len({column_role(name) or name for name in known if name not in last}) >= 2:
        return True
    columns = [(name, above, title) for name, above, title in zip(row, last, header, strict=True) if name]
    repeats_a_value = any(name == above != title for name, above, title in columns)
    breaks_ids = any(ID.fullmatch(above) and not ID.fullmatch(name) for name, above, _ in columns)
    is_wider = not all(title for _, _, title in columns)
    return is_apart and not repeats_a_value and (is_marked or breaks_ids or is_wider)


def _side_by_side(rows: Rows) -> list[Rows]:
    """Split tables at an empty column, if they have a kind of column in common. Otherwise it only makes room."""
    groups = [list(group) for is_used, group in groupby(zip(*rows, strict=True), key=any) if is_used]
    if len(groups) < 2 or min(map(len, groups)) < 2:
        return [rows]
    sides = [tidy(_transposed(group)) for group in groups]
    headers = [{column_role(name) or name for name in side[_named_header(side) or 0]} for side in sides]
    return sides if set.intersection(*headers) - {"", "about"} else [rows]


def with_headers(parts: Iterable[Part]) -> Iterator[Part]:
    """Open each table with the names of its columns, which may be empty. What stood above them becomes text."""
    for part in parts:
        if not isinstance(part, TablePart):
            yield part
        elif sum(map(len, part.rows)) == 1:
            yield TextPart("paragraph", part.rows[0][0])
        elif part.rows:
            at = _header(part)
            for index, row in enumerate(part.rows[: at or 0]):
                # "Exported: 3 May" is a remark on the file, and no title for what it asks.
                words = one_line(" ".join(row)).lstrip("# ")
                is_title = not index and ":" not in words
                yield TextPart("paragraph" if DEMAND.search(words) else "heading" if is_title else "aside", words, 2)
            names, *body = [[""] * len(part.rows[0]), *part.rows] if at is None else part.rows[at:]
            columns = _with_levels_joined(_transposed([names, *(row for row in body if row != names)]))
            yield TablePart(_transposed([column for column in columns if any(column[1:])] or columns))


def _header(part: TablePart) -> int | None:
    rows = part.rows
    if is_card(rows):
        return None
    if (named := _named_header(rows)) is not None:
        return named
    widths = [_filled(row) for row in rows[:_HEADER_SEARCH_ROWS]]
    # A first row that reaches the last column may lack the name in its corner.
    at = 0 if rows[0][-1] and widths[0] + 1 >= max(widths) else widths.index(max(widths))
    is_plausible = len(rows[at]) > (1 if part.is_headed else 2)
    return at if is_plausible and rows[at + 1 :] and _are_names(rows[at], 4) else None


def _named_header(rows: Rows) -> int | None:
    """The row that names the most known columns. What stands above it is a title."""
    top = rows[:_HEADER_SEARCH_ROWS]
    half = max(map(_filled, top)) / 2
    wide = {at: row for at, row in enumerate(top) if _filled(row) > half}
    scores = {at: len(set(map(column_role, row)) - {""}) if _are_names(row, 8) else 0 for at, row in wide.items()}
    first, best = min(wide), max(wide, key=scores.__getitem__)
    # Further down, one known word is as likely a value, such as "Task" or "No".
    needed = 2 if best > first and _filled(top[first]) >= _filled(top[best]) else 1
    return best if scores[best] >= needed else None


def _are_names(row: list[str], most_words: int) -> bool:
    def is_name(cell: str) -> bool:
        asks = DEMAND.search(cell, 1) and len(cell.split()) > 2 and not column_role(cell)
        return len(cell.split()) <= most_words and not asks and not cell[:1].isdigit()

    return all(map(is_name, row)) and not ID.fullmatch(row[0])


def _with_levels_joined(columns: Rows) -> Rows:
    """Join the columns of a tree, such as "Title 1" and "Title 2", of which each row fills one."""
    joined: Rows = []
    for stem, group in groupby(columns, key=lambda column: re.sub(r"\W*\d+\Z", "", column[0])):
        levels = list(group)
        body = _transposed(levels)[1:]
        is_tree = stem and levels[1:] and all(_filled(row) <= 1 for row in body)
        joined += [[stem, *map("".join, body)]] if is_tree else levels
    return joined


def _transposed(rows: Iterable[Iterable[str]]) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))
