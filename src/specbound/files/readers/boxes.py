"""Options with boxes. Where some are ticked, the others were not chosen, and are read as struck."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from specbound.files.csv_rows import Rows
from specbound.files.readers.parts import Part, TablePart, TextPart, struck

TICKED, EMPTY = "☒", "☐"
_TICKS, _BOXES = "☒☑🗹🗷⊠", "☒☑🗹🗷⊠☐□❏❑"
_BOX = re.compile(f"[{_BOXES}]\ufe0f?")
_BOX_FIRST = re.compile(f"(?P<box>{_BOX.pattern})\\s*(?P<words>[^{_BOXES}\n]*[^{_BOXES}\\s])")
_BOX_LAST = re.compile(f"(?P<words>[^{_BOXES}\\s:?][^{_BOXES}\n:?]*?) *(?P<box>{_BOX.pattern})")


def with_choices(parts: Iterable[Part]) -> Iterator[Part]:
    """Strike the options that were not ticked. A list with no tick is a checklist, and stays as it is."""
    parts = (part for part in parts if not isinstance(part, TextPart) or part.words)
    for has_boxes, group in groupby(
        parts, key=lambda part: isinstance(part, TextPart) and bool(_BOX.search(part.words))
    ):
        if not has_boxes:
            yield from (part._replace(rows=_rows(part.rows)) if isinstance(part, TablePart) else part for part in group)
            continue
        texts = [part for part in group if isinstance(part, TextPart)]
        is_answered = any(_is_ticked(text.words) for text in texts)
        yield from (option for text in texts for option in (_options(text) if is_answered else [text]))


def _is_ticked(words: str) -> bool:
    return any(tick in words for tick in _TICKS)


def _options(text: TextPart) -> Iterator[TextPart]:
    for line in text.words.splitlines():
        if alone := _BOX_FIRST.fullmatch(line.strip()):
            yield TextPart("item", _chosen(alone, ""), text.depth if text.shape == "item" else 0)
        else:
            yield text._replace(words=_in_line(line))


def _in_line(line: str) -> str:
    pattern = _BOX_LAST if _BOX.search(line.rstrip()[-2:]) and not _BOX.match(line) else _BOX_FIRST
    return pattern.sub(lambda option: _chosen(option, f"{TICKED} "), line)


def _chosen(option: re.Match[str], mark: str) -> str:
    return mark + option["words"] if _is_ticked(option["box"]) else struck(option["words"])


def _rows(rows: Rows) -> Rows:
    """Read a box alone in a cell as yes or no. If it is its row's only one and has no title, it chooses the row."""
    columns = {at for row in rows for at, cell in enumerate(row) if _BOX.fullmatch(cell)}
    at = min(columns, default=0)
    if len(columns) != 1 or _BOX.sub("", rows[0][at]):
        return [[_cell(cell) for cell in row] for row in rows]
    if any(_is_ticked(row[at]) for row in rows):
        rows = [row if _is_ticked(row[at]) or not row[at] else list(map(struck, row)) for row in rows]
    return [row[:at] + row[at + 1 :] for row in rows]


def _cell(cell: str) -> str:
    if _BOX.fullmatch(cell):
        return "Yes" if _is_ticked(cell) else "No"
    if not _is_ticked(cell):
        return cell
    read = "\n".join(map(_in_line, cell.splitlines()))
    # One choice is the cell's value, as in a column of priorities.
    return read.replace(f"{TICKED} ", "") if read.count(TICKED) == 1 else read
