"""HTML as a reader sees it, without the menus and footers of the site around it."""

import re
from collections.abc import Iterator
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
    joined,
    paragraph,
    subscript,
    superscript,
    table,
)
from specbound.files.text import decode
from specbound.metrics.text.rules import listed
from specbound.program.reading.structure import DEMAND

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "button", "select", "svg", "iframe"}
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar"}
_BOILERPLATE_NAME = re.compile(
    r"(?i)breadcrumb|navbar|navigation|sidebar|footer|cookie|metadata|editsection|headerlink|catlinks|sitesub"
    r"|(?<![a-z])(?:toc|jump|skip|meta|byline)(?![a-z])|(?<!\S)(?:site-|page-|top-?)?(?:header|bar|menu|nav)(?!\S)"
)
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_STYLE_RULE = re.compile(r"([^{}]*+)\{([^{}]*+)\}")
_ICONS = {"tick": "Yes", "check": "Yes", "error": "No", "cross": "No"}
_MAX_SPAN = 100
_LONGEST_BOILERPLATE = 5_000


def read(data: bytes, path: Path) -> Iterator[Part]:
    declared = re.search(rb"""(?i)<(?:meta|\?xml)[^>]*(?:charset|encoding)=["']?([\w-]+)""", data[:4096])
    return page_parts(decode(data, path, declared[1].decode() if declared else None))


def page_parts(html: str) -> Iterator[Part]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = lxml.html.document_fromstring(html.encode(), parser)
    return _Page(page).blocks(page, StyledText(""), 0)


class _Page:
    def __init__(self, page: Any) -> None:
        # Google Docs and Word put every style in a class.
        sheets = " ".join(sheet.text or "" for sheet in page.iter("style"))
        self.classes: dict[str, str] = {}
        for selectors, rule in _STYLE_RULE.findall(re.sub(r"@media[^{]*\{(?:[^{}]*+\{[^{}]*+\})*+", "", sheets)):
            for named in filter(None, (re.fullmatch(r"\w*\.([\w-]+)", one.strip()) for one in selectors.split(","))):
                self.classes[named[1]] = f"{self.classes.get(named[1], '')};{rule}"

    def blocks(self, element: Any, style: StyledText, depth: int) -> Iterator[Part]:
        runs: list[StyledText] = []
        for piece in self._content(element, style, depth):
            if isinstance(piece, StyledText):
                runs.append(piece)
                continue
            if not isinstance(piece, Unread):
                yield from _paragraphs(runs)
                runs = []
            yield piece
        yield from _paragraphs(runs)

    def _content(self, element: Any, style: StyledText, depth: int) -> Iterator[StyledText | Part]:
        yield style._replace(words=re.sub(r"\s+", " ", element.text or ""))
        for child in element:
            yield from self._element(child, style, depth)
            yield style._replace(words=re.sub(r"\s+", " ", child.tail or ""))

    def _element(self, element: Any, style: StyledText, depth: int) -> Iterator[StyledText | Part]:
        tag, classes = element.tag, element.get("class", "")
        css = element.get("style", "") + "".join(self.classes.get(name, "") for name in classes.split())
        if tag in _UNSEEN or _is_boilerplate(element):
            return
        is_hidden = element.get("hidden") is not None or bool(_HIDDEN.search(css))
        if is_hidden and not DEMAND.search(element.text_content()):
            return
        is_struck = is_hidden or tag in ("s", "del", "strike") or "line-through" in css
        is_bold = tag in ("b", "strong") or bool(re.search(r"font-weight\s*:\s*(?:bold|[6-9]00)", css))
        style = StyledText("", style.struck or is_struck, style.bold or is_bold)
        if element.get("role") == "doc-endnotes" or {"footnotes", "references"} & set(classes.split()):
            yield TextPart("heading", "Footnotes", 2)
        if tag == "br":
            yield style._replace(words="\n")
        elif tag in ("img", "input"):
            yield _picture(element, style)
        elif tag in ("sup", "sub") or re.search(r"vertical-align\s*:\s*su(?:per|b)", css):
            yield style._replace(words=_shifted(element, is_raised=tag == "sup" or "super" in css))
        elif tag == "table":
            yield from self._table(element, style)
        elif tag in ("ul", "ol"):
            yield from self._list(element, style, depth)
        elif tag == "pre":
            is_prose = element.find("code") is None and DEMAND.search(element.text_content())
            yield TextPart("paragraph" if is_prose else "aside", element.text_content())
        elif re.fullmatch(r"h[1-6]", tag):
            words = (part.words for part in self.blocks(element, style, 0) if isinstance(part, TextPart))
            yield TextPart("heading", " ".join(words), int(tag[1]))
        elif tag in listed("structure", "block_tags"):
            yield TextPart("paragraph", "")
            yield from self.blocks(element, style, depth)
        else:
            yield from self._content(element, style, depth)
            address = element.get("href", "") if tag == "a" else ""
            if address.startswith("http") and (words := element.text_content().strip()) and words not in address:
                yield style._replace(words=f" ({address})")

    def _list(self, element: Any, style: StyledText, depth: int) -> Iterator[Part]:
        start = element.get("start", "")
        number = int(start) if start.isdecimal() else 1
        for child in element:
            is_first = child.tag == "li"
            for part in self._element(child, style, depth + 1):
                if isinstance(part, TextPart) and part.words and part.shape in ("paragraph", "heading"):
                    mark = " " if not is_first else f"{number}." if element.tag == "ol" else "-"
                    part, is_first = TextPart("item", part.words, depth, mark), False
                if not isinstance(part, StyledText):
                    yield part
            if child.tag == "li":
                number += 1

    def _table(self, element: Any, style: StyledText) -> Iterator[Part]:
        """Cells by position. One merged downwards is repeated, as it applies to each of its rows."""
        rows = element.xpath("tr | */tr")
        grid: list[dict[int, list[Part]]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column = 0
            is_struck = (
                "line-through" in row.get("style", "")
                or row.get("hidden") is not None
                or bool(_HIDDEN.search(row.get("style", "")))
            )
            for cell in row.xpath("td | th"):
                while column in grid[at]:
                    column += 1
                found = self._element(cell, style._replace(struck=style.struck or is_struck), 0)
                parts = [part for part in found if not isinstance(part, StyledText)]
                for covered in grid[at : at + _span(cell, "rowspan")]:
                    covered.update({column + step: [] if step else parts for step in range(_span(cell, "colspan"))})
        for caption in element.findall("caption"):
            yield from self.blocks(caption, style, 0)
        cells = [[row.get(column, []) for column in range(max(row, default=-1) + 1)] for row in grid]
        yield from table(cells, True if rows and not rows[0].xpath("td") else None)


def _paragraphs(runs: list[StyledText]) -> Iterator[TextPart]:
    if joined(runs):
        yield paragraph(runs)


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
    """An icon says yes or no, or stands for its emoji."""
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


def _shifted(element: Any, is_raised: bool) -> str:
    """A superscript that links to a note is the mark of that note."""
    words = str(element.text_content())
    if element.xpath("(.//a | ancestor::a)[contains(@href, '#')]") or re.fullmatch(r"\[\w+\]", words.strip()):
        return f"[^{re.sub(r'[^0-9a-z]', '', words)[:20] or 'note'}]"
    return superscript(words) if is_raised else subscript(words)


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "")
    return min(int(value), _MAX_SPAN) or 1 if value.isdecimal() else 1
