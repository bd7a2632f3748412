"""Puts the items in order, and turns them into the lists of the requirements object."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from specbound.metrics.text.masking import MASKED
from specbound.metrics.text.words import WORD, content_stems, stem
from specbound.program.numbering import authors_id, identified, identified_criteria
from specbound.program.reading.passages import Passage, lone_passage
from specbound.program.requirements.qualities import measure, percentile
from specbound.program.spec.merging import as_requested, edited_lines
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


def gathered(extraction: Extraction, passages: list[Passage], previous: Finalized | None) -> list[Item]:
    """The items in source order and with their ids, with repeats joined, and the author's priorities and criteria."""
    by_id, authors = {passage.id: passage for passage in passages}, defaultdict(list)
    for passage in passages:
        if passage.criterion_of:
            authors[passage.criterion_of].append(passage.text)
    earlier = as_requested(previous) if previous else []
    had_ids = {id_ for one in earlier for id_ in one.statements[:1]} if previous else None
    items = []
    for same in _repeats_together(extraction, by_id):
        first, sources = same[0], [by_id[id_] for id_ in dict.fromkeys(id_ for one in same for id_ in one.statements)]
        written = [text for source in sources if first.kind != "non_goal" for text in authors.pop(source, [])]
        tagged = [source.priority for source in sources if source.priority]
        completed = {
            "id": first.id or authors_id(first, sources[0], had_ids),
            "statements": [source.id for source in sources],
            "priority": max(tagged or [one.priority for one in same], key=_RANK.index),
            "criteria": written or list(dict.fromkeys(text for one in same for text in one.criteria)),
        }
        items.append(first.model_copy(update=completed))
    return identified(items, earlier, previous)


def _repeats_together(extraction: Extraction, passages: Mapping[str, Passage]) -> list[list[Item]]:
    """The items in force. A withdrawn idea stays as a non-goal that also cites the statement that withdraws it."""
    in_force = [
        item
        for item in extraction.items
        if not (by := extraction.withdrawn.get(item.statements[0]))
        or (item.kind == "non_goal" and by in item.statements)
    ]
    firsts = {item.statements[0]: item for item in reversed(in_force)}
    of = {one.second: one.first for one in extraction.conflicts if one.verdict == "repeat" and one.first in firsts}
    folded = {id_ for id_ in of if id_ in firsts and not passages[id_].is_one_item and of[id_] not in of}
    together = defaultdict(list)
    for item in sorted(in_force, key=lambda one: (one.statements[0] in folded, passages[one.statements[0]].start)):
        like = firsts[of[item.statements[0]]] if item.statements[0] in folded else item
        together[_sameness(like, passages[like.statements[0]])].append(item)
    return list(together.values())


def _sameness(item: Item, passage: Passage) -> tuple[object, ...]:
    """What two items share when one repeats the other. Two that the author numbered apart stay apart."""
    words = [stem(word) for word in WORD.findall(item.text.lower()) if word not in _SAME_EITHER_WAY]
    signs = re.findall(r"[<>≤≥%$€£]|\d[.,]\d", item.text)
    # "It must be signed" may mean something else in another place.
    is_short = len(content_stems(item.text)) < 2
    place = passage.id if passage.is_one_item or is_short else passage.heading if len(words) < 5 else ""
    return (item.kind, passage.label, place, *signs, *MASKED.findall(item.text), *words)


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
    quality = NonFunctionalRequirement(description=item.text, verifiable=bool(item.criteria), **_common(item))
    main = None if item.by_hand else passages[item.statements[0]]
    said = main if main and main.text == item.text else lone_passage(item.text)
    said.target = main.target if main else None
    if found := measure(said):
        metric, target = found
        quality.metric, quality.verifiable = percentile(item.text) + metric if target.unit == "ms" else metric, True
        quality.target, quality.unit, quality.comparator = target.value, target.unit, target.comparator
    return quality


def _criteria(
    items: list[Item], passages: Mapping[str, Passage], previous: Finalized | None
) -> list[AcceptanceCriterion]:
    """Each item's criteria, and then the author's own that test no one item."""
    criteria = [
        AcceptanceCriterion(
            id="",
            description=text,
            priority=item.priority,
            type="functional" if item.kind == "functional" else "non_functional",
            requirement=item.id,
        )
        for item in items
        for text in item.criteria
    ]
    placed = {one.description for one in criteria}
    free = [
        one.text
        for one in passages.values()
        if one.role == "criterion" and not one.withdrawn and one.text not in placed
    ]
    criteria += [
        AcceptanceCriterion(id="", description=one) for one in edited_lines(previous, "acceptance_criteria", free)
    ]
    return identified_criteria(criteria, items, previous)
