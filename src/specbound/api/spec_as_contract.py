"""A spec as what `check` holds a design to: evidence, a contract and a request."""

from pathlib import Path
from typing import Any

from specbound.api.specs import read_spec
from specbound.metrics.text import citations
from specbound.metrics.text.document import Document
from specbound.program.writing.design_inputs import background_of, contract_of, requirements_of
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.request import joined

_WRITTEN_BY_CODE = ("Trace", "Acceptance Criteria", "Out of Scope", "Recorded Assumptions", "Open Questions")


def check_arguments_for(
    text: str, path: Path, contract: Contract, evidence: list[Evidence] | None, request: str | None
) -> dict[str, Any]:
    """The arguments of `check` that hold a design to a spec.

    `[n]` cites the caller's evidence if there is any, and otherwise the requirements of a folder of ours.
    """
    spec = read_spec(path)
    finalized, required = spec.finalized, requirements_of(spec.finalized)
    binding = Contract(**contract_of(finalized).model_dump(include={"non_goals", "locked_decisions"}))
    own, is_ours = evidence or [], spec.is_ours and bool(finalized.requirements)
    document = Document(text) if is_ours else None
    copied = [one for title in _WRITTEN_BY_CODE for one in document.sections_named(title)] if document else []
    return {
        "contract": joined(contract, binding),
        "evidence": [*own, *required, *(background_of(finalized) if is_ours else ()), *finalized.evidence],
        "numbered": len(required) if spec.is_ours and evidence is None and citations.cited(text) else len(own),
        "request": request,
        # Rules may misread a request, so a reviewer sees it whole. In a folder of ours, a person's edits outrank it.
        "brief": "" if spec.is_ours else finalized.source,
        "rendered": [(one.start, one.end) for one in copied],
    }
