"""Gives out ids and citation numbers: the author's own if there are any, unchanged by edits, and never used twice."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_names, overlap
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.references import id_key
from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage
from specbound.signatures.items import ID_PREFIXES, PLAIN_LISTS, Item, citable, pointers_of
from specbound.signatures.requirements import Assumption, Finalized
from specbound.signatures.requirements_object import AcceptanceCriterion

_WithId = TypeVar("_WithId", Item, Assumption, AcceptanceCriterion)
_SERIES = re.compile(r"(S|[A-Z]+-)(\d{1,9})")
_SAME_WORDS = 0.6  # The share of words that an edited text has in common with the earlier one.
_NEAR_IN_MEANING = 0.55
_MOST_JUDGED = 60


class _Text(NamedTuple):
    """A text as ids see it. `id` is empty until it has one, and a new one starts with `prefix`."""

    id: str
    text: str
    source: str = ""
    prefix: str = ""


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


def number_statements(passages: list[Passage], previous: Finalized | None, taken: Iterable[str] = ()) -> None:
    """Give newly cut passages their ids. A list's own numbers move, so they say nothing of which statement it is."""
    new = [_Text("", one.typed, one.label or "" if one.is_one_item else "", "S") for one in passages]
    earlier = [_Text(one.id, one.text, one.label or "") for one in (previous.statements if previous else [])]
    for passage, id_ in zip(passages, _numbered(new, earlier, previous, taken), strict=True):
        passage.id = id_


def identified(items: list[Item], earlier: list[Item], previous: Finalized | None) -> list[Item]:
    """The items with their ids. One that has the author's keeps it, and a second item of the same adds a letter."""
    new = [
        _Text(id_, one.text, "".join(one.statements[:1]), ID_PREFIXES[one.kind])
        for id_, one in zip(_with_letters([one.id for one in items]), items, strict=True)
    ]
    before = [_Text(one.id, one.text, "".join(one.statements[:1])) for one in earlier]
    return _with_ids(items, _numbered(new, before, previous))


def authors_id(item: Item, main: Passage, had_ids: set[str] | None) -> str:
    """`had_ids` are the statements behind the items of the last run, if there was one."""
    label = main.label or ""
    if not label[:1].isdigit():
        return label
    # A list's numbers move when an entry is added, so they only start the ids off. Bare, they would read as figures.
    is_fixed = had_ids is None or (main.is_one_item and not (item.kind in PLAIN_LISTS and main.id in had_ids))
    return ID_PREFIXES[item.kind] + label if is_fixed else ""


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
