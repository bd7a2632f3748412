"""The result of the attempts. The verdict comes from the gates, and from nothing that a model said of its work."""

from collections.abc import Iterator

from specbound.metrics.text.masking import masked_findings, masked_in
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.disclosure import Disclosure
from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import inline, listed
from specbound.program.writing.writing_loop import WritingLoop
from specbound.signatures.report import Finding, Report
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance, Written

_FAULTS_NAMED = 3
_UNREAD_NAMED = 100


def written_from(
    calls: WriterCalls, attempts: WritingLoop, provenance: Provenance, mode: OutputMode, transparent: bool
) -> Written:
    assignment, record = calls.assignment, attempts.record()
    if record and not attempts.passed:
        record[-1].verdict = "FAIL"
    if attempts.best and (bare := attempts.draft):
        draft = Disclosure(assignment.contract, provenance, record).added_to(bare, mode, transparent)
        findings = [_moved(finding, bare, draft) for finding in attempts.best.report.findings]
        findings += [] if attempts.earlier else [*_left_out(attempts), *_unread(calls)]
        report = attempts.best.report.model_copy(update={"findings": findings})
    else:
        draft, report = _proposals_alone(provenance.council), _nothing_written(attempts, record)
    report.findings += [*_masked(assignment), *_of_decisions(provenance)]
    provenance.rendered, provenance.by_hand = draft.spans_by("code"), draft.spans_by("person")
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
    """At its place in the text as delivered."""
    if (line := bare.at(finding)) not in delivered.lines:
        return finding
    index = delivered.lines.index(line)
    shift = delivered.starts[index] - bare.starts[bare.index_at(finding.start)]
    return finding.model_copy(update={"start": finding.start + shift, "end": finding.end + shift, "line": index + 1})


def _left_out(attempts: WritingLoop) -> Iterator[Finding]:
    if attempts.passed:
        for title in attempts.left_out:
            yield _warning(
                "section-left-out", f'The optional section "{title}" failed, and was left out.', section=title
            )


def _unread(calls: WriterCalls) -> Iterator[Finding]:
    sources = calls.assignment.offered
    if unread := [calls.assignment.sources[number] for number in sources if number not in calls.read]:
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
    return Draft().with_record("Proposals", listed(said))


def _nothing_written(attempts: WritingLoop, record: list[Attempt]) -> Report:
    cause = Finding(code="no-draft", message=f"Nothing was written: {attempts.stopped_reason}")
    return Report(findings=list(record[-1].report.findings) if record else [cause])


def _still_wrong(draft: Draft, report: Report) -> str:
    places = (f' in "{one.section}"' if one.section and draft.at(one) else "" for one in report.errors)
    faults = zip(report.errors, places, strict=True)
    told = list(dict.fromkeys(f"{one.code}{place}: {one.message.rstrip('.')}" for one, place in faults))
    more = f"; and {len(told) - _FAULTS_NAMED} more" if len(told) > _FAULTS_NAMED else ""
    return f"The repairs are spent, and the best draft still fails. {'; '.join(told[:_FAULTS_NAMED])}{more}."
