"""What became of the council's points in the final document. A claim counts only if the document bears it out."""

from collections.abc import Sequence

from specbound.metrics.checking import parse
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.words import content_stems
from specbound.program.writing.draft import Draft
from specbound.signatures.sections import Answer
from specbound.signatures.written import CouncilRecord, Objection

# The likeness at which a sentence says what a point said.
_TAKEN_UP = 0.65


def settled_against(record: CouncilRecord, draft: Draft, answers: Sequence[Answer], unanswered: set[str]) -> None:
    """Notes in the record the section that took up each proposal, and each objection's status."""
    sentences = [
        (section.title, sentence.text)
        for section in draft.sections
        for piece in section.pieces
        if piece.part
        for sentence in parse(piece.text).sentences
    ]
    for proposal in record.proposals:
        proposal.section = _taken_up(proposal.text, sentences)
    for objection in record.objections:
        answer = next((one for one in answers if one.objection == objection.id and one.words.strip()), None)
        if answer and answer.outcome == "rejected":
            objection.status, objection.reason = "rejected", answer.words.strip()
        elif objection.id in unanswered:
            objection.reason = "The reviewer found it unanswered."
        elif section := _resolved_in(objection, answer, record, sentences):
            objection.status, objection.section = "resolved", section
        else:
            objection.reason = "The document does not take it up."


def _resolved_in(
    objection: Objection, answer: Answer | None, record: CouncilRecord, sentences: list[tuple[str, str]]
) -> str | None:
    """Words that the proposal had already show nothing about the objection."""
    attacked = next((content_stems(one.text) for one in record.proposals if one.id == objection.proposal), frozenset())
    own = content_stems(f"{objection.text} {objection.fix}") - attacked
    bearing = [(title, said) for title, said in sentences if own & content_stems(said)]
    claimed = _taken_up(answer.words, bearing) if answer and answer.outcome == "resolved" else None
    return claimed or _taken_up(objection.fix, bearing)


def _taken_up(point: str, sentences: list[tuple[str, str]]) -> str | None:
    if not sentences:
        return None
    likeness = encode(said for _, said in sentences) @ encode([point])[0]
    return sentences[likeness.argmax()][0] if likeness.max() >= _TAKEN_UP else None
