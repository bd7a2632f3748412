"""The parts that a reader finds, put together as Markdown whose blocks are already known."""

import io
import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

from specbound.files.csv_rows import Rows
from specbound.files.text import one_line
from specbound.program.reading.layout import laid_out
from specbound.program.reading.marks import SUPERSCRIPT, shown_with_struck
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding, Severity
from specbound.signatures.source import BOLD_DEPTH, Block, Cell, Source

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
    """Rows of cells. It `is_headed` if the file says that a row names the columns."""

    rows: Rows
    is_headed: bool = False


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
COMMENT = Unread("A comment was not read.", "If it holds a requirement, move it into the text.")


def superscript(words: str) -> str:
    """Write a superscript so that it does not run into the figure before it. That of "1st" may."""
    if re.fullmatch(r"[-+−]?[\d\s]*", words):
        return words.translate(SUPERSCRIPT)
    return words if re.fullmatch(r"st|nd|rd|th|TM|\W+", words.strip()) else f"^({words})"


def subscript(words: str) -> str:
    return words.translate(_SUBSCRIPT)


def struck(words: str) -> str:
    """Each line between `~~`."""
    return re.sub(r"\S(?:[^\n]*\S)?", r"~~\g<0>~~", words.replace("~~", ""))


def joined(runs: Iterable[StyledText]) -> str:
    """The runs as one text, with what is struck between `~~`."""
    pieces = []
    for is_struck, group in groupby((run for run in runs if run.words), key=lambda run: run.struck):
        words = "".join(run.words for run in group)
        pieces.append(struck(words) if is_struck else words)
    return "".join(pieces).strip()


def paragraph(runs: list[StyledText]) -> TextPart:
    """The runs as a paragraph, or as a heading if they are one short line in bold."""
    words = joined(runs)
    is_bold = all(run.bold for run in runs if run.words.strip())
    if is_bold and 0 < len(words) <= 80 and "\n" not in words and not words.endswith("."):
        return TextPart("heading", words, BOLD_DEPTH)
    return TextPart("paragraph", words)


class _Composer:
    def __init__(self) -> None:
        self.text = io.StringIO()
        self.blocks: list[Block] = []
        self.in_list = False

    def add_text(self, part: TextPart) -> None:
        words = "\n".join(filter(None, map(one_line, part.words.splitlines())))
        if not words:
            return
        self._open_block(part.shape == "item")
        if part.shape == "item":
            indent = "   " * part.depth
            self._write(f"{indent}{part.mark} {words}".replace("\n", f"\n{indent}   "))
        elif part.shape == "heading":
            opening, closing = ("**", "**") if part.depth >= BOLD_DEPTH else ("#" * part.depth + " ", "")
            self._write_block(opening, one_line(words), closing, shape="heading", depth=part.depth)
        elif part.shape == "aside":
            self._write_block("```\n", words, "\n```", shape="aside")
        elif part.speaker:
            self._write_block(f"{part.speaker}: ", words, "", shape="paragraph", speaker=part.speaker)
        else:
            self._write(part.words.strip() if part.shape == "plain" else words)

    def add_table(self, rows: Rows) -> None:
        """The first row names the columns."""
        names = [one_line(shown_with_struck(name)) for name in rows[0]]
        self._open_block(is_item=False)
        self._write_row(names, names, shape="header")
        self._write("\n" + "|---" * len(names) + "|")
        for row in rows[1:]:
            self._write("\n")
            self._write_row(names, row, shape="row")

    def _open_block(self, is_item: bool) -> None:
        if self.text.tell():
            self._write("\n" if is_item and self.in_list else "\n\n")
        self.in_list = is_item

    def _write(self, text: str) -> int:
        """Returns the length of the whole text."""
        self.text.write(unicodedata.normalize("NFC", text).replace("\0", ""))
        return self.text.tell()

    def _write_block(self, opening: str, words: str, closing: str, **fields: Any) -> None:
        self.blocks.append(Block(start=self._write(opening), end=self._write(words), **fields))
        self._write(closing)

    def _write_row(self, names: list[str], row: list[str], **fields: Any) -> None:
        start, cells = self.text.tell(), list[Cell]()
        for name, cell in zip(names, row, strict=True):
            words = "<br>".join(cell.replace("|", "\\|").splitlines())
            cells.append(Cell(name=name, start=self._write(" | " if cells else "| "), end=self._write(words)))
        self.blocks.append(Block(start=start, end=self._write(" |"), cells=cells, **fields))


def compose(parts: Iterable[Part], path: Path, longest: int | None) -> Source:
    """Write the parts as Markdown of at most `longest` characters, with a finding for what was not read."""
    composer = _Composer()
    unread: dict[Unread, list[int]] = {}
    for part in parts:
        if isinstance(part, Unread):
            unread.setdefault(part, []).append(composer.text.tell())
        elif isinstance(part, TextPart):
            composer.add_text(part)
        else:
            composer.add_table(part.rows)
        if longest and composer.text.tell() > longest:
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
    return laid_out(Source(text=composer.text.getvalue(), findings=findings), composer.blocks)
