"""Fixes the contract before anything is written."""

import re
from collections.abc import Sequence

import dspy

from specbound.metrics.checking import ensure_satisfiable
from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import WORD, content_stems, find_term
from specbound.program.context import stage
from specbound.program.runtime.job import current_job
from specbound.program.writing.pack import context_pack
from specbound.program.writing.router import Router, route_by_rules
from specbound.program.writing.templates import role_of, template
from specbound.signatures.contract import Contract
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError
from specbound.signatures.evidence import Evidence
from specbound.signatures.prompts.writing import PlanContract
from specbound.signatures.request import joined
from specbound.signatures.written import Decision, Track

FEWEST_SECTIONS, MOST_SECTIONS = 3, 8
_MOST_TERMS = 8
_LONGEST_ENTRY = 80
_NOT_STRUCTURE = re.compile(r"[\n`{}<>;=]")
_DESIGN_ROLES = {"components", "flows", "failures"}


class Architect(dspy.Module):
    """Returns `contract`, which holds every term of the caller's, and the `decisions` behind it."""

    def __init__(self) -> None:
        super().__init__()
        self.router = Router()
        self.plan = dspy.Predict(PlanContract)

    def forward(
        self, request: str, contract: Contract, track: Track = "QUALITY", evidence: Sequence[Evidence] = ()
    ) -> dspy.Prediction:
        job = current_job()
        has_structure = bool(contract.required_sections or contract.json_schema or contract.response_format == "json")
        asks_model = track == "QUALITY" and not has_structure and job.by_model("contract")
        route = self._route(request, contract, evidence, asks_model)
        planned, by, reason = template(route.outcome), "template", f"The {route.outcome} template."
        planned.domain_terms = _key_terms(request) + planned.domain_terms
        if contract.completeness and (needs := domain_needs(request, contract)):
            planned.required_sections = [*[need.name for need in needs][: MOST_SECTIONS - 2], "Assumptions", "Risks"]
        if has_structure:
            planned, by, reason = _beside_own_structure(planned, contract), "caller", "The caller set the structure."
        elif asks_model:
            try:
                with stage("architect"):
                    reply = self.plan(pack=context_pack(request, contract), request=request, template=_shown(planned))
                planned = _validated(reply, request, contract)
                by, reason = job.model_name, "The architect's plan."
                if not contract.request_type:
                    route = Decision(stage="route", by=by, outcome=reply.request_type, reason=reply.reason)
            except (BadReply, BudgetSpent) as error:
                reason = f"Fallback to the {route.outcome} template, as the architect gave no usable plan: {error}."
        whole = _completed(contract, planned)
        decided = Decision(stage="architect", by=by, outcome=", ".join(whole.required_sections), reason=reason)
        return dspy.Prediction(contract=whole, decisions=[route, decided])

    def _route(
        self, request: str, contract: Contract, evidence: Sequence[Evidence], architect_confirms: bool
    ) -> Decision:
        """When the architect is asked anyway it also confirms the type, which saves a call."""
        job = current_job()
        if contract.request_type:
            return Decision(stage="route", by="caller", outcome=contract.request_type, reason="It was given.")
        if not architect_confirms:
            try:
                routed = self.router(request=request, evidence=evidence)
                by = job.model_name if routed.reason.startswith("Chosen by the model") else "rules"
                return Decision(stage="route", by=by, outcome=routed.request_type, reason=routed.reason)
            except BudgetSpent:
                pass  # Drafting meets the same limit, and reports it.
        request_type, reason = route_by_rules(request, None, evidence)
        return Decision(stage="route", by="rules", outcome=request_type, reason=reason)


def _shown(planned: Contract) -> str:
    return planned.model_dump_json(
        include={"request_type", "response_format", "required_sections", "forbidden_content"}
    )


def _key_terms(request: str) -> list[str]:
    """The request's longest content words, after the verb that opens it."""
    words = dict.fromkeys(word for word in WORD.findall(request[:2000])[1:] if word.isalpha() and content_stems(word))
    return sorted(words, key=len, reverse=True)[:3]


def _beside_own_structure(planned: Contract, given: Contract) -> Contract:
    """A saved contract comes back as it was edited, so the template fills only what it leaves empty."""
    return Contract(
        request_type=planned.request_type,
        response_format="json" if given.json_schema else "markdown",
        forbidden_content=planned.forbidden_content if not (given.request_type and given.forbidden_content) else [],
    )


def _validated(reply: dspy.Prediction, request: str, given: Contract) -> Contract:
    base = template(given.request_type or reply.request_type)
    sections = list({name.casefold(): name for name in map(_as_heading, reply.required_sections) if name}.values())
    if not FEWEST_SECTIONS <= len(sections) <= MOST_SECTIONS:
        raise BadReply(f"it has {len(sections)} sections, where {FEWEST_SECTIONS} to {MOST_SECTIONS} are allowed")
    asked = {figure.text for figure in read_quantities(request)}
    for name in sections:
        if not _is_structure(name) or any(figure.text not in asked for figure in read_quantities(name)):
            raise BadReply(f"the section {name[:40]!r} holds code, prose or a figure of its own")
    if given.request_type == "DESIGN_ARCH" and not {role_of(name).name for name in sections} >= _DESIGN_ROLES:
        raise BadReply("a design needs sections for its components, data flow and failure handling")
    wants_json = reply.response_format == "json" and find_term(request, "json")
    # To forbid the very subject of the request would leave nothing to write.
    forbidden = [kind for kind in reply.forbidden_content if _is_structure(kind) and not find_term(request, kind)]
    terms = [term for term in reply.domain_terms if _is_structure(term) and find_term(request, term)]
    planned = Contract(
        request_type=base.request_type,
        response_format=reply.response_format if wants_json or reply.response_format != "json" else "markdown",
        required_sections=sections,
        forbidden_content=base.forbidden_content + forbidden[:_MOST_TERMS],
        domain_terms=terms[:_MOST_TERMS] or _key_terms(request),
    )
    try:
        ensure_satisfiable(joined(given, planned))
    except SpecboundError as error:
        raise BadReply(str(error).rstrip(".")) from None
    return planned


def _as_heading(name: str) -> str:
    return name.strip().strip("#*: ")


def _is_structure(entry: str) -> bool:
    return 0 < len(entry.strip()) <= _LONGEST_ENTRY and not _NOT_STRUCTURE.search(entry)


def _completed(given: Contract, planned: Contract) -> Contract:
    """Where a planned term clashes with one of the caller's, the planned one gives way."""
    policy = [*rules("templates")["always_forbidden"], *current_job().settings.policy]
    whole = joined(given, Contract(forbidden_content=policy, request_type=planned.request_type))
    ensure_satisfiable(whole)
    whole = joined(whole, Contract(response_format=planned.response_format))
    for field in ("required_sections", "forbidden_content", "domain_terms"):
        for entry in getattr(planned, field):
            if given.file_count and entry == "implementation code":
                continue
            wider = joined(whole, Contract.model_validate({field: [entry]}))
            try:
                ensure_satisfiable(wider)
            except SpecboundError:
                continue
            whole = wider
    return whole
