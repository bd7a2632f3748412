"""A document as HTML, with its citations as links and a record of which section cites what."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup, escape

from specbound.metrics.text.blocks import line_starts, markdown_parser
from specbound.metrics.text.citations import cited, with_markers_as
from specbound.metrics.text.references import References
from specbound.report.diagram import Diagram, lay_out


@dataclass(frozen=True)
class Link:
    anchor: str
    label: str


@dataclass
class RenderedDocument:
    """A document's HTML. `citing` maps each evidence number to the sections whose own text cites it."""

    html: Markup
    citing: dict[int, list[Link]] = field(default_factory=dict)


def render_document(
    text: str,
    links: Mapping[int, Link],
    ids: Mapping[str, int],
    by_code: Sequence[tuple[int, int]],
    draw: Callable[[Diagram, str], str],
) -> RenderedDocument:
    """Render Markdown as HTML.

    `ids` gives the number of each source that is cited by id. `by_code` holds the spans that code wrote.
    """
    # Raw HTML stays text, an image would be fetched, and a "[1]: ..." line would vanish.
    parser = markdown_parser(html=False).enable("strikethrough").disable(["image", "reference"])
    tokens = parser.parse(text)
    starts = line_starts(text)
    coded_lines = {
        line for start, end in by_code for line in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
    }
    citing: dict[int, dict[Link, None]] = defaultdict(dict)
    section, references = Link("document", "Opening"), References(ids)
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
            numbers = _link_citations(token, links, ids, references)
            if token.map and token.map[0] not in coded_lines:
                for number in numbers:
                    citing[number][section] = None
    env: dict[str, Any] = {}
    html = parser.renderer.render(tokens, parser.options, env)
    html = html.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
    return RenderedDocument(Markup(html), {number: list(sections) for number, sections in citing.items()})


def _link_citations(
    inline: Token, links: Mapping[int, Link], ids: Mapping[str, int], references: References
) -> list[int]:
    numbers = []

    def linked(number: int, typed: str) -> str:
        if not (link := links.get(number)):
            return str(escape(typed))
        return str(Markup('<a href="#{}" title="{}">{}</a>').format(link.anchor, link.label, typed))

    def marker(typed: str) -> str:
        return '<span class="cite">' + re.sub(r"(?<![#\d])\d+", lambda n: linked(int(n[0]), n[0]), typed) + "</span>"

    for child in (child for child in inline.children or [] if child.type == "text"):
        text, html, position = child.content, "", 0
        numbers += sorted(cited(text) & links.keys())
        for found in references.find(text):
            # "S3" is a product too, so only brackets make it a citation.
            if found.ids and ("-" in found.ids[0] or text[found.start - 1 : found.start] == "["):
                numbers += [ids[id_] for id_ in found.ids]
                html += with_markers_as(str(escape(text[position : found.start])), marker)
                html, position = html + linked(ids[found.ids[0]], text[found.start : found.end]), found.end
        child.type, child.content = "html_inline", html + with_markers_as(str(escape(text[position:])), marker)
    return numbers
