"""Small pieces of Markdown, in which a user's or a model's words stay words."""

import re
from collections.abc import Iterable, Sequence

from specbound.metrics.checking import check
from specbound.metrics.text.blocks import markdown_parser
from specbound.metrics.text.citations import with_markers_as
from specbound.metrics.text.document import Document
from specbound.signatures.contract import Contract

_MARKUP = re.compile(r"[|`*]|<(?=[A-Za-z/!?])|\](?=\()|^[#>+-]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LIVE = re.compile(r"<(?!br ?/?>)(?=[A-Za-z/!?])|!(?=\[)")
_LIVE_TOKENS = ("html_block", "html_inline", "image")
_LOCK_CODES = ("forbidden-term", "term-not-allowed", "forbidden-content", "secret")
_PARSER = markdown_parser()


def _visible(text: str) -> str:
    """A control character would act on a terminal, so it is written out."""
    return _CONTROL.sub(lambda mark: mark[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def inline(text: str) -> str:
    """One line that can open no tag, link, table cell or block."""
    return _MARKUP.sub(lambda mark: "\\" + mark[0], _visible(" ".join(text.split())).replace("\\", "\\\\"))


def inert(markdown: str) -> str:
    """A model's Markdown, in which a tag or an image is only text. Code blocks stay as they are."""
    lines = _visible(markdown).split("\n")
    while any(map(_LIVE.search, lines)):
        before = list(lines)
        for token in _PARSER.parse("\n".join(lines)):
            if token.map and any(one.type in _LIVE_TOKENS for one in [token, *(token.children or [])]):
                for number in range(*token.map):
                    lines[number] = _LIVE.sub(lambda mark: f"&#{ord(mark[0])};", lines[number])
        # A fence that a tag hid may have come to light, and put other lines outside code.
        if lines == before:
            break
    return "\n".join(lines)


def quoted(text: str, contract: Contract) -> str:
    """Words from the record. The lock holds in them too, and a `[1]` of their own is no citation of ours."""
    text = " ".join(text.split())
    lock = contract.model_copy(update={"required_sections": [], "response_format": None, "json_schema": None})
    broken = check(text, lock, select=_LOCK_CODES, rendered=[(0, len(text))], meaning=False).errors
    hidden = {place for one in broken for place in range(one.start, one.end)}
    masked = re.sub("\0+", "(withheld)", "".join("\0" if place in hidden else mark for place, mark in enumerate(text)))
    return inline(with_markers_as(masked, lambda marker: f"({marker[1:-1]})"))


def with_citation(sentence: str, marker: str) -> str:
    return re.sub(r"[.!?:;]?\s*\|?\s*\Z", lambda close: f" {marker}{close[0]}", sentence, count=1)


def unformatted(text: str) -> str:
    """What a Markdown formatter leaves alone: not spacing, escapes, a table's rule, bullets or emphasis."""
    return re.sub(r"(?m)^\s*(?:[-+]|\d+[.)])\s|^[\s|:-]+$|[\s*_\\]", "", text)


def listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty when there are no rows."""
    body = [f"| {' | '.join(cells)} |" for cells in rows]
    return "\n".join([f"| {' | '.join(columns)} |", "|" + "---|" * len(columns), *body]) if body else ""


def under_heading(body: str, title: str, level: int) -> str:
    """A model's section without the heading that it echoed, and with its own headings below that level."""
    body = body.strip()
    if ("```" in body or "~~~" in body) and (last := _PARSER.parse(f"{body}\n\n.")[-1]).type == "fence":
        body = f"{body}\n{last.markup}"  # Left open, it would take in the sections after it.
    # With no heading to move, only the opening needs parsing.
    document = Document(body if "#" in body else "\n".join(body.split("\n")[:3]))
    echo = next((section for section in document.sections_named(title) if section.start == 0), None)
    if echo:
        return under_heading(body[echo.body_start :], title, level)
    hashed = [section for section in document.sections if body.startswith("#", section.start)]
    if deeper := max(0, level + 1 - min((section.level for section in hashed), default=level + 1)):
        for section in reversed(hashed):
            body = body[: section.start] + "#" * min(deeper, 6 - section.level) + body[section.start :]
    return body
