"""A job's arguments, checked and masked, as the inputs of the module that does it."""

from pathlib import Path
from typing import Any

from specbound.api.inputs import (
    BriefLike,
    ContractLike,
    EvidenceLike,
    RequestLike,
    contract_from,
    evidence_from,
    request_from,
    text_from,
)
from specbound.files.structured import STRUCTURED_SUFFIXES, read_structured
from specbound.metrics.checking import ensure_satisfiable
from specbound.metrics.text.masking import mask_under, masked_in
from specbound.program.requirements.intake import as_context, as_previous, refuse_unreadable
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence
from specbound.signatures.request import CouncilRequest, as_council_request, joined
from specbound.signatures.requirements import Finalized
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Usage


def writing_inputs(
    request: RequestLike, contract: ContractLike, evidence: EvidenceLike, settings: Settings
) -> tuple[str, Contract, list[Evidence], CouncilRequest | None]:
    """The request's text, its contract and its evidence, all masked, and the request object if it is one."""
    contract, given = contract_from(contract), None
    if isinstance(request, Path) and request.suffix.lower() in STRUCTURED_SUFFIXES:
        request = read_structured(request)
    if isinstance(request, str | Path):
        query = text_from(request)
    else:
        given = as_council_request(request)
        query, contract = given.query, joined(contract, given.terms())
    refuse_unreadable(query)
    ensure_satisfiable(contract)
    # A retriever is often a service of its own, so it too gets only masked text.
    sources = evidence_from(evidence, mask_under(settings, query))
    return *mask_under(settings, (query, contract, sources)), given


def finalizing_inputs(text: BriefLike, settings: Settings, **arguments: Any) -> tuple[str, dict[str, Any]]:
    """The request's text and the finalizer's inputs, masked. For saved requirements, `text` is the `Finalized`.

    A saved result that is given answers, or leave to assume them, goes on from its own request.
    """
    request = request_from(text, as_previous(arguments["previous"]), arguments.get("assume", False))
    if not isinstance(request, Finalized):
        request, arguments = mask_under(settings, (request, arguments))
        is_plain = not any(value for name, value in request if name != "text")
        return request.text, {"text": request.text if is_plain else request, **arguments}
    saved = mask_under(settings, request.model_copy(update={"usage": Usage()}))
    if arguments["context"] is not None:
        saved.context = mask_under(settings, as_context(arguments["context"]))
        masks = masked_in(saved.context, "the context")
        saved.findings = [*(one for one in saved.findings if one not in masks), *masks]
    if not (arguments["answers"] or (arguments.get("assume") and saved.status == "needs_clarification")):
        return saved.source, {"text": saved}
    if not saved.source:
        raise SpecboundError("Answers need the request that these requirements were made from. Name that file.")
    return finalizing_inputs(saved.request, settings, **arguments | {"previous": saved})
