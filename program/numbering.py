"""Gives out new ids and citation numbers, so that none is ever used twice."""

import re
from collections.abc import Iterable, Mapping

from specbound.metrics.text.references import id_key
from specbound.signatures.items import Item, citable
from specbound.signatures.requirements import Finalized

_SERIES = re.compile(r"(S|[A-Z]+-)(\d{1,9})")


class NewIds:
    """Continues each series from its `last` number, past the ids that are `taken` in any spelling."""

    def __init__(self, last: Mapping[str, int], taken: Iterable[str]) -> None:
        self.last, self._taken = dict(last), set(map(id_key, taken))

    def next(self, prefix: str) -> str:
        while True:
            self.last[prefix] = self.last.get(prefix, 0) + 1
            if id_key(id_ := f"{prefix}{self.last[prefix]}") not in self._taken:
                return id_


def last_numbers(previous: Finalized | None, ids: Iterable[str] = ()) -> dict[str, int]:
    """The highest number that each series of ids has had, up to `previous` and among `ids`."""
    last = dict(previous.last_numbers) if previous else {}
    if previous:
        criteria = previous.requirements.acceptance_criteria if previous.requirements else []
        groups = (previous.statements, previous.items, previous.assumptions, criteria)
        ids = [*ids, *(one.id for group in groups for one in group)]
    for found in filter(None, map(_SERIES.fullmatch, ids)):
        last[found[1]] = max(last.get(found[1], 0), int(found[2]))
    return last


def citation_numbers(items: list[Item], previous: Finalized | None) -> dict[str, int]:
    """Every id that ever had a number keeps it, and each new one takes the next."""
    numbers = dict(previous.citations) if previous else {}
    new = [item.id for item in citable(items) if item.id not in numbers]
    return numbers | {id_: number for number, id_ in enumerate(new, max(numbers.values(), default=0) + 1)}
