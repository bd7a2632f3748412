"""Compares two texts: the words that they share, and the figures and names that one adds."""

import re
from collections.abc import Iterable, Set
from itertools import zip_longest

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import from_rules
from specbound.metrics.text.units import Unit, unit_named
from specbound.metrics.text.words import WORD, content_stems

# Words that a requirement may gain or lose without changing what it asks.
_FILLER = content_stems(
    "system app application tool service software product platform user users allow enable support provide need want "
    "like require use able possible get make sure really currently maybe ideally obviously something thing things way "
    "anyone anybody everyone someone people ensure latter former likewise ditto exceed take we'd i'd it'll oh ok"
)
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_CLAUSE_END = re.compile(r"[.,;:!?]")
_NAME = re.compile(r"(?<![.!?:] )(?<!^)\b[A-Z]\w+|\b\w[a-z]*[A-Z]\w*")


def key_stems(text: str) -> frozenset[str]:
    return content_stems(text) - _FILLER


def share_in(words: Set[str], others: Set[str]) -> float:
    """The share of `words` that `others` has too."""
    return len(words & others) / (len(words) or 1)


def overlap(one: Set[str], other: Set[str]) -> float:
    """The share of all their words that both have."""
    return len(one & other) / (len(one | other) or 1)


def is_about(stems: Set[str], topics: Iterable[str]) -> bool:
    """Whether the stems hold at least half of the words of one of the topics."""
    return any(share_in(content_stems(topic), stems) >= 0.5 for topic in topics)


def _figures_in(source: str) -> tuple[set[tuple[float, Unit, Unit | None]], set[float], set[str]]:
    """Each figure with its unit and period, the numbers of those, and every run of digits."""
    stated = read_quantities(source)
    known = {(figure.number, figure.unit, figure.per) for figure in stated}
    # In "5,500 changes of tenant a year" the period stands too far from its figure to be read with it.
    for figure, following in zip_longest(stated, stated[1:]):
        rest = _CLAUSE_END.split(source[figure.end : following.start if following else None], maxsplit=1)[0]
        periods = filter(None, map(unit_named, WORD.findall(rest.lower()))) if figure.per is None else ()
        known |= {(figure.number, figure.unit, period) for period in periods}
    return known, {number for number, _, _ in known}, set(_DIGITS.findall(source))


# Many texts in a row are compared with one long source.
_source_figures = from_rules(_figures_in, most=64)
_source_stems = from_rules(content_stems, most=64)


def new_figures(text: str, source: str) -> list[str]:
    """The numbers of `text` that the source does not have, as typed and with the same unit."""
    known, numbers, digits = _source_figures(source)
    changed = [
        figure.text
        for figure in read_quantities(text)
        if (figure.number, figure.unit, figure.per) not in known
        and (figure.number in numbers or figure.in_words or figure.kind != "count")
    ]
    return changed or [number for number in _DIGITS.findall(text) if number not in digits]


def new_names(text: str, source: str) -> list[str]:
    return [name for name in _NAME.findall(text) if not content_stems(name) - _FILLER <= _source_stems(source)]
