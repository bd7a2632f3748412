"""Judges a draft against its evidence, contract and policy, and says which part must be redone."""

import re

import dspy

from specbound.metrics.checking import check
from specbound.metrics.gates.content import unjudged
from specbound.metrics.text.rules import rules
from specbound.program.context import stage
from specbound.program.runtime.job import current_job
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import BLUEPRINT, JSON, Draft, Fault, Key
from specbound.program.writing.markdown import cited
from specbound.program.writing.outline import Outline, outline_of
from specbound.signatures.errors import BadReply
from specbound.signatures.prompts.writing import JudgePolicy
from specbound.signatures.report import Finding, Report, Skipped

_POLICY_CODE = "forbidden-content"
RULING = "The guardian found"


def gate_report(brief: Brief, draft: Draft) -> Report:
    """Every gate, on the whole document. A section that the outline added is as required as the contract's own."""
    contract = brief.contract
    if contract.response_format != "json":
        titles = [heading.title for heading in outline_of(brief).headings]
        contract = contract.model_copy(update={"required_sections": titles})
    gates = current_job().settings.gates
    return check(
        draft.text, contract, evidence=brief.evidence, request=brief.request, gates=gates, rendered=draft.rendered
    )


class Guardian(dspy.Module):
    """Returns `report`. What code cannot judge goes to a trusted model, once the gates have passed."""

    def __init__(self) -> None:
        super().__init__()
        self.judge = dspy.Predict(JudgePolicy)

    def forward(self, brief: Brief, draft: Draft, report: Report | None = None) -> dspy.Prediction:
        report = report or gate_report(brief, draft)
        kinds = unjudged(brief.contract.forbidden_content)
        if report.passed and kinds and current_job().by_model("policy"):
            report = self._with_policy(brief, draft, report, kinds)
        return dspy.Prediction(report=report)

    def _with_policy(self, brief: Brief, draft: Draft, report: Report, kinds: list[str]) -> Report:
        numbered = dict(enumerate(kinds, 1))
        try:
            with stage("guardian"):
                breaches = self.judge(
                    pack=brief.pack,
                    rules="\n".join(f"{number}. {kind}" for number, kind in numbered.items()),
                    evidence=brief.quoted(cited(draft.text) & brief.passages.keys()),
                    document=draft.text,
                    config={"narrow": {"rule": {"enum": list(numbered)}}},
                ).breaches
        except BadReply as error:
            unread = Skipped(code=_POLICY_CODE, reason=f"The model's ruling could not be used: {error.reason}.")
            return Report(findings=report.findings, skipped=[*report.skipped, unread])
        findings, skipped = list(report.findings), [one for one in report.skipped if one.code != _POLICY_CODE]
        for breach in breaches:
            kind = numbered.get(breach.rule, "forbidden content")
            found = re.search(r"\s+".join(map(re.escape, breach.quote.split())), draft.text)
            if found and found[0]:
                line = draft.text.count("\n", 0, found.start()) + 1
                message, hint = f'{RULING} "{kind}", which is forbidden.', "Say only what is allowed."
                findings.append(
                    Finding(
                        code=_POLICY_CODE, message=message, hint=hint, start=found.start(), end=found.end(), line=line
                    )
                )
            else:
                reason = f'The model reported "{kind}", but its quote is not in the document.'
                skipped.append(Skipped(code=_POLICY_CODE, reason=reason))
        return Report(findings=findings, skipped=skipped)


def actions(report: Report) -> list[str]:
    """What the next attempt must do."""
    if report.passed:
        return []
    codes = {finding.code for finding in report.findings}
    named = [action for action, cured in rules("templates")["actions"].items() if codes.intersection(cured)]
    return [*named, "REGENERATE_DRAFT"]


def faults_of(draft: Draft, outline: Outline, findings: list[Finding]) -> list[Fault]:
    faults = []
    for finding in findings:
        if JSON in draft.parts:
            faults.append(Fault(JSON, "", finding, draft.text[finding.start : finding.end]))
        elif placed := draft.at(finding):
            key = placed.line.key or ("section", placed.section.title)
            faults.append(Fault(key, placed.section.title, finding, draft.text[finding.start : finding.end]))
        else:
            faults += [Fault(key, title, finding) for key, title in _for_the_absent(draft, outline, finding)]
    return faults


def _for_the_absent(draft: Draft, outline: Outline, finding: Finding) -> list[tuple[Key, str]]:
    """Where something that the document lacks should go."""
    if finding.code == "requirement-uncovered" and (components := outline.first("components")):
        number = min(cited(finding.message[: finding.message.index("]") + 1]))
        return [(BLUEPRINT if BLUEPRINT in draft.parts else ("duty", number), components.title)]
    role = {"file-count": "files", "no-steps": "steps", "no-assumptions": "assumptions", "no-risks": "blocked"}
    headings = [one for one in outline.to_write if f'"{one.title}"' in finding.message]
    headings = headings or [one for one in outline.to_write if one.role.name == role.get(finding.code)]
    return [(("section", heading.title), heading.title) for heading in headings or outline.to_write]
