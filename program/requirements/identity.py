"""Ids: the same for the same text, the author's own where there are any, and unchanged by later edits."""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.requirements.ledger import Passage
from specbound.signatures.requirements import Statement

_STILL_THE_SAME = 0.6
_MOST_COMPARISONS = 250_000


class Known(NamedTuple):
    """An item as ids see it. `id` is empty until it has one."""

    id: str
    text: str
    source: str


def request_id(text: str, run_id: str | None) -> str:
    return "req-" + hashlib.sha256(f"{' '.join(text.split())}\0{run_id or ''}".encode()).hexdigest()[:12]


def number_statements(passages: list[Passage], earlier: Sequence[Statement], taken: set[str] | None = None) -> None:
    """A statement that is still there keeps its id, and a new one takes a number that was never used."""
    new = [Known("", passage.statement.text, "") for passage in passages]
    ids = numbered("S", new, [Known(statement.id, statement.text, "") for statement in earlier], taken)
    for passage, id_ in zip(passages, ids, strict=True):
        passage.statement.id = id_


def numbered(prefix: str, new: list[Known], earlier: list[Known], taken: set[str] | None = None) -> list[str]:
    """An id for each of `new`: its own, that of the earlier item that it continues, or the next free number."""
    ids = [one.id for one in new]
    taken = {*(taken or ()), *ids}
    free = [one for one in earlier if one.id not in taken]
    # The same words first, then the same source statement, then nearly the same words.
    for key in (lambda one: " ".join(one.text.lower().split()), lambda one: one.source):
        waiting: dict[str, deque[Known]] = defaultdict(deque)
        for one in free:
            waiting[key(one)].append(one)
        for index, one in enumerate(new):
            if not ids[index] and key(one) and waiting.get(key(one)):
                ids[index] = waiting[key(one)].popleft().id
        free = [one for queue in waiting.values() for one in queue]
    _match_edited(ids, new, free)
    used = (re.fullmatch(rf"{prefix}(\d{{1,9}})", one.id) for one in earlier)
    numbers = count(max((int(found[1]) for found in used if found), default=0) + 1)
    fresh = (id_ for number in numbers if (id_ := f"{prefix}{number}") not in taken)
    return [id_ or next(fresh) for id_ in ids]


def own_ids(labels: list[str | None]) -> list[str]:
    """The author's ids. When one covers several items, the later ones add b, c and so on."""
    given, ids = {label for label in labels if label}, []
    seen: dict[str, int] = defaultdict(int)
    for label in labels:
        id_ = label or ""
        while label and seen[label] and id_ in given:
            seen[label] += 1
            id_ = label + (chr(ord("a") + seen[label] - 1) if seen[label] <= 26 else f"-{seen[label]}")
        if label:
            seen[label] = seen[label] or 1
            given.add(id_)
        ids.append(id_)
    return ids


def _subject(text: str) -> frozenset[str]:
    """What a requirement is about. With another figure it is still the same requirement."""
    return content_stems(text) - content_stems(
        " ".join(figure.text for figure in read_quantities(text) if not figure.noun)
    )


def _match_edited(ids: list[str], new: list[Known], free: list[Known]) -> None:
    unmatched = [index for index, id_ in enumerate(ids) if not id_]
    if len(unmatched) * len(free) > _MOST_COMPARISONS:
        return
    old = {one.id: _subject(one.text) for one in free}
    for index in unmatched if old else ():
        stems = _subject(new[index].text)
        likeness, id_ = max(
            ((len(stems & was) / (len(stems | was) or 1), id_) for id_, was in old.items()), default=(0, "")
        )
        if likeness > _STILL_THE_SAME:
            ids[index] = id_
            del old[id_]
