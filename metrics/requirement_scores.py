"""The score of a list of requirements: its items, their criteria and its questions."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from specbound.metrics.judge import Score, judged_requirements
from specbound.metrics.labels import holds, is_copied, sentences_of
from specbound.metrics.likeness import beyond_copying, earned, like_the_label, likeness, lowered, overlap, unmatched
from specbound.metrics.requirement_lists import RequirementList
from specbound.metrics.text.comparison import new_figures
from specbound.signatures.errors import SpecboundError
from specbound.signatures.items import Item
from specbound.signatures.requirements import Finalized

_LABELS_OF_CONTENT = ("requirements", "facts", "questions")
LABELS = (*_LABELS_OF_CONTENT, "status", "conflict")
# What is left of a score after each kind of fault.
_NO_CRITERIA = 0.25
_POOR_QUESTIONS = 0.7
_MISFILED = 0.4
_INVENTED = 0.7
_STOPPED = 0.3
_WRONG_STATUS = 0.3
_WRONG_CONFLICT = 0.5
_REPAIRED = 0.95
_FULL = Score(1, [])


def requirements_score(row: Mapping[str, Any], pred: Any, judge: Any) -> Score:
    """Scores the `finalized` of a `Finalizer` or `Pipeline`, or any module's `requirements`."""
    finalized = pred.get("finalized")
    if not finalized and not ("requirements" in pred and row.get("text")):
        raise SpecboundError("Requirements are scored from the output `requirements` and the input `text`. Use those.")
    found = RequirementList.of(finalized) if finalized else RequirementList.from_fields(pred)
    request, scores = finalized.source if finalized else row["text"], []
    if judge:
        items, criteria, questions = judged_requirements(judge, request, found.items, str(found))
        criteria = lowered(criteria, [_tested(found, lambda item: bool(item.criteria))]) if found.testable else _FULL
        scores.append(_whole(items, criteria, questions))
    if any(row.get(name) for name in _LABELS_OF_CONTENT):
        scores.append(_by_labels(found, row, request))
    elif not judge and (row.get("status") or "conflict" in row):
        # The right outcome is all that is known, and a wrong one is a fault below.
        scores.append(
            _whole(_FULL, _tested(found, _has_a_test), _FULL) if finalized else Score(0, ["It has no status."])
        )
    plain = " ".join(request.split())
    figures = (figure for item in found.items if not item.by_hand for figure in new_figures(item.text, plain))
    # One in words, such as "a day" for "daily", may only be a rewording.
    invented = [figure for figure in figures if any(map(str.isdigit, figure))]
    faults = [
        Score(_INVENTED ** len(invented), [f"These figures are invented: {', '.join(invented)}."]),
        Score(_REPAIRED ** (pred.get("repairs") or 0), ["The first reply had to be repaired."]),
    ]
    return lowered(earned(scores), faults + (_outcome_faults(finalized, row) if finalized else []))


def copied_requirements(request: str) -> dict[str, list[str]]:
    """The request, with each sentence taken for a requirement."""
    return {"functional": sentences_of(request)}


def _whole(items: Score, criteria: Score, questions: Score) -> Score:
    """Criteria and questions count only as far as the items are right."""
    value = items.value * np.interp(criteria.value, [0, 1], [_NO_CRITERIA, 1])
    value *= np.interp(questions.value, [0, 1], [_POOR_QUESTIONS, 1])
    return Score(float(value), [*items.reasons, *criteria.reasons, *questions.reasons])


def _by_labels(found: RequirementList, row: Mapping[str, Any], request: str) -> Score:
    label, sentences = RequirementList.from_fields(row), sentences_of(request)
    copy = RequirementList.from_fields({"requirements": copied_requirements(request)})
    items = []
    if label.items:
        items.append(_like_the_items(found.items, label.items, copy.items))
    if facts := row.get("facts"):
        kept, copied = _facts_kept(found.items, facts), _facts_kept(copy.items, facts)
        items.append(Score(beyond_copying(kept.value, copied.value), kept.reasons))
    criteria = _tested(found, _has_a_test)
    if label.criteria:
        # A criterion's input is its requirement.
        criteria = like_the_label(found.criteria, label.criteria, [one.text for one in label.testable], "criterion")
    questions = like_the_label(found.questions, label.questions, sentences, "question") if label.questions else _FULL
    return _whole(earned(items), criteria, questions) if items else questions


def _has_a_test(item: Item) -> bool:
    """A criterion on the item's subject that is more than a copy of it."""
    return bool(likeness([item.text], [one for one in item.criteria if not is_copied(one, [item.text])]).any())


def _tested(found: RequirementList, has_a_test: Callable[[Item], bool]) -> Score:
    untested = [item.text for item in found.testable if not has_a_test(item)]
    reasons = [f"{len(untested)} items have no criterion that tests them, such as: {text}" for text in untested[:1]]
    return Score(1 - len(untested) / max(len(found.testable), 1), reasons)


def _like_the_items(items: Sequence[Item], label: Sequence[Item], copy: Sequence[Item]) -> Score:
    wanted = [f"{one.text} ({one.kind})" for one in label]

    def alike(given: Sequence[Item]) -> Any:
        kinds = np.array([[1 if one.kind == other.kind else _MISFILED for other in given] for one in label])
        return likeness([one.text for one in label], [one.text for one in given]) * kinds

    matches = alike(items)
    reasons = [f"The corrected requirements have: {text}" for text in unmatched(wanted, matches)]
    reasons += [
        f"They do not have: {text}" for text in unmatched([f"{one.text} ({one.kind})" for one in items], matches.T)
    ]
    return Score(beyond_copying(overlap(matches), overlap(alike(copy))), reasons)


def _facts_kept(items: Sequence[Item], facts: Sequence[Mapping[str, Any]]) -> Score:
    """An item that holds three facts gives each a third, so neither a copy of the request nor a word list pays."""
    credits, reasons = [], []
    for fact in facts:
        holding = [item for item in items if holds(item.text, fact["words"])]
        shares = [
            (1 if fact.get("field") in (item.kind, None) else _MISFILED)
            / sum(holds(item.text, one["words"]) for one in facts)
            for item in holding
        ]
        credits.append(max(shares, default=0))
        if credits[-1] < 1:
            is_filed = any(fact.get("field") in (item.kind, None) for item in holding)
            fault = "is lost" if not holding else "shares its item with others" if is_filed else "is in the wrong field"
            reasons.append(f"This fact {fault}: {' '.join(fact['words'])}.")
    return Score(fmean(credits), reasons)


def _outcome_faults(finalized: Finalized, row: Mapping[str, Any]) -> list[Score]:
    refused = [finding.message for finding in finalized.findings if finding.code == "kept-as-written"]
    # The author's wording stands in for a refused item, and the model has not earned it.
    faults = [Score(max(0, 1 - len(refused) / max(len(finalized.statements), 1)), refused)]
    if finalized.stopped_reason:
        faults.append(Score(_STOPPED, [finalized.stopped_reason]))
    # Labelled items with no word of a conflict mean a request that is clear.
    conflict = row.get("conflict", False if row.get("facts") or row.get("requirements") else None)
    status = row.get("status") or {None: [], True: ["needs_clarification"], False: ["ok", "partially_ok"]}[conflict]
    wanted = [status] if isinstance(status, str) else status
    if wanted and finalized.status not in wanted:
        faults.append(Score(_WRONG_STATUS, [f"The status is {finalized.status}, not {' or '.join(wanted)}."]))
    if conflict is not None and conflict != bool(finalized.requirements and finalized.requirements.contradiction):
        faults.append(Score(_WRONG_CONFLICT, [f"The request has {'a' if conflict else 'no'} contradiction."]))
    return faults
