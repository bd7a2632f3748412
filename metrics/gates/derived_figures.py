"""Finds the figures of a document that follow from its sources, or from its other figures."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from specbound.metrics.gates.attribution import cells_named, likely_instead, row_named_instead
from specbound.metrics.gates.claims import FOUNDED, Claim, claims_as_cited
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_proposal
from specbound.metrics.text.comparators import is_approximate
from specbound.metrics.text.date_arithmetic import spans_between
from specbound.metrics.text.dates import read_dates
from specbound.metrics.text.derivation import as_rounded, follows, follows_in_two_steps, totals, weighted_totals
from specbound.metrics.text.quantities import Figure, counting, supports
from specbound.metrics.text.snippets import CellIndex, SourceFigure

# With more operands the search would be slow, and would find anything.
_MOST_OPERANDS, _MOST_IN_TWO_STEPS, _MOST_NEIGHBOURS, _REACH, _ROUNDS = 60, 14, 20, 100, 4
# A figure that draws on more sources than this may take more steps than the search does.
_MOST_SOURCES, _FEW_OPERANDS = 3, 5
_PERIODS = (7, 12, 24, 52, 60, 365)
# A number that is no figure to the reader of figures, as in "32c", may still be an operand.
_ATTACHED = re.compile(r"\b\d+(?:\.\d+)?(?=[a-z]\b)")


def _distinct(figures: Iterable[Figure]) -> list[Figure]:
    return list({(one.number, one.unit, one.per): one for one in figures}.values())


class _CitedFigures:
    """The figures of some sources and of the request, and what their tables come to."""

    def __init__(self, context: CheckContext, numbers: Iterable[int]) -> None:
        sources = context.numbered_sources(numbers)
        self.cells = [cell for source in sources for cell in source.cells]
        self.index = sources[0].index if len(sources) == 1 else CellIndex(self.cells)
        self.dates = [dated for source in (*context.given, *sources) for dated in source.dates]
        read = (one for source in (*sources, *context.given) for one in source.readings if not one.is_year)
        first = {(one.start, one.text): one for one in reversed(list(read))}
        # Unlike a cell, a bare number in a sentence does not stand for an amount of just anything.
        self.prose = [one._replace(noun="times") if one.is_bare else one for one in reversed(first.values())]
        tables = [self.cells, *(source.cells for source in sources if sources[1:])]
        self.totals = _distinct(total for cells in tables for total in totals(cells))[:_MOST_OPERANDS]
        self.weighted = list(weighted_totals(self.cells))


class _DerivationSearch:
    """The search for one figure. `groups` hold the figures that stand with it: in its block, and its column or list."""

    def __init__(
        self, context: CheckContext, claim: Claim, cited: _CitedFigures, groups: list[list[Claim]], around: list[Claim]
    ):
        self.context, self.claim, self.cited, self.around = context, claim, cited, around
        self.shown = as_rounded(claim.figure, is_rough=is_approximate(context.document.folded, claim.typed.start))
        self.groups = [[one.figure for one in group[:_REACH] if self._may_use(one)] for group in groups]
        self.beside = self.groups[0][-_MOST_NEIGHBOURS:]
        self.founded = [one for one in around if self._may_use(one)]
        likely = cited.index.named_by(claim.described.names)
        self.cells = sorted(likely, key=lambda cell: -len(cell.about & claim.described.names))[:_MOST_OPERANDS]
        self.other_rows = {
            one: row for one in self.cells if (row := row_named_instead(claim.described, one, self.cells))
        }
        own = [cell.figure for cell in self.cells if cell not in self.other_rows]
        self.near = _distinct([*self.beside, *own, *cited.prose])[:_MOST_OPERANDS] + cited.totals

    def _may_use(self, other: Claim) -> bool:
        """The result of a sum is no ground for what was added up."""
        return other.basis in FOUNDED and not (other.is_shown and other.sentence is self.claim.sentence)

    @cached_property
    def sums(self) -> list[Figure]:
        """The totals of the figures that stand with it: the first few, and the last few."""
        columns = [[one.number for one in group if one.unit == self.claim.figure.unit] for group in self.groups]
        sums = (total for numbers in columns for order in (numbers, numbers[::-1]) for total in accumulate(order))
        return [self.claim.figure._replace(number=total) for total in sums]

    @cached_property
    def spans(self) -> list[Figure]:
        return _distinct(spans_between([*read_dates(self.claim.sentence.text, []), *self.cited.dates]))

    @cached_property
    def is_total(self) -> bool:
        is_weighted = any(map(self.shown.holds, self.cited.weighted))
        return is_weighted or any(follows(self.shown, [one]) for one in (*self.spans, *self.sums))

    def settle(self) -> None:
        claim = self.claim
        if claim.basis == "misplaced":
            if claim.instead and self._is_equal_by_chance(claim.instead):
                claim.basis, claim.instead, claim.is_loose = "derived", None, True
            return
        if not self.is_total and (cell := self._passed_over()):
            claim.basis, claim.instead = "misplaced", cell
        elif self.is_total or follows(self.shown, self.near):
            claim.basis = "derived"
        elif cell := self._of_other_rows():
            claim.basis, claim.instead = "misplaced", cell
        elif not self._has_rival() and (self._follows_loosely() or (self.shown.is_precise and self.takes_two_steps())):
            claim.basis, claim.is_loose = "derived", True
        claim.backing = claim.cited if claim.basis != "unfounded" else []

    def agrees_with(self, others: list[Claim]) -> bool:
        """Whether it follows from these, and is too exact for that to be chance."""
        unlike = [one.figure for one in others if one.figure.number != self.claim.figure.number]
        return self.shown.is_precise and follows(self.shown, unlike[:_MOST_NEIGHBOURS])

    def follows_a_loose_one(self) -> bool:
        """Whether it is the next step of a calculation that code could not follow to its start."""
        near = [counting(one.figure.number) for one in self.around[:_MOST_IN_TWO_STEPS]]
        near += [one.figure for one in self.around[:_MOST_IN_TWO_STEPS] if one.figure.kind == "share"]
        loose = (
            one.figure.number for one in self.around[:_MOST_NEIGHBOURS] if one.is_loose and one.basis == "unfounded"
        )
        others = [one for one in near if one.number != self.claim.figure.number]
        return any(follows(self.shown, [counting(number), one]) for number in loose for one in others)

    def _is_equal_by_chance(self, instead: SourceFigure) -> bool:
        """Whether a figure that a source gives to something else can also be worked out for this."""
        figure = self.claim.figure
        if not self.claim.backing:
            is_worked = self.is_total or (self.shown.is_precise and follows(self.shown, self.near))
            return is_worked or follows(self.shown, self.beside) or self.agrees_with(self.founded)
        row = [cell.figure for cell in self.cells if cell.labels == instead.labels]
        return follows(self.shown, [one for one in (*self.beside, *row) if one.number != figure.number])

    def _passed_over(self) -> SourceFigure | None:
        """The cell or total that the sentence names, if the figure is just off it and does not follow from it."""
        claim, shown = self.claim, self.shown
        is_whole = len(self.cells) == len(self.cited.cells)
        named = cells_named(claim.described, self.cells) if claim.sentence.cited and not claim.is_small_count else []
        own = [cell.figure for cell in named]
        wholes = [total for total in totals(named) if not total.noun] if named[1:] else own
        # Another source may correct one row of a total.
        if not wholes or follows(shown, [*own, *wholes]) or (named[1:] and (claim.cited[1:] or not is_whole)):
            return None
        for whole in wholes:
            is_given = any(math.isclose(whole.number, one.figure.number, rel_tol=0.005) for one in self.around)
            if is_given or any(follows(shown, [whole, one]) and not follows(shown, [one]) for one in self.near):
                return None
        close = next((whole for whole in wholes if whole.number / 2 < claim.figure.number < 2 * whole.number), None)
        return replace(named[0], figure=close._replace(text=f"{close.number:,.10g}")) if close else None

    def _of_other_rows(self) -> SourceFigure | None:
        """A cell of the row that the sentence names, if its one figure of this kind is worked out from other rows."""
        figure = self.claim.figure
        is_alone = sum(one.kind == figure.kind for one in self.claim.described.beside) == 1
        if is_alone and self.shown.is_precise and follows(self.shown, [cell.figure for cell in self.other_rows]):
            return next(iter(self.other_rows.values()))
        return None

    def _has_rival(self) -> bool:
        """Whether a source gives a like figure that the document has nowhere."""
        rival = _likely_instead(self.context, self.claim)
        return rival is not None and not any(rival.gives(one.figure) for one in self.around)

    def _follows_loosely(self) -> bool:
        """Whether it repeats or follows from any figure of the document."""
        claim, shown, figures = self.claim, self.shown, [one.figure for one in self.founded]
        if any(supports(one, claim.figure) or (claim.figure.is_bare and shown.holds(one.number)) for one in figures):
            return True
        sources = self.context.sources[:_REACH]
        if claim.sentence.cited and shown.is_precise and any(source.gives(claim.figure) for source in sources):
            return False  # It is simply another source's.
        further = [*self.spans, *(cell.figure for cell in self.other_rows)][:_MOST_OPERANDS]
        if follows(shown, _distinct([*self.near, *further, *_distinct(figures)[:_MOST_OPERANDS]])):
            return True
        # A unit that is not known, such as "cm³", leaves only the numbers to go by.
        return follows(shown, [counting(one.number) for one in self.beside])

    def takes_two_steps(self) -> bool:
        claim = self.claim
        unread = [counting(float(one)) for one in _ATTACHED.findall(claim.sentence.text)]
        operands = _distinct([*unread, *self.near[:_MOST_IN_TWO_STEPS], *self.sums[-_MOST_IN_TWO_STEPS:]])
        is_periodic = any(one.per or one.kind == "duration" for one in (claim.figure, *operands))
        constants = list(_PERIODS) if is_periodic else []
        if unread:
            constants.append(100)
        return len(operands) > 2 and follows_in_two_steps(self.shown, operands, constants)


def _likely_instead(context: CheckContext, claim: Claim) -> SourceFigure | None:
    sources = context.numbered_sources(context.known(claim.sentence.cited))
    return likely_instead(claim.described, [fact for source in sources for fact in source.facts])


def _derive(context: CheckContext, found: list[Claim]) -> None:
    """Settles each figure that can be worked out. What one round settles, the next may use."""
    places = {claim: place for place, claim in enumerate(found)}
    groups: dict[object, list[Claim]] = defaultdict(list)
    cited: dict[frozenset[int], _CitedFigures] = {}

    def keys(claim: Claim) -> list[object]:
        block = claim.sentence.block
        if block.header:
            return [block, (block.header, context.document.column_title(block, claim.typed.start))]
        return [block, block.lead] if block.item else [block]

    def search(claim: Claim) -> _DerivationSearch:
        if (numbers := frozenset(claim.cited)) not in cited:
            cited[numbers] = _CitedFigures(context, sorted(numbers))
        place = places[claim]
        others = (one for one in found[max(0, place - _REACH) : place + _REACH] if one is not claim)
        around = sorted(others, key=lambda one: abs(places[one] - place))
        return _DerivationSearch(context, claim, cited[numbers], [groups[key] for key in keys(claim)], around)

    for claim in found:
        for key in keys(claim):
            groups[key].append(claim)
    waiting = [claim for claim in found if claim.basis in ("unfounded", "misplaced")]
    for _ in range(_ROUNDS):
        for claim in waiting:
            search(claim).settle()
        left = [claim for claim in waiting if claim.basis != "derived"]
        if len(left) == len(waiting):
            break
        waiting = left
    for claim in (claim for claim in found if claim.basis == "unfounded"):
        last = search(claim)
        is_intricate = len(claim.cited) > _MOST_SOURCES or (len(last.near) > _FEW_OPERANDS and last.takes_two_steps())
        claim.is_loose = is_intricate or last.agrees_with(last.around) or last.follows_a_loose_one()


def claims(context: CheckContext) -> list[Claim]:
    """Every figure that the author wrote, with its basis."""
    found = claims_as_cited(context)
    if context.evidence:
        _derive(context, found)
    for claim in (claim for claim in found if claim.basis == "unfounded"):
        claim.instead = None if claim.is_loose else _likely_instead(context, claim)
        if not claim.instead and is_proposal(context, claim.sentence, claim.typed.start):
            claim.basis = "proposed"
    return found
