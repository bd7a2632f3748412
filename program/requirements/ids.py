"""Ids: the author's own where there are any, unchanged by later edits, and never given out twice."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_names, overlap
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.numbering import NewIds, last_numbers
from specbound.program.reading.passages import Passage
from specbound.program.spec.merging import as_requested
from specbound.signatures.items import ID_PREFIXES, PLAIN_LISTS, Item, pointers_of
from specbound.signatures.requirements import Assumption, Finalized
from specbound.signatures.requirements_object import AcceptanceCriterion

_WithId = TypeVar("_WithId", Item, Assumption, AcceptanceCriterion)
_SAME_WORDS = 0.6  # The share of words that an edited text has in common with the earlier one.
_NEAR_IN_MEANING = 0.55
_MOST_JUDGED = 60


class _Text(NamedTuple):
    """A text as ids see it. `id` is empty until it has one, and a new one starts with `prefix`."""

    id: str
    text: str
    source: str = ""
    prefix: str = ""


def request_id(text: str, run_id: str | None) -> str:
    return "req-" + hashlib.sha256(f"{' '.join(text.split())}\0{run_id or ''}".encode()).hexdigest()[:12]


def numbered_statements(
    passages: list[Passage], previous: Finalized | None, taken: Iterable[str] = ()
) -> list[Passage]:
    """Give newly cut passages their ids. It is done in place, because lead-ins and criteria point at them."""
    new = [_Text("", passage.statement.text, passage.statement.label or "", "S") for passage in passages]
    earlier = [_Text(one.id, one.text, one.label or "") for one in (previous.statements if previous else [])]
    # A list's own numbers move when an entry is added, so they say nothing of which statement it is.
    new = [one if passage.is_one_item else one._replace(source="") for one, passage in zip(new, passages, strict=True)]
    for passage, id_ in zip(passages, _numbered(new, earlier, previous, taken), strict=True):
        passage.statement.id = id_
    return passages


def identified(items: list[Item], passages: list[Passage], previous: Finalized | None) -> list[Item]:
    """The items with their ids."""
    by_id = {passage.id: passage for passage in passages}
    earlier = [
        _Text(one.id, one.text, "".join(one.statements[:1])) for one in (as_requested(previous) if previous else [])
    ]
    had_ids = {one.source for one in earlier} if previous else None
    written = _with_letters([item.id or _written_id(item, by_id[item.statements[0]], had_ids) for item in items])
    new = [
        _Text(id_, item.text, "".join(item.statements[:1]), ID_PREFIXES[item.kind])
        for id_, item in zip(written, items, strict=True)
    ]
    return _with_ids(items, _numbered(new, earlier, previous))


def identified_assumptions(lines: list[str], previous: Finalized | None) -> list[Assumption]:
    new = [Assumption.read(line) for line in lines]
    earlier = [_Text(one.id, one.text) for one in (previous.assumptions if previous else [])]
    return _with_ids(new, _numbered([_Text("", one.text, prefix="AS-") for one in new], earlier, previous))


def identified_criteria(
    criteria: list[AcceptanceCriterion], items: list[Item], previous: Finalized | None
) -> list[AcceptanceCriterion]:
    earlier = []
    if previous and previous.requirements:
        named = {ref: id_ for id_, ref in pointers_of(previous.items).items()}
        for one in previous.requirements.acceptance_criteria:
            earlier.append(_Text(one.id, one.description, named.get(one.requirement or "", one.requirement or "")))
    new = [_Text("", one.description, one.requirement or "", "AC-") for one in criteria]
    return _with_ids(criteria, _numbered(new, earlier, previous, taken=(item.id for item in items)))


def identified_as_saved(items: list[Item], previous: Finalized | None) -> list[Item]:
    """The items of a requirements object, which holds no ids for constraints, dependencies and non-goals."""
    new = [_Text("" if one.kind in PLAIN_LISTS else one.id, one.text, prefix=ID_PREFIXES[one.kind]) for one in items]
    earlier = [_Text(one.id, one.text) for one in (previous.items if previous else [])]
    return _with_ids(items, _numbered(new, earlier, previous))


def _with_ids(records: Sequence[_WithId], ids: Sequence[str]) -> list[_WithId]:
    return [one.model_copy(update={"id": id_}) for one, id_ in zip(records, ids, strict=True)]


def _numbered(
    new: Sequence[_Text], earlier: Sequence[_Text], previous: Finalized | None, taken: Iterable[str] = ()
) -> list[str]:
    """An id for each of `new`: its own, that of the earlier text that it continues, or the next in its series."""
    ids = [one.id for one in new]
    used = {*taken, *ids}
    for match in (_same_text, _same_source, _reworded):
        waiting = {place: one for place, one in enumerate(new) if not ids[place]}
        free = [one for one in earlier if one.id not in used]
        if waiting and free:
            for place, id_ in match(waiting, free):
                if not ids[place] and id_ not in used:
                    ids[place] = id_
                    used.add(id_)
    fresh = NewIds(last_numbers(previous), [*used, *(one.id for one in earlier)])
    return [id_ or fresh.next(one.prefix) for id_, one in zip(ids, new, strict=True)]


def _written_id(item: Item, passage: Passage, had_ids: Collection[str] | None) -> str:
    """The author's id for an item. `had_ids` are the statements behind the items of the last run, if there was one."""
    label = passage.statement.label or ""
    if not label[:1].isdigit():
        return label
    # A list's numbers move when an entry is added, so they only start the ids off. Bare, they would read as figures.
    is_fixed = had_ids is None or (passage.is_one_item and not (item.kind in PLAIN_LISTS and passage.id in had_ids))
    return ID_PREFIXES[item.kind] + label if is_fixed else ""


def _with_letters(labels: list[str]) -> list[str]:
    """When one of the author's ids covers several items, the later ones add b, c and so on."""
    given, seen, ids = set(labels), Counter[str](), []
    for label in labels:
        id_ = label
        while label and seen[label] and id_ in given:
            seen[label] += 1
            id_ = label + (chr(ord("a") + seen[label] - 1) if seen[label] <= 26 else f"-{seen[label]}")
        seen[label] = seen[label] or 1
        given.add(id_)
        ids.append(id_)
    return ids


def _same_text(waiting: dict[int, _Text], free: list[_Text]) -> Iterator[tuple[int, str]]:
    queues: dict[str, deque[str]] = defaultdict(deque)
    for one in free:
        queues[" ".join(one.text.lower().split())].append(one.id)
    for place, one in waiting.items():
        if queue := queues[" ".join(one.text.lower().split())]:
            yield place, queue.popleft()


def _same_source(waiting: dict[int, _Text], free: list[_Text]) -> Iterator[tuple[int, str]]:
    """The one text that is left of a source, which had one left before."""
    now, before = Counter(one.source for one in waiting.values()), Counter(one.source for one in free)
    ids = {one.source: one.id for one in free if one.source and now[one.source] == before[one.source] == 1}
    return ((place, ids[one.source]) for place, one in waiting.items() if one.source in ids)


def _reworded(waiting: dict[int, _Text], free: list[_Text]) -> Iterator[tuple[int, str]]:
    """Texts with nearly the same words, and then those that say the same in other words, the closest first."""
    earlier = encode([one.text for one in free])
    near = []
    for (place, one), row in zip(waiting.items(), encode([one.text for one in waiting.values()]), strict=True):
        likeness = earlier @ row
        near += [(likeness[at], place, one.text, free[at]) for at in likeness.argsort()[-3:]]
    near = sorted((one for one in near if one[0] > _NEAR_IN_MEANING), reverse=True)
    edited = [(place, was.id) for _, place, text, was in near if _is_edit(text, was.text)]
    yield from edited
    places, ids = {place for place, _ in edited}, {id_ for _, id_ in edited}
    rest = [(place, text, was) for _, place, text, was in near if place not in places and was.id not in ids]
    for place, text, was in rest[:_MOST_JUDGED]:
        if any(one.entails > 0.5 for one in relate([(text, was.text), (was.text, text)])):
            yield place, was.id


def _is_edit(first: str, second: str) -> bool:
    """With another figure, or email for SMS, it is still the same requirement: figures and names do not count."""
    names = content_stems(" ".join([*new_names(first, second), *new_names(second, first)]))
    one, other = (
        content_stems(text)
        - content_stems(" ".join(figure.text for figure in read_quantities(text) if not figure.noun))
        - names
        for text in (first, second)
    )
    return overlap(one, other) >= _SAME_WORDS
