"""From a request and its evidence to a document that passes its contract, or to a marked failure."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import dspy

from specbound.metrics.checking import Gate
from specbound.metrics.document_types import document_type, gates_for
from specbound.metrics.text.masking import mask
from specbound.program.context import on_its_model, settings, usage
from specbound.program.predictor import PublicModule
from specbound.program.reviewer import Reviewer
from specbound.program.writing.architect import Architect
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.council import Council, specialists, strongest
from specbound.program.writing.council_outcome import record_outcome
from specbound.program.writing.draft_check import DraftCheck
from specbound.program.writing.drafter import Drafter, Editor
from specbound.program.writing.earlier_design import EarlierDesign
from specbound.program.writing.input_checks import refuse_unwritable
from specbound.program.writing.outline import outline_of
from specbound.program.writing.result import written_from
from specbound.program.writing.writing_loop import WritingLoop
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.events import announce
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import CouncilRecord, OutputMode, Provenance, Revision, Track


class Writer(PublicModule):
    """Returns `written`. One writer and the council share the contract, the drafter, the gates, the reviewer and
    the editor.

    Any part may be a module of your own that takes and returns what ours does. `gates` are your own checks.
    """

    def __init__(
        self,
        *,
        architect: Any = None,
        drafter: Any = None,
        editor: Any = None,
        reviewer: Any = None,
        gates: Iterable[Gate] = (),
    ) -> None:
        super().__init__()
        self.architect = architect or Architect()
        self.drafter = drafter or Drafter()
        self.editor = editor or Editor()
        self.reviewer = reviewer or Reviewer()
        self.council = Council()
        self.gates = tuple(gates)

    @on_its_model
    def forward(
        self,
        request: str,
        contract: Contract | Mapping[str, Any] | None = None,
        evidence: Iterable[Evidence | Mapping[str, Any] | str] | None = None,
        track: Track = "QUALITY",
        council: bool = False,
        output_mode: OutputMode = "deliverable-only",
        transparency_mode: bool = False,
        finalized: Finalized | None = None,
        revision: Revision | None = None,
    ) -> dspy.Prediction:
        spent_before = usage()
        request, terms, sources = mask((request, as_contract(contract), as_evidence(evidence)))
        refuse_unwritable(request, sources)
        if council:
            specialists()
        planned = self.architect(assignment=Assignment(request, terms, sources, finalized), track=track)
        earlier = EarlierDesign(revision) if revision else None
        assignment = Assignment(request, planned.contract, sources, finalized)
        if earlier:
            assignment = replace(assignment, by_number=earlier.cites_by_number, design_template=earlier.template)
        announce("contract", planned.contract)
        calls = WriterCalls(assignment, outline_of(assignment), self.drafter, self.editor, planned.get("advice", []))
        provenance = Provenance(request=request, track=track, decisions=planned.decisions)
        attempts = (
            self._with_council(calls, provenance)
            if council and not earlier
            else self._alone(calls, provenance, earlier)
        )
        written = written_from(calls, attempts, provenance, output_mode, transparency_mode)
        written.usage = usage().since(spent_before)
        return dspy.Prediction(written=written)

    def _alone(self, calls: WriterCalls, provenance: Provenance, earlier: EarlierDesign | None) -> WritingLoop:
        attempts = WritingLoop(calls, self._check(calls, earlier), earlier)
        attempts.make(provenance.track, settings().fallback_model)
        provenance.decisions += attempts.decisions()
        return attempts

    def _with_council(self, calls: WriterCalls, provenance: Provenance) -> WritingLoop:
        session = self.council(assignment=calls.assignment, headings=calls.outline.to_write).session
        record = provenance.council = session.record
        check = self._check(calls, council=record)
        attempts = WritingLoop(calls, check, model=settings().roles.get("synthesizer"), role="synthesizer")
        calls.advice = [*calls.advice, *record.proposals, *record.objections]
        if session.stopped_reason or not record.proposals:
            causes = "; ".join(f"{role}: {cause}" for role, cause in record.absent.items())
            attempts.stopped_reason = session.stopped_reason or f"No specialist made a proposal. {causes}".strip()
        else:
            attempts.make(provenance.track, strongest())
        if attempts.best and attempts.draft:
            is_reviewed = attempts.best.report.reviewed
            record.judge_approved = attempts.passed if is_reviewed else None
            record_outcome(record, attempts.draft, check.review.unanswered if is_reviewed else None)
        elif record.proposals:
            record.absent["synthesizer"] = attempts.stopped_reason or "none of its replies could be used"
        provenance.decisions += [*session.decisions, *attempts.decisions()]
        return attempts

    def _check(
        self, calls: WriterCalls, earlier: EarlierDesign | None = None, council: CouncilRecord | None = None
    ) -> DraftCheck:
        kind = document_type(calls.assignment.contract.request_type or "")
        gates = gates_for(kind, [*self.gates, *settings().gates])
        return DraftCheck(calls.assignment, calls.outline, gates, self.reviewer, earlier, council)
