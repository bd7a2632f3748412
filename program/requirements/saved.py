"""Requirements that were saved on their own, as a result that a design can rest on."""

from specbound.program.requirements.ids import Known, citation_numbers, last_numbers, numbered
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import ID_PREFIXES, PLAIN_LISTS, Finalized, Requirements, Status


def result_of_saved(found: Requirements, previous: Finalized | None, assume: bool) -> Finalized:
    """They are taken as they are. Only the numbers that the file does not hold come from `previous`."""
    status: Status = "needs_human_review" if found.contradiction else "ok"
    if status == "ok" and any(question.severity == "blocking" for question in found.clarifications):
        status = "partially_ok" if assume else "needs_clarification"
    items = Finalized(status=status, source="", requirements=found).items
    if not items or len({item.id for item in items}) < len(items):
        raise SpecboundError("The saved requirements must hold at least one item, and no id twice. Correct the file.")
    # Constraints, dependencies and non-goals are saved without their ids.
    new = [Known("" if one.kind in PLAIN_LISTS else one.id, one.text, prefix=ID_PREFIXES[one.kind]) for one in items]
    earlier = [Known(one.id, one.text) for one in (previous.items if previous else [])]
    ids = numbered(new, earlier, last_numbers(previous))
    items = [item.model_copy(update={"id": id_}) for item, id_ in zip(items, ids, strict=True)]
    return Finalized(
        status=status,
        source="",
        requirements=found,
        evidence=previous.evidence if previous else [],
        items=items,
        citations=citation_numbers(items, previous),
        last_numbers=last_numbers(previous, ids),
    )
