"""Finalized requirements as the contract and the evidence of a document, whether it is to be written or checked."""

from specbound.metrics.document_types import DESIGN
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.requirements import Finalized

BLOCKING = "Blocking: "
# The keys of a contract that requirements fill in.
FROM_REQUIREMENTS = {"locked_decisions", "non_goals", "open_questions"}
_MOST_BACKGROUND = 60


def contract_of(finalized: Finalized) -> Contract:
    """What the requirements lock, rule out and leave open."""
    found = finalized.requirements
    asked = [*(found.clarifications if found else ()), *finalized.later_questions]
    locked = [item.text for kind in ("dependency", "constraint") for item in finalized.items if item.kind == kind]
    return Contract(
        request_type=DESIGN,
        locked_decisions=[*locked, *finalized.context.decisions()],
        non_goals=[item.text for item in finalized.items if item.kind == "non_goal"],
        open_questions=[(BLOCKING if one.severity == "blocking" else "") + one.question for one in asked],
    )


def requirements_of(finalized: Finalized) -> list[Evidence]:
    """Each at its own number. The place of one that was removed stays empty, so that no number is used again."""
    live = {one.number: Evidence(snippet=one.text, source="requirement", ref=one.id) for one in finalized.cited()}
    numbers = range(1, max(finalized.citations.values(), default=0) + 1)
    return [live.get(number) or Evidence(snippet="", source="retired") for number in numbers]


def background_of(finalized: Finalized) -> list[Evidence]:
    """What the author said that asks for nothing, volumes first; their reasons with figures; what was assumed."""
    said = [one for one in finalized.statements if one.kind == "background" and not one.withdrawn]
    said = [one for one in said if len(content_stems(one.text)) > 2 and one.text != finalized.title]
    said = [one for one in said if one.id not in finalized.doubted]
    said.sort(key=lambda one: not one.quantities)
    texts = {one.id: one.text for one in said[:_MOST_BACKGROUND]}
    reasons = {one.id: one.rationale for one in finalized.items if read_quantities(one.rationale)}
    texts |= {f"WHY-{one.number}": reasons[one.id] for one in finalized.cited() if one.id in reasons}
    texts |= {one.id: f"Assumed: {one.text}" for one in finalized.assumptions}
    return [Evidence(snippet=text, source="background", ref=ref) for ref, text in texts.items()]
