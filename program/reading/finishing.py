"""What is settled once a statement is cut: the fields of its entry, its figures, its speaker and its warnings."""

import re
from itertools import pairwise

from specbound.metrics.text.quantities import read_quantities
from specbound.program.reading import structure
from specbound.program.reading.findings import warning
from specbound.program.reading.marks import struck_spans
from specbound.program.reading.passages import QUOTED, Passage
from specbound.program.reading.scopes import TextEntry
from specbound.signatures.source import Block, Source

_DOT_AND_THREE_DIGITS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d,.]?\d)")
_QUOTING = re.compile(r"(?m)^.{5,160} wrote:\s*$")
_RESTORE = "If it still holds, restore it."


def finished(passage: Passage, entries: list[TextEntry], source: str) -> Passage:
    """Apply the fields of its entries, which may stand before or after it."""
    statement = passage.statement
    statement.text = source[statement.start : statement.end]
    if passage.role in ("heading", "aside"):
        return passage
    tags = [tag for entry in entries for tag in entry.tags]
    if entries and entries[0].main is passage:
        entries[0].complete(passage)
    if passage.kind not in ("background", "non_goal"):
        named = structure.prefix_meaning(statement.label) if statement.label else ""
        passage.kind = structure.kind_among([*tags, named or passage.kind or ""])
    passage.priority = structure.priority_among(tags)
    passage.rationale = next((entry.rationale for entry in entries if entry.rationale), "")
    statement.quantities = [figure.quantity for figure in read_quantities(passage.text)]
    if passage.is_readable:
        for one in statement.quantities:
            if one.unit not in ("percent", "count", "per_second") and _DOT_AND_THREE_DIGITS.search(one.text):
                message = f"The dot in {one.text!r} was read as a decimal point, and may be meant for thousands."
                hint = "If it is, write the figure without it."
                passage.findings.append(warning("ambiguous-figure", message, hint, statement))
    if passage.withdrawn or "withdrawn" in tags:
        passage.withdrawn = statement.withdrawn = True
        passage.role, passage.kind, passage.is_one_item, passage.criterion_of = "content", "background", False, None
        message = "The author struck out, hid or removed this, so it is not asked for."
        passage.findings.append(warning("withdrawn", message, _RESTORE, statement))
    return passage


def warn_of_struck(block: Block, typed: str, passages: list[Passage]) -> None:
    if passages:
        for first, last in struck_spans(typed):
            owner = next((one for one in passages if one.statement.end > block.start + first), passages[-1])
            message = "These words are struck out or hidden, and were not read."
            owner.findings.append(warning("struck-text", message, _RESTORE, (block.start + first, block.start + last)))


def mark_replies(passages: list[Passage], source: Source) -> None:
    """In a mail that answers between quoted lines, those lines and the answers have different speakers."""
    if not (quoting := _QUOTING.search(source.text)):
        return
    said = [one for one in passages if one.role == "content" and one.statement.start > quoting.end()]
    line_starts = (source.text.rfind("\n", 0, one.statement.start) + 1 for one in said)
    are_quoted = [source.text.startswith(">", start) for start in line_starts]
    if (True, False) in pairwise(are_quoted):
        for passage, is_quoted in zip(said, are_quoted, strict=True):
            passage.speaker = QUOTED if is_quoted else "the reply"
