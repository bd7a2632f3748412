"""Whether a figure follows from others: as a sum, difference, product, share, change or count."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from specbound.metrics.text.quantities import Figure, counting
from specbound.metrics.text.snippets import SourceFigure
from specbound.metrics.text.units import COUNT

# After "about" or "over", zeros at the end of a figure may stand for this share of it.
_ROUGH = 0.1
_MOST_GROUPS = 12
_PERIODS = (7, 12, 24, 52, 60, 365)


class RoundedFigure(NamedTuple):
    """A figure, and the least and greatest value that its writer may have rounded to it."""

    figure: Figure
    low: float
    high: float

    @property
    def is_precise(self) -> bool:
        """Whether it is too exact to be reached by chance."""
        digits = f"{abs(self.figure.number):.10g}".replace(".", "").strip("0")
        return len(digits) > 2 and self.high - self.low < 0.012 * self.high

    def holds(self, value: float) -> bool:
        return self.low <= abs(value) <= self.high


def as_rounded(figure: Figure, *, is_rough: bool = False) -> RoundedFigure:
    """The figure with the values that round to it: "2.9 million" stands for 2,850,000 to 2,950,000."""
    number, digits = abs(figure.number), re.search(r"\d[\d,]*(?:\.(\d+))?", figure.text)
    typed = float(digits[0].replace(",", "")) if digits else number
    slack = 0.5 * 10 ** -len((digits and digits[1]) or "") * (number / typed if typed else 1)
    if (is_rough or figure.comparator != "=") and not (digits and digits[1]):
        zeros = len(str(round(number))) - len(str(round(number)).rstrip("0"))
        slack = max(slack, min(_ROUGH * number, 0.5 * 10**zeros))
    # "More than 13 months" may be 13.9. A half is rounded up.
    below, above = (2 if figure.comparator == sign else 1 for sign in "<>")
    return RoundedFigure(figure, number - slack * below * (1 + 1e-6), number + slack * above * (1 - 1e-6))


def _in_unit_of(claim: Figure, figure: Figure) -> float | None:
    """The figure's number in the claim's unit, if it could be added to the claim."""
    if figure.per and claim.per and figure.per != claim.per:
        is_same = figure.unit.kind == claim.unit.kind
        return (
            figure.number * figure.unit.size / claim.unit.size * claim.per.size / figure.per.size if is_same else None
        )
    if figure.kind == claim.kind or figure.unit.kind == claim.unit.kind:
        return figure.number * figure.unit.size / claim.unit.size
    if claim.is_bare and figure.kind != "share":
        return figure.number
    is_unitless = figure.unit is COUNT and not figure.noun and claim.kind != "share"
    return figure.number if is_unitless or (figure.kind, claim.kind) == ("working_time", "duration") else None


def _terms(claim: Figure, operands: Iterable[Figure]) -> list[float]:
    return [abs(value) for one in operands if (value := _in_unit_of(claim, one)) is not None]


def _factors(claim: Figure, operands: Iterable[Figure]) -> Iterator[float]:
    """What an amount may be multiplied or divided by."""
    for one in operands:
        if one.kind == "share":
            share = one.amount / 100
            yield from (share, 1 - share, 1 + share)
        elif one.unit is COUNT or (one.unit.kind != claim.unit.kind and (claim.unit.kind != "duration" or one.per)):
            yield one.number


def _ratios(operands: Sequence[Figure]) -> Iterator[float]:
    for one, other in permutations(operands, 2):
        if other.number and (value := _in_unit_of(other, one)) is not None:
            yield abs(value / other.number)
        elif other.number and other.unit is COUNT and not other.noun and one.kind != "share":
            yield abs(one.number / other.number)


def _one_step(claim: Figure, operands: Sequence[Figure]) -> Iterator[float]:
    terms = _terms(claim, operands)
    # A number with no unit may be a sum of anything, but is not simply another thing's amount.
    yield from _terms(claim, (one for one in operands if one.unit is COUNT)) if claim.is_bare else terms
    for one, other in combinations(terms, 2):
        yield from (one + other, one - other)
    if claim.kind == "share":
        yield from (100 - one for one in terms)
        yield from (100 * one.number for one in operands if one.unit is COUNT and one.number < 1)
        for ratio in _ratios(operands):
            yield from (100 * ratio, 100 * (ratio - 1))
        return
    for term, factor in product(terms, set(_factors(claim, operands)) - {0, 1}):
        yield from (term * factor, term / factor)
    if claim.unit.kind in ("count", "factor", "duration"):
        yield from _ratios(operands)


def follows(shown: RoundedFigure, operands: Sequence[Figure]) -> bool:
    """Whether one operation on these figures gives it, or one of them does when it is rounded."""
    return any(map(shown.holds, _one_step(shown.figure, operands)))


def follows_in_two_steps(shown: RoundedFigure, operands: Sequence[Figure]) -> bool:
    """Whether a second operation gives it. So many values can be reached that this shows little for a round figure."""
    claim = shown.figure
    if claim.kind == "share":
        sums = [
            one._replace(number=one.number + sign * value)
            for one, other in combinations(operands, 2)
            if (value := _in_unit_of(one, other)) is not None
            for sign in (1, -1)
        ]
        return any(follows(shown, [one, other]) for one in sums for other in operands)
    first = sorted({abs(value) for value in _one_step(claim, operands)})
    ranges = [
        (shown.low + sign * term, shown.high + sign * term) for term in _terms(claim, operands) for sign in (1, -1)
    ]
    ranges += [(-high, -low) for low, high in ranges]
    is_periodic = any(one.per or one.kind == "duration" for one in (claim, *operands))
    for factor in {*_factors(claim, operands), *(_PERIODS if is_periodic else ())} - {0}:
        ranges += [(shown.low * factor, shown.high * factor), (shown.low / factor, shown.high / factor)]
    return any(bisect_left(first, low) < bisect_right(first, high) for low, high in ranges)


def totals(cells: Sequence[SourceFigure]) -> Iterator[Figure]:
    """The sum, count and mean of each column, the sum and count of its rows with one label, and sums of products."""
    by_title: dict[object, list[SourceFigure]] = defaultdict(list)
    for cell in cells:
        by_title[cell.table, cell.column].append(cell)
    columns = [column for column in by_title.values() if len(column) > 1]
    for column in columns:
        groups: dict[object, list[float]] = defaultdict(list)
        for cell in column:
            for key in (None, *enumerate(cell.labels)):
                groups[key].append(cell.figure.number)
        for numbers in [numbers for numbers in groups.values() if len(numbers) > 1][:_MOST_GROUPS]:
            yield column[0].figure._replace(number=math.fsum(numbers))
            yield counting(len(numbers))._replace(noun="rows")
        yield column[0].figure._replace(number=math.fsum(groups[None]) / len(column))
    by_row = [{cell.labels[:1]: cell.figure.number for cell in column} for column in columns[:_MOST_GROUPS]]
    for one, other in combinations(by_row, 2):
        if len(rows := one.keys() & other.keys()) > 1:
            total = math.fsum(one[row] * other[row] for row in rows)
            yield from (counting(total), counting(total / 100))
