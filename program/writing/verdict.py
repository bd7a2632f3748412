"""The result of a climb. The verdict comes from the gates on the final text, and from nothing that a model said."""

from specbound.program.writing.composing import compose
from specbound.program.writing.disclosure import Disclosure
from specbound.program.writing.draft import Draft, Line, Section
from specbound.program.writing.guardian import RULING, gate_report
from specbound.program.writing.ladder import Ladder
from specbound.program.writing.markdown import inline, listed
from specbound.signatures.report import Finding, Report
from specbound.signatures.written import Attempt, CouncilRecord, OutputMode, Provenance, Written

_FAULTS_NAMED = 3


def written_from(ladder: Ladder, provenance: Provenance, mode: OutputMode, transparent: bool) -> Written:
    brief, attempts, best = ladder.brief, ladder.attempts(), ladder.settled.best
    passed = ladder.settled.passed and not ladder.stopped_reason
    if attempts and not passed:
        attempts[-1].verdict = "FAIL"
    if best and best.value:
        draft = Disclosure(brief.contract, provenance, attempts).added_to(best.value, mode, transparent)
        report = best.report if draft.text == best.value.text else _judged_again(ladder, draft, best.value, best.report)
    else:
        draft, report = _proposals_alone(provenance.council), _nothing_written(ladder, attempts)
    passed = passed and report.passed
    if provenance.council:
        report = Report(findings=report.findings + _council_warnings(provenance.council), skipped=report.skipped)
    provenance.rendered = draft.rendered
    return Written(
        verdict="PASS" if passed else "FAIL",
        document=draft.text if passed else None,
        draft=draft.text,
        contract=brief.contract,
        evidence=brief.evidence,
        report=report,
        attempts=attempts,
        provenance=provenance,
        stopped_reason=None if passed else ladder.stopped_reason or _still_wrong(draft, report),
    )


def _judged_again(ladder: Ladder, draft: Draft, bare: Draft, earlier: Report) -> Report:
    """The gates run on the text as delivered. The guardian's rulings stand, at their new places."""
    findings = gate_report(ladder.brief, draft).findings
    for ruling in (finding for finding in earlier.findings if finding.message.startswith(RULING)):
        words = bare.text[ruling.start : ruling.end]
        start = max(draft.text.find(words), 0)
        line = draft.text.count("\n", 0, start) + 1
        findings.append(ruling.model_copy(update={"start": start, "end": start + len(words), "line": line}))
    return Report(findings=findings, skipped=earlier.skipped)


def _proposals_alone(council: CouncilRecord | None) -> Draft:
    """With no deliverable, the specialists' work is the best that there is to keep."""
    said = [inline(f"{one.role}: {one.text}") for one in council.proposals] if council else []
    return Draft(sections=[Section("Proposals", [Line(listed(said))], by_code=True)] if said else [])


def _nothing_written(ladder: Ladder, attempts: list[Attempt]) -> Report:
    unwritten = gate_report(ladder.brief, compose(ladder.brief, ladder.outline, {}))
    absent = [finding for finding in unwritten.errors if finding.start == finding.end]
    cause = Finding(code="no-draft", message=f"Nothing was written: {ladder.stopped_reason}")
    return Report(findings=[*(attempts[-1].report.findings if attempts else [cause]), *absent])


def _council_warnings(council: CouncilRecord) -> list[Finding]:
    told = [("role-absent", f"The {role} gave nothing: {cause}") for role, cause in council.absent.items()]
    told += [("objection-open", f"{one.id}: {one.text}") for one in council.objections if one.status == "open"]
    if council.judge_approved is False:
        told.append(("judge-objects", f"The judge did not approve. {council.judge_notes}".strip()))
    return [Finding(code=code, severity="warning", message=message) for code, message in told]


def _still_wrong(draft: Draft, report: Report) -> str:
    told = []
    for finding in report.errors:
        placed = draft.at(finding)
        where = f' in "{placed.section.title}"' if placed and placed.section.title else ""
        told.append(f"{finding.code}{where}: {finding.message.rstrip('.')}")
    told = list(dict.fromkeys(told))
    more = f"; and {len(told) - _FAULTS_NAMED} more" if len(told) > _FAULTS_NAMED else ""
    return f"The repairs are spent, and the best draft still fails. {'; '.join(told[:_FAULTS_NAMED])}{more}."
