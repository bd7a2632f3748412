"""Says which cell of each row is the requirement, and what the other cells say of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from specbound.metrics.text.quantities import read_quantities
from specbound.program.requirements.marks import shown, shown_with_struck
from specbound.program.requirements.structure import DEMAND, column_rank, column_role
from specbound.signatures.source import Block, Cell

ID = re.compile(r"#?[A-Za-z]{0,12}[-_. ]?(?:[A-Za-z]{1,12}[-_.]){0,2}\d[\w.-]*")
_YES_OR_NO = re.compile(r"(?i)yes|no|[ynx✓✔✅✗✘❌]\ufe0f?")


@dataclass
class Row:
    """`cells` pairs each cell that is not empty with its role. With no text or title among them, it is one fact."""

    start: int
    end: int
    cells: list[tuple[str, Cell]] = field(default_factory=list)
    is_rule: bool = False  # It says who may do what.


def is_card(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table describes one thing, with the names of its fields down the first column."""
    roles = [column_role(row[0]) for row in rows if len(row) == 2]
    is_headed = len(rows[0]) == 2 and column_role(rows[0][1]) in ("text", "title")
    return len(roles) == len(rows) and not is_headed and sum(map(bool, roles)) >= max(2, len(rows) / 2)


def read_table(table: list[Block], text: str, is_alone: bool) -> Iterator[Row]:
    """`table` is a header and its rows. One that `is_alone` in its file is a backlog, whatever it calls its columns."""
    words = [[shown_with_struck(text[cell.start : cell.end]) for cell in block.cells] for block in table]
    skipped = not any(words[0])
    if words[skipped:] and is_card(words[skipped:]):
        pairs = [(said[0], block.cells[1]) for said, block in zip(words, table, strict=True) if all(said)]
        cells = [cell.model_copy(update={"name": name}) for name, cell in pairs]
        roles = _named_roles([cell.name for cell in cells])
        is_entry = "text" in roles or {"id", "title"} <= set(roles)
        yield Row(
            table[skipped].start,
            table[-1].end,
            list(zip(roles if is_entry else ["about"] * len(roles), cells, strict=True)),
        )
        return
    names = words[0]
    body = [row + [""] * (len(names) - len(row)) for row in words[1:]]
    roles = _roles(names, body, is_alone)
    for block, said in zip(table[1:], body, strict=True):
        if said != names and any(said):
            filled = [(role, cell) for role, cell, one in zip(roles, block.cells, said, strict=False) if one]
            is_rule = not any(roles) and sum(bool(_YES_OR_NO.fullmatch(one)) for one in said) * 2 >= len(said)
            yield Row(block.start, block.end, filled, is_rule)


def as_fact(row: Row, text: str) -> str:
    """A row in one line that keeps the names of its columns."""
    cells = [(cell.name.rstrip(":"), said) for _, cell in row.cells if (said := shown(text[cell.start : cell.end]))]
    if not any(name for name, _ in cells):
        return ": ".join(said.rstrip(":") for _, said in cells)
    return "; ".join(f"{name}: {said}" if name else said for name, said in cells)


def _named_roles(names: list[str]) -> list[str]:
    """Of several columns that could be the id, the text or the title, the best name is."""
    roles = [column_role(name) for name in names]
    for role in ("id", "text", "title"):
        rivals = sorted((at for at, one in enumerate(roles) if one == role), key=lambda at: column_rank(names[at]))
        for at in rivals[1:]:
            roles[at] = "about" if role == "id" else "more"
    return roles


def _roles(names: list[str], body: list[list[str]], is_alone: bool) -> list[str]:
    """No role at all means that the table lists facts, and not requirements."""
    full = [row for row in body if sum(map(bool, row)) > 1] or body
    columns = [[row[at] for row in full if row[at]] for at in range(len(names))]
    roles = _named_roles(names)

    def holds_ids(at: int) -> bool:
        return bool(columns[at]) and all(ID.fullmatch(cell) for cell in columns[at])

    if "id" not in roles and len(names) > 1:
        at = next((at for at, role in enumerate(roles) if (role == "text" or not (at or role)) and holds_ids(at)), None)
        if at is not None and len(set(columns[at])) == len(columns[at]):
            roles = [*_named_roles(names[:at]), "id", *_named_roles(names[at + 1 :])]
    is_named = "text" in roles or "title" in roles
    free = [at for at, role in enumerate(roles) if role in (("text", "title") if is_named else ("",))]
    if not free:
        return [""] * len(names)
    lengths = {at: sum(len(cell.split()) for cell in columns[at]) for at in free}
    wordiest = max(free, key=lambda at: lengths[at])
    asks = sum(bool(DEMAND.search(cell)) for cell in columns[wordiest]) * 2 > len(full)
    is_tracked = not {"id", "priority", "criteria"}.isdisjoint(roles) and (is_named or "priority" in roles)
    is_backlog = is_alone and (is_named or lengths[wordiest] >= 3 * len(full))
    if not (asks or is_tracked or is_backlog or "target" in roles):
        return [""] * len(names)
    roles[wordiest] = roles[wordiest] or "text"
    return [
        role or ("target" if _holds_measures(cells) else "other") for role, cells in zip(roles, columns, strict=True)
    ]


def _holds_measures(cells: list[str]) -> bool:
    """Whether a column of another name gives figures with their units, without which its rows lose their sense."""
    figures = (read_quantities(cell) if len(cell.split()) <= 5 else [] for cell in cells[:20])
    measures = sum(any(one.quantity.unit not in ("count", "date") for one in found) for found in figures)
    return measures * 2 > len(cells[:20])
