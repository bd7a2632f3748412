"""What the evidence gives for the thing that a figure is said of, by the row or the words that its sentence names."""

import re
from collections.abc import Sequence

from specbound.metrics.gates.claims import Claim
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_proposal
from specbound.metrics.text.language import is_surely_english
from specbound.metrics.text.snippets import CellIndex, SourceFigure, names_in
from specbound.metrics.text.units import COUNT, unit_named
from specbound.metrics.text.words import UNSPACED, content_stems

_UNIT_WORD = re.compile(rf"[\d.,]* ?([{UNSPACED}]|[^\W\d]+)")
_MOST_COMPARED = 50


def _named(cell: SourceFigure, names: frozenset[str]) -> set[int]:
    """The places of the row's labels that are among the names."""
    return {place for place, label in enumerate(cell.labels) if label and label <= names}


def row_named_instead(names: frozenset[str], cell: SourceFigure, cells: Sequence[SourceFigure]) -> SourceFigure | None:
    """The cell in the same column of the row that has these names, if that is not this cell's row."""
    own = _named(cell, names)
    for other in (one for one in cells if (one.column, one.table) == (cell.column, cell.table)):
        if len(named := _named(other, names)) > len(own):
            place = min(named - own)
            is_partly_named = place >= len(cell.labels) or (cell.labels[place] - other.labels[place]) & names
            # A later column, such as a state, describes a row and does not name it.
            if place < 2 and not is_partly_named:
                return other
    return None


def _all_cells(context: CheckContext) -> CellIndex:
    return CellIndex([cell for source in context.sources for cell in source.cells])


def _written_numbers(context: CheckContext) -> set[float]:
    return {figure.number for figures in context.document.figures.values() for figure in figures}


def _other_row(context: CheckContext, claim: Claim, givers: list[SourceFigure]) -> SourceFigure | None:
    """The cell of the row that is named, if each cell that gives the figure is in another, and it is not given too."""

    def named_by(names: frozenset[str]) -> SourceFigure | None:
        cells = context.shared(_all_cells).likely(names)
        others = [row_named_instead(names, cell, cells) for cell in givers]
        is_beside = any(other.gives(figure) for other in filter(None, others) for figure in claim.beside)
        return others[0] if all(others) and not is_beside else None

    if other := named_by(claim.names):
        return other
    # A sentence that names no row may speak of the request's, whose figure the document gives elsewhere.
    other = named_by(names_in(f"{context.request} {context.document.words_of(claim.sentence.block)}"))
    return other if other and other.figure.number in context.shared(_written_numbers) else None


def _cell_just_off(context: CheckContext, claim: Claim) -> SourceFigure | None:
    """The one cited cell whose row and column the sentence names, if the document has only a figure near to it."""
    named = []
    for cell in (one for source in context.numbered_sources(claim.cited) for one in source.index.likely(claim.names)):
        title = content_stems(cell.column)
        title = frozenset(word for word in title if not unit_named(word)) or title
        is_alike = cell.figure.kind == claim.figure.kind or (cell.figure.is_bare and claim.figure.kind != "share")
        if title and is_alike and title <= claim.about and _named(cell, claim.names):
            named.append(cell)
    if len(named) != 1 or (number := named[0].figure.number) in context.shared(_written_numbers):
        return None
    return named[0] if number / 2 < claim.figure.number < 2 * number else None


def _restated(claim: Claim, facts: Sequence[SourceFigure]) -> SourceFigure | None:
    """Another figure that a source gives in the sentence's own words, while none gives this figure in them."""
    # With all of the source's words, the sentence may add one of its own, such as "yes".
    worded = [
        one
        for one in facts
        if (claim.about <= one.about and 2 * len(claim.about) >= len(one.about))
        or (one.about < claim.about and len(one.about) + 1 == len(claim.about) > 2 and one.figure.comparator == "=")
        if one.figure.measures_like(claim.figure)
    ]
    is_given_too = any(one.gives(claim.figure) and one.about <= claim.about for one in facts)
    if not claim.about or is_given_too or any(one.gives(figure) for one in worded for figure in claim.beside):
        return None
    return next(iter(worded), None)


def given_instead(context: CheckContext, claim: Claim) -> SourceFigure | None:
    """Another figure that the evidence plainly gives for the same thing."""
    if claim.backing:
        sources = context.numbered_sources(claim.cited)
        facts = [fact for source in sources for fact in source.facts]
        givers = [cell for source in sources for cell in source.index.giving(claim.figure)]
        if givers and not any(fact.gives(claim.figure) for fact in facts):
            return _other_row(context, claim, givers[:_MOST_COMPARED])
        return _restated(claim, facts) if claim.sentence.cited else None
    is_reported = claim.sentence.cited and claim.basis == "unfounded" and not claim.is_small_count
    if is_reported and (cell := _cell_just_off(context, claim)):
        return cell
    # The figures of requirements are left to the gates on limits.
    numbers = claim.cited or range(1, min(len(context.evidence), _MOST_COMPARED) + 1)
    sources = context.numbered_sources(n for n in numbers if n not in context.sources_of("requirement"))
    other = _restated(claim, [fact for source in sources for fact in source.facts])
    return other if other and (claim.cited or not is_proposal(context, claim.sentence, claim.figure.start)) else None


def likely_instead(context: CheckContext, claim: Claim) -> SourceFigure | None:
    """A figure in the same unit that the sentence lacks, and that it cites in like words or as a like limit."""
    for fact in (fact for number in context.known(claim.sentence.cited) for fact in context.sources[number - 1].facts):
        figure, shared = fact.figure, len(claim.about & fact.about)
        is_like_limit = figure.comparator == claim.figure.comparator != "="
        is_alike = is_like_limit or (shared > 1 and 2 * shared >= len(claim.about))
        is_comparable = figure.measures_like(claim.figure) and figure.unit == claim.figure.unit
        if is_alike and is_comparable and not any(map(fact.gives, claim.beside)):
            return fact
    return None


def has_other_unit_word(context: CheckContext, claim: Claim) -> bool:
    """Whether, in a language whose units are unknown, the word after the number differs from the source's."""

    def word_after(text: str, start: int) -> str:
        found = _UNIT_WORD.match(text, start)
        return found[1].lower() if found and not is_surely_english(text) else ""

    def is_same(first: str, second: str) -> bool:
        short, long = sorted((first, second), key=len)
        return short in long or (len(short) > 3 and long.startswith(short[:-1]))

    figure, sentence = claim.figure, claim.sentence
    if (
        figure.unit is not COUNT
        or figure.in_words
        or not (ours := word_after(sentence.text, figure.start - sentence.low))
    ):
        return False
    facts = (fact for source in context.numbered_sources(claim.cited) for fact in source.facts)
    theirs = [word_after(one.sentence, one.figure.start) for one in facts if one.figure.number == figure.number]
    return bool(theirs) and not any(is_same(ours, word) for word in theirs)
