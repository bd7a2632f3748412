"""What became of the council's points in the final document. A claim counts only if the document bears it out."""

from specbound.metrics.checking import parse
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.words import content_stems
from specbound.program.writing.draft import Draft
from specbound.signatures.written import CouncilRecord, Objection

# The likeness at which a sentence says what a point said.
_TAKEN_UP = 0.65


def record_outcome(record: CouncilRecord, draft: Draft, unanswered: set[str] | None) -> None:
    """Notes where each proposal was taken up, and each objection's status. A reviewer says which are `unanswered`."""
    sentences = [
        (sentence.section.title if sentence.section else section.title, sentence.text)
        for section in draft.own_sections
        for sentence in parse(section.text).sentences
    ]
    for proposal in record.proposals:
        proposal.section = _taken_up(proposal.text, sentences)
    for objection in record.objections:
        if unanswered and objection.id in unanswered:
            objection.reason = "The reviewer found it unanswered."
        elif section := _resolved_in(objection, record, sentences):
            objection.status, objection.section = "resolved", section
        elif unanswered is None:
            objection.reason = "The document does not take it up."
        else:
            objection.status, objection.reason = "rejected", "The reviewer found that the document has no such flaw."


def _resolved_in(objection: Objection, record: CouncilRecord, sentences: list[tuple[str, str]]) -> str | None:
    """Words that the proposal had already show nothing about the objection."""
    attacked = next((content_stems(one.text) for one in record.proposals if one.id == objection.proposal), frozenset())
    own = content_stems(f"{objection.text} {objection.fix}") - attacked
    return _taken_up(objection.fix, [(title, said) for title, said in sentences if own & content_stems(said)])


def _taken_up(point: str, sentences: list[tuple[str, str]]) -> str | None:
    if not sentences:
        return None
    likeness = encode(said for _, said in sentences) @ encode([point])[0]
    return sentences[likeness.argmax()][0] if likeness.max() >= _TAKEN_UP else None
