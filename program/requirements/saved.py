"""Requirements that were saved on their own, as a result that a design can rest on."""

from specbound.program.numbering import citation_numbers, identified, last_numbers
from specbound.signatures.errors import SpecboundError
from specbound.signatures.items import PLAIN_LISTS
from specbound.signatures.requirements import Finalized, Status
from specbound.signatures.requirements_object import Requirements


def result_of_saved(found: Requirements, previous: Finalized | None, assume: bool) -> Finalized:
    """They are taken as they are. Only the numbers that the file does not hold come from `previous`."""
    status: Status = "needs_human_review" if found.contradiction else "ok"
    if status == "ok" and any(question.severity == "blocking" for question in found.clarifications):
        status = "partially_ok" if assume else "needs_clarification"
    items = Finalized(status=status, source="", requirements=found).items
    if not items or len({item.id for item in items}) < len(items):
        raise SpecboundError("The saved requirements must hold at least one item, and no id twice. Correct the file.")
    # The file holds no ids for constraints, dependencies and non-goals.
    items = [item.model_copy(update={"id": ""}) if item.kind in PLAIN_LISTS else item for item in items]
    items = identified(items, previous.items if previous else [], previous)
    return Finalized(
        status=status,
        source="",
        requirements=found,
        evidence=previous.evidence if previous else [],
        items=items,
        citations=citation_numbers(items, previous),
        last_numbers=last_numbers(previous, (item.id for item in items)),
    )
