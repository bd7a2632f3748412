"""A document as HTML, with its citations as links and a record of which section cites what."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from specbound.metrics.text.citations import cited, with_markers_as
from specbound.report.diagram import Diagram, lay_out


@dataclass(frozen=True)
class Link:
    anchor: str
    label: str


@dataclass
class Document:
    """`citing` maps each evidence number to the sections whose own text cites it."""

    html: Markup
    citing: dict[int, list[Link]] = field(default_factory=dict)


def render_document(
    text: str, links: Mapping[int, Link], by_code: Sequence[tuple[int, int]], draw: Callable[[Diagram, str], str]
) -> Document:
    """`by_code` holds the spans that code wrote, such as the trace table, which cite everything and use nothing."""
    # Raw HTML stays text, an image would be fetched, and a "[1]: ..." line would vanish.
    parser = (
        MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["image", "reference"])
    )
    tokens = parser.parse(text)
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    coded_lines = {
        line
        for start, end in by_code
        for line in range(bisect_right(line_starts, start) - 1, bisect_right(line_starts, end - 1))
    }
    citing: dict[int, dict[Link, None]] = defaultdict(dict)
    section = Link("document", "Opening")
    for index, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"  # Under the page's own two levels.
        if token.type == "heading_open":
            words = "".join(child.content for child in tokens[index + 1].children or [])
            section = Link(f"section-{index}", words)
            token.attrSet("id", section.anchor)
        elif token.type == "fence" and token.info.strip() == "mermaid" and (diagram := lay_out(token.content)):
            token.type, token.content = "html_block", draw(diagram, token.content)
        elif token.type == "inline":
            numbers = _link_citations(token, links)
            if token.map and token.map[0] not in coded_lines:
                for number in numbers:
                    citing[number][section] = None
    env: dict[str, Any] = {}
    html = parser.renderer.render(tokens, parser.options, env)
    html = html.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
    return Document(Markup(html), {number: list(sections) for number, sections in citing.items()})


def _link_citations(inline: Token, links: Mapping[int, Link]) -> list[int]:
    numbers = []

    def linked(digits: re.Match[str]) -> str:
        if not (link := links.get(int(digits[0]))):
            return digits[0]
        return Markup('<a href="#{}" title="{}">{}</a>').format(link.anchor, link.label, digits[0])

    def marker(typed: str) -> str:
        return '<span class="cite">' + re.sub(r"(?<![#\d])\d+", linked, typed) + "</span>"

    for child in inline.children or []:
        if child.type == "text":
            numbers += sorted(cited(child.content) & links.keys())
            child.type, child.content = "html_inline", with_markers_as(str(escape(child.content)), marker)
    return numbers
