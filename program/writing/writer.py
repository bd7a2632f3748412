"""From a request and its evidence to a document that passes its contract, or to a marked failure."""

from collections.abc import Sequence
from functools import partial

import dspy

from specbound.program.job import current_job
from specbound.program.writing.architect import Architect
from specbound.program.writing.asking import Round
from specbound.program.writing.brief import Brief
from specbound.program.writing.composing import compose
from specbound.program.writing.draft import Draft, Fault, Parts
from specbound.program.writing.guardian import Guardian, gate_report
from specbound.program.writing.ladder import Ladder, drafts_whole
from specbound.program.writing.outline import Outline, outline_of
from specbound.program.writing.steps import StepDrafter
from specbound.program.writing.whole import JsonDrafter, WholeDrafter
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Decision, OutputMode, Provenance, Track, Written

_FAULTS_NAMED = 3


class Writer(dspy.Module):
    """Returns `written`."""

    def __init__(self) -> None:
        super().__init__()
        self.architect = Architect()
        self.whole = WholeDrafter()
        self.steps = StepDrafter()
        self.json = JsonDrafter()
        self.guardian = Guardian()

    def forward(
        self,
        request: str,
        contract: Contract | None = None,
        evidence: Sequence[Evidence] = (),
        track: Track = "QUALITY",
        council: bool = False,
        output_mode: OutputMode = "deliverable-only",
        transparency_mode: bool = False,
        finalized: Finalized | None = None,
    ) -> dspy.Prediction:
        job = current_job()
        spent_before = job.usage
        planned = self.architect(request=request, contract=contract or Contract(), track=track)
        brief = Brief(request, planned.contract, list(evidence), finalized)
        outline = outline_of(brief)
        provenance = Provenance(request=request, track=track, decisions=planned.decisions)
        ladder = Ladder(
            brief,
            outline,
            fill=partial(self.fill, brief, outline),
            guard=lambda draft, report: self.guardian(brief=brief, draft=draft, report=report).report,
            track=track,
            fallback=job.settings.fallback_model,
        )
        written = _result(ladder, provenance)
        written.usage = job.usage.since(spent_before)
        return dspy.Prediction(written=written)

    def fill(
        self, brief: Brief, outline: Outline, parts: Parts, last: Draft, faults: Sequence[Fault], number: int
    ) -> None:
        if brief.contract.response_format == "json":
            self.json(brief=brief, outline=outline, parts=parts, last=last, faults=faults)
        elif drafts_whole():
            self.whole(brief=brief, outline=outline, parts=parts, last=last, faults=faults)
        else:
            self.steps(turn=Round(brief, parts, faults, number), outline=outline)


def _result(ladder: Ladder, provenance: Provenance) -> Written:
    settled, brief = ladder.climb(), ladder.brief
    attempts = ladder.attempts()
    if settled.best and settled.best.value:
        draft, report = settled.best.value, settled.best.report
    else:
        draft = Draft()
        unwritten = gate_report(brief, compose(brief, ladder.outline, {}))
        absent = [finding for finding in unwritten.findings if finding.start == finding.end]
        report = Report(findings=[*(attempts[-1].report.findings if attempts else []), *absent])
    passed = settled.passed and not ladder.stopped_reason
    reason = None if passed else ladder.stopped_reason or _still_wrong(draft, report)
    if attempts and not passed:
        attempts[-1].verdict = "FAIL"
    provenance.rendered = draft.rendered
    provenance.decisions += [Decision(stage=one.step, by=one.model, outcome=one.verdict) for one in attempts]
    return Written(
        verdict="PASS" if passed else "FAIL",
        document=draft.text if passed else None,
        draft=draft.text,
        contract=brief.contract,
        evidence=brief.evidence,
        report=report,
        attempts=attempts,
        provenance=provenance,
        stopped_reason=reason,
    )


def _still_wrong(draft: Draft, report: Report) -> str:
    told = []
    for finding in report.errors:
        placed = draft.at(finding)
        where = f' in "{placed.section.title}"' if placed and placed.section.title else ""
        told.append(f"{finding.code}{where}: {finding.message.rstrip('.')}")
    told = list(dict.fromkeys(told))
    more = f"; and {len(told) - _FAULTS_NAMED} more" if len(told) > _FAULTS_NAMED else ""
    return f"The repairs are spent, and the best draft still fails. {'; '.join(told[:_FAULTS_NAMED])}{more}."
