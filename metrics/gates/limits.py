"""Figures of a document that go past a limit, or stand in the place of a figure that was asked for."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from specbound.metrics.gates.attribution import same_measure
from specbound.metrics.gates.claims import Claim
from specbound.metrics.gates.context import CannotJudge, CheckContext
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.text.comparison import share_in
from specbound.metrics.text.quantities import Figure, is_roughly_equal, supports
from specbound.metrics.text.snippets import SourceFigure
from specbound.signatures.report import Severity

# A figure that is this many times the one asked for is of something else, such as a timeout beside a retention.
_FURTHEST = 15
# The share of a limit's words with which a sentence is about it, may restate it, and has nearly all of it.
_SOME_WORDS, _SAME_WORDS, _MOST_WORDS = 0.4, 0.6, 0.7
_OPPOSED = 0.8
_AMOUNT = attrgetter("amount")


class Breach(NamedTuple):
    """A figure that breaks the limit in `statement`. `number` is that of the limit's evidence, if it has any."""

    claim: Claim
    wanted: Figure
    statement: str
    number: int | None
    severity: Severity | None


def keeps_to(figure: Figure, wanted: Figure) -> bool:
    """Whether the figure is within a ceiling or a floor."""
    sign = wanted.comparator[0]
    return (sign == "<" and figure.amount < wanted.amount) or (sign == ">" and figure.amount > wanted.amount)


def _as_meant(fact: SourceFigure, statement: str) -> SourceFigure:
    """The figure without a comparator that points the wrong way: "at least every 5 minutes", "up to a day before"."""
    figure = fact.figure
    is_turned = statement[: figure.start].endswith("every ") or statement.startswith(" before", figure.end)
    return replace(fact, figure=figure._replace(comparator="=")) if is_turned else fact


def _limits(context: CheckContext) -> Iterator[tuple[SourceFigure, str, int | None]]:
    binding = context.sources_of("requirement", "policy")
    texts = {source.text for source in binding.values()}
    own = [(None, source) for source in context.given[1:] if source.text not in texts]
    for number, source in [*binding.items(), *own, (None, context.given[0])]:
        for statement, facts in source.stated.items():
            is_choice = source is not context.given[0] and (number is None or context.is_design)
            for fact in (_as_meant(fact, statement) for fact in facts if is_choice or fact.figure.comparator != "="):
                yield fact, statement, number


def _is_rival(figure: Figure, wanted: Figure) -> bool:
    is_count = wanted.kind == "count"
    if not same_measure(figure, wanted) or figure.per != wanted.per or (is_count and not (figure.noun and wanted.noun)):
        return False
    # "An item that is 31 days old is refused" shows what happens just past a limit of 30.
    is_next = figure.unit == wanted.unit and wanted.number >= 10 and round(abs(figure.number - wanted.number), 2) <= 1
    is_near = figure.amount > 0 < wanted.amount and abs(math.log10(figure.amount / wanted.amount)) < math.log10(
        _FURTHEST
    )
    is_like_limit = figure.comparator[0] == wanted.comparator[0] != "="
    is_same = figure.unit != wanted.unit and is_roughly_equal(figure, wanted)
    return (is_near or is_like_limit) and not (is_next or is_same) and not keeps_to(figure, wanted)


def written_by_kind(context: CheckContext) -> dict[str, list[Figure]]:
    """The document's figures, each once, from the least to the greatest."""
    kinds: dict[str, dict[object, Figure]] = {}
    for figure in (claim.figure for claim in context.shared(claims)):
        kinds.setdefault(figure.kind, {})[figure.amount, figure.unit, figure.per, figure.noun] = figure
    return {kind: sorted(figures.values(), key=_AMOUNT) for kind, figures in kinds.items()}


def is_written(context: CheckContext, wanted: Figure) -> bool:
    figures = context.shared(written_by_kind).get(wanted.kind, [])
    low, high = sorted((0.95 * wanted.amount, 1.05 * wanted.amount))
    near = figures[bisect_left(figures, low, key=_AMOUNT) : bisect_right(figures, high, key=_AMOUNT)]
    return any(supports(wanted, one) for one in near)


def _is_opposed(context: CheckContext, statement: str, wanted: Figure, claim: Claim) -> bool:
    """The entailment model tells a figure that is adopted from one that is refused. It cannot convert units."""
    figure, words = claim.figure, claim.sentence.uncited
    if figure.unit != wanted.unit:
        converted = f"{figure.number * figure.unit.size / wanted.unit.size:.10g}"
        words = words.replace(figure.text, re.sub(r"[\d.,]+", converted, wanted.text, count=1))
    try:
        return context.models(statement).relate([(statement, words)])[0].contradicts >= _OPPOSED
    except CannotJudge:
        return False


def _severity(
    context: CheckContext, claim: Claim, fact: SourceFigure, statement: str, is_cited: bool
) -> Severity | None:
    """How sure a breach is. A figure that is only asked for may be bettered, so an error needs like words."""
    share = _share(context, claim, fact)
    is_bound = fact.figure.comparator != "="
    is_like_limit = is_bound and claim.figure.comparator[0] == fact.figure.comparator[0]
    if share >= _SAME_WORDS and (claim.described.about <= fact.about or (is_like_limit and share == 1)):
        return "error"
    if is_written(context, fact.figure):
        is_restated = is_cited and share >= _MOST_WORDS
        return "error" if is_restated and _is_opposed(context, statement, fact.figure, claim) else None
    if is_bound and is_cited:
        return "error"
    return (
        "error"
        if share >= (_SAME_WORDS if is_bound else _MOST_WORDS) and _is_opposed(context, statement, fact.figure, claim)
        else "warning"
    )


def _share(context: CheckContext, claim: Claim, fact: SourceFigure) -> float:
    return share_in(fact.about, claim.sentence.stems)


def breaches(context: CheckContext) -> list[Breach]:
    """Each figure that has no source, in a sentence that cites a limit or has its words, and that does not keep it."""
    if not (limits := list(_limits(context))):
        return []
    unsourced = ("chosen", "proposed", "unfounded")
    free: dict[tuple[str, object], list[Claim]] = {}
    for claim in (one for one in context.shared(claims) if one.basis in unsourced):
        for key in (*claim.sentence.cited, *claim.sentence.stems):
            free.setdefault((claim.figure.kind, key), []).append(claim)
    found: dict[Claim, Breach] = {}
    for fact, statement, number in limits:
        # A sentence with that share of the words has one of the rarer ones.
        by_word = sorted((free.get((fact.figure.kind, stem), []) for stem in sorted(fact.about)), key=len)
        rarer = by_word[: len(by_word) - math.ceil(_SOME_WORDS * len(by_word)) + 1]
        for claim in dict.fromkeys(chain(free.get((fact.figure.kind, number or 0), ()), *rarer)):
            is_cited = number in claim.sentence.cited
            is_about = is_cited or _share(context, claim, fact) >= _SOME_WORDS
            if is_about and _is_rival(claim.figure, fact.figure) and not any(map(fact.gives, claim.described.beside)):
                severity = _severity(context, claim, fact, statement, is_cited)
                if severity == "error" or claim not in found:
                    found[claim] = Breach(claim, fact.figure, statement, number, severity)
    return list(found.values())
