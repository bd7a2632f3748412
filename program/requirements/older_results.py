"""Reads what a rerun needs from a result that an earlier release has stored."""

import re
from collections.abc import Mapping

from specbound.program.requirements.qualities import QUALITIES, vague_words
from specbound.program.requirements.questions import question_id
from specbound.program.spec.merging import as_requested
from specbound.signatures.extraction import Conflict, Extraction, Question
from specbound.signatures.requirements import Finalized

_ON_A_WORD = re.compile(r'The request says "([^"]+)"')


def retired_questions(asked: Mapping[str, str], text: str) -> list[Question]:
    """Of the questions `asked`, those on a vague word that is still in the text and no longer sets one off."""
    words = {id_: found[1] for id_, question in asked.items() if (found := _ON_A_WORD.match(question))}
    return [
        Question(id=id_, question=asked[id_], subject=asked[id_])
        for id_, word in words.items()
        if word in " ".join(text.split()) and not any(vague_words(word, unmeasured_quality=True))
    ]


def rekeyed(answers: Mapping[str, str], asked: list[Question], previous: Finalized | None) -> dict[str, str]:
    """A result with no `extraction` asked once about each vague quality, whatever its subject, and under that id."""
    if previous is None or previous.extraction:
        return dict(answers)
    texts = {one.id: " ".join(one.text.split()) for one in previous.statements}
    ids = {
        question_id(name): question.id
        for name, quality in QUALITIES["vague"].items()
        for question in reversed(asked)
        if question.subject.partition(" (")[0] == quality["topic"]
        and question.context in texts.get(question.statements[0], "")
    }
    return {ids.get(id_, id_): answer for id_, answer in answers.items()}


def extraction_of(previous: Finalized) -> Extraction:
    """In a result with no `digests`, the items themselves show what was classified and how each was ranked."""
    earlier = previous.extraction or _as_extraction(previous)
    if earlier.digests or previous.status == "needs_human_review":
        return earlier
    requested = [item for item in as_requested(previous) if item.statements]
    if earlier.read:
        ranks = {item.text: item.priority for item in requested}
        items = [one.model_copy(update={"priority": ranks.get(one.text, one.priority)}) for one in earlier.items]
        return earlier.model_copy(update={"items": items})
    # A numbered entry may take words from other cells, and a changed answer may restore a statement.
    classified = [one.id for one in previous.statements if not (one.label or (one.withdrawn and previous.answers))]
    items = [item.model_copy(update={"id": "", "criteria": []}) for item in requested]
    withdrawn = {one.id: one.id for one in previous.statements if one.withdrawn}
    return earlier.model_copy(update={"items": items, "digests": dict.fromkeys(classified, ""), "withdrawn": withdrawn})


def _as_extraction(previous: Finalized) -> Extraction:
    """The model's work in a result that was stored with no `extraction`."""
    found = previous.requirements
    if found is None or found.meta.model == "none" or previous.status == "needs_human_review":
        return Extraction()
    used = {statement.heading for statement in previous.statements if statement.used_by}
    asked = {one.id: one.question for one in previous.answers if f"Answer to: {one.question}" in used}
    issues = found.contradiction.issues if found.contradiction else []
    choices = [issue.statements for issue in issues]
    asked |= {one.id: one.question for one in found.clarifications if one.statements not in choices}
    by_rule = {question_id(name) for name in QUALITIES["vague"]}
    return Extraction(
        model=found.meta.model,
        read=[statement.id for statement in previous.statements],
        # Where no model wrote a criterion, such a result repeated the requirement.
        items=[
            item.model_copy(update={"id": "", "criteria": [one for one in item.criteria if item.text not in one]})
            for item in as_requested(previous)
            if item.statements
        ],
        conflicts=[
            Conflict(first=one.statements[0], second=one.statements[1], verdict="certain", reason=one.explanation)
            for one in issues
        ],
        title=found.title,
        stakeholders=found.stakeholders,
        questions=[Question(id=id_, question=text, subject=text) for id_, text in asked.items() if id_ not in by_rule],
    )
