"""Requirements as a metric reads them, whether a module wrote them or a person corrected them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from specbound.metrics.labels import FIELDS
from specbound.signatures.items import ID_PREFIXES, Item
from specbound.signatures.requirements import Finalized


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
        criteria = fields.get("criteria") or {}
        items = [
            item.model_copy(update={"criteria": [criteria[item.id]]}) if item.id in criteria else item
            for item in (read_items(fields["requirements"]) if fields.get("requirements") else [])
        ]
        questions = [one if isinstance(one, str) else one["question"] for one in fields.get("questions") or []]
        return cls(items, questions)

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
    given = to_jsonable_python(requirements)
    try:
        if given.get("items"):
            return [Item.model_validate(one) for one in given["items"]]
        return _listed_items(given.get("requirements") or given)
    except (AttributeError, KeyError, TypeError):
        return []


def _listed_items(lists: Mapping[str, Any]) -> list[Item]:
    items, tests = [], lists.get("acceptance_criteria", [])
    for kind, prefix in ID_PREFIXES.items():
        entries = lists.get(FIELDS[kind]) or lists.get(kind) or []
        for number, entry in enumerate([entries] if isinstance(entries, str) else entries, 1):
            one = {"description": entry} if isinstance(entry, str) else entry
            id_ = one.get("id", f"{prefix}{number}")
            criteria = [test["description"] for test in tests if test.get("requirement") == id_]
            items.append(Item(id=id_, kind=kind, text=one["description"], criteria=criteria))
    return items
