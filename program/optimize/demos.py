"""Which of a run's calls may become demos."""

import re
from typing import Any

import dspy

from specbound.metrics.checking import parse
from specbound.metrics.stage_metrics import GOOD_ENOUGH_FOR_A_DEMO, was_repaired
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD
from specbound.program.context import profile
from specbound.program.optimize.candidate import texts_in

_SHARE_OF_A_USED_REPLY = 0.9
# How a finished section is cut into the entries of a reply, for the forms that are plain text.
_BETWEEN_ITEMS = r"(?m)\n\s*\n|^(?:[-*+]|\d+[.)]) "
_BETWEEN_ENTRIES = {"prose": r"\n\s*\n", "points": _BETWEEN_ITEMS, "steps": _BETWEEN_ITEMS}


def calls_to_learn_from(gold: Any, prediction: Any, trace: list[Any], score: float) -> list[Any]:
    """The calls of a run that was good at the first attempt. A finished document answers the drafter's calls itself."""
    if answered := [call for call in (_answered(one, gold.get("document", "")) for one in trace) if call]:
        return answered
    if score < GOOD_ENOUGH_FOR_A_DEMO or was_repaired(trace):
        return []
    if profile().name != "small":
        return list(trace)
    # Code refuses a small model's replies one by one, and the run can still score well.
    kept = _words(prediction)
    return [call for call in trace if len(_words(call[2]) & kept) >= _SHARE_OF_A_USED_REPLY * len(_words(call[2]))]


def _answered(call: Any, finished: str) -> Any:
    """A call of the drafter with the document's sections as its reply, if the document has them all."""
    predictor, inputs, _ = call
    if not (finished and inputs.get("write")) or was_repaired([call]):
        return None
    document, sections = parse(finished), {}
    for task in inputs["write"]:
        if task.form not in _BETWEEN_ENTRIES or not ((found := document.sections_named(task.title)) or task.optional):
            return None
        entries = re.split(_BETWEEN_ENTRIES[task.form], finished[found[0].body_start : found[0].end] if found else "")
        if task.cites:
            entries = [entry[start:end] for entry in entries for start, end in sentence_spans(entry)]
        sections[task.key] = [entry.strip() for entry in entries if entry.strip()]
    return predictor, inputs, dspy.Prediction(sections=sections)


def _words(outputs: Any) -> set[str]:
    return set(WORD.findall(" ".join(texts_in(outputs)).lower()))
