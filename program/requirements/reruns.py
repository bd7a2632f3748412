"""What still holds of an earlier result, so that only changed statements go to the model again."""

import hashlib

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.comparison import new_figures, share_in
from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage
from specbound.program.requirements.older_results import altered_entries, extraction_of
from specbound.signatures.extraction import Extraction, Question
from specbound.signatures.requirements import Assumption, Finalized


def carried_over(previous: Finalized | None, request: str, passages: list[Passage], model: str | None) -> Extraction:
    """The earlier work on the statements that have not changed. `digests` names those.

    `model` names the one that would make the items now. If that is another, it starts again.
    """
    if previous is None:
        return Extraction()
    earlier, questions = extraction_of(previous), earlier_questions(previous, passages)
    if model not in (None, earlier.model):
        answered = {answer.id for answer in previous.answers}
        return Extraction(questions=[question for question in questions if question.id in answered])
    same, now = _unchanged(previous, passages), {passage.id: passage for passage in passages}
    same -= altered_entries(previous, request).difference(earlier.read)
    # What was only classified holds until a strong model can read it, so that an edit elsewhere does not move it.
    read = same.intersection(earlier.read if model else [*earlier.read, *earlier.digests])
    if model and earlier.read:
        read |= {id_ for id_ in same if not now[id_].is_readable}
    # An item rests on all of its statements, and a withdrawal on the statement that makes it.
    read -= {id_ for id_, by in earlier.withdrawn.items() if by not in same}
    while (
        stale := {id_ for item in earlier.items if not same.issuperset(item.statements) for id_ in item.statements}
        & same
    ):
        same, read = same - stale, read - stale
    starts = {one.start: now[one.id] for one in previous.statements if one.id in read}
    present = {passage.id: passage.text for passage in passages if not passage.withdrawn}
    text = " ".join(present.values())
    gone = content_stems(previous.source) - content_stems(text)

    def holds(said: str) -> bool:
        return gone.isdisjoint(content_stems(said)) and _has_its_figures(said, text, previous)

    def is_still_needed(line: str) -> bool:
        """One that only mentions what is gone may say much else, such as who may do what."""
        said = Assumption.read(line).text
        share_gone = share_in(content_stems(said) & content_stems(previous.source), gone)
        is_moot = share_gone >= 0.5 or (share_gone > 0 and _nearest(said, previous) not in present)
        return not is_moot and _has_its_figures(said, text, previous)

    def without_outdated_reason(line: str) -> str:
        return line if _has_its_figures(line, text, previous) else Assumption.read(line).text

    return Extraction(
        model=earlier.model,
        read=[id_ for id_ in earlier.read if id_ in read],
        digests={id_: digest(now[id_]) for id_ in read},
        doubted=[id_ for id_ in earlier.doubted if id_ in read],
        items=[item for item in earlier.items if item.statements[0] in read and not now[item.statements[0]].withdrawn],
        withdrawn={id_: by for id_, by in earlier.withdrawn.items() if id_ in read},
        conflicts=[one for one in earlier.conflicts if one.first in same and one.second in same],
        title=earlier.title if holds(earlier.title) else "",
        summary=earlier.summary if holds(earlier.summary) else "",
        stakeholders=list(filter(holds, earlier.stakeholders)),
        assumptions=[without_outdated_reason(line) for line in earlier.assumptions if is_still_needed(line)],
        questions=questions,
        findings=[
            one.model_copy(update={"start": starts[one.start].start, "end": starts[one.start].end})
            for one in earlier.findings
            if one.severity == "warning" and one.end and one.start in starts
        ],
    )


def with_models_work_kept(previous: Finalized, model: str) -> Finalized:
    """The result as if `model` had read it, unless it is unfinished or was read by rule or by the embedded model."""
    earlier = extraction_of(previous)
    if previous.status == "needs_human_review" or earlier.model == model:
        return previous
    if earlier.model.partition(":")[0] in ("none", "local"):
        return previous
    return previous.model_copy(update={"extraction": earlier.model_copy(update={"model": model})})


def earlier_questions(previous: Finalized | None, passages: list[Passage]) -> list[Question]:
    """A model's questions, answered or not, while any statement that they rest on is there, even in other words.

    An open one goes with a figure that it quotes. One of the classifier's, which has no subject, is asked anew.
    """
    if previous is None:
        return []
    same, answered = _unchanged(previous, passages), {answer.id for answer in previous.answers}
    present = {one.id: one.text for one in passages if not one.withdrawn}
    text, kept = " ".join(present.values()), []
    for one in extraction_of(previous).questions:
        left = [id_ for id_ in one.statements if id_ in present]
        if same.issuperset(one.statements):
            kept.append(one)
        elif (
            left
            and one.subject
            and (one.id in answered or _has_its_figures(f"{one.question} {one.default}", text, previous))
        ):
            kept.append(one.model_copy(update={"statements": left}))
    return kept


def _nearest(said: str, previous: Finalized) -> str:
    """The id of the earlier statement that is nearest in meaning."""
    likeness = encode(one.text for one in previous.statements) @ encode([said])[0]
    return previous.statements[int(likeness.argmax())].id


def _has_its_figures(said: str, text: str, previous: Finalized) -> bool:
    """Whether the text still has each figure that `said` took from the earlier one."""
    return new_figures(said, text) == new_figures(said, previous.source)


def digest(passage: Passage) -> str:
    """It changes with anything that bears on the statement's item, such as another cell of its row."""
    said = [passage.text, passage.kind, passage.role, passage.rationale, passage.withdrawn, passage.label]
    return hashlib.sha256(repr(said).encode()).hexdigest()[:8]


def _unchanged(previous: Finalized, passages: list[Passage]) -> set[str]:
    before = {one.id: (one.text.split(), one.heading) for one in previous.statements}
    digests = previous.extraction.digests if previous.extraction else {}
    titles = {one.text for one in passages[:1] if one.role == "heading"} | {one.text for one in previous.statements[:1]}

    def is_same(passage: Passage) -> bool:
        words, heading = before.get(passage.id, ([], ""))
        is_in_place = heading == passage.heading or {heading, passage.heading} <= titles
        reads_the_same = digests.get(passage.id) in (None, digest(passage))
        return words == passage.typed.split() and is_in_place and reads_the_same

    return {one.id for one in passages if is_same(one)}
