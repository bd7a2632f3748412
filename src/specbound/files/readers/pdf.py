"""A PDF: page furniture dropped, wrapped lines joined, and headings, bullets, columns and ruled tables found."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException

from specbound.files.grids import Rows, tidy
from specbound.files.readers.parts import PICTURE, Part, Run, Table, Text, Unread, joined, raised
from specbound.program.requirements.vocabulary import grammar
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
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_CONTENTS_ENTRY = re.compile(r"(?:(?:\. ?){6}|……\.*)\s*(?:\d+|[ivx]+)$")

_Box = dict[str, Any]  # What pdfplumber knows of a character or a rule.


@dataclass
class _Line:
    """A line of text, or a whole table."""

    text: str
    page: int
    left: float = 0
    right: float = 0
    bottom: float = 0
    size: float = 0
    bold: bool = False
    in_margin: bool = False
    edge: float = 0  # Where a full line of its column ends, if the page has columns.
    parts: list[Part] = field(default_factory=list)


def read(data: bytes, path: Path) -> Iterator[Part]:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(io.BytesIO(data)) as document:
            if len(document.pages) > MAX_PAGES:
                raise SpecboundError(f"{path} has over {MAX_PAGES:,} pages, which is the limit. Split it.")
            pages = [_page(page) for page in document.pages]
    except PdfminerException as error:
        if isinstance(error.args[0], PDFPasswordIncorrect):
            raise SpecboundError(f"{path} is locked with a password. Save a copy without one.") from None
        raise
    scanned = sum(not lines[0].text and lines[0].page < 0 for lines in pages if lines)
    if not any(pages) or scanned * 2 > len(pages):
        raise SpecboundError(f"{path} is a scanned PDF: its pages hold no text. Run OCR on it (ocrmypdf) first.")
    return _parts(_without_furniture(pages))


def _page(page: Any) -> list[_Line]:
    number, chars = page.page_number, [char for char in page.chars if char["upright"]]
    if not chars:
        unread = Unread(f"Page {number} is a picture, and was not read.", "Run OCR on the file (ocrmypdf).", "error")
        return [_Line("", -number, parts=[unread])] if page.images else []
    rules = [rule for rule in [*page.lines, *page.rects] if rule["height"] < 2 < rule["width"]]
    strikes = [rule for rule in rules[:500] if _mark_struck(rule, chars)]
    tables = []
    for found in page.filter(lambda one: not any(one is rule for rule in strikes)).find_tables():
        rows = tidy([[_cell(chars, box, page) for box in row.cells] for row in found.rows])
        if (
            len(rows) > 1
            and len(rows[0]) > 1
            and sum(bool(cell) for row in rows for cell in row) * 2 > len(rows) * len(rows[0])
        ):
            chars = [char for char in chars if not _within(char, found.bbox)]
            tables.append(_Line("", number, bottom=found.bbox[1], parts=[Table(rows)]))
    lines = _in_reading_order(_rows(chars), page)
    for one in tables:
        lines.insert(next((at for at, line in enumerate(lines) if line.bottom > one.bottom), len(lines)), one)
    if any(image["height"] > page.height / 8 for image in page.images):
        lines.insert(0, _Line("", number, parts=[PICTURE]))
    page.close()
    return lines


def _mark_struck(rule: _Box, chars: list[_Box]) -> bool:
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


def _within(char: _Box, box: tuple[float, ...]) -> bool:
    return bool(
        box[0] <= (char["x0"] + char["x1"]) / 2 < box[2] and box[1] <= char["top"] + char["height"] / 2 < box[3]
    )


def _cell(chars: list[_Box], box: tuple[float, ...] | None, page: Any) -> str:
    lines = [_line(row, page).text for row in _rows([char for char in chars if box and _within(char, box)])]
    return "".join(f"\n- {line[found.end() :]}" if (found := _BULLET.match(line)) else f" {line}" for line in lines)


def _rows(chars: list[_Box]) -> list[list[_Box]]:
    """The characters by line. Raised and lowered ones overlap the line that they belong to."""
    rows: list[list[_Box]] = []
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


def _in_reading_order(rows: list[list[_Box]], page: Any) -> list[_Line]:
    """Where lines of prose stand on both sides of the middle of the page, the left column comes first."""
    middle, lines = page.width / 2, []

    def crosses(row: list[_Box]) -> bool:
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


def _line(row: list[_Box], page: Any) -> _Line:
    marks = [char for char in row if char["text"].strip()]
    size = Counter(round(char["size"], 1) for char in marks).most_common(1)[0][0]
    bottom = next(char["bottom"] for char in marks if round(char["size"], 1) == size)
    runs, right = [], row[0]["x0"]
    for char in row:
        is_raised = char["size"] < size * 0.85 and char["bottom"] < bottom - size * 0.2
        words = raised(char["text"]) if is_raised and not char["text"].isalpha() else char["text"]
        runs.append(Run(" " * (char["x0"] - right > size * 0.15) + words, char.get("struck", False)))
        right = char["x1"]
    return _Line(
        text=" ".join(joined(runs).split()).translate(_LIGATURES),
        page=page.page_number,
        left=marks[0]["x0"],
        right=marks[-1]["x1"],
        bottom=bottom,
        size=size,
        bold=all("bold" in char["fontname"].lower() for char in marks if char["text"].isalpha()),
        in_margin=not _MARGIN < (bottom - page.bbox[1]) / page.height < 1 - _MARGIN,
    )


def _without_furniture(pages: list[list[_Line]]) -> list[_Line]:
    """Drop page numbers, contents entries, and what stands at the same place in the margin of many pages."""

    def shape(line: _Line) -> tuple[str, int]:
        # Only a number that moves with the page is masked: "REQ-7 ... 5 s" and "REQ-9 ... 8 s" are not one footer.
        text = re.sub(r"(?i)\bpage (?:\d+|[ivx]+)\b", "page", line.text)
        return re.sub(r"^\d+\b|\b\d+$", lambda found: str(int(found[0]) - line.page), text), round(line.bottom / 6)

    margins = [line for page in pages for line in page if line.in_margin]
    counts = Counter(key for line in margins for key in {shape(line), (line.text, round(line.bottom / 6))})

    def is_furniture(line: _Line) -> bool:
        seen = max(counts[shape(line)], counts[line.text, round(line.bottom / 6)])
        return line.in_margin and (seen >= max(2, len(pages) / 3) or bool(_PAGE_NUMBER.fullmatch(line.text)))

    return [line for page in pages for line in page if not is_furniture(line) and not _CONTENTS_ENTRY.search(line.text)]


def _parts(lines: list[_Line]) -> Iterator[Part]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    edges = sorted(line.right for line in lines if line.text)
    block: list[_Line] = []
    rows: Rows = []
    indents: list[float] = []
    for line in [*lines, _Line("", 0)]:
        if line.parts and isinstance(line.parts[0], Unread):
            yield from line.parts
            continue
        if block and not (line.text and _continues(block, line, block[-1].edge or edges[len(edges) * 9 // 10])):
            yield _text(block, sizes.most_common(1)[0][0], indents)
            block = []
        more = line.parts[0].rows if line.parts and isinstance(line.parts[0], Table) else []
        # A table goes on over the page, if nothing stands between its halves.
        if rows and not (more and len(more[0]) == len(rows[0])):
            yield Table(rows)
            rows = []
        rows += more
        block += [line] if line.text else []


def _continues(block: list[_Line], line: _Line, edge: float) -> bool:
    before = block[-1]
    ended = before.text.endswith((".", "!", "?", ":"))
    # The author did not break the line if the next word would not have fitted on it.
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    is_full = before.right + next_word > edge
    if _BULLET.match(line.text) or abs(before.size - line.size) > 1.5:
        return False
    if before.page == line.page and line.bottom - before.bottom > line.size * 2.6:
        return False
    if _LABEL.match(line.text):
        # A wrap can leave the figure that ends a sentence at the start of a line.
        is_cut = is_full and not _LABEL.match(block[0].text) and not line.text.startswith("1.")
        awaits = before.text.split()[-1] in grammar("dangling") - {"and", "or"}
        return not ended and not before.bold and bool(re.match(r"\d+\. ", line.text)) and (is_cut or awaits)
    if line.text[0].islower() and not ended and not (before.bold and _LABEL.match(before.text)):
        return True
    is_apart = before.page != line.page or line.bottom - before.bottom > line.size * 1.7
    return is_full and before.bold == line.bold and not (ended and is_apart)


def _text(lines: list[_Line], body_size: float, indents: list[float]) -> Text:
    """`indents` holds where the bullets of the open lists stand."""
    text = lines[0].text
    for line in lines[1:]:
        text += line.text if re.search(r"\w-$", text[-2:]) else f" {line.text}"
    if bullet := _BULLET.match(text):
        indents[:] = [*(left for left in indents if left < lines[0].left - 3), lines[0].left]
        return Text("item", text[bullet.end() :], len(indents) - 1)
    indents.clear()
    is_large = lines[0].size > body_size + 1.5
    if (is_large or all(line.bold for line in lines)) and len(text.split()) <= 12 and not text.endswith("."):
        return Text("heading", text, BOLD_DEPTH)
    return Text("paragraph", text)
