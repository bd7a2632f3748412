"""Conflicts that need no reading: the same words with another figure or with a "not", and three named opposites."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from pathlib import Path

from specbound.metrics.text.quantities import Figure, is_roughly_equal, read_quantities
from specbound.metrics.text.rules import fold, read_yaml
from specbound.metrics.text.words import WORD, is_negated, negation_spans, stem
from specbound.program.reading.marks import blanked
from specbound.signatures.extraction import Conflict
from specbound.signatures.items import Statement

_WORDS = read_yaml(Path(__file__).parents[1] / "data" / "conflicts.yaml")
_MOST_PAIRS = 5  # Of one kind. A few show the fault, and correcting it corrects the rest.
_MOST_ALIKE = 50
_LOST_APOSTROPHE = re.compile(
    r"(?i)\b((?:do|does|did|is|are|was|were|has|have|had|ca|wo|must|need|[cw]ould|should)n(?=t\b))"
)
_SHORTEST_BAN, _LONGEST_BAN = 3, 12  # Words.
_ASIDE = frozenset(_WORDS["aside"].split())
_AROUND_FIGURES = _ASIDE.union(_WORDS["measuring"].split())

# Two places among the statements, the reason, and whether the conflict holds in any reading.
_Clash = tuple[int, int, str, bool]


def exact_conflicts(statements: Sequence[Statement], is_read: bool = False) -> Iterator[Conflict]:
    """Where a strong model has read them and seen no conflict, only one that holds in any reading is certain."""
    texts = {at: _plain(one.text) for at, one in enumerate(statements) if one.kind != "non_goal"}
    for search in (_disagreeing_figures, _denials, _named_opposites):
        for one, other, reason, is_flat in search(texts):
            first, second = (statements[at] for at in sorted((one, other)))
            # The same words under two headings may be about two things.
            is_certain = (is_flat or not is_read) and (search is _named_opposites or first.heading == second.heading)
            yield Conflict(
                first=first.id, second=second.id, verdict="certain" if is_certain else "doubtful", reason=reason
            )


def _words(text: str, left_out: frozenset[str]) -> tuple[str, ...]:
    return tuple(stem(word) for word in WORD.findall(fold(text)) if word not in left_out)


def _disagreeing_figures(texts: dict[int, str]) -> Iterator[_Clash]:
    alike: dict[object, list[tuple[int, Figure]]] = defaultdict(list)
    for at, text in texts.items():
        figures = read_quantities(text)
        if len(figures) <= _MOST_PAIRS:
            for figure in figures:
                rest = blanked(text, [figure.phrase])
                # A bare number may as well name the thing, as in "form 2".
                if (figure.kind != "count" or figure.noun) and figure.kind != "date" and not is_negated(rest):
                    measure = figure.kind, figure.per, stem(figure.noun)
                    alike[measure, _words(rest, _AROUND_FIGURES)].append((at, figure))
    for group in alike.values():
        apart = (pair for pair in combinations(group[:_MOST_ALIKE], 2) if _are_apart(pair[0][1], pair[1][1]))
        for (first, one), (second, other) in islice(apart, _MOST_PAIRS):
            is_bounded = "=" not in (one.comparator, other.comparator)
            yield first, second, f"The figures disagree ({one.text}, {other.text})", is_bounded


def _are_apart(one: Figure, other: Figure) -> bool:
    low, high = sorted((one, other), key=lambda figure: figure.amount)
    return not is_roughly_equal(low, high) and ">" not in low.comparator and "<" not in high.comparator


def _denials(texts: dict[int, str]) -> Iterator[_Clash]:
    """A statement that opens with the very words that another denies."""
    affirmed, denied = {}, defaultdict(list)
    for at, text in texts.items():
        spans = negation_spans(text)
        words = _words(blanked(text, spans), _ASIDE)
        if not spans:
            affirmed[at] = words
        elif len(spans) == 1 and len(words) > 1 and WORD.search(text, spans[0][1]):
            denied[words].append(at)
    for at, words in affirmed.items():
        for length in {len(words), *range(_SHORTEST_BAN, min(len(words), _LONGEST_BAN))}:
            if bans := denied.get(words[:length]):
                yield at, bans.pop(0), "One denies what the other says", length == len(words)


def _named_opposites(texts: dict[int, str]) -> Iterator[_Clash]:
    for row in _WORDS["opposites"]:
        rule, breach, unless = (_whole_words(row.get(name, "(?!)")) for name in ("rule", "breach", "unless"))
        ruled = [at for at, text in texts.items() if rule.search(text) and not is_negated(rule.sub("", text))]
        broken = [at for at, text in texts.items() if ruled and breach.search(text) and not is_negated(text)]
        sides = ([at for at in side if not unless.search(texts[at])] for side in (ruled, broken))
        for first, second in islice((pair for pair in product(*sides) if pair[0] != pair[1]), _MOST_PAIRS):
            yield first, second, row["reason"], False


def _plain(text: str) -> str:
    """The text on one line, with its apostrophes in place and straight, and no emphasis marks."""
    return _LOST_APOSTROPHE.sub(r"\1'", " ".join(re.sub(r"[*`]+", "", text).replace("’", "'").split()))


def _whole_words(patterns: str) -> re.Pattern[str]:
    """Compiles a data file's pattern. Line breaks are layout, and so are the spaces of a spaced " | "."""
    joined = re.sub(r" \|[ \n]", "|", patterns.strip()).replace("\n", "")
    return re.compile(rf"(?<!\w)(?:{joined})(?!\w)", re.IGNORECASE)
