"""Judges a draft as a whole, and says which part each fault belongs to."""

from collections.abc import Iterator, Sequence
from typing import Any

from specbound.metrics.checking import Gate, check
from specbound.metrics.text.rules import rules
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft
from specbound.program.writing.forms import names_in, unknown_names
from specbound.program.writing.outline import Outline, Part
from specbound.program.writing.plan import plan_faults
from specbound.signatures.prompts.writing import Fault
from specbound.signatures.report import Finding, Report

# The kind of section that can supply what these gates miss.
_SUPPLIED_BY = {"file-count": "files", "no-steps": "steps", "no-assumptions": "assumptions", "no-risks": "risks"}


def review(assignment: Assignment, outline: Outline, draft: Draft, gates: Sequence[Gate], judge: Any) -> Report:
    """Every gate, on the whole document. A section that the outline added is as required as the contract's own."""
    contract = assignment.contract
    if contract.response_format != "json":
        required = [one.title for one in outline.headings if not one.optional]
        contract = contract.model_copy(update={"required_sections": required})
    report = check(
        draft.text,
        contract,
        evidence=assignment.evidence,
        request=assignment.request,
        gates=gates,
        rendered=draft.rendered,
        judge=judge,
        by_model=outline.revision is None,
    )
    own = plan_faults(assignment, draft) if assignment.is_plan else _unknown_names(draft)
    return Report(findings=[*report.findings, *own], skipped=report.skipped)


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
