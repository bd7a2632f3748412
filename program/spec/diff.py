"""What differs between two sets of requirements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.words import content_stems
from specbound.signatures.changes import Change, Detail, Diff
from specbound.signatures.requirements import Item

Pair = tuple[Item, Item]
_STILL_THE_SAME = 0.5


def compare(old: Sequence[Item], new: Sequence[Item], *, ids_hold: bool = False) -> Diff:
    """Items are paired by id. Unless `ids_hold`, a text that has moved to another id shows that ids mean nothing."""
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
    """The same words first, and then the most alike, in the order of `new`."""
    waiting: dict[str, list[Item]] = defaultdict(list)
    for item in old:
        waiting[item.text].append(item)
    found = {place: waiting[item.text].pop(0) for place, item in enumerate(new) if waiting[item.text]}
    left = [(item, content_stems(item.text)) for items in waiting.values() for item in items]
    unpaired = {place: content_stems(item.text) for place, item in enumerate(new) if place not in found}
    alike = [
        (-likeness, place, index)
        for place, stems in unpaired.items()
        for index, (_, was) in enumerate(left)
        if (likeness := len(stems & was) / (len(stems | was) or 1)) >= _STILL_THE_SAME
    ]
    taken = set()
    for _, place, index in sorted(alike):
        if place not in found and index not in taken:
            found[place] = left[index][0]
            taken.add(index)
    return [(found[place], new[place]) for place in sorted(found)]


def figures_only_in(text: str, other: str) -> list[Figure]:
    """One day and 24 hours are the same figure."""
    known = {(figure.kind, figure.amount) for figure in read_quantities(other)}
    return [figure for figure in read_quantities(text) if (figure.kind, figure.amount) not in known]


def _change(item: Item, before: str | None, after: str, details: Sequence[Detail] = ()) -> Change:
    return Change(id=item.id, kind=item.kind, before=before, after=after, details=list(details), by_hand=item.by_hand)


def _details(before: Item, after: Item) -> Iterator[Detail]:
    if before.text != after.text:
        for gone, come in zip_longest(
            *(figures_only_in(a.text, b.text) for a, b in ((before, after), (after, before)))
        ):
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
