"""What differs between two sets of requirements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import zip_longest

from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.words import content_stems
from specbound.signatures.changes import Change, Detail, Diff
from specbound.signatures.items import Item

Pair = tuple[Item, Item]
_STILL_THE_SAME = 0.5


def compare(old: Sequence[Item], new: Sequence[Item], *, ids_hold: bool = False) -> Diff:
    """Find the items that were added, removed and changed.

    Items are paired by id. Unless `ids_hold`, a text that has moved to another id shows that ids mean nothing.
    """
    old_ids, new_ids = {(item.id, item.text) for item in old}, {(item.id, item.text) for item in new}
    if ids_hold or {text for _, text in old_ids - new_ids}.isdisjoint(text for _, text in new_ids - old_ids):
        by_id = {item.id: item for item in old}
        pairs = [(by_id[item.id], item) for item in new if item.id in by_id]
    else:
        pairs = paired_by_wording(old, new)
    kept, continued = {before.id for before, _ in pairs}, {after.id for _, after in pairs}
    return Diff(
        added=[_change(item, None, item.text) for item in new if item.id not in continued],
        removed=[Change(id=item.id, kind=item.kind, before=item.text) for item in old if item.id not in kept],
        changed=[
            _change(after, before.text, after.text, details)
            for before, after in pairs
            if (details := list(_details(before, after))) or before.text != after.text
        ],
    )


def paired_by_wording(old: Sequence[Item], new: Sequence[Item]) -> list[Pair]:
    """Pair old and new items: the same words first, and then the most alike. Pairs are in the order of `new`."""
    waiting: dict[str, list[Item]] = defaultdict(list)
    for item in old:
        waiting[item.text].append(item)
    found = {place: waiting[item.text].pop(0) for place, item in enumerate(new) if waiting[item.text]}
    left, places = [item for items in waiting.values() for item in items], sorted({*range(len(new))} - {*found})
    if left and places:
        found |= {places[one]: left[other] for one, other in _most_alike([new[place] for place in places], left)}
    return [(found[place], new[place]) for place in sorted(found)]


def _most_alike(new: Sequence[Item], old: Sequence[Item]) -> Iterator[tuple[int, int]]:
    """The places of the pairs that share enough of their words, the best first. Each item is in one pair at most."""
    import numpy as np  # Most runs pair nothing by likeness, and start sooner without it.

    now, was = ([content_stems(item.text) for item in items] for items in (new, old))
    holders = defaultdict(list)
    for index, stems in enumerate(was):
        for stem in stems:
            holders[stem].append(index)
    index_of = {stem: np.array(indices) for stem, indices in holders.items()}
    sizes, is_free = np.array([len(stems) for stems in was]), np.ones(len(was), dtype=bool)

    def best(place: int) -> tuple[float, int, int]:
        shared = np.zeros(len(was))
        for stem in now[place] & index_of.keys():
            shared[index_of[stem]] += 1
        likeness = is_free * shared / np.maximum(sizes + len(now[place]) - shared, 1)
        return -float(likeness.max()), place, int(likeness.argmax())

    queue = sorted(map(best, range(len(now))))
    while queue and -queue[0][0] >= _STILL_THE_SAME:
        _, place, index = heappop(queue)
        if is_free[index]:
            is_free[index] = False
            yield place, index
        else:
            heappush(queue, best(place))


def _only_in(figures: list[Figure], others: list[Figure]) -> list[Figure]:
    known = {figure.key for figure in others}
    return [figure for figure in figures if figure.key not in known]


def _change(item: Item, before: str | None, after: str, details: Sequence[Detail] = ()) -> Change:
    return Change(id=item.id, kind=item.kind, before=before, after=after, details=list(details), by_hand=item.by_hand)


def _details(before: Item, after: Item) -> Iterator[Detail]:
    if before.text != after.text:
        old, new = read_quantities(before.text), read_quantities(after.text)
        for gone, come in zip_longest(_only_in(old, new), _only_in(new, old)):
            yield Detail(what="figure", before=gone.text if gone else "", after=come.text if come else "")
    # A reason and its tests follow the wording, so they are news only when that is the same.
    for what in ("id", "kind", "priority", *(("rationale", "criteria") if before.text == after.text else ())):
        was, now = shown(before, what), shown(after, what)
        if was != now:
            yield Detail.model_validate({"what": what, "before": was, "after": now})


def shown(item: Item, field: str) -> str:
    """A field as text. A criterion that only repeats its item says nothing."""
    value: str | list[str] = getattr(item, field)
    return value if isinstance(value, str) else " ".join(test for test in value if item.text not in test)
