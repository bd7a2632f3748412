"""Whether a figure in a sentence belongs to the same thing as in its source."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specbound.metrics.text.language import is_surely_english
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.rules import fold
from specbound.metrics.text.snippets import Snippet, SourceFigure
from specbound.metrics.text.units import COUNT, unit_named
from specbound.metrics.text.words import UNSPACED, WORD, content_stem, stem

_UNIT_WORD = re.compile(rf"[\d.,]* ?([{UNSPACED}]|[^\W\d]+)")


class DescribedFigure(NamedTuple):
    """A figure of the document. `about` holds the stems of what it is said of, and `names` all words of its sentence.

    `beside` holds every figure of that sentence.
    """

    figure: Figure
    about: frozenset[str]
    names: frozenset[str]
    beside: Sequence[Figure]


def same_measure(one: Figure, other: Figure) -> bool:
    nouns = {stem(figure.noun) for figure in (one, other) if figure.noun}
    return one.kind == other.kind and len(nouns) < 2


def _named(fact: SourceFigure, names: frozenset[str]) -> set[int]:
    return {place for place, label in enumerate(fact.labels) if label and label <= names}


def row_named_instead(claim: DescribedFigure, cell: SourceFigure, cells: Sequence[SourceFigure]) -> SourceFigure | None:
    """The cell in the same column of the row that the sentence names, if that is not this cell's row."""
    own = _named(cell, claim.names)
    for other in (one for one in cells if (one.column, one.table) == (cell.column, cell.table)):
        if len(named := _named(other, claim.names)) > len(own):
            place = min(named - own)
            is_partly_named = place >= len(cell.labels) or (cell.labels[place] - other.labels[place]) & claim.names
            # A later column, such as a state, describes a row and does not name it.
            if place < 2 and not is_partly_named:
                return other
    return None


def restated_instead(claim: DescribedFigure, facts: Sequence[SourceFigure]) -> SourceFigure | None:
    """Another figure that a source gives in the sentence's own words, while none gives this figure in them."""
    worded = [one for one in facts if same_measure(one.figure, claim.figure)]
    # With all of the source's words, the sentence may add one of its own, such as "yes".
    worded = [
        one
        for one in worded
        if (claim.about <= one.about and 2 * len(claim.about) >= len(one.about))
        or (one.about < claim.about and len(one.about) + 1 == len(claim.about) > 2 and one.figure.comparator == "=")
    ]
    is_given_too = any(one.gives(claim.figure) and one.about <= claim.about for one in facts)
    if not claim.about or is_given_too or any(one.gives(figure) for one in worded for figure in claim.beside):
        return None
    return next(iter(worded), None)


def likely_instead(claim: DescribedFigure, facts: Sequence[SourceFigure]) -> SourceFigure | None:
    """A figure in the same unit that the sentence lacks, and that a source gives in like words or as a like limit."""
    for fact in facts:
        figure, shared = fact.figure, len(claim.about & fact.about)
        is_like_limit = figure.comparator == claim.figure.comparator != "="
        is_alike = is_like_limit or (shared > 1 and 2 * shared >= len(claim.about))
        is_comparable = same_measure(figure, claim.figure) and figure.unit == claim.figure.unit
        if is_alike and is_comparable and not any(map(fact.gives, claim.beside)):
            return fact
    return None


def cells_named(claim: DescribedFigure, cells: Sequence[SourceFigure]) -> list[SourceFigure]:
    """The cells of the one column that the words around the figure name: of the row that is named, or else of all."""
    columns: dict[tuple[object, ...], list[SourceFigure]] = {}
    for cell in cells:
        words = WORD.findall(fold(cell.column))
        title = set(map(content_stem, [word for word in words if not unit_named(word)] or words)) - {""}
        is_alike = cell.figure.kind == claim.figure.kind or (cell.figure.is_bare and claim.figure.kind != "share")
        if title and is_alike and title <= claim.about:
            columns.setdefault((cell.table, cell.column), []).append(cell)
    column = next(iter(columns.values())) if len(columns) == 1 else []
    most = max((len(_named(cell, claim.names)) for cell in column), default=0)
    return [cell for cell in column if len(_named(cell, claim.names)) == most]


def has_other_unit_word(sentence: str, figure: Figure, sources: Sequence[Snippet]) -> bool:
    """Whether, in a language whose units are unknown, the word after the number differs from the source's."""

    def word_after(text: str, start: int) -> str:
        found = _UNIT_WORD.match(text, start)
        return found[1].lower() if found and not is_surely_english(text) else ""

    def is_same(first: str, second: str) -> bool:
        short, long = sorted((first, second), key=len)
        return short in long or (len(short) > 3 and long.startswith(short[:-1]))

    if figure.unit is not COUNT or figure.in_words or not (ours := word_after(sentence, figure.start)):
        return False
    stated = ((text, fact.figure) for source in sources for text, facts in source.stated.items() for fact in facts)
    theirs = [word_after(text, one.start) for text, one in stated if one.number == figure.number]
    return bool(theirs) and not any(is_same(ours, word) for word in theirs)
