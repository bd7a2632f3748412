"""Pairs that no rule settles but that deserve a trusted model's look."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from specbound.program.requirements.conflicts.claims import Claim
from specbound.program.requirements.conflicts.lexicon import terms

# A term in more statements than this says little, and following it would take quadratic time.
_COMMON = 40
# The least TF-IDF cosine: for a pair in which one side restricts something, and for any other pair.
_RELATED, _ALIKE = 0.12, 0.4


def _restricts(claim: Claim) -> bool:
    return claim.denied or claim.statement.kind == "non_goal" or claim.says("absolute")


def candidate_pairs(claims: Sequence[Claim]) -> list[tuple[int, int]]:
    """Positions of statements that share a subject and may pull against each other, the most alike first."""
    words: dict[int, set[str]] = defaultdict(set)
    measures: dict[int, set[str]] = defaultdict(set)
    for claim in claims:
        words[claim.position] |= (claim.topic | claim.condition) - terms("products")
        measures[claim.position] |= {figure.kind for figure in claim.figures}
    restricting = {claim.position for claim in claims if _restricts(claim)}
    holding = defaultdict(list)
    for position, held in words.items():
        for term in held:
            holding[term].append(position)
    weight = {term: math.log(1 + len(words) / len(held)) ** 2 for term, held in holding.items()}
    length = {position: math.sqrt(math.fsum(weight[term] for term in held)) for position, held in words.items()}
    ranked = []
    for first, held in words.items():
        near = Counter(
            at for term in sorted(held) if len(holding[term]) <= _COMMON for at in holding[term] if at > first
        )
        for second, _ in near.most_common(_COMMON):
            likeness = math.fsum(weight[term] for term in held & words[second]) / (length[first] * length[second])
            is_tense = {first, second} & restricting or measures[first] & measures[second]
            if likeness >= (_RELATED if is_tense else _ALIKE):
                ranked.append((-likeness, first, second))
    return [(first, second) for _, first, second in sorted(ranked)]
