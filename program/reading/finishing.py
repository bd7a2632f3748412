"""What is settled once the whole text is cut: the fields of each entry, the speakers and the warnings."""

import re
from itertools import pairwise

from specbound.metrics.text.language import are_foreign
from specbound.program.reading import structure
from specbound.program.reading.passages import Passage
from specbound.program.reading.scopes import TextEntry

QUOTED = "the quoted mail"
RESTORE = "If it still holds, restore it."
_DOT_AND_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d,.]?\d)")
_QUOTING = re.compile(r"(?m)^.{5,160} wrote:\s*$")


def finished(found: dict[Passage, list[TextEntry]], text: str) -> list[Passage]:
    passages = sorted((one for one in found if one.text), key=lambda one: one.start)
    for passage in passages:
        passage.typed = text[passage.start : passage.end]
        if passage.role not in ("heading", "aside"):
            _apply_fields(passage, found[passage])
    for passage, is_foreign in zip(passages, are_foreign([one.text for one in passages]), strict=True):
        passage.foreign = is_foreign
    _mark_replies(passages, text)
    return passages


def _apply_fields(passage: Passage, entries: list[TextEntry]) -> None:
    """Apply the fields of its entries, which may stand before or after it."""
    tags = [tag for entry in entries for tag in entry.tags]
    if entries and entries[0].main is passage:
        entries[0].complete(passage)
    if passage.kind not in ("background", "non_goal"):
        passage.kind = structure.kind_among([*tags, structure.prefix_meaning(passage.label) or passage.kind or ""])
    passage.priority = structure.priority_among(tags)
    passage.rationale = next((entry.rationale for entry in entries if entry.rationale), "")
    for one in passage.quantities if passage.is_readable else ():
        if one.unit not in ("percent", "count", "per_second") and _DOT_AND_THREE_DIGITS.search(one.text):
            message = f"The dot in {one.text!r} was read as a decimal point, and may be meant for thousands."
            passage.findings.append(
                passage.finding("ambiguous-figure", message, "If it is, write the figure without it.")
            )
    if passage.withdrawn or "withdrawn" in tags:
        passage.role, passage.is_one_item, passage.criterion_of = "content", False, None
        passage.kind, passage.withdrawn = "background", True
        message = "The author struck out, hid or removed this, so it is not asked for."
        passage.findings.append(passage.finding("withdrawn", message, RESTORE))


def _mark_replies(passages: list[Passage], text: str) -> None:
    """In a mail that answers between quoted lines, those lines and the answers have different speakers."""
    if not (quoting := _QUOTING.search(text)):
        return
    said = [one for one in passages if one.role == "content" and one.start > quoting.end()]
    are_quoted = [text.startswith(">", text.rfind("\n", 0, one.start) + 1) for one in said]
    if (True, False) in pairwise(are_quoted):
        for passage, is_quoted in zip(said, are_quoted, strict=True):
            passage.speaker = QUOTED if is_quoted else "the reply"
