"""Makes the result: the requirements object, the record of where each statement went, and the status."""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from statistics import fmean

from specbound.metrics.text.blocks import line_starts
from specbound.metrics.text.pii import pii_kinds
from specbound.program.context import model_name, settings, usage
from specbound.program.numbering import citation_numbers, identified_assumptions, last_numbers
from specbound.program.reading.passages import Passage, shortened
from specbound.program.requirements.assembly import items_by_statement, lists_of
from specbound.program.requirements.clarifying import clarify
from specbound.program.requirements.overview import fitted_title, own_title, summary_of
from specbound.program.requirements.prompt_inputs import chunks
from specbound.program.requirements.request import Request
from specbound.program.spec.edits import unless_outdated
from specbound.program.spec.merging import edited_lines
from specbound.signatures.extraction import Conflict, Extraction
from specbound.signatures.items import Item, Statement
from specbound.signatures.prompts.requirements import PROMPT_VERSION
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.requirements import Finalized, Status
from specbound.signatures.requirements_object import Contradiction, ContradictionIssue, Meta, Requirements

_ENGLISH_ONLY = {"vague-wording": "Vague wording", "conflict-rules": "Contradictions by rule"}


def conclude(
    request: Request, extraction: Extraction, items: list[Item], skipped: list[Skipped], assume: bool
) -> Finalized:
    clarified, later = clarify(request, extraction, items, assume)
    items, passages = clarified.items, request.passages
    wanted = {item.statements[0] for item in items if item.statements and item.kind != "non_goal"}
    taken_back = {id_: by for id_, by in extraction.withdrawn.items() if id_ not in wanted} | clarified.withdrawn
    for passage in (one for one in passages if one.id in taken_back and not one.withdrawn):
        _withdraw(passage, taken_back[passage.id])
    statements = _statements(passages, items)
    extracted = {id_ for item in extraction.items for id_ in item.statements}
    doubts = set(extraction.doubted) - extracted
    doubted = [one for one in passages if one.id in doubts and not (statements[one.id].used_by or one.withdrawn)]
    findings = [*request.findings, *extraction.findings, *clarified.findings]
    findings += [finding for passage in passages for finding in passage.findings]
    if doubted:
        named = shortened(", ".join(one.id for one in doubted))
        message = f"Statements that may ask for something, and gave no item: {named}."
        hint = "They are under 'Possible requirements' in requirements.md. Move in those that are wanted."
        findings.append(doubted[0].finding("filed-as-background", message, hint))
    stopped_reason = next((finding.message for finding in findings if finding.severity == "error"), None)
    requirements = _requirements(request, extraction, clarified, statements, bool(stopped_reason))
    _mark_criteria(statements, passages, requirements)
    assumptions = identified_assumptions(requirements.assumptions, request.previous)
    ids = [one.id for group in (passages, items, requirements.acceptance_criteria, assumptions) for one in group]
    return Finalized(
        status="needs_human_review" if stopped_reason else _status(clarified, passages, assume, bool(doubted)),
        stopped_reason=stopped_reason or (None if items else "The text holds no request."),
        source=request.source,
        requirements=requirements,
        statements=list(statements.values()),
        findings=_with_lines(findings, request.source),
        skipped=[*skipped, *_not_done(passages, items)],
        answers=request.answers,
        context=request.context,
        evidence=request.previous.evidence if request.previous else [],
        items=items,
        assumptions=assumptions,
        doubted=[one.id for one in doubted],
        later_questions=[question.shown for question in later],
        overview_edits=request.previous.overview_edits if request.previous else [],
        citations=citation_numbers(items, request.previous),
        last_numbers=last_numbers(request.previous, ids),
        extraction=extraction,
        usage=usage(),
    )


def _status(clarified: Extraction, passages: list[Passage], assume: bool, has_doubts: bool) -> Status:
    is_blocked = any(question.severity == "blocking" for question in clarified.questions)
    if clarified.conflicts or not clarified.items or (is_blocked and not assume):
        return "needs_clarification"
    is_foreign = any(one.foreign and one.is_readable for one in passages)
    return "partially_ok" if clarified.questions or has_doubts or is_foreign else "ok"


def _withdraw(passage: Passage, by: str) -> None:
    cause = "" if by == passage.id else f" by {by}"
    message = f'{passage.id} was withdrawn{cause}: "{shortened(passage.text)}"'
    passage.findings.append(passage.finding("withdrawn", message, "It is no requirement. Remove it from the request."))
    passage.kind, passage.withdrawn = "background", True


def _statements(passages: list[Passage], items: list[Item]) -> dict[str, Statement]:
    """A statement has the kind of its items. One that only lends them a lead-in stays background."""
    users = defaultdict(list)
    for item in items:
        for id_ in item.statements:
            users[id_].append(item)
    lead_ins, moved_in = {one.lead_in for one in passages}, {item.text: item for item in items if not item.statements}
    statements = {one.id: one.statement for one in passages}
    for one in passages:
        if not users[one.id] and (typed := moved_in.get(" ".join(one.typed.split()))):
            users[one.id].append(typed)
        statements[one.id].used_by = [item.id for item in users[one.id]]
        if own := [item for item in users[one.id] if one not in lead_ins or item.statements[:1] == [one.id]]:
            statements[one.id].kind = max(own, key=lambda item: (item.statements[:1] == [one.id], item.confidence)).kind
    return statements


def _mark_criteria(statements: Mapping[str, Statement], passages: list[Passage], requirements: Requirements) -> None:
    """The author's own criterion is used by the criterion that quotes it."""
    ids = defaultdict(list)
    for criterion in requirements.acceptance_criteria:
        ids[criterion.description].append(criterion.id)
    for passage in passages:
        if passage.text in ids and not passage.withdrawn:
            statements[passage.id].used_by += ids[passage.text]


def _requirements(
    request: Request, extraction: Extraction, clarified: Extraction, statements: Mapping[str, Statement], stopped: bool
) -> Requirements:
    items, context = clarified.items, request.context
    roles = [*filter(None, [context.user_persona]), *extraction.stakeholders]
    assumptions = [
        f"{system} exists and can be used (reason: the context lists it)." for system in context.existing_systems
    ]
    if context.notes:
        assumptions.append(f"{context.notes.rstrip('.')} (reason: the context says so).")
    assumptions += [one.text for one in request.passages if one.role == "assumption" and not one.withdrawn]
    issues = [_issue(conflict, statements) for conflict in clarified.conflicts]
    confidence = fmean(item.confidence for item in items) if items else 0.0
    for question in clarified.questions:
        confidence *= 0.8 if question.severity == "blocking" else 0.95
    title = fitted_title(extraction.title or own_title(request.passages), request.passages, items)
    summary = unless_outdated(extraction.summary, request.previous, items) or summary_of(items, request.passages)
    identity = f"{' '.join(request.text.split())}\0{settings().run_id or ''}"
    edited = partial(edited_lines, request.previous)
    return Requirements(
        id=f"req-{hashlib.sha256(identity.encode()).hexdigest()[:12]}",
        title=edited("title", [title])[0],
        summary=edited("summary", [summary])[0],
        stakeholders=edited("stakeholders", list({role.lower(): role for role in roles}.values())),
        assumptions=edited("assumptions", [*assumptions, *extraction.assumptions, *clarified.assumptions]),
        clarifications=[question.shown for question in clarified.questions],
        contradiction=Contradiction(issues=issues) if issues else None,
        confidence=round(confidence * (0.5 if issues or stopped else 1), 2),
        meta=_meta(request, items),
        **lists_of(items, {passage.id: passage for passage in request.passages}, request.previous),
    )


def _issue(conflict: Conflict, statements: Mapping[str, Statement]) -> ContradictionIssue:
    ids = [conflict.first, conflict.second]
    places = [", ".join(statements[id_].used_by if id_ in statements else []) or id_ for id_ in ids]
    return ContradictionIssue(
        field=" vs ".join(places),
        explanation=conflict.reason,
        recommendation=conflict.recommendation or "Keep one of the two, or say when each applies.",
        statements=ids,
    )


def _meta(request: Request, items: list[Item]) -> Meta:
    by_statement, parts = items_by_statement(items), chunks(request.passages)
    fragments = [summary_of([item for one in part for item in by_statement.get(one.id, [])]) for part in parts]
    return Meta(
        prompt_version=PROMPT_VERSION,
        model=model_name(),
        timestamp=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        chunk_count=max(1, len(parts)),
        summary_fragments=fragments if len(parts) > 1 else [],
        pii=pii_kinds(request.source),
    )


def _not_done(passages: list[Passage], items: list[Item]) -> list[Skipped]:
    skipped = []
    if foreign := sum(passage.foreign and passage.is_readable for passage in passages):
        why = f"the rules read only English, and {foreign} of the statements are not in it."
        skipped += [Skipped(code=code, reason=f"{what}: {why}") for code, what in _ENGLISH_ONLY.items()]
    wanted = [item for item in items if item.kind in ("functional", "non_functional")]
    if untested := sum(not item.criteria for item in wanted):
        reason = f"{untested} of {len(wanted)} requirements have no acceptance criterion."
        skipped.append(Skipped(code="acceptance-criteria", reason=reason))
    return skipped


def _with_lines(findings: list[Finding], source: str) -> list[Finding]:
    starts = line_starts(source)
    ordered = sorted(findings, key=lambda finding: finding.start)
    return [finding.model_copy(update={"line": bisect_right(starts, finding.start)}) for finding in ordered]
