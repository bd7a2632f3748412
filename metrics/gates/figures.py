"""Where each figure of a document comes from: its citation, the request, a proposal or nowhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from specbound.metrics.gates.belonging import contradiction_of, has_other_unit_word, is_example, owner_of, placed
from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.arithmetic import sums_in
from specbound.metrics.text.blocks import Block, Item
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.marks import Mark, read_marks
from specbound.metrics.text.meaning import concepts_of
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.rules import either, from_rules, listed, phrases
from specbound.metrics.text.snippets import Snippet, snippet_of, with_title_unit
from specbound.metrics.text.units import COUNT
from specbound.metrics.text.words import WORD, is_plural, stem

Standing = Literal["given", "supported", "proposed", "uncited", "unsupported", "miscited"]
_OUTLINE = re.compile(r"\d\d?(?:\.\d\d?)+\.? [A-Z]")
_NUMBERED_TITLE = re.compile(r"(?:[A-Z][a-z]+ ){1,2}(\d\d?(?:\.\d\d?)?)(?=(:| [-–—] )|\Z)")


@dataclass(frozen=True)
class Claim:
    """A figure and its standing. `cited` is the evidence that it cites, and `backing` the part that gives it.

    `instead` is what the evidence gives for the same thing.
    """

    figure: Figure
    sentence: Sentence
    span: Span
    standing: Standing
    cited: list[int]
    backing: list[int]
    instead: str = ""
    is_miscalculated: bool = False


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
    opening = document.sentence_at(block.item.blocks[0].low) if block.item else None
    if _label().search(sentence.folded) or (opening and _label().search(opening.folded)):
        return True
    # A title such as "Proposal: a new cache" would otherwise excuse the whole document.
    sections = sentence.section.lineage() if sentence.section else ()
    titles = [one.key for one in sections if one.level > 1 or one is sentence.section or document.is_json]
    titles += [document.column_title(block, figure.start), *document.lead_ins(block)]
    return any(phrases("numbers", "proposal_labels").search(title) or _label().search(title) for title in titles)


def _is_label(subject: Subject, sentence: Sentence, figure: Figure) -> bool:
    """Whether the table or heading around a bare number shows that it names something."""
    document, block = subject.document, sentence.block
    if (title := _NUMBERED_TITLE.match(sentence.text)) and figure.start == sentence.low + title.start(1):
        return bool(title[2]) or block.kind == "heading"
    if block.kind == "heading":
        return block in subject.required_headings or (figure.start == block.low and bool(_OUTLINE.match(sentence.text)))
    if block.kind not in ("row", "value") or not _is_bare(figure):
        return False
    titles = [document.column_title(block, figure.start)]
    if block.cells and not subject.is_status and _is_status_cell(subject, sentence, figure, titles[0]):
        return True
    if block.cells and figure.start >= block.cells[0][1]:
        titles.append(document.folded[slice(*block.cells[0])])
    naming = listed("numbers", "naming_labels")
    return any(
        title.strip(" .") in listed("numbers", "naming_columns")
        or (re.split(r"[ _]", title)[-1].removesuffix("s") in naming and title != "steps" and " per " not in title)
        or title == "status"
        for title in titles
    )


def _is_status_cell(subject: Subject, sentence: Sentence, figure: Figure, title: str) -> bool:
    """Whether a cell holds only status codes, in a column of replies or in the row of an HTTP call."""
    cell = next((cell for cell in sentence.block.cells if cell[0] <= figure.start < cell[1]), (0, 0))
    numbers = re.findall(r"\d+", subject.document.folded[slice(*cell)])
    if not listed("numbers", "status_codes").issuperset(numbers):
        return False
    signs = [
        re.search(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b", sentence.text),
        phrases("numbers", "reply_columns").search(title),
        # A round number is as likely a count, and so is any in a column of amounts.
        len(numbers) > 1 or figure.number % 100 > 0,
        figure.number > 400 and figure.number != 500 and not _has_amounts(subject, sentence, title),
    ]
    return sum(map(bool, signs)) >= 2


def _columns_of_amounts(subject: Subject) -> set[tuple[Block | None, str]]:
    """Each table column, by its header row and title, that holds a number which is no status code."""
    document = subject.document
    return {
        (row.block.header, document.column_title(row.block, figure.start))
        for row, figures in document.figures.items()
        for figure in figures
        if figure.text not in listed("numbers", "status_codes")
    }


def _has_amounts(subject: Subject, sentence: Sentence, title: str) -> bool:
    is_measure = phrases("numbers", "amount_columns").search(title) or is_plural(title.rpartition(" ")[2])
    return bool(is_measure) or (sentence.block.header, title) in subject.shared(_columns_of_amounts)


def _counts_own_list(subject: Subject, sentence: Sentence, figure: Figure) -> bool:
    """Whether a count is of what the document itself lists: its steps, its sources, or the items that follow."""
    if not figure.noun or figure.per or subject.is_status or figure.noun in listed("numbers", "measured_nouns"):
        return False
    if figure.noun in listed("numbers", "source_nouns"):
        return figure.number == len(subject.evidence)
    if figure.noun == "steps":
        return figure.number in subject.shared(_list_lengths)
    _, colon, named = subject.document.folded[figure.end : sentence.high].partition(":")
    if re.search("[a-z]", named):
        return figure.number == len(re.split(r",(?: and| or)? | and | or ", named)) > 1
    return bool(colon) and figure.number == len(subject.shared(_items_by_lead).get(sentence.block, ()))


def _items_by_lead(subject: Subject) -> dict[Block | None, set[Item]]:
    items: dict[Block | None, set[Item]] = {}
    for block in subject.document.blocks:
        if block.item:
            items.setdefault(block.item.lead, set()).add(block.item)
    return items


def _list_lengths(subject: Subject) -> set[float]:
    return {len(items) for items in subject.shared(_items_by_lead).values()}


def _is_bare(figure: Figure) -> bool:
    return figure.unit is COUNT and not figure.per and not figure.noun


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
    if figure.number <= 1 and not cited and not subject.is_status:
        # "At most one owner" and "never below zero" give the shape of the data.
        following = WORD.findall(subject.document.folded[figure.end : figure.end + 16])[:1]
        return not any(stem(noun) in map(stem, following) for noun in listed("numbers", "measured_nouns"))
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


def _readings(subject: Subject, sentence: Sentence, figure: Figure) -> list[Figure]:
    """The figure with the unit that its column or key gives it."""
    title = subject.document.column_title(sentence.block, figure.start)
    return (list(with_title_unit(figure, title)) if title else []) or [figure]


def _gives(source: Snippet, sentence: Sentence, readings: list[Figure]) -> bool:
    if any(map(source.gives, readings)):
        return True
    about = concepts_of(sentence.text) if _is_bare(readings[0]) else None
    return about is not None and source.gives_number(readings[0].number, about)


def _markers(subject: Subject, sentence: Sentence) -> list[int]:
    block = sentence.block
    if not sentence.cited and block.item and block.kind != "row":
        return subject.shared(_item_citations)[block.item]
    if not sentence.cited and block.kind == "value" and not re.search("[a-z]", sentence.folded):
        # A number in JSON has nowhere to carry a marker, so it may rest on any of the evidence.
        return list(range(1, len(subject.evidence) + 1))
    return sentence.cited


def _in_its_place(subject: Subject, claim: Claim) -> Claim:
    """A figure that is found somewhere may yet be another thing's, and one that is found nowhere may be an example."""
    sentence, document, meaning = claim.sentence, subject.document, subject.meanings[claim.sentence]
    figure = next((one for one in meaning.figures if one.start == claim.figure.start - sentence.low), None)
    if figure is None:
        return claim
    own, sources = placed(meaning, figure), [subject.sources[number - 1] for number in claim.cited]
    if claim.standing == "unsupported":
        return replace(claim, standing="given") if is_example(own, sources) else claim
    instead = None
    if claim.backing:
        titles = [document.column_title(sentence.block, claim.figure.start), *document.lead_ins(sentence.block)]
        instead = owner_of(
            own, concepts_of(" ".join([*titles, sentence.section.title if sentence.section else ""])), sources
        )
        if has_other_unit_word(own, sources):
            return replace(claim, standing="unsupported")
    elif claim.standing in ("given", "proposed") and not any(one.gives(figure) for one in subject.shared(_decided)):
        instead = contradiction_of(own, sources or subject.sources)
    return replace(claim, standing="unsupported", instead=instead.text) if instead else claim


def _decided(subject: Subject) -> list[Snippet]:
    return [snippet_of(decision) for decision in subject.contract.locked_decisions]


def _claims_of(subject: Subject, sentence: Sentence, figures: list[Figure], worked: list[Figure]) -> Iterator[Claim]:
    """`worked` gathers the results of right arithmetic, which later sentences may use."""
    markers, given = _markers(subject, sentence), [snippet_of(subject.request), *subject.shared(_decided)]
    cited, sums = subject.known(markers), list(sums_in(subject.document.folded, figures))
    results = {one.result: one.is_right for one in sums}
    worked += [result for result, is_right in results.items() if is_right]
    factors = [
        one
        for each in sums
        for one in each.operands
        if f"{one.number:g}" in listed("numbers", "conversions")
        and not one.noun
        and one.kind in ("count", "factor", "duration")
    ]
    figures = [
        one
        for one in figures
        if not (_is_label(subject, sentence, one) or _is_turn_of_phrase(subject, one, cited))
        and not (_counts_own_list(subject, sentence, one) or one in factors)
    ]
    readings = [_readings(subject, sentence, figure) for figure in figures]
    backings = [[n for n in cited if _gives(subject.sources[n - 1], sentence, forms)] for forms in readings]
    for figure, forms, backing in zip(figures, readings, backings, strict=True):
        claim = Claim(figure, sentence, subject.document.span(figure.start, figure.end), "given", cited, backing)
        if results.get(figure) is False:
            yield replace(claim, standing="unsupported", is_miscalculated=True)
            continue
        if not backing and any(supports(result, figure) for result in worked):
            yield claim
            continue
        standing: Standing = "uncited" if not markers else "unsupported" if cited else "miscited"
        if any(source.gives(form) for source in given for form in forms):
            standing = "given"
        elif backing:
            standing = "supported"
        elif not subject.is_status and _is_proposal(subject, sentence, figure):
            standing = "proposed" if _cites_for_another_reason(sentence, figure, any(backings)) else standing
        yield _in_its_place(subject, replace(claim, standing=standing))


def claims(subject: Subject) -> list[Claim]:
    """Every figure that the author wrote."""
    worked: list[Figure] = []
    return [
        claim
        for sentence, figures in subject.document.figures.items()
        if not subject.is_rendered(sentence)
        for claim in _claims_of(subject, sentence, figures, worked)
    ]


def wrong_marks(subject: Subject) -> list[tuple[Sentence, Mark]]:
    """The dates, times and versions that a sentence cites evidence for, and that the evidence does not give.

    A design may choose its own, and anyone may name a version, unless the evidence has another.
    """
    wrong = []
    for sentence in subject.body if subject.evidence else ():
        if not (cited := subject.known(sentence.cited)) or not re.search(r"\d", subject.said(sentence).text):
            continue
        taken = [
            *((one.start, one.end) for one in subject.document.figures.get(sentence, ())),
            *((one.low, one.high) for one in sentence.citations),
        ]
        marks = read_marks(
            subject.document.prose[sentence.low : sentence.high],
            [(low - sentence.low, high - sentence.low) for low, high in taken],
        )
        stated = [mark for number in cited for mark in subject.sources[number - 1].marks] if marks else []
        for mark in (mark for mark in marks if not any(one.gives(mark) for one in stated)):
            rivals = [one for one in stated if one.is_like(mark) and not any(map(one.gives, marks))]
            is_free = mark.kind == "version" or subject.is_design(cited) or _label().search(sentence.folded)
            is_given = any(
                one.gives(mark)
                for source in (snippet_of(subject.request), *subject.shared(_decided))
                for one in source.marks
            )
            if (rivals or not (is_free or is_given)) and not subject.meanings[sentence].clause_at(mark.start).denied:
                wrong.append((sentence, mark))
    return wrong


def rests_outside_database(subject: Subject, claim: Claim) -> bool:
    return claim.standing == "supported" and all(
        subject.evidence[number - 1].source != "db" for number in claim.backing
    )
