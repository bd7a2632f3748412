"""From a request and its evidence to a document that passes its contract, or to a marked failure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import dspy

from specbound.program.context import using
from specbound.program.council.council import Council, specialists, strongest
from specbound.program.council.debate import Debate
from specbound.program.runtime.job import current_job
from specbound.program.writing.architect import Architect
from specbound.program.writing.asking import Round
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import Draft, Fault, Parts
from specbound.program.writing.guardian import Guardian
from specbound.program.writing.ladder import Ladder
from specbound.program.writing.outline import Heading, Outline, outline_of
from specbound.program.writing.steps import StepDrafter, open_to_advice
from specbound.program.writing.templates import Role
from specbound.program.writing.verdict import written_from
from specbound.program.writing.whole import JsonDrafter, WholeDrafter
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import OutputMode, Provenance, Track


class Writer(dspy.Module):
    """Returns `written`. One writer and the council share the contract, the guardian and the repair ladder."""

    def __init__(self) -> None:
        super().__init__()
        self.architect = Architect()
        self.whole = WholeDrafter()
        self.steps = StepDrafter()
        self.json = JsonDrafter()
        self.guardian = Guardian()
        self.council = Council()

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
        if council:
            specialists()
        planned = self.architect(request=request, contract=contract or Contract(), track=track, evidence=evidence)
        brief = Brief(request, planned.contract, list(evidence), finalized)
        provenance = Provenance(request=request, track=track, decisions=planned.decisions)
        if council:
            ladder = self._with_council(brief, provenance)
        else:
            ladder = self._ladder(brief, outline_of(brief), track, None)
            ladder.climb()
            provenance.decisions += ladder.decisions()
        written = written_from(ladder, provenance, output_mode, transparency_mode)
        written.usage = job.usage.since(spent_before)
        return dspy.Prediction(written=written)

    def _with_council(self, brief: Brief, provenance: Provenance) -> Ladder:
        outline, synthesizer = outline_of(brief), current_job().settings.roles.get("synthesizer")
        with using(synthesizer):
            advised = outline.to_write if _drafts_whole() else open_to_advice(brief, outline)
        if not advised:
            advised = [Heading("Recommendations", Role(), "What to do about it.")]
            outline = Outline([*outline.headings, *advised])
        debate = self.council(brief=brief, headings=advised).debate
        provenance.council = debate.record
        ladder = self._ladder(brief, outline, provenance.track, debate)
        ladder.model, ladder.fallback, ladder.role = synthesizer, strongest(), "synthesizer"
        if debate.stopped_reason or not debate.record.proposals:
            causes = "; ".join(f"{role}: {cause}" for role, cause in debate.record.absent.items())
            ladder.stopped_reason = debate.stopped_reason or f"No specialist made a proposal. {causes}".strip()
        else:
            ladder.climb()
        provenance.decisions += debate.decisions + ladder.decisions()
        debate.decisions.clear()
        if draft := ladder.best_draft:
            if not ladder.stopped_reason:
                self.council.rule_on(brief, debate, draft)
                ladder.stopped_reason = debate.stopped_reason
            debate.settle_against(draft)
        elif debate.record.proposals:
            debate.record.absent["synthesizer"] = ladder.stopped_reason or "none of its replies could be used"
        provenance.decisions += debate.decisions
        return ladder

    def _ladder(self, brief: Brief, outline: Outline, track: Track, debate: Debate | None) -> Ladder:
        return Ladder(
            brief,
            outline,
            fill=partial(self._fill, brief, outline, debate),
            guard=lambda draft, report: self.guardian(brief=brief, draft=draft, report=report).report,
            track=track,
            fallback=current_job().settings.fallback_model,
        )

    def _fill(
        self,
        brief: Brief,
        outline: Outline,
        debate: Debate | None,
        parts: Parts,
        last: Draft,
        faults: Sequence[Fault],
        number: int,
    ) -> None:
        work = {"outline": outline, "parts": parts, "last": last, "faults": faults}
        if brief.contract.response_format == "json":
            advised = replace(brief, request=f"{brief.request}\n\nAdvice:\n{debate.advice()}") if debate else brief
            self.json(brief=advised, **work)
        elif not _drafts_whole():
            self.steps(
                turn=Round(brief, parts, faults, number), outline=outline, notes=debate.notes() if debate else {}
            )
        elif debate:
            replies = self.council.synthesizer(brief=brief, **work, advice=debate.advice()).replies
            debate.answers += [answer for reply in replies for answer in reply.answers]
        else:
            self.whole(brief=brief, **work)


def _drafts_whole() -> bool:
    return current_job().profile.sections_per_call > 1
