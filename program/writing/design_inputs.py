"""Finalized requirements as the writer's inputs: a request, a contract and evidence."""

from typing import Any

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.request import joined
from specbound.signatures.requirements import Finalized

BLOCKING = "Blocking: "
_MOST_BACKGROUND = 60


def design_inputs(finalized: Finalized, contract: Contract) -> dict[str, Any]:
    found = finalized.requirements
    assert found
    asked = [*found.clarifications, *finalized.later_questions]
    terms = Contract(
        request_type="DESIGN_ARCH",
        locked_decisions=[*found.dependencies, *found.constraints, *finalized.context.decisions()],
        non_goals=found.non_goals,
        open_questions=[(BLOCKING if one.severity == "blocking" else "") + one.question for one in asked],
    )
    return {
        "request": f"Design this system: {found.title}",
        "contract": joined(contract, terms),
        "evidence": [*_requirements(finalized), *background_of(finalized), *finalized.evidence],
        "finalized": finalized,
    }


def _requirements(finalized: Finalized) -> list[Evidence]:
    """Each at its own number. The place of one that was removed stays empty, so that no number is used again."""
    live = {one.number: Evidence(snippet=one.text, source="requirement", ref=one.id) for one in finalized.cited()}
    numbers = range(1, max(finalized.citations.values(), default=0) + 1)
    return [live.get(number, Evidence(snippet="", source="retired")) for number in numbers]


def background_of(finalized: Finalized) -> list[Evidence]:
    """What the author said that asks for nothing, volumes first; their reasons with figures; what was assumed."""
    found = finalized.requirements
    assert found
    said = [one for one in finalized.statements if one.kind == "background" and not one.withdrawn]
    said = [one for one in said if len(content_stems(one.text)) > 2 and one.text != found.title]
    said = [one for one in said if one.id not in finalized.doubted]
    said.sort(key=lambda one: not one.quantities)
    texts = {one.id: one.text for one in said[:_MOST_BACKGROUND]}
    reasons = {one.id: one.rationale for one in finalized.items if read_quantities(one.rationale)}
    texts |= {f"WHY-{one.number}": reasons[one.id] for one in finalized.cited() if one.id in reasons}
    texts |= {one.id: f"Assumed: {one.text}" for one in finalized.assumptions}
    return [Evidence(snippet=text, source="background", ref=ref) for ref, text in texts.items()]
