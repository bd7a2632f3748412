"""Finalized requirements as the writer's inputs: a request, a contract and evidence."""

from typing import Any

from specbound.metrics.text.words import content_stems
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.request import joined
from specbound.signatures.requirements import Finalized

_MOST_BACKGROUND = 60


def design_inputs(finalized: Finalized, contract: Contract) -> dict[str, Any]:
    found = finalized.requirements
    assert found
    asked = [*found.clarifications, *finalized.later_questions]
    terms = Contract(
        request_type="DESIGN_ARCH",
        locked_decisions=[*found.dependencies, *found.constraints],
        non_goals=found.non_goals,
        open_questions=[f"{'Blocking: ' * (one.severity == 'blocking')}{one.question}" for one in asked],
    )
    users = f". Its users: {', '.join(found.stakeholders)}" if found.stakeholders else ""
    return {
        "request": f"Design this system: {found.title}{users}",
        "contract": joined(contract, terms),
        "evidence": [*_requirements(finalized), *_background(finalized)],
        "finalized": finalized,
    }


def _requirements(finalized: Finalized) -> list[Evidence]:
    """Each at its own number. The place of one that was removed stays empty, so that no number is used again."""
    live = {one.number: Evidence(snippet=one.text, source="requirement", ref=one.ref) for one in finalized.cited()}
    numbers = range(1, max(finalized.citations.values(), default=0) + 1)
    return [live.get(number, Evidence(snippet="", source="retired")) for number in numbers]


def _background(finalized: Finalized) -> list[Evidence]:
    """What the author said that asks for nothing, volumes first, and then what was assumed."""
    found = finalized.requirements
    assert found
    said = [one for one in finalized.statements if one.kind == "background" and not one.withdrawn]
    said = [one for one in said if len(content_stems(one.text)) > 2 and one.text != found.title]
    said.sort(key=lambda one: not one.quantities)
    texts = {one.id: one.text for one in said[:_MOST_BACKGROUND]}
    texts |= {f"AS-{number}": f"Assumed: {text}" for number, text in enumerate(found.assumptions, 1)}
    return [Evidence(snippet=text, source="background", ref=ref) for ref, text in texts.items()]
