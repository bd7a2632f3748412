"""Tables as text: one list item for each row, with the cells that are not the requirement quoted under it."""

import functools
import re
from dataclasses import dataclass
from importlib.resources import files

import yaml

from specbound.files.grids import Rows
from specbound.files.text import one_line

_HEADER_SEARCH_ROWS = 25
_ID = re.compile(r"#?[A-Za-z]{0,12}[-_.]?(?:[A-Za-z]{1,8}[-_.])?\d[\w.-]*")
_LEADING_ID = re.compile(r"([A-Za-z]{1,8}[-_]?\d[\d.]*?)[.:]?\s+(?=[A-Z])")
_OBLIGATION = re.compile(r"\b(?:shall|must|should|will|can|needs? to|i want)\b", re.IGNORECASE)
_REMARK = re.compile(r"(?<=\n)(?=[ \t]*(?:Rationale|Reason|Source|Comments?):)")
_BULLET = re.compile(r"^\s*[-*•+]\s+")


@dataclass(frozen=True)
class _Columns:
    names: list[str]
    text: int
    title: int | None
    id: int | None
    priority: int | None


def backlog_text(rows: Rows) -> str:
    """A table that the user gave as the request, whatever its columns are called."""
    at = _known_header(rows)
    if at is None:
        at = _unknown_header(rows)
    if at is None:
        return _items([], [""] * len(rows[0]), rows)
    return _items(rows[:at], rows[at], rows[at + 1 :])


def table_text(rows: Rows) -> str:
    """A table inside a document: requirements if its header says so, and otherwise plain rows."""
    at = _known_header(rows)
    if at is not None and _holds_requirements(rows[at], rows[at + 1 :]):
        return _items(rows[:at], rows[at], rows[at + 1 :])
    if len(rows[0]) <= 2 or len(rows) == 1:
        return "\n".join("- " + ": ".join(_flat(cell).rstrip(":") for cell in row if cell) for row in rows)
    return "\n".join(f"- {labelled(rows[0], row)}" for row in rows[1:])


def labelled(names: list[str], row: list[str]) -> str:
    return "; ".join(_named(name, cell) for name, cell in zip(names, row, strict=True) if cell)


def _named(name: str, cell: str) -> str:
    return f"{_bare(name)}: {_flat(cell)}" if name else _flat(cell)


@functools.cache
def _roles() -> dict[str, list[str]]:
    roles: dict[str, list[str]] = yaml.safe_load((files(__package__) / "columns.yaml").read_text(encoding="utf-8"))
    return roles


def _bare(name: str) -> str:
    """A column's name without the wrapper of a Jira export."""
    return re.sub(r"(?i)^custom field \((.*)\)$", r"\1", one_line(name)).rstrip(":")


def _key(name: str) -> str:
    words = re.sub(r"\(.*?\)|(?<=[a-z])(?=[A-Z])", " ", _bare(name))
    return " ".join(re.findall(r"[^\W_]+|^#$", words.lower()))


def _find(header: list[str], role: str, skip: int | None = None) -> int | None:
    keys = ["" if index == skip else _key(name) for index, name in enumerate(header)]
    return next((keys.index(name) for name in _roles()[role] if name in keys), None)


def _holds_requirements(header: list[str], body: Rows) -> bool:
    text = _find(header, "text")
    if text is not None and sum(bool(_OBLIGATION.search(row[text])) for row in body) * 2 > len(body):
        return True
    worded = text is not None or _find(header, "title") is not None
    return worded and (_find(header, "id") is not None or _find(header, "priority") is not None)


def _known_header(rows: Rows) -> int | None:
    """The row that names the most known columns. What stands above it is a title."""
    top = rows[:_HEADER_SEARCH_ROWS]
    half = max(_filled(row) for row in top) / 2
    scores = [sum(_find(row, role) is not None for role in _roles()) * (_filled(row) > half) for row in top]
    return scores.index(max(scores)) if max(scores) else None


def _unknown_header(rows: Rows) -> int | None:
    """The first full row, if it reads as names: short cells and no digits."""
    at = max(range(len(rows[:_HEADER_SEARCH_ROWS])), key=lambda index: _filled(rows[index]))
    names = all(len(cell.split()) <= 3 and not re.search(r"\d", cell) for cell in rows[at])
    return at if names and _filled(rows[at]) > 1 and rows[at + 1 :] else None


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _columns(header: list[str], body: Rows) -> _Columns:
    def holds_ids(index: int) -> bool:
        cells = [row[index] for row in body if row[index] and _filled(row) > 1]
        return bool(cells) and len(set(cells)) == len(cells) and all(_ID.fullmatch(cell) for cell in cells)

    id_, text, title = (_find(header, role) for role in ("id", "text", "title"))
    if id_ is None and text is not None and holds_ids(text):
        id_, text = text, _find(header, "text", skip=text)
    if id_ is None and len(header) > 1 and holds_ids(0):
        id_ = 0
    if text is None:
        text, title = title, None
    if text is None:
        text = max(range(len(header)), key=lambda index: sum(len(row[index].split()) for row in body))
    return _Columns(header, text, title, None if id_ == text else id_, _find(header, "priority"))


def _items(above: Rows, header: list[str], body: Rows) -> str:
    columns = _columns(header, body)
    preamble = [one_line(" ".join(row)).lstrip("# ") for row in above]
    # "Exported: 3 May" is a remark on the file, and no title for what it asks.
    lines = [f"{'>' if ':' in line else '#'} {line}\n" for line in preamble]
    lines += [_item(row, columns) for row in body if row != header]
    return "\n".join(lines).strip()


def _item(row: list[str], columns: _Columns) -> str:
    cells = dict(enumerate(row))

    def take(index: int | None) -> str:
        return "" if index is None else _flat(cells.pop(index, ""))

    text, *remarks = map(_flat, _REMARK.split(cells.pop(columns.text)))
    title = "" if columns.title is None else _flat(row[columns.title])
    # A title beside a full requirement only names it. Beside a fragment, it is part of what is asked.
    if title and (not _OBLIGATION.search(text) or _OBLIGATION.search(title)):
        take(columns.title)
        text = f"{title.rstrip('.:')}: {text}" if text and text != title else title
    if not text and _filled(row) == 1 and not _ID.fullmatch(lone := one_line(" ".join(row))):
        return f"- {lone}" if _OBLIGATION.search(lone) or len(lone.split()) > 8 else f"\n### {lone}\n"
    if not text:
        return f"\n> {labelled(columns.names, row)}\n"
    id_, priority = take(columns.id), take(columns.priority)
    if not id_ and (leading := _LEADING_ID.match(text)):
        id_, text = leading[1], text[leading.end() :]
    item = "- " + (f"{id_.rstrip('.:')}: " if id_ else "") + text + (f" (Priority: {priority})" if priority else "")
    remarks += [_named(columns.names[index], cell) for index, cell in cells.items() if cell]
    return "\n  > ".join([item, *remarks])


def _flat(cell: str) -> str:
    """A cell on one line. A list in it stays inside its sentence, or each entry would read as a requirement."""
    text = ""
    for line in filter(str.strip, cell.splitlines()):
        entry = _BULLET.match(line) and text and not text.endswith((":", ";", ",", "."))
        text += ("; " if entry else " ") + one_line(_BULLET.sub("", line))
    return text.strip()
