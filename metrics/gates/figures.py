"""Where each figure of a document comes from: its citation, the request, a proposal or nowhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.blocks import Block, Item
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.rules import either, from_rules, listed, phrases
from specbound.metrics.text.support import Source, with_title_unit
from specbound.metrics.text.units import COUNT
from specbound.metrics.text.words import WORD, stem

Standing = Literal["given", "supported", "proposed", "uncited", "unsupported", "miscited"]


@dataclass(frozen=True)
class Claim:
    """A figure and its standing. `cited` is the evidence that it cites, and `backing` the part that gives it."""

    figure: Figure
    sentence: Sentence
    span: Span
    standing: Standing
    cited: list[int]
    backing: list[int]


@from_rules
def _label() -> re.Pattern[str]:
    label = either(listed("numbers", "proposal_labels"))
    return re.compile(
        rf"(?:^\W*|[(\[|;:,—–-] ?){label}\b(?! by\b)|(?<!not an )(?<!not a )\b{label}(?: ?\w{{0,2}}-?\d+)? ?[:)\]]"
        rf"|\b{either(listed('numbers', 'proposal_verbs'))}\b(?<!not assume)(?<!n't assume)(?<!never assume)"
        r"(?! (?:design|architecture|system|solution|approach)\b)"
    )


def _is_proposal(subject: Subject, sentence: Sentence, figure: Figure) -> bool:
    document, block = subject.document, sentence.block
    named = phrases("numbers", "proposal_labels")
    if _label().search(sentence.folded) or named.search(document.column_title(block, figure.start)):
        return True
    if block.item and _label().search(_words(subject, block.item.blocks[0])):
        return True
    lead = block.lead
    while lead and lead.kind == "paragraph" and (lead.item or _words(subject, lead).endswith(":")):
        if named.search(_words(subject, lead).rpartition(". ")[2]) or _label().match(_words(subject, lead)):
            return True
        lead = lead.lead
    # A title such as "Proposal: a new cache" would otherwise excuse the whole document.
    sections = sentence.section.lineage() if sentence.section else ()
    return any(
        named.search(one.key) and (one.level > 1 or one is sentence.section or document.is_json) for one in sections
    )


def _words(subject: Subject, block: Block) -> str:
    return subject.document.folded[block.low : block.high]


def _is_label(subject: Subject, sentence: Sentence, figure: Figure) -> bool:
    """Whether the table or heading around a bare number shows that it names something."""
    block = sentence.block
    if block.kind == "heading" and sentence.section:
        named = subject.document.sections_named
        return any(sentence.section in named(title) for title in subject.contract.required_sections)
    if figure.unit is not COUNT or figure.per or block.kind not in ("row", "value"):
        return False
    titles = [subject.document.column_title(block, figure.start)]
    if block.cells and figure.start >= block.cells[0][1]:
        titles += [subject.document.folded[slice(*block.cells[0])]] * (not figure.noun)
    naming = listed("numbers", "naming_labels") | listed("numbers", "naming_columns")
    last_words = [(re.findall(r"[a-z]+|#", title) or [""])[-1] for title in titles]
    in_cell = not block.cells or any(low == figure.start for low, _ in block.cells) or "," in sentence.text
    return (
        in_cell
        and any(
            title.strip(" .") in naming or (word in listed("numbers", "naming_labels") and " per " not in title)
            for title, word in zip(titles, last_words, strict=True)
        )
        and not figure.noun
    )


def _is_turn_of_phrase(subject: Subject, figure: Figure, cited: list[int]) -> bool:
    """Whether a small count in words only tells the reader what follows: "two parts", "if two patients book"."""
    if not figure.in_words or figure.unit is not COUNT or figure.per or figure.number > 10:
        return False
    counted = (source.noun for number in cited for source in subject.sources[number - 1].figures)
    if figure.noun and stem(figure.noun) in map(stem, counted):
        return False
    before = WORD.findall(subject.document.folded[max(0, figure.start - 12) : figure.start])[-1:]
    if before and before[0] in ("the", "these", "those", "all", "both", "other", "first", "last", "following"):
        return True
    if figure.comparator != "=" or figure.noun in listed("numbers", "measured_nouns"):
        return False
    if not figure.noun:
        return before not in (["is"], ["are"], ["was"], ["to"]) and not subject.document.folded.endswith(
            ": ", 0, figure.start
        )
    return figure.noun in listed("numbers", "explaining_nouns") or (figure.number <= 2 and not subject.is_status)


def _item_citations(subject: Subject) -> dict[Item, list[int]]:
    cited: dict[Item, list[int]] = {}
    for sentence in subject.body:
        if sentence.block.item and sentence.block.kind != "row":
            cited.setdefault(sentence.block.item, []).extend(sentence.cited)
    return cited


def _cites_for_another_reason(sentence: Sentence, figure: Figure, others_backed: bool) -> bool:
    """Whether a proposal's sentence has its citation for something else than the proposed figure."""
    cell = next(((low, high) for low, high in sentence.block.cells if low <= figure.start < high), (0, sentence.high))
    return others_backed or not any(figure.end <= citation.low < cell[1] for citation in sentence.citations)


def _claims_of(subject: Subject, sentence: Sentence, figures: list[Figure], given: list[Figure]) -> Iterator[Claim]:
    block = sentence.block
    in_item = subject.shared(_item_citations).get(block.item, []) if block.item and block.kind != "row" else []
    markers = sentence.cited or in_item
    # A number in JSON has nowhere to carry a marker, so it may rest on any of the evidence.
    is_bare_json = block.kind == "value" and not markers and not re.search("[a-z]", sentence.folded)
    cited = subject.known(range(1, len(subject.evidence) + 1) if is_bare_json else markers)
    readings = {
        figure: [*with_title_unit(figure, subject.document.column_title(block, figure.start))] or [figure]
        for figure in figures
        if not _is_label(subject, sentence, figure) and not _is_turn_of_phrase(subject, figure, cited)
    }
    backings = {
        figure: [number for number in cited if any(map(subject.sources[number - 1].gives, forms))]
        for figure, forms in readings.items()
    }
    any_backed = any(backings.values())
    for figure, forms in readings.items():
        standing: Standing
        if any(supports(source, form) for source in given for form in forms):
            standing = "given"
        elif backings[figure]:
            standing = "supported"
        elif (
            not subject.is_status
            and _is_proposal(subject, sentence, figure)
            and _cites_for_another_reason(sentence, figure, any_backed)
        ):
            standing = "proposed"
        else:
            standing = "uncited" if not markers else "unsupported" if cited else "miscited"
        span = subject.document.span(figure.start, figure.end)
        yield Claim(figure, sentence, span, standing, cited, backings[figure])


def claims(subject: Subject) -> list[Claim]:
    """Every figure that the author wrote."""
    stated = [subject.request, *subject.contract.locked_decisions]
    given = [figure for text in stated for figure in Source(text).figures]
    return [
        claim
        for sentence, figures in subject.document.figures.items()
        if not subject.is_rendered(sentence)
        for claim in _claims_of(subject, sentence, figures, given)
    ]


def rests_outside_database(subject: Subject, claim: Claim) -> bool:
    return claim.standing == "supported" and all(
        subject.evidence[number - 1].source != "db" for number in claim.backing
    )
