"""The requirements object as one flat list, which the page, the Markdown and the CSV all show."""

from collections import defaultdict
from dataclasses import dataclass, field

from specbound.signatures.requirements import Finalized, NonFunctionalRequirement, Statement

KIND_NAMES = {
    "functional": "Functional requirements",
    "non_functional": "Non-functional requirements",
    "constraint": "Constraints",
    "dependency": "Dependencies",
    "non_goal": "Non-goals",
    "assumption": "Assumptions",
}
_LISTS = {
    "constraint": "constraints",
    "dependency": "dependencies",
    "non_goal": "non_goals",
    "assumption": "assumptions",
}


@dataclass
class Item:
    """`key` is the id or pointer that statements and evidence use; `label` is the same for a reader."""

    key: str
    label: str
    kind: str
    text: str
    priority: str = ""
    target: str = ""
    rationale: str = ""
    criteria: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)


def list_items(finalized: Finalized) -> list[Item]:
    found = finalized.requirements
    if found is None:
        return []
    items = [
        Item(need.id, need.id, "functional", need.description, need.priority, rationale=need.rationale)
        for need in found.functional_requirements
    ]
    items += [
        Item(need.id, need.id, "non_functional", need.description, need.priority, target=_target(need))
        for need in found.non_functional_requirements
    ]
    for kind, name in _LISTS.items():
        for index, text in enumerate(getattr(found, name)):
            items.append(Item(f"{name}[{index}]", f"{kind.replace('_', '-').capitalize()} {index + 1}", kind, text))
    sources, criteria = defaultdict(list), defaultdict(list)
    for statement in finalized.statements:
        for key in statement.used_by:
            sources[key].append(statement)
    for criterion in found.acceptance_criteria:
        criteria[criterion.requirement].append(criterion.description)
    for item in items:
        item.statements, item.criteria = sources[item.key], criteria.pop(item.key, [])
    unattached = [criterion for criterion in found.acceptance_criteria if criterion.requirement in criteria]
    return items + [
        Item(test.id, test.id, "criterion", test.description, test.priority, statements=sources[test.id])
        for test in unattached
    ]


def by_kind(items: list[Item]) -> dict[str, list[Item]]:
    """The items under the heading of each kind that has any."""
    names = KIND_NAMES | {"criterion": "Other acceptance criteria"}
    return {name: group for kind, name in names.items() if (group := [item for item in items if item.kind == kind])}


def _target(need: NonFunctionalRequirement) -> str:
    if need.target is None:
        return "" if need.verifiable else "no measurable target"
    unit = None if need.unit == "count" else need.unit
    parts = [need.metric, need.comparator, f"{need.target:,.15g}", unit]
    return " ".join(filter(None, parts)).replace("_", " ")
