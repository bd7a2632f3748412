"""Turns items into the lists of the requirements object, and records in the ledger where each statement went."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from specbound.metrics.text.words import WORD, stem
from specbound.program.requirements.baseline import only_names_product
from specbound.program.requirements.identity import Known, numbered, own_ids
from specbound.program.requirements.ledger import Item, Passage
from specbound.program.requirements.pronouns import leans
from specbound.program.requirements.qualities import is_checkable, measure
from specbound.program.requirements.vocabulary import phrase_pattern, rules
from specbound.signatures.requirements import (
    AcceptanceCriterion,
    FunctionalRequirement,
    Kind,
    NonFunctionalRequirement,
    Priority,
    Requirements,
)

_LISTS: dict[Kind, str] = {"constraint": "constraints", "dependency": "dependencies", "non_goal": "non_goals"}
_PREFIXES: dict[Kind, str] = {"functional": "FR-", "non_functional": "NFR-"}
_SAME_EITHER_WAY = frozenset({"a", "an", "the", "must", "shall", "should", "can", "will", "be", "able", "to", "also"})
_CONDITIONAL = re.compile(r"(?i)(?:if|when|whenever|once) (?P<when>[^,]{3,200}), (?:then )?(?P<then>[^,]+)")
_RANK: list[Priority] = ["low", "medium", "high"]


@dataclass
class Lists:
    """The fields of `Requirements` that items fill."""

    functional_requirements: list[FunctionalRequirement] = field(default_factory=list)
    non_functional_requirements: list[NonFunctionalRequirement] = field(default_factory=list)
    acceptance_criteria: list[AcceptanceCriterion] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)
    non_goals: list[str] = field(default_factory=list)


def merged(items: list[Item], passages: dict[str, Passage]) -> list[Item]:
    """The items in source order, with repeats joined. Two that the author numbered apart stay apart."""
    unique: dict[tuple[object, ...], Item] = {}
    for item in sorted(items, key=lambda item: passages[item.statements[0]].statement.start):
        words = [stem(word) for word in WORD.findall(item.text.lower()) if word not in _SAME_EITHER_WAY]
        signs = re.findall(r"[<>≤≥%$€£]|\d[.,]\d", item.text)
        statement = passages[item.statements[0]].statement
        # What leans on its neighbour or its heading ("It must be signed", "Search") may mean something else each time.
        place = statement.id if leans(item.text) else statement.heading if len(words) < 3 else ""
        first = unique.setdefault((item.kind, statement.label, place, *signs, *words), item)
        if first is not item:
            first.statements = [*first.statements, *item.statements]
    for item in unique.values():
        item.statements = list(dict.fromkeys(item.statements))
    return list(unique.values())


def assemble(items: list[Item], passages: dict[str, Passage], earlier: Requirements | None) -> Lists:
    lists = Lists()
    for item, id_ in zip(items, _ids(items, passages, earlier), strict=True):
        if item.kind in _LISTS:
            entries: list[str] = getattr(lists, _LISTS[item.kind])
            id_, label = f"{_LISTS[item.kind]}[{len(entries)}]", passages[item.statements[0]].statement.label
            is_named = label and not label[0].isdigit() and item.kind != "non_goal"
            entries.append(f"{item.text} ({label})" if is_named else item.text)
        else:
            _add_requirement(lists, item, id_, _priority(item, passages))
        for source in item.statements:
            if source in passages:
                passages[source].statement.used_by.append(id_)
    criteria = lists.acceptance_criteria
    was = [Known(one.id, "", one.requirement or "") for one in (earlier.acceptance_criteria if earlier else [])]
    taken = {one.id for one in lists.functional_requirements} | {one.id for one in lists.non_functional_requirements}
    for criterion, id_ in zip(
        criteria, numbered("AC-", [Known("", "", one.requirement or "") for one in criteria], was, taken), strict=True
    ):
        criterion.id = id_
    return lists


def _ids(items: list[Item], passages: dict[str, Passage], earlier: Requirements | None) -> list[str]:
    labels = []
    for item in items:
        label = passages[item.statements[0]].statement.label if item.kind in _PREFIXES else None
        # A bare outline number would read as a figure wherever it is cited.
        labels.append(_PREFIXES[item.kind] + label if label and label[0].isdigit() else label)
    ids = own_ids(labels)
    old: dict[Kind, Sequence[FunctionalRequirement | NonFunctionalRequirement]] = {
        "functional": earlier.functional_requirements if earlier else [],
        "non_functional": earlier.non_functional_requirements if earlier else [],
    }
    for kind, prefix in _PREFIXES.items():
        places = [index for index, item in enumerate(items) if item.kind == kind]
        new = [Known(ids[index], items[index].text, items[index].statements[0]) for index in places]
        was = [Known(one.id, one.description, "".join(one.statements[:1])) for one in old[kind]]
        for index, id_ in zip(places, numbered(prefix, new, was, set(ids)), strict=True):
            ids[index] = id_
    return ids


def _priority(item: Item, passages: dict[str, Passage]) -> Priority:
    """The highest that the author gave it, by a label or else by wording."""
    sources = [passages[id_] for id_ in item.statements if id_ in passages]
    if labels := [source.priority for source in sources if source.priority]:
        return max(labels, key=_RANK.index)
    own = _worded(item.text) if sources[0].text.count(" and ") else None
    worded = [own] if own else [priority for source in sources if (priority := _worded(source.text))]
    return max(worded, key=_RANK.index, default="medium")


def _worded(text: str) -> Priority | None:
    wording: dict[Priority, str] = rules("priorities")["wording"]
    text = re.sub(r"(?i)^could (?:you|we|someone)\b", "", text)
    return next((priority for priority, words in wording.items() if phrase_pattern(words).search(text)), None)


def _add_requirement(lists: Lists, item: Item, id_: str, priority: Priority) -> None:
    common = {"id": id_, "description": item.text, "priority": priority, "statements": item.statements}
    if item.kind == "functional":
        lists.functional_requirements.append(
            FunctionalRequirement.model_validate(common | {"rationale": item.rationale})
        )
        is_testable = not only_names_product(item.text) or bool(item.criterion)
        test = _functional_test(item.text)
    else:
        quality = NonFunctionalRequirement.model_validate(common | {"verifiable": is_checkable(item.text)})
        test = f"An inspection confirms: {item.text}"
        if found := measure(item.text):
            quality.metric, target = found
            quality.target, quality.unit, quality.comparator = target.value, target.unit, target.comparator
            quality.verifiable = True
            measured = "the limit" if quality.metric == "limit" else quality.metric.replace("_", " ")
            test = f"A measurement of {measured} confirms: {item.text}"
        lists.non_functional_requirements.append(quality)
        is_testable = quality.verifiable
    if is_testable:
        criterion = {
            "id": "",
            "description": item.criterion or test,
            "priority": priority,
            "type": item.kind,
            "requirement": id_,
        }
        lists.acceptance_criteria.append(AcceptanceCriterion.model_validate(criterion))


def _functional_test(text: str) -> str:
    if conditional := _CONDITIONAL.fullmatch(text):
        return f"When {conditional['when']}, then {conditional['then']}"
    return f"A demonstration confirms: {text}"
