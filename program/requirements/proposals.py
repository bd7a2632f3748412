"""The parts of a strong model's reply that are not items: the overview, conflicts, assumptions and questions."""

from collections.abc import Sequence
from string import ascii_lowercase

import dspy

from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage, shortened
from specbound.program.requirements.conflicts.finder import reported_conflicts
from specbound.program.requirements.overview import checked_summary, checked_title
from specbound.program.requirements.questions import question_id
from specbound.signatures.extraction import Extraction, Question
from specbound.signatures.items import Kind
from specbound.signatures.prompts.requirements import ProposedItem, ProposedQuestion
from specbound.signatures.requirements import Assumption

_ASSUME_ABOVE = 0.6
_MOST_ASSUMPTIONS, _MOST_OPTIONS = 8, 5


def overview_in(
    reply: dspy.Prediction, unsourced: Sequence[ProposedItem], shown: Sequence[Passage], context: str
) -> Extraction:
    source = " ".join([context, *(f"{one.speaker} {one.text}" for one in shown)])
    stems, ids = content_stems(source), [one.id for one in shown]
    overview = Extraction(
        title=checked_title(reply.title, source),
        summary=checked_summary(reply.summary, source),
        stakeholders=[shortened(role, 60) for role in reply.stakeholders if content_stems(role) & stems],
        conflicts=list(reported_conflicts(reply.conflicts, ids)),
        questions=[_question(one, ids) for one in reply.questions if len(content_stems(one.question)) > 1],
    )
    for guess in reply.assumptions[:_MOST_ASSUMPTIONS]:
        text, reason = shortened(guess.text, 400).rstrip("."), shortened(guess.reason, 300)
        if len(content_stems(text)) > 1 and _ASSUME_ABOVE < guess.confidence <= 1 and reason:
            overview.assumptions.append(Assumption(text=text, reason=reason).line)
        elif len(content_stems(text)) > 1:
            overview.questions.append(_to_confirm("Is this right", text, reason))
    why = "The model proposed it, and the request does not say so. It is not a requirement unless you confirm it."
    for one in (one for one in unsourced if len(content_stems(one.text)) > 1):
        asks = "Should this be left out" if one.kind == "non_goal" else "Is this wanted"
        overview.questions.append(_to_confirm(asks, shortened(one.text).rstrip("."), why, one.kind))
    return overview


def _question(asked: ProposedQuestion, ids: Sequence[str]) -> Question:
    text, options = shortened(asked.question, 400), [shortened(one, 300) for one in asked.options[:_MOST_OPTIONS]]
    lettered = [f"({letter}) {option}" for letter, option in zip(ascii_lowercase, options, strict=False)]
    return Question(
        id=question_id(text),
        question=text,
        context=" ".join([shortened(asked.why, 300), *lettered]).strip(),
        severity=asked.severity,
        default=shortened(asked.default, 400).rstrip(".") or None,
        statements=[id_ for id_ in asked.statements if id_ in ids],
        subject=text,
        options=options,
    )


def _to_confirm(asks: str, text: str, context: str, kind: Kind | None = None) -> Question:
    question = f'{asks}: "{text}"?'
    return Question(
        id=question_id(text), question=question, context=context, subject=question, proposal=text, kind=kind
    )
