"""Small pieces of Markdown, in which a user's or a model's words stay words."""

import re
from collections.abc import Iterable, Sequence

from specbound.metrics.checking import check, parse
from specbound.program.writing.draft import Key, Line
from specbound.signatures.contract import Contract

CITATION = re.compile(r"\[(\d+(?:\s*,\s*\d+)*)\]")
_MARKUP = re.compile(r"[|`*]|<(?=[A-Za-z/!?])|\](?=\()|^[#>+-]")
_CLOSING = re.compile(r"[.!?。]*\s*\Z")
_LOCK_CODES = ("forbidden-term", "term-not-allowed", "forbidden-content", "secret")


def inline(text: str) -> str:
    """One line that can open no tag, link, table cell or block."""
    return _MARKUP.sub(lambda mark: "\\" + mark[0], " ".join(text.replace("\\", "\\\\").split()))


def quoted(text: str, contract: Contract) -> str:
    """Words from the record. The lock holds in them too, and a `[1]` of their own is no citation of ours."""
    text = " ".join(text.split())
    lock = contract.model_copy(update={"required_sections": [], "response_format": None, "json_schema": None})
    broken = check(text, lock, select=_LOCK_CODES, rendered=[(0, len(text))]).errors
    hidden = {place for one in broken for place in range(one.start, one.end)}
    masked = re.sub("\0+", "(withheld)", "".join("\0" if place in hidden else mark for place, mark in enumerate(text)))
    return inline(CITATION.sub(r"(\1)", masked))


def is_allowed(words: str, contract: Contract) -> bool:
    """Whether these words keep clear of the non-goals and the locked decisions."""
    return check(words, contract, select=["non-goal-violated", "decision-violated"]).passed


def sentence(text: str, numbers: Iterable[int] = ()) -> str:
    """A model's sentence, with the citations that code found for it in place of any that it wrote."""
    words = _CLOSING.sub("", inline(CITATION.sub("", text)))
    markers = "".join(f"[{number}]" for number in numbers)
    return f"{words[:1].upper()}{words[1:]}{' ' + markers if markers else ''}."


def cited(text: str) -> set[int]:
    return {int(number) for group in CITATION.findall(text) for number in group.split(",")}


def listed(items: Sequence[str], *, numbered: bool = False) -> str:
    return "\n".join(f"{place}. {item}" if numbered else f"- {item}" for place, item in enumerate(items, 1))


def and_list(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def table(columns: Sequence[str], rows: Iterable[tuple[Key | None, Sequence[str]]]) -> list[Line]:
    """No lines at all when there are no rows. A row with no key is code's own."""
    body = [Line(f"| {' | '.join(cells)} |", key, by_code=key is None) for key, cells in rows]
    return [Line(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}", by_code=True), *body] if body else []


def under_heading(body: str, title: str, level: int) -> str:
    """A model's section without the heading that it echoed, and with its own headings below that level."""
    body = body.strip()
    document = parse(body)
    echo = next((section for section in document.sections_named(title) if section.start == 0), None)
    if echo:
        return under_heading(body[echo.body_start :], title, level)
    hashed = [section for section in document.sections if body.startswith("#", section.start)]
    if deeper := max(0, level + 1 - min((section.level for section in hashed), default=level + 1)):
        for section in reversed(hashed):
            body = body[: section.start] + "#" * min(deeper, 6 - section.level) + body[section.start :]
    return body
