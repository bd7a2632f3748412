"""The result of the trials. The verdict comes from the gates, and from nothing that a model said of its work."""

from collections.abc import Iterator
from functools import partial

from specbound.metrics.text.masking import masked_findings, masked_in
from specbound.metrics.text.rules import rules
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.design_inputs import FROM_REQUIREMENTS
from specbound.program.writing.disclosure import Disclosure
from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import inline, listed
from specbound.program.writing.writing_loop import WritingLoop
from specbound.signatures.report import Finding, Report
from specbound.signatures.written import Attempt, Decision, OutputMode, Provenance, Written

_FAULTS_NAMED = 3
_UNREAD_NAMED = 100
_warning = partial(Finding, severity="warning")


def written_from(loop: WritingLoop, provenance: Provenance, mode: OutputMode, transparent: bool) -> Written:
    assignment, attempts = loop.assignment, list(_attempts(loop))
    for one in attempts:
        stage, outcome = f"{loop.role} {one.step}".lstrip(), "passed" if one.verdict == "PASS" else "failed"
        codes = dict.fromkeys(finding.code for finding in one.report.errors)
        provenance.decisions.append(Decision(stage=stage, by=one.model, outcome=outcome, reason=", ".join(codes)))
    if attempts and not loop.passed:
        attempts[-1].verdict = "FAIL"
    if loop.draft:
        draft = Disclosure(loop.draft, assignment.contract, provenance, attempts).document(mode, transparent)
        findings = [_moved(finding, loop.draft, draft) for finding in loop.report.findings]
        if not assignment.revision:
            findings += _left_out(loop, loop.draft)
        report = loop.report.model_copy(update={"findings": findings})
    else:
        # With no deliverable, the specialists' work is the best that there is to keep.
        proposals = provenance.council.proposals if provenance.council else []
        draft = Draft().with_record("Proposals", listed(inline(f"{one.role}: {one.text}") for one in proposals))
        cause = Finding(code="no-draft", message=f"Nothing was written: {loop.stopped_reason}")
        report = Report(findings=list(attempts[-1].report.findings) if attempts else [cause])
    report.findings += [*_masked(assignment), *_of_decisions(provenance)]
    provenance.rendered, provenance.by_hand = draft.spans_by("code"), draft.spans_by("person")
    return Written(
        verdict="PASS" if loop.passed else "FAIL",
        document=draft.text if loop.passed else None,
        draft=draft.text,
        contract=assignment.contract,
        evidence=assignment.evidence,
        report=report,
        attempts=attempts,
        provenance=provenance,
        stopped_reason=None if loop.passed else loop.stopped_reason or _still_wrong(draft, report),
    )


def _attempts(loop: WritingLoop) -> Iterator[Attempt]:
    for trial in loop.trials:
        codes = {finding.code for finding in trial.report.findings}
        actions = [action for action, cured in rules("templates")["actions"].items() if codes.intersection(cured)]
        yield Attempt(
            step=trial.step,
            model=loop.models.get(trial.step, "code"),
            verdict="PASS" if trial.passed else "RETRY",
            actions=[] if trial.passed else [*actions, "REGENERATE_DRAFT"],
            report=trial.report,
            text=trial.value.draft.text if trial.value else "",
            edits=trial.value.edits if trial.value else [],
        )


def _moved(finding: Finding, bare: Draft, delivered: Draft) -> Finding:
    """The finding at its place in the text as delivered."""
    if delivered is bare or (line := bare.at(finding)) not in delivered.lines:
        return finding
    index = delivered.lines.index(line)
    shift = delivered.starts[index] - bare.starts[bare.index_at(finding.start)]
    return finding.model_copy(update={"start": finding.start + shift, "end": finding.end + shift, "line": index + 1})


def _left_out(loop: WritingLoop, draft: Draft) -> Iterator[Finding]:
    """A warning for each optional section that was dropped, and one for the sources that no prompt had room for."""
    for title in sorted(loop.dropped):
        if loop.passed and not draft.find(title, 2):
            message = f'The optional section "{title}" failed, and was left out.'
            yield _warning(code="section-left-out", message=message, section=title)
    offered = loop.assignment.offered
    if unread := [loop.assignment.sources[number] for number in offered if number not in loop.calls.read]:
        named = ", ".join(f"{source.cite} {source.ref or ''}".strip() for source in unread[:_UNREAD_NAMED])
        more = f", and {len(unread) - _UNREAD_NAMED} more" if len(unread) > _UNREAD_NAMED else ""
        message = f"{len(unread)} of {len(offered)} passages did not fit, and were never shown to the writer: "
        hint = "Give less evidence, or use a stronger model."
        yield _warning(code="evidence-unread", message=f"{message}{named}{more}.", hint=hint)


def _masked(assignment: Assignment) -> Iterator[Finding]:
    """A warning for each secret in the inputs. One in the requirements is reported with them."""
    if not assignment.finalized:
        yield from masked_findings(assignment.request, "the request")
        for number, source in enumerate(assignment.evidence, 1):
            yield from masked_findings(source.snippet, f"evidence [{number}]")
    own = assignment.contract.model_dump(exclude=FROM_REQUIREMENTS if assignment.finalized else None)
    yield from masked_in(own, "the contract")


def _of_decisions(provenance: Provenance) -> Iterator[Finding]:
    for decision in provenance.decisions:
        if decision.outcome == "refused":
            yield _warning(code="plan-refused", message=decision.reason)
    if council := provenance.council:
        for role, cause in council.absent.items():
            yield _warning(code="role-absent", message=f"The {role} gave nothing: {cause}")
        for objection in council.objections:
            if objection.status == "open":
                yield _warning(code="objection-open", message=f"{objection.id}: {objection.text}")


def _still_wrong(draft: Draft, report: Report) -> str:
    places = (f' in "{one.section}"' if one.section and draft.at(one) else "" for one in report.errors)
    faults = zip(report.errors, places, strict=True)
    told = list(dict.fromkeys(f"{one.code}{place}: {one.message.rstrip('.')}" for one, place in faults))
    more = f"; and {len(told) - _FAULTS_NAMED} more" if len(told) > _FAULTS_NAMED else ""
    return f"The repairs are spent, and the best draft still fails. {'; '.join(told[:_FAULTS_NAMED])}{more}."
