"""Word documents, with their automatic numbers, tracked changes, footnotes and equations."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from specbound.files.readers.boxes import EMPTY, TICKED
from specbound.files.readers.cover import with_cover_aside
from specbound.files.readers.parts import (
    COMMENT,
    PAGE_BREAK,
    PICTURE,
    Part,
    StyledText,
    TextPart,
    Unread,
    joined,
    paragraph,
    subscript,
    superscript,
)
from specbound.files.readers.tables import own_elements, table

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# These fonts have signs at the places of letters. Word may save such a letter moved into a private range.
_PRIVATE_RANGE = 0xF000
_SYMBOL_FONTS = {
    "Symbol": str.maketrans("£³±´°m®¹»·", "≤≥±×°µ→≠≈•"),
    "Wingdings": str.maketrans("þýxopqr¨", TICKED * 3 + EMPTY * 5),
    "Wingdings 2": str.maketrans("QRST£*0", TICKED * 4 + EMPTY * 3),
}
_PRIVATE_SYMBOLS = {_PRIVATE_RANGE + code: sign for code, sign in _SYMBOL_FONTS["Symbol"].items()}
_SHIFTS = {"superscript": superscript, "subscript": subscript}
_OFF = (None, "0", "false", "off")
_BLANK = "____"
_NOT_FILLED_IN = Unread("A field of the form was never filled in.", "Fill it in, or delete it.")
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


def read(data: bytes, path: Path) -> Iterator[Part]:
    document = docx.Document(io.BytesIO(data))
    related = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values() if not link.is_external}
    reader = _Reader(document, related["numbering"].target_part.element if "numbering" in related else None)
    yield from with_cover_aside(list(reader.parts(document.element.body)))
    for kind in ("footnote", "endnote"):
        if f"{kind}s" in related:
            for note in parse_xml(related[f"{kind}s"].target_part.blob):
                if mark := reader.notes.get((kind, note.get(qn("w:id")))):
                    words = " ".join(part.words for part in reader.parts(note) if isinstance(part, TextPart))
                    yield TextPart("paragraph", f"{mark}: {words}")


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, path: str) -> str | None:
    """The value of a property. One that is there without a value is on."""
    found = None if element is None else element.find("/".join(qn(f"w:{step}") for step in path.split("/")))
    return None if found is None else str(found.get(qn("w:val"), "1"))


class _Reader:
    def __init__(self, document: Any, numbering: Any) -> None:
        self.styles = {style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))}
        definitions = [] if numbering is None else list(numbering)
        self.shared = {one.get(qn("w:abstractNumId")): one for one in definitions if _name(one) == "abstractNum"}
        self.lists = {one.get(qn("w:numId")): one for one in definitions if _name(one) == "num"}
        self.counts: dict[str | None, dict[int, int]] = {}
        self.restarts = {
            (key, int(override.get(qn("w:ilvl")))): int(start)
            for key, own in self.lists.items()
            for override in own.iter(qn("w:lvlOverride"))
            if (start := _value(override, "startOverride"))
        }
        self.notes: dict[tuple[str, str], str] = {}

    def parts(self, container: Any) -> Iterator[Part]:
        for child in container:
            if _is_joined_to_next(child):
                child.getnext()[:0] = [run for run in child if _name(run) != "pPr"]
            elif _name(child) == "p":
                yield from self._paragraph(child)
            elif _name(child) == "tbl":
                yield from self._table(child)
            elif _name(child) == "altChunk":
                yield Unread("An embedded document was not read.", "Open the file in Word, and save it.", "error")
            else:
                yield from self.parts(child)

    def _lineage(self, element: Any, style_path: str) -> list[Any]:
        """An element and the styles that it takes its properties from, the nearest first."""
        lineage, style = [element], self.styles.get(_value(element, style_path))
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self.styles.get(_value(style, "basedOn"))
        return lineage

    def _paragraph(self, element: Any) -> Iterator[Part]:
        lineage, beside = self._lineage(element, "pPr/pStyle"), list[Part]()
        style = (_value(lineage[1], "name") or "").lower() if lineage[1:] else ""
        runs = list(self._runs(element, lineage[1:], beside))
        mark, depth = self._number(lineage) if _value(element, "pPr/rPr/del") is None else ("", 0)
        level = int(_inherited(lineage, "pPr/outlineLvl") or 9) + 1
        words = joined(runs)
        if _BLANK in words and _NOT_FILLED_IN in beside and re.fullmatch(rf"(?:[^:]{{1,40}}:)?(?:{_BLANK}|\W)*", words):
            words = ""
        if _is_on(lineage, "pPr/pageBreakBefore"):
            yield PAGE_BREAK
        if not words or style.startswith(("toc ", "table of figures")):
            pass
        elif style == "title" or (level < 10 and len(words) < 200):
            yield TextPart("heading", f"{mark.strip('-')} {words}", 1 if style == "title" else min(level, 6))
        elif style in ("caption", "subtitle"):
            yield TextPart("aside", words)
        elif mark.startswith("["):
            yield TextPart("paragraph", f"{mark} {words}")
        elif mark:
            indented = re.fullmatch(r"list (?:bullet|number) (\d)", style)
            yield TextPart("item", words, int(indented[1]) - 1 if indented and not depth else depth, mark)
        else:
            yield paragraph(runs)
        yield from beside
        if element.findall(f".//{qn('w:br')}[@{qn('w:type')}='page']") or _value(element, "pPr/sectPr"):
            yield PAGE_BREAK

    def _runs(
        self, element: Any, styles: list[Any], beside: list[Part], is_deleted: bool = False
    ) -> Iterator[StyledText]:
        for child in element:
            if _name(child) == "oMath":
                yield StyledText(_equation(child), is_deleted)
            elif _name(child) == "sdt" and (box := child.find("{*}sdtPr/{*}checkbox")) is not None:
                is_ticked = any(value not in _OFF for one in box.iterfind("{*}checked") for value in one.values())
                yield StyledText(TICKED if is_ticked else EMPTY, is_deleted)
            elif _name(child) == "r" and _is_prompt(child):
                if _NOT_FILLED_IN not in beside:
                    yield StyledText(_BLANK, is_deleted)
                    beside.append(_NOT_FILLED_IN)
            elif _name(child) == "r":
                lineage = [*self._lineage(child, "rPr/rStyle"), *styles]
                words = "".join(self._characters(one, beside) for one in child)
                if "[^" not in words and (shifted := _SHIFTS.get(_inherited(lineage, "rPr/vertAlign") or "")):
                    words = shifted(words)
                is_struck = is_deleted or any(_is_on(lineage, f"rPr/{way}") for way in ("strike", "dstrike", "vanish"))
                yield StyledText(words, is_struck, _is_on(lineage, "rPr/b"))
            elif _name(child) not in ("pPr", "moveFrom", "Fallback", "sdtPr"):
                yield from self._runs(child, styles, beside, is_deleted or _name(child) == "del")

    def _characters(self, element: Any, beside: list[Part]) -> str:
        name = _name(element)
        if name in ("t", "delText"):
            fonts = element.getparent().find("{*}rPr/{*}rFonts")
            words = str(element.text or "").translate(_PRIVATE_SYMBOLS)
            return (
                words.translate(_SYMBOL_FONTS["Symbol"]) if fonts is not None and "Symbol" in fonts.values() else words
            )
        if name == "fldChar" and (box := element.find("{*}ffData/{*}checkBox")) is not None:
            return EMPTY if (_value(box, "checked") or _value(box, "default")) in _OFF else TICKED
        if name == "sym":
            symbols = _SYMBOL_FONTS.get(element.get(qn("w:font")), _SYMBOL_FONTS["Symbol"])
            if (code := int(element.get(qn("w:char"), "0"), 16) % _PRIVATE_RANGE) in symbols:
                return chr(symbols[code])
            beside.append(Unread("A symbol was not read.", "Type it in an ordinary font."))
            return "\N{WHITE MEDIUM SMALL SQUARE}"
        if name in ("footnoteReference", "endnoteReference"):
            key = name.removesuffix("Reference"), element.get(qn("w:id"))
            return self.notes.setdefault(key, f"[^{len(self.notes) + 1}]")
        if name == "commentReference":
            beside.append(COMMENT)
        elif name in ("drawing", "pict", "object", "AlternateContent"):
            drawn = element[0] if name == "AlternateContent" else element
            boxes = [part for box in drawn.iter(qn("w:txbxContent")) for part in self.parts(box)]
            # A few words in a box are the label of a diagram.
            said = [part for part in boxes if not isinstance(part, TextPart) or len(part.words.split()) > 4]
            beside += said if said and len(said) == len(boxes) else [PICTURE, *said]
        return _CHARACTERS.get(name, "")

    def _number(self, lineage: list[Any]) -> tuple[str, int]:
        """The bullet or number that Word shows before a paragraph. One with letters of its own is an id."""
        key, depth = _inherited(lineage, "pPr/numPr/numId"), int(_inherited(lineage, "pPr/numPr/ilvl") or 0)
        if (own := self.lists.get(key)) is None or (shared := self.shared.get(_value(own, "abstractNumId"))) is None:
            return "", 0
        levels = {int(one.get(qn("w:ilvl"))): one for one in [*shared.iter(qn("w:lvl")), *own.iter(qn("w:lvl"))]}
        starts = {at: int(_value(level, "start") or 1) for at, level in levels.items()}
        counts = self.counts.setdefault(_value(own, "abstractNumId"), {})
        counts[depth] = self.restarts.pop((key, depth), counts.get(depth, starts.get(depth, 1) - 1) + 1)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        pattern = _value(levels.get(depth), "lvlText") or ""
        if "%" not in pattern:
            return "-", depth

        def spelled(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            return _spelled(counts.get(at, starts.get(at, 1)), _value(levels.get(at), "numFmt") or "")

        mark = re.sub(r"%(\d)", spelled, pattern).strip()
        if re.search(r"[A-Za-z]", pattern):
            return f"[{mark.strip('[]():. ')}]", depth
        mark += "." if mark.isdigit() else ""
        return mark if re.fullmatch(r"\(?(?:\d+|[a-z])[.)]|\d+(?:\.\d+)+\.?", mark) else "-", depth

    def _table(self, element: Any) -> Iterator[Part]:
        grid: list[list[list[Part]]] = []
        for row in own_elements(element, qn("w:tr")):
            cells: list[list[Part]] = [[] for _ in range(int(_value(row, "trPr/gridBefore") or 0))]
            for cell in own_elements(row, qn("w:tc")):
                goes_on = _value(cell, "tcPr/vMerge") not in (None, "restart") and grid and len(grid[-1]) > len(cells)
                cells.append(grid[-1][len(cells)] if goes_on else list(self.parts(cell)))
                cells += [[] for _ in range(min(int(_value(cell, "tcPr/gridSpan") or 1), 100) - 1)]
            grid.append(cells)
        tops = [part for cell in grid[0] for part in cell if isinstance(part, TextPart)] if grid else []
        yield from table(grid, is_headed={part.shape for part in tops} == {"heading"})


def _is_joined_to_next(element: Any) -> bool:
    """Whether a tracked change deleted the end of a paragraph, and left some of its words."""
    is_cut = _value(element, "pPr/rPr/del") is not None and element.find(".//{*}t") is not None
    return is_cut and element.getnext() is not None and _name(element.getnext()) == "p"


def _is_prompt(run: Any) -> bool:
    """Whether it is what a form shows in a field until someone types there."""
    control = next(run.iterancestors(qn("w:sdt")), None)
    if control is not None:
        return _value(control, "sdtPr/showingPlcHdr") not in _OFF
    return _value(run, "rPr/rStyle") == "PlaceholderText"


def _inherited(lineage: list[Any], path: str) -> str | None:
    return next((value for element in lineage if (value := _value(element, path)) is not None), None)


def _is_on(lineage: list[Any], path: str) -> bool:
    return _inherited(lineage, path) not in _OFF


def _spelled(number: int, style: str) -> str:
    if style.endswith("Letter"):
        spelled = chr(ord("a") + (number - 1) % 26)
    elif style.endswith("Roman"):
        spelled = "x" * (number // 10) + _ROMAN[number % 10]
    else:
        spelled = f"{number:02}" if style == "decimalZero" else str(number)
    return spelled.upper() if style.startswith("upper") else spelled


def _equation(element: Any) -> str:
    """An equation on one line, such as "(a+b)/2" or "10⁶"."""
    name, inner = _name(element), [_equation(child) for child in element if not _name(child).endswith("Pr")]
    words = str(element.text or "") if name == "t" else "".join(inner)
    if name == "f":
        return "/".join(part if part.isalnum() else f"({part})" for part in inner)
    shapes = {"sup": superscript(words), "sub": words and f"_{words}", "d": f"({words})", "rad": f"√({words})"}
    return shapes.get(name, words)
