"""A PDF: headers and footers dropped, wrapped lines joined, and headings, bullets, columns and ruled tables found."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain, groupby
from pathlib import Path
from statistics import median
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException
from pdfplumber.utils.text import LIGATURES, dedupe_chars

from specbound.files.csv_rows import Rows, tidy
from specbound.files.readers.cover import with_cover_aside
from specbound.files.readers.hyphens import rejoined, words_in, wrapped
from specbound.files.readers.parts import (
    PAGE_BREAK,
    PICTURE,
    Part,
    StyledText,
    TablePart,
    TextPart,
    Unread,
    joined,
    superscript,
)
from specbound.files.readers.pdf_text import Box, LineNumbers, upright_views
from specbound.program.reading.structure import DANGLING
from specbound.signatures.errors import SpecboundError
from specbound.signatures.source import BOLD_DEPTH

MAX_PAGES = 1_000
_MARGIN = 0.12  # The share of a page's height, at the top and at the bottom, where headers and footers stand.
_BULLET = re.compile(r"(?:[•·●○◦▪■□➢✓\ue000-\uf8ff]|\(cid:\d+\)|[-–*](?= )|o(?= [A-Z]))\s*")
_LABEL = re.compile(
    r"\d+(?:\.\d+)+\.? [A-Z*]|\d+(?:\.\d+){2,} |\d{1,3}[a-z]?[.)] |\(?[a-z]\) "
    r"|\[?[A-Z][A-Za-z-]{0,9}[-_ ]?\d[\d.]*[:\]]|[A-Z]{1,8}-\d[\d.]* [A-Z]"
)
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*(?:\d+|[ivx]+)[-– ]*(?:(?:of|/) ?\d+)?", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"(?:(?:\. ?){6}|……\.*)\s*(?:\d+|[ivx]+)$")


@dataclass
class _PdfLine:
    """A line of text, a whole table, or something that was not read."""

    text: str
    page: int
    left: float = 0
    right: float = 0
    bottom: float = 0
    size: float = 0
    bold: bool = False
    in_margin: bool = False
    edge: float = 0  # Where a full line of its column ends, if the page has columns.
    unread: Unread | None = None
    rows: Rows = field(default_factory=list)
    widths: list[float] = field(default_factory=list)  # Of a table's columns.


def read(data: bytes, path: Path) -> Iterator[Part]:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(io.BytesIO(data)) as document:
            if len(document.pages) > MAX_PAGES:
                raise SpecboundError(f"{path} has over {MAX_PAGES:,} pages, which is the limit. Split it.")
            pages: list[list[_PdfLine]] = []
            numbers = LineNumbers()
            for page in document.pages:
                above = next((line for line in reversed(pages[-1]) if line.rows), None) if pages else None
                pages.append(_page(page, numbers, above))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect):
            raise SpecboundError(f"{path} is locked with a password. Save a copy without one.") from None
        raise
    scanned = sum(line.unread.severity == "error" for lines in pages for line in lines if line.unread)
    if not any(pages) or scanned * 2 > len(pages):
        raise SpecboundError(f"{path} is a scanned PDF: its pages hold no text. Run OCR on it (ocrmypdf) first.")
    yield from with_cover_aside(list(_parts(_without_margins(pages))))


def _page(page: Any, numbers: LineNumbers, above: _PdfLine | None) -> list[_PdfLine]:
    """The lines and tables of a page. `above` is the last table of the page before."""
    number = page.page_number
    if not page.chars:
        unread = Unread(f"Page {number} is a picture, and was not read.", "Run OCR on the file (ocrmypdf).", "error")
        return [_PdfLine("", number, unread=unread)] if page.images else []
    has_picture = any(image["height"] > page.height / 8 for image in page.images)
    lines = [_PdfLine("", number, unread=PICTURE)] if has_picture else []
    for view in upright_views(page):
        lines += [_PdfLine("", number, unread=view)] if isinstance(view, Unread) else _lines(*view, numbers, above)
    return lines


def _lines(page: Any, chars: list[Box], numbers: LineNumbers, above: _PdfLine | None) -> list[_PdfLine]:
    rules = [rule for rule in [*page.lines, *page.rects] if rule["height"] < 2 < rule["width"]]
    strikes = [rule for rule in rules[:500] if _mark_struck(rule, chars)]
    ruled = page.filter(lambda one: not any(one is rule for rule in strikes))
    # A row that a page cuts may have no rule at the cut.
    sides = ruled.vertical_edges
    cuts = [min(one["top"] for one in sides), max(one["bottom"] for one in sides)] if sides else []
    tables = []
    for found in ruled.find_tables({"explicit_horizontal_lines": cuts}):
        rows = [[_cell(chars, box, page) for box in row.cells] for row in found.rows]
        widths = [column.bbox[2] - column.bbox[0] for column in found.columns]
        table = _PdfLine("", page.page_number, bottom=found.bbox[1], rows=rows, widths=widths)
        is_inside = page.height * _MARGIN < found.bbox[1] and found.bbox[3] < page.height * (1 - _MARGIN / 2)
        if _is_table(tidy(rows), is_inside) or (above and any(map(any, rows)) and _goes_on(above, table)):
            chars = [char for char in chars if not _within(char, found.bbox)]
            tables.append(table)
    lines = _in_reading_order(_rows(numbers.without(chars, page)), page)
    for one in tables:
        lines.insert(next((at for at, line in enumerate(lines) if line.bottom > one.bottom), len(lines)), one)
    return lines


def _is_table(rows: Rows, is_inside: bool) -> bool:
    """Whether ruled boxes are a table. A diagram's are mostly empty, and one row in a margin is a page's header."""
    cells = [cell for row in rows for cell in row]
    return len(cells) > len(rows) and (len(rows) > 1 or is_inside) and sum(map(bool, cells)) * 2 > len(cells)


def _goes_on(above: _PdfLine, below: _PdfLine) -> bool:
    """Whether a table has the columns of one on an earlier page."""
    if below.page <= above.page or len(above.widths) != len(below.widths):
        return False
    return above.rows[0] == below.rows[0] or all(
        abs(a - b) < 3 for a, b in zip(above.widths, below.widths, strict=True)
    )


def _continued(rows: Rows, more: Rows) -> Rows:
    """A table and its rest from the next page. A row that the page cut leaves empty what every other row fills."""
    more = more[1:] if more[0] == rows[0] else more
    if not more or len(rows) < 2:
        return rows + more
    gaps = [at for at, cell in enumerate(more[0]) if not cell and all(row[at] for row in rows[1:])]
    if not gaps or not (0 in gaps or any(cell[:1].islower() for cell in more[0])):
        return rows + more
    whole = [wrapped(head, tail).strip() for head, tail in zip(rows[-1], more[0], strict=True)]
    return [*rows[:-1], whole, *more[1:]]


def _mark_struck(rule: Box, chars: list[Box]) -> bool:
    """Marks the characters that a rule runs through the middle of."""
    crossed = [
        char
        for char in chars
        if 0.3 < (rule["top"] - char["top"]) / (char["height"] or 1) < 0.7
        and rule["x0"] < (char["x0"] + char["x1"]) / 2 < rule["x1"]
    ]
    if is_strike := bool(sum(char["width"] for char in crossed) > rule["width"] * 0.6):
        for char in crossed:
            char["struck"] = True
    return is_strike


def _within(char: Box, box: tuple[float, ...]) -> bool:
    return bool(
        box[0] <= (char["x0"] + char["x1"]) / 2 < box[2] and box[1] <= char["top"] + char["height"] / 2 < box[3]
    )


def _cell(chars: list[Box], box: tuple[float, ...] | None, page: Any) -> str:
    text = ""
    for row in _rows([char for char in chars if box and _within(char, box)]):
        line = _line(row, page).text
        text = f"{text}\n- {line[found.end() :]}" if (found := _BULLET.match(line)) else wrapped(text, line)
    return text.strip()


def _rows(chars: list[Box]) -> list[list[Box]]:
    """The characters by line. Raised and lowered ones overlap the line that they belong to."""
    rows: list[list[Box]] = []
    for group in cluster_objects(chars, "bottom", 2):
        if not any(char["text"].strip() for char in group):
            continue
        if (
            rows
            and (one := group[0])["top"] < (above := rows[-1][0])["bottom"] - min(one["height"], above["height"]) / 2
        ):
            rows[-1] += group
        else:
            rows.append(group)
    return [sorted(row, key=lambda char: char["x0"]) for row in rows]


def _in_reading_order(rows: list[list[Box]], page: Any) -> list[_PdfLine]:
    """The lines from the top down. Where prose stands on both sides of the middle, the left column comes first."""
    middle, lines = page.width / 2, []

    def crosses(row: list[Box]) -> bool:
        return any(char["x0"] - 4 < middle < char["x1"] + 4 for char in row if char["text"].strip())

    for is_across, group in groupby(rows, key=crosses):
        band = list(group)
        sides = [
            _rows([char for row in band for char in row if (char["x0"] < middle) == is_left])
            for is_left in (True, False)
        ]
        if is_across or any(sum(len(row) > 25 for row in side) < 3 for side in sides):
            lines += [_line(row, page) for row in band]
            continue
        for column in ([_line(row, page) for row in side] for side in sides):
            for line in column:
                line.edge = max(one.right for one in column)
            lines += column
    return lines


def _line(row: list[Box], page: Any) -> _PdfLine:
    # Some programs make bold by printing twice. No two letters of a word stand as close as that.
    row = dedupe_chars(row, tolerance=median(char["size"] for char in row) / 8)
    marks = [char for char in row if char["text"].strip()]
    size = Counter(round(char["size"], 1) for char in marks).most_common(1)[0][0]
    bottom = next(char["bottom"] for char in marks if round(char["size"], 1) == size)
    runs, right = [], row[0]["x0"]
    for char in row:
        is_raised = char["size"] < size * 0.85 and char["bottom"] < bottom - size * 0.2
        words = LIGATURES.get(char["text"]) or str(char["text"])
        words = superscript(words) if is_raised and not words.isalpha() else words
        space = " " if char["x0"] - right > size * 0.15 else ""
        runs.append(StyledText(space + words, char.get("struck", False)))
        right = char["x1"]
    return _PdfLine(
        text=" ".join(joined(runs).split()),
        page=page.page_number,
        left=marks[0]["x0"],
        right=marks[-1]["x1"],
        bottom=bottom,
        size=size,
        bold=all("bold" in char["fontname"].lower() for char in marks if char["text"].isalpha()),
        in_margin=not _MARGIN < (bottom - page.bbox[1]) / page.height < 1 - _MARGIN,
    )


def _without_margins(pages: list[list[_PdfLine]]) -> list[_PdfLine]:
    """Drop page numbers, contents entries, and what stands at the same place in the margin of many pages."""

    def shapes(line: _PdfLine) -> set[tuple[str, int]]:
        # Only a number that moves with the page is masked: "REQ-7 ... 5 s" and "REQ-9 ... 8 s" are not one footer.
        text = re.sub(r"(?i)\bpage (?:\d+|[ivx]+)\b", "page", line.text)
        text = re.sub(r"^\d+\b|\b\d+$", lambda found: str(int(found[0]) - line.page), text)
        return {(words, round(line.bottom / 6)) for words in (text, line.text)}

    def is_header_or_footer(line: _PdfLine) -> bool:
        recurs = any(counts[shape] >= max(2, len(pages) / 3) for shape in shapes(line))
        return line.in_margin and (recurs or bool(_PAGE_NUMBER.fullmatch(line.text)))

    counts = Counter(shape for line in chain(*pages) if line.in_margin for shape in shapes(line))
    return [line for line in chain(*pages) if not is_header_or_footer(line) and not _CONTENTS_ENTRY.search(line.text)]


def _parts(lines: list[_PdfLine]) -> Iterator[Part]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    edges = sorted(line.right for line in lines if line.text)
    words = words_in(" ".join(text for line in lines for text in (line.text, *chain(*line.rows))))
    block: list[_PdfLine] = []
    table: _PdfLine | None = None
    indents: list[float] = []
    page = 1
    for line in [*lines, _PdfLine("", 0)]:
        if line.unread:
            yield line.unread
            continue
        if block and not (line.text and _continues(block, line, block[-1].edge or edges[len(edges) * 9 // 10])):
            yield _text(block, sizes.most_common(1)[0][0], indents, words)
            block = []
        if table and line.rows and _goes_on(table, line):
            table = replace(line, rows=_continued(table.rows, line.rows))
            continue
        if table:
            yield TablePart(tidy([[rejoined(cell, words) for cell in row] for row in table.rows]))
        if line.page > page and not block:
            yield PAGE_BREAK
        table, page = line if line.rows else None, line.page
        if line.text:
            block.append(line)


def _continues(block: list[_PdfLine], line: _PdfLine, edge: float) -> bool:
    before = block[-1]
    ended = before.text.endswith((".", "!", "?", ":"))
    # The author did not break the line if the next word would not have fitted on it.
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    is_full = before.right + next_word > edge
    if _BULLET.match(line.text) or line.text[0] in "☐☒☑" or abs(before.size - line.size) > 1.5:
        return False
    if before.page == line.page and line.bottom - before.bottom > line.size * 2.6:
        return False
    if _LABEL.match(line.text):
        # A wrap can leave the figure that ends a sentence at the start of a line.
        is_cut = is_full and not _LABEL.match(block[0].text) and not line.text.startswith("1.")
        awaits = before.text.split()[-1] in DANGLING - {"and", "or"}
        return not ended and not before.bold and bool(re.match(r"\d+\. ", line.text)) and (is_cut or awaits)
    if line.text[0].islower() and not ended and not (before.bold and _LABEL.match(before.text)):
        return True
    is_apart = before.page != line.page or line.bottom - before.bottom > line.size * 1.7
    return is_full and before.bold == line.bold and not (ended and is_apart)


def _text(lines: list[_PdfLine], body_size: float, indents: list[float], words: set[str]) -> TextPart:
    """Join lines into a part. `indents` are those of the open lists, and `words` those of the document."""
    text = rejoined(reduce(wrapped, (line.text for line in lines)), words)
    if bullet := _BULLET.match(text):
        indents[:] = [*(left for left in indents if left < lines[0].left - 3), lines[0].left]
        return TextPart("item", text[bullet.end() :], len(indents) - 1)
    indents.clear()
    is_large = lines[0].size > body_size + 1.5
    if (is_large or all(line.bold for line in lines)) and len(text.split()) <= 12 and not text.endswith("."):
        return TextPart("heading", text, BOLD_DEPTH)
    return TextPart("paragraph", text)
