"""Acceptance criteria for the items that no strong model has read, one short call for each."""

import re
from functools import partial
from pathlib import Path

import dspy

from specbound.metrics.text.rules import read_yaml
from specbound.metrics.text.words import content_stems
from specbound.program.context import has_model, model_decides, stage
from specbound.program.predictor import BoundPredict
from specbound.program.requirements.optional_calls import replies_to
from specbound.program.requirements.request import Request
from specbound.program.requirements.verification import invented_result
from specbound.signatures.extraction import Extraction
from specbound.signatures.prompts.requirements import WriteCriterion

_DEMOS = read_yaml(Path(__file__).parent / "data" / "demos.yaml")["criterion"]
# A call takes the embedded model several seconds.
_MOST_CRITERIA = 40
_LONGEST_REQUIREMENT = 600


class CriterionWriter(dspy.Module):
    """Returns `given`, `when` and `then`, and `criterion`, which joins them and is empty when there are `faults`."""

    def __init__(self, write: dspy.Module | None = None) -> None:
        super().__init__()
        self.write = write or BoundPredict(WriteCriterion)
        if write is None:
            self.write.demos = [dspy.Example(**demo) for demo in _DEMOS]

    def forward(self, requirement: str) -> dspy.Prediction:
        if not has_model():
            return dspy.Prediction(criterion="", faults=[])
        reply = self.write(requirement=requirement, config={"max_tokens": 90})
        parts = {
            name: re.sub(rf"(?i)^{name} ", "", " ".join(reply[name].split())).rstrip(".,")
            for name in ("given", "when", "then")
        }
        criterion = "Given {given}, when {when}, then {then}.".format(**parts)
        faults = []
        if invented := invented_result(criterion, requirement):
            faults.append(f"the figure {invented!r} is not in the requirement")
        if len({part.lower() for part in parts.values() if part}) < 3:
            faults.append("a part is empty or repeats another")
        if content_stems(criterion).isdisjoint(content_stems(requirement)):
            faults.append("it has no word of the requirement")
        return dspy.Prediction(criterion="" if faults else criterion, faults=faults, **parts)


def with_criteria(extraction: Extraction, request: Request, writer: dspy.Module) -> Extraction:
    """Have `writer` test the requirements that no model has read, and that the author has not tested."""
    if extraction.has_errors or model_decides():
        return extraction
    settled = {*extraction.read, *(one.criterion_of.id for one in request.passages if one.criterion_of)}
    due = [
        item
        for item in extraction.items
        if item.kind in ("functional", "non_functional") and item.statements[0] not in settled
    ]
    due = [item for item in due if len(item.text) <= _LONGEST_REQUIREMENT][:_MOST_CRITERIA]
    with stage("criteria"):
        replies, findings = replies_to([partial(writer, requirement=item.text) for item in due])
    written = {
        item.text: [reply.criterion] for item, reply in zip(due, replies, strict=True) if reply and reply.criterion
    }
    items = [
        item.model_copy(update={"criteria": item.criteria or written.get(item.text, [])}) for item in extraction.items
    ]
    read = [one.id for one in request.passages if one.is_readable] if has_model() and not findings else extraction.read
    return extraction.model_copy(update={"items": items, "read": read, "findings": extraction.findings + findings})
