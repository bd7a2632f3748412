"""Figures of a document that go past a limit, or stand in the place of a figure that was asked for."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from specbound.metrics.gates.claims import Claim
from specbound.metrics.gates.context import CannotJudge, CheckContext
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.text.comparison import share_in
from specbound.metrics.text.quantities import Figure, is_roughly_equal
from specbound.metrics.text.snippets import SourceFigure
from specbound.signatures.report import Severity

# A figure that is this many times the one asked for is of something else, such as a timeout beside a retention.
_FURTHEST = 15
# The share of a limit's words with which a sentence is about it, may restate it, and has nearly all of it.
_SOME_WORDS, _SAME_WORDS, _MOST_WORDS = 0.4, 0.6, 0.7
_OPPOSED = 0.8


class Breach(NamedTuple):
    """A figure that breaks a limit. `number` is that of the limit's evidence, if it has any."""

    claim: Claim
    limit: SourceFigure
    number: int | None
    severity: Severity | None


def written_figures(context: CheckContext) -> set[tuple[str, float]]:
    """The key of each figure in the document."""
    return {claim.figure.key for claim in context.shared(claims)}


def _limits(context: CheckContext) -> Iterator[tuple[SourceFigure, int | None]]:
    """Each bound that binds the document, and each figure that a decision or a design's requirement fixes."""
    binding = context.sources_of("requirement", "policy")
    texts = {source.text for source in binding.values()}
    decisions = [(None, source) for source in context.given[1:] if source.text not in texts]
    for number, source in [*binding.items(), *decisions, (None, context.given[0])]:
        is_fixed = source is not context.given[0] and (number is None or context.is_design)
        for fact in source.facts:
            figure = fact.figure
            # The comparator points the wrong way in "at least every 5 minutes" and "up to a day before".
            if fact.sentence.endswith("every ", 0, figure.start) or fact.sentence.startswith(" before", figure.end):
                figure = figure._replace(comparator="=")
            if is_fixed or figure.comparator != "=":
                yield replace(fact, figure=figure), number


def _is_like_bound(figure: Figure, limit: Figure) -> bool:
    return figure.comparator[0] == limit.comparator[0] != "="


def _goes_past(figure: Figure, limit: Figure) -> bool:
    counts_nothing = limit.kind == "count" and not (figure.noun and limit.noun)
    if not figure.measures_like(limit) or figure.per != limit.per or counts_nothing or figure.keeps_to(limit):
        return False
    # "An item that is 31 days old is refused" shows what happens just past a limit of 30.
    is_next = limit.number >= 10 and round(abs(figure.number - limit.number), 2) <= 1
    is_same = is_next if figure.unit == limit.unit else is_roughly_equal(figure, limit)
    is_near = limit.amount / _FURTHEST < figure.amount < limit.amount * _FURTHEST
    return not is_same and (is_near or _is_like_bound(figure, limit))


def _is_opposed(context: CheckContext, claim: Claim, limit: SourceFigure) -> bool:
    """The entailment model tells a figure that is adopted from one that is refused. It cannot convert units."""
    figure, wanted, words = claim.figure, limit.figure, claim.sentence.uncited
    if figure.unit != wanted.unit:
        converted = f"{figure.number * figure.unit.size / wanted.unit.size:.10g}"
        words = words.replace(figure.text, re.sub(r"[\d.,]+", converted, wanted.text, count=1))
    try:
        return context.models(limit.sentence).relate([(limit.sentence, words)])[0].contradicts >= _OPPOSED
    except CannotJudge:
        return False


def _severity(context: CheckContext, claim: Claim, limit: SourceFigure, is_cited: bool) -> Severity | None:
    """How sure a breach is. A figure that is only asked for may be bettered, so an error needs like words."""
    share, is_bound = share_in(limit.about, claim.sentence.stems), limit.figure.comparator != "="
    is_same_bound = share == 1 and _is_like_bound(claim.figure, limit.figure)
    if is_same_bound or (share >= _SAME_WORDS and claim.about <= limit.about):
        return "error"
    if limit.figure.key in context.shared(written_figures):
        return "error" if is_cited and share >= _MOST_WORDS and _is_opposed(context, claim, limit) else None
    is_restated = share >= (_SAME_WORDS if is_bound else _MOST_WORDS)
    return "error" if (is_bound and is_cited) or (is_restated and _is_opposed(context, claim, limit)) else "warning"


def breaches(context: CheckContext) -> list[Breach]:
    """Each figure that has no source, in a sentence that cites a limit or has its words, and that does not keep it."""
    if not (limits := list(_limits(context))):
        return []
    unsourced: dict[tuple[str, object], list[Claim]] = defaultdict(list)
    for claim in (one for one in context.shared(claims) if one.basis in ("chosen", "proposed", "unfounded")):
        for key in (*claim.sentence.cited, *claim.sentence.stems):
            unsourced[claim.figure.kind, key].append(claim)
    found: dict[Claim, Breach] = {}
    for limit, number in limits:
        # A sentence with that share of the words has one of the rarer ones.
        by_word = sorted((unsourced[limit.figure.kind, stem] for stem in sorted(limit.about)), key=len)
        rarer = by_word[: len(by_word) - math.ceil(_SOME_WORDS * len(by_word)) + 1]
        for claim in dict.fromkeys(chain(unsourced[limit.figure.kind, number], *rarer)):
            is_cited = number in claim.sentence.cited
            is_about = is_cited or share_in(limit.about, claim.sentence.stems) >= _SOME_WORDS
            if is_about and _goes_past(claim.figure, limit.figure) and not any(map(limit.gives, claim.beside)):
                severity = _severity(context, claim, limit, is_cited)
                if severity == "error" or claim not in found:
                    found[claim] = Breach(claim, limit, number, severity)
    return list(found.values())
