"""The whole program: a rough request in, requirements and a checked design out."""

from typing import Any

import dspy

from specbound.program.requirements.finalizer import Finalizer
from specbound.program.runtime.job import current_job
from specbound.program.writing.writer import Writer
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.request import joined
from specbound.signatures.requirements import Finalized, Requirements
from specbound.signatures.written import Run


class Pipeline(dspy.Module):
    """Returns `run`. The design is written only when no person is needed first."""

    def __init__(self) -> None:
        super().__init__()
        self.finalizer = Finalizer()
        self.writer = Writer()

    def forward(
        self, text: str | Finalized, contract: Contract | None = None, council: bool = False, **finalizing: Any
    ) -> dspy.Prediction:
        finalized = text if isinstance(text, Finalized) else self.finalizer(text=text, **finalizing).finalized
        written = None
        if finalized.status in {"ok", "partially_ok"} and (found := finalized.requirements):
            written = self.writer(
                request=f"Design this system: {found.title}",
                contract=joined(contract or Contract(), design_terms(found)),
                evidence=design_evidence(found),
                council=council,
                finalized=finalized,
            ).written
        return dspy.Prediction(run=Run(finalized=finalized, written=written, usage=current_job().usage))


def design_terms(found: Requirements) -> Contract:
    return Contract(
        request_type="DESIGN_ARCH",
        locked_decisions=[*found.dependencies, *found.constraints],
        non_goals=found.non_goals,
        open_questions=[asked.question for asked in found.clarifications],
    )


def design_evidence(found: Requirements) -> list[Evidence]:
    """Everything that the design must cover, each under the id or pointer that the statements use."""
    items = {item.id: item.description for item in found.functional_requirements}
    items |= {item.id: item.description for item in found.non_functional_requirements}
    for field in ("dependencies", "constraints"):
        items |= {f"{field}[{place}]": entry for place, entry in enumerate(getattr(found, field))}
    return [Evidence(snippet=words, source="requirement", ref=ref) for ref, words in items.items()]
