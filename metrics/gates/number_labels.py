"""Numbers that the heading or table around them shows to be names, and figures that are marked as proposals."""

import re

from specbound.metrics.gates.context import CheckContext
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.rules import either, listed, phrases

_OUTLINE = re.compile(r"\d\d?(?:\.\d\d?)+\.? [A-Z]")
_NUMBERED_TITLE = re.compile(r"(?:[A-Z][a-z]+ ){1,2}(\d\d?(?:\.\d\d?)?)(?=(:| [-–—] )|\Z)")


def is_label(context: CheckContext, sentence: Sentence, figure: Figure) -> bool:
    document, block = context.document, sentence.block
    if (title := _NUMBERED_TITLE.match(sentence.text)) and figure.start == sentence.low + title.start(1):
        return bool(title[2]) or block.kind == "heading"
    if block.kind == "heading":
        return block in context.required_headings or (figure.start == block.low and bool(_OUTLINE.match(sentence.text)))
    # "There are 3 states: open, paid and void" counts its own list.
    if figure.noun and document.folded.startswith(": ", figure.end):
        return figure.number == len(
            re.split(r",(?: and| or)? | and | or ", document.folded[figure.end : sentence.high])
        )
    if block.kind not in ("row", "value") or not figure.is_bare:
        return False
    # A round number is as likely a count as a status code.
    is_status_code = figure.text in listed("numbers", "status_codes") and (
        figure.number % 100 > 0 or re.search(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b", sentence.text)
    )
    if block.cells and is_status_code and not context.is_status and not sentence.cited:
        return True
    titles = [document.column_title(block, figure.start)]
    if block.cells and figure.start >= block.cells[0][1]:
        titles.append(document.folded[slice(*block.cells[0])])
    naming = listed("numbers", "naming_labels")
    return any(
        title.strip(" .") in listed("numbers", "naming_columns")
        or (re.split(r"[ _]", title)[-1].removesuffix("s") in naming and title != "steps" and " per " not in title)
        or title == "status"
        for title in titles
    )


def is_proposal(context: CheckContext, sentence: Sentence, position: int) -> bool:
    """Whether a label such as "Proposed:" is on the sentence, or on its list item, column or section."""
    document, block = context.document, sentence.block
    opening = document.sentence_at(block.item.blocks[0].low) if block.item else None
    # A title such as "Proposal: a new cache" would otherwise excuse the whole document.
    sections = sentence.section.lineage() if sentence.section else ()
    places = [one.key for one in sections if one.level > 1 or one is sentence.section or document.is_json]
    places += [document.column_title(block, position), *document.lead_ins(block)]
    labels = either(listed("numbers", "proposal_labels"))
    # In a sentence the label opens it, or stands by itself: "the vendor proposed a fee" has none.
    inside = re.compile(
        rf"^\W*(?:(?:we|i|the|a) )?{labels}\b|\b{labels}(?: ?\w{{0,2}}-?\d+)? ?[:)\]|.]|[(\[|,] ?{labels}\b"
    )
    is_labelled = any(inside.search(one.folded) for one in (sentence, opening) if one)
    return not context.is_status and (is_labelled or any(map(phrases("numbers", "proposal_labels").search, places)))
