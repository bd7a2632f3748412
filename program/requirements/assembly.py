"""Puts the items in order, and turns them into the lists of the requirements object."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from specbound.metrics.text.masking import MASKED
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import WORD, content_stems, stem
from specbound.program.reading.passages import Passage
from specbound.program.requirements.ids import identified_criteria
from specbound.program.requirements.qualities import measure
from specbound.program.spec.merging import edited_lines
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import PLAIN_LISTS, Item
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import (
    AcceptanceCriterion,
    FunctionalRequirement,
    NonFunctionalRequirement,
    Priority,
)

_SAME_EITHER_WAY = frozenset({"a", "an", "the", "must", "shall", "should", "can", "will", "be", "able", "to", "also"})
_RANK: list[Priority] = ["low", "medium", "high"]


def items_by_statement(items: list[Item]) -> dict[str, list[Item]]:
    """The items under the id of their main statement."""
    grouped: dict[str, list[Item]] = {}
    for item in items:
        grouped.setdefault(item.statements[0] if item.statements else item.id, []).append(item)
    return grouped


def gathered(extraction: Extraction, passages: list[Passage]) -> list[Item]:
    """The items in source order, with repeats joined, and with the author's priorities and criteria."""
    by_id, authors = {passage.id: passage for passage in passages}, defaultdict(list)
    for passage in passages:
        if passage.criterion_of and not passage.withdrawn:
            authors[passage.criterion_of.id].append(passage.text)
    in_force = [
        item
        for item in extraction.items
        if item.statements[0] not in extraction.withdrawn or _is_turned_down(item, extraction)
    ]
    firsts = {item.statements[0]: item for item in reversed(in_force)}
    repeated = {
        one.second: one.first for one in extraction.conflicts if one.verdict == "repeat" and one.first in firsts
    }
    repeats: dict[tuple[object, ...], list[Item]] = defaultdict(list)
    mains = {id_: by_id[id_] for id_ in firsts}
    folded = {id_ for id_ in repeated if id_ in mains and not mains[id_].is_one_item and repeated[id_] not in repeated}
    for item in sorted(
        in_force, key=lambda item: (item.statements[0] in folded, mains[item.statements[0]].statement.start)
    ):
        like = firsts[repeated[item.statements[0]]] if item.statements[0] in folded else item
        repeats[_sameness(like, mains[like.statements[0]])].append(item)
    items = []
    for first, *others in repeats.values():
        sources = [by_id[id_] for id_ in dict.fromkeys(id_ for one in (first, *others) for id_ in one.statements)]
        written = (
            [text for source in sources for text in authors.pop(source.id, [])] if first.kind != "non_goal" else []
        )
        tagged = [source.priority for source in sources if source.priority]
        completed = {
            "statements": [source.id for source in sources],
            "priority": max(tagged or [one.priority for one in (first, *others)], key=_RANK.index),
            "criteria": written or list(dict.fromkeys(text for one in (first, *others) for text in one.criteria)),
        }
        items.append(first.model_copy(update=completed))
    return items


def _sameness(item: Item, passage: Passage) -> tuple[object, ...]:
    """What two items share when one repeats the other. Two that the author numbered apart stay apart."""
    words = [stem(word) for word in WORD.findall(item.text.lower()) if word not in _SAME_EITHER_WAY]
    signs = re.findall(r"[<>≤≥%$€£]|\d[.,]\d", item.text)
    # "It must be signed" may mean something else in another place.
    is_short = len(content_stems(item.text)) < 2
    place = passage.id if passage.is_one_item or is_short else passage.statement.heading if len(words) < 5 else ""
    return (item.kind, passage.statement.label, place, *signs, *MASKED.findall(item.text), *words)


def _is_turned_down(item: Item, extraction: Extraction) -> bool:
    """A withdrawn idea may be named as a non-goal, by an item that also cites the statement that withdraws it."""
    return item.kind == "non_goal" and extraction.withdrawn[item.statements[0]] in item.statements


def lists_of(items: list[Item], passages: Mapping[str, Passage], previous: Finalized | None) -> dict[str, Any]:
    """The fields of `Requirements` that items fill."""
    return {
        "functional_requirements": [
            FunctionalRequirement(description=item.text, rationale=item.rationale, **_common(item))
            for item in items
            if item.kind == "functional"
        ],
        "non_functional_requirements": [_quality(item, passages) for item in items if item.kind == "non_functional"],
        "acceptance_criteria": _criteria(items, passages, previous),
    } | {field: [item.text for item in items if item.kind == kind] for kind, field in PLAIN_LISTS.items()}


def _common(item: Item) -> dict[str, Any]:
    return {"id": item.id, "priority": item.priority, "statements": item.statements}


def _quality(item: Item, passages: Mapping[str, Passage]) -> NonFunctionalRequirement:
    main = None if item.by_hand else passages[item.statements[0]]
    if main and (main.target or main.text == item.text):
        quantities = [main.target] if main.target else main.statement.quantities
    else:
        quantities = [figure.quantity for figure in read_quantities(item.text)]
    if (found := measure(item.text, quantities)) is None:
        return NonFunctionalRequirement(description=item.text, verifiable=bool(item.criteria), **_common(item))
    return NonFunctionalRequirement(
        description=item.text,
        metric=found.name,
        target=found.target.value,
        unit=found.target.unit,
        comparator=found.target.comparator,
        verifiable=True,
        **_common(item),
    )


def _criteria(
    items: list[Item], passages: Mapping[str, Passage], previous: Finalized | None
) -> list[AcceptanceCriterion]:
    """Each item's criteria, and then the author's own that test no one item."""
    tests = [(text, item) for item in items for text in item.criteria]
    criteria = [
        AcceptanceCriterion(
            id="",
            description=text,
            priority=item.priority,
            type="functional" if item.kind == "functional" else "non_functional",
            requirement=item.id,
        )
        for text, item in tests
    ]
    placed = {text for text, _ in tests}
    free = [
        one.text
        for one in passages.values()
        if one.role == "criterion" and not one.withdrawn and one.text not in placed
    ]
    free = edited_lines(previous, "acceptance_criteria", free)
    criteria += [AcceptanceCriterion(id="", description=text) for text in free]
    return identified_criteria(criteria, items, previous)
