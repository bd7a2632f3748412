"""Checks a draft with the gates and the reviewer.

`DraftCheck` calls `check`, which runs the gates and hands their doubts to a `Review`. That has no model of its own, so
it calls back `DraftCheck._ask`, which runs the `Reviewer` module.
"""

from collections.abc import Sequence
from typing import Any, get_args

from specbound.metrics.checking import CustomGate, check
from specbound.metrics.document_types import document_type, gates_for
from specbound.metrics.review.review import Review
from specbound.program.context import settings, using
from specbound.program.reviewer import is_strong, named_reviewer
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft
from specbound.program.writing.task_plan import plan_faults
from specbound.signatures.errors import BadReply, ModelUnavailable
from specbound.signatures.events import announce
from specbound.signatures.report import Finding, Report
from specbound.signatures.review import CitedSource, FaultCode
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import CouncilRecord

_OF_A_SKETCH = "Only a sketch is wanted: it meets a requirement by listing it under a part, and gives no mechanism."
_OF_A_DESIGN = (
    "Review all of it, and test each mechanism before you accept it. Trace it, as written, through concrete cases: two "
    "at once, a retry, a crash or a slow call between two steps, late or missing input, the stated load, the first run "
    "and recovery. Check that each state can be left, that each field and operation that a step needs is defined, and "
    "that each promise made in one section holds in the others. Report each case that fails."
)
# A person needs no source for what they write, so long as it goes against none.
_UNSOURCED = ("uncited-number", "unsupported-number", "unsupported-claim")


class DraftCheck:
    """Every gate on each draft, and a review if a strong model wrote it or the settings name a reviewer."""

    def __init__(
        self, assignment: Assignment, gates: Sequence[CustomGate], reviewer: Any, council: CouncilRecord | None = None
    ) -> None:
        self._assignment, self._reviewer, self._council = assignment, reviewer, council
        self._gates = gates_for(document_type(assignment.contract.request_type or ""), [*gates, *settings().gates])
        objections = {one.id: f"{one.text} {one.fix}".strip() for one in council.objections} if council else {}
        revision, warnings = assignment.revision, {}
        passed = revision.reviewed_text(assignment.contract) if revision else None
        if revision and passed:
            saved = revision.saved
            warnings = {saved.draft[one.start : one.end]: one for one in minor_faults(saved.report) if one.end}
        self.review = Review(self._ask, reviewed_text=passed, warnings=warnings, objections=objections)
        self._brief = assignment.brief if passed is None else ""
        self._model: ModelChoice | None = None
        self._is_reviewed = False

    def __call__(self, draft: Draft, writer: ModelChoice | None) -> Report:
        """Run the gates, and the review if there is a strong model. The outline's sections are required too."""
        assignment, contract = self._assignment, self._assignment.contract
        if not assignment.outline.is_json:
            required = [one.title for one in assignment.outline.headings if not one.optional]
            contract = contract.model_copy(update={"required_sections": required})
        choices = [named] if (named := named_reviewer()) else [None, writer]
        strong = [choice for choice in choices if is_strong(choice)]
        self._model = next(iter(strong), None)
        report = check(
            draft.text,
            contract,
            evidence=assignment.evidence,
            request=assignment.request,
            gates=self._gates,
            rendered=draft.spans_by("code"),
            review=self.review if strong else None,
            numbered=assignment.numbered if assignment.finalized else None,
            brief=self._brief,
            by_model=assignment.revision is None,
        )
        self._is_reviewed |= report.reviewed and not any(one.code == "not-checked" for one in report.errors)
        for finding in report.errors:
            line = draft.at(finding)
            if line and line.by == "person" and finding.code in _UNSOURCED and not finding.requirement:
                finding.severity = "warning"
        if assignment.is_plan:
            report.findings += plan_faults(assignment, draft)
        if assignment.revision and not strong:
            report.findings += assignment.revision.left_stale(draft)
        announce("findings", report)
        return report

    def _ask(self, **inputs: Any) -> Any:
        """The outage of a reviewer with a model of its own fails the draft, and does not lose it."""
        assignment = self._assignment
        if assignment.revision and (changes := assignment.revision.changes):
            inputs["request"] += "\n".join(["\n\nChanged since the document was written:", *changes])
        if assignment.is_sketch:
            inputs["request"] += f"\n\n{_OF_A_SKETCH}"
        if self._brief:
            inputs["sources"] = self._beside_the_brief(inputs)
        if assignment.is_design and not (assignment.is_sketch or inputs["scope"]):
            inputs["scope"] = _OF_A_DESIGN
        try:
            with using(self._model):
                return self._reviewer(**inputs)
        except ModelUnavailable as error:
            if self._council:
                self._council.absent["reviewer"] = str(error)
            elif self._model is None:
                raise
            raise BadReply(str(error).rstrip(".")) from None

    def _beside_the_brief(self, inputs: dict[str, Any]) -> list[CitedSource]:
        """The brief has the background. After a whole review, it also stands for the requirements not in question."""
        assignment = self._assignment
        known = {number for number in assignment.sources if assignment.is_in_brief(number)}
        if self._is_reviewed:
            in_question = [inputs["scope"], *(f"{one.concern} {one.words}" for one in inputs["doubts"])]
            known |= {*assignment.requirements} - {*assignment.cited_in("\n".join(in_question))}
        markers = {assignment.sources[number].cite for number in known}
        return [one for one in inputs["sources"] if one.id not in markers]


def minor_faults(report: Report) -> list[Finding]:
    """What a reviewer found, and did not fail the document for."""
    warnings = (one for one in report.findings if one.severity == "warning" and report.reviewed)
    return [one for one in warnings if one.code in get_args(FaultCode)]
