"""Specialists propose and a critic objects before the draft is written, and the record says what became of each."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import dspy

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.document import Document
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import content_stems
from specbound.program.context import model_decides, model_name, profile, settings, side_by_side, stage, using
from specbound.program.predictor import BoundPredict
from specbound.program.reviewer import REVIEWER_ROLES, is_strong
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable, SpecboundError
from specbound.signatures.prompts.council import Advise, Criticise
from specbound.signatures.prompts.writing import SectionTask
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import CouncilRecord, Decision, Objection, Proposal

_OTHER_ROLES = ("critic", "synthesizer", *REVIEWER_ROLES)
_MOST_POINTS = 6
# The likeness at which a sentence says what a point said.
_TAKEN_UP = 0.65


def specialists() -> dict[str, str]:
    """Who sits on the council. A role that the settings misspell is refused before any call."""
    chosen = settings()
    named: dict[str, str] = rules("templates")["specialists"] if chosen.specialists is None else chosen.specialists
    if not named or named.keys() & _OTHER_ROLES:
        raise SpecboundError(f"Name at least one specialist, and none of them {', '.join(_OTHER_ROLES)}.")
    for role in chosen.roles.keys() - named.keys() - set(_OTHER_ROLES):
        raise SpecboundError(f"There is no role {role!r}. The roles are: {', '.join([*named, *_OTHER_ROLES])}.")
    return named


def strongest() -> ModelChoice | None:
    """The fallback that the user named, or else a strong model of another role when the synthesizer's is small."""
    roles = settings().roles
    if settings().fallback_model or is_strong(roles.get("synthesizer")):
        return settings().fallback_model
    return next(filter(is_strong, (roles[role] for role in [*REVIEWER_ROLES, "critic", *roles] if role in roles)), None)


class Council(dspy.Module):
    """Returns the `record`, a decision for each role, and a `stopped_reason` if there is nothing to write from.

    A role that fails is named in the record, and the others go on.
    """

    def __init__(self) -> None:
        super().__init__()
        self.advise = BoundPredict(Advise)
        self.criticise = BoundPredict(Criticise)

    def forward(self, assignment: Assignment) -> dspy.Prediction:
        members, record = specialists(), CouncilRecord()
        workers = len(members) if members.keys() <= settings().roles.keys() else None
        turns = side_by_side(
            lambda name: _turn(name, partial(self._advise, assignment, name)), members, workers=workers
        )
        outages = [one.failure for one in turns if isinstance(one.failure, ModelUnavailable) and one.failure.lasting]
        if len(outages) == len(members):
            raise outages[0]
        said = [(turn.role, point) for turn in turns for point in turn.points if point.text]
        record.proposals = [
            Proposal(id=f"A{number}", role=role, text=point.text.strip(), meant_for=point.section)
            for number, (role, point) in enumerate(said, 1)
        ]
        if said and not _budget_spent(turns):
            turns.append(_turn("critic", partial(self._criticise, assignment, record.proposals)))
            record.objections = [
                Objection(id=f"O{number}", proposal=one.proposal, text=one.flaw.strip(), fix=one.fix.strip())
                for number, one in enumerate((one for one in turns[-1].points if one.flaw.strip()), 1)
            ]
        record.absent = {turn.role: str(turn.failure) for turn in turns if turn.failure}
        causes = "; ".join(f"{role}: {cause}" for role, cause in record.absent.items())
        stopped = _budget_spent(turns) or (None if said else f"No specialist made a proposal. {causes}".strip())
        return dspy.Prediction(record=record, decisions=[turn.decision for turn in turns], stopped_reason=stopped)

    def _advise(self, assignment: Assignment, name: str) -> Any:
        """A model that takes one section at a time advises on one, as otherwise all its specialists say the same."""
        members, most = specialists(), min(profile().sections_per_call, _MOST_POINTS)
        sections = [SectionTask(title=one.title, task=one.task) for one in assignment.outline.to_write]
        if profile().sections_per_call < len(sections):
            sections = [sections[list(members).index(name) % len(sections)]]
        reply = self.advise(**assignment.shown(), specialist=f"{name}: {members[name]}", sections=sections, most=most)
        meant_for = {"section": sections[0].title} if len(sections) == 1 else {}
        return [one.model_copy(update=meant_for) for one in reply.proposals[:most]]

    def _criticise(self, assignment: Assignment, proposals: list[Proposal]) -> Any:
        return self.criticise(**assignment.shown(), proposals=proposals).objections[:_MOST_POINTS]


class _Turn(NamedTuple):
    role: str
    points: list[Any]
    decision: Decision
    failure: Exception | None


def _turn(role: str, ask: Callable[[], list[Any]]) -> _Turn:
    """Ask a role on its own model."""
    name, points, failure = role if role == "critic" else f"specialist:{role}", [], None
    with using(settings().roles.get(role)), stage(name):
        try:
            if role == "critic" and not model_decides():
                outcome, reason = "left out", "Left out, as a small model is of no use in this role."
            else:
                points, outcome, reason = ask(), "answered", ""
        except (BadReply, BudgetSpent, ModelUnavailable) as error:
            failure, outcome, reason = error, "failed", str(error)
        return _Turn(role, points, Decision(stage=name, by=model_name(), outcome=outcome, reason=reason), failure)


def _budget_spent(turns: list[_Turn]) -> str | None:
    return next((str(turn.failure) for turn in turns if isinstance(turn.failure, BudgetSpent)), None)


def record_outcome(record: CouncilRecord, draft: Draft, unanswered: set[str] | None) -> None:
    """Note where the document takes up each point. A reviewer, if there is one, says which are `unanswered`."""
    sentences = [
        (sentence.section.title if sentence.section else section.title, sentence.text)
        for section in draft.own_sections
        for sentence in Document(section.text).sentences
    ]
    for proposal in record.proposals:
        proposal.section = _taken_up(proposal.text, sentences)
    proposed = {one.id: one.text for one in record.proposals}
    for objection in record.objections:
        # Words that the proposal had already show nothing about the objection.
        own = content_stems(f"{objection.text} {objection.fix}") - content_stems(proposed.get(objection.proposal, ""))
        if unanswered and objection.id in unanswered:
            objection.reason = "The reviewer found it unanswered."
        elif section := _taken_up(objection.fix, [one for one in sentences if own & content_stems(one[1])]):
            objection.status, objection.section = "resolved", section
        elif unanswered is None:
            objection.reason = "The document does not take it up."
        else:
            objection.status, objection.reason = "rejected", "The reviewer found that the document has no such flaw."


def _taken_up(point: str, sentences: list[tuple[str, str]]) -> str | None:
    """The title of the section that says what the point said."""
    if not sentences:
        return None
    likeness = encode(said for _, said in sentences) @ encode([point])[0]
    return sentences[likeness.argmax()][0] if likeness.max() >= _TAKEN_UP else None
