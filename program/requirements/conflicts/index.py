"""Finds the few claims that a rule need compare, so that time stays near linear."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nsmallest

from specbound.program.requirements.conflicts.claims import Claim

MOST_PARTNERS = 200


@dataclass(frozen=True)
class Clash:
    """Two claims that a rule holds to conflict. A `certain` one differs in nothing else, so no model may dismiss it."""

    one: Claim
    other: Claim
    reason: str
    advice: str
    certain: bool = False


class Comparisons:
    """Hands each rule its partners, and remembers the statements that had more than could be compared."""

    def __init__(self) -> None:
        self.cut_short: set[str] = set()

    def among(self, claims: Iterable[Claim]) -> "Index":
        return Index(list(claims), self.cut_short)


class Index:
    def __init__(self, claims: list[Claim], cut_short: set[str]) -> None:
        self.claims = claims
        self._cut_short = cut_short
        self._holding: dict[str, set[int]] = defaultdict(set)
        for number, claim in enumerate(claims):
            for term in claim.words | claim.actor:
                self._holding[term].add(number)

    def partners(self, claim: Claim, needed: Iterable[str]) -> list[Claim]:
        """The claims of other statements that hold every needed term."""
        holding = sorted((self._holding.get(term, set()) for term in needed), key=len)
        numbers = holding[0].intersection(*holding[1:]) if holding else range(len(self.claims))
        if len(numbers) > MOST_PARTNERS:
            self._cut_short.add(claim.statement.id)
        found = (self.claims[number] for number in nsmallest(MOST_PARTNERS, numbers))
        return [other for other in found if other.position != claim.position]
