"""Acceptance criteria for the items that no strong model has read, one short call for each."""

import re
from functools import partial

import dspy

from specbound.metrics.fidelity import criterion_faults
from specbound.metrics.text.novelty import key_stems
from specbound.metrics.text.words import content_stems
from specbound.program.context import has_model, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.vocabulary import grammar, leans, rules
from specbound.program.requirements.request import Request
from specbound.program.requirements.rule_items import product_named
from specbound.program.requirements.small_jobs import replies_to
from specbound.signatures.prompts.requirements import WriteCriterion
from specbound.signatures.requirements import Extraction

# A call takes the embedded model about 10 s on two cores.
_MOST_CRITERIA = 4
_LONGEST_REQUIREMENT = 300
_NO_SUBJECT = {"is", "are", "has", "wants", "needs", "tries", "i'd"}


class CriterionWriter(dspy.Module):
    """Returns `given`, `when` and `then`, and `criterion`, which joins them and is empty when there are `faults`."""

    def __init__(self, write: dspy.Module | None = None) -> None:
        super().__init__()
        self.write = write or BoundPredict(WriteCriterion)
        if write is None:
            self.write.demos = [dspy.Example(**demo) for demo in rules("demos")["criterion"]]

    def forward(self, requirement: str) -> dspy.Prediction:
        if not has_model():
            return dspy.Prediction(criterion="", faults=[])
        reply = self.write(requirement=requirement, config={"max_tokens": 90})
        parts = {
            name: re.sub(rf"(?i)^{name} ", "", " ".join(reply[name].split())).rstrip(".,")
            for name in ("given", "when", "then")
        }
        criterion = "Given {given}, when {when}, then {then}.".format(**parts)
        faults = criterion_faults(criterion, requirement)
        if len({part.lower() for part in parts.values() if part}) < 3:
            faults.append("a part is empty or repeats another")
        if not all(map(_is_clause, (parts["when"], parts["then"]))):
            faults.append("the action or the result has no subject")
        if not content_stems(parts["then"]) & key_stems(requirement):
            faults.append("the result is not one that the requirement names")
        return dspy.Prediction(criterion="" if faults else criterion, faults=faults, **parts)


def _is_clause(text: str) -> bool:
    words = text.lower().split()
    openers = grammar("modals") | grammar("conditions") | grammar("prepositions") | grammar("verbs") | _NO_SUBJECT
    return len(words) > 2 and words[0] not in openers - {"only"} and words[0][:-1] not in grammar("verbs")


def with_criteria(extraction: Extraction, request: Request, writer: dspy.Module) -> Extraction:
    """Have `writer` test the first few actions that are new, and that neither a model nor the author has tested."""
    if extraction.has_errors:
        return extraction
    settled = {*extraction.read, *(one.criterion_of.id for one in request.passages if one.criterion_of)}
    due = [
        item
        for item in extraction.items
        if item.kind == "functional" and item.statements[0] not in settled and len(item.text) <= _LONGEST_REQUIREMENT
    ]
    due = [item for item in due if not leans(item.text) and not product_named(item.text)][:_MOST_CRITERIA]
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
