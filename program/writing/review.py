"""Judges a draft as a whole, and says which part each fault belongs to."""

from collections.abc import Iterator, Sequence
from typing import Any

from specbound.metrics.checking import Gate, check
from specbound.metrics.review.review import Review
from specbound.metrics.text.rules import rules
from specbound.program.context import using
from specbound.program.reviewer import is_strong, named_reviewer
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft
from specbound.program.writing.forms import names_in, unknown_names
from specbound.program.writing.outline import Outline, Part
from specbound.program.writing.plan import plan_faults
from specbound.program.writing.revision import reviewed_text
from specbound.signatures.errors import BadReply, ModelUnavailable
from specbound.signatures.events import announce
from specbound.signatures.prompts.writing import Fault
from specbound.signatures.report import Finding, Report
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import CouncilRecord

# The kind of section that can supply what these gates miss.
_SUPPLIED_BY = {"file-count": "files", "no-steps": "steps", "no-assumptions": "assumptions", "no-risks": "risks"}


class DraftCheck:
    """Every gate on each draft, and a review if a strong model wrote it or the settings name a reviewer."""

    def __init__(
        self,
        assignment: Assignment,
        outline: Outline,
        gates: Sequence[Gate],
        reviewer: Any,
        council: CouncilRecord | None = None,
    ) -> None:
        self._assignment, self._outline, self._gates = assignment, outline, gates
        self._reviewer, self._council = reviewer, council
        objections = {one.id: f"{one.text} {one.fix}".strip() for one in council.objections} if council else {}
        standing = reviewed_text(assignment, outline.revision) if outline.revision else None
        self.review = Review(self._ask, standing=standing, objections=objections)
        self._model: ModelChoice | None = None

    def __call__(self, draft: Draft, writer: ModelChoice | None) -> Report:
        """A section that the outline added is as required as the contract's own."""
        assignment, outline, contract = self._assignment, self._outline, self._assignment.contract
        if contract.response_format != "json":
            required = [one.title for one in outline.headings if not one.optional]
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
            rendered=draft.rendered,
            review=self.review if strong else None,
            by_model=outline.revision is None,
        )
        report.findings += plan_faults(assignment, draft) if assignment.is_plan else _unknown_names(draft)
        announce("findings", report)
        return report

    def _ask(self, **inputs: Any) -> Any:
        """The outage of a reviewer with a model of its own fails the draft, and does not lose it."""
        try:
            with using(self._model):
                return self._reviewer(**inputs)
        except ModelUnavailable as error:
            if self._council:
                self._council.absent["reviewer"] = str(error)
            elif self._model is None:
                raise
            raise BadReply(str(error).rstrip(".")) from None


def _unknown_names(draft: Draft) -> Iterator[Finding]:
    names = names_in(draft.bodies)
    for placed in draft.placed:
        if (part := placed.piece.part) and part in draft.bodies:
            for name, known in unknown_names(part, draft.bodies[part].value, names):
                start = placed.start + max(placed.piece.text.rfind(name), 0)
                yield Finding(
                    code="unknown-name",
                    message=f'The design does not define "{name}".',
                    hint=f"Use one of: {', '.join(known)}.",
                    start=start,
                    end=min(start + max(len(name), 1), placed.end),
                    line=draft.text.count("\n", 0, start) + 1,
                    section=placed.section.title,
                )


def actions(report: Report) -> list[str]:
    """What the next attempt must do."""
    if report.passed:
        return []
    codes = {finding.code for finding in report.findings}
    named = [action for action, cured in rules("templates")["actions"].items() if codes.intersection(cured)]
    return [*named, "REGENERATE_DRAFT"]


def faults_by_part(
    assignment: Assignment, outline: Outline, draft: Draft, findings: Sequence[Finding]
) -> dict[Part, list[Fault]]:
    """Text that is kept, or that code wrote, is never redone."""
    faults: dict[Part, list[Fault]] = {}
    for finding in (one for one in findings if one.code != "not-checked"):
        placed = draft.at(finding)
        if placed and placed.piece.part:
            parts = [placed.piece.part]
        elif placed:
            parts = [part for part in outline.parts if part.heading.title == placed.section.title]
        else:
            parts = _to_supply(assignment, outline, finding)
        # A reviewer's remedy names any other section that must change, such as the one that lacks a column.
        named = [part for part in outline.parts if part.heading.title and part.heading.title in finding.hint]
        parts += [part for part in named if placed and not part.requirement and part not in parts]
        fault = Fault(**finding.model_dump(), words=draft.text[finding.start : finding.end][:200])
        for part in (part for part in parts if part.kept is None):
            faults.setdefault(part, []).append(fault)
    return faults


def _to_supply(assignment: Assignment, outline: Outline, finding: Finding) -> list[Part]:
    """Where something that the document lacks should go."""
    parts = outline.to_write
    if finding.requirement:
        named = [n for n in assignment.requirements if finding.requirement in (assignment.evidence[n - 1].ref, str(n))]
        own = [part for part in parts if part.requirement in named]
    elif finding.section:
        own = [part for part in parts if part.heading.title.casefold() == finding.section.casefold()]
    else:
        own = [part for part in parts if part.heading.kind == _SUPPLIED_BY.get(finding.code)]
    return own or [part for part in parts if not (part.requirement or part.stands)]
