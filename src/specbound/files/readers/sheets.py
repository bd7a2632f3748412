"""The tables on a sheet. People put several under or beside each other, each with a header of its own."""

from collections.abc import Container, Iterator
from itertools import groupby

from specbound.files.csv_rows import Rows, tidy
from specbound.files.readers.parts import TablePart, are_names, named_header
from specbound.program.reading.structure import ID, column_role, tag_meaning

_MOST_TITLE_ROWS = 2


def tables_on(rows: Rows, marked: Container[int] = ()) -> Iterator[TablePart]:
    """Find the tables on a sheet, given with its empty rows and columns. `marked` are the rows styled as headers."""
    width = max(map(len, rows), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    starts = list(_starts(rows, marked))
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        yield from (TablePart(tidy(side), is_headed=True) for side in _side_by_side(rows[start:end]))


def _starts(rows: Rows, marked: Container[int]) -> Iterator[int]:
    yield 0
    header: list[str] = []
    last: list[str] = []  # The last row of the table, if it has any under its header.
    after = 0
    for at, row in enumerate(rows):
        if sum(map(bool, row)) < 2:
            continue
        if not header:
            header = row if are_names(row, 8) and not any(cell.endswith(":") for cell in row) else []
        elif last and row != header and any(map(any, rows[at + 1 : at + 3])):
            gap = [index for index in range(after, at) if not any(rows[index])]
            if _is_header(row, header, last, is_apart=bool(gap), is_marked=at in marked):
                yield max(gap[0] if gap else at, at - _MOST_TITLE_ROWS - 1)
                header, last = row, []
            else:
                last = row
        elif row != header:
            last = row
        after = at + 1


def _is_header(row: list[str], header: list[str], last: list[str], *, is_apart: bool, is_marked: bool) -> bool:
    """A short row after a gap may only be the next entry, so something more must set it off."""
    names = list(filter(None, row))
    earlier = {name.lower() for name in header}
    known = [name for name in names if column_role(name) or name.lower() in earlier]
    if not (is_apart or len(known) == len(names)) or not are_names(names, 4) or any(map(tag_meaning, names)):
        return False
    if len({column_role(name) or name for name in known if name not in last}) >= 2:
        return True
    if any(name and name == above != title for name, above, title in zip(row, last, header, strict=True)):
        return False
    breaks_ids = any(
        name and ID.fullmatch(above) and not ID.fullmatch(name) for name, above in zip(row, last, strict=True)
    )
    is_wider = any(name and not title for name, title in zip(row, header, strict=True))
    return is_apart and (is_marked or breaks_ids or is_wider)


def _side_by_side(rows: Rows) -> list[Rows]:
    """An empty column parts two tables if both have the same kind of column. Otherwise it only makes room."""
    columns = range(len(rows[0])) if rows else range(0)
    groups = [list(group) for used, group in groupby(columns, key=lambda at: any(row[at] for row in rows)) if used]
    if len(groups) < 2 or min(map(len, groups)) < 2:
        return [rows]
    sides = [tidy([[row[at] for at in group] for row in rows]) for group in groups]
    headers = [{column_role(name) or name for name in side[named_header(side) or 0]} for side in sides]
    return sides if set.intersection(*headers) - {"", "about"} else [rows]
