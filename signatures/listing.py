"""A result's items and assumptions as one flat list, which the page, the Markdown and the CSV all show."""

from collections.abc import Iterable
from typing import NamedTuple

from specbound.signatures.items import PLAIN_LISTS, Statement, pointers_of
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import NonFunctionalRequirement

HEADINGS = {
    "functional": "Functional requirements",
    "non_functional": "Non-functional requirements",
    "constraint": "Constraints",
    "dependency": "Dependencies",
    "non_goal": "Non-goals",
    "assumption": "Assumptions",
    "criterion": "Other acceptance criteria",
}


class Listed(NamedTuple):
    """`ref` is the name that statements use: the id, or in a result of an earlier release perhaps a pointer."""

    ref: str
    id: str
    kind: str
    text: str
    priority: str = ""
    target: str = ""
    rationale: str = ""
    criteria: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    by_hand: bool = False


def list_items(finalized: Finalized) -> list[Listed]:
    found = finalized.requirements
    if found is None:
        return []
    said = {statement.id: statement for statement in finalized.statements}
    used = {ref for statement in finalized.statements for ref in statement.used_by}
    refs = {id_: pointer if pointer in used else id_ for id_, pointer in pointers_of(finalized.items).items()}
    targets = {quality.id: _target(quality) for quality in found.non_functional_requirements}
    listed = [
        Listed(
            refs[item.id],
            item.id,
            item.kind,
            item.text,
            item.priority if item.kind not in PLAIN_LISTS or item.priority != "medium" else "",
            targets.get(item.id, ""),
            item.rationale,
            tuple(item.criteria),
            tuple(said[id_] for id_ in item.statements if id_ in said),
            item.by_hand,
        )
        for item in sorted(finalized.items, key=lambda item: list(HEADINGS).index(item.kind))
    ]
    assumed = zip(finalized.assumptions, found.assumptions, strict=False)
    listed += [Listed(one.id, one.id, "assumption", line) for one, line in assumed]
    unattached = [test for test in found.acceptance_criteria if test.requirement is None]
    return listed + [Listed(test.id, test.id, "criterion", test.description) for test in unattached]


def by_heading(items: Iterable[Listed]) -> dict[str, list[Listed]]:
    """The items under the heading of each kind that has any."""
    groups: dict[str, list[Listed]] = {}
    for item in items:
        groups.setdefault(HEADINGS[item.kind], []).append(item)
    return groups


def _target(quality: NonFunctionalRequirement) -> str:
    return quality.readable_target or ("" if quality.verifiable else "no measurable target")
