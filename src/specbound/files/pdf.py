"""A PDF as Markdown: page furniture dropped, wrapped lines joined, headings and bullets marked."""

import io
import logging
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTFigure, LTPage, LTTextLine
from pdfminer.pdfdocument import PDFPasswordIncorrect

from specbound.files.text import one_line
from specbound.signatures.errors import SpecboundError

_MARGIN = 0.12  # The share of a page's height, at the top and at the bottom, where headers and footers stand.
_BULLET = re.compile(r"(?:[•·●○◦▪■□➢✓\ue000-\uf8ff]|\(cid:\d+\)|[-–*](?= )|o(?= [A-Z]))\s*")
_LABEL = re.compile(r"\d+(?:\.\d+)+\.? [A-Z]|\d{1,3}[a-z]?[.)] |\(?[a-z]\) |[A-Z][A-Za-z]{0,7}[-_]?\d[\d.]*:")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*(?:\d+|[ivx]+)[-– ]*(?:(?:of|/) ?\d+)?", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_CONTENTS_ENTRY = re.compile(r"(?:(?:\. ?){6}|……\.*)\s*(?:\d+|[ivx]+)$")


@dataclass
class _Line:
    text: str
    page: int
    left: float
    right: float
    bottom: float
    size: float
    bold: bool
    in_margin: bool


def pdf_text(data: bytes, path: Path) -> str:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    # A wide character margin keeps an id on one line with its text, across a tab stop.
    layout = LAParams(char_margin=50, boxes_flow=None, all_texts=True)
    pages, scanned = [], []
    try:
        for number, page in enumerate(extract_pages(io.BytesIO(data), laparams=layout), 1):
            pages.append(_lines(page, number))
            if not pages[-1] and any(isinstance(part, LTFigure) for part in page):
                scanned.append(number)
    except PDFPasswordIncorrect:
        raise SpecboundError(f"{path} is locked with a password. Save a copy without one.") from None
    if not any(pages) or len(scanned) * 2 > len(pages):
        raise SpecboundError(f"{path} is a scanned PDF: its pages hold no text. Run OCR on it (ocrmypdf) first.")
    notes = [f"> Page {number} is a picture, and was not read." for number in scanned]
    return "\n\n".join([*_blocks(_without_furniture(pages)), *notes])


def _text_lines(part: object) -> list[LTTextLine]:
    if isinstance(part, LTTextLine):
        return [part] if part.get_text().strip() else []
    return [line for child in part for line in _text_lines(child)] if isinstance(part, LTContainer) else []


def _lines(page: LTPage, number: int) -> list[_Line]:
    rows: list[list[LTTextLine]] = []
    for piece in sorted(_text_lines(page), key=lambda piece: -piece.y0):
        if rows and rows[-1][0].y0 - piece.y0 < piece.height * 0.4:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = []
    for row in rows:
        row.sort(key=lambda piece: piece.x0)
        marks = [mark for piece in row for mark in piece if isinstance(mark, LTChar) and mark.get_text().strip()]
        line = _Line(
            text=one_line(" ".join(piece.get_text() for piece in row)).translate(_LIGATURES),
            page=number,
            left=marks[0].x0,
            right=marks[-1].x1,
            bottom=row[-1].y0,
            size=Counter(round(mark.size, 1) for mark in marks).most_common(1)[0][0],
            bold=all("bold" in mark.fontname.lower() for mark in marks if mark.get_text().isalpha()),
            in_margin=not _MARGIN < (row[0].y0 - page.y0) / page.height < 1 - _MARGIN,
        )
        lines.append(line)
    return lines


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


def _blocks(lines: list[_Line]) -> list[str]:
    if not lines:
        return []
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    edge = sorted(line.right for line in lines)[len(lines) * 9 // 10]
    starts = [0]
    for before, line in pairwise(lines):
        starts.append(starts[-1] + (not _continues(before, line, edge)))
    groups = groupby(zip(starts, lines, strict=True), key=lambda pair: pair[0])
    return [_block([line for _, line in group], body_size) for _, group in groups]


def _continues(before: _Line, line: _Line, edge: float) -> bool:
    if _BULLET.match(line.text) or _LABEL.match(line.text) or abs(before.size - line.size) > 1.5:
        return False
    if before.page == line.page and before.bottom - line.bottom > line.size * 2.6:
        return False
    ended = before.text.endswith((".", "!", "?", ":"))
    if line.text[0].islower() and not ended and not (before.bold and _LABEL.match(before.text)):
        return True
    if before.bold != line.bold or (
        ended and (before.page != line.page or before.bottom - line.bottom > line.size * 1.7)
    ):
        return False
    # The author did not break the line if the next word would not have fitted on it.
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    return before.right + next_word > edge


def _block(lines: list[_Line], body_size: float) -> str:
    text = lines[0].text
    for line in lines[1:]:
        text += line.text if re.search(r"\w-$", text[-2:]) else f" {line.text}"
    if bullet := _BULLET.match(text):
        return f"- {text[bullet.end() :]}"
    stands_out = lines[0].size > body_size + 1.5 or all(line.bold for line in lines)
    if stands_out and len(text.split()) <= 12 and not text.endswith("."):
        return f"{'#' * min(2 + text.split()[0].rstrip('.').count('.'), 6)} {text}"
    return text
