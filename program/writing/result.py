"""The result of the attempts. The verdict comes from the gates, and from nothing that a model said of its work."""

from collections.abc import Iterator

from specbound.metrics.text.masking import masked_findings, masked_in
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.attempts import Attempts
from specbound.program.writing.calls import DrafterCalls
from specbound.program.writing.disclosure import Disclosure
from specbound.program.writing.draft import Draft, on_record
from specbound.program.writing.markdown import inline, listed
from specbound.signatures.report import Finding, Report
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance, Written

_FAULTS_NAMED = 3
_UNREAD_NAMED = 100


def written_from(
    calls: DrafterCalls, attempts: Attempts, provenance: Provenance, mode: OutputMode, transparent: bool
) -> Written:
    assignment, record = calls.assignment, attempts.record()
    if record and not attempts.passed:
        record[-1].verdict = "FAIL"
    if attempts.best and (bare := attempts.draft):
        draft = Disclosure(assignment.contract, provenance, record).added_to(bare, mode, transparent)
        findings = [_moved(finding, bare, draft) for finding in attempts.best.report.findings]
        report = attempts.best.report.model_copy(update={"findings": [*findings, *_left_out(calls, bare)]})
    else:
        draft, report = _proposals_alone(provenance.council), _nothing_written(attempts, record)
    report.findings += [*_masked(assignment), *_of_decisions(provenance)]
    provenance.rendered = draft.rendered
    return Written(
        verdict="PASS" if attempts.passed else "FAIL",
        document=draft.text if attempts.passed else None,
        draft=draft.text,
        contract=assignment.contract,
        evidence=assignment.evidence,
        report=report,
        attempts=record,
        provenance=provenance,
        stopped_reason=None if attempts.passed else attempts.stopped_reason or _still_wrong(draft, report),
    )


def _warning(code: str, message: str, hint: str = "", section: str | None = None) -> Finding:
    return Finding(code=code, severity="warning", message=message, hint=hint, section=section)


def _moved(finding: Finding, bare: Draft, delivered: Draft) -> Finding:
    """At its place in the text as delivered, and with its section."""
    if not (before := bare.at(finding)):
        return finding
    after = next(
        (one for one in delivered.placed if one.section is before.section and one.piece == before.piece), before
    )
    start = finding.start + after.start - before.start
    place = {
        "start": start,
        "end": start + finding.end - finding.start,
        "line": delivered.text.count("\n", 0, start) + 1,
    }
    return finding.model_copy(update=place | {"section": finding.section or before.section.title or None})


def _left_out(calls: DrafterCalls, draft: Draft) -> Iterator[Finding]:
    present = {section.title for section in draft.sections}
    for title in (one.title for one in calls.outline.headings if one.optional and one.title not in present):
        yield _warning("section-left-out", f'The optional section "{title}" was left out.', section=title)
    sources = calls.assignment.sources
    unread = [source for number, source in sources.items() if number not in calls.read]
    if unread and calls.outline.revision is None:
        named = ", ".join(f"{source.cite} {source.ref or ''}".strip() for source in unread[:_UNREAD_NAMED])
        more = f", and {len(unread) - _UNREAD_NAMED} more" if len(unread) > _UNREAD_NAMED else ""
        message = f"{len(unread)} of {len(sources)} passages did not fit, and were never shown to the writer: "
        yield _warning("evidence-unread", f"{message}{named}{more}.", "Give less evidence, or use a stronger model.")


def _masked(assignment: Assignment) -> Iterator[Finding]:
    """What was masked in requirements is reported with them."""
    if not assignment.finalized:
        yield from masked_findings(assignment.request, "the request")
        for number, source in enumerate(assignment.evidence, 1):
            yield from masked_findings(source.snippet, f"evidence [{number}]")
    own: dict[str, list[str]] = (
        {"locked_decisions": [], "non_goals": [], "open_questions": []} if assignment.finalized else {}
    )
    yield from masked_in(assignment.contract.model_copy(update=own), "the contract")


def _of_decisions(provenance: Provenance) -> Iterator[Finding]:
    yield from (_warning("plan-refused", one.reason) for one in provenance.decisions if one.outcome == "refused")
    if council := provenance.council:
        yield from (_warning("role-absent", f"The {role} gave nothing: {why}") for role, why in council.absent.items())
        yield from (_warning("objection-open", f"{o.id}: {o.text}") for o in council.objections if o.status == "open")


def _proposals_alone(council: CouncilRecord | None) -> Draft:
    """With no deliverable, the specialists' work is the best that there is to keep."""
    said = [inline(f"{one.role}: {one.text}") for one in council.proposals] if council else []
    return Draft(sections=[on_record("Proposals", listed(said))] if said else [])


def _nothing_written(attempts: Attempts, record: list[Attempt]) -> Report:
    cause = Finding(code="no-draft", message=f"Nothing was written: {attempts.stopped_reason}")
    return Report(findings=list(record[-1].report.findings) if record else [cause])


def _still_wrong(draft: Draft, report: Report) -> str:
    places = (f' in "{one.section}"' if one.section and draft.at(one) else "" for one in report.errors)
    faults = zip(report.errors, places, strict=True)
    told = list(dict.fromkeys(f"{one.code}{place}: {one.message.rstrip('.')}" for one, place in faults))
    more = f"; and {len(told) - _FAULTS_NAMED} more" if len(told) > _FAULTS_NAMED else ""
    return f"The repairs are spent, and the best draft still fails. {'; '.join(told[:_FAULTS_NAMED])}{more}."
