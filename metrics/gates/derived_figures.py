"""Finds the figures of a document that follow from its sources, or from its other figures.

One operation on the figures nearest to it derives a figure. A wider search reaches so many values that what it finds
is left as a doubt.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial
from itertools import accumulate

from specbound.metrics.gates.attribution import given_instead, has_other_unit_word, likely_instead, row_named_instead
from specbound.metrics.gates.claims import FOUNDED, Claim, claims_of
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_proposal
from specbound.metrics.text.comparators import is_approximate
from specbound.metrics.text.date_arithmetic import spans_between
from specbound.metrics.text.dates import read_dates
from specbound.metrics.text.derivation import as_rounded, follows, follows_in_two_steps, totals
from specbound.metrics.text.quantities import Figure, counting, supports
from specbound.metrics.text.snippets import CellIndex

# With more operands the search would be slow, and would find anything.
_MOST_OPERANDS, _MOST_IN_TWO_STEPS, _MOST_NEIGHBOURS, _REACH, _ROUNDS = 60, 14, 20, 100, 4
# A figure that draws on more sources or operands than this may take more steps than the search does.
_MOST_SOURCES, _FEW_OPERANDS = 3, 5
# The table of units has no small change, such as "32c" or "75 cents", so code cannot work with it.
_UNREAD = re.compile(r"\b\d+(?:[a-z]| cents?| pence)\b")


def _distinct(figures: Iterable[Figure], most: int = _MOST_OPERANDS) -> list[Figure]:
    return list({(one.number, one.unit, one.per): one for one in figures}.values())[:most]


class _CitedFigures:
    """The figures and dates of some sources and of the request, and what their tables come to."""

    def __init__(self, context: CheckContext, numbers: frozenset[int]) -> None:
        cited = context.numbered_sources(sorted(numbers))
        tables = [source.cells for source in cited]
        cells = [cell for table in tables for cell in table]
        self.index = CellIndex(cells)
        self.totals = _distinct(total for table in (cells, *tables) for total in totals(table))
        self.prose = [figure for source in (*cited, *context.given) for figure in source.operands]
        self.dates = [dated for source in (*context.given, *cited) for dated in source.dates]


class _DerivationSearch:
    """The search for one figure. `around` holds the others of the document, the nearest first."""

    def __init__(self, context: CheckContext, claim: Claim, cited: _CitedFigures, around: list[Claim]) -> None:
        self.context, self.claim, self.around = context, claim, around
        figure = claim.figure
        self.shown = as_rounded(figure, is_rough=is_approximate(context.document.folded, figure.start))
        # The result of a sum is no ground for what was added up.
        usable = (one for one in around if not (one.is_shown and one.sentence is claim.sentence))
        founded = [one for one in usable if one.basis in FOUNDED]
        self.founded = [one.figure for one in founded]
        founded.sort(key=lambda one: one.figure.start)
        in_block = [one.figure for one in founded if one.sentence.block is claim.sentence.block]
        in_series = [one.figure for one in founded if one.series == claim.series]
        self.sums = _running_totals(figure, in_block) + _running_totals(figure, in_series)
        self.spans = _distinct(spans_between([*read_dates(claim.sentence.text, []), *cited.dates]))
        self.beside = in_block[-_MOST_NEIGHBOURS:]
        likely = sorted(cited.index.likely(claim.names), key=lambda cell: -len(cell.about & claim.names))
        self.cells = likely[:_MOST_OPERANDS]
        other_rows = [cell for cell in self.cells if row_named_instead(claim.names, cell, self.cells)]
        own = [cell.figure for cell in self.cells if cell not in other_rows]
        self.other_rows = [cell.figure for cell in other_rows]
        self.near = _distinct([*self.beside, *own, *cited.prose]) + cited.totals

    def settle(self) -> None:
        claim = self.claim
        if claim.basis == "misplaced":
            if claim.instead and self._is_equal_by_chance():
                claim.basis, claim.instead, claim.is_loose, claim.backing = "derived", None, True, claim.cited
        elif self._is_total() or follows(self.shown, self.near):
            claim.basis, claim.is_loose, claim.backing = "derived", False, claim.cited
        elif self._is_of_other_rows():
            claim.is_loose = False
        elif not self._has_rival() and self._follows_loosely():
            claim.basis, claim.is_loose, claim.backing = "derived", True, claim.cited
        else:
            claim.is_loose = self._may_be_missed()

    def _is_total(self) -> bool:
        return any(follows(self.shown, [one]) for one in (*self.spans, *self.sums))

    def _is_equal_by_chance(self) -> bool:
        """Whether a figure in whose place the evidence has another can be worked out for this thing too."""
        claim = self.claim
        row = [cell.figure for cell in self.cells if claim.instead and cell.labels == claim.instead.labels]
        if claim.backing:
            return follows(self.shown, [one for one in (*self.beside, *row) if one.number != claim.figure.number])
        wider = [*self.near, *self.founded[:_MOST_NEIGHBOURS]] if self.shown.is_precise and not row else []
        return self._is_total() or follows(self.shown, [*self.beside, *row, *wider])

    def _is_of_other_rows(self) -> bool:
        """Whether the sentence's one figure of this kind is worked out from rows that it does not name."""
        is_alone = sum(one.kind == self.claim.figure.kind for one in self.claim.beside) == 1
        return is_alone and self.shown.is_precise and follows(self.shown, self.other_rows)

    def _has_rival(self) -> bool:
        """Whether a source gives a like figure that the document has nowhere."""
        rival = likely_instead(self.context, self.claim)
        return rival is not None and not any(rival.gives(one.figure) for one in self.around)

    def _follows_loosely(self) -> bool:
        """Whether it repeats or follows from any figure of the document, or is exact and takes two steps."""
        figure, shown = self.claim.figure, self.shown
        if any(supports(one, figure) or (figure.is_bare and shown.holds(one.number)) for one in self.founded):
            return True
        sources = self.context.sources[:_REACH]
        if self.claim.sentence.cited and shown.is_precise and any(source.gives(figure) for source in sources):
            return False  # It is simply another source's.
        wide = _distinct([*self.near, *self.spans, *self.other_rows, *self.founded], 3 * _MOST_OPERANDS)
        # A unit that is not known, such as "cm³", leaves only the numbers to go by.
        numbers = [counting(one.number) for one in self.beside]
        return follows(shown, wide) or follows(shown, numbers) or (shown.is_precise and self._takes_two_steps)

    @cached_property
    def _takes_two_steps(self) -> bool:
        operands = _distinct([*self.near[:_MOST_IN_TWO_STEPS], *self.sums[-_MOST_IN_TWO_STEPS:]])
        return len(operands) > 2 and follows_in_two_steps(self.shown, operands)

    def _may_be_missed(self) -> bool:
        """Whether the figure may have a longer derivation, or one from other figures that code could not derive."""
        claim, shown = self.claim, self.shown
        is_intricate = len(self.near) > _FEW_OPERANDS and self._takes_two_steps
        if is_intricate or len(claim.cited) > _MOST_SOURCES or _UNREAD.search(claim.sentence.text):
            return True
        others = [one for one in self.around if one.figure.number != claim.figure.number][:_MOST_NEIGHBOURS]
        figures = [one.figure for one in others]
        loose = [counting(one.figure.number) for one in others if one.is_loose and one.basis == "unfounded"]
        if shown.is_precise and (follows(shown, figures) or follows_in_two_steps(shown, loose)):
            return True
        numbers = [one if one.kind == "share" else counting(one.number) for one in figures[:_MOST_IN_TWO_STEPS]]
        return any(follows(shown, [one, other]) for one in loose for other in numbers)


def _running_totals(figure: Figure, others: list[Figure]) -> list[Figure]:
    """The totals of the first few and of the last few of the others that have the figure's unit."""
    numbers = [one.number for one in others if one.unit == figure.unit]
    return [figure._replace(number=total) for order in (numbers, numbers[::-1]) for total in accumulate(order)]


def _derive(context: CheckContext, found: list[Claim]) -> None:
    """Settles each figure that can be worked out. What one round settles, the next may use."""
    cited = cache(partial(_CitedFigures, context))
    for _ in range(_ROUNDS):
        before = [(claim.basis, claim.is_loose) for claim in found]
        for place, claim in enumerate(found):
            if claim.basis in ("unfounded", "misplaced"):
                places = range(max(0, place - _REACH), min(len(found), place + _REACH))
                around = [found[other] for other in sorted(places, key=lambda other: abs(other - place))[1:]]
                _DerivationSearch(context, claim, cited(frozenset(claim.cited)), around).settle()
        if before == [(claim.basis, claim.is_loose) for claim in found]:
            return


def claims(context: CheckContext) -> list[Claim]:
    """Every figure that the author wrote, with its basis."""
    sentences = (one for one in context.document.figures if not context.is_rendered(one))
    found = [claim for sentence in sentences for claim in claims_of(context, sentence)]
    for claim in (claim for claim in found if not claim.is_shown and claim.basis != "locked"):
        claim.instead = given_instead(context, claim)
        if claim.instead or (claim.backing and has_other_unit_word(context, claim)):
            claim.basis = "misplaced"
    if context.evidence:
        _derive(context, found)
    for claim in (claim for claim in found if claim.basis == "unfounded"):
        claim.instead = None if claim.is_loose else likely_instead(context, claim)
        if not claim.instead and is_proposal(context, claim.sentence, claim.figure.start):
            claim.basis = "proposed"
    return found
