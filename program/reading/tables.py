"""Says which cell of each row is the requirement, and what the other cells say of it."""

import re
from collections.abc import Iterator, Sequence
from statistics import mean

from specbound.metrics.text.quantities import read_quantities
from specbound.program.reading.marks import shown, shown_with_struck
from specbound.program.reading.passages import Passage
from specbound.program.reading.plain_lines import line_blocks
from specbound.program.reading.scopes import TextEntry
from specbound.program.reading.structure import DEMAND, ID, column_rank, column_role, section_meaning, tag_meaning
from specbound.signatures.source import PLAIN_DEPTH, Block, Cell

_YES = re.compile(r"(?i)yes|true|[yx✓✔✅]\ufe0f?")
_NO = re.compile(r"(?i)no|false|[n✗✘❌]\ufe0f?")
_LINE_BREAK = re.compile(r"(?i)<br ?/?>|</(?:p|div|li|h\d)>")
_UNIT_OF_COLUMN = re.compile(r"(.*?) ?[(\[（](?:in )?([^()\[\]]{1,12})[)\]）]")
# The cells that hold statements, in the order in which they are read.
_WORDED = ("text", "title", "more", "criteria", "other")
# A row is a requirement with its fields, one fact, or a heading or aside.
Row = TextEntry | Passage | Block


def is_card(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a table describes one thing, with the names of its fields down the first column."""
    roles = [column_role(row[0]) for row in rows if len(row) == 2]
    is_headed = len(rows[0]) == 2 and column_role(rows[0][1]) in ("text", "title")
    return len(roles) == len(rows) and not is_headed and sum(map(bool, roles)) >= max(2, len(rows) / 2)


def read_table(table: list[Block], text: str, is_alone: bool) -> Iterator[Row]:
    """`table` is a header and its rows. One that `is_alone` in its file is a backlog, whatever it calls its columns."""
    names, *body = ([shown_with_struck(text[cell.start : cell.end]) for cell in block.cells] for block in table)
    filled = [(block, said) for block, said in zip(table, [names, *body], strict=True) if any(said)]
    if filled and is_card([said for _, said in filled]):
        yield from _card(filled, text)
        return
    roles = _roles(names, body, is_alone)
    if any(names):
        yield Block(shape="aside", start=table[0].start, end=table[0].end)
    for block, said in filled:
        cells = [(role, cell) for role, cell, one in zip(roles, block.cells, said, strict=True) if one]
        if said == names:
            continue
        if len(cells) == 1 and (len(roles) > 2 or "id" in roles) and _is_title(max(said), cells[0][0], roles):
            yield Block(shape="heading", start=cells[0][1].start, end=cells[0][1].end, depth=PLAIN_DEPTH + 1)
        elif any(role in ("text", "title") for role, _ in cells):
            yield _entry(cells, text)
        else:
            fact = _fact(block, [cell for _, cell in cells], text)
            # Among requirements, such a row is a note or a total.
            fact.kind = "background" if any(roles) and not DEMAND.search(fact.text) else None
            yield fact


def _is_title(cell: str, role: str, roles: list[str]) -> bool:
    """A few words alone in a row head the rows below, unless rows here are only a few words each."""
    is_short = len(cell.split()) <= 5 and not DEMAND.search(cell) and not ID.fullmatch(cell)
    return is_short and (role not in ("text", "title") or "id" in roles)


def _card(rows: list[tuple[Block, list[str]]], text: str) -> Iterator[Row]:
    rows = [(block, said) for block, said in rows if said[1]]
    cells = [block.cells[1].model_copy(update={"name": said[0]}) for block, said in rows]
    roles = _with_title(_named_roles([cell.name for cell in cells]), [[said[1]] for _, said in rows])
    if "text" in roles or {"id", "title"} <= set(roles):
        named = [(role or "other", cell) for role, cell in zip(roles, cells, strict=True)]
        yield _entry(named, text)
        return
    for (block, _), role, cell in zip(rows, roles, cells, strict=True):
        is_fact = role in ("", "target")
        yield _fact(block, [cell], text) if is_fact else Block(shape="aside", start=block.start, end=block.end)


def _fact(row: Block, cells: list[Cell], text: str) -> Passage:
    """A row on one line that keeps the names of its columns. One of mostly yes and no says who may do what."""
    fact = Passage(row.start, row.end, shown_with_struck(text[row.start : row.end]), is_row=True)
    if named := [(cell.name.rstrip(":"), said) for cell in cells if (said := shown(text[cell.start : cell.end]))]:
        joint = "; " if any(name for name, _ in named) else ": "
        fact.text = joint.join(f"{name}: {said}" if name else said.rstrip(":") for name, said in named)
        fact.is_one_item = sum(bool(_YES.fullmatch(said) or _NO.fullmatch(said)) for _, said in named) * 2 >= len(named)
    fact.withdrawn = not named
    return fact


def _entry(cells: list[tuple[str, Cell]], text: str) -> TextEntry:
    entry = TextEntry(is_requirement=True)
    worded = sorted((one for one in cells if one[0] in _WORDED), key=lambda one: _WORDED.index(one[0]))
    for role, cell in cells:
        value = (shown_with_struck if role == "id" else shown)(text[cell.start : cell.end])
        if role == "tick" and _YES.fullmatch(value):
            entry.tags.append(tag_meaning(cell.name))
        elif role == "included" and (_NO.fullmatch(value) or value.lower() == "out"):
            entry.tags.append("non_goal")
        elif role == "actor" and worded[0][1].name.startswith("I "):
            entry.opening = f"{cell.name.rstrip('.…:')} {value}, {worded[0][1].name.rstrip('.…:')} "
        elif role == "target":
            entry.take(role, *_with_unit(cell.name, value))
        elif cell is not worded[0][1]:
            entry.take(role, cell.name, value)
    entry.blocks = [
        block
        for role, cell in worded
        if (role != "title" or cell is worded[0][1]) and (role != "other" or DEMAND.search(text, cell.start, cell.end))
        for block in _cell_blocks(cell, role, text)
    ]
    return entry


def _with_unit(name: str, value: str) -> tuple[str, str]:
    """A bare figure takes the unit in the name of its column, as in "Limit (ms)"."""
    unit = _UNIT_OF_COLUMN.fullmatch(name)
    return (unit[1], f"{value} {unit[2]}") if unit and value[-1:].isdigit() else (name, value)


def _cell_blocks(cell: Cell, role: str, text: str) -> Iterator[Block]:
    """A ticket's description is a small document, and may have its criteria under a heading."""
    lines = _LINE_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text[cell.start : cell.end])
    blocks = line_blocks(lines, cell.start)
    are_criteria = role == "criteria"
    for block in blocks:
        words = shown(text[block.start : block.end])
        is_heading = (
            re.match(r"#+ ", words)
            or section_meaning(words) == "criteria"
            or (column_role(words) and block.shape != "item")
        )
        if is_heading and block is not blocks[-1]:
            block.shape, are_criteria = "aside", role == "criteria" or section_meaning(words) == "criteria"
        elif block.shape in ("heading", "aside") or (block.shape == "field" and len(blocks) == 1):
            block.shape, block.depth = "paragraph", 0
        block.purpose = "criterion" if are_criteria else "background" if role == "other" else None
        yield block


def _named_roles(names: list[str]) -> list[str]:
    """Of several columns that could be the id, the text or the title, the one with the best name is."""
    roles = [column_role(name) for name in names]
    for role in ("id", "text", "title"):
        rivals = sorted((at for at, one in enumerate(roles) if one == role), key=lambda at: column_rank(names[at]))
        for at in rivals[1:]:
            roles[at] = "more" if role == "text" else "other"
    return roles


def _with_title(roles: list[str], columns: list[list[str]]) -> list[str]:
    """Of two columns of text, one whose cells are a few words beside the other's sentences only names the rows."""
    if "more" not in roles or "title" in roles:
        return roles
    names, texts = columns[roles.index("text")], columns[roles.index("more")]
    is_short = all(len(cell.split()) <= 6 and not DEMAND.search(cell) for cell in names)
    if not (names and texts and is_short and mean(map(len, texts)) > 1.5 * mean(map(len, names))):
        return roles
    changed = {roles.index("text"): "title", roles.index("more"): "text"}
    return [changed.get(at, role) for at, role in enumerate(roles)]


def _roles(names: list[str], body: list[list[str]], is_alone: bool) -> list[str]:
    """No role at all means that the table lists facts, and not requirements."""
    full = [row for row in body if sum(map(bool, row)) > 1] or body
    columns = [[row[at] for row in full if row[at]] for at in range(len(names))]
    roles = _named_roles(names)
    for at, cells in enumerate(columns):
        may_be_ids = "id" not in roles and len(names) > 1 and (roles[at] == "text" or not (at or roles[at]))
        if may_be_ids and cells and len(set(cells)) == len(cells) and all(map(ID.fullmatch, cells)):
            roles = _named_roles([*names[:at], "id", *names[at + 1 :]])
    roles = _with_title(roles, columns)
    roles = [role or _role_by_cells(name, cells) for role, name, cells in zip(roles, names, columns, strict=True)]
    is_named = "text" in roles or "title" in roles
    free = [at for at, role in enumerate(roles) if role in (("text", "title") if is_named else ("",))]
    lengths = {
        at: sum(len(cell.split()) for cell in columns[at]) for at in free if re.search(r"[^\W\d]", "".join(columns[at]))
    }
    if not lengths:
        return roles if {"id", "priority"} <= {*roles} else [""] * len(names)
    wordiest = max(lengths, key=lengths.__getitem__)
    asks = sum(bool(DEMAND.search(cell)) for cell in columns[wordiest]) * 2 > len(full)
    is_tracked = "priority" in roles or (is_named and not {"id", "criteria", "target", "actor"}.isdisjoint(roles))
    if not (asks or is_tracked or (is_alone and (is_named or lengths[wordiest] >= 3 * len(full)))):
        return [""] * len(names)
    roles[wordiest] = roles[wordiest] or "text"
    return [role or "other" for role in roles]


def _role_by_cells(name: str, cells: list[str]) -> str:
    """A column of figures with their units is a target whatever its name: without it, its rows lose their sense."""
    if tag_meaning(name) and all(map(_YES.fullmatch, cells)):
        return "tick"
    # "High" may as well be a risk, but "Must" is a priority under any name.
    is_ranked = not name or any(cell.lower().startswith(("must", "should", "could", "won")) for cell in cells)
    if is_ranked and cells and all(not cell.isdigit() and tag_meaning(cell) for cell in cells):
        return "priority"
    figures = [read_quantities(_with_unit(name, cell)[1]) if len(cell.split()) <= 5 else [] for cell in cells[:20]]
    measures = sum(any(one.kind != "count" for one in found) for found in figures)
    return "target" if measures * 2 > len(figures) else ""
