"""HTML and Word documents as Markdown."""

import io
import re
import warnings
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from markdownify import MarkdownConverter

from specbound.files.backlogs import table_text
from specbound.files.grids import tidy
from specbound.files.text import one_line

_WORD_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name^='toc '] => !\np[style-name^='TOC '] => !"
_BOLD_LINE = re.compile(r"^\*\*([^*\n]{1,80}[^*\n.])\*\*$", re.MULTILINE)
_MAX_SPAN = 100


class _Converter(MarkdownConverter):
    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        rows = tidy(self._grid(el))
        return f"\n\n{self._words(el.caption)}\n\n{table_text(rows)}\n\n" if rows else ""

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", ""))
        return f"{text} ({address})" if text and address.startswith("http") and address not in text else text

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def _grid(self, table: Tag) -> list[list[str]]:
        """Cells by position. One merged downwards is repeated, as it applies to each of its rows."""
        rows = table.find_all("tr")
        grid: list[dict[int, str]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column = 0
            for cell in row.find_all(["td", "th"], recursive=False):
                while column in grid[at]:
                    column += 1
                words, width = self._words(cell), _span(cell, "colspan")
                for covered in grid[at : at + _span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(range(column, column + width), "") | {column: words})
        return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]

    def _words(self, cell: Tag | None) -> str:
        if cell is None:
            return ""
        text = "".join(self.process_element(child, parent_tags=set()) for child in cell.children)  # type: ignore[attr-defined]
        return re.sub(r"\*\*|^#+ ", "", text, flags=re.MULTILINE).strip()


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, ""))
    return min(int(value), _MAX_SPAN) or 1 if value.isdecimal() else 1


def html_text(html: str | bytes) -> str:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns when a page looks like XML or like a file name.
        page = BeautifulSoup(html, "lxml")
    for unseen in page.select("head, script, style, template, nav, [hidden]"):
        unseen.extract()
    for table in page.find_all("table"):
        if table.find("table") or len(table.find_all(["td", "th"])) == len(table.find_all("tr")):
            _unwrap_layout(table)
    for words in page.find_all(string=True):
        if type(words) is NavigableString and not words.find_parent("pre"):
            words.replace_with(re.sub(r"\s+", " ", words))
    converter = _Converter(
        heading_style="atx", bullets="-", strip=["i", "em"], escape_asterisks=False, escape_underscores=False
    )
    text = re.sub(r"^ (?=\S)| +$|\*{4}", "", converter.convert_soup(page), flags=re.MULTILINE)
    text = _BOLD_LINE.sub(lambda line: f"#### {one_line(line[1])}", text)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\*\*([^*]+)\*\*", r"\1", text)).strip()


def _unwrap_layout(table: Tag) -> None:
    """A table that holds tables, or has one column, only places text on the page."""
    for part in table.find_all(["thead", "tbody", "tfoot", "tr", "td", "th"]):
        if part.find_parent("table") is table:
            part.name = "div"
    table.name = "div"


def word_text(data: bytes) -> str:
    import mammoth

    converted = mammoth.convert_to_html(io.BytesIO(data), style_map=_WORD_STYLES, convert_image=lambda image: [])
    return html_text(converted.value)
