"""The parts that a reader finds, put together as Markdown whose blocks are already known."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from specbound.files.csv_rows import Rows, tidy
from specbound.files.text import one_line
from specbound.program.reading.layout import laid_out
from specbound.program.reading.marks import SUPERSCRIPT, shown_with_struck
from specbound.program.reading.structure import DEMAND, ID, column_role
from specbound.program.reading.tables import is_card
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding, Severity
from specbound.signatures.source import BOLD_DEPTH, Block, Cell, Shape, Source

_HEADER_SEARCH_ROWS = 25
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class TextPart(NamedTuple):
    """A heading, paragraph or list item.

    `mark` is an item's bullet or number, and `depth` its nesting or a heading's level. `plain` is text as typed.
    """

    shape: Literal["heading", "paragraph", "item", "aside", "plain"]
    words: str
    depth: int = 0
    mark: str = "-"
    speaker: str = ""


class TablePart(NamedTuple):
    """Rows of cells. `is_headed` is None where the file does not say whether the first row names the columns."""

    rows: Rows
    is_headed: bool | None = None


class Unread(NamedTuple):
    """Something at this place that could not be read. An error keeps the result from `ok`."""

    message: str
    hint: str
    severity: Severity = "warning"


class StyledText(NamedTuple):
    """Words in one style."""

    words: str
    struck: bool = False
    bold: bool = False


Part = TextPart | TablePart | Unread
PAGE_BREAK = TextPart("plain", "")
PICTURE = Unread("A picture was not read.", "If it holds requirements, add them as text.")


def superscript(words: str) -> str:
    """Write a superscript so that it does not run into the figure before it. That of "1st" may."""
    if re.fullmatch(r"[-+−]?[\d\s]*", words):
        return words.translate(SUPERSCRIPT)
    return words if re.fullmatch(r"st|nd|rd|th|TM|\W+", words.strip()) else f"^({words})"


def subscript(words: str) -> str:
    return words.translate(_SUBSCRIPT)


def joined(runs: Iterable[StyledText]) -> str:
    """The runs as one text, with what is struck between `~~`."""
    pieces = []
    for is_struck, group in groupby((run for run in runs if run.words), key=lambda run: run.struck):
        words = "".join(run.words for run in group)
        pieces.append(re.sub(r"\S(?:[^\n]*\S)?", r"~~\g<0>~~", words) if is_struck else words)
    return "".join(pieces).strip()


def paragraph(runs: list[StyledText]) -> TextPart:
    """The runs as a paragraph, or as a heading if they are one short line in bold."""
    words = joined(runs)
    is_bold = all(run.bold for run in runs if run.words.strip())
    if is_bold and len(words) <= 80 and "\n" not in words and not words.endswith("."):
        return TextPart("heading", words, BOLD_DEPTH)
    return TextPart("paragraph", words)


def table(cells: list[list[list[Part]]], is_headed: bool | None = None) -> Iterator[Part]:
    """A table whose cells hold parts. One with a single column, or that frames tables or headings, only places text."""
    parts = [part for row in cells for cell in row for part in cell]
    rows = tidy([["\n".join(_cell_lines(cell)) for cell in row] for row in cells])
    frames = any(
        isinstance(part, TablePart) or (isinstance(part, TextPart) and part.shape == "heading" and part.depth < 3)
        for part in parts
    )
    if rows and len(rows[0]) > 1 and (not frames or is_card(rows) or named_header(rows) is not None):
        yield from (part for part in parts if isinstance(part, Unread))
        yield TablePart(rows, is_headed)
    else:
        # A merged cell stands in several rows.
        yield from (part for cell in {id(cell): cell for row in cells for cell in row}.values() for part in cell)


def _cell_lines(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, TablePart):
            yield from (f"  - {': '.join(one_line(cell) for cell in row if cell)}" for row in part.rows)
        elif isinstance(part, TextPart) and part.words:
            yield f"{'  ' * part.depth}{part.mark} {part.words}" if part.shape == "item" else part.words


def named_header(rows: Rows) -> int | None:
    """The row that names the most known columns. What stands above it is a title."""
    top = rows[:_HEADER_SEARCH_ROWS]
    half = max(_filled(row) for row in top) / 2
    scores = [
        len({column_role(cell) for cell in row if len(cell) < 80} - {""})
        if _filled(row) > half and are_names(row, 8)
        else 0
        for row in top
    ]
    first = next(at for at, row in enumerate(top) if _filled(row) > half)
    best = scores.index(max(scores))
    # Further down, one known word is as likely a value, such as "Task" or "No".
    needed = 2 if best > first and _filled(top[first]) >= _filled(top[best]) else 1
    return best if scores[best] >= needed else None


def _header(part: TablePart) -> int | None:
    rows = part.rows
    if is_card(rows):
        return None
    if (named := named_header(rows)) is not None:
        return named
    at = max(
        range(len(rows[:_HEADER_SEARCH_ROWS])),
        key=lambda index: _filled(rows[index]) + (1 if index == 0 and rows[0][-1] else 0),
    )
    is_plausible = len(rows[at]) > 2 if part.is_headed is None else part.is_headed and len(rows[at]) > 1
    return at if is_plausible and rows[at + 1 :] and are_names(rows[at], 4) else None


def are_names(row: list[str], most_words: int) -> bool:
    def is_name(cell: str) -> bool:
        asks = DEMAND.search(cell, 1) and len(cell.split()) > 2 and not column_role(cell)
        return len(cell.split()) <= most_words and not asks and not cell[:1].isdigit()

    return all(map(is_name, row)) and not ID.fullmatch(row[0])


def _with_levels_joined(names: list[str], body: Rows) -> Rows:
    """A tree has a column for each level, such as "Title 1" and "Title 2", and each row fills one. They become one."""
    columns: list[list[str]] = []
    stems = [re.sub(r"\W*\d+\Z", "", name) for name in names]
    for stem, group in groupby(range(len(names)), key=stems.__getitem__):
        places = list(group)
        if stem and places[1:] and all(_filled([row[at] for at in places]) <= 1 for row in body):
            columns.append([stem, *("".join(row[at] for at in places) for row in body)])
        else:
            columns += [[row[at] for row in (names, *body)] for at in places]
    return [list(row) for row in zip(*columns, strict=True)]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


class _Composer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.blocks: list[Block] = []
        self.in_list = False

    def write(self, text: str) -> tuple[int, int]:
        self.pieces.append(text := unicodedata.normalize("NFC", text).replace("\0", ""))
        self.length += len(text)
        return self.length - len(text), self.length

    def open_block(self, is_item: bool = False) -> None:
        self.write("" if not self.length else "\n" if is_item and self.in_list else "\n\n")
        self.in_list = is_item

    def add_text(self, part: TextPart) -> None:
        words = "\n".join(filter(None, map(one_line, part.words.splitlines())))
        if not words:
            return
        self.open_block(part.shape == "item")
        if part.shape == "plain":
            self.write(part.words.strip())
        elif part.shape == "item":
            indent = "   " * part.depth
            self.write(f"{indent}{part.mark} {words}".replace("\n", f"\n{indent}   "))
        elif part.shape == "heading":
            opening, closing = ("**", "**") if part.depth >= BOLD_DEPTH else ("#" * part.depth + " ", "")
            self.write(opening)
            start, end = self.write(one_line(words))
            self.write(closing)
            self.blocks.append(Block(shape="heading", start=start, end=end, depth=part.depth))
        elif part.shape == "aside" or part.speaker:
            self.write(f"{part.speaker}: " if part.speaker else "```\n")
            start, end = self.write(words)
            self.write("" if part.speaker else "\n```")
            self.blocks.append(
                Block(shape="paragraph" if part.speaker else "aside", start=start, end=end, speaker=part.speaker)
            )
        else:
            self.write(words)

    def add_table(self, part: TablePart) -> None:
        at = _header(part)
        for index, row in enumerate(part.rows[: at or 0]):
            # "Exported: 3 May" is a remark on the file, and no title for what it asks.
            words = one_line(" ".join(row)).lstrip("# ")
            is_title = not index and ":" not in words
            self.add_text(
                TextPart("paragraph" if DEMAND.search(words) else "heading" if is_title else "aside", words, 2)
            )
        names = [""] * len(part.rows[0]) if at is None else part.rows[at]
        names, *body = _with_levels_joined(
            names, [row for row in part.rows[0 if at is None else at + 1 :] if row != names]
        )
        used = [index for index in range(len(names)) if any(row[index] for row in body)] or range(len(names))
        columns = [one_line(shown_with_struck(names[index])) for index in used]
        self.open_block()
        self._add_row("header", columns, columns)
        self.write("\n" + "|---" * len(columns) + "|")
        for row in body:
            self.write("\n")
            self._add_row("row", columns, [row[index] for index in used])

    def _add_row(self, shape: Shape, names: list[str], row: list[str]) -> None:
        start, cells = self.length, list[Cell]()
        for name, cell in zip(names, row, strict=True):
            self.write(" | " if cells else "| ")
            first, last = self.write("<br>".join(cell.replace("|", "\\|").splitlines()))
            cells.append(Cell(name=name, start=first, end=last))
        self.blocks.append(Block(shape=shape, start=start, end=self.write(" |")[1], cells=cells))


def compose(parts: Iterable[Part], path: Path, longest: int | None) -> Source:
    composer = _Composer()
    unread: dict[Unread, list[int]] = {}
    for part in parts:
        if isinstance(part, Unread):
            unread.setdefault(part, []).append(composer.length)
        elif isinstance(part, TextPart):
            composer.add_text(part)
        elif sum(map(len, part.rows)) == 1:
            composer.add_text(TextPart("paragraph", part.rows[0][0]))
        elif part.rows:
            composer.add_table(part)
        if longest and composer.length > longest:
            raise SpecboundError(f"{path} holds over {longest:,} characters, which is the limit. Split it.")
    findings = [
        Finding(
            code="not-read",
            severity=part.severity,
            message=part.message + (f" This holds for {len(places)} places, from here on." if places[1:] else ""),
            hint=part.hint,
            start=places[0],
            end=places[0],
        )
        for part, places in unread.items()
    ]
    return laid_out(Source(text="".join(composer.pieces), findings=findings), composer.blocks)
