"""Fixes the contract before anything is written."""

import re
from dataclasses import replace
from typing import Literal

import dspy

from specbound.metrics.checking import ensure_satisfiable
from specbound.metrics.document_types import DESIGN, DocumentType, document_type, routable_types
from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import WORD, content_stems, find_term
from specbound.program.context import model_decides, model_name, on_its_model, settings, stage
from specbound.program.predictor import BoundPredict
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.router import Router, classified, offered
from specbound.signatures.contract import Contract
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError
from specbound.signatures.evidence import EXISTING
from specbound.signatures.prompts.writing import PlanContract
from specbound.signatures.request import joined
from specbound.signatures.written import Decision, Proposal, Track

FEWEST_SECTIONS, MOST_SECTIONS = 3, 8
_MOST_TERMS, _MOST_PITFALLS = 8, 5
_CHANGES = "Changes to the Existing System"
_LONGEST_ENTRY = 80
_NOT_STRUCTURE = re.compile(r"[\n`{}<>;=]")


class Architect(dspy.Module):
    """Returns `contract`, with every term of the caller's, the `decisions` behind it, and `advice` for the writer."""

    def __init__(self) -> None:
        super().__init__()
        self.router = Router()
        self.plan = BoundPredict(PlanContract)

    @on_its_model
    def forward(self, assignment: Assignment, track: Track = "QUALITY") -> dspy.Prediction:
        given = joined(assignment.contract, settings().contract or Contract())
        assignment = replace(assignment, contract=given)
        ensure_satisfiable(given)
        is_fixed = _has_structure(given) or bool(given.request_type and document_type(given.request_type).binding)
        asks_model = track == "QUALITY" and not is_fixed and model_decides()
        route, refused, pitfalls = self._route(assignment, asks_model), [], list[str]()
        proposed = _from_type(document_type(route.outcome), assignment)
        by, why = (
            ("caller", "The caller set the structure.") if is_fixed else ("template", f"The {route.outcome} template.")
        )
        if asks_model:
            try:
                route, proposed, pitfalls = self._propose(assignment, route)
                by, why = model_name(), "The architect's plan."
            except (BadReply, BudgetSpent) as error:
                reason = f"The architect gave no usable plan, so the {route.outcome} template stands: {error}."
                refused = [Decision(stage="plan", by=model_name(), outcome="refused", reason=reason)]
        contract = _completed(given, proposed)
        decided = Decision(stage="architect", by=by, outcome=", ".join(contract.required_sections), reason=why)
        advice = [Proposal(id=f"A{n}", role="architect", text=text) for n, text in enumerate(pitfalls, 1)]
        return dspy.Prediction(contract=contract, decisions=[route, *refused, decided], advice=advice)

    def _route(self, assignment: Assignment, architect_confirms: bool) -> Decision:
        """When the architect is asked anyway it also confirms the type, which saves a call."""
        if given := assignment.contract.request_type:
            return Decision(stage="route", by="caller", outcome=given, reason="It was given.")
        if architect_confirms:
            request_type, reason = classified(assignment.request, assignment.evidence)
            return Decision(stage="route", by="rules", outcome=request_type, reason=reason)
        routed = self.router(request=assignment.request, evidence=assignment.evidence)
        return Decision(stage="route", by=routed.by, outcome=routed.request_type, reason=routed.reason)

    def _propose(self, assignment: Assignment, route: Decision) -> tuple[Decision, Contract, list[str]]:
        """The model's choice of type, its contract, and a design's pitfalls."""
        is_given = bool(assignment.contract.request_type)
        names = (route.outcome,) if is_given else tuple(dict.fromkeys([route.outcome, *routable_types()]))
        likely = assignment.contract.model_copy(update={"request_type": route.outcome})
        with stage("architect"):
            narrow = {"request_type": Literal[names]}
            shown = replace(assignment, contract=likely).shown()
            if assignment.brief:
                # The author's own text has the requirements already.
                shown["evidence"] = [one for one in shown["evidence"] if one.source == EXISTING]
            reply = self.plan(**shown, types=offered(names), narrow=narrow)
        if not is_given:
            route = Decision(stage="route", by=model_name(), outcome=reply.request_type, reason=reply.reason)
        kind = document_type(route.outcome)
        contract = _from_type(kind, assignment) if kind.binding else _validated(reply, kind, assignment)
        return route, contract, reply.pitfalls[:_MOST_PITFALLS] if kind.name == DESIGN else []


def _has_structure(contract: Contract) -> bool:
    return bool(contract.required_sections or contract.json_schema or contract.response_format == "json")


def _from_type(kind: DocumentType, assignment: Assignment) -> Contract:
    given, usual = assignment.contract, kind.contract
    if _has_structure(given) and not kind.binding:
        # A saved contract comes back as it was edited, so the type fills only what it leaves empty.
        return Contract(
            request_type=kind.name,
            response_format="json" if given.json_schema else "markdown",
            forbidden_content=[] if given.request_type and given.forbidden_content else usual.forbidden_content,
        )
    changes = {"domain_terms": usual.domain_terms if kind.binding else _key_terms(assignment) + usual.domain_terms}
    if kind.name == DESIGN and not kind.binding:
        template = document_type(assignment.design_template).contract
        first, *rest = template.required_sections
        is_change = assignment.changes_a_system and template is usual
        changes["required_sections"] = [first, _CHANGES, *rest] if is_change else [first, *rest]
        changes["optional_sections"] = template.optional_sections
    if given.completeness and not kind.binding and (needs := domain_needs(assignment.request, given)):
        sections = [*[need.name for need in needs][: MOST_SECTIONS - 2], "Assumptions", "Risks"]
        changes |= {"required_sections": sections, "optional_sections": []}
    return usual.model_copy(update=changes)


def _key_terms(assignment: Assignment) -> list[str]:
    """The request's longest content words, after the verb that opens it."""
    finalized = assignment.finalized
    words = WORD.findall(finalized.title) if finalized else WORD.findall(assignment.request[:2000])[1:]
    return sorted(dict.fromkeys(w for w in words if w.isalpha() and content_stems(w)), key=len, reverse=True)[:3]


def _validated(reply: dspy.Prediction, kind: DocumentType, assignment: Assignment) -> Contract:
    request, usual = assignment.brief or assignment.request, kind.contract
    names = (name.strip().strip("#*: ") for name in reply.required_sections)
    sections, optional = list({name.casefold(): name for name in names if name}.values()), []
    if kind.name == DESIGN:
        template = _from_type(kind, assignment)
        *first, last = template.required_sections
        known = {title.casefold() for title in (*template.required_sections, *template.optional_sections)}
        topics = [name for name in sections if name.casefold() not in known][: MOST_SECTIONS - len(first) - 1]
        sections, optional = [*first, *topics, last], template.optional_sections
    if not FEWEST_SECTIONS <= len(sections) <= MOST_SECTIONS:
        raise BadReply(f"it has {len(sections)} sections, where {FEWEST_SECTIONS} to {MOST_SECTIONS} are allowed")
    asked = {figure.text for figure in read_quantities(request)}
    for name in sections:
        if not _is_structure(name) or any(figure.text not in asked for figure in read_quantities(name)):
            raise BadReply(f"the section {name[:40]!r} holds code, prose or a figure of its own")
    wants_json = reply.response_format == "json" and find_term(request, "json")
    # To forbid the very subject of the request would leave nothing to write.
    forbidden = [one for one in reply.forbidden_content if _is_structure(one) and not find_term(request, one)]
    terms = [term for term in reply.domain_terms if _is_structure(term) and find_term(request, term)]
    proposed = Contract(
        request_type=kind.name,
        response_format=reply.response_format if wants_json or reply.response_format != "json" else "markdown",
        required_sections=sections,
        optional_sections=optional,
        forbidden_content=usual.forbidden_content + forbidden[:_MOST_TERMS],
        domain_terms=terms[:_MOST_TERMS] or _key_terms(assignment),
    )
    try:
        ensure_satisfiable(joined(assignment.contract, proposed))
    except SpecboundError as error:
        raise BadReply(str(error).rstrip(".")) from None
    return proposed


def _is_structure(entry: str) -> bool:
    return 0 < len(entry.strip()) <= _LONGEST_ENTRY and not _NOT_STRUCTURE.search(entry)


def _completed(given: Contract, proposed: Contract) -> Contract:
    """Where a proposed section or term clashes with one of the caller's, it gives way, unless its type is binding."""
    policy = Contract(forbidden_content=[*rules("templates")["always_forbidden"], *settings().policy])
    yielding = ("required_sections", "optional_sections", "forbidden_content", "domain_terms")
    is_binding = document_type(proposed.request_type or "").binding
    firm = proposed if is_binding else proposed.model_copy(update={field: [] for field in yielding})
    contract = joined(joined(given, policy), firm)
    ensure_satisfiable(contract)
    for field, entry in [(name, one) for name in yielding for one in getattr(proposed, name)]:
        as_required = {"required_sections" if field == "optional_sections" else field: [entry]}
        try:
            ensure_satisfiable(joined(contract, Contract.model_validate(as_required)))
        except SpecboundError:
            continue
        if not (given.file_count and entry == "implementation code"):
            contract = joined(contract, Contract.model_validate({field: [entry]}))
    return contract
