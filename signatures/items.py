"""The statements of a request, and the items that are made of them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Literal

from pydantic import Field

from specbound.signatures.quantity import Quantity
from specbound.signatures.record import Record
from specbound.signatures.requirements_object import Priority, Requirements

Kind = Literal["functional", "non_functional", "constraint", "dependency", "non_goal", "background"]
ID_PREFIXES: dict[Kind, str] = {
    "functional": "FR-",
    "non_functional": "NFR-",
    "constraint": "CON-",
    "dependency": "DEP-",
    "non_goal": "NG-",
}
# The kinds that `Requirements` holds as plain text, with their fields.
PLAIN_LISTS: dict[Kind, str] = {"constraint": "constraints", "dependency": "dependencies", "non_goal": "non_goals"}


class Statement(Record):
    """One sentence, list item or table row of the source. `text` equals `source[start:end]`.

    `used_by` holds the ids of items and criteria. `heading` is the nearest heading or list
    lead-in above it, and `label` the author's own id for it. One that the author took back is `withdrawn`.
    """

    id: str
    start: int
    end: int
    text: str
    kind: Kind = "background"
    used_by: list[str] = Field(default_factory=list)
    quantities: list[Quantity] = Field(default_factory=list)
    heading: str = ""
    label: str | None = None
    withdrawn: bool = False


class Item(Record):
    """A requirement, constraint, dependency or non-goal. The first of `statements` is its main source.

    One that a person wrote or changed is `by_hand`, and may have no statements.
    """

    id: str = ""
    kind: Kind
    text: str
    statements: list[str] = Field(default_factory=list)
    priority: Priority = "medium"
    rationale: str = ""
    criteria: list[str] = Field(default_factory=list)
    confidence: float = 1.0
    by_hand: bool = False


class Edit(Record):
    """A person's change to an item. `before` is as the request gives it.

    `before` is null for an added item, and `after` for a deleted one.
    """

    before: Item | None = None
    after: Item | None = None


def pointers_of(items: Iterable[Item]) -> dict[str, str]:
    """By id, the name that a result of an earlier release has for each item, such as `constraints[0]`."""
    places = {kind: count() for kind in PLAIN_LISTS}
    return {
        item.id: f"{PLAIN_LISTS[item.kind]}[{next(places[item.kind])}]" if item.kind in places else item.id
        for item in items
    }


def citable(items: Iterable[Item]) -> list[Item]:
    """What a design must cover, in the order in which it is first numbered."""
    order = ["functional", "non_functional", "dependency", "constraint"]
    return sorted((item for item in items if item.kind in order), key=lambda item: order.index(item.kind))


def items_in(found: Requirements, statements: list[Statement]) -> list[Item]:
    sources, criteria = defaultdict(list), defaultdict(list)
    for statement in statements:
        for ref in statement.used_by:
            sources[ref].append(statement.id)
    for criterion in found.acceptance_criteria:
        criteria[criterion.requirement].append(criterion.description)
    items = [
        Item(kind=kind, text=one.description, criteria=criteria[one.id], **one.model_dump(include={*Item.model_fields}))
        for kind in ("functional", "non_functional")
        for one in getattr(found, f"{kind}_requirements")
    ]
    return items + [
        Item(id=f"{ID_PREFIXES[kind]}{place + 1}", kind=kind, text=text, statements=sources[f"{field}[{place}]"])
        for kind, field in PLAIN_LISTS.items()
        for place, text in enumerate(getattr(found, field))
    ]
