"""Figures on one subject that no value satisfies together."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specbound.metrics.text.quantities import Figure
from specbound.program.requirements.conflicts.claims import Claim, Terms
from specbound.program.requirements.conflicts.index import Clash, Comparisons
from specbound.program.requirements.conflicts.lexicon import pattern, read_terms, term, terms
from specbound.program.requirements.conflicts.subjects import same_subject

Measure = tuple[str, ...]

_SPOKEN = {"<": "under ", "<=": "at most ", "=": "", ">=": "at least ", ">": "over "}
_REFUSED = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
# "One month" and "30 days", or "1 GB" and "1024 MB", are one figure to their author.
_ROUNDING = 0.035


class Range(NamedTuple):
    """The values that a claim needs to be possible."""

    low: float
    high: float
    is_open: bool
    text: str
    unit: str
    # "Up to 1 GB" permits anything less, yet a lower cap takes away what it promises.
    reach: float = -math.inf
    is_cap: bool = False


def _measure(claim: Claim, figure: Figure) -> Measure:
    """What the figure measures. Only figures of one measure are compared."""
    if figure.kind == "duration":
        named = (name for name in ("period", "retention", "validity") if claim.says(name))
        return ("duration", next(named, "delay"))
    noun = [term for _, term in read_terms(figure.noun) if term][-1:]
    return (figure.kind, figure.per.name if figure.per and figure.kind != "rate" else "", *noun)


def _sign(claim: Claim, figure: Figure, measure: Measure) -> str:
    """The comparator that the claim means, or nothing if its figure bounds nothing."""
    sign = figure.comparator
    if claim.says("refusal") or (claim.denied and sign in ("<", ">")):
        return _REFUSED.get(sign, "")
    if measure[1] == "period" and (claim.says("this_often") or claim.says("this_seldom")):
        return "<=" if claim.says("this_often") else ">="
    if sign == ">" and measure[1] == "retention" and claim.says("removal"):
        return "<="
    if sign != "=":
        return sign
    if claim.denied:
        return ""
    if claim.says("cap") or (measure[1] == "delay" and claim.says("deadline")):
        return "<="
    if figure.kind != "duration" and claim.says("capacity"):
        return ">="
    is_label = figure.kind == "count" and not figure.noun and not claim.says("is_figure")
    return "" if is_label else "="


def _range(claim: Claim, figure: Figure, measure: Measure) -> Range | None:
    if not (sign := _sign(claim, figure, measure)):
        return None
    low, high = -math.inf if "<" in sign else figure.amount, math.inf if ">" in sign else figure.amount
    is_offer = sign == "<=" and claim.says("offer") and not claim.says("cap")
    promised = is_offer and "up to" in claim.statement.text.lower()
    reach = figure.amount if promised else -math.inf
    return Range(low, high, sign in ("<", ">"), _SPOKEN[sign] + figure.text, figure.unit.name, reach, not promised)


def _exceeds(floor: Range, ceiling: Range) -> bool:
    low = max(floor.low, floor.reach) if ceiling.is_cap else floor.low
    if math.isclose(low, ceiling.high, rel_tol=1e-9 if floor.unit == ceiling.unit else _ROUNDING):
        return math.isclose(low, ceiling.high) and floor.reach < low and (floor.is_open or ceiling.is_open)
    return low > ceiling.high


def _ignored(measure: Measure) -> Terms:
    own = terms(measure[1]) if measure[0] == "duration" else terms("size") if measure[0] == "size" else frozenset()
    return terms("measuring") | own


def _other_figures(claim: Claim, measure: Measure) -> dict[Measure, float]:
    return {key: figure.amount for figure in claim.figures if (key := _measure(claim, figure)) != measure}


def _in_words(claim: Claim, unlimited: Sequence[Measure]) -> Iterator[tuple[Measure, Range]]:
    """The ranges of "for ever", "unlimited", "only one" and "several"."""
    lasting = [("duration", name) for name in ("retention", "validity") if claim.says(name) and claim.says("for_ever")]
    for measure in [*lasting, *unlimited]:
        yield measure, Range(math.inf, math.inf, False, "no limit", "")
    for name, low, high in (("just_one", -math.inf, 1), ("several", 2, math.inf)):
        if match := pattern(name).search(claim.text):
            bounds = (-math.inf, 1) if claim.denied else (low, high)
            yield ("count", "", term(match["noun"])), Range(*bounds, False, match[0], "")


def _ranges(claims: Sequence[Claim]) -> dict[Measure, dict[Claim, list[Range]]]:
    found: dict[Measure, dict[Claim, list[Range]]] = defaultdict(lambda: defaultdict(list))
    for claim in claims:
        # A figure with no subject is a page number or a stray table cell.
        for figure in claim.figures if claim.subject or claim.words else []:
            measure = _measure(claim, figure)
            if allowed := _range(claim, figure, measure):
                found[measure][claim].append(allowed)
    for claim in claims:
        if not claim.figures:
            for measure, allowed in _in_words(claim, list(found) if claim.says("unlimited") else []):
                found[measure][claim].append(allowed)
    return found


def disjoint_ranges(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    for measure, ranges in _ranges(claims).items():
        index, ignored = comparisons.among(ranges), _ignored(measure)
        for claim, own in ranges.items():
            loads = _other_figures(claim, measure)
            for other in index.partners(claim, claim.topic - ignored):
                # Two figures of one measure are a range only if they bound it from both sides.
                if any(len(side) > 2 or (len(side) == 2 and side[1].low > -math.inf) for side in (own, ranges[other])):
                    continue
                pairs = [(a, b) for a in own for b in ranges[other] if _exceeds(a, b) or _exceeds(b, a)]
                if not pairs or not same_subject(claim, other, ignored):
                    continue
                if all(loads.get(key, amount) == amount for key, amount in _other_figures(other, measure).items()):
                    reason = f"The figures disagree ({pairs[0][0].text}, {pairs[0][1].text})"
                    certain = claim.topic == other.topic and claim.condition == other.condition
                    yield Clash(claim, other, reason, "say which case each figure is for", certain)
