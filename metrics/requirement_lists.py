"""Requirements as a metric reads them, whether a module wrote them or a person corrected them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from specbound.signatures.errors import SpecboundError
from specbound.signatures.items import ID_PREFIXES, Item
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements

FIELDS = {
    "functional": "functional_requirements",
    "non_functional": "non_functional_requirements",
    "constraint": "constraints",
    "dependency": "dependencies",
    "non_goal": "non_goals",
}
HOW_TO_LIST = "give lists of items under functional, non_functional, constraints, dependencies and non_goals"


@dataclass(frozen=True)
class RequirementList:
    items: list[Item] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, finalized: Finalized) -> "RequirementList":
        found = finalized.requirements
        return cls(finalized.items, [one.in_full for one in found.clarifications]) if found else cls()

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "RequirementList":
        """From the `requirements`, `criteria` and `questions` of a row or a prediction."""
        criteria, questions = fields.get("criteria") or {}, fields.get("questions") or []
        if not isinstance(criteria, Mapping) or isinstance(questions, str):
            raise SpecboundError("Give criteria as texts by id, such as FR-1, and questions as a list.")
        items = [
            item.model_copy(update={"criteria": [criteria[item.id]]}) if item.id in criteria else item
            for item in read_items(fields.get("requirements"))
        ]
        return cls(items, [one if isinstance(one, str) else one["question"] for one in questions])

    @property
    def testable(self) -> list[Item]:
        return [item for item in self.items if item.kind in ("functional", "non_functional")]

    @property
    def criteria(self) -> list[str]:
        return [criterion for item in self.items for criterion in item.criteria]

    def __str__(self) -> str:
        lines = []
        for item in self.items:
            lines += [f"{item.id} ({item.kind}): {item.text}", *(f"  Criterion: {one}" for one in item.criteria)]
        return "\n".join([*lines, *(f"Question: {question}" for question in self.questions)]) or "There are none."


def read_items(requirements: Any) -> list[Item]:
    """The items of a whole result, of a `Requirements`, or of lists of texts by kind, whose ids go by position."""
    given = to_jsonable_python(requirements or {})
    try:
        if given.get("items"):
            return [Item.model_validate(one) for one in given["items"]]
        return _listed_items(given.get("requirements") or given)
    except (AttributeError, KeyError, TypeError):
        raise SpecboundError(f"The requirements cannot be read: {HOW_TO_LIST}.") from None


def _listed_items(lists: Mapping[str, Any]) -> list[Item]:
    unknown = lists.keys() - {"items", *FIELDS, *Requirements.model_fields}
    if unknown and FIELDS["functional"] not in lists:
        raise SpecboundError(f"There is no kind of requirement {min(unknown)!r}: {HOW_TO_LIST}.")
    items, tests = [], lists.get("acceptance_criteria", [])
    for kind, prefix in ID_PREFIXES.items():
        entries = lists.get(FIELDS[kind]) or lists.get(kind) or []
        for number, entry in enumerate([entries] if isinstance(entries, str) else entries, 1):
            one = {"description": entry} if isinstance(entry, str) else entry
            id_ = one.get("id", f"{prefix}{number}")
            criteria = [test["description"] for test in tests if test.get("requirement") == id_]
            items.append(Item(id=id_, kind=kind, text=one["description"], criteria=criteria))
    return items
