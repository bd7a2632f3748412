"""Which of a run's calls may become demos."""

from typing import Any

import dspy

from specbound.metrics.checking import parse
from specbound.metrics.stage_metrics import GOOD_ENOUGH_FOR_A_DEMO, was_repaired
from specbound.metrics.text.words import WORD
from specbound.program.context import profile
from specbound.program.optimize.candidate import texts_in
from specbound.signatures.sections import Section

_SHARE_OF_A_USED_REPLY = 0.9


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
    document, sections = parse(finished), []
    for task in inputs["write"]:
        if found := document.sections_named(task.title):
            sections.append(Section(title=task.title, text=finished[found[0].body_start : found[0].end].strip()))
        elif not task.optional:
            return None
    return predictor, inputs, dspy.Prediction(sections=sections)


def _words(outputs: Any) -> set[str]:
    return set(WORD.findall(" ".join(texts_in(outputs)).lower()))
