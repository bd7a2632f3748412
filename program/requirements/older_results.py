"""Reads what a rerun needs from a result that an earlier release has stored."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from specbound.program.requirements.qualities import QUALITIES, vague_words
from specbound.program.requirements.questions import question_id
from specbound.program.spec.merging import as_requested
from specbound.signatures.extraction import Conflict, Extraction, Question
from specbound.signatures.requirements import Finalized

_ON_A_WORD = re.compile(r'The request says "([^"]+)"')
_CHOICE = re.compile(r'Which holds: \(1\) "(.+)" or \(2\) "(.+)"\?')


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
    # A changed answer may restore a statement.
    classified = [one for one in previous.statements if not (one.withdrawn and previous.answers)]
    if earlier.read:
        ranks = {item.text: item.priority for item in requested}
        items = [one.model_copy(update={"priority": ranks.get(one.text, one.priority)}) for one in earlier.items]
        classified = [one for one in classified if not (one.used_by or one.id in earlier.read)]
    else:
        items = [item.model_copy(update={"id": "", "criteria": []}) for item in requested]
    listed = previous.requirements.stakeholders if previous.requirements else []
    given = {previous.context.user_persona, *(edit.after for edit in previous.overview_edits)}
    changes = {
        "items": items,
        "digests": {one.id: "" for one in classified},
        "withdrawn": {one.id: one.id for one in classified if one.withdrawn} | earlier.withdrawn,
        "conflicts": [*earlier.conflicts, *_conflicts_raised(previous)],
        "stakeholders": [role for role in listed if role not in given],
    }
    return earlier.model_copy(update=changes)


def _conflicts_raised(previous: Finalized) -> Iterator[Conflict]:
    """The open and the settled ones. Those that rules found were not stored, and an answer must still apply."""
    found = previous.requirements and previous.requirements.contradiction
    for issue in found.issues if found else []:
        first, second = issue.statements
        yield Conflict(first=first, second=second, verdict="certain", reason=issue.explanation.partition(': "')[0])
    texts = {" ".join(one.text.split()): one.id for one in sorted(previous.statements, key=lambda one: len(one.text))}
    for choice in filter(None, (_CHOICE.search(one.question) for one in previous.answers)):
        ids = [next((texts[text] for text in texts if side.rstrip("…") in text), None) for side in choice.groups()]
        if ids[0] and ids[1]:
            yield Conflict(first=ids[0], second=ids[1], verdict="doubtful", reason="They were found to conflict")


def altered_entries(previous: Finalized, text: str) -> set[str]:
    """A numbered entry may take words from any line up to the next. With no `digests`, only those show a change."""
    if previous.extraction and previous.extraction.digests:
        return set()
    entries, old, new = [one for one in previous.statements if one.label], f"{previous.request}\0", f"{text}\0"
    spans = pairwise([*(one.start for one in entries), len(old)])
    lines = (old[old.rfind("\n", 0, start) + 1 : end] for start, end in spans)
    return {one.id for one, its_lines in zip(entries, lines, strict=True) if its_lines not in new}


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
        title=found.title,
        stakeholders=found.stakeholders,
        questions=[Question(id=id_, question=text, subject=text) for id_, text in asked.items() if id_ not in by_rule],
    )
