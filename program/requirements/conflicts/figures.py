"""Figures on one subject that no value satisfies together."""

import math
from functools import lru_cache
from typing import NamedTuple

from specbound.metrics.text.quantities import Figure
from specbound.program.requirements.conflicts.claims import Claim, Terms, listed_terms, ordered_terms

_REFUSED = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
# "One month" and "30 days", or "1 GB" and "1024 MB", are one figure to their author.
_ROUNDING = 0.035


class _Range(NamedTuple):
    """The values that a claim needs to be possible. "Up to 1 GB" permits less, yet it `promises` that much."""

    low: float
    high: float
    promises: float
    text: str


def disagreeing_figures(one: Claim, other: Claim) -> str | None:
    """The two figures, if the claims give one measure ranges that do not meet, and agree on every other."""
    ours, theirs = _ranges(one), _ranges(other)
    shared = [(ours[measure], theirs[measure]) for measure in ours.keys() & theirs.keys()]
    apart = [(a, b) for a, b in shared if _exceeds(a, b) or _exceeds(b, a)]
    if len(apart) != 1 or sum(a[:2] != b[:2] for a, b in shared) > 1:
        return None
    return f"{apart[0][0].text}, {apart[0][1].text}"


def what_is_measured(claim: Claim) -> Terms:
    """Its terms, without those that only go with a figure."""
    kinds = {measure[1] if measure[0] == "duration" else measure[0] for measure in _ranges(claim)}
    named = kinds & {"size", "period", "retention", "validity", "delay"}
    return claim.terms.difference(listed_terms("measuring"), *map(listed_terms, named))


@lru_cache(maxsize=4096)
def _ranges(claim: Claim) -> dict[tuple[str, ...], _Range]:
    ranges: dict[tuple[str, ...], _Range] = {}
    for figure in claim.figures:
        measure = _measure(claim, figure)
        if sign := _sign(claim, figure, measure):
            low, high = -math.inf if "<" in sign else figure.amount, math.inf if ">" in sign else figure.amount
            is_offer = sign == "<=" and claim.says("offer") and not claim.says("cap")
            promises = figure.amount if is_offer and "up to" in claim.statement.text.lower() else -math.inf
            both = ranges.get(measure, _Range(low, high, promises, ""))
            ranges[measure] = _Range(max(low, both.low), min(high, both.high), promises, figure.text)
    if not claim.figures and claim.says("for_ever"):
        ranges |= {("duration", name): _Range(math.inf, math.inf, 0, "for ever") for name in ("retention", "validity")}
    return {measure: found for measure, found in ranges.items() if found.low <= found.high}


def _measure(claim: Claim, figure: Figure) -> tuple[str, ...]:
    """What the figure measures. Only figures of one measure are compared."""
    if figure.kind == "duration":
        return ("duration", next((name for name in ("period", "retention", "validity") if claim.says(name)), "delay"))
    period = figure.per.name if figure.per and figure.kind != "rate" else ""
    return (figure.kind, period, *ordered_terms(figure.noun.lower())[-1:])


def _sign(claim: Claim, figure: Figure, measure: tuple[str, ...]) -> str:
    """The comparator that the claim means, or nothing if its figure bounds nothing."""
    sign = figure.comparator
    if claim.says("refusal") or (claim.denied and sign in ("<", ">")):
        return _REFUSED.get(sign, "")
    if measure[1] == "period" and (claim.says("this_often") or claim.says("this_seldom")):
        return "<=" if claim.says("this_often") else ">="
    if sign == ">" and measure[1] == "retention" and claim.says("removal"):
        return "<="
    if sign != "=" or claim.denied:
        return "" if sign == "=" else sign
    if claim.says("cap") or (measure[1] == "delay" and claim.says("deadline")):
        return "<="
    if figure.kind != "duration" and claim.says("capacity"):
        return ">="
    is_label = figure.kind == "count" and not figure.noun and not claim.says("is_figure")
    return "" if is_label else "="


def _exceeds(floor: _Range, ceiling: _Range) -> bool:
    low = floor.low if ceiling.promises > 0 else max(floor.low, floor.promises)
    is_same_unit = floor.text.split()[-1:] == ceiling.text.split()[-1:] or floor.text[-1] == ceiling.text[-1] == "%"
    return low > ceiling.high and not math.isclose(low, ceiling.high, rel_tol=1e-9 if is_same_unit else _ROUNDING)
