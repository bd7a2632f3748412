"""From a request and its evidence to a document that passes its contract, or to a marked failure."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import dspy

from specbound.metrics.checking import CustomGate
from specbound.metrics.text.masking import mask
from specbound.program.context import on_its_model, settings, usage
from specbound.program.public_module import PublicModule
from specbound.program.reviewer import Reviewer
from specbound.program.writing.architect import Architect
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.council import Council, record_outcome, specialists, strongest
from specbound.program.writing.draft_check import DraftCheck
from specbound.program.writing.drafter import Drafter, Editor
from specbound.program.writing.result import written_from
from specbound.program.writing.revision import Revision
from specbound.program.writing.writing_loop import WritingLoop
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import one_of
from specbound.signatures.events import announce
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import OutputMode, Provenance, Track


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
        gates: Iterable[CustomGate] = (),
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
        track, output_mode = one_of("track", track, Track), one_of("output_mode", output_mode, OutputMode)
        assignment = Assignment(*mask((request, as_contract(contract), as_evidence(evidence))), finalized)
        assignment.refuse_unwritable()
        if council or settings().roles:
            specialists()  # A misspelt role is refused before the architect is paid for.
        fixed = self.architect(assignment=assignment, track=track)
        announce("contract", fixed.contract)
        template = revision.template if revision else assignment.design_template
        assignment = replace(assignment, contract=fixed.contract, revision=revision, design_template=template)
        provenance = Provenance(request=assignment.request, track=track, decisions=fixed.decisions)
        calls = WriterCalls(assignment, self.drafter, self.editor, fixed.get("advice", []))
        if council and not revision:
            loop = self._with_council(calls, provenance)
        else:
            loop = WritingLoop(calls, DraftCheck(assignment, self.gates, self.reviewer))
            loop.run(track, settings().fallback_model)
        written = written_from(loop, provenance, output_mode, transparency_mode)
        written.usage = usage().since(spent_before)
        return dspy.Prediction(written=written)

    def _with_council(self, calls: WriterCalls, provenance: Provenance) -> WritingLoop:
        meeting = self.council(assignment=calls.assignment)
        record = provenance.council = meeting.record
        provenance.decisions += meeting.decisions
        calls.advice = [*calls.advice, *record.proposals, *record.objections]
        check = DraftCheck(calls.assignment, self.gates, self.reviewer, record)
        loop = WritingLoop(calls, check, role="synthesizer", stopped_reason=meeting.stopped_reason)
        loop.run(provenance.track, strongest())
        if loop.draft:
            is_reviewed = loop.report.reviewed
            record.judge_approved = loop.passed if is_reviewed else None
            record_outcome(record, loop.draft, check.review.unanswered if is_reviewed else None)
        elif record.proposals:
            record.absent["synthesizer"] = loop.stopped_reason or "none of its replies could be used"
        return loop
