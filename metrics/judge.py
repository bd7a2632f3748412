"""A strong model as the judge of an output: the call, and the score that code makes of its answer."""

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any, NamedTuple

import dspy

from specbound.metrics.repair import refuse_partial_reply
from specbound.metrics.text.masking import mask
from specbound.signatures.contract import Contract
from specbound.signatures.errors import BadReply, SpecboundError
from specbound.signatures.evidence import Evidence
from specbound.signatures.items import Item
from specbound.signatures.prompts.judge import BEST_GRADE, Grade, JudgeCriterion, JudgeDocument, JudgeRequirements
from specbound.signatures.review import CitedSource

NO_JUDGE = "none"
# What is left of a document's score after each fault.
_AFTER_A_FAULT = {"serious": 0.9, "minor": 0.98}


class Score(NamedTuple):
    """From 0 to 1, with what would raise it."""

    value: float
    reasons: list[str]


def judge_for(given: Any) -> Any:
    """The LM that judges, or None: the one given, else a compile's, else the current model if it is strong."""
    chosen = given or dspy.settings.get("specbound_judge")
    if chosen is None:
        profile = getattr(dspy.settings.get("specbound_job") or dspy.settings.lm, "profile", None)
        return None if profile and not profile.judges_meaning else dspy.settings.lm
    if isinstance(chosen, str) and chosen != NO_JUDGE:
        raise SpecboundError(f"A metric's judge is a dspy.LM or {NO_JUDGE!r}. Give specbound.lm({chosen!r}).")
    return None if isinstance(chosen, str) else chosen


def judged_document(lm: Any, text: str, request: str, contract: Contract, evidence: Sequence[Evidence]) -> Score:
    """The grades' geometric mean, so that a document which is worthless in one respect is worthless."""
    sources = [
        CitedSource(id=f"[{number}] {one.ref or ''}".strip(), kind=one.source, text=one.snippet)
        for number, one in enumerate(evidence, 1)
        if one.snippet.strip()
    ]
    answer = _ask(lm, JudgeDocument, request=request, contract=contract, sources=sources, document=text)
    grades = [_graded(name, grade) for name, grade in answer.rubric]
    value = prod(grade.value for grade in grades) ** (1 / len(grades))
    value *= prod(_AFTER_A_FAULT[fault.weight] for fault in answer.faults)
    faults = [f'{fault.code} at "{fault.quote}": {fault.why} {fault.fix}' for fault in answer.faults]
    return Score(value, faults + [reason for grade in grades for reason in grade.reasons])


def judged_requirements(lm: Any, request: str, items: Sequence[Item], shown: str) -> tuple[Score, Score, Score]:
    """The scores of the items, of their criteria and of the questions."""
    answer = _ask(lm, JudgeRequirements, request=request, requirements=shown)
    texts = {item.id: item.text for item in items}
    wrong = {one.id: one.why for one in answer.wrong}
    if unknown := sorted(wrong.keys() - texts.keys()):
        raise BadJudgement(f"it names {unknown[0]!r}, which is no item")
    faults = len(wrong) + len(answer.missing)
    # Squared, since a reader loses trust faster than the share of right items falls.
    value = (1 - faults / (len(items) + len(answer.missing))) ** 2 if faults else 1.0
    reasons = [f'The item "{texts[id_]}" is wrong: {why}' for id_, why in wrong.items()]
    reasons += [f"This is missing: {text}" for text in answer.missing]
    return Score(value, reasons), _graded("criteria", answer.criteria), _graded("questions", answer.questions)


def judged_criterion(lm: Any, requirement: str, criterion: str) -> Score:
    return _graded("quality", _ask(lm, JudgeCriterion, requirement=requirement, criterion=criterion).quality)


class BadJudgement(SpecboundError):
    """The judge's answer cannot be used. It is never turned into a score."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The judge's answer cannot be used: {reason}. Try again, or name another.", code="rejected")


def _graded(name: str, given: Grade) -> Score:
    reasons = [] if given.grade == BEST_GRADE else [f"{name.capitalize()}, {given.grade} of 10: {given.reason}"]
    return Score(given.grade / BEST_GRADE, reasons)


def _ask(lm: Any, signature: Any, **inputs: Any) -> Any:
    """The call stays out of the trace, where an optimiser would take it for the program's."""
    adapter = dspy.settings.adapter or getattr(lm, "adapter", None)
    try:
        with dspy.context(lm=lm, adapter=adapter, trace=[]):
            return refuse_partial_reply(partial(dspy.Predict(signature), **mask(inputs)))
    except BadReply as bad:
        raise BadJudgement(bad.reason) from None
