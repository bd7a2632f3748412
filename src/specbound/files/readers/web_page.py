"""HTML as a reader sees it, without the menus and footers of the site around it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import lxml.html

from specbound.files.readers.boxes import EMPTY, TICKED
from specbound.files.readers.parts import (
    PICTURE,
    Part,
    StyledText,
    TextPart,
    Unread,
    paragraph,
    subscript,
    superscript,
)
from specbound.files.readers.tables import own_elements, table
from specbound.files.text import decode
from specbound.metrics.text.rules import listed
from specbound.program.reading.structure import DEMAND

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "button", "select", "svg", "iframe", "annotation"}
_FORM_BLOCKS = {"form", "fieldset", "legend", "address"}
_MATH_SIGNS = {"msup": "^", "mfrac": "/"}
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_BOILERPLATE_NAME = re.compile(
    r"(?i)breadcrumb|navbar|navigation|sidebar|footer|cookie|metadata|editsection|headerlink|catlinks|sitesub"
    r"|(?<![a-z])(?:toc|jump|skip|meta|byline)(?![a-z])|(?<!\S)(?:site-|page-|top-?)?(?:header|bar|menu|nav)(?!\S)"
)
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
_STYLE_RULE = re.compile(r"([^{}]*+)\{([^{}]*+)\}")
_ICONS = {"tick": "Yes", "check": "Yes", "error": "No", "cross": "No"}
_MAX_SPAN = 100
_LONGEST_BOILERPLATE = 5_000
_Pieces = Iterable[StyledText | Part]


def read(data: bytes, path: Path) -> Iterator[Part]:
    declared = re.search(rb"""(?i)<(?:meta|\?xml)[^>]*(?:charset|encoding)=["']?([\w-]+)""", data[:4096])
    return page_parts(decode(data, path, declared[1].decode() if declared else None))


def page_parts(html: str) -> Iterator[Part]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows the end of a page, such as a quoted email, and the parser would drop it.
    page = lxml.html.document_fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", html).encode(), parser)
    return _in_paragraphs(_Page(page).content(page, StyledText(""), 0))


class _Page:
    """Walks the elements. `style` is what an element takes from those around it, and `depth` the lists it is in."""

    def __init__(self, page: Any) -> None:
        # Google Docs and Word put every style in a class.
        sheets = " ".join(sheet.text or "" for sheet in page.iter("style"))
        self.rules: dict[str, str] = {}
        for selectors, rule in _STYLE_RULE.findall(re.sub(r"@media[^{]*\{(?:[^{}]*+\{[^{}]*+\})*+", "", sheets)):
            for named in filter(None, (re.fullmatch(r"\w*\.([\w-]+)", one.strip()) for one in selectors.split(","))):
                self.rules[named[1]] = f"{self.rules.get(named[1], '')};{rule}"
        self.preformatted = set(page.xpath("//pre/descendant-or-self::*"))
        self.marks = {item: f"{number}." for one in page.iter("ol") for item, number in _numbered_items(one)}

    def content(self, element: Any, style: StyledText, depth: int) -> _Pieces:
        spaces = r"[^\S\n]+" if element in self.preformatted else r"\s+"
        yield style._replace(words=re.sub(spaces, " ", element.text or ""))
        for child in element:
            yield from self._element(child, style, depth)
            sign = _MATH_SIGNS.get(element.tag) if child.getnext() is not None else None
            yield style._replace(words=sign or re.sub(spaces, " ", child.tail or ""))

    def _css(self, element: Any) -> str:
        own = "display:none" if element.get("hidden") is not None else str(element.get("style", ""))
        return own + "".join(self.rules.get(name, "") for name in element.classes)

    def _styled(self, element: Any, style: StyledText) -> StyledText:
        tag, css = element.tag, self._css(element)
        is_struck = tag in ("s", "del", "strike") or "line-through" in css or bool(_HIDDEN.search(css))
        is_bold = tag in ("b", "strong") or bool(_BOLD.search(css))
        return StyledText("", style.struck or is_struck, style.bold or is_bold)

    def _element(self, element: Any, style: StyledText, depth: int) -> _Pieces:
        tag, css, style = element.tag, self._css(element), self._styled(element, style)
        is_hidden_control = _HIDDEN.search(css) and not DEMAND.search(element.text_content())
        if tag in _UNSEEN or is_hidden_control or _is_boilerplate(element):
            return
        if element.get("role") == "doc-endnotes" or {"footnotes", "references"} & set(element.classes):
            yield TextPart("heading", "Footnotes", 2)
        inside = self.content(element, style, depth + 1 if tag in ("ul", "ol") else depth)
        if tag == "br":
            yield style._replace(words="\n")
        elif tag in ("img", "input"):
            yield _picture(element, style)
        elif tag in ("sup", "sub") or re.search(r"vertical-align\s*:\s*su(?:per|b)", css):
            yield from _shifted(element, inside, style, is_raised=tag == "sup" or "super" in css)
        elif tag == "table":
            yield from self._table(element, style)
        elif tag == "li":
            yield from _as_item(_in_paragraphs(inside), max(depth - 1, 0), self.marks.get(element, "-"))
        elif tag == "pre":
            is_prose = element.find("code") is None and DEMAND.search(element.text_content())
            yield TextPart("paragraph" if is_prose else "aside", _words(inside, "\n"))
        elif re.fullmatch(r"h[1-6]", tag):
            yield TextPart("heading", _words(inside, " "), int(tag[1]))
        elif tag in listed("structure", "block_tags") or tag in _FORM_BLOCKS:
            yield from _in_paragraphs(inside)
        else:
            yield from inside
            address = element.get("href", "") if tag == "a" else ""
            if address.startswith("http") and (words := element.text_content().strip()) and words not in address:
                yield style._replace(words=f" ({address})")

    def _table(self, element: Any, style: StyledText) -> Iterator[Part]:
        """Cells by position. One merged downwards is repeated, as it applies to each of its rows."""
        rows = list(own_elements(element, "tr"))
        grid: list[dict[int, list[Part]]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column, of_row = 0, self._styled(row, self._styled(row.getparent(), style))
            for cell in own_elements(row, "td", "th"):
                while column in grid[at]:
                    column += 1
                parts = list(_in_paragraphs(self._element(cell, of_row, 0)))
                height, width = (min(_whole_number(cell, name), _MAX_SPAN) or 1 for name in ("rowspan", "colspan"))
                for covered in grid[at : at + height]:
                    covered.update({column + step: [] if step else parts for step in range(width)})
        # A browser shows the caption, and whatever else stands in no cell, above the table.
        yield from _in_paragraphs(self._outside_cells(element, style))
        cells = [[row.get(column, []) for column in range(max(row, default=-1) + 1)] for row in grid]
        yield from table(cells, is_headed=bool(rows) and not rows[0].xpath("td"))

    def _outside_cells(self, element: Any, style: StyledText) -> _Pieces:
        yield style._replace(words=re.sub(r"\s+", " ", element.text or ""))
        for child in element:
            if child.tag == "tr" or (child.tag not in ("td", "th", "table") and child.xpath(".//td | .//th")):
                yield from self._outside_cells(child, self._styled(child, style))
            elif child.tag not in ("td", "th"):
                yield from self._element(child, style, 0)
            yield style._replace(words=re.sub(r"\s+", " ", child.tail or ""))


def _in_paragraphs(pieces: _Pieces) -> Iterator[Part]:
    """Gather the words between two blocks into a paragraph, which may be empty."""
    runs: list[StyledText] = []
    for piece in pieces:
        if isinstance(piece, StyledText):
            runs.append(piece)
        elif isinstance(piece, Unread):
            yield piece
        else:
            yield from (paragraph(runs), piece) if runs else [piece]
            runs = []
    yield paragraph(runs)


def _words(pieces: _Pieces, joint: str) -> str:
    return joint.join(part.words for part in _in_paragraphs(pieces) if isinstance(part, TextPart))


def _as_item(parts: Iterable[Part], depth: int, mark: str) -> Iterator[Part]:
    """Make paragraphs a list item: the first has its mark, and the others are indented under it."""
    for part in parts:
        if isinstance(part, TextPart) and part.words and part.shape in ("paragraph", "heading"):
            part, mark = TextPart("item", part.words, depth, mark), " "
        yield part


def _is_boilerplate(element: Any) -> bool:
    """What the page marks as such, or a row of short links, unless it holds the content or asks for something."""
    names = f"{element.get('id', '')} {element.get('class', '')}"
    is_beside = element.tag in ("header", "aside") and element.xpath("../main | ../article")
    is_named = (
        is_beside
        or element.tag == "footer"
        or element.get("role") in _BOILERPLATE_ROLES
        or _BOILERPLATE_NAME.search(names)
    )
    if not (is_named or _is_menu(element)) or re.fullmatch(r"html|body|h\d", element.tag):
        return False
    words = element.text_content()
    is_content = element.xpath(".//h1 | .//main | .//article") or re.search(r"\b(?:shall|must|should)\b", words)
    return not is_content and len(words) < _LONGEST_BOILERPLATE


def _is_menu(element: Any) -> bool:
    links = element.findall(".//a[@href]") if element.tag in ("ul", "ol", "table", "p") else []
    if len(links) < 3 or re.search(r"[^\W\d]", "".join(element.xpath(".//text()[not(ancestor::a)]"))):
        return False
    return all(link.get("href").startswith("#") or len(link.text_content().split()) <= 3 for link in links)


def _picture(element: Any, style: StyledText) -> StyledText | Unread:
    """Read a box, an icon that says yes or no, or an emoji. Any other picture is not read."""
    if element.tag == "input":
        # In a list of tasks a tick means done, and not chosen.
        is_task = element.xpath("ancestor-or-self::*[contains(@class, 'task') or contains(@class, 'to-do')]")
        is_option = element.get("type") in ("checkbox", "radio") and not is_task and element.get("disabled") is None
        is_box = is_option or (element.get("type") == "checkbox" and element.getparent().tag == "td")
        return style._replace(words="" if not is_box else EMPTY if element.get("checked") is None else TICKED)
    name = element.get("alt", "")
    if icon := _ICONS.get(name.strip("():_ ").lower().removesuffix(" mark")):
        return style._replace(words=icon)
    if re.search(r"emoji|emoticon|icon|logo|avatar", f"{element.get('class', '')} {element.get('src', '')[:200]}"):
        return style._replace(words=name if len(name) <= 2 else "")
    return PICTURE


def _shifted(element: Any, inside: _Pieces, style: StyledText, is_raised: bool) -> _Pieces:
    """Raise or lower the words. If they link to a note, they are its mark."""
    words, shift = element.text_content(), superscript if is_raised else subscript
    if element.xpath("(.//a | ancestor::a)[contains(@href, '#')]") or re.fullmatch(r"\[\w+\]", words.strip()):
        return [style._replace(words=f"[^{re.sub(r'[^0-9a-z]', '', words)[:20] or 'note'}]")]
    return (run._replace(words=shift(run.words)) if isinstance(run, StyledText) else run for run in inside)


def _numbered_items(numbered: Any) -> Iterator[tuple[Any, int]]:
    number = _whole_number(numbered, "start") - 1
    for item in numbered.iterchildren("li"):
        yield item, (number := _whole_number(item, "value", number + 1))


def _whole_number(element: Any, attribute: str, default: int = 1) -> int:
    value = element.get(attribute, "")
    return int(value) if value.isdecimal() else default
