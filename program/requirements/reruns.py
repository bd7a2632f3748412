"""What an earlier result leaves standing, so that only changed statements go to the model again."""

from collections.abc import Mapping

from specbound.metrics.text.novelty import new_figures
from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage
from specbound.program.reading.vocabulary import leans, rules
from specbound.program.requirements.questions import question_id
from specbound.program.spec.merging import as_requested
from specbound.signatures.requirements import Conflict, Extraction, Finalized, Question


def carried_over(previous: Finalized | None, passages: list[Passage], model: str | None) -> Extraction:
    """A model's earlier work on the statements that have not changed.

    `model` names the one that would make the items now. If that is another, it starts again.
    """
    if previous is None:
        return Extraction()
    earlier, questions = previous.extraction or _as_extraction(previous), earlier_questions(previous, passages)
    if model not in (None, earlier.model):
        answered = {answer.id for answer in previous.answers}
        return Extraction(questions=[question for question in questions if question.id in answered])
    same, now = _unchanged(previous, passages), {passage.id: passage for passage in passages}
    read = same.intersection(earlier.read)
    # An item rests on all of its statements, and a withdrawal on the statement that makes it.
    read -= {id_ for id_, by in earlier.withdrawn.items() if by not in same}
    while (
        stale := {id_ for item in earlier.items if not same.issuperset(item.statements) for id_ in item.statements}
        & same
    ):
        same, read = same - stale, read - stale
    starts = {one.start: one.id for one in previous.statements if one.id in read}
    text = " ".join(passage.text for passage in passages if not passage.withdrawn)
    gone = content_stems(previous.source) - content_stems(text)

    def holds(said: str) -> bool:
        return gone.isdisjoint(content_stems(said)) and new_figures(said, text) == new_figures(said, previous.source)

    return Extraction(
        model=earlier.model,
        read=[passage.id for passage in passages if passage.id in read],
        items=[item for item in earlier.items if item.statements[0] in read and now[item.statements[0]].is_readable],
        withdrawn={id_: by for id_, by in earlier.withdrawn.items() if id_ in read},
        conflicts=[one for one in earlier.conflicts if one.first in same and one.second in same],
        title=earlier.title * holds(earlier.title),
        summary=earlier.summary * holds(earlier.summary),
        stakeholders=list(filter(holds, earlier.stakeholders)),
        assumptions=list(filter(holds, earlier.assumptions)),
        questions=questions,
        findings=[
            one.model_copy(update=now[starts[one.start]].statement.model_dump(include={"start", "end"}))
            for one in earlier.findings
            if one.severity == "warning" and one.end and one.start in starts
        ],
    )


def with_models_work_kept(previous: Finalized, model: str) -> Finalized:
    """The result as if `model` had read it, unless it is unfinished or was read by rule or by the embedded model."""
    earlier = previous.extraction or _as_extraction(previous)
    if previous.status == "needs_human_review" or earlier.model == model:
        return previous
    if earlier.model.partition(":")[0] in ("none", "local"):
        return previous
    return previous.model_copy(update={"extraction": earlier.model_copy(update={"model": model})})


def earlier_questions(previous: Finalized | None, passages: list[Passage]) -> list[Question]:
    """A model's questions, answered or not, about statements that are still there."""
    if previous is None:
        return []
    same = _unchanged(previous, passages)
    return [
        one for one in (previous.extraction or _as_extraction(previous)).questions if same.issuperset(one.statements)
    ]


def rekeyed(answers: Mapping[str, str], asked: list[Question], previous: Finalized | None) -> dict[str, str]:
    """A result with no `extraction` asked once about each vague quality, whatever its subject, and under that id."""
    if previous is None or previous.extraction:
        return dict(answers)
    texts = {one.id: " ".join(one.text.split()) for one in previous.statements}
    ids = {
        question_id(name): question.id
        for name, quality in rules("qualities")["vague"].items()
        for question in reversed(asked)
        if question.subject.partition(" (")[0] == quality.get("topic")
        and question.context in texts.get(question.statements[0], "")
    }
    return {ids.get(id_, id_): answer for id_, answer in answers.items()}


def _unchanged(previous: Finalized, passages: list[Passage]) -> set[str]:
    """The statements that read as they did. "It must be signed" does not, once the one before it has changed."""
    before = {one.id: (one.text.split(), one.heading) for one in previous.statements}
    same, follows_change = set(), False
    for passage in passages:
        differs = before.get(passage.id) != (passage.statement.text.split(), passage.statement.heading)
        follows_change = differs or (follows_change and passage.continues and leans(passage.text))
        if not follows_change:
            same.add(passage.id)
    return same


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
    by_rule = {question_id(name) for name in rules("qualities")["vague"]}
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
