"""Specialists propose and a critic objects, before the draft is written."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import dspy

from specbound.metrics.text.rules import rules
from specbound.program.context import model_name, profile, settings, side_by_side, stage, using
from specbound.program.predictor import BoundPredict
from specbound.program.reviewer import REVIEWER_ROLES, is_strong
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.outline import Heading
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable, SpecboundError
from specbound.signatures.prompts.council import Advise, Criticise
from specbound.signatures.prompts.writing import SectionTask
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import CouncilRecord, Decision, Objection, Proposal

_OTHER_ROLES = ("critic", "synthesizer", *REVIEWER_ROLES)
_MOST_POINTS = 6
_LEFT_OUT = "Left out, as a small model is of no use in this role."


@dataclass
class CouncilSession:
    """The council's record, and how each of its calls went."""

    record: CouncilRecord = field(default_factory=CouncilRecord)
    decisions: list[Decision] = field(default_factory=list)
    failures: list[Exception] = field(default_factory=list)

    @property
    def stopped_reason(self) -> str | None:
        return next((str(error) for error in self.failures if isinstance(error, BudgetSpent)), None)

    def ask(self, role: str, call: Callable[[], Any]) -> Any:
        """The role's reply from its own model, or None with the cause on record."""
        name = role if role in _OTHER_ROLES else f"specialist:{role}"
        with using(settings().roles.get(role)), stage(name):
            reply, outcome, reason = None, "left out", _LEFT_OUT
            try:
                if role not in _OTHER_ROLES or profile().name == "strong":
                    reply, outcome, reason = call(), "answered", ""
            except (BadReply, BudgetSpent, ModelUnavailable) as error:
                outcome, reason = "failed", str(error)
                self.record.absent[role] = reason
                self.failures.append(error)
            self.decisions.append(Decision(stage=name, by=model_name(), outcome=outcome, reason=reason))
            return reply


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
    """Returns `session`. A role that fails is named in the record, and the others go on."""

    def __init__(self) -> None:
        super().__init__()
        self.advise = BoundPredict(Advise)
        self.criticise = BoundPredict(Criticise)

    def forward(self, assignment: Assignment, headings: list[Heading]) -> dspy.Prediction:
        session, members = CouncilSession(), specialists()

        def advice_of(name: str) -> Any:
            return session.ask(name, lambda: self._advise(assignment, headings, name, members))

        elsewhere = members.keys() <= settings().roles.keys()
        replies = side_by_side(advice_of, members, workers=len(members) if elsewhere else None)
        session.decisions.sort(key=lambda one: list(members).index(one.stage.partition(":")[2]))
        if sum(isinstance(one, ModelUnavailable) and one.lasting for one in session.failures) == len(members):
            raise session.failures[0]
        said = [(name, one) for name, reply in zip(members, replies, strict=True) for one in reply or [] if one.text]
        session.record.proposals = [
            Proposal(id=f"A{number}", role=name, text=one.text.strip(), meant_for=one.section)
            for number, (name, one) in enumerate(said, 1)
        ]
        if said and not session.stopped_reason:
            raised = session.ask("critic", lambda: self._criticise(assignment, session.record.proposals))
            session.record.objections = [
                Objection(id=f"O{number}", proposal=one.proposal, text=one.flaw.strip(), fix=one.fix.strip())
                for number, one in enumerate((one for one in raised or [] if one.flaw.strip()), 1)
            ]
        return dspy.Prediction(session=session)

    def _advise(self, assignment: Assignment, headings: list[Heading], name: str, members: dict[str, str]) -> Any:
        """A model that takes one section at a time advises on one, as otherwise all its specialists say the same."""
        most = min(profile().sections_per_call, _MOST_POINTS)
        if profile().sections_per_call < len(headings):
            headings = [headings[list(members).index(name) % len(headings)]]
        proposals = self.advise(
            **assignment.shown(),
            specialist=f"{name}: {members[name]}",
            sections=[SectionTask(title=one.title, task=one.task) for one in headings],
            most=most,
        ).proposals[:most]
        return (
            proposals if headings[1:] else [one.model_copy(update={"section": headings[0].title}) for one in proposals]
        )

    def _criticise(self, assignment: Assignment, proposals: list[Proposal]) -> Any:
        return self.criticise(**assignment.shown(), proposals=proposals).objections[:_MOST_POINTS]
